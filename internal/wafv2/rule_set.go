package wafv2

import (
	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

const minChallengeImmunity = 300

var (
	referencesInRuleSet = Rules.AddQuota("wafv2-reference-statements", 50)

	sharedPriority = Rules.Add(invalid("wafv2.rule.duplicate-priority", rule.Documented, duplicatePriority, "RULE", "%d"))
	sharedName     = Rules.Add(invalid("wafv2.rule.duplicate-name", rule.Unverified, duplicated, "RULE", "%s"))
	reservedMetric = Rules.Add(invalid("wafv2.visibility.reserved-metric-name", rule.Documented, unsupported, "METRIC_NAME", "%s"))
	shortImmunity  = Rules.Add(invalid("wafv2.challenge.immunity-time", rule.Documented, belowMinimum, "CHALLENGE_CONFIG", "%d"))
)

// ruleSet is what web ACLs and rule groups have in common.
type ruleSet struct {
	Rules        []api.Rule                        `json:"rules,omitzero"`
	Visibility   api.VisibilityConfig              `json:"visibility_config"`
	Bodies       map[string]api.CustomResponseBody `json:"custom_response_bodies,omitzero"`
	Monetization *api.MonetizationConfig           `json:"monetization_config,omitzero"`
}

func newRuleSet(
	rules []api.Rule, visibility api.VisibilityConfig, bodies map[string]api.CustomResponseBody, monetization *api.MonetizationConfig,
) ruleSet {
	return ruleSet{Rules: normalized(rules), Visibility: visibility, Bodies: bodies, Monetization: monetization}
}

func normalized(rules []api.Rule) []api.Rule {
	rules = *store.Clone(&rules)
	statement.Normalize(rules)
	return rules
}

// CheckCapacity prices any number of rules: the limits belong to the web ACL or rule group that will hold them.
func (s *Service) CheckCapacity(c *call.Context, in *api.CheckCapacityInput) (*api.CheckCapacityOutput, error) {
	checkScope(c, in.Scope)
	rules := normalized(in.Rules)
	checkRules(c, in.Scope, rules)
	checkCustomHeaders(c, actionsOf(rules))
	return &api.CheckCapacityOutput{Capacity: new(resolveAndPrice(c, in.Scope, rules))}, nil
}

// check applies the rules that need no look-up. holder is the type that has the set, and actions are all that it has.
func (set *ruleSet) check(c *call.Context, scope api.Scope, holder string, actions []api.RuleAction) {
	checkMonetization(c, scope, set.Monetization)
	checkRules(c, scope, set.Rules)
	checkVisibility(c, set.Visibility)
	checkCustomHeaders(c, actions)
	set.checkBodyKeys(c, actions)
	set.checkMonetizeActions(c, holder, actions)
}

func (set *ruleSet) checkQuotas(c *call.Context, rateRules *rule.Quota, actions []api.RuleAction) {
	rateBased, references := 0, len(statement.References(set.Rules))
	for i := range set.Rules {
		switch s := &set.Rules[i].Statement; {
		case s.RateBasedStatement != nil:
			rateBased++
		case s.ManagedRuleGroupStatement != nil:
			references++
		}
	}
	checkQuota(c, rateRules, rateBased)
	checkQuota(c, referencesInRuleSet, references)
	set.checkCustomHandlingQuotas(c, actions)
}

func checkRules(c *call.Context, scope api.Scope, rules []api.Rule) {
	checkDistinct(c, sharedPriority, rules, func(r api.Rule) int32 { return r.Priority })
	checkDistinct(c, sharedName, rules, func(r api.Rule) string { return r.Name })
	for i := range call.UntilRefused(c, rules) {
		r := &rules[i]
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
