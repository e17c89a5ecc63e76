package dataplane

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/dataplane/decision"
	"github.com/fakelb/fakelb/internal/dataplane/http1"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
	"github.com/fakelb/fakelb/internal/service/certificate"
)

func (q *Question) parseURL() (*url.URL, error) {
	address := q.URL
	if before, _, ok := strings.Cut(address, "://"); !ok || strings.Contains(before, "/") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || !slices.Contains([]string{"http", "https", "tcp", "tls"}, u.Scheme) {
		return nil, fmt.Errorf("url %.100q is not like http://NAME.localhost/path, with the scheme http, https, tcp or tls", q.URL)
	}
	return u, nil
}

func (q *Question) request(u *url.URL) (*decision.Request, error) {
	client, err := netip.ParseAddr(cmp.Or(q.SourceIP, "127.0.0.1"))
	if err != nil {
		return nil, fmt.Errorf("source IP %.60q is not an address", q.SourceIP)
	}
	r := &decision.Request{Request: routing.Request{
		Method: cmp.Or(q.Method, http.MethodGet), Path: cmp.Or(u.RawPath, u.EscapedPath(), "/"), Query: u.RawQuery,
		Header: http.Header{}, Client: netip.AddrPortFrom(client.Unmap(), 0), TLS: u.Scheme == "https" || u.Scheme == "tls",
	}}
	r.Head = &http1.Head{Method: r.Method, Target: r.URI(), Version: "HTTP/1.1"}
	if r.Head.Fields, err = q.fields(u); err != nil {
		return nil, err
	}
	r.Inspected = waf.Request{
		HTTPVersion: r.Head.Version, Fragment: cmp.Or(u.RawFragment, u.EscapedFragment()), Body: []byte(q.Body),
		ASN: q.ASN, JA3: q.JA3, JA4: q.JA4,
	}
	for _, f := range r.Head.Fields {
		r.Header.Add(f.Name, f.Value)
		r.Inspected.Headers = append(r.Inspected.Headers, waf.Header(f))
	}
	r.Host = r.Header.Get("Host")
	r.Header.Del("Host")
	r.Inspected.Country, r.Inspected.Region, _ = strings.Cut(strings.ToUpper(q.Country), "-")

	switch {
	case q.Country != "" && len(r.Inspected.Country) != 2:
		return nil, fmt.Errorf("country %.20q is not like US or US-OR", q.Country)
	case !r.TLS && q.JA3+q.JA4+q.ClientCertificate != "":
		return nil, errors.New("only a TLS client has a fingerprint or a certificate: use the scheme https or tls")
	case q.JA3 != "" && (len(q.JA3) != 32 || strings.Trim(q.JA3, "0123456789abcdef") != ""):
		return nil, fmt.Errorf("JA3 fingerprint %.60q is not 32 hexadecimal digits in lower case", q.JA3)
	case q.JA4 != "" && len(q.JA4) != 36:
		return nil, fmt.Errorf("JA4 fingerprint %.60q is not like t13d1516h2_8daaf6152771_e5627efa2ab1", q.JA4)
	}
	return r, nil
}

// fields returns the headers, with those that any client adds.
func (q *Question) fields(u *url.URL) (fields []http1.Field, _ error) {
	for _, line := range q.Headers {
		name, value, ok := strings.Cut(line, ":")
		if !ok || name == "" || strings.ContainsAny(name, " \t") {
			return nil, fmt.Errorf("header %.100q is not like \"Name: value\"", line)
		}
		fields = append(fields, http1.Field{Name: name, Value: strings.TrimSpace(value)})
	}
	given := http1.Head{Fields: slices.Clone(fields)}
	if given.Get("Host") == "" {
		fields = slices.Insert(fields, 0, http1.Field{Name: "Host", Value: u.Host})
	}
	if q.Body != "" && given.Get("Content-Length")+given.Get("Transfer-Encoding") == "" {
		fields = append(fields, http1.Field{Name: "Content-Length", Value: strconv.Itoa(len(q.Body))})
	}
	return fields, nil
}

// chain returns the client's certificates, if the question has any.
func (q *Question) chain() ([]*x509.Certificate, error) {
	chain := certificate.ParseAll([]byte(q.ClientCertificate))
	if q.ClientCertificate != "" && chain == nil {
		return nil, errors.New("the client's certificate is not one in PEM")
	}
	return chain, nil
}
