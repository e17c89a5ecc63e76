// Package routing works out what a listener's rules do with a request. It has no store or clock, and no network but
// what a request brings for its token's keys, so that an explanation and real traffic cannot disagree.
package routing

import (
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/dataplane/token"
)

// Request is a request as it reached a listener. Of a connection to a TCP listener, only Client and Port are known.
type Request struct {
	Method string
	// Path and Query are not decoded. Query has no question mark.
	Path, Query string
	// Host is the Host header, which Header lacks.
	Host   string
	Header http.Header
	Client netip.AddrPort
	// Port and TLS are the listener's.
	Port int32
	TLS  bool
	// Tokens is needed only by a rule that validates one.
	Tokens token.Validator
}

// URI returns the path and the query.
func (r *Request) URI() string {
	if r.Query == "" {
		return r.Path
	}
	return r.Path + "?" + r.Query
}

func (r *Request) scheme() string {
	if r.TLS {
		return "https"
	}
	return "http"
}

func (r *Request) port() string {
	return strconv.Itoa(int(r.Port))
}

// splitHost splits a Host header into the name and the rest, which is empty or a colon and a port.
func splitHost(host string) (name, colonPort string) {
	if i := strings.LastIndexByte(host, ':'); i > strings.LastIndexByte(host, ']') {
		return host[:i], host[i:]
	}
	return host, ""
}

func (r *Request) hostName() string {
	name, _ := splitHost(r.Host)
	return name
}

// normalPath is the path as conditions see it: unreserved characters are decoded and dot segments resolved (RFC 3986).
func normalPath(path string) string {
	if !strings.HasPrefix(path, "/") || !strings.Contains(path, "%") && !strings.Contains(path, "/.") {
		return path
	}
	segments := strings.Split(decodeUnreserved(path[1:]), "/")
	var kept []string
	for i, segment := range segments {
		if segment != "." && segment != ".." {
			kept = append(kept, segment)
			continue
		}
		if segment == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
		if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return "/" + strings.Join(kept, "/")
}

func decodeUnreserved(s string) string {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '%' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil && isUnreserved(rune(n)) {
				c, i = byte(n), i+2
			}
		}
		b.WriteByte(c)
	}
	return b.String()
}

func isUnreserved(c rune) bool {
	return isAlphanumeric(c) || strings.ContainsRune("-._~", c)
}

func isAlphanumeric(c rune) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// decodeArgument decodes a key or value of a query, unless it has a bad escape.
func decodeArgument(s string) string {
	if decoded, err := url.PathUnescape(s); err == nil {
		return decoded
	}
	return s
}
