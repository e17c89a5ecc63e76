package proxy

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/dataplane/decision"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
)

// The headers that fakelb adds to replies.
const (
	// ReasonHeader says why a load balancer answered with an error.
	ReasonHeader = "X-Fakelb-Reason"
	// NotEvaluatedHeader lists the web ACL's rules that only AWS could have judged.
	NotEvaluatedHeader = "X-Fakelb-Not-Evaluated"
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
	sent head
}

func (p *Port) serveHTTP(w http.ResponseWriter, r *http.Request) {
	p.serving.RLock()
	defer p.serving.RUnlock()
	c := connOf(r)
	x := &exchange{w: w, r: r, conn: c, host: r.Host, sent: c.head.take(r)}
	var err error
	if x.to, err = p.destination(c, r); err != nil {
		p.Log.Info("traffic refused", "reason", err)
		http.Error(w, "fakelb: "+err.Error(), http.StatusMisdirectedRequest)
		return
	}
	if c.balancer == nil && r.Method == http.MethodConnect {
		p.tunnel(x)
		return
	}
	if c.balancer == nil && r.URL.IsAbs() { // the URL chose the load balancer, which leaves Host free for its rules
		x.host = cmp.Or(x.sent.host(), r.Host)
	}
	x.host = cmp.Or(x.host, x.to.Balancer.DNSName)
	c.watched.SetTimeout(x.to.IdleTimeout + replyGrace)
	age := x.to.Snapshot.Now.Sub(c.opened.Now(x.to.Balancer.Account))
	if x.to.KeepAlive > 0 && age >= x.to.KeepAlive {
		w.Header().Set("Connection", "close")
	}
	p.serve(x)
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
	_, buffered, err := http.NewResponseController(x.w).Hijack()
	if err != nil {
		return
	}
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	c := newConn(x.conn, io.MultiReader(bytes.NewReader(bytes.Clone(early)), x.conn), x.conn.connInfo)
	if _, err := io.WriteString(c, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		c.Close()
		return
	}
	p.serveConn(c, x.to)
}

func (p *Port) serve(x *exchange) {
	to := x.to
	r := &decision.Request{Request: routing.Request{
		Method: x.r.Method, Path: rawPath(x.r), Query: x.r.URL.RawQuery, Host: x.host, Header: x.r.Header,
		Client: x.conn.client(), Port: to.Port, TLS: x.conn.tls != nil,
	}}
	if to.WebACL != nil {
		body, err := peekBody(x.r)
		if err != nil {
			p.answer(x, routing.Error(http.StatusBadRequest, "reading the body: "+err.Error()))
			return
		}
		r.Inspected = waf.Request{HTTPVersion: x.r.Proto, Headers: x.sent.arrange(x.r, x.host), Body: body}
	}
	d := p.Decisions.Decide(to, r, p.Recorder)
	if d.Verdict != nil {
		p.Recorder.Record(to.WebACL, &r.Inspected, *d.Verdict)
		reportNotEvaluated(x.w.Header(), d.Verdict)
	}
	if d.Reply != nil {
		p.answer(x, d.Reply)
		return
	}
	p.forward(x, &d)
}

// rawPath returns the path as it was sent.
func rawPath(r *http.Request) string {
	path, _, _ := strings.Cut(r.RequestURI, "?")
	if r.URL.IsAbs() {
		_, path, _ = strings.Cut(path, "//")
		_, path, _ = strings.Cut(path, "/")
		return "/" + path
	}
	return path
}

// peekBody returns as much of r's body as a web ACL needs, and leaves all of it to be read.
func peekBody(r *http.Request) ([]byte, error) {
	if isGRPC(r) { // its client may wait for a reply before it sends more
		return nil, nil
	}
	start, err := io.ReadAll(io.LimitReader(r.Body, waf.MaxBody+1))
	if len(start) > 0 {
		r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(start), r.Body))
	}
	return start, err
}

// reportNotEvaluated names the web ACL's own rules. Those within groups are many, and left to an explanation.
func reportNotEvaluated(h http.Header, v *waf.Verdict) {
	var names []string
	for i, unjudged := range v.NotEvaluated {
		if i == 0 || unjudged.Rule != v.NotEvaluated[i-1].Rule {
			names = append(names, unjudged.Rule)
		}
	}
	if len(names) > 0 {
		h.Set(NotEvaluatedHeader, strings.Join(names, ", "))
	}
}

// answer sends a reply of the load balancer's own.
func (p *Port) answer(x *exchange, reply *routing.Reply) {
	h, to := x.w.Header(), x.to
	if to.Headers.Server {
		h.Set("Server", "awselb/2.0")
	}
	maps.Copy(h, reply.Header)
	maps.Copy(h, to.Headers.Reply)
	h.Set("Content-Length", strconv.Itoa(len(reply.Body)))
	if reply.Reason != "" {
		h.Set(ReasonHeader, printable(reply.Reason))
		p.Log.Info("traffic refused", "load_balancer", to.Balancer.Name, "port", to.Port, "status", reply.Status, "reason", reply.Reason)
	}
	if reply.Phrase != "" && x.r.ProtoMajor == 1 {
		x.conn.phrase.Store(&reply.Phrase)
	}
	x.w.WriteHeader(reply.Status)
	_, _ = io.WriteString(x.w, reply.Body) // it fails only if the client has gone, or the status has no body
}

// printable fits a reason, which may quote a client or a target, into a header.
func printable(reason string) string {
	return strings.Map(func(c rune) rune {
		if c < ' ' || c > '~' {
			return '?'
		}
		return c
	}, fmt.Sprintf("%.300s", reason))
}
