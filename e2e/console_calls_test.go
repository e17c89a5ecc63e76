//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	waftypes "github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/testkit"
)

func TestConsoleSaysWhatACallChanged(t *testing.T) {
	t.Parallel()
	upstream := httptest.NewServer(http.NotFoundHandler())
	defer upstream.Close()
	s := serveShop(t, "--upstream", upstream.URL, "--upstream-only", "s3")
	toS3 := testkit.OK(http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/logs", nil))(t)
	response, err := http.DefaultClient.Do(toS3)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	testkit.OK(s.api.ModifyTargetGroup(t.Context(), &elbv2.ModifyTargetGroupInput{
		TargetGroupArn: s.group("storefront"), HealthCheckPath: new("/up"), HealthCheckPort: new("81"),
		HealthyThresholdCount: new(int32(9)), UnhealthyThresholdCount: new(int32(9)),
	}))(t)
	waf := wafv2.NewFromConfig(s.config(testkit.Account))
	testkit.OK(waf.DisassociateWebACL(t.Context(), &wafv2.DisassociateWebACLInput{ResourceArn: s.lb.LoadBalancerArn}))(t)
	testkit.OK(s.api.DeregisterTargets(t.Context(), &elbv2.DeregisterTargetsInput{
		TargetGroupArn: s.group("api-blue"), Targets: []types.TargetDescription{{Id: new("10.0.1.21")}},
	}))(t)
	s.createClassic(testkit.Account, "legacy")
	s.createGroup(testkit.Account, "reports")
	testkit.Refused(t, s.createRule(10, respond("")), "elbv2.rule.priority-in-use", "PriorityInUse: Priority '10' is currently in use")

	p := browse(t, laptop, s.console)
	p.shows("#calls", "DisassociateWebACL 200 deleted web ACL association shop-edge with shop",
		"DeregisterTargets 200 deleted target 10.0.1.21:8080 in api-blue", "CreateLoadBalancer 200 created load balancer legacy and",
		"created target group reports taken on trust: vpc-0f9e8d7c",
		"updated target group storefront: health_check.healthy_threshold, health_check.path, health_check.port, …")
	for filter, want := range map[string]string{
		"api-blue":         "elbv2 DeregisterTargets | elbv2 DescribeTargetGroups",
		"LEGACY":           "elb CreateLoadBalancer",
		"currently in use": "elbv2 CreateRule",
		"trust":            "elbv2 CreateTargetGroup",
	} {
		p.enter("#call-filter", filter)
		p.equals(textOf(".operation"), want)
	}

	p.enter("#call-filter", "/logs")
	p.click("#calls summary")
	p.equals(textOf(".particulars > :last-child"), "This call was for the upstream emulator, so its input is not recorded.")

	_, err = s.api.CreateTargetGroup(t.Context(), &elbv2.CreateTargetGroupInput{
		Name: new("tcp"), Protocol: "TCP", Port: new(int32(80)), VpcId: new("vpc-0a1b2c3d"),
		HealthCheckProtocol: "HTTP", Matcher: &types.Matcher{HttpCode: new("200")},
	})
	testkit.Refused(t, err, "elbv2.target-group.nlb-matcher", "InvalidConfigurationRequest: "+
		"Custom health check matchers are not supported for health checks for target groups with the TCP protocol")
	p.enter("#call-filter", "nlb-matcher")
	p.click("#calls summary")
	p.shows(".particulars", "Today's AWS has no such rule, nor has --rules current.")
}

func TestConsoleShowsLongTextsInFull(t *testing.T) {
	t.Parallel()
	s := serveShop(t)
	waf := wafv2.NewFromConfig(s.config(testkit.Account))
	visible, start := &waftypes.VisibilityConfig{MetricName: new("m")}, strings.Repeat("/é", 60)
	rules := func(search string) []waftypes.Rule {
		return []waftypes.Rule{{
			Name: new("r"), VisibilityConfig: visible, Action: &waftypes.RuleAction{Block: &waftypes.BlockAction{}},
			Statement: &waftypes.Statement{ByteMatchStatement: &waftypes.ByteMatchStatement{
				SearchString: []byte(search), FieldToMatch: &waftypes.FieldToMatch{UriPath: &waftypes.UriPath{}},
				PositionalConstraint: "EXACTLY", TextTransformations: []waftypes.TextTransformation{{Type: "NONE"}},
			}},
		}}
	}
	group := testkit.OK(waf.CreateRuleGroup(t.Context(), &wafv2.CreateRuleGroupInput{
		Name: new("g"), Scope: "REGIONAL", Capacity: new(int64(10)), VisibilityConfig: visible, Rules: rules(start + "/old"),
	}))(t).Summary
	testkit.OK(waf.UpdateRuleGroup(t.Context(), &wafv2.UpdateRuleGroupInput{
		Name: group.Name, Id: group.Id, LockToken: group.LockToken, Scope: "REGIONAL", VisibilityConfig: visible, Rules: rules(start + "/n  w"),
	}))(t)
	arn := "arn:aws:elasticloadbalancing:" + strings.Repeat("x", 3000) + "END"
	_, err := s.api.DescribeRules(t.Context(), &elbv2.DescribeRulesInput{ListenerArn: &arn})
	testkit.Refused(t, err, "elbv2.arn.invalid", "ValidationError: '"+arn+"' is not a valid listener ARN")

	if err := s.createRule(7, respond("\u202e"+strings.Repeat("😀", 200))); err != nil {
		t.Fatal(err)
	}

	p := browse(t, laptop, s.console)
	p.equals(textOf(".rule[data-id='7'] .step code"), `\u202e`+strings.Repeat("😀", 89)+" … "+strings.Repeat("😀", 60)+" Show all")
	const arrowsMeetListeners = `[...document.querySelectorAll(".diagram:first-child .listener header")].every((header, i) => {
		const arrow = document.querySelectorAll(".wires path")[i + 1], { y, height } = header.getBoundingClientRect();
		return Math.abs(arrow.ownerSVGElement.getBoundingClientRect().y + arrow.getPointAtLength(1e6).y - 4 - y - height / 2) < 2;
	})`
	p.eval(`document.querySelector(".groups").style.height = "2000px"`) // as if there were many
	p.equals(arrowsMeetListeners, "true")
	p.click(".step button")
	p.equals(arrowsMeetListeners, "true")
	p.shows(".refused .gist", "xxxEND' is not a valid listener ARN")
	p.click(".refused summary")
	p.equals(textOf(".message"), "ValidationError '"+arn+"' is not a valid listener ARN")
	p.equals(`document.querySelector(".particulars a[target]")?.href`, "https://github.com/aws/aws-cli/issues/3673")

	p.enter("#call-filter", "UpdateRuleGroup")
	p.click("#calls summary")
	p.equals(textOf(".fields mark"), "old | n w")
	p.click(".fields ins button")
	p.equals(`document.querySelector(".fields ins").innerText`, `"`+start+`/n  w"`)
	p.shows(".particulars pre", `"SearchString": "`+start+`/n w"`)
}

func TestConsoleHoldsNewCallsBackWhileOneIsOpen(t *testing.T) {
	t.Parallel()
	s := serveShop(t)
	p := browse(t, 1100, s.console) // where the calls have the least room
	p.click("#calls summary")
	p.shows(".particulars", "Call 2")
	for i := range 110 {
		s.createGroup(testkit.Account, fmt.Sprint("group-", i))
	}
	p.equals(textOf("#new-calls"), "110 new")
	p.inSight(".particulars")
	p.equals(`[...document.querySelectorAll("html, .calls, .calls > *")].filter((e) => e.scrollWidth > e.clientWidth)`, "")

	p.click("#new-calls")
	p.shows("#calls > :first-child", "created target group group-109")
}
