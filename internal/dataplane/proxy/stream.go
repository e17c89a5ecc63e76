package proxy

import (
	"errors"
	"io"
	"net"
	"sync"

	"github.com/fakelb/fakelb/internal/dataplane/decision"
	"github.com/fakelb/fakelb/internal/dataplane/idle"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
)

// serveStream passes bytes between a client and a target. A listener of this kind has no way to report a failure
// but to close the connection, so reasons and doubts go to the log.
func (p *Port) serveStream(c *conn, to *lookup.Destination) {
	if err := p.stream(c, to); err != nil {
		p.Log.Info("traffic refused", "load_balancer", to.Balancer.Name, "port", to.Port, "reason", err)
		c.Close()
	}
}

func (p *Port) stream(c *conn, to *lookup.Destination) error {
	c.watched.SetTimeout(to.IdleTimeout)
	r := &decision.Request{Request: routing.Request{Client: c.client, Port: to.Port, TLS: c.tls != nil}}
	d := p.Decisions.Decide(p.ctx, to, r, p.Recorder)
	if d.Forward == nil {
		return errors.New(d.Reply.Reason)
	}
	f, err := p.openFlow(p.ctx, to, &d.Decision, new(cookieJar))
	if err != nil {
		return err
	}
	defer f.end()
	if decision.NoteUnheeded(&d.Doubts, f.group); c.tls != nil {
		d.Doubts = append(d.Doubts, c.tls.doubts...)
	}
	for _, doubt := range d.Doubts {
		p.Log.Info("not evaluated", "load_balancer", to.Balancer.Name, "port", to.Port, "what", doubt.What, "reason", doubt.Reason)
	}
	if f.group.OfBalancers() {
		behind, err := to.Behind(f.target)
		if err == nil {
			p.serveConn(c, behind)
		}
		return err
	}
	link := f.link(c.local.Addr())
	if c.tls != nil && c.tls.NegotiatedProtocol != "" {
		link.ALPN = []string{c.tls.NegotiatedProtocol}
	}
	target, err := p.Targets.Dial(f.ctx, link)
	if err != nil {
		return err
	}
	splice(c, target)
	return nil
}

// splice copies in both directions, each until it ends or either fails, and closes the connections.
func splice(a, b net.Conn) {
	closeBoth := func() {
		a.Close()
		b.Close()
	}
	defer closeBoth()
	pass := func(to, from net.Conn) {
		if _, err := io.Copy(to, from); err != nil || idle.CloseWrite(to) != nil {
			closeBoth()
		}
	}
	var other sync.WaitGroup
	other.Go(func() { pass(a, b) })
	pass(b, a)
	other.Wait()
}
