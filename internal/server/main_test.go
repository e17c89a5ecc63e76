package server_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	waftypes "github.com/aws/aws-sdk-go-v2/service/wafv2/types"
	"github.com/aws/smithy-go"

	"github.com/fakelb/fakelb/internal/server"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestMain(m *testing.M) {
	os.Exit(testkit.Main(m, rule.Join(&server.Rules, &resource.Rules)))
}

const otherAccount = "444455556666"

// user has the SDK's clients for one account of a server, and its admin routes. Any surprise ends the test.
type user struct {
	*testkit.Server
	t      *testing.T
	config aws.Config
	elb    *elb.Client
	elbv2  *elbv2.Client
	waf    *wafv2.Client
}

func newUser(t *testing.T, options ...testkit.Option) *user {
	s := testkit.New(t, options...)
	return (&user{Server: s, t: t}).with(s.Config())
}

func (u *user) with(config aws.Config) *user {
	return &user{
		Server: u.Server, t: u.t, config: config,
		elb: elb.NewFromConfig(config), elbv2: elbv2.NewFromConfig(config), waf: wafv2.NewFromConfig(config),
	}
}

func (u *user) in(account, region string) *user {
	return u.with(u.ConfigFor(account, region))
}

// retrying has the SDK's standard retryer. It waits between attempts by the server's clock, so in no time.
func (u *user) retrying(wait time.Duration) *user {
	config := u.config
	config.Retryer = func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxAttempts = 10
			o.Backoff = retry.BackoffDelayerFunc(func(int, error) (time.Duration, error) {
				u.Advance(wait)
				return 0, nil
			})
		})
	}
	return u.with(config)
}

