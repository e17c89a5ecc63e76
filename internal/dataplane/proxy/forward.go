package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"syscall"

	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/dataplane/decision"
	"github.com/fakelb/fakelb/internal/dataplane/idle"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/service/view"
)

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

	link := f.link(x.conn.local().Addr())
	proxy := httputil.ReverseProxy{
		Transport:     p.Targets.Transport(f.ctx, link, f.group.Version == "HTTP2" || f.group.Version == "GRPC"),
		FlushInterval: -1,
		ErrorLog:      p.server.ErrorLog,
		Rewrite: func(pr *httputil.ProxyRequest) {
			pr.Out.URL = targetURL(&d.Forward.Request)
			pr.Out.URL.Scheme, pr.Out.URL.Host = link.Scheme(), link.Target.String()
			setRequestHeaders(pr.Out, x, d)
		},
		ModifyResponse: func(reply *http.Response) error {
			f.answered()
			jar.pinTarget(f.group, f.target, reply)
			for _, cookie := range jar.toSet {
				reply.Header.Add("Set-Cookie", cookie)
			}
			maps.Copy(reply.Header, to.Headers.Reply)
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) {
			f.answered()
			p.answer(x, failure(to, cmp.Or(context.Cause(f.ctx), err)))
		},
	}
	x.w.Header()["Content-Type"] = nil // or net/http would guess one that the target did not send
	proxy.ServeHTTP(x.w, x.r.WithContext(f.ctx))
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
func targetURL(r *routing.Request) *url.URL {
	if !strings.HasPrefix(r.Path, "//") {
		return &url.URL{Opaque: r.Path, RawQuery: r.Query}
	}
	decoded, _ := url.PathUnescape(r.Path) // it has been parsed before
	return &url.URL{Path: decoded, RawPath: r.Path, RawQuery: r.Query}
}

func setRequestHeaders(out *http.Request, x *exchange, d *decision.Decision) {
	to, r := x.to, &d.Forward.Request
	// The reverse proxy has removed these, where a load balancer passes them on.
	for _, name := range [...]string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, ok := x.r.Header[name]; ok {
			out.Header[name] = values
		}
	}
	out.Header.Del("Expect")
	out.Host = routing.TargetHost(r, to.Headers)
	if to.Protocol.IsHTTP() {
		routing.SetForwarded(out.Header, r, to.Headers)
	}
	if to.Balancer.Kind != view.Application {
		return
	}
	routing.DropInvalid(out.Header, to.Headers)
	routing.SetTraceID(out.Header, fmt.Sprintf("1-%08x-%s", to.Snapshot.Now.Unix(), id.Hex(24)))
	routing.SetTLS(out.Header, x.conn.tls, to.Headers)
	if d.Verdict != nil {
		for _, h := range d.Verdict.InsertHeaders {
			out.Header.Set(h.Name, h.Value)
		}
	}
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

// failure returns the reply to a request that no target answered.
func failure(to *lookup.Destination, err error) *routing.Reply {
	isClassic := to.Balancer.Kind == view.Classic
	status := http.StatusBadGateway
	switch {
	case errors.Is(err, errNoTargets):
		status = routing.StatusNoTargets
	case errors.Is(err, idle.ErrTimeout), errors.Is(err, context.DeadlineExceeded):
		status = http.StatusGatewayTimeout
	case isClassic && (errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET)):
		status = http.StatusGatewayTimeout
	}
	if to.Balancer.Kind == view.Application {
		return routing.Error(status, err.Error())
	}
	reply := &routing.Reply{Status: status, Reason: err.Error()}
	if isClassic && status == routing.StatusNoTargets {
		reply.Phrase = "Service Unavailable: Back-end server is at capacity"
	}
	return reply
}
