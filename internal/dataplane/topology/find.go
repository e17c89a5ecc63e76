package topology

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
)

// NotFoundError says that no load balancer has a name, or no listener a port.
type NotFoundError string

func (e NotFoundError) Error() string {
	return string(e)
}

// Find returns the load balancer that has this DNS name, or that is called NAME if host is NAME.localhost.
// It looks in one account, or in all if account is empty.
func (r *Reader) Find(ctx context.Context, account, host string) (Balancer, error) {
	wanted := parseHost(host)
	notFound := NotFoundError(fmt.Sprintf("no load balancer is called %.100q: use its DNS name, or NAME.localhost", host))
	if len(wanted.names) == 0 {
		return Balancer{}, notFound
	}
	// Names are indexed in their own case, which a client may have folded, so a miss is followed by a search.
	found, err := r.search(ctx, account, wanted, wanted.names)
	if err == nil && len(found) == 0 {
		found, err = r.search(ctx, account, wanted, []string{""})
	}
	switch {
	case err != nil:
		return Balancer{}, err
	case len(found) == 0:
		return Balancer{}, notFound
	case len(found) > 1:
		var each []string
		for _, b := range found[:min(len(found), 5)] {
			each = append(each, fmt.Sprintf("%s (%s, account %s)", b.DNSName, b.Kind, b.Account))
		}
		return Balancer{}, fmt.Errorf("%s could be any of %d load balancers; use a DNS name: %s",
			host, len(found), strings.Join(each, ", "))
	}
	return found[0], nil
}

// search returns the load balancers that wanted stands for, among those with one of names. An empty name stands for all.
func (r *Reader) search(ctx context.Context, account string, wanted hostName, names []string) ([]Balancer, error) {
	var found []Balancer
	err := r.eachScope(ctx, account, func(c *call.Context) error {
		if !wanted.mayBeIn(c.Region) {
			return nil
		}
		for _, name := range names {
			modern, err := r.balancers(c, name)
			classic, classicErr := r.classicBalancers(c, name)
			if err := errors.Join(unlessRefusal(err), unlessRefusal(classicErr)); err != nil {
				return err
			}
			found = append(found, slices.DeleteFunc(append(modern, classic...), func(b Balancer) bool { return !wanted.is(b) })...)
		}
		return nil
	})
	return found, err
}

func (r *Reader) eachScope(ctx context.Context, account string, visit func(*call.Context) error) error {
	scopes, err := r.Engine.Store.Scopes(account)
	if err != nil {
		return err
	}
	for _, scope := range scopes {
		_, err := view(ctx, r, Balancer{Account: scope.Account, Region: scope.Region}, func(c *call.Context) (any, error) {
			return nil, visit(c)
		})
		if unlessRefusal(err) != nil {
			return err
		}
	}
	return nil
}

// unlessRefusal drops a service's refusal of a name, which means that nothing has the name.
func unlessRefusal(err error) error {
	if _, refused := errors.AsType[*awserr.Error](err); refused {
		return nil
	}
	return err
}

// hostName is a host that may stand for a load balancer.
type hostName struct {
	host  string
	local bool
	// names are those that the load balancer may have.
	names []string
}

func parseHost(host string) hostName {
	host = strings.TrimSuffix(host, ".")
	if prefix, rest, _ := strings.Cut(host, "."); strings.EqualFold(prefix, "dualstack") && strings.Contains(rest, ".") {
		host = rest
	}
	label, domain, _ := strings.Cut(host, ".")
	h := hostName{host: host, local: strings.EqualFold(domain, "localhost")}
	hyphen := strings.LastIndexByte(label, '-')
	switch {
	case h.local && label != "":
		h.names = []string{label}
	case hyphen > 0 && strings.Contains(strings.ToLower(domain), "elb."):
		h.names = []string{label[:hyphen]}
		if name, ok := strings.CutPrefix(label[:hyphen], "internal-"); ok && name != "" {
			h.names = append(h.names, name)
		}
	}
	return h
}

func (h hostName) mayBeIn(region string) bool {
	return h.local || strings.Contains(strings.ToLower(h.host), "."+region+".")
}

func (h hostName) is(b Balancer) bool {
	if h.local {
		return strings.EqualFold(b.Name, h.names[0])
	}
	return strings.EqualFold(b.DNSName, h.host)
}

// PortChoice says which of a load balancer's listeners is meant.
type PortChoice struct {
	Port int32
	// OrDefault stands, if no listener has Port, for the one on the lowest port among those that agree with TLS.
	// One that reads requests goes before one that passes bytes.
	OrDefault bool
	TLS       bool
}

// endpoint is the port and protocol of a listener.
type endpoint struct {
	port     int32
	protocol string
}

func (e endpoint) String() string {
	return fmt.Sprint(e.protocol, ":", e.port)
}

func (e endpoint) isCarried() bool {
	return e.protocol != "UDP" && e.protocol != "QUIC"
}

// choose returns the index of the listener that is meant.
func choose[T any](b Balancer, listeners []T, endpointOf func(T) endpoint, choice PortChoice) (int, error) {
	endpoints := make([]endpoint, len(listeners))
	for i, listener := range listeners {
		endpoints[i] = endpointOf(listener)
	}
	byPort := slices.SortedStableFunc(slices.Values(endpoints), func(a, b endpoint) int { return cmp.Compare(a.port, b.port) })
	exact := func(e endpoint) bool { return e.port == choice.Port }
	standIn := func(e endpoint) bool { return choice.OrDefault && isTLS(e.protocol) == choice.TLS }
	httpStandIn := func(e endpoint) bool { return standIn(e) && isHTTP(e.protocol) }
	for _, suits := range [...]func(endpoint) bool{exact, httpStandIn, standIn} {
		for _, e := range byPort {
			if e.isCarried() && suits(e) {
				return slices.Index(endpoints, e), nil
			}
		}
	}
	return 0, NotFoundError(fmt.Sprintf("load balancer %s has no listener for TCP port %d; its listeners are %v", b.Name, choice.Port, byPort))
}
