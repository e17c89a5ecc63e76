package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	waftypes "github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func visibility() *waftypes.VisibilityConfig {
	return &waftypes.VisibilityConfig{MetricName: new("web")}
}

func wafRule(name string, priority int32) waftypes.Rule {
	return waftypes.Rule{
		Name: &name, Priority: priority, VisibilityConfig: visibility(), Action: &waftypes.RuleAction{Block: &waftypes.BlockAction{}},
		Statement: &waftypes.Statement{GeoMatchStatement: &waftypes.GeoMatchStatement{CountryCodes: []waftypes.CountryCode{"NL"}}},
	}
}

func (u *user) createWebACL(rules ...waftypes.Rule) (*wafv2.CreateWebACLOutput, error) {
	return u.waf.CreateWebACL(u.t.Context(), &wafv2.CreateWebACLInput{
		Name: new("web"), Scope: waftypes.ScopeRegional, Rules: rules,
		DefaultAction: &waftypes.DefaultAction{Allow: &waftypes.AllowAction{}}, VisibilityConfig: visibility(),
	})
}

// updateWebACL sends the whole web ACL again, and keeps acl's lock token fresh.
func (u *user) updateWebACL(acl *waftypes.WebACLSummary, rules ...waftypes.Rule) {
	u.t.Helper()
	acl.LockToken = testkit.OK(u.waf.UpdateWebACL(u.t.Context(), &wafv2.UpdateWebACLInput{
		Name: acl.Name, Id: acl.Id, LockToken: acl.LockToken, Scope: waftypes.ScopeRegional, Rules: rules,
		DefaultAction: &waftypes.DefaultAction{Allow: &waftypes.AllowAction{}}, VisibilityConfig: visibility(),
	}))(u.t).NextLockToken
}

// wantChanged fails the test unless the last call changed just these fields, each written "path: old -> new".
// An object is written {}.
func (u *user) wantChanged(want ...string) {
	u.t.Helper()
	brief := func(value json.RawMessage) string {
		if strings.HasPrefix(string(value), "{") {
			return "{}"
		}
		return strings.Join(strings.Fields(string(value)), "")
	}
	var fields []string
	for _, change := range u.lastCall().Changes {
		for _, f := range change.Fields {
			fields = append(fields, strings.TrimSpace(fmt.Sprintf("%s: %s -> %s", f.Path, brief(f.Old), brief(f.New))))
		}
	}
	assert.Equal(u.t, fields, want)
}

func TestAWebACLThatIsSentAgainShowsWhatReallyChanged(t *testing.T) {
	u := newUser(t)
	first, second, added := wafRule("first", 10), wafRule("second", 30), wafRule("added", 20)
	acl := testkit.OK(u.createWebACL(first, second))(t).Summary
	created := u.lastCall().Changes[0]
	assert.Equal(t, []string{created.Action, created.Type, created.Resource}, []string{"created", "wafv2/web-acls", *acl.ARN})

	u.updateWebACL(acl, first, second)
	assert.Equal(t, u.lastCall().Changes, nil)

	u.updateWebACL(acl, first, added, second)
	u.wantChanged("rules[added]:  -> {}")
	assert.Contains(t, string(u.lastCall().Changes[0].Fields[0].New), `"GeoMatchStatement"`)

	second.Priority = 40
	u.updateWebACL(acl, added, second)
	u.wantChanged("rules[second].Priority: 30 -> 40", "rules[first]: {} ->")

	u.updateWebACL(acl, second, added)
	u.wantChanged()
}

func TestAnIPSetShowsTheAddressesThatCameAndWent(t *testing.T) {
	u := newUser(t)
	set := testkit.OK(u.createIPSet("office", "10.0.0.0/8", "192.0.2.0/24"))(t).Summary
	u.must(u.updateIPSet(set, "198.51.100.0/24", "192.0.2.0/24"))
	u.wantChanged(`addresses[]:  -> "198.51.100.0/24"`, `addresses[]: "10.0.0.0/8" ->`)
}

