package wafv2_test

import (
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestRuleGroupListsItsLabels(t *testing.T) {
	c := newClient(t)
	rules := labelled(and(hasLabel("LABEL", "seen"), not(hasLabel("NAMESPACE", "trusted:"))), "geo:home")
	g := c.ruleGroup("group", 50, rules...)
	get := func() *types.RuleGroup {
		return testkit.OK(c.GetRuleGroup(t.Context(), &sdk.GetRuleGroupInput{ARN: g.ARN}))(t).RuleGroup
	}
	want := &types.RuleGroup{
		ARN: g.ARN, Id: g.Id, Name: g.Name, Description: new(""), Capacity: new(int64(50)), VisibilityConfig: metric("group"), Rules: rules,
		LabelNamespace:  new("awswaf:111122223333:rulegroup:group:"),
		AvailableLabels: []types.LabelSummary{{Name: new("awswaf:111122223333:rulegroup:group:geo:home")}},
		ConsumedLabels:  []types.LabelSummary{{Name: new("seen")}, {Name: new("trusted:")}},
	}
	assert.Equal(t, get(), want)

	testkit.OK(c.updateRuleGroup(g))(t)
	want.Rules, want.AvailableLabels, want.ConsumedLabels = []types.Rule{}, nil, nil
	assert.Equal(t, get(), want)
}

func TestRuleGroupHoldsNoGroup(t *testing.T) {
	c := newClient(t)
	for _, s := range []statement{managed(commonRules), ownGroup(c.ruleGroup("inner", 1).ARN)} {
		testkit.Refused(t, testkit.Err(c.tryRuleGroup("outer", 1000, rulesOf(s)...)), "wafv2.rule-group.nested-group", badReference)
	}
}

func TestOverridesNameRulesOfOwnGroups(t *testing.T) {
	c := newClient(t)
	arn := c.ruleGroup("group", 1, rulesOf(geo())...).ARN
	assert.NoError(t, c.tryWebACL("right", rulesOf(ownGroup(arn, counted("r0")))...))
	testkit.Refused(t, c.tryWebACL("wrong", rulesOf(ownGroup(arn, counted("R0")))...),
		"wafv2.rule-group.override-name", "references., field: RULE_GROUP_REFERENCE_STATEMENT, parameter: R0")
}

const sharingPolicy = `{
  "Version": "2012-10-17",
  "Statement": [{
    "Effect": "Allow", "Principal": {"AWS": "arn:aws:iam::444455556666:root"},
    "Action": ["wafv2:CreateWebACL", "wafv2:UpdateWebACL", "wafv2:PutFirewallManagerRuleGroups", "wafv2:GetRuleGroup"]
  }]
}`

func (c client) putPolicy(arn *string, policy string) error {
	return testkit.Err(c.PutPermissionPolicy(c.t.Context(), &sdk.PutPermissionPolicyInput{ResourceArn: arn, Policy: &policy}))
}

func TestLifeOfAPermissionPolicy(t *testing.T) {
	c := newClient(t)
	g := c.ruleGroup("group", 1)
	get, remove := &sdk.GetPermissionPolicyInput{ResourceArn: g.ARN}, &sdk.DeletePermissionPolicyInput{ResourceArn: g.ARN}
	missing(t, testkit.Err(c.GetPermissionPolicy(t.Context(), get)))
	missing(t, c.putPolicy(absentARN("rulegroup"), sharingPolicy))
	testkit.Refused(t, c.putPolicy(c.webACL("acl").ARN, sharingPolicy), "wafv2.resource.arn", "webacl/acl")

	assert.NoError(t, c.putPolicy(g.ARN, strings.NewReplacer(`[{`, `{`, `}]`, `}`, `, "wafv2:GetRuleGroup"`, ``).Replace(sharingPolicy)))
	assert.NoError(t, c.putPolicy(g.ARN, sharingPolicy))
	testkit.OK(c.updateRuleGroup(g))(t)
	assert.Equal(t, *testkit.OK(c.GetPermissionPolicy(t.Context(), get))(t).Policy, sharingPolicy)

	testkit.OK(c.DeletePermissionPolicy(t.Context(), remove))(t)
	missing(t, testkit.Err(c.DeletePermissionPolicy(t.Context(), remove)))
}

func TestBadPermissionPolicies(t *testing.T) {
	c := newClient(t)
	arn := c.ruleGroup("group", 1).ARN
	for _, tt := range []struct{ name, old, new string }{
		{"not JSON", `}]`, ``},
		{"an old version", `2012-10-17`, `2008-10-17`},
		{"denying", `Allow`, `Deny`},
		{"no principal", `"Principal"`, `"Condition"`},
		{"a resource", `"Effect"`, `"Resource": "*", "Effect"`},
		{"a wildcard", `GetRuleGroup`, `Get*`},
		{"an action too few", `"wafv2:UpdateWebACL", `, ``},
	} {
		t.Run(tt.name, func(t *testing.T) {
			testkit.Refused(t, c.putPolicy(arn, strings.Replace(sharingPolicy, tt.old, tt.new, 1)), "wafv2.permission-policy.content",
				"WAFInvalidPermissionPolicyException: The policy specification doesn't meet the requirements")
		})
	}
}
