package fault

import (
	"errors"
	"fmt"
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
	// Pending counts the hits that Times or Sequence plan and that have not happened.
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
	defer in.mu.Unlock()
	list := []Status{}
	for _, a := range in.faults {
		if !a.belongsTo(account) {
			continue
		}
		s := Status{
			Fault: a.Fault, Matched: a.matched, Hits: a.hits, Pending: max(a.planned()-a.hits, 0), UsedUp: a.usedUp(a.owner(), now),
			Effects: namesOf(a.given()), Unmet: a.unmet(),
		}
		if len(a.Sequence) > 0 {
			s.Effects = []string{"sequence"}
		}
		list = append(list, s)
	}
	return list
}

func (a *armed) unmet() string {
	isAmbient := func(e effect) bool { _, ok := e.(ambient); return ok }
	switch {
	case a.hits < a.planned():
		return fmt.Sprintf("fired %d of %d times", a.hits, a.planned())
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
