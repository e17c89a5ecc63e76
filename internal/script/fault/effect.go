package fault

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/base/list"
)

// Effect is what happens to a call. It is also the one table of effects: each line is a struct of a script's keys that
// implements effect, in a file of its own. They are checked, applied and listed in this order.
type Effect struct {
	ErrorEffect
	DisconnectEffect
	TruncateEffect
	DelayEffect
	ThrottleEffect
	CommitEffect
	StaleEffect
	PageSizeEffect
	ConflictEffect
	ProvisionEffect
	PassEffect
}

// effect is one line of Effect. Its zero value is its absence, and is neither checked nor applied.
type effect interface {
	// name labels the effect in lists and metrics. It is empty for a key that only modifies other effects.
	name() string
	// check reports what is wrong with the settings.
	check(in checking) error
	// apply notes in f what is to happen. It runs under the fault's lock, and leaves slow work to f's hooks.
	apply(f *Firing)
}

// ambient is an effect that sets the weather rather than scripts an event, so a good run may never meet it.
type ambient interface {
	ambient()
}

// gated is an effect that lets some of its fault's calls by.
type gated interface {
	// newGate returns the judge of whether to fire, for one account. It runs under the fault's lock.
	newGate() func(Call) bool
}

// random is an effect that may draw from the Firing's generator.
type random interface {
	draws() bool
}

// checking is where an effect stands in a script.
type checking struct {
	// beside is the whole Effect, and step says whether that is one of a sequence.
	beside *Effect
	step   bool
	// reached are the operations that the fault's Match can select.
	reached []reach
}

func (in checking) reaches(want func(reach) bool) bool {
	return slices.ContainsFunc(in.reached, want)
}

// lines returns the effects that e has, or if all is set the whole table.
func (e *Effect) lines(all bool) (effects []effect) {
	for _, line := range reflect.ValueOf(e).Elem().Fields() {
		if all || !line.IsZero() {
			effects = append(effects, line.Interface().(effect))
		}
	}
	return effects
}

func (e *Effect) given() []effect {
	return e.lines(false)
}

func namesOf(effects []effect) []string {
	return slices.DeleteFunc(list.Map(effects, effect.name), func(name string) bool { return name == "" })
}

func (e *Effect) checkGiven(reached []reach, step bool) (err error) {
	given := e.given()
	if len(given) == 0 {
		names := namesOf(e.lines(true))
		return fmt.Errorf("no effect is given: %s or %s", strings.Join(names[:len(names)-1], ", "), names[len(names)-1])
	}
	for _, each := range given {
		err = cmp.Or(err, each.check(checking{beside: e, step: step, reached: reached}))
	}
	return err
}
