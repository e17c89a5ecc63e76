package elbv2_test

import (
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const (
	sharedBalancer = arnPrefix + "loadbalancer/app/shared/50dc6c495c0c9188"
	sharedListener = arnPrefix + "listener/app/shared/50dc6c495c0c9188/f2f7dc8efc522ab2"
	sharedRules    = arnPrefix + "listener-rule/app/shared/50dc6c495c0c9188/f2f7dc8efc522ab2/"
	sharedGroup    = arnPrefix + "targetgroup/shared/" + ghostID
	sharedStore    = arnPrefix + "truststore/shared/" + ghostID

	sharedStack = `
account: "111122223333"
calls:
- call: elbv2.CreateLoadBalancer
  id: ` + sharedBalancer + `
  assigned: {DNSName: shared-1.us-east-1.elb.amazonaws.com, CreatedTime: "2020-01-02T03:04:05Z"}
  input: {Name: shared, Subnets: [subnet-a, subnet-b]}
- call: elbv2.CreateListener
  id: ` + sharedListener + `
  input:
    LoadBalancerArn: ` + sharedBalancer + `
    Protocol: HTTP
    Port: 80
    DefaultActions: &answer [{Type: fixed-response, FixedResponseConfig: {StatusCode: "404"}}]
`
)

func fixtureOf(text string) testkit.Option {
	return func(_ testing.TB, c *app.Config) { c.Fixtures = []app.File{{Name: "fixture.yaml", Data: []byte(text)}} }
}

func TestAServiceAddsItsRuleToASharedListener(t *testing.T) {
	w := newWorld(t, fixtureOf(sharedStack))
	assert.Contains(t, *w.rule(new(sharedListener), 10), sharedRules)

	lb := w.describeBalancer(new(sharedBalancer))
	w.equal([]any{lb.DNSName, lb.CreatedTime}, []string{"shared-1.us-east-1.elb.amazonaws.com", "2020-01-02T03:04:05Z"})
}

func TestAFixtureIsToldWhyItCannotHaveAValue(t *testing.T) {
	t.Parallel()
	const (
		balancer = "call: elbv2.CreateLoadBalancer, input: {Name: other, Subnets: [subnet-a, subnet-b]}"
		listener = "call: elbv2.CreateListener, input: {LoadBalancerArn: '" + sharedBalancer +
			"', Protocol: HTTP, Port: 81, DefaultActions: *answer}"
		rule = "call: elbv2.CreateRule, input: {ListenerArn: '" + sharedListener +
			"', Priority: 1, Conditions: [{Field: path-pattern, Values: [/]}], Actions: *answer}"
		group      = "call: elbv2.CreateTargetGroup, input: {Name: shared, TargetType: lambda}"
		store      = "call: elbv2.CreateTrustStore, input: {Name: shared, CaCertificatesBundleS3Bucket: ca, CaCertificatesBundleS3Key: ca}"
		revocation = "call: elbv2.AddTrustStoreRevocations, input: {TrustStoreArn: '" + sharedStore +
			"', RevocationContents: [{S3Bucket: a, S3Key: b}]}"
		then = "}\n- {"
	)
	id := func(arn string) string { return ", id: '" + arn + "'" }
	for step, want := range map[string]string{
		listener + id(strings.Replace(sharedListener, "50dc", "60dc", 1)):           "does not agree with " + sharedBalancer,
		listener + id(strings.Replace(sharedListener, "us-east-1", "eu-west-1", 1)): "is of another region",
		listener + id(sharedListener):                                               "is taken",
		strings.Replace(listener, "81", "80", 1) + id(ghostID):                      "A listener already exists on this port",
		listener + ", assigned: {DefaultRuleArn: '" + sharedRules + ghostID + "'}":  "must be " + arnPrefix + "listener-rule/app/shared/",
		rule + id(strings.Replace(sharedRules, "f2f7", "a2f7", 1)+ghostID):          "does not agree with " + sharedListener,
		rule + id(sharedRules+"xyz"):                                                "must be " + sharedRules + "*",
		balancer + id(sharedBalancer):                                               "must be " + arnPrefix + "loadbalancer/app/other/*",
		strings.Replace(balancer, "other", "shared", 1) + id(ghostID):               "with the same name 'shared' exists",
		balancer + ", assigned: {DNSName: 'https://example.com'}":                   "must be a host name",
		balancer + ", assigned: {State: sleeping}":                                  "must be active or failed",
		group + then + group + id(sharedGroup):                                      "with the same name 'shared' exists",
		store + ", assigned: {NumberOfCaCertificates: many}":                        "must be a whole number",
		store + id(sharedStore) + then + revocation + id("0"):                       "must be a number from 1 up",
		store + id(sharedStore) + then + revocation + then + revocation + id("1"):   "is taken",
	} {
		var config app.Config
		fixtureOf(sharedStack+"- {"+step+"}")(t, &config)
		if _, err := app.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", step, err, want)
		}
	}
}

