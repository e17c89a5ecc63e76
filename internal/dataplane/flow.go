package dataplane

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

	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/dataplane/topology"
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
	listener *topology.Listener
	group    *topology.Group
	target   topology.Target
	client   netip.AddrPort
	// answered stops the flow counting as outstanding. Called before the client hears back, it makes the choice for
	// that client's next request the same on every run.
	answered func()
	// end must be called.
	end func()
}

// openFlow chooses a group and a target for what d forwards. jar is empty if the listener reads no requests.
func (p *Plane) openFlow(ctx context.Context, l *topology.Listener, d *routing.Decision, jar *cookieJar) (*flow, error) {
	arn, ok := jar.group(d.Forward)
	if !ok {
		if arn, ok = p.spreader.group(opt.Value(d.Rule.RuleArn), d.Forward.Groups); !ok {
			return nil, fmt.Errorf("%w: every group has a weight of 0", errNoTargets)
		}
		jar.pinGroup(d.Forward, arn)
	}
	g, err := p.Config.Group(ctx, l, arn)
	if err != nil {
		return nil, err
	}
	candidates := jar.narrow(g, p.candidates(l, g))
	if len(candidates) == 0 {
		return nil, fmt.Errorf("%w in service in %s", errNoTargets, g.Name)
	}
	client := d.Forward.Request.Client
	target, done := p.spreader.target(g, candidates, client.Addr())
	ctx, cut := context.WithCancelCause(ctx)
	f := &flow{ctx: ctx, listener: l, group: g, target: target, client: client, answered: sync.OnceFunc(done)}
	opened := p.Config.Now(l)
	review := time.AfterFunc(reviewInterval, func() { cut(p.supervise(f, opened)) })
	f.end = func() {
		review.Stop()
		cut(nil)
		f.answered()
	}
	return f, nil
}

// candidates leaves out the targets that are not mapped, unless none is: one back end can then stand for a whole fleet.
func (p *Plane) candidates(l *topology.Listener, g *topology.Group) []topology.Target {
	all := g.Candidates()
	mapped := slices.DeleteFunc(slices.Clone(all), func(t topology.Target) bool {
		_, ok := p.Targets.Address(selector(l, t))
		return !ok
	})
	if len(mapped) == 0 {
		return all
	}
	return mapped
}

func selector(l *topology.Listener, t topology.Target) targets.Selector {
	return targets.Selector{Account: l.Balancer.Account, ID: t.ID, Port: t.Port}
}

// supervise watches the target of a flow that lasts. It returns the reason to cut the flow, or nil once that has ended.
// Draining counts from when the target was last seen in its group, so that an advance of the clock skips it.
func (p *Plane) supervise(f *flow, lastSeen time.Time) error {
	ticker := time.NewTicker(reviewInterval)
	defer ticker.Stop()
	isTarget := func(t topology.Target) bool { return t.ID == f.target.ID && t.Port == f.target.Port && t.InRotation() }
	for {
		g, err := p.Config.Group(f.ctx, f.listener, f.group.ARN)
		if err != nil { // deleted, with all its targets
			g = new(*f.group)
			g.Targets = nil
		}
		switch now := p.Config.Now(f.listener); {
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

// link says how to reach the flow's target. local is the address at which the client reached fakelb.
func (f *flow) link(local netip.Addr) targets.Link {
	link := targets.Link{Target: selector(f.listener, f.target), TLS: f.group.IsTLS(), IdleTimeout: f.listener.IdleTimeout}
	if f.group.ProxyProtocol != 0 {
		listener := netip.AddrPortFrom(local, uint16(f.listener.Port))
		link.Preamble = proxyproto.HeaderProxyFromAddrs(f.group.ProxyProtocol,
			net.TCPAddrFromAddrPort(f.client), net.TCPAddrFromAddrPort(listener))
	}
	return link
}
