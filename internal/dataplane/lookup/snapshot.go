// Package lookup finds the listener that traffic is for, and reads all that lies behind it from one snapshot.
package lookup

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/fakelb/fakelb/internal/elb"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/view"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/wafv2"
)

// Reader takes snapshots. It keeps none, so a change applies to the very next request.
type Reader struct {
	Engine      *engine.Engine
	Directories service.Directories
}

// Snapshot is the services' views of one region of one account, at one moment. It is for one goroutine.
type Snapshot struct {
	ELBv2 elbv2.View
	ELB   elb.View
	WAF   wafv2.View
	// Now is that moment, on the account's clock.
	Now time.Time

	c       *call.Context
	network network.Directory
}

// Snapshot takes one. Only look-ups of instances in an upstream emulator use ctx.
func (r *Reader) Snapshot(ctx context.Context, account, region string) (*Snapshot, error) {
	c, err := r.Engine.Snapshot(ctx, engine.Caller{Account: account, Region: region})
	if err != nil {
		return nil, err
	}
	modern, classic := &elbv2.Service{Directories: r.Directories}, &elb.Service{Directories: r.Directories}
	return &Snapshot{ELBv2: modern.View(c), ELB: classic.View(c), WAF: wafv2.NewView(c), Now: c.Now, c: c, network: r.Directories.Network}, nil
}

// Err says why the states of some targets could not be read, which only an upstream emulator can bring about.
func (s *Snapshot) Err() error {
	return s.c.Err()
}

// balancer returns b as it is in this snapshot.
func (s *Snapshot) balancer(b view.Ref) (view.Balancer, bool) {
	if b.Kind == view.Classic {
		return s.ELB.Balancer(b.Name)
	}
	return s.ELBv2.Balancer(b.ARN)
}

// Endpoints returns, by port, those of a load balancer in this snapshot.
func (s *Snapshot) Endpoints(b view.Ref) (all []view.Endpoint) {
	if b.Kind == view.Classic {
		all = s.ELB.Endpoints(b)
	} else {
		all = s.ELBv2.Endpoints(b)
	}
	slices.SortStableFunc(all, func(a, b view.Endpoint) int { return cmp.Compare(a.Port, b.Port) })
	return all
}

// Listener returns the listener at one of a load balancer's Endpoints.
func (s *Snapshot) Listener(b view.Ref, at view.Endpoint) *view.Listener {
	if b.Kind == view.Classic {
		return s.ELB.Listener(b, at)
	}
	return s.ELBv2.Listener(b, at)
}

// Group returns a group that l forwards to. The listener may be from an earlier snapshot.
func (s *Snapshot) Group(l *view.Listener, arn string) (g *view.Group, err error) {
	if l.Balancer.Kind == view.Classic {
		g = s.ELB.Group(l.Balancer.Name, l.Port)
	} else {
		g = s.ELBv2.Group(arn)
	}
	if g == nil {
		return nil, NotFoundError("there is no target group " + arn)
	}
	return g, s.Err()
}

// CheckedGroups returns the groups, of all accounts, whose targets get health checks.
// It leaves out those of a region that it cannot read, and says why under the region's account.
func (r *Reader) CheckedGroups(ctx context.Context) (groups []*view.Group, failed map[string]error) {
	failed = map[string]error{}
	read := func(scopes []store.Scope, groupsOf func(*Snapshot) []*view.Group) {
		for _, scope := range scopes {
			s, err := r.Snapshot(ctx, scope.Account, scope.Region)
			if err != nil {
				failed[scope.Account] = err
			} else if found := groupsOf(s); s.Err() != nil {
				failed[scope.Account] = s.Err()
			} else {
				groups = append(groups, found...)
			}
		}
	}
	read(elbv2.ScopesWithTargets(r.Engine.Store), func(s *Snapshot) []*view.Group { return s.ELBv2.CheckedGroups() })
	read(elb.Scopes(r.Engine.Store), func(s *Snapshot) []*view.Group { return s.ELB.CheckedGroups() })
	return groups, failed
}
