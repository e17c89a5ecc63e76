package wafv2_test

import (
	"slices"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const overCapacity = "Error reason: You exceeded the capacity limit for a rule group or web ACL., field: "

func TestCapacity(t *testing.T) {
	c := newClient(t)
	addresses, patterns, group := c.ipSet("set").ARN, c.regexSet("set").ARN, c.ruleGroup("group", 77, rulesOf(geo())...).ARN
	forwarded := func(position types.ForwardedIPPosition) statement {
		return changed(inIPSet(addresses), func(s statement) {
			s.IPSetReferenceStatement.IPSetForwardedIPConfig = &types.IPSetForwardedIPConfig{
				HeaderName: new("X-Forwarded-For"), FallbackBehavior: "MATCH", Position: position,
			}
		})
	}
	labelsInTwoRules := rulesOf(geo(), geo())
	labelsInTwoRules[0].RuleLabels, labelsInTwoRules[1].RuleLabels = []types.Label{{Name: new("a")}}, []types.Label{{Name: new("b")}}
	method := byteMatch(field{Method: &types.Method{}}, "EXACTLY", "POST")

	acl := c.webACL("acl")
	for _, tt := range []struct {
		name  string
		rules []types.Rule
		want  int64
	}{
		{"no rules", rulesOf(), 0},
		{"countries", rulesOf(geo()), 1},
		{"networks", rulesOf(statement{AsnMatchStatement: &types.AsnMatchStatement{AsnList: []int64{64496, 64497}}}), 1},
		{"a label match", rulesOf(hasLabel("LABEL", "a")), 1},
		{"a size", rulesOf(larger(uriPath)), 1},
		{"an IP set", rulesOf(inIPSet(addresses)), 1},
		{"the first forwarded address", rulesOf(forwarded("FIRST")), 1},
		{"any forwarded address", rulesOf(forwarded("ANY")), 5},
		{"exactly", rulesOf(method), 2},
		{"starts with", rulesOf(byteMatch(uriPath, "STARTS_WITH", "x")), 2},
		{"ends with", rulesOf(byteMatch(uriPath, "ENDS_WITH", "x")), 2},
		{"contains", rulesOf(contains(uriPath)), 10},
		{"contains a word", rulesOf(byteMatch(uriPath, "CONTAINS_WORD", "x")), 10},
		{"a regex", rulesOf(regexMatch(uriPath, "^a")), 3},
		{"a regex set", rulesOf(inRegexSet(uriPath, patterns)), 25},
		{"SQL injection", rulesOf(sqli(uriPath, "")), 20},
		{"SQL injection, low", rulesOf(sqli(uriPath, "LOW")), 20},
		{"SQL injection, high", rulesOf(sqli(uriPath, "HIGH")), 30},
		{"cross-site scripting", rulesOf(xss(uriPath)), 40},
		{"logic is free", rulesOf(and(geo(), or(not(geo()), contains(uriPath)))), 12},

		{"a rate", rulesOf(rate("IP")), 2},
		{"a rate, scoped down", rulesOf(scopedDown(rate("CONSTANT"), geo())), 3},
		{"a rate with two keys", rulesOf(rate("CUSTOM_KEYS", ipKey, methodKey)), 62},
		{"a managed group", rulesOf(managed(commonRules)), 700},
		{"overrides are free", rulesOf(overriding(counted("SizeRestrictions_BODY"))), 700},
		{"configuration is free", rulesOf(bots("TARGETED")), 50},
		{"a managed group, scoped down", rulesOf(scopedDown(managed(commonRules), contains(uriPath, "LOWERCASE"))), 720},
		{"a rule group, as declared", rulesOf(ownGroup(group), geo()), 78},

		{"all query arguments", rulesOf(sqli(allArguments, "")), 30},
		{"all query arguments, twice", rulesOf(larger(allArguments), larger(allArguments)), 22},
		{"a JSON body doubles the base", rulesOf(sqli(jsonBody, "HIGH")), 60},
		{"a JSON body doubles only the base", rulesOf(contains(jsonBody, "LOWERCASE")), 30},
		{"transformations", rulesOf(xss(queryString, "URL_DECODE", "NONE", "HTML_ENTITY_DECODE")), 60},
		{"a transformation shared by rules", rulesOf(contains(uriPath, "LOWERCASE"), xss(uriPath, "LOWERCASE")), 60},
		{"a transformation shared at depth", rulesOf(contains(uriPath, "LOWERCASE"), scopedDown(rate("IP"), not(xss(uriPath, "LOWERCASE")))), 62},
		{"a transformation of two fields", rulesOf(contains(uriPath, "LOWERCASE"), contains(queryString, "LOWERCASE")), 40},
		{"a transformation of two headers", rulesOf(contains(header("a"), "LOWERCASE"), contains(header("b"), "LOWERCASE")), 40},
		{"one header in two cases", rulesOf(contains(header("Host"), "LOWERCASE"), contains(header("host"), "LOWERCASE")), 30},
		{"a header and an argument of one name", rulesOf(contains(header("a"), "LOWERCASE"), contains(argument("a"), "LOWERCASE")), 40},
		{"pre-parsing", rulesOf(preParsed(argument("a"), "URL_DECODE")), 30},
		{"pre-parsing with none", rulesOf(preParsed(argument("a"), "NONE")), 10},

		{"one label", labelled(geo(), "a"), 2},
		{"five labels", labelled(geo(), numbered("l%d", 5)...), 2},
		{"six labels", labelled(geo(), numbered("l%d", 6)...), 3},
		{"labels count together", labelsInTwoRules, 3},

		{"the console's recommended pack", rulesOf(
			antiDDoS("ENABLED", `\/api\/`), inIPSet(addresses), inIPSet(addresses), inIPSet(addresses), inIPSet(addresses), geo(),
			rate("IP"), scopedDown(rate("IP"), method), scopedDown(rate("IP"), or(method, method, method)), larger(field{Body: &types.Body{}}),
			managed("AWSManagedRulesAmazonIpReputationList"), scopedDown(rate("IP"), hasLabel("LABEL", "a")),
			managed("AWSManagedRulesAnonymousIpList"), managed(commonRules), managed("AWSManagedRulesKnownBadInputsRuleSet"),
			managed("AWSManagedRulesSQLiRuleSet"), managed("AWSManagedRulesLinuxRuleSet"), bots("COMMON"),
		), 1498},
	} {
		t.Run(tt.name, func(t *testing.T) {
			assert.Equal(t, testkit.OK(c.CheckCapacity(t.Context(), &sdk.CheckCapacityInput{Scope: c.scope, Rules: tt.rules}))(t).Capacity, tt.want)
			acl.LockToken = testkit.OK(c.UpdateWebACL(t.Context(), c.updateInput(acl, tt.rules...)))(t).NextLockToken
			assert.Equal(t, c.getWebACL(acl).WebACL.Capacity, tt.want)
		})
	}
}

func TestWebACLHoldsUpTo5000(t *testing.T) {
	c := newClient(t)
	full := ownGroup(c.ruleGroup("full", 5000).ARN)
	acl, over := c.webACL("acl", rulesOf(full)...), rulesOf(full, geo())

	testkit.Refused(t, c.tryWebACL("over", over...), "wafv2.web-acl.capacity", overCapacity+"WEB_ACL, parameter: 5001")
	testkit.Refused(t, testkit.Err(c.UpdateWebACL(t.Context(), c.updateInput(acl, over...))), "wafv2.web-acl.capacity", "5001")
	assert.Equal(t, testkit.OK(c.CheckCapacity(t.Context(), &sdk.CheckCapacityInput{Scope: c.scope, Rules: over}))(t).Capacity, 5001)
}

func TestRuleGroupStaysWithinItsCapacity(t *testing.T) {
	c := newClient(t)
	ten := slices.Repeat([]statement{geo()}, 10)
	group := c.ruleGroup("group", 10, rulesOf(ten...)...)

	const id = "wafv2.rule-group.capacity"
	testkit.Refused(t, testkit.Err(c.tryRuleGroup("small", 9, rulesOf(ten...)...)), id, overCapacity+"RULE_GROUP, parameter: 10")
	testkit.Refused(t, testkit.Err(c.updateRuleGroup(group, rulesOf(append(ten, geo())...)...)), id, "parameter: 11")
}
