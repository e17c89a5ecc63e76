package lookup

import (
	"context"
	"fmt"
	"iter"
	"net/netip"
	"slices"

	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/service/view"
	"github.com/fakelb/fakelb/internal/wafv2"
)

// Destination is the listener of one request or connection, with the snapshot from which everything else about it is read.
type Destination struct {
	*view.Listener
	// WebACL is nil if there is none.
	WebACL   *wafv2.WebACLView
	Snapshot *Snapshot
}

// FindAgain is Find for a load balancer that a connection has named earlier.
func (r *Reader) FindAgain(ctx context.Context, earlier view.Ref, choice PortChoice) (*Destination, error) {
	s, err := r.Snapshot(ctx, earlier.Account, earlier.Region)
	if err != nil {
		return nil, err
	}
	b, ok := s.balancer(earlier)
	if !ok {
		return nil, NotFoundError("load balancer " + earlier.Name + " has been deleted")
	}
	return s.destination(b, choice)
}

func (s *Snapshot) destination(b view.Balancer, choice PortChoice) (*Destination, error) {
	if b.Down {
		return nil, fmt.Errorf("load balancer %s takes no traffic: its state is %s", b.Name, b.State)
	}
	endpoints := s.Endpoints(b.Ref)
	at, ok := choice.among(endpoints)
	if !ok {
		return nil, NotFoundError(fmt.Sprintf(
			"load balancer %s has no listener for TCP port %d; its listeners are %v", b.Name, choice.Port, endpoints))
	}
	return &Destination{s.Listener(b.Ref, at), s.WAF.WebACLOf(b.ARN), s}, nil
}

// Rules yields the listener's in order. A Classic listener has just a default one, which forwards to the load balancer's own ARN.
func (d *Destination) Rules() iter.Seq[elbv2.RuleView] {
	if d.Balancer.Kind != view.Classic {
		return d.Snapshot.ELBv2.Rules(d.ARN)
	}
	forward := elbv2api.Action{Type: elbv2api.ActionTypeEnumForward, TargetGroupArn: &d.Balancer.ARN}
	return slices.Values([]elbv2.RuleView{{Actions: []elbv2api.Action{forward}}})
}

// Behind returns the listener of an Application Load Balancer that is one of d's targets.
func (d *Destination) Behind(t view.Target) (*Destination, error) {
	if d.Balancer.Kind != view.Network { // a disabled rule can allow that, and with it a loop
		return nil, NotFoundError("only a Network Load Balancer can have another as its target")
	}
	b, _ := d.Snapshot.ELBv2.Balancer(t.ID)
	if b.Kind != view.Application {
		return nil, NotFoundError(t.ID + " is not an Application Load Balancer")
	}
	return d.Snapshot.destination(b, PortChoice{Port: t.Port})
}

// TLSPolicy returns what the listener allows in a handshake.
func (d *Destination) TLSPolicy() view.TLSPolicy {
	if d.Balancer.Kind == view.Classic {
		return d.Snapshot.ELB.TLSPolicy(d.Listener)
	}
	return d.Snapshot.ELBv2.TLSPolicy(d.Listener)
}

// IsShutTo reports whether the load balancer has security groups, and none lets a client reach the listener.
// The zero address stands for any client.
func (d *Destination) IsShutTo(client netip.Addr) bool {
	return len(d.SecurityGroups) > 0 && !slices.ContainsFunc(d.SecurityGroups, func(id string) bool {
		return !d.Snapshot.network.ShutsOut(d.Snapshot.c, id, d.Port, client)
	})
}

// NotTLS returns the error for a client that speaks TLS to a listener which does not.
func (d *Destination) NotTLS() error {
	return fmt.Errorf("port %d of %s is %s, and does not end TLS", d.Port, d.Balancer.Name, d.Protocol)
}
