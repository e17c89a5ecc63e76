package journal

import (
	"slices"

	"github.com/fakelb/fakelb/internal/aws/secret"
	"github.com/fakelb/fakelb/internal/store"
)

// What a record and a write take beside their texts, in bytes.
const (
	recordOverhead = 320
	writeOverhead  = 96
)

// record is an Entry whose Changes are yet to be worked out. Few entries are ever read, so that waits for a reader.
// Once it is in the journal it never changes, so readers need no lock.
type record struct {
	Entry
	writes []write
	size   int
}

type write struct {
	table, key    string
	before, after []byte // nil if there was no record
	// secretReplaced stands for a change that cannot be seen once both are redacted.
	secretReplaced bool
}

func newRecord(e Entry, changes []store.Change) *record {
	r := &record{Entry: e, writes: make([]write, len(changes)), size: recordOverhead + len(e.Service) + len(e.Operation) + len(e.Input)}
	if e.Error != nil {
		r.size += len(e.Error.Message)
	}
	for _, id := range e.Trusted {
		r.size += len(id)
	}
	for i, c := range changes {
		w := newWrite(c)
		r.writes[i] = w
		r.size += writeOverhead + len(w.key) + len(w.before) + len(w.after)
	}
	return r
}

func newWrite(c store.Change) write {
	w := write{table: c.Table, key: c.Key}
	var oldSecrets, newSecrets []string
	if c.Before != nil {
		w.before, oldSecrets = secret.Marshal(c.Before)
	}
	if c.After != nil {
		w.after, newSecrets = secret.Marshal(c.After)
	}
	w.secretReplaced = len(oldSecrets) == len(newSecrets) && !slices.Equal(oldSecrets, newSecrets)
	return w
}

// entry returns the Entry with its Changes.
func (r *record) entry() Entry {
	e := r.Entry
	for _, w := range r.writes {
		if change, changed := w.change(); changed {
			e.Changes = append(e.Changes, change)
		}
	}
	return e
}
