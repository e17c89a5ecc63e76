package wafv2_test

import (
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestSamplesReachBackThreeHours(t *testing.T) {
	c := newClient(t)
	acl := c.webACL("acl")
	samples := func(scope types.Scope, w *types.TimeWindow) (*sdk.GetSampledRequestsOutput, error) {
		return c.GetSampledRequests(t.Context(), &sdk.GetSampledRequestsInput{
			Scope: scope, WebAclArn: acl.ARN, RuleMetricName: new("acl"), MaxItems: new(int64(10)), TimeWindow: w,
		})
	}
	hour := window(-time.Hour, 0)
	got := testkit.OK(samples(c.scope, hour))(t)
	assert.Equal(t, got.SampledRequests, []types.SampledHTTPRequest{})
	assert.Equal(t, got.TimeWindow, hour)

	cut := testkit.OK(samples(c.scope, window(-24*time.Hour, 0)))(t).TimeWindow
	assert.Equal(t, cut.EndTime.Sub(*cut.StartTime).Round(time.Hour), 3*time.Hour)

	testkit.Refused(t, testkit.Err(samples(c.scope, window(-5*time.Hour, -4*time.Hour))), "wafv2.samples.retention",
		"WAFInvalidParameterException: Start time and end time must be strictly after current time - 3 hours")
	missing(t, testkit.Err(samples("CLOUDFRONT", hour)))
}

func TestNoBotHasVisitedAnyPath(t *testing.T) {
	c := newClient(t)
	in := &sdk.GetTopPathStatisticsByTrafficInput{
		Scope: c.scope, WebAclArn: c.webACL("acl").ARN, TimeWindow: window(-time.Hour, 0),
		Limit: new(int32(10)), NumberOfTopTrafficBotsPerPath: new(int32(1)),
	}
	assert.Equal(t, testkit.OK(c.GetTopPathStatisticsByTraffic(t.Context(), in))(t).PathStatistics, []types.PathStatistics{})
	in.WebAclArn = absentARN("webacl")
	missing(t, testkit.Err(c.GetTopPathStatisticsByTraffic(t.Context(), in)))
}

func TestManagedKeysAreForRulesThatCountAddresses(t *testing.T) {
	c := newClient(t)
	group := c.ruleGroup("group", 10, rulesOf(rate("IP"))...)
	acl := c.webACL("acl", rulesOf(rate("IP"), rate("CUSTOM_KEYS", methodKey), ownGroup(group.ARN))...)
	keys := func(groupRule *string, ruleName string) (*sdk.GetRateBasedStatementManagedKeysOutput, error) {
		return c.GetRateBasedStatementManagedKeys(t.Context(), &sdk.GetRateBasedStatementManagedKeysInput{
			Scope: c.scope, WebACLName: acl.Name, WebACLId: acl.Id, RuleGroupRuleName: groupRule, RuleName: &ruleName,
		})
	}
	for _, groupRule := range []*string{nil, new("r2")} {
		got := testkit.OK(keys(groupRule, "r0"))(t)
		assert.Equal(t, got.ManagedKeysIPV4, &types.RateBasedStatementManagedKeysIPSet{IPAddressVersion: "IPV4", Addresses: []string{}})
		assert.Equal(t, got.ManagedKeysIPV6, &types.RateBasedStatementManagedKeysIPSet{IPAddressVersion: "IPV6", Addresses: []string{}})
	}
	testkit.Refused(t, testkit.Err(keys(nil, "r1")), "wafv2.rate.managed-keys-type", "WAFUnsupportedAggregateKeyTypeException")
	missing(t, testkit.Err(keys(nil, "r2")))
	missing(t, testkit.Err(keys(new("r0"), "r0")))
	missing(t, testkit.Err(keys(new("r2"), "r1")))
}
