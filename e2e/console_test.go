//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/chromedp/chromedp"

	"github.com/fakelb/fakelb/internal/testkit"
)

// markup would add an element, and ask the server for an image, if the console ever parsed it.
const markup = `<img id="parsed" src="/parsed.png"><b>bold & plain</b>`

// shop is a server with fixtures/shop.yaml, and a client in that account.
type shop struct {
	*testkit.Process
	t       *testing.T
	api     *elbv2.Client
	console string
	// lb and https are the Application Load Balancer and its listener with rules.
	lb    types.LoadBalancer
	https *string
}

func serveShop(t *testing.T, flags ...string) *shop {
	t.Helper()
	s := &shop{Process: serve(t, append([]string{"--fixtures", "../fixtures/shop.yaml"}, flags...)...), t: t}
	s.api, s.console = elbv2.NewFromConfig(s.config(testkit.Account)), s.URL+"/_fakelb/"
	s.lb = testkit.OK(s.api.DescribeLoadBalancers(t.Context(), &elbv2.DescribeLoadBalancersInput{}))(t).LoadBalancers[0]
	listeners := testkit.OK(s.api.DescribeListeners(t.Context(), &elbv2.DescribeListenersInput{LoadBalancerArn: s.lb.LoadBalancerArn}))(t)
	for _, l := range listeners.Listeners {
		if l.Protocol == types.ProtocolEnumHttps {
			s.https = l.ListenerArn
		}
	}
	return s
}

func (s *shop) config(accessKey string) aws.Config {
	return aws.Config{
		BaseEndpoint: &s.URL, Region: testkit.Region, Retryer: func() aws.Retryer { return aws.NopRetryer{} },
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: accessKey, SecretAccessKey: "test"}, nil
		}),
	}
}

func (s *shop) group(name string) *string {
	found := testkit.OK(s.api.DescribeTargetGroups(s.t.Context(), &elbv2.DescribeTargetGroupsInput{Names: []string{name}}))(s.t)
	return found.TargetGroups[0].TargetGroupArn
}

// createGroup names a VPC that does not exist.
func (s *shop) createGroup(accessKey, name string) {
	testkit.OK(elbv2.NewFromConfig(s.config(accessKey)).CreateTargetGroup(s.t.Context(), &elbv2.CreateTargetGroupInput{
		Name: &name, Protocol: types.ProtocolEnumHttp, Port: aws.Int32(80), VpcId: new("vpc-0f9e8d7c"),
	}))(s.t)
}

func (s *shop) createClassic(accessKey, name string) {
	testkit.OK(elb.NewFromConfig(s.config(accessKey)).CreateLoadBalancer(s.t.Context(), &elb.CreateLoadBalancerInput{
		LoadBalancerName: &name, AvailabilityZones: []string{"us-east-1a"},
		Listeners: []elbtypes.Listener{{Protocol: new("TCP"), LoadBalancerPort: 80, InstancePort: aws.Int32(80)}},
	}))(s.t)
}

func (s *shop) createRule(priority int32, action types.Action) error {
	return testkit.Err(s.api.CreateRule(s.t.Context(), &elbv2.CreateRuleInput{
		ListenerArn: s.https, Priority: &priority, Actions: []types.Action{action},
		Conditions: []types.RuleCondition{{Field: new("path-pattern"), Values: []string{"/sale"}}},
	}))
}

func respond(body string) types.Action {
	return types.Action{Type: types.ActionTypeEnumFixedResponse, FixedResponseConfig: &types.FixedResponseActionConfig{
		StatusCode: new("200"), ContentType: new("text/html"), MessageBody: &body,
	}}
}

