package proxy

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/dataplane/clientcert"
	"github.com/fakelb/fakelb/internal/dataplane/decision"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
	"github.com/fakelb/fakelb/internal/service/view"
)

// sentHeaders returns the request's headers as a web ACL sees them. Under HTTP/2, net/http keeps no record of their order.
func (x *exchange) sentHeaders() (sent []waf.Header) {
	if x.head != nil {
		for _, f := range x.head.Fields {
			sent = append(sent, waf.Header(f))
		}
		return sent
	}
	sent = append(sent, waf.Header{Name: "host", Value: x.host})
	for _, name := range slices.Sorted(maps.Keys(x.r.Header)) {
		for _, value := range x.r.Header[name] {
			sent = append(sent, waf.Header{Name: strings.ToLower(name), Value: value})
		}
	}
	return sent
}

func (x *exchange) setRequestHeaders(out *http.Request, d *decision.Decision) {
	to, r := x.to, &d.Forward.Request
	// The reverse proxy has removed these, where a load balancer passes them on.
	for _, name := range [...]string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, ok := x.r.Header[name]; ok {
			out.Header[name] = values
		}
	}
	delete(out.Header, "Expect")
	out.Host = routing.TargetHost(r, to.Headers)
	if to.Protocol.IsHTTP() {
		routing.SetForwarded(out.Header, r, to.Headers)
	}
	if to.Balancer.Kind != view.Application {
		return
	}
	routing.DropInvalid(out.Header, to.Headers)
	routing.SetTraceID(out.Header, r, fmt.Sprintf("1-%08x-%s", to.Snapshot.Now.Unix(), id.Hex(24)))
	if s := x.conn.tls; s != nil {
		routing.SetTLS(out.Header, &s.ConnectionState, to.Headers)
		clientcert.SetHeaders(out.Header, to.ClientAuth, s.PeerCertificates)
	}
	if d.Verdict != nil {
		for _, h := range d.Verdict.InsertHeaders {
			out.Header.Set(h.Name, h.Value)
		}
	}
}

// respell gives the headers for an HTTP/1 target the names that the client sent, which under HTTP/2 are in lower case.
func (x *exchange) respell(out *http.Request) {
	if x.head == nil {
		for _, name := range slices.Collect(maps.Keys(out.Header)) {
			rename(out, name, strings.ToLower(name))
		}
		return
	}
	for _, f := range x.head.Fields {
		if _, asSent := out.Header[f.Name]; !asSent {
			rename(out, http.CanonicalHeaderKey(f.Name), f.Name)
		}
	}
}

func rename(out *http.Request, canonical, name string) {
	switch canonical {
	case "X-Forwarded-For", "X-Forwarded-Proto", "X-Forwarded-Port", "X-Amzn-Trace-Id", "Upgrade", "Connection":
		return // which, with Host, a load balancer writes itself
	case "Content-Length":
		if out.ContentLength <= 0 {
			return
		}
		out.ContentLength, out.TransferEncoding = -1, []string{"identity"} // or net/http would write its own beside it
	}
	if values, ok := out.Header[canonical]; ok {
		delete(out.Header, canonical)
		out.Header[name] = values
	}
}
