package dataplane_test

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/proxy"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

var (
	block  = &types.RuleAction{Block: &types.BlockAction{}}
	asItIs = []types.TextTransformation{{Type: types.TextTransformationTypeNone}}
	inPath = types.FieldToMatch{UriPath: &types.UriPath{}}
)

func sampledAs(metric string) *types.VisibilityConfig {
	return &types.VisibilityConfig{MetricName: &metric, SampledRequestsEnabled: true}
}

func wafRule(name string, action *types.RuleAction, statement types.Statement) types.Rule {
	return types.Rule{Name: &name, Action: action, Statement: &statement, VisibilityConfig: sampledAs(name)}
}

func contains(field types.FieldToMatch, text string) types.Statement {
	return types.Statement{ByteMatchStatement: &types.ByteMatchStatement{
		FieldToMatch: &field, SearchString: []byte(text), PositionalConstraint: "CONTAINS", TextTransformations: asItIs,
	}}
}

// protect gives lb a web ACL called guard, which allows what its rules do not stop.
func (s *stage) protect(lb elbv2types.LoadBalancer, rules ...types.Rule) *types.WebACLSummary {
	s.t.Helper()
	for i := range rules {
		rules[i].Priority = int32(i)
	}
	acl := testkit.OK(s.waf.CreateWebACL(s.ctx, &wafv2.CreateWebACLInput{
		Name: new("guard"), Scope: types.ScopeRegional, DefaultAction: &types.DefaultAction{Allow: &types.AllowAction{}},
		Rules: rules, VisibilityConfig: sampledAs("guard"),
		CustomResponseBodies: map[string]types.CustomResponseBody{"later": {ContentType: "APPLICATION_JSON", Content: new(`{"retry":true}`)}},
	}))(s.t).Summary
	testkit.OK(s.waf.AssociateWebACL(s.ctx, &wafv2.AssociateWebACLInput{WebACLArn: acl.ARN, ResourceArn: lb.LoadBalancerArn}))(s.t)
	return acl
}

// samples returns the action, client, method and URI of each request that was sampled under a metric.
func (s *stage) samples(acl *types.WebACLSummary, metric string) (all []string) {
	s.t.Helper()
	now := s.server.Engine.Store.Clocks().Now("")
	out := testkit.OK(s.waf.GetSampledRequests(s.ctx, &wafv2.GetSampledRequestsInput{
		WebAclArn: acl.ARN, Scope: types.ScopeRegional, RuleMetricName: &metric, MaxItems: new(int64(10)),
		TimeWindow: &types.TimeWindow{StartTime: new(now.Add(-time.Hour)), EndTime: new(now.Add(time.Minute))},
	}))(s.t)
	for _, sample := range out.SampledRequests {
		all = append(all, strings.Join([]string{*sample.Action, *sample.Request.ClientIP, *sample.Request.Method, *sample.Request.URI}, " "))
	}
	return all
}

func TestAWebACLComesBeforeTheRules(t *testing.T) {
	s := onLoopback(t)
	lb := s.newALB()
	s.newListener(lb, 80, respond("200", "in"))
	acl := s.protect(lb, wafRule("no-admin", block, contains(inPath, "/admin")))

	blocked := s.get(site + "/admin")
	assert.Equal(t, blocked.summary(), "403 web ACL rule no-admin")
	assert.Equal(t, fmt.Sprint(blocked.Header.Get("Server"), " ", blocked.Header.Get("Content-Type"), " ", len(blocked.body)),
		"awselb/2.0 text/html 118")
	assert.Equal(t, s.get(site+"/home").summary(), "200 in")
	assert.Equal(t, s.samples(acl, "no-admin"), []string{"BLOCK 127.0.0.1 GET /admin"})
	assert.Equal(t, s.samples(acl, "guard"), []string{"ALLOW 127.0.0.1 GET /home"})

	testkit.OK(s.waf.DisassociateWebACL(s.ctx, &wafv2.DisassociateWebACLInput{ResourceArn: lb.LoadBalancerArn}))(t)
	assert.Equal(t, s.get(site+"/admin").summary(), "200 in")
}

