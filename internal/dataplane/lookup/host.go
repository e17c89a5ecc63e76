package lookup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/elb"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/service/view"
	"github.com/fakelb/fakelb/internal/store"
)

// NotFoundError says that no load balancer has a name, or no listener a port.
type NotFoundError string

func (e NotFoundError) Error() string {
	return string(e)
}

// match is a load balancer that a host may stand for, with the snapshot that it was found in.
type match struct {
	view.Balancer
	snapshot *Snapshot
}

// Find returns a listener of the load balancer that has this DNS name, or that is called NAME if host is NAME.localhost.
// It looks in one account, or in all if account is empty.
func (r *Reader) Find(ctx context.Context, account, host string, choice PortChoice) (*Destination, error) {
	name := strings.TrimSuffix(host, ".")
	if prefix, rest, _ := strings.Cut(name, "."); strings.EqualFold(prefix, "dualstack") && strings.Contains(rest, ".") {
		name = rest
	}
	found, err := r.matches(ctx, account, strings.ToLower(name))

	// Names that differ only in case are told apart for a client that has not folded it.
	label, _, _ := strings.Cut(name, ".")
	otherCase := func(m match) bool { return m.Name != label && !strings.HasPrefix(m.DNSName, label+".") }
	if exact := slices.DeleteFunc(slices.Clone(found), otherCase); len(exact) > 0 {
		found = exact
	}
	switch len(found) {
	case 0: // the console knows this error by its first words
		return nil, cmp.Or[error](err, NotFoundError(fmt.Sprintf("no load balancer is called %.100q: use its DNS name, or NAME.localhost", host)))
	case 1:
		return found[0].snapshot.destination(found[0].Balancer, choice)
	default:
		return nil, ambiguous(host, found)
	}
}

// matches reads only the regions that the indexes name. It passes over a damaged account, and returns that error too.
func (r *Reader) matches(ctx context.Context, account, host string) (found []match, damaged error) {
	search := func(index *store.CrossIndex, get func(s *Snapshot, key string) (view.Balancer, bool)) {
		for _, at := range index.Find(r.Engine.Store, host) {
			if account != "" && at.Account != account {
				continue
			}
			if s, err := r.Snapshot(ctx, at.Account, at.Region); err != nil {
				damaged = err
			} else if b, ok := get(s, at.Key); ok && slices.Contains(view.Hosts(b.Name, b.DNSName), host) {
				found = append(found, match{b, s})
			}
		}
	}
	search(elbv2.ByHost, func(s *Snapshot, arn string) (view.Balancer, bool) { return s.ELBv2.Balancer(arn) })
	search(elb.ByHost, func(s *Snapshot, name string) (view.Balancer, bool) { return s.ELB.Balancer(name) })
	return found, damaged
}

func ambiguous(host string, found []match) error {
	slices.SortStableFunc(found, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.Account, b.Account), cmp.Compare(a.Region, b.Region))
	})
	var each []string
	for _, b := range found[:min(len(found), 5)] {
		each = append(each, fmt.Sprintf("%s (%s, account %s)", b.DNSName, b.Kind, b.Account))
	}
	return fmt.Errorf("%s could be any of %d load balancers; use a DNS name: %s", host, len(found), strings.Join(each, ", "))
}
