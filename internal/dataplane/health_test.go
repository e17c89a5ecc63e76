package dataplane_test

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestHealthFollowsTheThresholds(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stage) {
		var status atomic.Int32
		status.Store(200)
		s.backEnd(ipA, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) })
		_, _, group := s.newSite(ipA)
		read := func() string { return s.health(group) }
		assert.Equal(t, read(), "healthy")

		status.Store(500)
		takes(t, 2*30*time.Second, func() {
			s.watch("unhealthy Target.ResponseCodeMismatch Health checks failed with these codes: [500]", read)
		})
		status.Store(200)
		takes(t, 5*30*time.Second, func() { s.watch("healthy", read) })
	})
}

// watch waits, in a bubble, for up to ten minutes until read returns want.
func (s *stage) watch(want string, read func() string) {
	s.t.Helper()
	for start := time.Now(); read() != want; time.Sleep(400 * time.Millisecond) {
		if time.Since(start) > 10*time.Minute {
			s.t.Fatalf("still %q, want %q", read(), want)
		}
	}
}

func TestASilentTargetFailsItsChecks(t *testing.T) {
	inBubble(t, func(_ *testing.T, s *stage) {
		s.backEnd(ipA, hangAt("/"))
		group := s.newGroup("web", "HTTP", ipA)
		s.newListener(s.newALB(), 80, forward(group))
		s.watch("unhealthy Target.Timeout Request timed out", func() string { return s.health(group) })
	})
}

func TestTrafficLeavesATargetThatDies(t *testing.T) {
	s := onLoopback(t)
	stops := s.namedBackEnds(ipA, ipB)
	_, _, group := s.newSite(ipA, ipB)
	stops[0]()
	s.awaitHealth(group, "unhealthy Target.FailedHealthChecks Health checks failed, healthy")
	assert.Equal(t, s.tally(4, site), map[string]int{ipB: 4})

	s.namedBackEnds(ipA)
	s.awaitHealth(group, "healthy, healthy")
	assert.Equal(t, s.tally(4, site), map[string]int{ipA: 2, ipB: 2})
}

func TestChecksGoToTheirOwnPortAndPath(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stage) {
		probes := make(chan string, 1)
		s.backEnd(ipA+":9000", func(_ http.ResponseWriter, r *http.Request) { probes <- r.Host + r.RequestURI + " " + r.UserAgent() })
		group := s.createGroup(elbv2.CreateTargetGroupInput{
			Name: new("web"), Protocol: "HTTP", HealthCheckPort: new("9000"), HealthCheckPath: new("/ping?deep"),
		}, ipA)
		time.Sleep(time.Minute)
		assert.Equal(t, s.dials(), nil) // nothing uses the group yet

		s.forwardAll(s.newALB(), 80, group)
		assert.Equal(t, <-probes, ipA+":9000/ping?deep ELB-HealthChecker/2.0")
	})
}

func TestATCPCheckOnlyConnects(t *testing.T) {
	s := onLoopback(t)
	l := s.listen(ipA)
	group := s.newDatabase(ipA)
	assert.Equal(t, s.health(group), "healthy")
	s.network.shut(l)
	s.awaitHealth(group, "unhealthy Target.FailedHealthChecks Health checks failed")
}

func TestHealthSetByHandWinsUntilAReset(t *testing.T) {
	s := onLoopback(t)
	s.namedBackEnds(ipA)
	_, _, group := s.newSite(ipA)
	s.mergeTargets(targets.Entries{Health: []targets.Override{{
		Selector: targets.Selector{ID: ipA}, Group: "web",
		Verdict: health.Verdict{State: health.Unhealthy, Reason: "Target.Timeout", Description: "Too slow"},
	}}})
	assert.Equal(t, s.health(group), "unhealthy Target.Timeout Too slow")

	assert.Equal(t, s.admin(http.MethodDelete, "state", nil).Code < 300, true)
	_, _, group = s.newSite(ipA)
	assert.Equal(t, s.health(group), "healthy")
	assert.Equal(t, s.get(site).body, ipA)
}
