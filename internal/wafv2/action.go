package wafv2

import (
	"slices"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	actionOrOverride = Rules.Add(invalid("wafv2.rule.action-or-override", rule.Observed, notOne, "RULE", "Rule"))
	wrongActionKind  = Rules.Add(invalid("wafv2.rule.action-kind", rule.Observed, badReference, "RULE", "Statement"))
	oneAction        = Rules.Add(invalid("wafv2.rule.one-action", rule.Observed, notOneToken, "RULE_ACTION", "RuleAction"))
	oneOverride      = Rules.Add(invalid("wafv2.rule.one-override-action", rule.Documented, notOneToken, "OVERRIDE_ACTION", "OverrideAction"))

	overriddenTwice = Rules.Add(invalid("wafv2.override.duplicate", rule.Unverified, duplicated, "RULE", "%s"))
	alsoExcluded    = Rules.Add(invalid("wafv2.override.excluded-rule", rule.Unverified, "EXCLUDED_RULES_COEXIST_RULE_ACTION_OVERRIDES",
		"RULE", "%s"))
)

func checkAction(c *call.Context, r *api.Rule) {
	switch {
	case (r.Action == nil) == (r.OverrideAction == nil):
		c.Refuse(actionOrOverride)
	case refersToGroup(&r.Statement) != (r.OverrideAction != nil):
		c.Refuse(wrongActionKind)
	case r.OverrideAction != nil:
		checkOne(c, oneOverride, r.OverrideAction)
	default:
		checkOne(c, oneAction, r.Action)
	}
	checkOverrides(c, &r.Statement)
	if r.Statement.RateBasedStatement != nil {
		checkRateAction(c, opt.Value(r.Action))
	}
}

func checkOverrides(c *call.Context, s *api.Statement) {
	overrides, excluded := overridesIn(s), opt.Value(s.ManagedRuleGroupStatement).ExcludedRules
	for _, override := range overrides {
		checkOne(c, oneAction, &override.ActionToUse)
		if slices.Contains(excluded, api.ExcludedRule{Name: override.Name}) {
			c.Refuse(alsoExcluded, override.Name)
		}
	}
	checkDistinct(c, overriddenTwice, overrides, func(o api.RuleActionOverride) string { return o.Name })
}

func refersToGroup(s *api.Statement) bool {
	return s.ManagedRuleGroupStatement != nil || s.RuleGroupReferenceStatement != nil
}

func overridesIn(s *api.Statement) []api.RuleActionOverride {
	if s.ManagedRuleGroupStatement != nil {
		return s.ManagedRuleGroupStatement.RuleActionOverrides
	}
	return opt.Value(s.RuleGroupReferenceStatement).RuleActionOverrides
}

// actionsOf returns every action that rules define, overrides included.
func actionsOf(rules []api.Rule) []api.RuleAction {
	var actions []api.RuleAction
	for i := range rules {
		r := &rules[i]
		if r.Action != nil {
			actions = append(actions, *r.Action)
		}
		if r.OverrideAction != nil {
			actions = append(actions, api.RuleAction{Count: r.OverrideAction.Count})
		}
		for _, override := range overridesIn(&r.Statement) {
			actions = append(actions, override.ActionToUse)
		}
	}
	return actions
}
