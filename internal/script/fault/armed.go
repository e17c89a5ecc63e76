package fault

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// armed is a fault on a server. It runs its course in each account apart, so that no account's calls change what another gets.
type armed struct {
	Fault
	// start is the generator that each account begins with. It is the fault's own, which keeps its draws apart from the
	// calls that other faults see.
	start rand.PCG
	// remembers says whether what the fault does to a call depends on the calls before it.
	remembers bool
	disarmed  chan struct{}

	// Faults are tried by rank, and then in the order in which they were armed.
	rank, serial int
	forAll       bool

	mu      sync.Mutex
	courses map[string]*course // by account, if the fault remembers
	// matched and hits count over all accounts, and mostHits in any one. They include the forgotten.
	matched, hits, mostHits int
}

// course is how far a fault has come in one account.
type course struct {
	matched, hits int
	firstHit      time.Time // by the account's clock
	random        rand.PCG
	gates         []func(Call) bool
}

func newArmed(f Fault, seed int64, position int) *armed {
	a := &armed{Fault: f, start: *rand.NewPCG(uint64(seed), uint64(position)), disarmed: make(chan struct{})}
	a.remembers = f.After > 0 || a.planned() > 0 || f.Probability != nil || f.For > 0 || slices.ContainsFunc(f.given(), remembers)
	return a
}

func remembers(e effect) bool {
	_, isGated := e.(gated)
	r, isRandom := e.(random)
	return isGated || isRandom && r.draws()
}

func inOrder(a, b *armed) int {
	return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.serial, b.serial))
}

// planned returns how often the fault is to fire in an account, or 0 for no set number.
func (a *armed) planned() int {
	if a.Times != nil {
		return *a.Times
	}
	return len(a.Sequence)
}

// try returns nil if the fault lets a matching call by.
func (a *armed) try(c *Call) *Firing {
	a.mu.Lock()
	defer a.mu.Unlock()
	run := a.courseIn(c.Account)
	if a.usedUp(run, c.Clocks.Now(c.Account)) {
		return nil
	}
	a.matched++
	run.matched++
	switch {
	case run.matched <= a.After:
	case a.Probability != nil && rand.New(&run.random).Float64() >= *a.Probability:
	case slices.ContainsFunc(run.gates, func(fires func(Call) bool) bool { return !fires(*c) }):
	default:
		return a.fire(run, c)
	}
	return nil
}

func (a *armed) courseIn(account string) *course {
	if run, ok := a.courses[account]; ok {
		return run
	}
	run := &course{random: a.start}
	if !a.remembers {
		return run
	}
	for _, e := range a.given() {
		if g, ok := e.(gated); ok {
			run.gates = append(run.gates, g.newGate())
		}
	}
	if a.courses == nil {
		a.courses = map[string]*course{}
	}
	a.courses[account] = run
	return run
}

func (a *armed) usedUp(run *course, now time.Time) bool {
	return a.planned() > 0 && run.hits >= a.planned() || a.For > 0 && run.hits > 0 && now.Sub(run.firstHit) >= a.For
}

func (a *armed) fire(run *course, c *Call) *Firing {
	effect := &a.Effect
	if len(a.Sequence) > 0 {
		effect = &a.Sequence[run.hits]
	}
	given := effect.given()
	firing := &Firing{Name: a.Name, Effects: namesOf(given), call: *c, random: rand.New(&run.random), disarmed: a.disarmed}
	for _, e := range given {
		e.apply(firing)
	}
	if run.hits++; run.hits == 1 {
		run.firstHit = c.Clocks.Now(c.Account)
	}
	a.hits, a.mostHits = a.hits+1, max(a.mostHits, run.hits)
	return firing
}

func (a *armed) forget(account string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.courses, account)
}
