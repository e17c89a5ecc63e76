package journal

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// randomCalls returns calls that are a second apart.
func randomCalls(random *rand.Rand, n, accounts, operations int) []Entry {
	calls := make([]Entry, n)
	for i := range calls {
		calls[i] = Entry{
			ID: int64(i + 1), Time: start.Add(time.Duration(i) * time.Second), Account: strconv.Itoa(random.IntN(accounts)),
			Service: strconv.Itoa(random.IntN(2)), Operation: strconv.Itoa(random.IntN(operations)), Status: 200 * random.IntN(2),
		}
	}
	return calls
}

// randomFilter returns a filter that is made of the parts of one of calls, and how many of them it selects.
func randomFilter(random *rand.Rand, calls []Entry) (f Filter, selected int64) {
	e := calls[random.IntN(len(calls))]
	for _, set := range []func(){
		func() { f.Account = e.Account }, func() { f.Service = e.Service }, func() { f.Operation = e.Operation },
		func() { f.Errors = true }, func() { f.AfterID = e.ID }, func() { f.NotBefore = e.Time },
	} {
		if random.IntN(2) == 0 {
			set()
		}
	}
	for i := range calls {
		if (f.Account == "" || f.Account == calls[i].Account) && f.selects(&calls[i]) {
			selected++
		}
	}
	return f, selected
}

func TestEachMatchingCallIsListedOrCountedAsDropped(t *testing.T) {
	var j Journal
	random, input := rand.New(rand.NewPCG(1, 1)), make([]byte, MaxBytes/100)
	calls := randomCalls(random, 1000, 3, 3)
	for _, e := range calls {
		e.Input = input[:random.IntN(len(input))]
		j.Add(e, nil)
	}
	for range 200 {
		f, want := randomFilter(random, calls)
		if got := j.List(f); int64(len(got.Calls))+got.Dropped != want {
			t.Fatalf("%+v: got %d calls and %d dropped, want %d in all", f, len(got.Calls), got.Dropped, want)
		}
	}
	all := j.List(Filter{}).Dropped
	for id, want := range map[int64]int64{math.MinInt64: all, math.MaxInt64: 0} {
		if got := j.List(Filter{AfterID: id}).Dropped; got != want {
			t.Errorf("after %d: got %d dropped, want %d", id, got, want)
		}
	}

	own := j.List(Filter{Account: "0"}).Dropped
	if j.Clear("0"); j.List(Filter{Account: "0"}).Dropped != 0 || j.List(Filter{}).Dropped != all-own {
		t.Error("clearing an account did not forget just its own dropped calls")
	}
	if j.Clear(""); j.List(Filter{}).Dropped != 0 {
		t.Error("cleared calls count as dropped")
	}
}

func TestBeyondItsBoundsTheCountOfDroppedCallsIsNeverTooLow(t *testing.T) {
	for name, tc := range map[string]struct{ calls, accounts, operations int }{
		"calls":      {maxMoments + 100, 2, 2},
		"operations": {20 * maxKinds, 2, maxKinds},
		"kinds":      {2 * maxTallies, 1000, 20},
		"accounts":   {2 * maxTallies, math.MaxInt32, 1},
	} {
		t.Run(name, func(t *testing.T) {
			var d dropped
			random := rand.New(rand.NewPCG(1, 1))
			calls := randomCalls(random, tc.calls, tc.accounts, tc.operations)
			for i := range calls {
				d.add(&calls[i])
			}
			tallies, moments := 0, 0
			for _, own := range d.byAccount {
				for _, each := range own {
					tallies, moments = tallies+1, moments+len(each.recent)
				}
			}
			if tallies != d.tallies || tallies > min(maxTallies, tc.accounts*maxKinds) || moments != d.moments || moments > maxMoments {
				t.Errorf("got %d tallies and %d moments, counted as %d and %d", tallies, moments, d.tallies, d.moments)
			}
			for range 10 {
				if f, want := randomFilter(random, calls); d.count(&f) < want {
					t.Errorf("%+v: got %d, want at least %d", f, d.count(&f), want)
				}
			}
			if all, strangers := d.count(&Filter{}), d.count(&Filter{Account: quiet}); all != int64(tc.calls) || strangers != 0 {
				t.Errorf("got %d in all, and %d for an account that made no call", all, strangers)
			}
		})
	}
}