func faultScript(t *testing.T, fault string) string {
	path := filepath.Join(t.TempDir(), "faults.yaml")
	if err := os.WriteFile(path, []byte("faults: ["+fault+"]"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestConsoleShowsAConfigurationAndItsCalls(t *testing.T) {
	t.Parallel()
	busy := "{name: 'busy " + markup + "', match: {operation: CreateRule}, times: 1, error: {code: Throttling}}"
	s := serveShop(t, "--faults", "aws-throttling", "--faults", faultScript(t, busy))
	for _, want := range []string{"Throttling", "", "PriorityInUse"} {
		if err := s.createRule(7, respond(markup)); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Fatalf("CreateRule: got %v, want %q", err, want)
		}
	}

	p := browse(t, laptop, s.console)
	p.shows("#status", "Live")
	p.shows("#picture", "WEB ACL shop-edge", "rate-limit block", "APPLICATION LOAD BALANCER shop active", *s.lb.DNSName,
		"LISTENER HTTPS:443", "10 path /api/* /graphql forward to api-blue 90% forward to api-green 10%", "respond 200 "+markup,
		"api-blue 3/3 healthy", "10.0.1.21:8080 healthy", "CLASSIC LOAD BALANCER warehouse", "i-07d2a9be514c8f3e2 InService")
	p.shows("#calls", "CreateRule 400 Throttling", "CreateRule 200 created rule 7 of shop", "CreateRule 400 PriorityInUse", "rule elbv2.",
		"fault busy "+markup)
	p.equals(`document.querySelectorAll("#parsed, main h1").length`, "0")
	// One from the web ACL, three to listeners, and five to groups.
	p.equals(`document.querySelectorAll(".wires path[d^=M]").length`, "9")

	// A long script hides neither the fault that fired nor the calls.
	p.shows(".faults", "19. busy "+markup+" 1 hit", "18 faults with no hits")
	p.inSight("#faults .fault")
	p.inSight("#calls .call")
}

func TestConsoleShowsSmallSharesAndUncheckedGroups(t *testing.T) {
	t.Parallel()
	s := serveShop(t)
	testkit.OK(s.api.CreateTargetGroup(t.Context(), &elbv2.CreateTargetGroupInput{Name: new("resize"), TargetType: "lambda"}))(t)
	testkit.OK(s.api.RegisterTargets(t.Context(), &elbv2.RegisterTargetsInput{
		TargetGroupArn: s.group("resize"), Targets: []types.TargetDescription{{Id: new("arn:aws:lambda:us-east-1:111122223333:function:f")}},
	}))(t)
	var forward types.ForwardActionConfig
	for name, weight := range map[string]int32{"api-blue": 1, "api-green": 999, "storefront": 999, "resize": 999} {
		forward.TargetGroups = append(forward.TargetGroups, types.TargetGroupTuple{TargetGroupArn: s.group(name), Weight: &weight})
	}
	if err := s.createRule(8, types.Action{Type: types.ActionTypeEnumForward, ForwardConfig: &forward}); err != nil {
		t.Fatal(err)
	}

	p := browse(t, laptop, s.console)
	p.shows("#picture", "api-blue 0.033%", "f unavailable Target.HealthCheckDisabled: Health checks")
	p.shows(".group[data-id=resize] .chip.idle", "checks off")
	p.shows("#trusted", "arn:aws:lambda:us-east-1:111122223333:function:f RegisterTargets")
}

func TestConsoleExplainsAnEmptyView(t *testing.T) {
	t.Parallel()
	server := serve(t)
	p := browse(t, laptop, server.URL)
	p.shows("body", "No load balancers yet", "fakelb exec --endpoint "+server.URL+" -- terraform", "None are armed", "No calls yet")
	p.do(chromedp.Navigate(server.URL + "/_fakelb/?account=444455556666&region=eu-west-1"))
	p.shows("#picture", "fakelb exec --endpoint "+server.URL+" --account 444455556666 --region eu-west-1 -- terraform")
	p.do(chromedp.Navigate(server.URL + "/_fakelb/?account=me"))
	p.shows("#picture", "This view cannot be shown", `account "me" is not 12 digits`)
}

func TestConsoleKeepsItsViewInTheAddress(t *testing.T) {
	t.Parallel()
	s := serveShop(t)
	const place = "?account=111122223333&region=us-east-1"
	p := browse(t, laptop, s.console)
	p.equals("location.search", place)

	s.createGroup("test", "api-stray")
	p.shows("#account", "000000000000")
	p.shows("#calls", "created target group api-stray", "in 000000000000 · us-east-1")
	p.equals(textOf(".balancer h3"), "shop | warehouse")
	p.equals("location.search", place)

	p.enter("#find", "healthy")
	p.shows("#picture", "No name, listener rule or target ID of account 111122223333 in us-east-1 contains “healthy”.")
	p.enter("#find", "api-")
	p.equals(textOf(".balancer h3"), "shop")
	p.equals(textOf(".group .found"), "api-blue | api-green")
	p.shows("#elsewhere", "target group api-stray 000000000000 · us-east-1")
	p.click("#elsewhere a")
	p.shows("#unattached", "api-stray")
	p.equals("location.search", "?account=000000000000&region=us-east-1&find=api-")
	p.eval("history.back()")
	p.equals(textOf(".balancer h3"), "shop")

	p.do(chromedp.Navigate(s.URL + "/_fakelb?account=000000000000"))
	p.shows("#picture", "There are none for account 000000000000 in us-east-1")
	p.equals("location.search", "?account=000000000000&region=us-east-1")
}

func TestConsoleOnATablet(t *testing.T) {
	t.Parallel()
	s := serveShop(t)
	for i := range 16 {
		s.createClassic(testkit.Account, fmt.Sprintf("checkout-production-internal-%03d", i))
	}
	p := browse(t, tablet, s.console)
	p.shows("#pages", "Page 1 of 2")
	p.eval(`document.getElementById("pager").scrollIntoView()`)
	p.inSight("#status")
	p.inSight("#calls .call")

	p.click("#next")
	p.shows("#pages", "Page 2 of 2")
	p.inSight(".balancer")
	p.equals(`[...document.querySelectorAll("html, main, .card, .card header, .card li")].filter((e) => e.scrollWidth > e.clientWidth)`, "")
	p.equals(`[...document.querySelectorAll(".card h3 .name")].filter((e) => e.offsetHeight > 25)`, "")

	// The controls follow into a view that is refused, as that of a damaged account is, and back.
	const controls = `[document.getElementById("account").value, document.getElementById("pager").hidden]`
	p.eval(`(history.pushState(null, "", "?account=me"), dispatchEvent(new Event("popstate")))`)
	p.equals(controls, "me,true")
	p.eval("history.back()")
	p.equals(controls, testkit.Account+",false")
}
