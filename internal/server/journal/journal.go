// Package journal keeps the latest calls, with what each of them changed, in bounded memory and without secrets.
package journal

import (
	"encoding/json"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/fakelb/fakelb/internal/aws/secret"
	"github.com/fakelb/fakelb/internal/store"
)

// The journal drops its oldest entries to stay within both limits.
const (
	MaxEntries = 10_000
	MaxBytes   = 16 << 20
)

// Entry is one call.
type Entry struct {
	// ID counts the server's calls from 1, in the order in which they ended.
	ID        int64     `json:"id"`
	Time      time.Time `json:"time"`
	Account   string    `json:"account"`
	Region    string    `json:"region"`
	Service   string    `json:"service"`
	Operation string    `json:"operation"`
	// Input has the API's member names. Of a request that could not be decoded, it has what was read.
	Input json.RawMessage `json:"input"`
	// Status is the HTTP status, or 0 if a fault closed the connection instead.
	Status     int     `json:"status"`
	DurationMS float64 `json:"duration_ms"`
	Error      *Error  `json:"error,omitzero"`
	// Rule is the ID of the rule that refused the call, and Fault the name of the fault that hit it.
	Rule  string `json:"rule,omitzero"`
	Fault string `json:"fault,omitzero"`
	// Upstream marks a call that was passed to the upstream emulator.
	Upstream bool `json:"upstream,omitzero"`
	// Trusted holds the IDs and ARNs that the call took on trust.
	Trusted []string `json:"trusted,omitzero"`
	Changes []Change `json:"changes,omitzero"`
}

// Error is what a failed call was answered with.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Filter selects entries. What is left empty selects all.
type Filter struct {
	Account, Service, Operation string
	// Errors selects the calls that got an error or no answer.
	Errors bool
	// AfterID and NotBefore select what is newer than an entry, or than a moment.
	AfterID   int64
	NotBefore time.Time
}

// Journal is safe for concurrent use. The zero value is empty.
type Journal struct {
	mu      sync.Mutex
	records []*record
	bytes   int
	lastID  int64
}

// record is an Entry whose Changes are yet to be worked out. Few entries are ever read, so that waits for a reader.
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

// Add appends an entry, and gives it its ID and its Changes. Its Input must be free of secrets already.
func (j *Journal) Add(e Entry, changes []store.Change) {
	const overhead = 300 // the record itself and its short strings
	r := &record{Entry: e, size: overhead + len(e.Input)}
	if e.Error != nil {
		r.size += len(e.Error.Message)
	}
	for _, id := range e.Trusted {
		r.size += len(id)
	}
	for _, c := range changes {
		w := newWrite(c)
		r.writes = append(r.writes, w)
		r.size += len(w.key) + len(w.before) + len(w.after)
	}

	j.mu.Lock()
	defer j.mu.Unlock()
	j.lastID++
	r.ID = j.lastID
	j.records, j.bytes = append(j.records, r), j.bytes+r.size
	for len(j.records) > MaxEntries || j.bytes > MaxBytes && len(j.records) > 1 {
		j.bytes -= j.records[0].size
		j.records[0], j.records = nil, j.records[1:]
	}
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

// List returns the entries that f selects, oldest first.
func (j *Journal) List(f Filter) []Entry {
	j.mu.Lock()
	first := sort.Search(len(j.records), func(i int) bool { return j.records[i].ID > f.AfterID })
	records := slices.Clone(j.records[first:])
	j.mu.Unlock()

	entries := []Entry{}
	for _, r := range records {
		if !f.selects(&r.Entry) {
			continue
		}
		e := r.Entry
		for _, w := range r.writes {
			if change, changed := w.change(); changed {
				e.Changes = append(e.Changes, change)
			}
		}
		entries = append(entries, e)
	}
	return entries
}

// LastID returns the ID of the latest call, or 0 before the first.
func (j *Journal) LastID() int64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.lastID
}

// Clear drops the entries of one account, or of all if account is empty. IDs go on counting.
func (j *Journal) Clear(account string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.records = slices.DeleteFunc(j.records, func(r *record) bool {
		if account != "" && r.Account != account {
			return false
		}
		j.bytes -= r.size
		return true
	})
}

func (f *Filter) selects(e *Entry) bool {
	is := func(want, got string) bool { return want == "" || want == got }
	return is(f.Account, e.Account) && is(f.Service, e.Service) && is(f.Operation, e.Operation) &&
		(!f.Errors || e.Error != nil || e.Status == 0) && !e.Time.Before(f.NotBefore)
}
