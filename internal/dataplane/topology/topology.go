// Package topology reads load balancers the way a client would, through the services' Describe and Get operations,
// and gives all three kinds one shape.
package topology

import (
	"context"
	"fmt"
	"time"

	"github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/store"
)

// Reader reads the configuration. It keeps nothing, so a change applies to the very next request.
type Reader struct {
	Engine *engine.Engine
	ELBv2  elbv2api.Handler
	ELB    elbapi.Handler
	WAFv2  wafv2api.Handler
}

// Kind is a type of load balancer.
type Kind string

// The kinds that carry traffic.
const (
	Application Kind = "application"
	Network     Kind = "network"
	Classic     Kind = "classic"
)

// Balancer identifies a load balancer.
type Balancer struct {
	Name    string `json:"name"`
	Kind    Kind   `json:"type"`
	ARN     string `json:"arn"`
	DNSName string `json:"dns_name"`
	Account string `json:"account"`
	Region  string `json:"region"`

	// down is the state of a load balancer that takes no traffic, or empty.
	down string
}

// Listener is a listener with all that decides where its traffic goes.
type Listener struct {
	Balancer Balancer
	// ARN is empty on a Classic Load Balancer.
	ARN      string
	Port     int32
	Protocol string
	// Attributes are the load balancer's and the listener's, whose keys differ.
	Attributes  routing.Attributes
	IdleTimeout time.Duration
	// ALPN holds the application protocols to offer in a TLS handshake, best first.
	ALPN []string
	// Rules include the default one. A Classic listener has just that, and it forwards to the load balancer's own ARN.
	Rules []elbv2api.Rule
	// WebACL is nil if there is none.
	WebACL *WebACL
}

// IsHTTP reports whether the listener reads requests, as opposed to passing bytes on.
func (l *Listener) IsHTTP() bool {
	return isHTTP(l.Protocol)
}

func isHTTP(protocol string) bool {
	return protocol == "HTTP" || protocol == "HTTPS"
}

// IsTLS reports whether the listener ends TLS.
func (l *Listener) IsTLS() bool {
	return isTLS(l.Protocol)
}

func isTLS(protocol string) bool {
	return protocol == "HTTPS" || protocol == "TLS" || protocol == "SSL"
}

// Clocks reads the server's clocks.
func (r *Reader) Clocks() store.Clocks {
	return r.Engine.Store.Clocks()
}

// Now returns the time in the account of l.
func (r *Reader) Now(l *Listener) time.Time {
	return r.Clocks().Now(l.Balancer.Account)
}

// Listener reads one of the listeners of b.
func (r *Reader) Listener(ctx context.Context, b Balancer, choose PortChoice) (*Listener, error) {
	if b.down != "" {
		return nil, fmt.Errorf("load balancer %s takes no traffic: its state is %s", b.Name, b.down)
	}
	if b.Kind == Classic {
		return view(ctx, r, b, func(c *call.Context) (*Listener, error) { return r.classicListener(c, b, choose) })
	}
	return view(ctx, r, b, func(c *call.Context) (*Listener, error) { return r.listener(c, b, choose) })
}

// Group reads a target group that one of l's rules forwards to.
func (r *Reader) Group(ctx context.Context, l *Listener, arn string) (*Group, error) {
	if l.Balancer.Kind == Classic {
		return view(ctx, r, l.Balancer, func(c *call.Context) (*Group, error) { return r.classicGroup(c, l.Balancer, l.Port) })
	}
	return view(ctx, r, l.Balancer, func(c *call.Context) (*Group, error) { return r.group(c, arn) })
}

// view runs read on one snapshot of b's account and region.
func view[T any](ctx context.Context, r *Reader, b Balancer, read func(*call.Context) (T, error)) (result T, err error) {
	err = r.Engine.View(ctx, engine.Caller{Account: b.Account, Region: b.Region}, func(c *call.Context) (err error) {
		result, err = read(c)
		return err
	})
	return result, err
}

// everyPage gathers the items of a paginated operation.
func everyPage[T any](page func(marker *string) (items []T, next *string, err error)) ([]T, error) {
	var all []T
	var marker *string
	for {
		items, next, err := page(marker)
		if all, marker = append(all, items...), next; err != nil || next == nil {
			return all, err
		}
	}
}

func seconds[N int32 | int64](n N) time.Duration {
	return time.Duration(n) * time.Second
}
