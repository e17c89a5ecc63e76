package dataplane_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// The addresses of three targets.
const ipA, ipB, ipC = "10.0.1.1", "10.0.1.2", "10.0.1.3"

func TestWeightsSplitExactly(t *testing.T) {
	s := onLoopback(t)
	s.namedBackEnds(ipA, ipB)
	blue, green, empty := s.newGroup("blue", "HTTP", ipA), s.newGroup("green", "HTTP", ipB), s.newGroup("empty", "HTTP")
	listener := s.newListener(s.newALB(), 80, split(blue, 30, green, 10))
	s.newRule(listener, 1, path("/off"), split(blue, 0, green, 1))
	s.newRule(listener, 2, path("/half"), split(blue, 1, empty, 1))

	assert.Equal(t, s.tally(8, site), map[string]int{ipA: 6, ipB: 2})
	assert.Equal(t, s.tally(4, site+"/off"), map[string]int{ipB: 4})
	assert.Equal(t, []int{s.get(site + "/half").StatusCode, s.get(site + "/half").StatusCode}, []int{200, 503})
}

func TestUnhealthyTargetsGetTrafficOnlyIfTooFewAreHealthy(t *testing.T) {
	s := onLoopback(t)
	s.namedBackEnds(ipA, ipB, ipC)
	_, _, group := s.newSite(ipA, ipB, ipC)
	everyone := map[string]int{ipA: 2, ipB: 2, ipC: 2}
	assert.Equal(t, s.tally(6, site), everyone)

	s.setHealth(ipA, health.Unhealthy)
	assert.Equal(t, s.tally(6, site), map[string]int{ipB: 3, ipC: 3})
	s.setHealth(ipB, health.Unhealthy)
	assert.Equal(t, s.tally(6, site), map[string]int{ipC: 6})
	s.setHealth(ipC, health.Unhealthy)
	assert.Equal(t, s.tally(6, site), everyone)

	s.setHealth(ipC, "")
	s.set(group, "target_group_health.dns_failover.minimum_healthy_targets.percentage", "50")
	s.set(group, "target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage", "50")
	assert.Equal(t, s.tally(6, site), everyone)
}

func TestOneBackEndCanStandForAFleet(t *testing.T) {
	s := onLoopback(t)
	s.namedBackEnds(ipB)
	s.newSite(ipA, ipB, ipC)
	assert.Equal(t, s.tally(3, site), map[string]int{ipB: 3})
}

func TestLeastOutstandingRequestsAvoidsABusyTarget(t *testing.T) {
	s := onLoopback(t)
	busy := make(chan string, 1)
	for _, id := range []string{ipA, ipB} {
		s.backEnd(id, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/slow" {
				busy <- id
				<-r.Context().Done()
			}
			fmt.Fprint(w, id)
		})
	}
	_, _, group := s.newSite(ipA, ipB)
	s.set(group, "load_balancing.algorithm.type", "least_outstanding_requests")
	s.open().write("GET /slow HTTP/1.1\r\nHost: web.localhost\r\n\r\n")
	free := map[string]string{ipA: ipB, ipB: ipA}[<-busy]
	assert.Equal(t, s.tally(4, site), map[string]int{free: 4})
}

func TestTheBalancersCookieSticksUntilItExpires(t *testing.T) {
	s := onLoopback(t)
	s.namedBackEnds(ipA, ipB)
	_, _, group := s.newSite(ipA, ipB)
	s.set(group, "stickiness.enabled", "true")
	s.set(group, "stickiness.lb_cookie.duration_seconds", "600")

	first := s.get(site)
	assert.Equal(t, setCookies(first), "AWSALB=*; Expires=*; Path=/\nAWSALBCORS=*; Expires=*; Path=/; SameSite=None")
	assert.Equal(t, s.tally(4, site, first.cookies()), map[string]int{first.body: 4})
	assert.Equal(t, s.tally(4, site, "Cookie: AWSALB=unreadable"), map[string]int{ipA: 2, ipB: 2})

	s.advance(6 * time.Minute)
	renewed := s.get(site, first.cookies())
	s.advance(6 * time.Minute)
	assert.Equal(t, s.tally(4, site, first.cookies()), map[string]int{ipA: 2, ipB: 2})
	assert.Equal(t, s.tally(4, site, renewed.cookies()), map[string]int{first.body: 4})

	s.setHealth(first.body, health.Unhealthy)
	moved := s.get(site, renewed.cookies())
	s.setHealth(first.body, "")
	assert.Equal(t, moved.body == first.body, false)
	assert.Equal(t, s.tally(4, site, moved.cookies()), map[string]int{moved.body: 4})
}

func TestTheApplicationsCookieStartsStickiness(t *testing.T) {
	s := onLoopback(t)
	s.sessionBackEnds(ipA, ipB)
	_, _, group := s.newSite(ipA, ipB)
	s.set(group, "stickiness.app_cookie.cookie_name", "session")
	s.set(group, "stickiness.type", "app_cookie")
	s.set(group, "stickiness.enabled", "true")

	assert.Equal(t, setCookies(s.get(site)), "")
	login := s.get(site + "/login")
	assert.Equal(t, setCookies(login), "session=1; Max-Age=90; HttpOnly\nAWSALBAPP-0=*; Expires=*; Path=/")
	assert.Equal(t, s.tally(4, site, login.cookies()), map[string]int{login.body: 4})
	assert.Equal(t, s.tally(4, site, "Cookie: AWSALBAPP-0="+login.Cookies()[1].Value), map[string]int{ipA: 2, ipB: 2})
}

func TestGroupStickinessOverridesWeights(t *testing.T) {
	s := onLoopback(t)
	s.namedBackEnds(ipA, ipB)
	action := split(s.newGroup("blue", "HTTP", ipA), 1, s.newGroup("green", "HTTP", ipB), 1)
	action.ForwardConfig.TargetGroupStickinessConfig = &types.TargetGroupStickinessConfig{Enabled: new(true), DurationSeconds: new(int32(600))}
	s.newListener(s.newALB(), 80, action)

	first := s.get(site)
	assert.Equal(t, setCookies(first), "AWSALBTG=*; Expires=*; Path=/\nAWSALBTGCORS=*; Expires=*; Path=/; SameSite=None")
	assert.Equal(t, s.tally(4, site, first.cookies()), map[string]int{first.body: 4})
	s.advance(10 * time.Minute)
	assert.Equal(t, s.tally(4, site, first.cookies()), map[string]int{ipA: 2, ipB: 2})
}