func TestABodyIsInspectedAndThenForwardedWhole(t *testing.T) {
	s := onLoopback(t)
	s.backEnd(ipA, mirror)
	lb, _, _ := s.newSite(ipA)
	mark := &types.RuleAction{Count: &types.CountAction{CustomRequestHandling: &types.CustomRequestHandling{
		InsertHeaders: []types.CustomHTTPHeader{{Name: new("seen"), Value: new("yes")}},
	}}}
	inBody := types.FieldToMatch{Body: &types.Body{OversizeHandling: types.OversizeHandlingContinue}}
	s.protect(lb, wafRule("mark", mark, contains(inPath, "/")), wafRule("no-spam", block, contains(inBody, "spam")))

	assert.Equal(t, s.send(s.proxied(), http.MethodPost, site, "eggs and spam").StatusCode, 403)
	long := strings.Repeat("eggs ", 20_000) + "and spam"
	allowed := s.send(s.proxied(), http.MethodPost, site, long, "X-Amzn-Waf-Seen: forged")
	assert.Equal(t, strings.HasSuffix(allowed.body, "\r\n\r\n"+long), true)
	assert.Equal(t, s.mirrored(allowed).Header["X-Amzn-Waf-Seen"], []string{"yes"})
}

func TestAWebACLSeesTheOrderOfHeaders(t *testing.T) {
	s := onLoopback(t)
	lb := s.newALB()
	s.newListener(lb, 80, respond("200", ""))
	inOrder := types.FieldToMatch{HeaderOrder: &types.HeaderOrder{OversizeHandling: types.OversizeHandlingContinue}}
	s.protect(lb, wafRule("order", block, contains(inOrder, "zebra:host")))

	w := s.open()
	assert.Equal(t, w.request("GET / HTTP/1.1", "host: web.localhost", "zebra: 1").StatusCode, 200)
	assert.Equal(t, w.request("GET / HTTP/1.1", "zebra: 1", "host: web.localhost").StatusCode, 403)
}

func TestAWebACLFollowsItsReferences(t *testing.T) {
	s := onLoopback(t)
	lb := s.newALB()
	s.newListener(lb, 80, respond("200", ""))
	addresses := testkit.OK(s.waf.CreateIPSet(s.ctx, &wafv2.CreateIPSetInput{
		Name: new("banned"), Scope: types.ScopeRegional, IPAddressVersion: "IPV4", Addresses: []string{},
	}))(t).Summary
	patterns := testkit.OK(s.waf.CreateRegexPatternSet(s.ctx, &wafv2.CreateRegexPatternSetInput{
		Name: new("scripts"), Scope: types.ScopeRegional, RegularExpressionList: []types.Regex{{RegexString: new(`\.php$`)}},
	}))(t).Summary
	group := testkit.OK(s.waf.CreateRuleGroup(s.ctx, &wafv2.CreateRuleGroupInput{
		Name: new("shared"), Scope: types.ScopeRegional, Capacity: new(int64(50)), VisibilityConfig: sampledAs("shared"),
		Rules: []types.Rule{wafRule("scripts", block, types.Statement{RegexPatternSetReferenceStatement: &types.RegexPatternSetReferenceStatement{
			ARN: patterns.ARN, FieldToMatch: &inPath, TextTransformations: asItIs,
		}})},
	}))(t).Summary
	s.protect(lb,
		wafRule("banned", block, types.Statement{IPSetReferenceStatement: &types.IPSetReferenceStatement{ARN: addresses.ARN}}),
		groupRule("shared", types.Statement{RuleGroupReferenceStatement: &types.RuleGroupReferenceStatement{ARN: group.ARN}}))

	assert.Equal(t, s.get(site+"/index.php").summary(), "403 web ACL rule shared/scripts")
	assert.Equal(t, s.get(site).summary(), "200")
	testkit.OK(s.waf.UpdateIPSet(s.ctx, &wafv2.UpdateIPSetInput{
		Name: addresses.Name, Id: addresses.Id, LockToken: addresses.LockToken, Scope: types.ScopeRegional, Addresses: []string{"127.0.0.1/32"},
	}))(t)
	assert.Equal(t, s.get(site).summary(), "403 web ACL rule banned")
}

