package modeltest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
)

const (
	turns        = 80
	restartEvery = 20
	// longestRun is how many consecutive steps a turn may take. A run rebuilds things together with what they need.
	longestRun = 16
	// strayChance is how often a step is given another resource than the one it names, or one that is gone.
	strayChance = 0.1
)

func TestRandomSequencesKeepTheAccountWhole(t *testing.T) {
	t.Parallel()
	w := &walk{
		account: newAccount(t, func(operation, object, reply) {}, testkit.OnDisk),
		dice:    newDice(t), surveySteps: readSteps(t, "survey"),
	}
	w.state = w.server.State()
	if gone := w.gone(w.survey()); len(gone) > 0 {
		t.Fatalf("the survey misses %v", gone)
	}
	resources, changes := readSteps(t, "resources"), readSteps(t, "changes")
	for turn := 1; turn <= turns**effort && !t.Failed(); turn++ {
		w.run(resources)
		w.run(changes)
		w.checkReferences()
		if turn%restartEvery == 0 {
			w.checkRestart()
		}
	}
	if t.Failed() {
		t.Fatalf("after these calls:\n%s", strings.Join(w.history[max(0, len(w.history)-4*longestRun):], "\n"))
	}
	t.Logf("%d calls, %d refused", len(w.history), w.refused)
	if w.refused < len(w.history)/5 || w.refused > len(w.history)*4/5 {
		t.Error("want a fifth of the calls accepted, and a fifth refused")
	}
}

// walk takes the steps of the files in testdata out of order.
type walk struct {
	*account
	dice
	surveySteps []step

	state   *store.Export // as of the last call
	history []string
	refused int
}

// run takes a few consecutive steps, and requires that those which are refused change nothing.
func (w *walk) run(steps []step) {
	first := w.IntN(len(steps))
	for i := range 1 + w.IntN(longestRun) {
		s, before := steps[(first+i)%len(steps)], w.state
		input := fill(s.Input, w.mostlyValueOf).(object)
		r := w.perform(s, input)
		w.history = append(w.history, fmt.Sprintf("%s %.300s accepted: %t", s.Call, fmt.Sprint(input), r.accepted))
		if w.state = w.server.State(); r.accepted {
			continue
		}
		if w.refused++; !reflect.DeepEqual(before, w.state) {
			w.t.Errorf("%s changed the state, though it was refused with %s:\n%s", s.Call, r.body, cmp.Diff(before, w.state))
		}
	}
}

func (w *walk) mostlyValueOf(name string) string {
	if others := w.saved.lookUp(w.members[name]); others != nil && w.chance(strayChance) {
		return pick(w.dice, others[max(0, len(others)-8):]...)
	}
	return w.valueOf(name)
}

// survey is an account as its APIs describe it.
type survey struct {
	// replies are keyed by call and input.
	replies  map[string]string
	existing vocabulary
}

var requestID = regexp.MustCompile(`<[rR]equestId>[^<]*`)

func (w *walk) survey() survey {
	found, listed := survey{map[string]string{}, vocabulary{}}, map[string][]string{"": {""}}
	for _, s := range w.surveySteps {
		for _, subject := range listed[s.Each] {
			r := w.send(w.operation(s.Call), fill(s.Input, func(string) string { return subject }).(object))
			found.replies[fmt.Sprint(s.Call, s.Input, subject)] = requestID.ReplaceAllString(string(r.body), "")
			for name, member := range s.Save {
				listed[name] = append(listed[name], r.values.lookUp(member)...)
				found.existing.add(member, r.values.lookUp(member)...)
			}
		}
	}
	return found
}

// gone returns the resources that were made once, and that a survey would list if they still existed.
func (w *walk) gone(s survey) (ids []string) {
	for member, existing := range s.existing {
		ids = append(ids, matching(w.saved.lookUp(member), func(id string) bool { return !slices.Contains(existing, id) })...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// checkReferences requires that no reply and no stored record names a resource that is gone.
func (w *walk) checkReferences() {
	s := w.survey()
	for _, id := range w.gone(s) {
		for call, text := range s.replies {
			if strings.Contains(text, id) {
				w.t.Errorf("%s is gone, but %s says: %s", id, call, text)
			}
		}
		for _, tables := range w.state.Accounts[testkit.Account] {
			w.checkRecords(tables, id)
		}
	}
}

func (w *walk) checkRecords(tables map[string]map[string]json.RawMessage, gone string) {
	for table, records := range tables {
		switch table {
		case "ec2/tombstones", "certificate/ledger": // their job is to remember what was deleted
			continue
		case "wafv2/associations": // ELB cannot reach WAF's tables, so WAF skips ended ones as it reads
			continue
		}
		for key, record := range records {
			if strings.Contains(key, gone) || bytes.Contains(record, []byte(gone)) {
				w.t.Errorf("%s is gone, but %s holds %s: %s", gone, table, key, record)
			}
		}
	}
}

func (w *walk) checkRestart() {
	described := w.survey()
	w.server.Restart()
	if diff := cmp.Diff(described.replies, w.survey().replies) + cmp.Diff(w.state, w.server.State()); diff != "" {
		w.t.Errorf("the reopened database differs:\n%s", diff)
	}
}
