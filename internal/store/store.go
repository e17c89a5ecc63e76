// Package store keeps every account's state as immutable snapshots in memory, written through to a bbolt file.
//
// A reader takes the current snapshot and no lock. A writer locks its account, works on a copy, commits the changed
// records in one bbolt transaction, and only then publishes the copy. So a failed call changes nothing, an
// acknowledged write is on disk, and memory never holds a write that the disk lacks.
package store

import (
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/fakelb/fakelb/internal/base/suggest"
)

// Store is the state of all accounts. It is safe for concurrent use.
type Store struct {
	// Log hears of what a user should know, and no call fails for. Set it before the store is shared.
	Log *slog.Logger

	tables      map[string]*table
	crossTables []*table // those that have a cross index
	seeder      *seeder
	file        *file // nil for a store that keeps nothing on disk

	// The locks are taken in this order: replacingAll, an account's, movingClocks, the file's.
	// replacingAll is held to replace all accounts at once, and shared by whoever locks one.
	replacingAll sync.RWMutex
	movingClocks sync.Mutex

	accounts sync.Map // account ID → *account
	damage   sync.Map // account ID → error; changed under the account's lock
	blank    blankAccounts
	history  history
	offsets  atomic.Pointer[Offsets]
	cross    crossIndexes

	replacements atomic.Uint64
}

// InMemory returns an empty store that keeps nothing on disk.
func InMemory(schemas ...*Schema) *Store {
	s := &Store{Log: slog.New(slog.DiscardHandler), tables: map[string]*table{}, seeder: new(seeder)}
	s.offsets.Store(&Offsets{})
	for _, schema := range schemas {
		for _, t := range schema.tables {
			s.tables[t.name] = t
			if len(t.crossIndexes) > 0 {
				s.crossTables = append(s.crossTables, t)
			}
		}
		if schema.Seed != nil {
			s.seeder.plant = append(s.seeder.plant, schema.Seed)
		}
	}
	return s
}

// Close waits for writes in progress and releases the file.
func (s *Store) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.close()
}

// save commits what fn writes to the file, if there is one.
func (s *Store) save(fn func(writer) error) error {
	if s.file == nil {
		return nil
	}
	return s.file.write(fn)
}

// table returns the table of this name. One that this release lacks is taken for a later release's.
func (s *Store) table(name string) (*table, error) {
	if t := s.tables[name]; t != nil {
		return t, nil
	}
	return nil, newer("%v", suggest.Unknown("table", name, slices.Collect(maps.Keys(s.tables))))
}

// Snapshot returns a read-only Tx, which never changes and can be kept for any time.
// It takes no lock, unless the scope has a lag or this is the first use of its region.
func (s *Store) Snapshot(scope Scope) (*Tx, error) {
	tx := &Tx{Scope: scope}
	if a, ok := s.accounts.Load(scope.Account); ok && scope.Lag == 0 {
		if current := a.(*account).snapshot(); current[scope.Region] != nil {
			tx.now, tx.account = viewOf(current, scope), current
			return tx, nil
		}
	}
	err := s.loaded(scope.Account, func(a *account) error {
		s.ensureRegion(a, scope)
		tx.now, tx.account = viewOf(a.snapshot(), scope), a.snapshot()
		if scope.Lag > 0 {
			tx.now = *s.pastView(a, scope)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return tx, nil
}

// ensureRegion adds the scope's region on its first use. The caller holds a.mu.
func (s *Store) ensureRegion(a *account, scope Scope) {
	if current := a.snapshot(); current[scope.Region] == nil {
		name := strings.Clone(scope.Region) // it is cut from a request
		a.publish(current.with(name, s.seeder.newRegion(a.id, name)))
	}
}

func viewOf(regions snapshot, scope Scope) view {
	return view{regional: regions[scope.Region], global: regions[globalRegion]}
}

// contents returns the changes that would build r from nothing. The first has no table and only marks the region
// as present, so that a region whose seeds were all deleted is not seeded again.
func (s *Store) contents(name string, r *region) []Change {
	changes := []Change{{Region: name, After: struct{}{}}}
	for _, tableName := range slices.Sorted(maps.Keys(s.tables)) {
		changes = s.tables[tableName].appendRecords(changes, name, r)
	}
	return changes
}

// appendRecords appends the changes that would build the table in r from nothing.
func (t *table) appendRecords(changes []Change, regionName string, r *region) []Change {
	r.tree(&t.slot).Scan(func(key string, record any) bool {
		changes = append(changes, Change{Region: regionName, Table: t.name, Key: key, After: record})
		return true
	})
	return changes
}

// reversed turns the changes that would build something into those that remove it, in place.
func reversed(changes []Change) []Change {
	for i, c := range changes {
		changes[i].Before, changes[i].After = c.After, c.Before
	}
	return changes
}
