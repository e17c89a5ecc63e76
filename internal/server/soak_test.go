package server_test

import (
	"flag"
	"fmt"
	"net/http"
	"runtime"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/fakelb/fakelb/internal/testkit"
)

var soakRounds = flag.Int("soak", 40, "how many rounds of calls, faults and a reset the soak test measures")

// soakRound has four new accounts make mixed calls at once under faults of their own, and then resets the server.
func (u *user) soakRound(round int) {
	var accounts sync.WaitGroup
	for i := range 4 {
		account := fmt.Sprintf("%010d%02d", round, i)
		u.admin(http.MethodPut, "faults?account="+account, script(
			"{sequence: [{disconnect: true, commit: true}, {truncate: true}, {error: {code: Throttling}}]}",
			"{throttle: {burst: 100, per_second: 100}}", "{match: {operation: Describe*}, stale: 1s, page_size: 1}",
		))
		own := u.in(account, testkit.Region)
		accounts.Go(func() {
			// The outcomes are the faults' to decide. What must not happen, the server logs as an error.
			for _, name := range []string{"a", "b", "c"} {
				_, _ = own.createClassic(name), own.describeClassics()
				_, _ = own.createIPSet(name, "192.0.2.0/24")
				_, _ = own.createWebACL(wafRule(name, 1))
				_ = own.deleteClassic("a")
			}
		})
	}
	accounts.Wait()
	u.createALB("web")
	u.createGroup(fmt.Sprint("g", round))
	u.send(http.MethodGet, "/metrics", "")
	u.Advance(time.Minute)
	u.admin(http.MethodDelete, "faults", "")
	u.admin(http.MethodDelete, "state", "")
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryAndGoroutinesStayFlat(t *testing.T) {
	u := newUser(t)
	atStart := goleak.IgnoreCurrent()
	// The journal is meant to grow, up to bounds that have their own tests.
	measure := func() int64 {
		u.admin(http.MethodDelete, "calls", "")
		u.config.HTTPClient.(*http.Client).CloseIdleConnections()
		goleak.VerifyNone(t, atStart)
		return liveHeap()
	}
	u.soakRound(0)
	warm := measure()
	for round := range *soakRounds {
		u.soakRound(1 + round)
	}
	grown := measure() - warm
	u.wantClassics()
	t.Logf("after %d calls the heap has grown by %d bytes from %d", u.lastCall().ID, grown, warm)
	if grown > 256<<10 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}