func TestAClassicLoadBalancersPartsAreToldApart(t *testing.T) {
	u, ctx, web := newUser(t), t.Context(), new("web")
	u.must(u.createClassic(*web))

	u.must(testkit.Err(u.elb.CreateLoadBalancerListeners(ctx, &elb.CreateLoadBalancerListenersInput{
		LoadBalancerName: web, Listeners: []elbtypes.Listener{{Protocol: new("TCP"), LoadBalancerPort: 25, InstancePort: new(int32(25))}},
	})))
	u.wantChanged("listeners[25]:  -> {}")

	for _, id := range []string{"i-2", "i-1"} {
		u.must(testkit.Err(u.elb.RegisterInstancesWithLoadBalancer(ctx,
			&elb.RegisterInstancesWithLoadBalancerInput{LoadBalancerName: web, Instances: []elbtypes.Instance{{InstanceId: &id}}})))
		u.wantChanged("instances[" + id + "]:  -> {}")
	}

	u.must(testkit.Err(u.elb.ModifyLoadBalancerAttributes(ctx, &elb.ModifyLoadBalancerAttributesInput{
		LoadBalancerName:       web,
		LoadBalancerAttributes: &elbtypes.LoadBalancerAttributes{ConnectionSettings: &elbtypes.ConnectionSettings{IdleTimeout: new(int32(90))}},
	})))
	u.wantChanged("attributes.idle_timeout: 60 -> 90")
}

func TestAnEntrySaysHowTheCallEnded(t *testing.T) {
	u := newUser(t).in(otherAccount, "eu-west-1")
	u.arm("{name: slow, delay: 2ms}")
	u.Advance(time.Hour)
	assert.Equal(t, outcome(u.describeClassics("web")), "LoadBalancerNotFound")

	got := u.lastCall()
	if got.DurationMS < 2 || time.Until(got.Time) < 30*time.Minute {
		t.Errorf("got %v ms at %v, want the delay and the server's time", got.DurationMS, got.Time)
	}
	assert.Equal(t, decode[map[string][]string](t, string(got.Input)), map[string][]string{"LoadBalancerNames": {"web"}})
	assert.Equal(t, got, journal.Entry{
		ID: 1, Time: got.Time, Account: otherAccount, Region: "eu-west-1", Service: "elb", Operation: "DescribeLoadBalancers",
		Input: got.Input, Status: 400, DurationMS: got.DurationMS, Rule: "elb.load-balancer.not-found", Fault: "slow",
		Error: &journal.Error{Code: "LoadBalancerNotFound", Message: "There is no ACTIVE Load Balancer named 'web'"},
	})
}

func TestTheJournalIsFilteredAndCleared(t *testing.T) {
	u := newUser(t)
	u.must(u.createClassic("web"))
	assert.Equal(t, outcome(u.describeClassics("api")), "LoadBalancerNotFound")
	u.Advance(time.Hour)
	u.must(testkit.Err(u.in(otherAccount, testkit.Region).listIPSets()))
	wantIDs := func(query string, want ...int64) {
		t.Helper()
		var ids []int64
		for _, c := range u.calls(query) {
			ids = append(ids, c.ID)
		}
		assert.Equal(t, ids, want)
	}
	wantIDs("errors=false", 1, 2, 3)
	wantIDs("errors", 2)
	wantIDs("service=elb", 1, 2)
	wantIDs("operation=CreateLoadBalancer", 1)
	wantIDs("account="+otherAccount, 3)
	wantIDs("since=1", 2, 3)
	wantIDs("since="+time.Now().Add(time.Minute).UTC().Format(time.RFC3339), 3)
	u.adminRefuses(http.MethodGet, "calls?since=noon", "", http.StatusBadRequest, "since must be")
	u.adminRefuses(http.MethodGet, "calls?errors=some", "", http.StatusBadRequest, "true or false")

	u.admin(http.MethodDelete, "calls?account="+testkit.Account, "")
	wantIDs("", 3)
	u.admin(http.MethodDelete, "calls", "")
	u.must(u.describeClassics())
	wantIDs("", 4)
}

