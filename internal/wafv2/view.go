package wafv2

import (
	"iter"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/view"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/wafv2/pcre"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

// View shows one snapshot of a region to the data plane and the console. What it returns is shared, and never changes.
//
// What is costly to work out is kept in the record that it follows from, so it is made once and lives just as long.
type View struct {
	c *call.Context
}

// NewView returns the view of c's snapshot.
func NewView(c *call.Context) View {
	return View{c}
}

// WebACLNames yields the web ACLs of all accounts.
func WebACLNames(s *store.Store) iter.Seq[view.Named] {
	return view.Names(s, webACLs.Table, path.Base)
}

// RulesView is a rule group, or that much of a web ACL.
type RulesView struct {
	ARN, Name            string
	Rules                []api.Rule
	CustomResponseBodies map[string]api.CustomResponseBody
	// UnknownMembers names what a copy from AWS lacks, since fakelb's model does.
	UnknownMembers string

	prepared derived[[]statement.Prepared]
}

// Prepared returns the rules in the order in which they run.
func (r *RulesView) Prepared() []statement.Prepared {
	return r.prepared.get(func() []statement.Prepared { return statement.Prepare(r.Rules) })
}

// WebACLView is what of a web ACL bears on requests.
type WebACLView struct {
	RulesView
	// Before and After hold Firewall Manager's groups, which run around the web ACL's own rules.
	Before, After        RulesView
	DefaultAction        api.DefaultAction
	VisibilityConfig     api.VisibilityConfig
	DataProtectionConfig *api.DataProtectionConfig
	DDoSProtectionConfig *api.OnSourceDDoSProtectionConfig
}

func (a *webACL) view() *WebACLView {
	return a.shown.get(func() *WebACLView {
		return &WebACLView{
			RulesView:     RulesView{ARN: a.ARN, Name: a.Name, Rules: a.Rules, CustomResponseBodies: a.Bodies, UnknownMembers: a.Unknown},
			Before:        RulesView{Rules: statement.OfFirewallManager(a.FirewallManager.Before)},
			After:         RulesView{Rules: statement.OfFirewallManager(a.FirewallManager.After)},
			DefaultAction: a.DefaultAction, VisibilityConfig: a.Visibility,
			DataProtectionConfig: a.DataProtection, DDoSProtectionConfig: a.DDoSProtection,
		}
	})
}

// WebACLOf returns the web ACL that protects a load balancer, or nil.
func (v View) WebACLOf(loadBalancerARN string) *WebACLView {
	if link, ok := associations.Get(v.c.Tx, loadBalancerARN); ok {
		if a, ok := webACLs.Lookup(v.c, link.WebACLARN); ok {
			return a.view()
		}
	}
	return nil
}

// UnusedWebACLs returns those that protect no load balancer: the regional ones by name, and then CloudFront's.
func (v View) UnusedWebACLs() []*WebACLView {
	var regional, global []*WebACLView
	for a := range webACLs.All(v.c.Tx) {
		links := associationsByWebACL.Find(v.c.Tx, typeTerm(a.ARN, api.ResourceTypeApplicationLoadBalancer))
		switch {
		case slices.ContainsFunc(links, func(link *association) bool { return !link.ended(v.c) }):
		case locate(a.ARN).scope == regionalScope:
			regional = append(regional, a.view())
		default:
			global = append(global, a.view())
		}
	}
	return append(regional, global...)
}

// RuleGroup returns a rule group, or nil.
func (v View) RuleGroup(arn string) *RulesView {
	if g, ok := ruleGroups.Lookup(v.c, arn); ok {
		return g.shown.get(func() *RulesView {
			return &RulesView{ARN: g.ARN, Name: g.Name, Rules: g.Rules, CustomResponseBodies: g.Bodies, UnknownMembers: g.Unknown}
		})
	}
	return nil
}

// IPSet returns the networks of an IP set, or nil.
func (v View) IPSet(arn string) *Networks {
	if set, ok := ipSets.Lookup(v.c, arn); ok {
		return set.networks.get(func() *Networks { return NewNetworks(set.Addresses) })
	}
	return nil
}

// RegexPatternSet returns the patterns of a set.
func (v View) RegexPatternSet(arn string) (patterns []*pcre.Pattern, ok bool) {
	set, ok := regexSets.Lookup(v.c, arn)
	if !ok {
		return nil, false
	}
	return set.compiled.get(func() (patterns []*pcre.Pattern) {
		for _, r := range set.Patterns {
			patterns = append(patterns, pcre.New(opt.Value(r.RegexString)))
		}
		return patterns
	}), true
}

// derived is a value that is worked out on first use. It is not stored, and a clone of its record starts without it.
type derived[T any] struct {
	once  sync.Once
	value atomic.Pointer[T] // which reflection over the record does not follow
}

func (d *derived[T]) get(compute func() T) T {
	d.once.Do(func() { d.value.Store(new(compute())) })
	return *d.value.Load()
}
