package server_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestHealthNamesTheRuleSet(t *testing.T) {
	assert.Equal(t, decode[admin.Health](t, newUser(t).admin(http.MethodGet, "health", "")).Rules, rule.Standard)
	u := newUser(t, testkit.CurrentRules)
	assert.Equal(t, decode[admin.Health](t, u.admin(http.MethodGet, "health", "")).Rules, rule.Current)
	u.admin(http.MethodHead, "health", "")
}

func TestEveryRuleIsListedOnceAndInFull(t *testing.T) {
	const disabled = "elb.tag.duplicate-key"
	list := decode[admin.RuleList](t, newUser(t, testkit.Disable(disabled)).admin(http.MethodGet, "rules", ""))
	declared := app.Rules().Entries()
	for i := range declared {
		declared[i].Inputs = nil // which only fault scripts use
	}
	assert.Equal(t, list, admin.RuleList{Rules: declared, Disabled: []string{disabled}})

	wellFormed := regexp.MustCompile(`^[a-z0-9]+(\.[a-z0-9-]+)+$`)
	address := regexp.MustCompile(`^https://[a-z0-9.-]+/[^\s()|]+$`)
	needsSource := map[rule.Evidence]bool{
		rule.Observed: true, rule.Quoted: true, rule.Documented: true, rule.Unverified: false, rule.Own: false,
	}
	for i, r := range list.Rules {
		needed, graded := needsSource[r.Evidence]
		if !wellFormed.MatchString(r.ID) || r.Code == "" || !graded {
			t.Errorf("the rule %+v is incomplete", r)
		}
		if (needed || r.Source != "") && !address.MatchString(r.Source) {
			t.Errorf("the rule %s is %s, and its source %q is no address", r.ID, r.Evidence, r.Source)
		}
		if i > 0 && r.ID == list.Rules[i-1].ID {
			t.Errorf("two rules are called %s", r.ID)
		}
	}
}

func TestWhatIsNoRouteIsNoAWSCallEither(t *testing.T) {
	u := newUser(t)
	for _, route := range []string{"GET nothing", "GET health/", "GET ../etc/passwd", "DELETE health", "POST state", "GET explain", "PUT "} {
		method, path, _ := strings.Cut(route, " ")
		u.adminRefuses(method, path, "", http.StatusNotFound, "there is no route "+method+" /_fakelb/"+path)
	}
	assert.Equal(t, u.send(http.MethodGet, "/favicon.ico", "").status, http.StatusNotFound)
	assert.Equal(t, len(u.calls("")), 0)
}

func TestABrowserIsLedToTheConsole(t *testing.T) {
	u := newUser(t)
	for _, path := range []string{"/", "/_fakelb"} {
		assert.Contains(t, u.send(http.MethodGet, path, "", "Accept", "text/html").header.Get("Content-Type"), "text/html")
	}
}

func TestTheClockOnlyMovesForwardAndIsKept(t *testing.T) {
	u := newUser(t, testkit.OnDisk)
	u.admin(http.MethodPost, "clock", `{"advance": "24h"}`)
	for body, want := range map[string]string{
		`{"advance": "-1s"}`:         "only moves forward",
		`{"advance": "2000000h"}`:    "at most 100 years",
		`{"advance": "soon"}`:        "a duration such as 5m",
		`{}`:                         "a duration such as 5m",
		`{"advanse": "1s"}`:          "advanse",
		`{"advance": 5}`:             "not the JSON that this route takes",
		`{"advance": "1s"} and more`: "text follows",
	} {
		u.adminRefuses(http.MethodPost, "clock", body, http.StatusBadRequest, want)
	}
	u.Restart()
	clock := decode[admin.Clock](t, u.admin(http.MethodGet, "clock", ""))
	assert.Equal(t, clock.Offset, "24h0m0s")
	assert.Equal(t, time.Until(clock.Now).Round(time.Hour), 24*time.Hour)
}

// offsets returns how far ahead the shared clock is, and those of the two accounts.
func (u *user) offsets() (all []string) {
	for _, account := range []string{"", testkit.Account, otherAccount} {
		all = append(all, decode[admin.Clock](u.t, u.admin(http.MethodGet, "clock?account="+account, "")).Offset)
	}
	return all
}

