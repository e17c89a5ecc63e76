package jsonstream

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

var errNotUTF16 = errors.New("the text is not valid UTF-16")

// AsUTF8 reads a document as it may have been saved: with a byte order mark, or in UTF-16, which PowerShell's ">" writes.
func AsUTF8(document io.Reader) io.Reader {
	const mark = "\uFEFF"
	in := bufio.NewReader(document)
	var text io.Reader = in
	// A document starts with the mark or with ASCII. What fails to be read now fails again later.
	switch start, _ := in.Peek(2); {
	case len(start) < 2:
	case string(start) == "\xFF\xFE", start[1] == 0:
		text = &utf16Reader{in: in, order: binary.LittleEndian}
	case string(start) == "\xFE\xFF", start[0] == 0:
		text = &utf16Reader{in: in, order: binary.BigEndian}
	}
	unmarked := bufio.NewReader(text)
	if start, _ := unmarked.Peek(len(mark)); bytes.Equal(start, []byte(mark)) {
		_, _ = unmarked.Discard(len(mark))
	}
	return unmarked
}

// utf16Reader fails where the decoder of x/text would put U+FFFD.
type utf16Reader struct {
	in    *bufio.Reader
	order binary.ByteOrder
	text  bytes.Buffer
	err   error
}

func (r *utf16Reader) Read(p []byte) (int, error) {
	for r.text.Len() < len(p) && r.err == nil {
		char := r.unit()
		if utf16.IsSurrogate(char) {
			if char = utf16.DecodeRune(char, r.unit()); char == utf8.RuneError {
				r.err = errNotUTF16
			}
		}
		if r.err == nil {
			r.text.WriteRune(char)
		}
	}
	if r.text.Len() == 0 {
		return 0, r.err
	}
	return r.text.Read(p)
}

func (r *utf16Reader) unit() rune {
	pair, err := r.in.Peek(2)
	if r.err = err; err != nil {
		if len(pair) > 0 && errors.Is(err, io.EOF) {
			r.err = errNotUTF16
		}
		return 0
	}
	_, _ = r.in.Discard(len(pair)) // they are in the buffer
	return rune(r.order.Uint16(pair))
}
