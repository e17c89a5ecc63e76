package wafv2

import (
	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

const minChallengeImmunity = 300

var (
	referencesInRuleSet = Rules.AddQuota("wafv2-reference-statements", 50)

	sharedPriority = Rules.Add(invalid(duplicatePriority, "RULE", "%d", rule.Rule{
		ID: "wafv2.rule.duplicate-priority", Evidence: rule.Quoted,
		Source: "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/wafv2/pf-wafv2-rule-unique/meta.yaml",
	}))
	sharedName = Rules.Add(invalid(duplicated, "RULE", "%s", rule.Rule{
		ID: "wafv2.rule.duplicate-name", Evidence: rule.Unverified,
	}))
	reservedMetric = Rules.Add(invalid(badMetricName, "METRIC_NAME", "%s", rule.Rule{
		ID: "wafv2.visibility.reserved-metric-name", Evidence: rule.Quoted,
		Source: "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/wafv2/pf-wafv2-metric-name-reserved/meta.yaml",
	}))
	shortImmunity = Rules.Add(invalid(outOfBounds, "CHALLENGE_CONFIG", "%d", rule.Rule{
		ID: "wafv2.challenge.immunity-time", Evidence: rule.Quoted,
		Source: "https://github.com/badmintoncryer/cdk-preflight/blob/78746ab6/rules/wafv2/pf-wafv2-challenge-immunity-time/meta.yaml",
	}))
)

// ruleSet is what web ACLs and rule groups have in common.
type ruleSet struct {
	Rules        []api.Rule                        `json:"rules,omitzero"`
	Visibility   api.VisibilityConfig              `json:"visibility_config"`
	Bodies       map[string]api.CustomResponseBody `json:"custom_response_bodies,omitzero"`
	Monetization *api.MonetizationConfig           `json:"monetization_config,omitzero"`
}

// readRules returns rules as WAF keeps them. It comes before any other check, since it adds one to the model's constraints.
// old are the rules that it may keep as they are.
func readRules(c *call.Context, rules, old []api.Rule) []api.Rule {
	checkCountryCounts(c, rules, old)
	rules = *store.Clone(&rules)
	statement.Normalize(rules)
	return rules
}

// CheckCapacity prices any number of rules: the limits belong to the web ACL or rule group that will hold them.
func (s *Service) CheckCapacity(c *call.Context, in *api.CheckCapacityInput) (*api.CheckCapacityOutput, error) {
	rules := readRules(c, in.Rules, nil)
	checkScope(c, in.Scope)
	checkRules(c, in.Scope, rules, rules)
	checkCustomHeaders(c, actionsOf(rules))
	checkReferences(c, in.Scope, rules, nil)
	return &api.CheckCapacityOutput{Capacity: new(priceOf(c, rules))}, nil
}

// check applies the rules that need no look-up. holder is the type that has the set, and actions are all that it has.
// Of its rules, only those that are changed are looked into.
func (set *ruleSet) check(c *call.Context, scope api.Scope, holder string, actions []api.RuleAction, changed []api.Rule) {
	checkMonetization(c, scope, set.Monetization)
	checkRules(c, scope, set.Rules, changed)
	checkVisibility(c, set.Visibility)
	checkCustomHeaders(c, actions)
	set.checkBodyKeys(c, actions)
	set.checkMonetizeActions(c, holder, actions)
}

func (set *ruleSet) usage(rateRules *rule.Quota, actions []api.RuleAction) usage {
	return append(usage{
		{rateRules, list.Count(set.Rules, func(r api.Rule) bool { return r.Statement.RateBasedStatement != nil })},
		{referencesInRuleSet, len(statement.References(set.Rules))},
	}, set.customHandlingUsage(actions)...)
}

func checkRules(c *call.Context, scope api.Scope, all, changed []api.Rule) {
	checkDistinct(c, sharedPriority, all, func(r api.Rule) int32 { return r.Priority })
	checkDistinct(c, sharedName, all, func(r api.Rule) string { return r.Name })
	for i := range call.UntilRefused(c, changed) {
		r := &changed[i]
		for s := range statement.Of(r) {
			if s != &r.Statement {
				checkNestable(c, s)
			}
			checkStatement(c, scope, s)
		}
		checkAction(c, r)
		checkLabels(c, r)
		checkVisibility(c, r.VisibilityConfig)
		checkChallengeImmunity(c, r.ChallengeConfig)
	}
	if scope != api.ScopeCloudfront && monetizes(actionsOf(changed)) {
		c.Refuse(regionalMonetization)
	}
}

func checkVisibility(c *call.Context, config api.VisibilityConfig) {
	if config.MetricName == "All" || config.MetricName == "Default_Action" {
		c.Refuse(reservedMetric, config.MetricName)
	}
}

func checkChallengeImmunity(c *call.Context, config *api.ChallengeConfig) {
	if p := opt.Value(config).ImmunityTimeProperty; p != nil && p.ImmunityTime < minChallengeImmunity {
		c.Refuse(shortImmunity, p.ImmunityTime)
	}
}
