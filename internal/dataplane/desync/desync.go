// Package desync classifies HTTP/1 requests as desync mitigation does. The classes and the reasons' names are those of
// the Application Load Balancer guide and of AWS's HTTP Desync Guardian.
package desync

import (
	"net/http"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"github.com/fakelb/fakelb/internal/dataplane/http1"
)

// Class is how far a request strays from RFC 7230.
type Class int

// The classes, from the best to the worst.
const (
	Compliant Class = iota
	Acceptable
	Ambiguous
	Severe
)

func (c Class) String() string {
	return [...]string{"Compliant", "Acceptable", "Ambiguous", "Severe"}[c]
}

// Finding is the first of the worst things about a request.
type Finding struct {
	Class  Class
	Reason string
}

// Blocks reports whether a load balancer in a mode answers the request with 400. Any unknown mode is defensive.
func (f Finding) Blocks(mode string) bool {
	return f.Class == Severe && mode != "monitor" || f.Class != Compliant && mode == "strictest"
}

// Closes reports whether the connections to the client and to the target end with the request.
func (f Finding) Closes(mode string) bool {
	return f.Blocks(mode) || f.Class == Ambiguous && mode != "monitor"
}

func (f *Finding) note(found bool, class Class, reason string) {
	if found && class > f.Class {
		*f = Finding{class, reason}
	}
}

// Classify judges a head.
func Classify(h *http1.Head) (f Finding) {
	f.note(h.BareLF, Acceptable, "NonCrLfLineTermination")
	f.note(h.Folded, Ambiguous, "MultilineHeader")
	f.note(h.MissingColon, Ambiguous, "MissingHeaderColon")
	for _, field := range h.Fields {
		f.checkField(field)
	}
	f.checkFraming(h)

	f.note(!httpguts.ValidHeaderFieldName(h.Method), Severe, "BadMethod")
	f.note(h.Version != "" && h.MinorVersion() < 0, Severe, "BadVersion")
	f.note(h.Version != "HTTP/1.1" && h.Version != "HTTP/1.0", Acceptable, "NonCompliantVersion")
	f.note(h.Target == "", Ambiguous, "MissingUri")
	f.note(strings.ContainsFunc(h.Target, isBad), Severe, "BadUri")
	f.note(strings.ContainsFunc(h.Target, http1.IsControl), Ambiguous, "AmbiguousUri")
	f.note(strings.Contains(h.Target, " "), Acceptable, "SpaceInUri")
	return f
}

func (f *Finding) checkField(field http1.Field) {
	if !field.Valid() {
		f.note(strings.ContainsFunc(field.Name+field.Value, isBad), Severe, "BadHeader")
		f.note(strings.TrimSpace(field.Name) == "", Ambiguous, "EmptyHeader")
		f.note(true, Acceptable, "NonCompliantHeader")
	}
	// The guide counts such a value against a request, and the library does not. It is the safer error to refuse.
	f.note(strings.ContainsFunc(field.Value, func(c rune) bool { return c > unicode.MaxASCII }), Acceptable, "NonCompliantHeader")
	for _, name := range [...]string{"Transfer-Encoding", "Content-Length"} {
		f.note(!field.Is(name) && hasSameLetters(field.Name, name), Ambiguous, "SuspiciousHeader")
	}
}

// checkFraming looks at the headers that say where the body ends.
func (f *Finding) checkFraming(h *http1.Head) {
	var (
		length                          uint64
		hasLength, hasEncoding, chunked bool
	)
	for _, field := range h.Fields {
		switch {
		case field.Is("Content-Length"):
			n, err := strconv.ParseUint(field.Value, 10, 64)
			f.note(err != nil, Severe, "BadContentLength")
			f.note(hasLength && n != length, Severe, "MultipleContentLength")
			f.note(hasLength, Ambiguous, "DuplicateContentLength")
			length, hasLength = n, true
		case field.Is("Transfer-Encoding"):
			hasEncoding = true
			for coding := range strings.SplitSeq(strings.ToLower(field.Value), ",") {
				switch coding, _, _ = strings.Cut(coding, ";"); strings.Trim(coding, " \t") {
				case "chunked":
					f.note(chunked, Severe, "MultipleTransferEncodingChunked")
					chunked = true
				case "compress", "deflate", "gzip", "identity":
				default:
					f.note(true, Severe, "BadTransferEncoding")
				}
			}
		}
	}
	bodiless := h.Method == http.MethodGet || h.Method == http.MethodHead
	f.note(hasEncoding && (bodiless || h.MinorVersion() == 0), Ambiguous, "UndefinedTransferEncodingSemantics")
	f.note(bodiless && length > 0, Ambiguous, "UndefinedContentLengthSemantics")
	f.note(bodiless && hasLength, Acceptable, "GetHeadZeroContentLength")
	f.note(hasEncoding && hasLength, Ambiguous, "BothTeClPresent")
}

func isBad(c rune) bool {
	return c == 0 || c == '\r' || c == '\n'
}

// hasSameLetters reports whether a server that folds case and drops all but letters and digits could take sent for name.
func hasSameLetters(sent, name string) bool {
	for _, c := range sent {
		if c = unicode.ToUpper(c); 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' {
			if name = strings.TrimPrefix(name, "-"); name == "" || unicode.ToUpper(rune(name[0])) != c {
				return false
			}
			name = name[1:]
		}
	}
	return name == ""
}
