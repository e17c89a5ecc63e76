package console

import (
	"cmp"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

// cloudFrontRegion is the one region that answers for the scope CLOUDFRONT.
const cloudFrontRegion = "us-east-1"

// WebACL is a web ACL with its rules, in the order in which they run.
type WebACL struct {
	Name  string           `json:"name"`
	Rules Some[WebACLRule] `json:"rules"`
	// Default is "allow" or "block".
	Default string `json:"default"`
}

// WebACLRule is a rule of a web ACL.
type WebACLRule struct {
	Name string `json:"name"`
	// Action is in lower case. It is "group" if the rules of a group decide.
	Action string `json:"action"`
}

func (r *reader) webACLOf(balancerARN string) *WebACL {
	acl := read(r, r.WAFv2.GetWebACLForResource, api.GetWebACLForResourceInput{ResourceArn: balancerARN}).WebACL
	if acl == nil {
		return nil
	}
	return new(drawWebACL(*acl))
}

func (r *reader) unattachedWebACLs() Some[WebACL] {
	acls := r.webACLs(api.ScopeRegional)
	if r.c.Region == cloudFrontRegion {
		acls = append(acls, r.webACLs(api.ScopeCloudfront)...)
	}
	acls = slices.DeleteFunc(acls, func(acl api.WebACLSummary) bool {
		return !r.wants(opt.Value(acl.Name)) ||
			len(read(r, r.WAFv2.ListResourcesForWebACL, api.ListResourcesForWebACLInput{WebACLArn: opt.Value(acl.ARN)}).ResourceArns) > 0
	})
	return first(maxUnattached, acls, func(acl api.WebACLSummary) WebACL {
		return drawWebACL(opt.Value(read(r, r.WAFv2.GetWebACL, api.GetWebACLInput{ARN: acl.ARN}).WebACL))
	})
}

func (r *reader) webACLs(scope api.Scope) []api.WebACLSummary {
	return everyPage(func(marker *string) ([]api.WebACLSummary, *string) {
		out := read(r, r.WAFv2.ListWebACLs, api.ListWebACLsInput{Scope: scope, NextMarker: marker})
		return out.WebACLs, out.NextMarker
	})
}

func drawWebACL(acl api.WebACL) WebACL {
	rules := slices.SortedStableFunc(slices.Values(acl.Rules), func(a, b api.Rule) int { return cmp.Compare(a.Priority, b.Priority) })
	return WebACL{
		Name:    acl.Name,
		Rules:   first(maxWebACLRules, rules, func(r api.Rule) WebACLRule { return WebACLRule{r.Name, webACLAction(r)} }),
		Default: webACLAction(api.Rule{Action: &api.RuleAction{Allow: acl.DefaultAction.Allow, Block: acl.DefaultAction.Block}}),
	}
}

func webACLAction(r api.Rule) string {
	switch a := opt.Value(r.Action); {
	case a.Allow != nil:
		return "allow"
	case a.Block != nil:
		return "block"
	case a.Captcha != nil:
		return "captcha"
	case a.Challenge != nil:
		return "challenge"
	case a.Monetize != nil:
		return "monetize"
	case a.Count != nil || opt.Value(r.OverrideAction).Count != nil:
		return "count"
	default:
		return "group"
	}
}
