// Package jsonstream reads and writes a JSON document a piece at a time.
//
// It reads more strictly than encoding/json, which replaces invalid text and keeps the last of two members with one
// name, both in silence. And it knows the line that it is on.
package jsonstream

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"strings"
)

const (
	// MaxDepth is the deepest nesting of a document.
	MaxDepth   = 2000
	bufferSize = 32 << 10
)

// ErrTooLong refuses a value that is longer than a Scanner takes.
var ErrTooLong = errors.New("too long")

// Scanner reads one document. After its first error it reads no more, and End returns that error.
type Scanner struct {
	in             io.Reader
	buffer, unread []byte
	// readErr is what in has returned. It counts once unread is used up.
	readErr, err error

	line int
	// text is the value being read, of at most maxText bytes.
	text    []byte
	maxText int

	depth int
	// names has, at each depth, the hashes of the names so far in the object that is open there.
	names map[int]map[uint64]bool
	seed  maphash.Seed
}

// NewScanner returns a scanner of UTF-8 that takes no Value, and no name, of more than maxValue bytes.
func NewScanner(in io.Reader, maxValue int) *Scanner {
	return &Scanner{
		in: in, buffer: make([]byte, bufferSize), line: 1, maxText: maxValue, names: map[int]map[uint64]bool{}, seed: maphash.MakeSeed(),
	}
}

// Line returns the number of the line that the scanner has come to.
func (s *Scanner) Line() int {
	return s.line
}

// Members reads an object. For each member it calls read, which must call Members or Value, or fail.
func (s *Scanner) Members(read func(name string) error) error {
	s.text = s.text[:0]
	s.object(func(name []byte) {
		s.err = read(string(name))
		s.text = s.text[:0]
	})
	return s.err
}

// Value reads any value and returns its text, which is valid until the next call. Of the space between tokens, only
// line feeds are kept: so a place in the text still tells its line.
func (s *Scanner) Value() ([]byte, error) {
	s.skipSpace()
	s.text = s.text[:0]
	s.value()
	return s.text, s.err
}

// End requires that only space is left.
func (s *Scanner) End() error {
	s.skipSpace()
	switch {
	case len(s.unread) > 0:
		s.fail(errors.New("text follows the document"))
	case !errors.Is(s.readErr, io.EOF):
		s.fail(s.readErr)
	}
	return s.err
}

func (s *Scanner) fail(err error) {
	if s.err == nil {
		s.err = fmt.Errorf("line %d: %w", s.line, err)
	}
}

func (s *Scanner) unexpected(want string) {
	switch {
	case len(s.unread) > 0:
		s.fail(fmt.Errorf("found %q where %s must stand", s.unread[:1], want))
	case errors.Is(s.readErr, io.EOF):
		s.fail(fmt.Errorf("%w: the text is cut short", io.ErrUnexpectedEOF))
	default:
		s.fail(s.readErr)
	}
}

// more reports whether there is anything to read.
func (s *Scanner) more() bool {
	for len(s.unread) == 0 && s.readErr == nil && s.err == nil {
		var n int
		n, s.readErr = s.in.Read(s.buffer)
		s.unread = s.buffer[:n]
	}
	return len(s.unread) > 0 && s.err == nil
}

// take moves n bytes to the text.
func (s *Scanner) take(n int) {
	if len(s.text)+n > s.maxText {
		s.fail(fmt.Errorf("%w: a value may have at most %d bytes", ErrTooLong, s.maxText))
		return
	}
	s.text, s.unread = append(s.text, s.unread[:n]...), s.unread[n:]
}

// skipSpace returns the byte after the space, or 0 if there is none.
func (s *Scanner) skipSpace() byte {
	for s.more() {
		i := 0
		for i < len(s.unread) && (s.unread[i] == ' ' || s.unread[i] == '\t' || s.unread[i] == '\r') {
			i++
		}
		switch s.unread = s.unread[i:]; {
		case len(s.unread) == 0:
		case s.unread[0] == '\n':
			s.take(1)
			s.line++
		default:
			return s.unread[0]
		}
	}
	return 0
}

func (s *Scanner) accept(token byte) bool {
	found := s.skipSpace() == token
	if found {
		s.take(1)
	}
	return found && s.err == nil
}

func (s *Scanner) value() {
	switch s.skipSpace() {
	case '{':
		s.object(func([]byte) { s.value() })
	case '[':
		s.take(1)
		s.items(']', s.value)
	case '"':
		s.quoted()
	default:
		s.literal()
	}
}

// items reads what lies between two brackets, and the closing one.
func (s *Scanner) items(closing byte, item func()) {
	if s.depth++; s.depth > MaxDepth {
		s.fail(fmt.Errorf("there may be at most %d levels of nesting", MaxDepth))
	}
	if !s.accept(closing) {
		for more := s.err == nil; more; more = s.accept(',') {
			item()
		}
		if !s.accept(closing) {
			s.unexpected("a comma or " + string(closing))
		}
	}
	s.depth--
}

func (s *Scanner) object(member func(name []byte)) {
	if !s.accept('{') {
		s.unexpected("an object")
		return
	}
	const reusable = 64 // clearing a map takes as long as it once was
	seen := s.names[s.depth]
	if seen == nil || len(seen) > reusable {
		seen = map[uint64]bool{}
		s.names[s.depth] = seen
	}
	clear(seen)
	s.items('}', func() {
		name := s.name()
		hash := maphash.Bytes(s.seed, name)
		if seen[hash] {
			s.fail(fmt.Errorf("%.200q is a duplicate: it stands twice in one object", name))
		}
		if seen[hash] = true; s.accept(':') {
			member(name)
		} else {
			s.unexpected("a colon")
		}
	})
}

// name reads a member's name, and returns it without quotes and escapes.
func (s *Scanner) name() []byte {
	if s.skipSpace() != '"' {
		s.unexpected("a name in quotes")
		return nil
	}
	switch quoted := s.quoted(); {
	case s.err != nil:
		return nil
	case bytes.IndexByte(quoted, '\\') < 0:
		return quoted[1 : len(quoted)-1]
	default:
		var name string
		_ = json.Unmarshal(quoted, &name) // it has just been checked
		return []byte(name)
	}
}

// literal reads a number, true, false or null.
func (s *Scanner) literal() {
	start := len(s.text)
	for s.more() && strings.IndexByte("0123456789+-.Eaeflnrstu", s.unread[0]) >= 0 {
		s.take(1)
	}
	if !json.Valid(s.text[start:]) {
		if len(s.text) == start || len(s.unread) == 0 {
			s.unexpected("a value")
		}
		s.fail(fmt.Errorf("%.40q is not a value", s.text[start:]))
	}
}
