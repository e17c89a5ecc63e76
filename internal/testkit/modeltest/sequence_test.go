package modeltest

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fakelb/fakelb/internal/testkit"
)

const (
	turns        = 80
	restartEvery = 20
	// longestRun is how many consecutive steps a turn may take. A run rebuilds things together with what they need.
	longestRun = 16
	// wrongResourceChance is how often a step is given another resource than the one it names, or one that is gone.
	wrongResourceChance = 0.1
)

func TestRandomSequencesKeepTheAccountWhole(t *testing.T) {
	t.Parallel()
	q := &sequence{
		account: newAccount(t, func(operation, object, reply) {}, testkit.OnDisk),
		random:  newRandom(t), inventorySteps: readSteps(t, "inventory"),
	}
	q.state = q.server.Export()
	if gone := q.gone(q.inventory()); len(gone) > 0 {
		t.Fatalf("the inventory misses %v", gone)
	}
	resources, changes := readSteps(t, "resources"), readSteps(t, "changes")
	for turn := 1; turn <= turns**effort && !t.Failed(); turn++ {
		q.run(resources)
		q.run(changes)
		q.checkReferences()
		q.checkRoundTrip()
		if turn%restartEvery == 0 {
			q.checkRestart()
		}
	}
	if t.Failed() {
		t.Fatalf("after these calls:\n%s", strings.Join(q.history[max(0, len(q.history)-4*longestRun):], "\n"))
	}
	t.Logf("%d calls, %d refused", len(q.history), q.refused)
	if q.refused < len(q.history)/5 || q.refused > len(q.history)*4/5 {
		t.Error("want a fifth of the calls accepted, and a fifth refused")
	}
}

// sequence takes the steps of the files in testdata out of order.
type sequence struct {
	*account
	random
	inventorySteps []step

	state   []byte // an export, as of the last call
	history []string
	refused int
}

// run takes a few consecutive steps, and requires that those which are refused change nothing.
func (q *sequence) run(steps []step) {
	first := q.IntN(len(steps))
	for i := range 1 + q.IntN(longestRun) {
		s, before := steps[(first+i)%len(steps)], q.state
		input := fill(s.Input, q.mostlyValueOf).(object)
		r := q.perform(s, input)
		q.history = append(q.history, fmt.Sprintf("%s %.300s accepted: %t", s.Call, fmt.Sprint(input), r.accepted))
		if q.state = q.server.Export(); r.accepted {
			continue
		}
		if q.refused++; !bytes.Equal(before, q.state) {
			q.t.Errorf("%s changed the state, though it was refused with %s:\n%s", s.Call, r.body, cmp.Diff(before, q.state))
		}
	}
}

func (q *sequence) mostlyValueOf(name string) string {
	if others := q.saved.lookUp(q.members[name]); others != nil && q.chance(wrongResourceChance) {
		return pick(q.random, others[max(0, len(others)-8):]...)
	}
	return q.valueOf(name)
}

// inventory is an account as its APIs describe it.
type inventory struct {
	// replies are keyed by call and input.
	replies  map[string]string
	existing memberValues
}

var requestID = regexp.MustCompile(`<[rR]equestId>[^<]*`)

func (q *sequence) inventory() inventory {
	found, listed := inventory{map[string]string{}, memberValues{}}, map[string][]string{"": {""}}
	for _, s := range q.inventorySteps {
		for _, subject := range listed[s.Each] {
			r := q.send(q.operation(s.Call), fill(s.Input, func(string) string { return subject }).(object))
			found.replies[fmt.Sprint(s.Call, s.Input, subject)] = requestID.ReplaceAllString(string(r.body), "")
			for name, member := range s.Save {
				listed[name] = append(listed[name], r.values.lookUp(member)...)
				found.existing.add(member, r.values.lookUp(member)...)
			}
		}
	}
	return found
}

// gone returns the resources that were made once, and that an inventory would list if they still existed.
func (q *sequence) gone(s inventory) (ids []string) {
	for member, existing := range s.existing {
		ids = append(ids, matching(q.saved.lookUp(member), func(id string) bool { return !slices.Contains(existing, id) })...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// checkReferences requires that no reply and no stored record names a resource that is gone.
func (q *sequence) checkReferences() {
	found := q.inventory()
	texts := q.storedRecords()
	for call, text := range found.replies {
		texts = append(texts, call+" says: "+text)
	}
	all := strings.Join(texts, "\n")
	for _, id := range q.gone(found) {
		// ARNs all start alike, so a search for the end of one fails much sooner.
		if strings.Contains(all, id[max(0, len(id)-16):]) && strings.Contains(all, id) {
			q.t.Errorf("%s is gone, but %s", id, matching(texts, func(text string) bool { return strings.Contains(text, id) }))
		}
	}
}

func (q *sequence) storedRecords() (texts []string) {
	for _, tables := range q.server.State().Accounts[testkit.Account] {
		for table, records := range tables {
			switch table {
			case "ec2/tombstones", "certificate/ledger": // their job is to remember what was deleted
				continue
			case "wafv2/associations": // ELB cannot reach WAF's tables, so WAF skips ended ones as it reads
				continue
			}
			for key, record := range records {
				texts = append(texts, table+" holds "+key+": "+string(record))
			}
		}
	}
	return texts
}

func (q *sequence) checkRestart() {
	described := q.inventory()
	q.server.Restart()
	if diff := cmp.Diff(described.replies, q.inventory().replies) + cmp.Diff(q.state, q.server.Export()); diff != "" {
		q.t.Errorf("the reopened database differs:\n%s", diff)
	}
}
