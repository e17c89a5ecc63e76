package journal

import (
	"fmt"
	"runtime"
	"testing"
	"testing/synctest"
	"time"
)

const (
	busy  = "111111111111"
	quiet = "222222222222"
)

func accountID(i int) string {
	return fmt.Sprintf("%012d", i)
}

// addCalls adds n calls with inputs of a size.
func (j *Journal) addCalls(account string, n, size int) {
	input := make([]byte, size)
	for range n {
		j.Add(Entry{Account: account, Input: input}, nil)
	}
}

func (j *Journal) wantWhole(t *testing.T, account string, calls int) {
	t.Helper()
	if got := j.List(Filter{Account: account}); len(got.Calls) != calls || got.Dropped != 0 {
		t.Errorf("account %s has %d of its %d calls, and %d dropped", account, len(got.Calls), calls, got.Dropped)
	}
}

func TestBusyAccountsLeaveAQuietOneItsCalls(t *testing.T) {
	for name, tc := range map[string]struct{ accounts, calls, size int }{
		"many small calls":          {1, 3 * MaxEntries, 10},
		"a few huge calls":          {1, 34, 1 << 20},
		"a call beyond all room":    {1, 2, MaxBytes + 1},
		"many accounts, small ones": {8, MaxEntries, 10},
		"many accounts, huge ones":  {50, 5, 1 << 20},
	} {
		t.Run(name, func(t *testing.T) {
			var j Journal
			j.addCalls(quiet, 100, 1000)
			for i := range tc.accounts {
				j.addCalls(accountID(i), tc.calls, tc.size)
			}
			j.wantWhole(t, quiet, 100)
			all := j.List(Filter{})
			if all.Dropped == 0 || int64(len(all.Calls))+all.Dropped != all.LastCall || all.Calls[len(all.Calls)-1].ID != all.LastCall {
				t.Errorf("got %d calls and %d dropped of %d", len(all.Calls), all.Dropped, all.LastCall)
			}
			if j.addCalls(quiet, 1, 0); j.room.bytes > MaxBytes {
				t.Errorf("the journal holds %d bytes", j.room.bytes)
			}
		})
	}
}

func TestTestsThatAreOverMakeWayForOneThatRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j Journal
		for i := range 2000 {
			j.addCalls(accountID(i), 10, 1000)
		}
		j.addCalls(quiet, 100, 1000) // more than an equal share
		j.wantWhole(t, quiet, 100)

		time.Sleep(idleAfter)
		j.addCalls(busy, 2000, 1000)
		j.wantWhole(t, busy, 2000)

		j.addCalls(busy, 100, 1<<20) // but a flood does not get all the room
		j.wantWhole(t, quiet, 100)
	})
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAnAccountWithOneCallCostsLittle(t *testing.T) {
	const accounts = 10_000
	var j Journal
	before := liveHeap()
	for i := range accounts {
		j.addCalls(accountID(i), 1, 2)
	}
	if each := (liveHeap() - before) / accounts; each > j.room.bytes/accounts {
		t.Errorf("an account takes %d bytes, and is charged %d", each, j.room.bytes/accounts)
	}
	j.addCalls(busy, 2*MaxEntries, 2000)
	j.wantWhole(t, accountID(0), 1)
}
