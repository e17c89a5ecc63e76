package wafv2

import (
	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	ruleGroups           = newTable("rulegroup", "wafv2/rule-groups", (*ruleGroup).common, Rules.AddQuota("wafv2-rule-groups", 100))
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
		ruleSet:  newRuleSet(c, in.Rules, in.VisibilityConfig, in.CustomResponseBodies, in.MonetizationConfig),
		Capacity: in.Capacity,
	}
	g.check(c, in.Scope)
	checkQuota(c, capacityOfRuleGroup, g.Capacity)
	g.entity = ruleGroups.claim(c, in.Scope, in.Name, in.Description, in.Tags)
	g.save(c, in.Scope)
	return &api.CreateRuleGroupOutput{Summary: new(summarize[api.RuleGroupSummary](&g.entity))}, nil
}

func (s *Service) UpdateRuleGroup(c *call.Context, in *api.UpdateRuleGroupInput) (*api.UpdateRuleGroupOutput, error) {
	g := &ruleGroup{ruleSet: newRuleSet(c, in.Rules, in.VisibilityConfig, in.CustomResponseBodies, in.MonetizationConfig)}
	g.check(c, in.Scope)
	old, err := ruleGroups.findNamed(c, in.Scope, in.Name, in.Id)
	if err != nil {
		return nil, err
	}
	old.checkLock(c, in.LockToken)
	g.entity, g.Capacity, g.Policy = old.revised(in.Description), old.Capacity, old.Policy
	g.save(c, in.Scope)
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

func (g *ruleGroup) check(c *call.Context, scope api.Scope) {
	checkScope(c, scope)
	for i := range g.Rules {
		if refersToGroup(&g.Rules[i].Statement) {
			c.Refuse(groupInRuleGroup)
		}
	}
	g.ruleSet.check(c, scope, "RuleGroup", actionsOf(g.Rules))
}

func (g *ruleGroup) save(c *call.Context, scope api.Scope) {
	if cost := resolveAndPrice(c, scope, g.Rules); cost > g.Capacity {
		c.Refuse(ruleGroupOverCapacity, cost)
	}
	g.checkQuotas(c, rateRulesInRuleGroup, actionsOf(g.Rules))
	ruleGroups.Save(c, g)
}
