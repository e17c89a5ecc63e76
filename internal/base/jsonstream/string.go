package jsonstream

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// escapeLength is that of \uXXXX.
const escapeLength = 6

// quoted reads a string, and returns it with its quotes.
func (s *Scanner) quoted() []byte {
	start := len(s.text)
	for s.take(1); s.more(); {
		i := 0
		for i < len(s.unread) && s.unread[i] >= ' ' && s.unread[i] != '"' && s.unread[i] != '\\' {
			i++
		}
		if s.take(i); !s.more() {
			break
		}
		switch next := s.unread[0]; {
		case next == '"':
			s.take(1)
			if err := checkString(s.text[start:]); err != nil {
				s.fail(err)
			}
			return s.text[start:]
		case next == '\\':
			if s.take(1); s.more() {
				s.take(1)
			}
		case next < ' ':
			s.unexpected("a closing quote")
		}
	}
	s.unexpected("a closing quote")
	return nil
}

// checkString refuses a string that stands for no text. It does not quote it, since it may be a secret.
func checkString(quoted []byte) error {
	if !utf8.Valid(quoted) {
		return errors.New("a string is not valid UTF-8")
	}
	for rest := quoted; ; {
		i := bytes.IndexByte(rest, '\\')
		if i < 0 {
			return nil
		}
		if rest = rest[i:]; strings.IndexByte(`"\/bfnrt`, rest[1]) >= 0 {
			rest = rest[2:]
			continue
		}
		unit, ok := unescape(rest)
		if !ok {
			return fmt.Errorf("a string has an invalid escape, which starts with %q", rest[:2])
		}
		if rest = rest[escapeLength:]; utf16.IsSurrogate(unit) {
			if low, _ := unescape(rest); utf16.DecodeRune(unit, low) == utf8.RuneError {
				return fmt.Errorf(`a string has the lone surrogate \u%04x, which is not valid in UTF-8`, unit)
			}
			rest = rest[escapeLength:]
		}
	}
}

// unescape returns the code unit of the \uXXXX with which text starts.
func unescape(text []byte) (unit rune, ok bool) {
	if len(text) < escapeLength || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	var pair [2]byte
	_, err := hex.Decode(pair[:], text[2:escapeLength])
	return rune(pair[0])<<8 | rune(pair[1]), err == nil
}