const oddStack = sharedStack + `
- call: elbv2.CreateTargetGroup
  id: ` + sharedGroup + `
  input: {Name: shared, Protocol: HTTP, Port: 80, VpcId: vpc-a, TargetType: ip,
    HealthCheckPath: odd, HealthCheckIntervalSeconds: 5, Matcher: {HttpCode: "503"}}
- call: elbv2.ModifyTargetGroupAttributes
  input:
    TargetGroupArn: ` + sharedGroup + `
    Attributes:
      - {Key: added.next_year, Value: "1"}
      - {Key: slow_start.duration_seconds, Value: "1000"}
      - {Key: load_balancing.algorithm.type, Value: weighted_random}
- call: elbv2.RegisterTargets
  input: {TargetGroupArn: "` + sharedGroup + `", Targets: [{Id: 10.0.0.1}, {Id: 10.0.0.2}]}
- call: elbv2.ModifyListener
  input:
    ListenerArn: ` + sharedListener + `
    Protocol: HTTPS
    SslPolicy: ELBSecurityPolicy-2030-01
    Certificates: [{CertificateArn: "` + certificateA + `"}]
- call: elbv2.CreateRule
  id: ` + sharedRules + ghostID + `
  input:
    ListenerArn: ` + sharedListener + `
    Priority: 1
    Conditions: [{Field: path-pattern, Values: [/a b]}]
    Actions: [{Type: redirect, RedirectConfig: {Protocol: HTTP, StatusCode: HTTP_301}}]
existing: true
`

func TestAChangeIsNotRefusedForWhatExistsAlready(t *testing.T) {
	w := newWorld(t, fixtureOf(oddStack),
		testkit.Quota("rules-per-application-load-balancer", 0), testkit.Quota("targets-per-target-group", 1))
	group, listener, rule := new(sharedGroup), new(sharedListener), new(sharedRules+ghostID)

	check := sdk.ModifyTargetGroupInput{
		TargetGroupArn: group, HealthCheckPath: new("odd"), HealthCheckTimeoutSeconds: new(int32(5)),
		Matcher: &types.Matcher{HttpCode: new("503")}, HealthyThresholdCount: new(int32(9)),
	}
	do(w, w.ModifyTargetGroup, check)
	check.HealthCheckPath = new("odder")
	w.refused(try(w, w.ModifyTargetGroup, check), "target-group.check-path", "odder")

	set := func(texts ...string) error {
		join := func(key, value *string) types.TargetGroupAttribute {
			return types.TargetGroupAttribute{Key: key, Value: value}
		}
		return try(w, w.ModifyTargetGroupAttributes, sdk.ModifyTargetGroupAttributesInput{TargetGroupArn: group, Attributes: pairs(texts, join)})
	}
	w.accepted(set("added.next_year=2", "slow_start.duration_seconds=1000", "deregistration_delay.timeout_seconds=1"))
	w.refused(set("slow_start.duration_seconds=1001"), "attribute.range", "1001")
	w.refused(set("stickiness.enabled=true"), "target-group.stickiness-weighted-random", "both")

	register := func(address string) error {
		return try(w, w.RegisterTargets, sdk.RegisterTargetsInput{TargetGroupArn: group, Targets: []types.TargetDescription{{Id: &address}}})
	}
	w.accepted(register("10.0.0.2"))
	w.refused(register("10.0.0.3"), "target.group-quota", "[1]")

	secure := sdk.ModifyListenerInput{ListenerArn: listener, Port: new(int32(443)), SslPolicy: new("ELBSecurityPolicy-2030-01")}
	do(w, w.ModifyListener, secure)
	secure.SslPolicy = new("ELBSecurityPolicy-2031-01")
	w.refused(try(w, w.ModifyListener, secure), "listener.ssl-policy-not-found", "2031")

	redirect := func(path string) []types.Action {
		config := &types.RedirectActionConfig{Protocol: new("HTTP"), Path: &path, StatusCode: "HTTP_302"}
		return []types.Action{{Type: "redirect", RedirectConfig: config}}
	}
	do(w, w.ModifyRule, sdk.ModifyRuleInput{RuleArn: rule, Conditions: []types.RuleCondition{path("/a b")}, Actions: redirect("/new")})
	w.refused(try(w, w.ModifyRule, sdk.ModifyRuleInput{RuleArn: rule, Actions: redirect("new")}), "action.redirect-path", "valid path")
	w.refused(try(w, w.CreateRule, ruleRequest(listener, 2)), "rule.quota", "maximum")
	do(w, w.DeleteRule, sdk.DeleteRuleInput{RuleArn: rule})
}