func TestSecretsReachNeitherTheJournalNorTheLog(t *testing.T) {
	var log logBuffer
	u, ctx := newUser(t, log.asText), t.Context()
	const privateKey, userData = "my-private-key", "bXktdXNlci1kYXRh"

	key := testkit.OK(u.waf.CreateAPIKey(ctx, &wafv2.CreateAPIKeyInput{
		Scope: waftypes.ScopeRegional, TokenDomains: []string{"example.com"},
	}))(t).APIKey
	u.must(testkit.Err(u.waf.DeleteAPIKey(ctx, &wafv2.DeleteAPIKeyInput{Scope: waftypes.ScopeRegional, APIKey: key})))
	_, err := u.waf.GetDecryptedAPIKey(ctx, &wafv2.GetDecryptedAPIKeyInput{Scope: waftypes.ScopeRegional, APIKey: new(privateKey)})
	testkit.Refused(t, err, "wafv2.api-key.format", "")
	for _, material := range []string{privateKey, privateKey + " that breaks the pattern: ☃"} {
		if u.uploadCertificate("none", material).status == http.StatusOK {
			t.Error("the upload of no certificate was accepted")
		}
	}
	run := url.Values{"Action": {"RunInstances"}, "Version": {"2016-11-15"}, "MinCount": {"1"}, "MaxCount": {"1"}, "UserData": {userData}}
	u.send(http.MethodPost, "/", run.Encode()+"&ImageId=ami-1", signedAs("ec2")...)

	calls := u.admin(http.MethodGet, "calls", "")
	assert.Contains(t, calls, `"PrivateKey": "(redacted)"`, `"UserData": "(redacted)"`, `"APIKey": "(redacted)"`)
	assert.Lacks(t, calls+log.String(), privateKey, userData, *key, "Signature=")
}

func TestTheJournalNamesWhatChangedInAListener(t *testing.T) {
	var log logBuffer
	u, ctx := newUser(t, log.asText), t.Context()
	lb, blue, green := u.createALB("web"), u.createGroup("blue"), u.createGroup("green")
	actions := func(secret string, greenWeight int32) []types.Action {
		idp := new("https://id.example.com")
		return []types.Action{
			{Type: types.ActionTypeEnumAuthenticateOidc, Order: new(int32(1)), AuthenticateOidcConfig: &types.AuthenticateOidcActionConfig{
				Issuer: idp, AuthorizationEndpoint: idp, TokenEndpoint: idp, UserInfoEndpoint: idp, ClientId: new("web"), ClientSecret: &secret,
			}},
			{Type: types.ActionTypeEnumForward, Order: new(int32(2)), ForwardConfig: &types.ForwardActionConfig{
				TargetGroups: []types.TargetGroupTuple{{TargetGroupArn: blue, Weight: new(int32(9))}, {TargetGroupArn: green, Weight: &greenWeight}},
			}},
		}
	}
	listener := testkit.OK(u.elbv2.CreateListener(ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: lb, Protocol: types.ProtocolEnumHttps, Port: new(int32(443)), DefaultActions: actions("first-secret", 1),
		Certificates: []types.Certificate{{CertificateArn: new("arn:aws:acm:us-east-1:111122223333:certificate/www")}},
	}))(t).Listeners[0].ListenerArn
	modify := func(actions []types.Action) {
		u.must(testkit.Err(u.elbv2.ModifyListener(ctx, &elbv2.ModifyListenerInput{ListenerArn: listener, DefaultActions: actions})))
	}

	modify(actions("first-secret", 1))
	u.wantChanged()
	modify(actions("first-secret", 5))
	u.wantChanged("actions[1].ForwardConfig.TargetGroups[" + *green + "].Weight: 1 -> 5")
	modify(actions("second-secret", 5))
	u.wantChanged(`(secret): "(redacted)" -> "(redacted)"`)
	assert.Lacks(t, u.admin(http.MethodGet, "calls", "")+log.String(), "first-secret", "second-secret")

	u.must(testkit.Err(u.elbv2.ModifyLoadBalancerAttributes(ctx, &elbv2.ModifyLoadBalancerAttributesInput{
		LoadBalancerArn: lb, Attributes: []types.LoadBalancerAttribute{
			{Key: new("idle_timeout.timeout_seconds"), Value: new("90")}, {Key: new("deletion_protection.enabled"), Value: new("false")},
		},
	})))
	u.wantChanged(`attributes.idle_timeout.timeout_seconds: "60" -> "90"`)
}

