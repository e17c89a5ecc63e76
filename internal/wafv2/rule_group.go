package wafv2

import (
	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	ruleGroups = newTable("rulegroup", "wafv2/rule-groups", "rule group", (*ruleGroup).common,
		Rules.AddQuota("wafv2-rule-groups", 100))
	capacityOfRuleGroup  = Rules.AddQuota("wafv2-capacity-of-rule-group", 5000)
	rateRulesInRuleGroup = Rules.AddQuota("wafv2-rate-based-rules-in-rule-group", 4)

	ruleGroupOverCapacity = Rules.Add(invalid(overCapacity, "RULE_GROUP", "%d", rule.Rule{
		ID: "wafv2.rule-group.capacity", Evidence: rule.Quoted,
		Source: "https://github.com/badmintoncryer/cdk-preflight/blob/aa0233cc/rules/wafv2/pf-wafv2-capacity/meta.yaml",
	}))
	groupInRuleGroup = Rules.Add(invalid(badReference, "RULE", "Statement", rule.Rule{
		ID: "wafv2.rule-group.nested-group", Evidence: rule.Documented,
		Source: "https://docs.aws.amazon.com/waf/latest/APIReference/API_RuleGroupReferenceStatement.html",
	}))
)

type ruleGroup struct {
	entity
	ruleSet
	// Capacity is as declared. The rules may use less.
	Capacity int64  `json:"capacity"`
	Policy   string `json:"policy,omitzero"`

	shown derived[*RulesView]
}

func (s *Service) CreateRuleGroup(c *call.Context, in *api.CreateRuleGroupInput) (*api.CreateRuleGroupOutput, error) {
	g := &ruleGroup{
		ruleSet:  ruleSet{readRules(c, in.Rules, nil), in.VisibilityConfig, in.CustomResponseBodies, in.MonetizationConfig},
		Capacity: in.Capacity,
	}
	g.check(c, in.Scope, g.Rules)
	checkQuota(c, capacityOfRuleGroup, g.Capacity)
	g.entity = ruleGroups.claim(c, in.Scope, in.Name, in.Description, in.Tags)
	g.save(c, in.Scope, new(ruleGroup))
	return &api.CreateRuleGroupOutput{Summary: new(summarize[api.RuleGroupSummary](&g.entity))}, nil
}

func (s *Service) UpdateRuleGroup(c *call.Context, in *api.UpdateRuleGroupInput) (*api.UpdateRuleGroupOutput, error) {
	existing := ruleGroups.existing(c, in.Scope, in.Name, in.Id)
	if existing.Existing {
		c.Tolerate(func(c *call.Context) { existing.check(c, in.Scope, nil) })
	}
	g := &ruleGroup{
		ruleSet: ruleSet{readRules(c, in.Rules, existing.Rules), in.VisibilityConfig, in.CustomResponseBodies, in.MonetizationConfig},
	}
	g.check(c, in.Scope, changedRules(g.Rules, existing.Rules))
	old, err := ruleGroups.findNamed(c, in.Scope, in.Name, in.Id)
	if err != nil {
		return nil, err
	}
	old.checkLock(c, in.LockToken)
	g.entity, g.Capacity, g.Policy = old.revised(in.Description), old.Capacity, old.Policy
	g.save(c, in.Scope, existing)
	return &api.UpdateRuleGroupOutput{NextLockToken: &g.LockToken}, nil
}

func (s *Service) GetRuleGroup(c *call.Context, in *api.GetRuleGroupInput) (*api.GetRuleGroupOutput, error) {
	g, err := ruleGroups.findEither(c, in.ARN, in.Scope, in.Name, in.Id)
	if err != nil {
		return nil, err
	}
	namespace := labelNamespace(c, ruleGroups.name, g.Name)
	return &api.GetRuleGroupOutput{LockToken: &g.LockToken, RuleGroup: &api.RuleGroup{
		ARN: g.ARN, Id: g.ID, Name: g.Name, Description: &g.Description, Capacity: g.Capacity,
		Rules: opt.List(g.Rules), VisibilityConfig: g.Visibility, CustomResponseBodies: g.Bodies, MonetizationConfig: g.Monetization,
		LabelNamespace: &namespace, AvailableLabels: availableLabels(namespace, g.Rules), ConsumedLabels: consumedLabels(g.Rules),
	}}, nil
}

func (s *Service) ListRuleGroups(c *call.Context, in *api.ListRuleGroupsInput) (*api.ListRuleGroupsOutput, error) {
	summaries, next := listEntities[api.RuleGroupSummary](c, ruleGroups, in.Scope, in.NextMarker, in.Limit)
	return &api.ListRuleGroupsOutput{RuleGroups: summaries, NextMarker: next}, nil
}

func (s *Service) DeleteRuleGroup(c *call.Context, in *api.DeleteRuleGroupInput) (*api.DeleteRuleGroupOutput, error) {
	return &api.DeleteRuleGroupOutput{}, ruleGroups.deleteNamed(c, in.Scope, in.Name, in.Id, in.LockToken)
}

func (g *ruleGroup) check(c *call.Context, scope api.Scope, changed []api.Rule) {
	checkScope(c, scope)
	for i := range changed {
		if refersToGroup(&changed[i].Statement) {
			c.Refuse(groupInRuleGroup)
		}
	}
	g.ruleSet.check(c, scope, "RuleGroup", actionsOf(g.Rules), changed)
}

// save refuses nothing that the group keeps from existing, which may be empty. AWS may count its rules lower than fakelb does.
func (g *ruleGroup) save(c *call.Context, scope api.Scope, existing *ruleGroup) {
	checkReferences(c, scope, g.Rules, existing.Rules)
	if cost := priceOf(c, g.Rules); cost > max(g.Capacity, priceOf(c, existing.Rules)) {
		c.Refuse(ruleGroupOverCapacity, cost)
	}
	g.usage().check(c, existing.usage())
	ruleGroups.Save(c, g)
}

func (g *ruleGroup) usage() usage {
	return g.ruleSet.usage(rateRulesInRuleGroup, actionsOf(g.Rules))
}
