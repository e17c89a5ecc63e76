package waf

import (
	"net/netip"
	"strings"
	"time"
)

// MaxBody is how much of a body a web ACL on a load balancer inspects.
const MaxBody = 8192

// Request is an HTTP request as it arrived, and what is known of its sender.
type Request struct {
	Method      string
	Path        string   // not decoded, with its leading slash
	Query       string   // not decoded, without the question mark
	Fragment    string   // without the hash sign; few clients send one
	HTTPVersion string   // as in HTTP/1.1
	Headers     []Header // in the order of arrival, Host among them
	Unordered   bool     // whether that order has been lost
	// Body is the whole body, or at least its first MaxBody+1 bytes, which show that it is too large.
	Body   []byte
	Client netip.Addr
	Time   time.Time

	// TLS says that the request came over TLS. It then has fingerprints, and rules on them
	// are not evaluated unless JA3 or JA4 gives them.
	TLS      bool
	JA3, JA4 string

	// There is no database of addresses. Rules on where the client is are not evaluated unless these say so.
	Country string // ISO 3166-1, as in US
	Region  string // ISO 3166-2 without the country, as in OR
	ASN     *int64
}

// Header is one line of a request's or a response's head.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// header returns the value of each header of this name.
func (r *Request) header(name string) []string { return valuesOf(r.Headers, name, strings.EqualFold) }

// splitPairs splits a query string or a Cookie header, without decoding or refusing anything.
func splitPairs(s, separator string) (pairs []Header) {
	for part := range strings.SplitSeq(s, separator) {
		if separator == ";" {
			part = strings.TrimSpace(part)
		}
		if part != "" {
			name, value, _ := strings.Cut(part, "=")
			pairs = append(pairs, Header{name, value})
		}
	}
	return pairs
}

func valuesOf(pairs []Header, name string, same func(a, b string) bool) (values []string) {
	for _, p := range pairs {
		if same(p.Name, name) {
			values = append(values, p.Value)
		}
	}
	return values
}

func sameCase(a, b string) bool { return a == b }
