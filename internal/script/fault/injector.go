package fault

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/store"
)

var errTooMany = fmt.Errorf("at most %d faults can be armed", MaxFaults)

// Injector holds the armed faults of a server. The zero value has none. It is safe for concurrent use.
//
// A method's account, unless it is empty, confines it to the faults that are limited to that account.
type Injector struct {
	mu     sync.Mutex
	faults []*armed
}

type armed struct {
	Fault
	random *rand.Rand
	gates  []func(Call) bool

	matched, hits int
	firstHit      store.Clocks
}

// Replace arms a checked script in place of the present faults.
func (in *Injector) Replace(account string, s *Script) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.arm(slices.DeleteFunc(slices.Clone(in.faults), func(a *armed) bool { return a.belongsTo(account) }), account, s)
}

// Append arms a checked script after the present faults.
func (in *Injector) Append(account string, s *Script) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.arm(in.faults, account, s)
}

func (in *Injector) arm(kept []*armed, account string, s *Script) error {
	if len(kept)+len(s.Faults) > MaxFaults {
		return errTooMany
	}
	siblings := 0
	for _, a := range kept {
		if a.belongsTo(account) {
			siblings++
		}
	}
	added := make([]*armed, len(s.Faults))
	for i, f := range s.Faults {
		f.Name = cmp.Or(f.Name, "fault-"+strconv.Itoa(siblings+i+1))
		if account != "" {
			if !f.Match.Account.allow(account) {
				return fmt.Errorf("fault %q is for another account than %s", f.Name, account)
			}
			f.Match.Account = Globs{account}
		}
		// A generator of its own keeps each fault's draws apart from the calls that other faults see.
		added[i] = &armed{Fault: f, random: rand.New(rand.NewPCG(uint64(s.Seed), uint64(i)))}
		for _, e := range f.given() {
			if g, ok := e.(gated); ok {
				added[i].gates = append(added[i].gates, g.newGate())
			}
		}
	}
	// Faults armed for one account go before those for all, or a server-wide script would hide a test's own.
	at := len(kept)
	if account != "" {
		for at > 0 && !kept[at-1].belongsTo(account) {
			at--
		}
	}
	in.faults = slices.Concat(kept[:at], added, kept[at:])
	return nil
}

// Decide returns what is to go wrong with a call, or nil. A fault that lets the call by leaves it to the next.
func (in *Injector) Decide(c *Call) *Firing {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, a := range in.faults {
		if !a.usedUp(c.Account, c.Clocks) && a.Match.matches(c) && a.strikes(c) {
			return a.fire(c)
		}
	}
	return nil
}

func (a *armed) belongsTo(account string) bool {
	return account == "" || a.owner() == account
}

// owner returns the one account that the fault is limited to, or "".
func (a *armed) owner() string {
	if len(a.Match.Account) == 1 && accounts.IsID(a.Match.Account[0]) {
		return a.Match.Account[0]
	}
	return ""
}

// planned returns how often the fault is to fire, or 0 for no set number.
func (a *armed) planned() int {
	if a.Times != nil {
		return *a.Times
	}
	return len(a.Sequence)
}

// usedUp goes by the clock of account, so that a test which advances its own ends a fault for itself alone.
func (a *armed) usedUp(account string, now store.Clocks) bool {
	return a.planned() > 0 && a.hits >= a.planned() || a.For > 0 && a.hits > 0 && now.Since(a.firstHit, account) >= a.For
}

func (a *armed) strikes(c *Call) bool {
	a.matched++
	switch {
	case a.matched <= a.After:
		return false
	case a.Probability != nil && a.random.Float64() >= *a.Probability:
		return false
	default:
		return !slices.ContainsFunc(a.gates, func(fires func(Call) bool) bool { return !fires(*c) })
	}
}

func (a *armed) fire(c *Call) *Firing {
	effect := &a.Effect
	if len(a.Sequence) > 0 {
		effect = &a.Sequence[a.hits]
	}
	given := effect.given()
	firing := &Firing{Name: a.Name, Effects: namesOf(given), call: *c, random: a.random}
	for _, e := range given {
		e.apply(firing)
	}
	if a.hits++; a.hits == 1 {
		a.firstHit = c.Clocks
	}
	return firing
}
