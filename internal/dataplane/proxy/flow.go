package proxy

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/pires/go-proxyproto"

	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/service/view"
)

// reviewInterval is how soon a request or connection in progress notices that its target has left.
const reviewInterval = 200 * time.Millisecond

var (
	errNoTargets    = errors.New("there is no target")
	errDeregistered = errors.New("the target was deregistered, and its time to drain is over")
	errUnhealthy    = errors.New("the target turned unhealthy")
)

// flow is one request or connection, with the target that was chosen for it.
type flow struct {
	// ctx ends when the flow does, or when the load balancer cuts it.
	ctx      context.Context
	listener *view.Listener
	group    *view.Group
	target   view.Target
	client   netip.AddrPort
	// answered stops the flow counting as outstanding. Called before the client hears back, it makes the choice for
	// that client's next request the same on every run.
	answered func()
	// end must be called.
	end func()
}

// openFlow chooses a group and a target for what d forwards. jar is empty if the listener reads no requests.
func (p *Port) openFlow(ctx context.Context, to *lookup.Destination, d *routing.Decision, jar *cookieJar) (*flow, error) {
	arn, ok := jar.group(d.Forward)
	if !ok {
		if arn, ok = p.spreader.group(d.Rule.ARN, d.Forward.Groups); !ok {
			return nil, fmt.Errorf("%w: every group has a weight of 0", errNoTargets)
		}
		jar.pinGroup(d.Forward, arn)
	}
	g, err := to.Snapshot.Group(to.Listener, arn)
	if err != nil {
		return nil, err
	}
	candidates := jar.narrow(g, p.candidates(to.Listener, g))
	if len(candidates) == 0 {
		return nil, fmt.Errorf("%w in service in %s", errNoTargets, g.Name)
	}
	client := d.Forward.Request.Client
	target, done := p.spreader.target(g, candidates, client.Addr())
	ctx, cut := context.WithCancelCause(ctx)
	f := &flow{ctx: ctx, listener: to.Listener, group: g, target: target, client: client, answered: sync.OnceFunc(done)}
	opened := to.Snapshot.Now
	review := time.AfterFunc(reviewInterval, func() { cut(p.supervise(f, opened)) })
	f.end = func() {
		review.Stop()
		cut(nil)
		f.answered()
	}
	return f, nil
}

// candidates leaves out the targets that are not mapped, unless none is: one back end can then stand for a whole fleet.
func (p *Port) candidates(l *view.Listener, g *view.Group) []view.Target {
	all := g.Candidates()
	mapped := slices.DeleteFunc(slices.Clone(all), func(t view.Target) bool {
		_, ok := p.Targets.Address(selector(l, t))
		return !ok
	})
	if len(mapped) == 0 {
		return all
	}
	return mapped
}

func selector(l *view.Listener, t view.Target) targets.Selector {
	return targets.Selector{Account: l.Balancer.Account, ID: t.ID, Port: t.Port}
}

// supervise watches the target of a flow that lasts. It returns the reason to cut the flow, or nil once that has ended.
// Draining counts from when the target was last seen in its group, so that an advance of the clock skips it.
func (p *Port) supervise(f *flow, lastSeen time.Time) error {
	ticker := time.NewTicker(reviewInterval)
	defer ticker.Stop()
	isTarget := func(t view.Target) bool { return t.ID == f.target.ID && t.Port == f.target.Port && t.InRotation() }
	for {
		g := p.groupNow(f)
		switch now := p.Reader.Engine.Store.Clocks().Now(f.listener.Balancer.Account); {
		case slices.ContainsFunc(g.Targets, isTarget):
			lastSeen = now
			if g.CutsUnhealthy && !slices.ContainsFunc(g.Candidates(), isTarget) {
				return errUnhealthy
			}
		case g.CutsDeregistered && now.Sub(lastSeen) >= g.DrainTime:
			return errDeregistered
		}
		select {
		case <-ticker.C:
		case <-f.ctx.Done():
			return nil
		}
	}
}

// groupNow reads the flow's group from a fresh snapshot. One that is gone has lost all its targets.
func (p *Port) groupNow(f *flow) *view.Group {
	if s, err := p.Reader.Snapshot(f.ctx, f.listener.Balancer.Account, f.listener.Balancer.Region); err == nil {
		if g, err := s.Group(f.listener, f.group.ARN); err == nil {
			return g
		}
	}
	emptied := *f.group
	emptied.Targets = nil
	return &emptied
}

func (f *flow) isFunction() bool {
	return f.group.Function.Applies()
}

// link says how to reach the flow's target. local is the address at which the client reached fakelb.
func (f *flow) link(local netip.Addr) targets.Link {
	link := targets.Link{
		Target: selector(f.listener, f.target), TLS: f.group.Protocol.IsTLS(), IdleTimeout: f.listener.IdleTimeout,
		HTTP2: f.group.Version == "HTTP2" || f.group.Version == "GRPC",
	}
	if f.group.ProxyProtocol != 0 {
		listener := netip.AddrPortFrom(local, uint16(f.listener.Port))
		link.Preamble = proxyproto.HeaderProxyFromAddrs(f.group.ProxyProtocol,
			net.TCPAddrFromAddrPort(f.client), net.TCPAddrFromAddrPort(listener))
	}
	return link
}
