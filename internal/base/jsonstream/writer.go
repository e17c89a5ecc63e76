package jsonstream

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// indentation is the most that a line gets, so that deep nesting does not make a text grow with its square.
const indentation = "                                                                                "

// Writer writes JSON that is indented by two spaces, and all ASCII: whatever code page a shell takes it for, it stays the same.
type Writer struct {
	out *bufio.Writer
	// size counts the bytes written but for the spaces between tokens.
	size int

	encoder *json.Encoder
	compact bytes.Buffer

	Position
}

// Position is where in a document a Writer is. It can be set, to go on with a document or to go back in it.
type Position struct {
	// Depth is the number of objects and lists that are open.
	Depth int
	// Empty says that the innermost of them has nothing in it yet.
	Empty bool
}

// NewWriter returns a writer to out. An error of out's is returned by Flush.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{out: bufio.NewWriter(out)}
	w.encoder = json.NewEncoder(&w.compact)
	return w
}

// Flush passes on what has been written.
func (w *Writer) Flush() error {
	return w.out.Flush()
}

// Open starts a member that is an object.
func (w *Writer) Open(name string) {
	w.name(name)
	w.open('{')
}

// CloseTo ends objects until depth of them are open.
func (w *Writer) CloseTo(depth int) {
	for w.Depth > depth {
		w.close('}')
	}
}

// Member writes a member, and returns the length of its value as a Scanner counts it.
func (w *Writer) Member(name string, value any) (length int, err error) {
	w.name(name)
	compact, err := w.encode(value)
	start := w.size
	w.format(compact)
	return w.size - start, err
}

// Begin starts a document with the members of a struct, and leaves it open for more.
func (w *Writer) Begin(members any) error {
	compact, err := w.encode(members)
	w.format(bytes.TrimSuffix(compact, []byte("}")))
	return err
}

func (w *Writer) name(name string) {
	if !w.Empty {
		w.comma()
	}
	compact, _ := w.encode(name) // any string can be encoded
	w.format(compact)
	w.colon()
}

func (w *Writer) encode(value any) (compact []byte, err error) {
	w.compact.Reset()
	err = w.encoder.Encode(value)
	return bytes.TrimSuffix(w.compact.Bytes(), []byte("\n")), err
}

func (w *Writer) format(compact []byte) {
	for len(compact) > 0 {
		length := 1
		switch token := compact[0]; token {
		case '{', '[':
			w.open(token)
		case '}', ']':
			w.close(token)
		case ',':
			w.comma()
		case ':':
			w.colon()
		case '"':
			w.startItem()
			length = w.quoted(compact)
		default:
			w.startItem()
			w.put(token)
		}
		compact = compact[length:]
	}
}

// quoted writes the string with which text starts, and returns its length there.
func (w *Writer) quoted(text []byte) int {
	written := 0
	for i := 1; ; {
		switch c := text[i]; {
		case c == '"':
			w.write(text[written : i+1])
			return i + 1
		case c == '\\':
			i += 2
		case c < utf8.RuneSelf:
			i++
		default:
			w.write(text[written:i])
			char, length := utf8.DecodeRune(text[i:])
			for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), char) {
				w.write(fmt.Appendf(w.out.AvailableBuffer(), `\u%04x`, unit))
			}
			i += length
			written = i
		}
	}
}

func (w *Writer) open(bracket byte) {
	w.startItem()
	w.put(bracket)
	w.Position = Position{Depth: w.Depth + 1, Empty: true}
}

func (w *Writer) close(bracket byte) {
	if w.Depth--; !w.Empty {
		w.newLine()
	}
	w.put(bracket)
	if w.Empty = false; w.Depth == 0 {
		w.put('\n')
	}
}

func (w *Writer) startItem() {
	if w.Empty {
		w.Empty = false
		w.newLine()
	}
}

func (w *Writer) comma() {
	w.put(',')
	w.newLine()
}

func (w *Writer) colon() {
	w.put(':')
	_ = w.out.WriteByte(' ')
}

func (w *Writer) newLine() {
	w.put('\n')
	_, _ = w.out.WriteString(indentation[:min(2*w.Depth, len(indentation))])
}

func (w *Writer) put(c byte) {
	w.size++
	_ = w.out.WriteByte(c)
}

func (w *Writer) write(text []byte) {
	w.size += len(text)
	_, _ = w.out.Write(text)
}