func TestEachAccountHasAClockOfItsOwn(t *testing.T) {
	u := newUser(t, testkit.AWSTiming, testkit.OnDisk)
	theirs := u.in(otherAccount, testkit.Region)
	u.createALB("web")
	theirs.createALB("web")
	u.arm("{match: {service: elb}, for: 5m, error: {code: Outage}}")
	assert.Equal(t, []string{outcome(u.describeClassics()), outcome(theirs.describeClassics())}, []string{"Outage", "Outage"})

	u.admin(http.MethodPost, "clock?account="+testkit.Account, `{"advance": "1h"}`)
	assert.Equal(t, []string{u.stateOf("web"), theirs.stateOf("web")}, []string{"active", "provisioning"})
	assert.Equal(t, []string{outcome(u.describeClassics()), outcome(theirs.describeClassics())}, []string{"ok", "Outage"})

	u.admin(http.MethodPost, "clock", `{"advance": "1s"}`)
	u.Restart()
	assert.Equal(t, u.offsets(), []string{"1s", "1h0m1s", "1s"})

	for query, want := range map[string][]string{"": u.offsets(), "?account=" + testkit.Account: {"0s", "1h0m1s", "0s"}} {
		copied := newUser(t)
		copied.admin(http.MethodPut, "state", u.admin(http.MethodGet, "state"+query, ""))
		assert.Equal(t, copied.offsets(), want)
		assert.Equal(t, copied.stateOf("web"), "active")
	}
}

func TestHealthFollowsTheClockUnlessItIsSetByHand(t *testing.T) {
	u := newUser(t, testkit.AWSTiming)
	u.must(u.createClassic("web"))
	u.must(testkit.Err(u.elb.RegisterInstancesWithLoadBalancer(t.Context(),
		&elb.RegisterInstancesWithLoadBalancerInput{LoadBalancerName: new("web"), Instances: []elbtypes.Instance{{InstanceId: new("i-1")}}})))
	wantState := func(want string) {
		t.Helper()
		out := testkit.OK(u.elb.DescribeInstanceHealth(t.Context(), &elb.DescribeInstanceHealthInput{LoadBalancerName: new("web")}))(t)
		assert.Equal(t, *out.InstanceStates[0].State, want)
	}
	wantState("OutOfService")
	u.admin(http.MethodPost, "clock", `{"advance": "10m"}`)
	wantState("InService")

	const unhealthy = `{"health": [{"id": "i-1", "state": "unhealthy"}]}`
	u.admin(http.MethodPut, "targets?account="+otherAccount, unhealthy)
	wantState("InService")
	u.admin(http.MethodPut, "targets", unhealthy)
	wantState("OutOfService")
	u.admin(http.MethodPut, "targets", `{"health": []}`)
	wantState("InService")
}

func TestATargetsHealthIsSetByHand(t *testing.T) {
	u := newUser(t)
	group := u.createGroup("web")
	u.must(testkit.Err(u.createListener(u.createALB("web"), group)))
	u.must(testkit.Err(u.elbv2.RegisterTargets(t.Context(),
		&elbv2.RegisterTargetsInput{TargetGroupArn: group, Targets: []types.TargetDescription{{Id: new("i-1")}, {Id: new("i-2")}}})))
	u.admin(http.MethodPut, "targets", `{"health": [{"id": "i-2", "group": "web", "state": "unhealthy", "reason": "Target.Timeout"}]}`)

	var got []string
	out := testkit.OK(u.elbv2.DescribeTargetHealth(t.Context(), &elbv2.DescribeTargetHealthInput{TargetGroupArn: group}))(t)
	for _, d := range out.TargetHealthDescriptions {
		got = append(got, fmt.Sprint(*d.Target.Id, " ", d.TargetHealth.State, " ", d.TargetHealth.Reason))
	}
	assert.Equal(t, got, []string{"i-1 healthy ", "i-2 unhealthy Target.Timeout"})
}

func TestEveryRouteThatAnswersGETAnswersHEAD(t *testing.T) {
	u := newUser(t)
	for _, route := range []string{
		"", "health", "rules", "faults", "calls", "state", "clock", "targets", "console/picture", "console/main.js",
	} {
		if r := u.send(http.MethodHead, "/_fakelb/"+route, ""); r.status != http.StatusOK {
			t.Errorf("HEAD %s: got status %d", route, r.status)
		}
	}
}
