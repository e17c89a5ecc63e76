package fault

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/script/yamlfile"
	"github.com/fakelb/fakelb/internal/store"
)

// Status is an armed fault with what it has done so far.
type Status struct {
	Fault
	// Matched counts the calls that reached the fault and met its Match, and Hits those that it fired on.
	Matched int `yaml:"matched"`
	Hits    int `yaml:"hits"`
	// Pending counts the hits that Times or Sequence plan and that have not happened, in the accounts whose calls have
	// matched. UsedUp says that the fault fires no more in any of those.
	Pending int  `yaml:"pending"`
	UsedUp  bool `yaml:"used_up"`
	// Effects names what the fault does.
	Effects []string `yaml:"effects"`
	// Unmet says how the fault falls short of its script, or is empty.
	Unmet string `yaml:"unmet,omitempty"`
}

// List returns the armed faults, in the order in which they are tried.
func (in *Injector) List(account string, now store.Clocks) []Status {
	in.mu.Lock()
	faults := in.armedFor(account)
	in.mu.Unlock()
	list := make([]Status, len(faults))
	for i, a := range faults {
		list[i] = a.status(now)
	}
	return list
}

func (a *armed) status(now store.Clocks) Status {
	a.mu.Lock()
	defer a.mu.Unlock()
	s := Status{Fault: a.Fault, Matched: a.matched, Hits: a.hits, UsedUp: true, Effects: namesOf(a.given()), Unmet: a.unmet()}
	if len(a.Sequence) > 0 {
		s.Effects = []string{"sequence"}
	}
	for account, run := range a.courses {
		// Times may be so large that the sum would overflow.
		s.Pending += min(max(a.planned()-run.hits, 0), math.MaxInt-s.Pending)
		s.UsedUp = s.UsedUp && a.usedUp(run, now.Now(account))
	}
	if len(a.courses) == 0 {
		s.Pending, s.UsedUp = max(a.planned()-a.mostHits, 0), a.planned() > 0 && a.mostHits >= a.planned()
	}
	return s
}

func (a *armed) unmet() string {
	fewest, laggard := a.mostHits, ""
	for account, run := range a.courses {
		if run.hits < fewest || run.hits == fewest && (laggard == "" || account < laggard) {
			fewest, laggard = run.hits, account
		}
	}
	isAmbient := func(e effect) bool { _, ok := e.(ambient); return ok }
	switch {
	case fewest < a.planned() && fewest < a.hits:
		return fmt.Sprintf("fired %d of %d times in %s", fewest, a.planned(), cmp.Or(laggard, "an account that was reset"))
	case fewest < a.planned():
		return fmt.Sprintf("fired %d of %d times", fewest, a.planned())
	case a.hits == 0 && a.Probability == nil && !slices.ContainsFunc(a.given(), isAmbient):
		return "never fired"
	default:
		return ""
	}
}

// ErrNoneArmed fails a verification that would otherwise pass for nothing.
var ErrNoneArmed = errors.New("there is nothing to verify: no faults are armed")

// Verify returns an error that names each fault which is Unmet, or ErrNoneArmed, or nil.
func Verify(faults []Status) error {
	if len(faults) == 0 {
		return ErrNoneArmed
	}
	var unmet []string
	for _, f := range faults {
		if f.Unmet != "" {
			unmet = append(unmet, strconv.Quote(f.Name)+" "+f.Unmet)
		}
	}
	if len(unmet) == 0 {
		return nil
	}
	return errors.New("the script was not used up: " + strings.Join(unmet, "; "))
}

// MarshalJSON writes the fault just as a script spells it, durations included.
func (s Status) MarshalJSON() ([]byte, error) {
	return yamlfile.Marshal(s)
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (s *Status) UnmarshalJSON(data []byte) error {
	return yamlfile.Unmarshal(data, s)
}
