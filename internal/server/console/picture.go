package console

import (
	"context"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/service/view"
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
	maxElsewhere     = 12
)

// Query says what to draw.
type Query struct {
	// Account and Region default to the first with a load balancer, or else to the first that has been written to.
	Account, Region string
	// Find selects the resources that show this text, in any case.
	Find string
	// Balancer is the ARN of a load balancer to draw alone, with none of its lists cut.
	Balancer string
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

	// Find is the text that was looked for, in lower case.
	Find string `json:"find,omitzero"`
	// Elsewhere has what that finds in other accounts and regions. Without it, it has their load balancers, if there are none here.
	Elsewhere Some[view.Named] `json:"elsewhere,omitzero"`

	Balancers []BalancerCard `json:"balancers,omitzero"`
	// Found counts the load balancers on all Pages.
	Found int `json:"found"`
	Page  int `json:"page"`
	Pages int `json:"pages"`

	// UnattachedGroups and UnattachedWebACLs belong to no load balancer.
	UnattachedGroups  Some[GroupCard]  `json:"unattached_groups,omitzero"`
	UnattachedWebACLs Some[WebACLCard] `json:"unattached_web_acls,omitzero"`
}

// Draw reads a picture from one snapshot. It changes nothing.
func Draw(ctx context.Context, reader *lookup.Reader, q Query) (*Picture, error) {
	p, err := locate(reader.Engine.Store, q)
	if err != nil {
		return nil, err
	}
	find := searchFor(q.Find)
	p.Find = string(find)
	if slices.Contains(p.Regions, p.Region) {
		s, err := reader.Snapshot(ctx, p.Account, p.Region)
		if err != nil {
			return nil, err
		}
		if q.Balancer != "" {
			p.drawOne(s, q.Balancer)
		} else {
			p.drawPage(s, find, q.Page)
			p.drawUnattached(s, find)
		}
		if err := s.Err(); err != nil {
			return nil, err
		}
	}
	if find != "" || p.Found == 0 {
		p.Elsewhere = elsewhere(reader.Engine.Store, p, find)
	}
	return p, nil
}

func balancersOf(s *lookup.Snapshot) []view.Balancer {
	balancers := append(s.ELBv2.Balancers(), s.ELB.Balancers()...)
	slices.SortStableFunc(balancers, func(a, b view.Balancer) int { return strings.Compare(a.Name, b.Name) })
	return balancers
}

func (p *Picture) drawOne(s *lookup.Snapshot, arn string) {
	for _, b := range balancersOf(s) {
		if b.ARN == arn {
			p.Balancers, p.Found = []BalancerCard{drawBalancer(s, b)}, 1
		}
	}
}

func (p *Picture) drawPage(s *lookup.Snapshot, find search, page int) {
	found := balancersOf(s)
	if find != "" {
		found = slices.DeleteFunc(found, func(b view.Balancer) bool { return !find.inBalancer(drawBalancer(s, b)) })
	}
	p.Found, p.Pages = len(found), max(1, (len(found)+balancersPerPage-1)/balancersPerPage)
	p.Page = min(max(page, 1), p.Pages)
	p.Balancers = first(balancersPerPage, found[(p.Page-1)*balancersPerPage:], func(b view.Balancer) BalancerCard {
		return drawBalancer(s, b).shortened(find)
	}).Items
}

func (p *Picture) drawUnattached(s *lookup.Snapshot, find search) {
	groups, acls := s.ELBv2.UnusedGroups(), s.WAF.UnusedWebACLs()
	if find != "" {
		groups = slices.DeleteFunc(groups, func(arn string) bool { return !find.inGroup(drawGroup(s.ELBv2.Group(arn))) })
		acls = slices.DeleteFunc(acls, func(acl *wafv2.WebACLView) bool { return !find.inWebACL(drawWebACL(acl)) })
	}
	p.UnattachedGroups = first(maxUnattached, groups, func(arn string) GroupCard { return drawGroup(s.ELBv2.Group(arn)).shortened(find) })
	p.UnattachedWebACLs = first(maxUnattached, acls, func(acl *wafv2.WebACLView) WebACLCard { return drawWebACL(acl).shortened(find) })
}
