package wafv2

import (
	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

var (
	webACLsByReference    = store.NewIndex(webACLs.Table, func(a *webACL) []string { return statement.References(a.Rules) })
	ruleGroupsByReference = store.NewIndex(ruleGroups.Table, func(g *ruleGroup) []string { return statement.References(g.Rules) })

	badReferenceARN = Rules.Add(invalid(badARN, "RESOURCE_ARN", "%s", rule.Rule{
		ID: "wafv2.reference.arn", Evidence: rule.Quoted,
		Source: "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/wafv2/pf-wafv2-reference-arn/meta.yaml",
	}))
	setInOtherAccount = Rules.Add(rule.Rule{
		ID: "wafv2.reference.account", Code: "AccessDeniedException", Evidence: rule.Unverified, Message: otherAccountMessage,
		Source: "https://github.com/badmintoncryer/cdk-preflight/blob/aa0233cc/rules/wafv2/pf-wafv2-reference-arn/rule.rego",
	})
	referenceNotFound = Rules.Add(rule.Rule{
		ID: "wafv2.reference.not-found", Code: notFound.Code, Evidence: rule.Unverified, Message: notFound.Message,
	})
	unknownOverride = Rules.Add(invalid(unresolved, "RULE_GROUP_REFERENCE_STATEMENT", "%s", rule.Rule{
		ID: "wafv2.rule-group.override-name", Evidence: rule.Documented,
		Source: "https://docs.aws.amazon.com/waf/latest/APIReference/API_RuleActionOverride.html",
	}))
)

func isReferenced(c *call.Context, arn string) bool {
	return webACLsByReference.Lingers(c.Tx, arn) || ruleGroupsByReference.Lingers(c.Tx, arn)
}

// resolveAndPrice checks that all that rules refer to exists, and returns their capacity, rule groups included.
func resolveAndPrice(c *call.Context, scope api.Scope, rules []api.Rule) int64 {
	capacity, groupRules := statement.Capacity(rules), ruleNames{}
	for s := range statement.All(rules) {
		switch {
		case c.Err() != nil:
			return capacity
		case s.IPSetReferenceStatement != nil:
			ipSets.referredTo(c, scope, s.IPSetReferenceStatement.ARN)
		case s.RegexPatternSetReferenceStatement != nil:
			regexSets.referredTo(c, scope, s.RegexPatternSetReferenceStatement.ARN)
		case s.ManagedRuleGroupStatement != nil:
			capacity += managedCapacity(c, s.ManagedRuleGroupStatement)
		case s.RuleGroupReferenceStatement != nil:
			if g := ruleGroups.referredTo(c, scope, s.RuleGroupReferenceStatement.ARN); g != nil {
				groupRules.checkOverrides(c, g, s.RuleGroupReferenceStatement.RuleActionOverrides)
				capacity += g.Capacity
			}
		}
	}
	return capacity
}

// referredTo returns the record that a rule of scope refers to. If there is none, it refuses the call or takes the ARN on trust.
func (t *table[T]) referredTo(c *call.Context, scope api.Scope, arn string) *T {
	r, found := t.Lookup(c, arn)
	at, parts := locate(arn), parseARN(arn)
	switch shareable := t.name == ruleGroups.name; {
	case at.kind != t.name || at.scope != scopeName(scope) || parts.Region != c.Region:
		c.Refuse(badReferenceARN, arn)
	case found:
		t.checkSettled(c, arn)
	case !shareable && neighbour.InOtherAccount(c, parts):
		c.Refuse(setInOtherAccount, arn)
	case !shareable || parts.AccountID == c.Account || c.Settings.KnownReferences:
		c.Refuse(referenceNotFound)
	}
	if !found {
		c.Trust(arn)
	}
	return r
}

// ruleNames holds the names of each group's rules, so that many references to a large group stay cheap.
type ruleNames map[*ruleGroup]map[string]bool

func (names ruleNames) checkOverrides(c *call.Context, g *ruleGroup, overrides []api.RuleActionOverride) {
	if len(overrides) > 0 && names[g] == nil {
		names[g] = make(map[string]bool, len(g.Rules))
		for i := range g.Rules {
			names[g][g.Rules[i].Name] = true
		}
	}
	for _, override := range overrides {
		if !names[g][override.Name] {
			c.Refuse(unknownOverride, override.Name)
		}
	}
}
