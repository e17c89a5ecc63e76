package wafv2_test

import (
	"slices"
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const (
	chosenID  = "11111111-2222-3333-4444-555555555555"
	arnPrefix = "arn:aws:wafv2:us-east-1:111122223333:regional/"
)

func fixtureOf(text string) app.File {
	shortened := strings.NewReplacer("ID", chosenID, "ARN/", arnPrefix,
		"SEEN", "VisibilityConfig: {MetricName: m, SampledRequestsEnabled: false, CloudWatchMetricsEnabled: false}")
	return app.File{Name: "fixture.yaml", Data: []byte(shortened.Replace("account: '111122223333'\n" + text))}
}

func loading(text string) testkit.Option {
	return func(_ testing.TB, c *app.Config) { c.Fixtures = append(c.Fixtures, fixtureOf(text)) }
}

func named(kind, name string) summary {
	return summary{Name: &name, Id: new(chosenID), ARN: new(arnPrefix + kind + "/" + name + "/" + chosenID)}
}

func TestAFixtureCannotGiveAWrongID(t *testing.T) {
	set := func(name, id string) string {
		return "- {call: wafv2.CreateIPSet, id: '" + id + "', input: {Name: " + name + ", Scope: REGIONAL, IPAddressVersion: IPV4, Addresses: []}}\n"
	}
	key := "- {call: wafv2.CreateAPIKey, id: hush, input: {Scope: REGIONAL, TokenDomains: [example.com]}}\n"
	acl := func(assigned string) string {
		return "- {call: wafv2.CreateWebACL, assigned: {" + assigned + "}, input: {Name: a, Scope: REGIONAL, DefaultAction: {Allow: {}}, SEEN}}"
	}
	for calls, want := range map[string]string{
		set("a", "a-1"):                         "must be " + arnPrefix + "ipset/a/*",
		set("a", "ARN/ipset/b/ID"):              "must be " + arnPrefix + "ipset/a/*",
		set("a", "ID") + set("b", "ID"):         "is taken",
		set("a", "ID") + set("a", unknownID):    "duplicate",
		key + key:                               `the id "(redacted)" is taken`,
		acl("Capacity: '-1'"):                   "must be a whole number",
		acl("ManagedByFirewallManager: 'sure'"): "must be true or false",

		acl(`PreProcessFirewallManagerRuleGroups: '[{"Nome": "a"}]'`): `unknown field "Nome"`,
	} {
		_, err := app.New(app.Config{Fixtures: []app.File{fixtureOf("existing: true\ncalls:\n" + calls)}})
		if err == nil {
			t.Fatalf("loaded %s", calls)
		}
		assert.Contains(t, err.Error(), want)
	}
}

const existingWebACL = `
existing: true
calls:
- call: wafv2.CreateWebACL
  id: ID
  assigned: {Capacity: "5100", ApplicationIntegrationURL: "https://sdk.example.com/"}
  input:
    {Name: old, Scope: REGIONAL, DefaultAction: {Allow: {}}, SEEN, TokenDomains: [co.uk], Rules: [
      {Name: new, Priority: 1, SEEN, OverrideAction: {None: {}}, Statement: {ManagedRuleGroupStatement: {VendorName: AWS, Name: Newer}}},
      {Name: shield, Priority: 2, SEEN, OverrideAction: {None: {}}, Statement: {RuleGroupReferenceStatement:
        {"ARN": "arn:aws:wafv2:us-east-1:153427709519:regional/rulegroup/ShieldMitigationRuleGroup/ID"}}},
      {Name: short, Priority: 3, SEEN, Action: {Block: {}}, Statement: {AndStatement: {Statements: [{GeoMatchStatement: {CountryCodes: [NZ]}}]}}},
      {Name: spare, Priority: 4, SEEN, Action: {Block: {}}, Statement: {GeoMatchStatement: {CountryCodes: [NZ]}}}]}
- call: wafv2.PutLoggingConfiguration
  input: {LoggingConfiguration: {ResourceArn: ARN/webacl/old/ID, LogDestinationConfigs: ["arn:aws:s3:::older-logs"]}}
`

func TestOnlyWhatAnUpdateChangesIsJudged(t *testing.T) {
	c, acl := newClient(t, testkit.KnownReferences, loading(existingWebACL)), named("webacl", "old")
	update := func(change func(*sdk.UpdateWebACLInput)) error {
		got := c.getWebACL(acl)
		in := c.updateInput(acl, got.WebACL.Rules...)
		in.LockToken, in.TokenDomains = got.LockToken, got.WebACL.TokenDomains
		change(in)
		return testkit.Err(c.UpdateWebACL(t.Context(), in))
	}
	adding := func(s statement) func(*sdk.UpdateWebACLInput) {
		return func(in *sdk.UpdateWebACLInput) {
			in.Rules = append(in.Rules, ruleWith(s, func(r *types.Rule) { r.Priority = 50 })...)
		}
	}
	assert.NoError(t, update(func(in *sdk.UpdateWebACLInput) {
		counting := &types.OverrideAction{Count: &types.CountAction{}}
		in.Rules[0].OverrideAction, in.Rules[1].OverrideAction = counting, counting
		in.Rules[2].Priority, in.Rules = 9, in.Rules[:3]
	}))
	assert.Equal(t, c.getWebACL(acl).WebACL.Capacity, 5099)
	assert.Equal(t, *c.getWebACL(acl).ApplicationIntegrationURL, "https://sdk.example.com/")

	testkit.Refused(t, update(adding(and(geo()))), "wafv2.statement.and-operands", "")
	testkit.Refused(t, update(adding(managed("Newest"))), "wafv2.managed-group.unknown", "")
	testkit.Refused(t, update(adding(geo())), "wafv2.web-acl.capacity", "")
	testkit.Refused(t, update(func(in *sdk.UpdateWebACLInput) { in.TokenDomains = []string{"gov.au"} }), "wafv2.token-domain.format", "")

	assert.NoError(t, update(func(in *sdk.UpdateWebACLInput) { in.Rules = in.Rules[2:] }))
	assert.Equal(t, c.getWebACL(acl).WebACL.Capacity, 1)

	logTo := func(destination string) error {
		config := &types.LoggingConfiguration{ResourceArn: acl.ARN, LogDestinationConfigs: []string{destination}}
		return testkit.Err(c.PutLoggingConfiguration(t.Context(), &sdk.PutLoggingConfigurationInput{LoggingConfiguration: config}))
	}
	assert.NoError(t, logTo("arn:aws:s3:::older-logs"))
	testkit.Refused(t, logTo("arn:aws:s3:::other-logs"), "wafv2.logging.destination", "")
}

func TestExistingSetsAndGroupsMayStayButNotGrow(t *testing.T) {
	c := newClient(t, testkit.Quota("wafv2-addresses-in-ip-set", 1), testkit.Quota("wafv2-patterns-in-regex-pattern-set", 1), loading(`
existing: true
calls:
- {call: wafv2.CreateIPSet, id: ID, input: {Name: old, Scope: REGIONAL, IPAddressVersion: IPV4, Addresses: [0.0.0.0/0, 10.0.0.0/8]}}
- call: wafv2.CreateRegexPatternSet
  id: ARN/regexpatternset/old/ID
  input: {Name: old, Scope: REGIONAL, RegularExpressionList: [{RegexString: ".*"}, {RegexString: a}]}
- call: wafv2.CreateRuleGroup
  id: ID
  input: {Name: old, Scope: REGIONAL, Capacity: 1, SEEN, Rules: [{Name: a, Priority: 1, SEEN, Action: {Block: {}},
    Statement: {RateBasedStatement: {Limit: 100, AggregateKeyType: IP}}}]}
`))
	ctx, name, id := t.Context(), new("old"), new(chosenID)
	setAddresses := func(addresses ...string) error {
		lock := testkit.OK(c.GetIPSet(ctx, &sdk.GetIPSetInput{Name: name, Id: id, Scope: c.scope}))(t).LockToken
		return testkit.Err(c.UpdateIPSet(ctx, &sdk.UpdateIPSetInput{Name: name, Id: id, Scope: c.scope, LockToken: lock, Addresses: addresses}))
	}
	assert.NoError(t, setAddresses("0.0.0.0/0", "192.0.2.0/24"))
	testkit.Refused(t, setAddresses("0.0.0.0/0", "192.0.2.1/24"), "wafv2.ip-set.address", "")
	testkit.Refused(t, setAddresses("0.0.0.0/0", "192.0.2.0/24", "10.0.0.0/8"), "wafv2.quota.exceeded", "")

	setPatterns := func(patterns ...string) error {
		lock := testkit.OK(c.GetRegexPatternSet(ctx, &sdk.GetRegexPatternSetInput{Name: name, Id: id, Scope: c.scope}))(t).LockToken
		return testkit.Err(c.UpdateRegexPatternSet(ctx, &sdk.UpdateRegexPatternSetInput{
			Name: name, Id: id, Scope: c.scope, LockToken: lock, RegularExpressionList: regexes(patterns...),
		}))
	}
	assert.NoError(t, setPatterns(".*", "b"))
	testkit.Refused(t, setPatterns(".*", "("), "wafv2.regex.syntax", "")
	testkit.Refused(t, setPatterns(".*", "b", "c"), "wafv2.quota.exceeded", "")

	group := named("rulegroup", "old")
	got := testkit.OK(c.GetRuleGroup(ctx, &sdk.GetRuleGroupInput{ARN: group.ARN}))(t)
	group.LockToken = got.LockToken
	group.LockToken = testkit.OK(c.updateRuleGroup(group, got.RuleGroup.Rules...))(t).NextLockToken
	more := slices.Concat(got.RuleGroup.Rules, ruleWith(geo(), func(r *types.Rule) { r.Priority = 50 }))
	testkit.Refused(t, testkit.Err(c.updateRuleGroup(group, more...)), "wafv2.rule-group.capacity", "")
}

func TestFirewallManagersGroups(t *testing.T) {
	const calls = `
calls:
- {call: wafv2.CreateRuleGroup, id: ID, input: {Name: central, Scope: REGIONAL, Capacity: 1, SEEN}}
- call: wafv2.CreateWebACL
  id: ID
  input: {Name: held, Scope: REGIONAL, DefaultAction: {Allow: {}}, SEEN}
  assigned:
    PreProcessFirewallManagerRuleGroups: '[{"Name": "first", "OverrideAction": {"None": {}},
      "FirewallManagerStatement": {"RuleGroupReferenceStatement": {"ARN": "ARN/rulegroup/central/ID"}}}]'
`
	acl, group := named("webacl", "held"), named("rulegroup", "central")
	deleteGroups := func(c client) error {
		in := &sdk.DeleteFirewallManagerRuleGroupsInput{WebACLArn: acl.ARN, WebACLLockToken: c.getWebACL(acl).LockToken}
		return testkit.Err(c.DeleteFirewallManagerRuleGroups(t.Context(), in))
	}

	c := newClient(t, testkit.OnDisk, loading(calls+"    ManagedByFirewallManager: 'true'"))
	acl.LockToken = c.getWebACL(acl).LockToken
	acl.LockToken = testkit.OK(c.UpdateWebACL(t.Context(), c.updateInput(acl, rulesOf(geo())...)))(t).NextLockToken
	c.server.Restart()
	got := c.getWebACL(acl).WebACL
	assert.Equal(t, got.ManagedByFirewallManager, true)
	assert.Equal(t, *got.PreProcessFirewallManagerRuleGroups[0].Name, "first")
	testkit.Refused(t, c.deleteWebACL(acl), "wafv2.web-acl.firewall-manager", "")
	testkit.Refused(t, deleteGroups(c), "wafv2.web-acl.firewall-manager", "")

	c = newClient(t, loading(calls))
	group.LockToken = testkit.OK(c.GetRuleGroup(t.Context(), &sdk.GetRuleGroupInput{ARN: group.ARN}))(t).LockToken
	testkit.Refused(t, c.deleteRuleGroup(group), "wafv2.resource.in-use", "")
	assert.NoError(t, deleteGroups(c))
	assert.NoError(t, c.deleteRuleGroup(group))
}
