package store

import (
	"cmp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tidwall/btree"
)

// CrossIndex finds the records of a table in every account and region, by terms derived from them, such as DNS names.
// It lives only in memory, and is built when it is first asked.
type CrossIndex struct {
	id    int // among those of its table
	table *table
	terms func(record any) []string
}

// Location says where a record is.
type Location struct {
	Account, Region, Key string
}

// NewCrossIndex declares an index of the regional table t across accounts. A record is found under each of its terms.
func NewCrossIndex[T any](t Table[T], terms func(*T) []string) *CrossIndex {
	x := &CrossIndex{id: len(t.crossIndexes), table: t.table, terms: func(record any) []string { return terms(record.(*T)) }}
	t.crossIndexes = append(t.crossIndexes, x)
	return x
}

// Find returns where the records that have term are, in order. It takes no lock.
//
// The index belongs to no snapshot, so a record may have gone by the time that the caller takes one.
// A location may also lie in a damaged account, of which no snapshot can be taken.
func (x *CrossIndex) Find(s *Store, term string) []Location {
	s.cross.built.Do(s.buildCrossIndexes)
	var found []Location
	first := crossEntry{table: x.table.name, index: x.id, term: term}
	s.cross.entries.Load().Ascend(first, func(e crossEntry) bool {
		same := e.table == first.table && e.index == first.index && e.term == term
		if same {
			found = append(found, e.Location)
		}
		return same
	})
	return found
}

// LockNames is for a writer that must find a name free in every account and then take it, with no other such writer in
// between. It comes before every other lock.
func (s *Store) LockNames() (unlock func()) {
	s.cross.naming.Lock()
	return s.cross.naming.Unlock
}

type crossEntry struct {
	table string
	index int
	term  string
	Location
}

func (e crossEntry) less(other crossEntry) bool {
	return cmp.Or(
		strings.Compare(e.table, other.table), cmp.Compare(e.index, other.index), strings.Compare(e.term, other.term),
		strings.Compare(e.Account, other.Account), strings.Compare(e.Region, other.Region), strings.Compare(e.Key, other.Key),
	) < 0
}

type crossTree = btree.BTreeG[crossEntry]

// crossIndexes holds the entries of all of a store's cross indexes. Those of an account change only under its lock.
type crossIndexes struct {
	built   sync.Once
	naming  sync.Mutex
	mu      sync.Mutex                // held to replace entries
	entries atomic.Pointer[crossTree] // nil until the build starts
}

// edit changes a copy of the entries and publishes it, unless nobody has asked for them yet.
func (c *crossIndexes) edit(change func(*crossTree)) {
	if c.entries.Load() == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	next := c.entries.Load().Copy()
	change(next)
	c.entries.Store(next)
}

// buildCrossIndexes visits one account at a time. Commits keep the entries up from its start, so it misses none.
func (s *Store) buildCrossIndexes() {
	s.cross.entries.Store(btree.NewBTreeGOptions(crossEntry.less, btree.Options{Degree: treeDegree, NoLocks: true}))
	ids, _ := s.storedAccounts() // those that a damaged file still names
	for _, id := range ids {
		_, unlock := s.lock(id)
		s.followChanges(id, s.readCrossIndexed(id))
		unlock()
	}
}

// readCrossIndexed is crossIndexed for an account that need not be loaded, as far as it can be read.
func (s *Store) readCrossIndexed(id string) []Change {
	if regions, inMemory := s.inMemory(id); inMemory {
		return s.crossIndexed(regions)
	}
	b := s.newBuilder()
	for _, t := range s.crossTables {
		s.file.scanTable(id, t.name, func(k recordKey, data []byte) bool { return b.add(k, data) == nil })
	}
	return s.crossIndexed(b.snapshot())
}

// crossIndexed returns the records of an account that have a cross index.
func (s *Store) crossIndexed(regions snapshot) (records []Change) {
	for name, r := range regions {
		for _, t := range s.crossTables {
			records = t.appendRecords(records, name, r)
		}
	}
	return records
}

// followChanges brings the cross indexes up to date with a commit.
func (s *Store) followChanges(account string, changes []Change) {
	for i, c := range changes {
		if t := s.tables[c.Table]; t != nil && len(t.crossIndexes) > 0 {
			s.cross.edit(func(entries *crossTree) { s.applyToCross(entries, account, changes[i:]) })
			return
		}
	}
}

// followReplacement brings the cross indexes up to date with a reset or an import, in one step. That of one sound account
// comes with the records which it had, and so costs the same however many the others have.
func (s *Store) followReplacement(r replacement, had []Change, known bool) {
	s.cross.edit(func(entries *crossTree) {
		if known {
			s.applyToCross(entries, r.only, reversed(had))
		} else {
			s.cross.entries.Load().Scan(func(e crossEntry) bool {
				if r.covers(e.Account) {
					entries.Delete(e)
				}
				return true
			})
		}
		for id, regions := range r.accounts {
			s.applyToCross(entries, id, s.crossIndexed(regions))
		}
		if r.staged != nil {
			for id := range r.staged.tallies {
				s.applyToCross(entries, id, s.readCrossIndexed(id))
			}
		}
	})
}

func (s *Store) applyToCross(entries *crossTree, account string, changes []Change) {
	for _, c := range changes {
		t := s.tables[c.Table]
		if t == nil {
			continue
		}
		for _, x := range t.crossIndexes {
			each := func(record any, apply func(crossEntry) (crossEntry, bool)) {
				if record != nil {
					for _, term := range x.terms(record) {
						apply(crossEntry{t.name, x.id, term, Location{account, c.Region, c.Key}})
					}
				}
			}
			each(c.Before, entries.Delete)
			each(c.After, entries.Set)
		}
	}
}
