package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// series returns fakelb's own lines of /metrics.
func (u *user) series() (lines []string) {
	u.t.Helper()
	for line := range strings.Lines(u.send(http.MethodGet, "/metrics", "").body) {
		if strings.HasPrefix(line, "fakelb_") {
			lines = append(lines, line)
		}
	}
	return lines
}

func TestMetricsCountCallsRefusalsFaultsAndResources(t *testing.T) {
	for name, options := range map[string][]testkit.Option{"in memory": nil, "on disk": {testkit.OnDisk}} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, options...)
			u.arm("{match: {region: " + testkit.Region + "}, times: 1, delay: 1ms, error: {code: Throttling}}")
			assert.Equal(t, outcomes(2, func() error { return u.createClassic("web") }), []string{"Throttling", "ok"})
			u.must(u.in(otherAccount, "eu-west-1").createClassic("web"))
			assert.Equal(t, outcome(u.describeClassics("api")), "LoadBalancerNotFound")

			assert.Contains(t, strings.Join(u.series(), ""),
				`fakelb_calls_total{operation="CreateLoadBalancer",result="ok",service="elb"} 2`,
				`fakelb_calls_total{operation="CreateLoadBalancer",result="fault",service="elb"} 1`,
				`fakelb_calls_total{operation="DescribeLoadBalancers",result="refused",service="elb"} 1`,
				`fakelb_call_duration_seconds_count{operation="CreateLoadBalancer",service="elb"} 3`,
				`fakelb_refusals_total{rule="elb.load-balancer.not-found"} 1`,
				`fakelb_faults_fired_total{effect="delay",service="elb"} 1`,
				`fakelb_faults_fired_total{effect="error",service="elb"} 1`,
				`fakelb_resources{type="elb/load-balancers"} 2`,
				`fakelb_resources{type="wafv2/web-acls"} 0`,
			)
		})
	}
}

func TestNothingThatAClientSendsBecomesALabel(t *testing.T) {
	u := newUser(t)
	pester := func(n int) {
		word := fmt.Sprint("invented", n)
		u.arm("{name: " + word + ", match: {operation: DescribeLoadBalancers}, error: {code: " + word + "}}")
		assert.Equal(t, outcome(u.in(fmt.Sprintf("%012d", n), word).describeClassics(word)), word)
		u.send(http.MethodPost, "/", "Version=2012-06-01&Action="+word)
		u.send(http.MethodPost, "/", "Action=Describe&Version="+word)
		u.send(http.MethodPost, "/", "{}", "X-Amz-Target", word+"."+word)
		u.send(http.MethodGet, "/"+word, "", signedAs(word)...)
	}
	pester(0)
	few := len(u.series())
	for n := range 20 {
		pester(n)
	}
	assert.Equal(t, len(u.series()), few)
	assert.Lacks(t, strings.Join(u.series(), ""), "invented")
}
