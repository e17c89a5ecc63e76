package console

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"github.com/fakelb/fakelb/internal/elb"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/service/view"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/wafv2"
)

// locate returns an empty picture of the account and region that q means. It loads no account after that one.
func locate(s *store.Store, q Query) (*Picture, error) {
	accounts, err := s.Accounts()
	if err != nil {
		return nil, err
	}
	// Left out, a damaged account would look like an empty server. Chosen, it says how to repair it.
	accounts = slices.Compact(slices.Sorted(slices.Values(slices.Concat(accounts, s.DamagedAccounts()))))
	p := &Picture{Accounts: first(maxAccounts, accounts, func(id string) string { return id }), Page: 1, Pages: 1}
	likely := firstBalancer(s, q)
	switch {
	case q.Account != "":
		accounts = []string{q.Account}
	case likely.Account != "":
		accounts = append([]string{likely.Account}, accounts...) // it may yet turn out to be damaged
	}
	for _, p.Account = range accounts {
		if p.Regions, err = s.Regions(p.Account); !errors.Is(err, store.ErrDamaged) {
			break
		}
	}
	if p.Account != likely.Account {
		likely.Region = ""
	}
	p.Region = cmp.Or(q.Region, likely.Region, cmp.Or(p.Regions...))
	return p, err
}

// firstBalancer returns a load balancer within what q says of the account and region, unless q says both.
func firstBalancer(s *store.Store, q Query) view.Named {
	if q.Account != "" && q.Region != "" {
		return view.Named{}
	}
	for _, names := range balancerNames(s) {
		for b := range names {
			if b.Account == cmp.Or(q.Account, b.Account) && b.Region == cmp.Or(q.Region, b.Region) {
				return b
			}
		}
	}
	return view.Named{}
}

func balancerNames(s *store.Store) []iter.Seq[view.Named] {
	return []iter.Seq[view.Named]{elbv2.BalancerNames(s), elb.Names(s)}
}

// elsewhere returns what a search finds by name outside the account and region of p. An empty one finds load balancers alone.
func elsewhere(s *store.Store, p *Picture, find search) Some[view.Named] {
	kinds := balancerNames(s)
	if find != "" {
		kinds = append(kinds, elbv2.GroupNames(s), wafv2.WebACLNames(s))
	}
	found := all[view.Named](nil)
	for _, names := range kinds {
		for n := range names {
			switch {
			case n.Account == p.Account && n.Region == p.Region:
			case !find.inText(n.Name) && !find.isDNSNameOf(n):
			case len(found.Items) < maxElsewhere:
				found.Items = append(found.Items, n)
			default:
				found.More++
			}
		}
	}
	return found
}
