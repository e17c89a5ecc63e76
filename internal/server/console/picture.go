package console

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/dataplane/topology"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/store"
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
	// Account and Region default to the first that has been written to.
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

	Balancers []Balancer `json:"balancers,omitzero"`
	// Found counts the load balancers on all Pages.
	Found int `json:"found"`
	Page  int `json:"page"`
	Pages int `json:"pages"`

	// UnattachedGroups and UnattachedWebACLs belong to no load balancer.
	UnattachedGroups  Some[Group]  `json:"unattached_groups,omitzero"`
	UnattachedWebACLs Some[WebACL] `json:"unattached_web_acls,omitzero"`
}

// Some is the start of a list.
type Some[T any] struct {
	Items []T `json:"items"`
	// More counts the items left out.
	More int `json:"more"`
}

// Draw reads a picture from one snapshot, through the services' own read operations. It changes nothing.
func Draw(ctx context.Context, config *topology.Reader, q Query) (*Picture, error) {
	p, err := locate(config.Engine.Store, q)
	if err != nil || !slices.Contains(p.Regions, p.Region) {
		return p, err
	}
	return p, config.Engine.View(ctx, engine.Caller{Account: p.Account, Region: p.Region}, func(c *call.Context) error {
		r := &reader{Reader: config, c: c, find: strings.ToLower(q.Find)}
		r.fill(p, q.Page)
		return r.err
	})
}

// locate returns an empty picture of the account and region that q means. It loads no other account.
func locate(s *store.Store, q Query) (*Picture, error) {
	accounts, err := s.Accounts("")
	if err != nil {
		return nil, err
	}
	p := &Picture{Account: cmp.Or(q.Account, cmp.Or(accounts...)), Page: 1, Pages: 1}
	p.Accounts = first(maxAccounts, accounts, itself)
	scopes, err := s.Scopes(p.Account)
	for _, scope := range scopes {
		p.Regions = append(p.Regions, scope.Region)
	}
	p.Region = cmp.Or(q.Region, cmp.Or(p.Regions...))
	return p, err
}

// reader reads one snapshot. After an operation fails it goes on with empty outputs, and keeps the first error.
type reader struct {
	*topology.Reader
	c    *call.Context
	find string // in lower case
	err  error
}

func (r *reader) fill(p *Picture, page int) {
	found := slices.DeleteFunc(append(r.balancers(), r.classicBalancers()...), func(b outline) bool {
		return !r.wants(b.Name) && !r.wants(b.DNSName)
	})
	slices.SortStableFunc(found, func(a, b outline) int { return strings.Compare(a.Name, b.Name) })
	p.Found, p.Pages = len(found), max(1, (len(found)+balancersPerPage-1)/balancersPerPage)
	p.Page = min(max(page, 1), p.Pages)
	p.Balancers = first(balancersPerPage, found[(p.Page-1)*balancersPerPage:], func(b outline) Balancer {
		b.complete(&b.Balancer)
		return b.Balancer
	}).Items
	p.UnattachedGroups, p.UnattachedWebACLs = r.unattachedGroups(), r.unattachedWebACLs()
}

func (r *reader) wants(name string) bool {
	return strings.Contains(strings.ToLower(name), r.find)
}

// read calls an operation.
func read[In, Out any](r *reader, operation func(*call.Context, *In) (*Out, error), in In) *Out {
	out, err := operation(r.c, &in)
	if err != nil {
		r.err = cmp.Or(r.err, err)
		return new(Out)
	}
	return out
}

// everyPage gathers the items of a paginated operation.
func everyPage[T any](page func(marker *string) (items []T, next *string)) []T {
	all, marker := page(nil)
	for marker != nil {
		var items []T
		items, marker = page(marker)
		all = append(all, items...)
	}
	return all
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