func TestUserDataIsASecretUnderEitherOfItsNames(t *testing.T) {
	var log logBuffer
	u := newUser(t, log.asText)
	const ec2, secret = "Version=2016-11-15&Action=", "aHVudGVyMg"
	launched := u.send(http.MethodPost, "/", ec2+"RunInstances&ImageId=ami-1&MinCount=1&MaxCount=1&UserData="+secret+"%3D%3D").body
	instance := regexp.MustCompile(`<instanceId>(.*?)<`).FindStringSubmatch(launched)[1]
	for _, parameters := range []string{"Attribute=userData&Value=", "Attribute=UserData&Value=", "UserData.Value=", "UserData.Value=!"} {
		u.send(http.MethodPost, "/", ec2+"ModifyInstanceAttribute&InstanceId="+instance+"&"+parameters+secret+"%3D%3D")
	}
	u.send(http.MethodPost, "/", "Version=2011-06-15&Action=AssumeRoleWithWebIdentity&RoleSessionName=ci&RoleArn=x&WebIdentityToken="+secret)
	assert.Equal(t, len(u.calls("")), 6)
	assert.Lacks(t, u.admin(http.MethodGet, "calls", "")+log.String(), secret)
}

func TestWhatIsTakenOnTrustIsInTheJournalAndTheLog(t *testing.T) {
	var log logBuffer
	u := newUser(t, log.asText)
	wantTrusted := func(want ...string) {
		t.Helper()
		assert.Equal(t, u.lastCall().Trusted, want)
	}
	lb := u.createALB("web")
	wantTrusted("subnet-1", "subnet-2")
	assert.Contains(t, log.String(), "trusted=subnet-1,subnet-2\n")
	u.must(testkit.Err(u.elbv2.SetSubnets(t.Context(), &elbv2.SetSubnetsInput{
		LoadBalancerArn: lb, Subnets: []string{"subnet-1", "subnet-3"},
	})))
	wantTrusted("subnet-1", "subnet-3") // and not the VPC that fakelb made up for them

	const certificate = "arn:aws:acm:us-east-1:111122223333:certificate/www"
	group := u.createGroup("web")
	wantTrusted("vpc-1")
	u.must(testkit.Err(u.elbv2.CreateListener(t.Context(), &elbv2.CreateListenerInput{
		LoadBalancerArn: lb, Protocol: "HTTPS", Port: new(int32(443)), DefaultActions: forwardTo(group),
		Certificates: []types.Certificate{{CertificateArn: new(certificate)}},
	})))
	assert.Contains(t, strings.Join(u.lastCall().Trusted, " "), certificate)
	u.must(testkit.Err(u.elbv2.ModifyLoadBalancerAttributes(t.Context(), &elbv2.ModifyLoadBalancerAttributesInput{
		LoadBalancerArn: lb, Attributes: []types.LoadBalancerAttribute{
			{Key: new("access_logs.s3.enabled"), Value: new("true")}, {Key: new("access_logs.s3.bucket"), Value: new("logs")},
		},
	})))
	wantTrusted("arn:aws:s3:::logs")

	const logGroup = "arn:aws:logs:us-east-1:111122223333:log-group:aws-waf-logs-web"
	logging := &wafv2.PutLoggingConfigurationInput{LoggingConfiguration: &waftypes.LoggingConfiguration{
		ResourceArn: testkit.OK(u.createWebACL())(t).Summary.ARN, LogDestinationConfigs: []string{logGroup},
	}}
	wantTrusted()
	u.must(testkit.Err(u.waf.PutLoggingConfiguration(t.Context(), logging)))
	wantTrusted(logGroup)
	u.read(`logs.CreateLogGroup {"logGroupName": "aws-waf-logs-web"} => {}`)
	u.must(testkit.Err(u.waf.PutLoggingConfiguration(t.Context(), logging)))
	wantTrusted()
}

// uploadCertificate does without IAM's SDK, which the race detector's build of this package would have to compile again.
func (u *user) uploadCertificate(certificate, key string) reply {
	form := url.Values{"ServerCertificateName": {"www"}, "CertificateBody": {certificate}, "PrivateKey": {key}}
	return u.send(http.MethodPost, "/", "Action=UploadServerCertificate&Version=2010-05-08&"+form.Encode(), signedAs("iam")...)
}
