// Package journal keeps the latest calls, with what each of them changed, in bounded memory and without secrets.
package journal

import (
	"cmp"
	"slices"
	"sync"

	"github.com/fakelb/fakelb/internal/store"
)

// The journal drops entries to stay within both limits.
const (
	MaxEntries = 10_000   // of one account
	MaxBytes   = 16 << 20 // of all together
)

// Journal is safe for concurrent use. The zero value is empty.
type Journal struct {
	mu      sync.Mutex
	room    room
	dropped dropped
	lastID  int64
}

// Listing is what the journal has on the calls that a Filter selects.
type Listing struct {
	// Calls are those that it holds, oldest first.
	Calls []Entry `json:"calls"`
	// Dropped counts those that it gave up for lack of room. It is never too low, and is too high only for calls long gone.
	Dropped int64 `json:"dropped"`
	// LastCall is the ID of the latest call, selected or not: where the next listing can take up.
	LastCall int64 `json:"last_call"`
}

// Add appends an entry, gives it its Changes and returns its ID. Its Input must be free of secrets already.
func (j *Journal) Add(e Entry, changes []store.Change) (id int64) {
	r := newRecord(e, changes)

	j.mu.Lock()
	defer j.mu.Unlock()
	j.lastID++
	r.ID = j.lastID
	if own := j.room.add(r); len(own.records) > MaxEntries {
		j.dropOldest(own)
	}
	for j.room.bytes > MaxBytes {
		payer := j.room.payer()
		if payer.records[0] == r { // the latest call can always be read, and costs no other account its own
			break
		}
		j.dropOldest(payer)
	}
	return r.ID
}

func (j *Journal) dropOldest(s *share) {
	j.dropped.add(&s.records[0].Entry)
	j.room.removeOldest(s)
}

// Release notes that the reply to a Held entry has gone out, and how long the call took in all.
func (j *Journal) Release(account string, id int64, durationMS float64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if later := j.room.shares[account].after(id - 1); len(later) > 0 && later[0].ID == id {
		released := *later[0]
		released.Held, released.DurationMS = false, durationMS
		later[0] = &released
	}
}

// List returns the calls that f selects.
func (j *Journal) List(f Filter) Listing {
	f.AfterID = max(f.AfterID, 0)
	j.mu.Lock()
	records := j.room.after(f.Account, f.AfterID)
	listing := Listing{Calls: []Entry{}, Dropped: j.dropped.count(&f), LastCall: j.lastID}
	j.mu.Unlock()

	// No more can be missing than there are gaps among the IDs.
	listing.Dropped = min(listing.Dropped, max(listing.LastCall-f.AfterID, 0)-int64(len(records)))
	slices.SortFunc(records, func(a, b *record) int { return cmp.Compare(a.ID, b.ID) })
	for _, r := range records {
		if f.selects(&r.Entry) {
			listing.Calls = append(listing.Calls, r.entry())
		}
	}
	return listing
}

// LastID returns the ID of the latest call, or 0 before the first.
func (j *Journal) LastID() int64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.lastID
}

// Clear forgets the calls of one account, or of all if account is empty, even the dropped ones. IDs go on counting.
func (j *Journal) Clear(account string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if account == "" {
		j.room, j.dropped = room{}, dropped{}
		return
	}
	j.dropped.forget(account)
	if s, ok := j.room.shares[account]; ok {
		j.room.remove(s)
	}
}
