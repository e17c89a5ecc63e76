// Package http1 reads HTTP/1 requests as they were sent. net/http tidies some heads and refuses others, and forgets
// the order and spelling of headers, where a load balancer judges them and passes them on.
package http1

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Head is the request line and the headers of a request.
type Head struct {
	// Target and Version keep any spaces beyond the one that comes before each.
	Method, Target, Version string
	Fields                  []Field

	// BareLF says that a line did not end in CRLF, Folded that a header went on over several lines, and
	// MissingColon that a line was left out for the want of one.
	BareLF, Folded, MissingColon bool
	// Truncated says that the head was longer than maxHead.
	Truncated bool
}

// Field is one header. A line of nothing but spaces has neither a name nor a value.
type Field struct {
	Name, Value string
}

// Is reports whether f has a name, in any case.
func (f Field) Is(name string) bool {
	return len(f.Name) == len(name) && strings.EqualFold(f.Name, name)
}

// Valid reports whether net/http can carry f.
func (f Field) Valid() bool {
	return httpguts.ValidHeaderFieldName(f.Name) && httpguts.ValidHeaderFieldValue(f.Value)
}

// parse reads lines that each end in a line feed.
func parse(text string) *Head {
	count := strings.Count(text, "\n")
	h := &Head{Fields: make([]Field, 0, count), BareLF: strings.Count(text, "\r\n") != count}
	requestLine, text, _ := strings.Cut(text, "\n")
	h.Method, h.Target, _ = strings.Cut(strings.TrimSuffix(requestLine, "\r"), " ")
	if i := strings.LastIndexByte(strings.TrimRight(h.Target, " "), ' '); i >= 0 {
		h.Target, h.Version = h.Target[:i], h.Target[i+1:]
	}
	var folds []string // joined at once, since there may be thousands
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		if trimmed := trim(line); trimmed != "" && trimmed[0] != line[0] && len(h.Fields) > 0 {
			folds = append(folds, trimmed)
			continue
		}
		h.unfold(folds)
		folds = nil
		if name, value, ok := strings.Cut(line, ":"); ok {
			h.Fields = append(h.Fields, Field{name, trim(value)})
		} else if trim(line) != "" {
			h.MissingColon = true
		} else if line != "" {
			h.Fields = append(h.Fields, Field{})
		}
	}
	h.unfold(folds)
	return h
}

func (h *Head) unfold(lines []string) {
	if len(lines) > 0 {
		last := &h.Fields[len(h.Fields)-1]
		last.Value = trim(last.Value + " " + strings.Join(lines, " "))
		h.Folded = h.Folded || !last.Is("Content-Type") // which RFC 7230 lets fold
	}
}

func trim(s string) string {
	return strings.Trim(s, " \t")
}

// Get returns the first value of a header.
func (h *Head) Get(name string) string {
	for _, f := range h.Fields {
		if f.Is(name) {
			return f.Value
		}
	}
	return ""
}

// URI is a request's target, in parts that are not decoded.
type URI struct {
	// Origin is the scheme and authority of a request to a proxy, or the authority of CONNECT.
	Origin                string
	Path, Query, Fragment string
}

// URI splits the target.
func (h *Head) URI() (u URI) {
	rest := strings.Trim(h.Target, " ")
	if h.Method == http.MethodConnect && !strings.HasPrefix(rest, "/") {
		return URI{Origin: rest}
	}
	rest, u.Fragment, _ = strings.Cut(rest, "#")
	u.Path, u.Query, _ = strings.Cut(rest, "?")
	if scheme, after, ok := strings.Cut(u.Path, "://"); ok && !strings.Contains(scheme, "/") {
		authority, path, _ := strings.Cut(after, "/")
		u.Origin, u.Path = scheme+"://"+authority, "/"+path
	}
	return u
}

// ErrEncoding is the flaw of a body that is neither plain nor just chunked.
var ErrEncoding = errors.New("the only transfer encodings are chunked and identity")

// Flaw says why the request cannot be carried, or returns nil. No request can follow a flawed one on its connection.
func (h *Head) Flaw() error {
	u := h.URI()
	switch _, badEscape := url.PathUnescape(u.Path); {
	case h.Truncated:
		return errors.New("the headers are longer than 64 KiB")
	case !httpguts.ValidHeaderFieldName(h.Method):
		return fmt.Errorf("%.40q is not a method", h.Method)
	case h.MinorVersion() < 0:
		return fmt.Errorf("%.40q is not a version of HTTP/1", h.Version)
	case badEscape != nil, strings.ContainsFunc(h.Target, IsControl), u.Origin == "" && u.Path != "*" && !strings.HasPrefix(u.Path, "/"):
		return fmt.Errorf("%.100q is not a URI", h.Target)
	}
	_, err := h.bodyLength()
	return err
}

// IsControl reports whether c is one of ASCII's control characters.
func IsControl(c rune) bool {
	return c < ' ' || c == 0x7f
}

// MinorVersion returns the N of HTTP/1.N, or -1.
func (h *Head) MinorVersion() int {
	if digit, ok := strings.CutPrefix(trim(h.Version), "HTTP/1."); ok && len(digit) == 1 && '0' <= digit[0] && digit[0] <= '9' {
		return int(digit[0] - '0')
	}
	return -1
}

// The lengths that are no number.
const (
	unstated = -1
	chunked  = -2
)

func (h *Head) bodyLength() (length int64, _ error) {
	length, isChunked := unstated, false
	for _, f := range h.Fields {
		switch {
		case f.Is("Content-Length"):
			n, err := strconv.ParseUint(f.Value, 10, 63)
			if err != nil || length != unstated && length != int64(n) {
				return 0, errors.New("the Content-Length is not one number")
			}
			length = int64(n)
		case !f.Is("Transfer-Encoding"), strings.EqualFold(f.Value, "identity"):
		case !strings.EqualFold(f.Value, "chunked"):
			return 0, ErrEncoding
		case isChunked || h.MinorVersion() == 0:
			return 0, errors.New("the body is chunked twice, or under HTTP/1.0")
		default:
			isChunked = true
		}
	}
	if isChunked {
		return chunked, nil
	}
	return length, nil
}