func TestAnIPSetIsReadOnceAndForgottenWithItsRecord(t *testing.T) {
	s := onLoopback(t)
	set := testkit.OK(s.waf.CreateIPSet(s.ctx, &wafv2.CreateIPSetInput{
		Name: new("banned"), Scope: types.ScopeRegional, IPAddressVersion: "IPV4", Addresses: []string{"10.0.0.0/8"},
	}))(t).Summary
	at := testkit.OK(arn.Parse(*set.ARN))(t)
	snapshot := func() *lookup.Snapshot {
		return testkit.OK((&lookup.Reader{Engine: s.server.Engine}).Snapshot(s.ctx, at.AccountID, at.Region))(t)
	}
	first := weak.Make(snapshot().WAF.IPSet(*set.ARN))
	runtime.GC()
	assert.Equal(t, snapshot().WAF.IPSet(*set.ARN) == first.Value(), true)

	for _, route := range []string{"state", "calls"} {
		assert.Equal(t, s.admin(http.MethodDelete, route, nil).Code, http.StatusOK)
	}
	runtime.GC()
	assert.Equal(t, first.Value() == nil, true)
}

func TestARuleThatRunsOutIsNamed(t *testing.T) {
	s := onLoopback(t)
	lb := s.newALB()
	s.newListener(lb, 80, respond("200", "in"))
	inBody := func(regex string) types.Statement {
		return types.Statement{RegexMatchStatement: &types.RegexMatchStatement{
			FieldToMatch: &types.FieldToMatch{Body: &types.Body{}}, RegexString: &regex, TextTransformations: asItIs,
		}}
	}
	s.protect(lb, wafRule("costly", block, inBody(`(ab|ba){999}(ab|ba){999}cc?`)), wafRule("counted", block, inBody(`[ab]{1,1000}c`)))

	r := s.send(s.proxied(), http.MethodPost, site, strings.Repeat("ab", 4000)+"c")
	assert.Equal(t, r.summary()+", without "+r.Header.Get(proxy.NotEvaluatedHeader), "403 web ACL rule counted, without costly")
}

func groupRule(name string, statement types.Statement) types.Rule {
	rule := wafRule(name, nil, statement)
	rule.OverrideAction = &types.OverrideAction{None: &types.NoneAction{}}
	return rule
}

func TestAReplyNamesTheRulesThatWereNotEvaluated(t *testing.T) {
	s := onLoopback(t)
	s.namedBackEnds(ipA)
	lb, _, _ := s.newSite(ipA)
	s.protect(lb, groupRule("reputation", types.Statement{ManagedRuleGroupStatement: &types.ManagedRuleGroupStatement{
		VendorName: new("AWS"), Name: new("AWSManagedRulesAmazonIpReputationList"),
	}}))
	r := s.get(site)
	assert.Equal(t, r.summary()+" "+r.Header.Get(proxy.NotEvaluatedHeader), "200 "+ipA+" reputation")
}

func TestARateLimitRunsOnTheClock(t *testing.T) {
	s := onLoopback(t)
	lb := s.newALB()
	s.newListener(lb, 80, respond("200", "in"))
	slowDown := &types.RuleAction{Block: &types.BlockAction{CustomResponse: &types.CustomResponse{
		ResponseCode: new(int32(429)), CustomResponseBodyKey: new("later"),
		ResponseHeaders: []types.CustomHTTPHeader{{Name: new("Retry-After"), Value: new("300")}},
	}}}
	acl := s.protect(lb, wafRule("flood", slowDown, types.Statement{RateBasedStatement: &types.RateBasedStatement{
		AggregateKeyType: "IP", Limit: new(int64(10)),
	}}))
	limited := func() []string {
		return testkit.OK(s.waf.GetRateBasedStatementManagedKeys(s.ctx, &wafv2.GetRateBasedStatementManagedKeysInput{
			Scope: types.ScopeRegional, WebACLName: acl.Name, WebACLId: acl.Id, RuleName: new("flood"),
		}))(t).ManagedKeysIPV4.Addresses
	}

	for range 20 {
		assert.Equal(t, s.explain(dataplane.Question{URL: site}).Action, "fixed-response")
	}
	assert.Equal(t, s.samples(acl, "guard"), nil)
	assert.Equal(t, s.tally(10, site), map[string]int{"in": 10})
	assert.Equal(t, limited(), []string{})
	assert.Equal(t, s.explain(dataplane.Question{URL: site}).Action, dataplane.ActionBlock)

	r := s.get(site)
	assert.Equal(t, []string{r.Status, r.Header.Get("Retry-After"), r.Header.Get("Content-Type"), r.body},
		[]string{"429 Too Many Requests", "300", "application/json", `{"retry":true}`})
	assert.Equal(t, limited(), []string{"127.0.0.1/32"})

	s.advance(5 * time.Minute)
	assert.Equal(t, limited(), []string{})
	assert.Equal(t, s.get(site).summary(), "200 in")
}
