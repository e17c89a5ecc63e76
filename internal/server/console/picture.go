package console

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/service/view"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/wafv2"
)

// How much one picture holds. A load balancer within AWS's default quotas has all its listeners and rules in it.
const (
	maxAccounts      = 1000
	balancersPerPage = 10
	maxListeners     = 100 // of one load balancer
	maxRules         = 100 // of one load balancer, besides the default ones
	maxTargets       = 8   // of one group
	maxWebACLRules   = 12
	maxUnattached    = 12 // of each kind
)

// Query says what to draw.
type Query struct {
	// Account and Region default to the first that has been written to, and is not damaged.
	Account, Region string
	// Find selects the resources whose name or DNS name holds it, in any case.
	Find string
	// Page counts from 1. One out of range stands for the nearest.
	Page int
}

// Picture is one page of the load balancers of an account and region, with all that they lead to.
type Picture struct {
	Account string `json:"account"`
	Region  string `json:"region"`
	// Accounts have been written to, and so have Regions of Account.
	Accounts Some[string] `json:"accounts"`
	Regions  []string     `json:"regions,omitzero"`

	Balancers []BalancerCard `json:"balancers,omitzero"`
	// Found counts the load balancers on all Pages.
	Found int `json:"found"`
	Page  int `json:"page"`
	Pages int `json:"pages"`

	// UnattachedGroups and UnattachedWebACLs belong to no load balancer.
	UnattachedGroups  Some[GroupCard]  `json:"unattached_groups,omitzero"`
	UnattachedWebACLs Some[WebACLCard] `json:"unattached_web_acls,omitzero"`
}

// Some is the start of a list.
type Some[T any] struct {
	Items []T `json:"items"`
	// More counts the items left out.
	More int `json:"more"`
}

// Draw reads a picture from one snapshot. It changes nothing.
func Draw(ctx context.Context, reader *lookup.Reader, q Query) (*Picture, error) {
	p, err := locate(reader.Engine.Store, q)
	if err != nil || !slices.Contains(p.Regions, p.Region) {
		return p, err
	}
	s, err := reader.Snapshot(ctx, p.Account, p.Region)
	if err != nil {
		return nil, err
	}
	unwanted := func(name string) bool { return !strings.Contains(strings.ToLower(name), strings.ToLower(q.Find)) }

	found := append(s.ELBv2.Balancers(), s.ELB.Balancers()...)
	found = slices.DeleteFunc(found, func(b view.Balancer) bool { return unwanted(b.Name) && unwanted(b.DNSName) })
	slices.SortStableFunc(found, func(a, b view.Balancer) int { return strings.Compare(a.Name, b.Name) })
	p.Found, p.Pages = len(found), max(1, (len(found)+balancersPerPage-1)/balancersPerPage)
	p.Page = min(max(q.Page, 1), p.Pages)
	found = found[(p.Page-1)*balancersPerPage:]
	p.Balancers = first(balancersPerPage, found, func(b view.Balancer) BalancerCard { return drawBalancer(s, b) }).Items

	groups := slices.DeleteFunc(s.ELBv2.UnusedGroups(), func(arn string) bool { return unwanted(nameIn(arn)) })
	p.UnattachedGroups = first(maxUnattached, groups, func(arn string) GroupCard { return drawGroup(s.ELBv2.Group(arn)) })
	acls := slices.DeleteFunc(s.WAF.UnusedWebACLs(), func(acl *wafv2.WebACLView) bool { return unwanted(acl.Name) })
	p.UnattachedWebACLs = first(maxUnattached, acls, drawWebACL)
	return p, s.Err()
}

// locate returns an empty picture of the account and region that q means. It loads no account after that one.
func locate(s *store.Store, q Query) (*Picture, error) {
	accounts, err := s.Accounts()
	if err != nil {
		return nil, err
	}
	p := &Picture{Accounts: first(maxAccounts, accounts, itself), Page: 1, Pages: 1}
	if q.Account != "" {
		accounts = []string{q.Account}
	}
	for _, p.Account = range accounts {
		if p.Regions, err = s.Regions(p.Account); !errors.Is(err, store.ErrDamaged) {
			break
		}
	}
	p.Region = cmp.Or(q.Region, cmp.Or(p.Regions...))
	return p, err
}

// first draws up to limit items, so the rest cost nothing.
func first[From, To any](limit int, all []From, draw func(From) To) Some[To] {
	some := Some[To]{Items: make([]To, min(limit, len(all))), More: max(len(all)-limit, 0)}
	for i := range some.Items {
		some.Items[i] = draw(all[i])
	}
	return some
}

func itself[T any](v T) T { return v }
