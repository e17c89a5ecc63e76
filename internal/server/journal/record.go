package journal

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/fakelb/fakelb/internal/aws/secret"
	"github.com/fakelb/fakelb/internal/store"
)

// What a record and a write take beside their texts, in bytes.
const (
	recordOverhead = 320
	writeOverhead  = 128
)

// record is an Entry whose Changes are yet to be worked out. Few entries are ever read, so that waits for a reader.
// Once it is in the journal it never changes, so readers need no lock.
type record struct {
	Entry
	writes []write
	size   int
}

// write has the two states of a stored record, each nil if there was none. The store never changes a record, so
// keeping it is cheaper than encoding it.
type write struct {
	table, key      string
	noun, shortName string
	before, after   any
	// secretReplaced stands for a change that cannot be seen once both are redacted.
	secretReplaced bool
}

// shortNamer is a stored record that has no member "name", and a key that would tell a reader little.
type shortNamer interface {
	ShortName() string
}

func newRecord(e Entry, changes []store.Change) *record {
	r := &record{Entry: e, writes: make([]write, 0, len(changes)), size: recordOverhead + len(e.Service) + len(e.Operation) + len(e.Input)}
	if e.Error != nil {
		r.size += len(e.Error.Message)
	}
	for _, id := range e.Trusted {
		r.size += len(id)
	}
	for _, c := range changes {
		if c.Noun == "" { // fakelb's own bookkeeping
			continue
		}
		w, size := newWrite(c)
		r.writes, r.size = append(r.writes, w), r.size+writeOverhead+len(w.key)+len(w.shortName)+size
	}
	return r
}

// newWrite encodes at once a record that may hold a secret, so that the journal keeps none.
func newWrite(c store.Change) (w write, size int) {
	w = write{table: c.Table, key: c.Key, noun: c.Noun, before: c.Before, after: c.After}
	if named, ok := cmp.Or(c.After, c.Before).(shortNamer); ok {
		w.shortName = named.ShortName()
	}
	if !secret.CanBeIn(c.Before) && !secret.CanBeIn(c.After) {
		// The call that wrote a state shares it with the call that replaced it, or else with the store.
		return w, (store.SizeOf(c.Before) + store.SizeOf(c.After)) / 2
	}
	before, after, replaced := w.encode()
	if w.secretReplaced = replaced; before != nil {
		w.before = before
	}
	if after != nil {
		w.after = after
	}
	return w, len(before) + len(after)
}

// encode returns both states without their secrets, and whether those differ.
func (w write) encode() (before, after json.RawMessage, secretReplaced bool) {
	var oldSecrets, newSecrets []string
	if w.before != nil {
		before, oldSecrets = secret.Marshal(w.before)
	}
	if w.after != nil {
		after, newSecrets = secret.Marshal(w.after)
	}
	return before, after, w.secretReplaced || len(oldSecrets) == len(newSecrets) && !slices.Equal(oldSecrets, newSecrets)
}

// entry returns the Entry with its Changes.
func (r *record) entry() Entry {
	e := r.Entry
	for _, w := range r.writes {
		if change, changed := w.change(); changed {
			e.Changes = append(e.Changes, change)
		}
	}
	putMainFirst(&e)
	return e
}