func (u *user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

// reply is an answer to plain HTTP.
type reply struct {
	status int
	header http.Header
	body   string
}

// send makes a request whose headers are given as names and values in turn.
func (u *user) send(method, path, body string, headers ...string) reply {
	u.t.Helper()
	request := testkit.OK(http.NewRequestWithContext(u.t.Context(), method, u.URL+path, strings.NewReader(body)))(u.t)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := u.config.HTTPClient.Do(request)
	u.must(err)
	defer response.Body.Close()
	return reply{response.StatusCode, response.Header, string(testkit.OK(io.ReadAll(response.Body))(u.t))}
}

// admin calls a route under /_fakelb that must succeed.
func (u *user) admin(method, route, body string) string {
	u.t.Helper()
	r := u.send(method, "/_fakelb/"+route, body)
	if r.status != http.StatusOK {
		u.t.Fatalf("%s %s: %d %s", method, route, r.status, r.body)
	}
	return r.body
}

// adminRefuses calls a route under /_fakelb that must fail with this status, and an error that holds want.
func (u *user) adminRefuses(method, route, body string, status int, want string) {
	u.t.Helper()
	r := u.send(method, "/_fakelb/"+route, body)
	if message := decode[struct{ Error string }](u.t, r.body).Error; r.status != status || !strings.Contains(message, want) {
		u.t.Errorf("%s %s: got %d %s, want %d and %q", method, route, r.status, r.body, status, want)
	}
}

// arm sets a script of these faults, each written as one flow mapping.
func (u *user) arm(faults ...string) {
	u.t.Helper()
	u.admin(http.MethodPut, "faults", script(faults...))
}

func script(faults ...string) string {
	return "faults: [" + strings.Join(faults, ", ") + "]"
}

func (u *user) calls(query string) []journal.Entry {
	u.t.Helper()
	return decode[admin.CallList](u.t, u.admin(http.MethodGet, "calls?"+query, "")).Calls
}

func (u *user) lastCall() journal.Entry {
	u.t.Helper()
	calls := u.calls("")
	return calls[len(calls)-1]
}

func classicInput(name string) *elb.CreateLoadBalancerInput {
	return &elb.CreateLoadBalancerInput{
		LoadBalancerName: &name, Subnets: []string{"subnet-1"},
		Listeners: []elbtypes.Listener{{Protocol: new("HTTP"), LoadBalancerPort: 80, InstancePort: new(int32(8080))}},
	}
}

func (u *user) createClassic(name string) error {
	return testkit.Err(u.elb.CreateLoadBalancer(u.t.Context(), classicInput(name)))
}

func (u *user) deleteClassic(name string) error {
	return testkit.Err(u.elb.DeleteLoadBalancer(u.t.Context(), &elb.DeleteLoadBalancerInput{LoadBalancerName: &name}))
}

func (u *user) describeClassics(names ...string) error {
	return testkit.Err(u.elb.DescribeLoadBalancers(u.t.Context(), &elb.DescribeLoadBalancersInput{LoadBalancerNames: names}))
}

// wantClassics fails the test unless the account has just these Classic Load Balancers.
func (u *user) wantClassics(want ...string) {
	u.t.Helper()
	var names []string
	for _, lb := range testkit.OK(u.elb.DescribeLoadBalancers(u.t.Context(), nil))(u.t).LoadBalancerDescriptions {
		names = append(names, *lb.LoadBalancerName)
	}
	assert.Equal(u.t, names, want)
}

func (u *user) createIPSet(name string, addresses ...string) (*wafv2.CreateIPSetOutput, error) {
	return u.waf.CreateIPSet(u.t.Context(), &wafv2.CreateIPSetInput{
		Name: &name, Scope: waftypes.ScopeRegional, IPAddressVersion: waftypes.IPAddressVersionIpv4,
		Addresses: append([]string{}, addresses...),
	})
}

func (u *user) updateIPSet(set *waftypes.IPSetSummary, addresses ...string) error {
	return testkit.Err(u.waf.UpdateIPSet(u.t.Context(), &wafv2.UpdateIPSetInput{
		Name: set.Name, Id: set.Id, LockToken: set.LockToken, Scope: waftypes.ScopeRegional, Addresses: addresses,
	}))
}

func (u *user) listIPSets() (*wafv2.ListIPSetsOutput, error) {
	return u.waf.ListIPSets(u.t.Context(), &wafv2.ListIPSetsInput{Scope: waftypes.ScopeRegional})
}

func (u *user) createGroup(name string) (arn *string) {
	u.t.Helper()
	return testkit.OK(u.elbv2.CreateTargetGroup(u.t.Context(), &elbv2.CreateTargetGroupInput{
		Name: &name, Protocol: types.ProtocolEnumHttp, Port: new(int32(80)), VpcId: new("vpc-1"),
	}))(u.t).TargetGroups[0].TargetGroupArn
}

func (u *user) createALB(name string) (arn *string) {
	u.t.Helper()
	in := &elbv2.CreateLoadBalancerInput{Name: &name, Subnets: []string{"subnet-1", "subnet-2"}}
	return testkit.OK(u.elbv2.CreateLoadBalancer(u.t.Context(), in))(u.t).LoadBalancers[0].LoadBalancerArn
}

func forwardTo(group *string) []types.Action {
	return []types.Action{{Type: types.ActionTypeEnumForward, TargetGroupArn: group}}
}

func (u *user) createListener(lb, group *string) (arn *string, err error) {
	out, err := u.elbv2.CreateListener(u.t.Context(), &elbv2.CreateListenerInput{
		LoadBalancerArn: lb, Protocol: types.ProtocolEnumHttp, Port: new(int32(80)), DefaultActions: forwardTo(group),
	})
	if err != nil {
		return nil, err
	}
	return out.Listeners[0].ListenerArn, nil
}

func (u *user) createRule(listener, group *string, priority int32, path string) error {
	return testkit.Err(u.elbv2.CreateRule(u.t.Context(), &elbv2.CreateRuleInput{
		ListenerArn: listener, Priority: &priority, Actions: forwardTo(group),
		Conditions: []types.RuleCondition{{Field: new("path-pattern"), Values: []string{path}}},
	}))
}

// stateOf returns the state of a load balancer.
func (u *user) stateOf(name string) string {
	u.t.Helper()
	out := testkit.OK(u.elbv2.DescribeLoadBalancers(u.t.Context(), &elbv2.DescribeLoadBalancersInput{Names: []string{name}}))(u.t)
	return string(out.LoadBalancers[0].State.Code)
}

// outcome is "ok", the code of an AWS error, or "broken" for a reply that did not arrive whole.
func outcome(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	if err != nil {
		return "broken"
	}
	return "ok"
}

// outcomes makes a call n times.
func outcomes(n int, call func() error) []string {
	all := make([]string, n)
	for i := range all {
		all[i] = outcome(call())
	}
	return all
}

func decode[T any](t *testing.T, document string) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(document), &v); err != nil {
		t.Fatalf("%v in %.500s", err, document)
	}
	return v
}
