package console

import (
	"cmp"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/wafv2"
)

// WebACLCard is a web ACL with its rules, in the order in which they run.
type WebACLCard struct {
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

func drawWebACL(acl *wafv2.WebACLView) WebACLCard {
	rules := slices.SortedStableFunc(slices.Values(acl.Rules), func(a, b api.Rule) int { return cmp.Compare(a.Priority, b.Priority) })
	rules = slices.Concat(acl.Before.Rules, rules, acl.After.Rules)
	return WebACLCard{
		Name:    acl.Name,
		Rules:   all(list.Map(rules, func(r api.Rule) WebACLRule { return WebACLRule{r.Name, webACLAction(r)} })),
		Default: webACLAction(api.Rule{Action: &api.RuleAction{Allow: acl.DefaultAction.Allow, Block: acl.DefaultAction.Block}}),
	}
}

func (acl WebACLCard) shortened(find search) WebACLCard {
	acl.Rules.cut(maxWebACLRules, find.inWebACLRule)
	return acl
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
