package proxy

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/dataplane/decision"
	"github.com/fakelb/fakelb/internal/dataplane/lambda"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/service/view"
)

// flushInterval is how long a part of a reply of known length may wait for the rest. Other replies are passed on at once.
const flushInterval = 5 * time.Millisecond

// forward sends a request on to a target. A listener that only passes bytes gets here too, when a client sends it
// a request instead of CONNECT; it then adds nothing.
func (p *Port) forward(x *exchange, d *decision.Decision) {
	to := x.to
	jar := new(cookieJar)
	if to.Protocol.IsHTTP() {
		jar = &cookieJar{request: x.r, now: to.Snapshot.Now, classic: to.Balancer.Kind == view.Classic, tls: to.Protocol.IsTLS()}
	}
	f, err := p.openFlow(x.r.Context(), to, &d.Decision, jar)
	if err != nil {
		p.answer(x, failure(to, err))
		return
	}
	defer f.end()
	if f.group.OfBalancers() {
		p.passBehind(x, f)
		return
	}
	if reason := protocolMismatch(x.r, f.group.Version); reason != "" {
		p.answer(x, routing.Error(routing.StatusProtocolMismatch, reason))
		return
	}

	decision.NoteUnheeded(&x.doubts, f.group)

	// Only a listener that reads requests has connections of its own to targets.
	link, sharedBy := f.link(x.conn.local.Addr()), ""
	if to.Protocol.IsHTTP() {
		sharedBy = to.Balancer.ARN
	}
	lease := p.connections.Lease(sharedBy, link)
	defer lease.End(!d.Closes)
	proxy := httputil.ReverseProxy{
		Transport: lease, BufferPool: &p.buffers, FlushInterval: flushInterval, ErrorLog: p.server.ErrorLog,
		Rewrite: func(pr *httputil.ProxyRequest) {
			pr.Out.URL = targetURL(link, &d.Forward.Request)
			if x.setRequestHeaders(pr.Out, d); !link.HTTP2 && !f.isFunction() {
				x.respell(pr.Out)
			}
		},
		ModifyResponse: func(reply *http.Response) error {
			f.answered()
			x.passReply(reply, f, jar)
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) {
			f.answered()
			p.answer(x, failure(to, cmp.Or(context.Cause(f.ctx), err)))
		},
	}
	if f.isFunction() {
		proxy.Transport = lambda.Invoker{Function: f.group.Function, Runtime: lease}
	}
	proxy.ServeHTTP(x.w, x.r.WithContext(f.ctx))
}

// passReply prepares a target's reply for the client.
func (x *exchange) passReply(reply *http.Response, f *flow, jar *cookieJar) {
	jar.pinTarget(f.group, f.target, reply)
	for _, cookie := range jar.toSet {
		reply.Header.Add("Set-Cookie", cookie)
	}
	if f.isFunction() {
		x.nameServer(reply.Header)
	}
	x.finishReply(reply.Header)
	if reply.StatusCode != http.StatusSwitchingProtocols {
		x.overlap()
	}
	x.w.Header()["Content-Type"] = nil // or net/http would guess one that the target did not send
	_, phrase, _ := strings.Cut(reply.Status, " ")
	x.setPhrase(reply.StatusCode, phrase)
}

// passBehind gives a request to the Application Load Balancer that is the flow's target.
func (p *Port) passBehind(x *exchange, f *flow) {
	behind, err := x.to.Behind(f.target)
	if err != nil {
		p.answer(x, failure(x.to, err))
		return
	}
	x.to = behind
	p.serve(x)
}

// targetURL returns a URL whose path and query are written out exactly as in r.
func targetURL(link targets.Link, r *routing.Request) *url.URL {
	u := &url.URL{Scheme: link.Scheme(), Host: "target", Opaque: r.Path, RawQuery: r.Query}
	if strings.HasPrefix(r.Path, "//") { // which as Opaque would read as a host
		u.Opaque, u.RawPath = "", r.Path
		u.Path, _ = url.PathUnescape(r.Path) // it has been checked before
	}
	return u
}

// protocolMismatch says why a request does not suit a group's protocol version, or returns "".
func protocolMismatch(r *http.Request, version string) string {
	switch {
	case r.ProtoMajor == 1 && (version == "HTTP2" || version == "GRPC"):
		return "an HTTP/1 request cannot go to a group whose protocol version is " + version
	case isGRPC(r) && version == "HTTP1":
		return "a gRPC request cannot go to a group whose protocol version is HTTP1"
	case version == "GRPC" && r.Method != http.MethodPost:
		return "only POST can go to a group whose protocol version is GRPC"
	}
	return ""
}

func isGRPC(r *http.Request) bool {
	contentType := r.Header.Get("Content-Type")
	return r.ProtoMajor == 2 && (contentType == "application/grpc" || strings.HasPrefix(contentType, "application/grpc+"))
}
