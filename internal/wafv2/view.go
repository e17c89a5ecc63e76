package wafv2

import (
	"slices"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/service/call"
)

// View shows one snapshot of a region to the data plane and the console. What it returns is shared, and never changes.
type View struct {
	c *call.Context
}

// NewView returns the view of c's snapshot.
func NewView(c *call.Context) View {
	return View{c}
}

// RulesView is a rule group, or that much of a web ACL.
type RulesView struct {
	ARN, Name            string
	Rules                []api.Rule
	CustomResponseBodies map[string]api.CustomResponseBody
}

// WebACLView is what of a web ACL bears on requests.
type WebACLView struct {
	RulesView
	DefaultAction        api.DefaultAction
	VisibilityConfig     api.VisibilityConfig
	DataProtectionConfig *api.DataProtectionConfig
}

func (a *webACL) view() *WebACLView {
	return &WebACLView{RulesView{a.ARN, a.Name, a.Rules, a.Bodies}, a.DefaultAction, a.Visibility, a.DataProtection}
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
		return &RulesView{g.ARN, g.Name, g.Rules, g.Bodies}
	}
	return nil
}

// IPSet returns the addresses of an IP set.
func (v View) IPSet(arn string) (addresses []string, ok bool) {
	if set, ok := ipSets.Lookup(v.c, arn); ok {
		return set.Addresses, true
	}
	return nil, false
}

// RegexPatternSet returns the patterns of a set.
func (v View) RegexPatternSet(arn string) (patterns []api.Regex, ok bool) {
	if set, ok := regexSets.Lookup(v.c, arn); ok {
		return set.Patterns, true
	}
	return nil, false
}
