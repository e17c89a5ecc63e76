package proxy

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/fakelb/fakelb/internal/dataplane/decision"
	"github.com/fakelb/fakelb/internal/dataplane/doubt"
	"github.com/fakelb/fakelb/internal/dataplane/http1"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
)

// replyGrace keeps an idle client's connection for long enough to tell it that its target was idle too.
const replyGrace = time.Second

// exchange is one request at a listener.
type exchange struct {
	w    http.ResponseWriter
	r    *http.Request
	conn *conn
	to   *lookup.Destination
	host string
	// head is nil under HTTP/2.
	head *http1.Head
	// overlaps says that the reply began without waiting for the end of the request.
	overlaps bool

	// The rest goes into the reply's headers.
	closes  bool
	verdict *waf.Verdict
	doubts  doubt.List
}

func (p *Port) serveHTTP(w http.ResponseWriter, r *http.Request) {
	p.serving.RLock()
	defer p.serving.RUnlock()
	c := connOf(r)
	x := &exchange{w: w, r: r, conn: c, host: r.Host}
	if c.requests != nil {
		x.head = c.requests.Head()
	}
	var err error
	if x.to, err = p.destination(c, r); err != nil {
		p.misdirect(x, err)
		return
	}
	if c.balancer == nil && r.Method == http.MethodConnect && r.ContentLength == 0 {
		p.tunnel(x)
		return
	}
	if c.balancer == nil && r.URL.IsAbs() { // the URL chose the load balancer, which leaves Host free for its rules
		x.host = cmp.Or(x.head.Get("Host"), r.Host)
	}
	x.host = cmp.Or(x.host, x.to.Balancer.DNSName)
	c.watched.SetTimeout(x.to.IdleTimeout + replyGrace)
	age := x.to.Snapshot.Now.Sub(c.opened.Now(x.to.Balancer.Account))
	x.closes = x.to.KeepAlive > 0 && age >= x.to.KeepAlive
	if r.ContentLength != 0 {
		x.r = r.WithContext(r.Context()) // a copy, since net/http looks at the body that it gave
		x.r.Body = clientBody{r.Body}
	}
	p.serve(x)
	x.endOverlap()
}

// destination finds the listener that a request is for.
func (p *Port) destination(c *conn, r *http.Request) (*lookup.Destination, error) {
	if c.port != 0 {
		return p.Reader.FindAgain(r.Context(), *c.balancer, lookup.PortChoice{Port: c.port})
	}
	authority := &url.URL{Host: r.Host}
	choice, err := lookup.PortOf(authority, c.tls != nil)
	if err != nil {
		return nil, err
	}
	if !r.URL.IsAbs() && r.Method != http.MethodConnect {
		choice = choice.Direct(p.Targets.Own)
	}
	if c.balancer == nil {
		return p.Reader.Find(r.Context(), "", authority.Hostname(), choice)
	}
	to, err := p.Reader.FindAgain(r.Context(), *c.balancer, choice)
	if err == nil && !to.Protocol.IsTLS() {
		return nil, to.NotTLS()
	}
	return to, err
}

// tunnel answers CONNECT.
func (p *Port) tunnel(x *exchange) {
	if _, _, err := http.NewResponseController(x.w).Hijack(); err != nil {
		return
	}
	c := newConn(x.conn, x.conn, x.conn.connInfo) // the server has read nothing past the head
	if _, err := io.WriteString(c, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		c.Close()
		return
	}
	p.serveConn(c, x.to)
}

func (p *Port) serve(x *exchange) {
	to, uri := x.to, x.uri()
	r := &decision.Request{Head: x.head, Request: routing.Request{
		Method: x.r.Method, Path: uri.Path, Query: uri.Query, Host: x.host, Header: x.r.Header,
		Client: x.conn.client, Port: to.Port, TLS: x.conn.tls != nil,
	}}
	if s := x.conn.tls; s != nil {
		doubts, err := s.admit(to)
		if err != nil {
			x.w.Header().Set("Connection", "close")
			p.misdirect(x, err)
			return
		}
		x.doubts, r.Inspected.JA3, r.Inspected.JA4 = append(x.doubts, doubts...), s.ja3, s.ja4
	}
	if to.WebACL != nil {
		seen := &r.Inspected
		seen.HTTPVersion, seen.Headers, seen.Fragment = x.r.Proto, x.sentHeaders(), uri.Fragment
		seen.Unordered = x.head == nil
		var err error
		if seen.Body, err = peekBody(x.r); err != nil {
			p.answer(x, failure(to, err))
			return
		}
	}
	d := p.Decisions.Decide(x.r.Context(), to, r, p.Recorder)
	x.closes, x.verdict, x.doubts = x.closes || d.Closes, d.Verdict, append(x.doubts, d.Doubts...)
	if d.Verdict != nil {
		p.Recorder.Record(to.WebACL, &r.Inspected, *d.Verdict)
	}
	if d.Reply != nil {
		p.answer(x, d.Reply)
		return
	}
	p.forward(x, &d)
}

// uri returns the request's target as it was sent.
func (x *exchange) uri() http1.URI {
	return cmp.Or(x.head, &http1.Head{Method: x.r.Method, Target: x.r.RequestURI}).URI()
}
