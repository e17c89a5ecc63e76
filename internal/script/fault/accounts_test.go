package fault_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func accountID(i int) string {
	return fmt.Sprintf("%012d", i)
}

// callIn returns the n-th call of an account, whose calls are a second apart.
func callIn(account string, n int) *fault.Call {
	c := callOf("elb", "DescribeTags")
	c.Account, c.Clocks.Wall = account, start.Add(time.Duration(n)*time.Second)
	return c
}

func describe(f *fault.Firing) string {
	if f == nil {
		return ""
	}
	return fmt.Sprint(f.Name, f.Effects, f.Wait)
}

func TestEachAccountGetsTheSameFaultsWhateverTheOthersDo(t *testing.T) {
	for _, faults := range []string{
		"{probability: 0.5, disconnect: true}",
		"{jitter: 1s}",
		"{times: 3, disconnect: true}",
		"{after: 3, disconnect: true}",
		"{for: 5s, disconnect: true}",
		"{sequence: [{disconnect: true}, {jitter: 1s}, {truncate: true}]}",
		"{throttle: {burst: 2, per_second: 0.5}}",
		"{match: {account: '0000*'}, after: 1, times: 4, probability: 0.5, jitter: 1s}, {probability: 0.5, for: 9s, truncate: true}",
	} {
		const calls = 20
		script := "{seed: 7, faults: [" + faults + "]}"
		alone, want := armed(t, script), make([]string, calls)
		for n := range want {
			want[n] = describe(alone.Decide(callIn(accountID(0), n)))
		}

		shared, random, got := armed(t, script), rand.New(rand.NewPCG(1, 1)), make([][]string, 4)
		for range 50 * calls {
			if i := random.IntN(len(got)); len(got[i]) < calls { // and each starts at a time of its own
				got[i] = append(got[i], describe(shared.Decide(callIn(accountID(i), 100*i+len(got[i])))))
			}
		}
		assert.Equal(t, got, [][]string{want, want, want, want})
	}
}

func TestAFaultForAllIsVerifiedInEachAccountThatMetIt(t *testing.T) {
	injector := armed(t, "faults: [{name: twice, times: 2, disconnect: true}]")
	wantAfter := func(account string, hits, pending int, unmet string) {
		t.Helper()
		injector.Decide(callIn(account, 0))
		got := injector.List("", store.Clocks{})[0]
		assert.Equal(t, []any{got.Hits, got.Pending, got.UsedUp, got.Unmet}, []any{hits, pending, pending == 0, unmet})
	}
	first, second := accountID(1), accountID(2)
	wantAfter(first, 1, 1, "fired 1 of 2 times")
	wantAfter(second, 2, 2, "fired 1 of 2 times in "+first)
	wantAfter(first, 3, 1, "fired 1 of 2 times in "+second)
	wantAfter(second, 4, 0, "")
	wantAfter(second, 4, 0, "")

	injector.Forget(first)
	injector.Forget(second)
	assert.NoError(t, fault.Verify(injector.List("", store.Clocks{})))
	wantAfter(first, 5, 1, "fired 1 of 2 times in "+first)
}

func TestTheOrderOfFaultsHoldsAsTheyComeAndGo(t *testing.T) {
	mine := accountID(1)
	injector := armed(t, "faults: [{name: a, times: 1, pass: true}, {name: b, match: {account: '"+mine+"'}, times: 1, pass: true}]")
	once := func(name string) *fault.Script {
		return &fault.Script{Faults: []fault.Fault{{Name: name, Times: new(1)}}}
	}
	wantNext := func(names ...string) {
		t.Helper()
		var got []string
		for f := injector.Decide(callIn(mine, 0)); f != nil; f = injector.Decide(callIn(mine, 0)) {
			got = append(got, f.Name)
		}
		assert.Equal(t, got, names)
	}
	wantNext("a", "b")
	assert.NoError(t, injector.Append("", once("c")))
	assert.NoError(t, injector.Append(mine, once("d")))
	wantNext("d", "c")
	assert.NoError(t, injector.Append("", once("e")))
	wantNext("e")
	assert.NoError(t, injector.Replace(mine, once("f")))
	wantNext("f")
}

func TestEachAccountHasALimitOfItsOwn(t *testing.T) {
	var injector fault.Injector
	full, one := &fault.Script{Faults: make([]fault.Fault, fault.MaxFaults)}, &fault.Script{Faults: make([]fault.Fault, 1)}
	assert.NoError(t, injector.Replace("", full))
	for i := range 9 {
		assert.NoError(t, injector.Replace(accountID(i), full))
	}
	for account, want := range map[string]string{
		"":           "at most 10000 faults can be armed for all accounts",
		accountID(0): "at most 10000 faults can be armed for account " + accountID(0),
		accountID(9): "has the most, 10000, which `fakelb faults clear --account 0000",
	} {
		assert.Contains(t, fmt.Sprint(injector.Append(account, one)), want)
	}
	assert.NoError(t, injector.Replace(accountID(0), one))
	assert.NoError(t, injector.Append(accountID(9), one))
	assert.NoError(t, injector.Replace("", full))
	assert.Equal(t, len(injector.List(accountID(9), store.Clocks{})), 0)
}

func memory() (live, allocated int) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc), int(stats.TotalAlloc)
}

func TestTheFaultsOfOthersCostAnAccountNothing(t *testing.T) {
	injector, one := armed(t, "faults: [{pass: true}]"), &fault.Script{Faults: make([]fault.Fault, 1)}
	for i := range fault.MaxFaults {
		assert.NoError(t, injector.Append(accountID(i), one))
	}
	_, before := memory()
	const account = "111122223333"
	assert.NoError(t, injector.Replace(account, one))
	injector.Decide(callIn(account, 0))
	injector.List(account, store.Clocks{})
	assert.NoError(t, injector.Replace(account, &fault.Script{}))
	if _, after := memory(); after-before > 4*fault.MaxFaults {
		t.Errorf("arming, a call, listing and clearing allocated %d bytes", after-before)
	}
}

func TestWhatAFaultRemembersOfAnAccountIsSmall(t *testing.T) {
	const accounts = 5000
	injector := armed(t, "faults: [{times: 9, throttle: {burst: 9, per_second: 0}}]")
	before, _ := memory()
	for i := range accounts {
		injector.Decide(callIn(accountID(i), 0))
	}
	if after, _ := memory(); after-before > 600*accounts {
		t.Errorf("an account takes %d bytes", (after-before)/accounts)
	}
	runtime.KeepAlive(injector)
}
