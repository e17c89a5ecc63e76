package store

import (
	"time"
)

// Scope says whose state a transaction sees, and when.
type Scope struct {
	Account, Region string
	Now             time.Time
	// Lag makes the transaction eventually consistent. A reader sees the state of that long ago.
	// A writer sees the present, except through Table.Resolve, Table.Recall and Index.Lingering.
	Lag time.Duration
}

// Tx is a consistent view of one region of one account. That of an update must not be used after its closure
// returns. A read-only one can be kept, and shared between goroutines.
type Tx struct {
	Scope

	now  view
	past *view // nil without a lag
	// account has all regions, as they were when tx began.
	account snapshot

	writable         bool
	regional, global *draft // nil until written to
	changes          []Change
	positions        map[recordID]int // where each record stands in changes
}

// Change is the net effect of a transaction on one record. Before is nil for a new record, After for a deleted one.
type Change struct {
	Region, Table, Key string
	Before, After      any
	// Noun is what the table is Called, if anything.
	Noun string
}

type recordID struct {
	table *table
	key   string
}

// Writable reports whether tx is that of an update.
func (tx *Tx) Writable() bool {
	return tx.writable
}

func (tx *Tx) lagging() view {
	if tx.past == nil {
		return tx.now
	}
	return *tx.past
}

// freeze returns a tree that later writes of tx will copy instead of changing.
func (tx *Tx) freeze(at *slot) *tree {
	for _, d := range [...]*draft{tx.regional, tx.global} {
		if d != nil {
			delete(d.owned, at)
		}
	}
	return tx.now.tree(at)
}

func (tx *Tx) write(t *table, key string, record any) {
	if !tx.writable {
		panic("store: write to " + t.name + " in a read-only transaction")
	}
	d, regionName := tx.draftOf(t)
	before := d.set(t, key, record)

	id := recordID{t, key}
	if i, ok := tx.positions[id]; ok {
		tx.changes[i].After = record
		return
	}
	if tx.positions == nil {
		tx.positions = map[recordID]int{}
	}
	tx.positions[id] = len(tx.changes)
	tx.changes = append(tx.changes, Change{Region: regionName, Table: t.name, Key: key, Before: before, After: record, Noun: t.noun})
}

func (tx *Tx) draftOf(t *table) (d *draft, regionName string) {
	if t.global {
		if tx.global == nil {
			tx.global = newDraft(tx.now.global)
			tx.now.global = tx.global.region
		}
		return tx.global, globalRegion
	}
	if tx.regional == nil {
		tx.regional = newDraft(tx.now.regional)
		tx.now.regional = tx.regional.region
	}
	return tx.regional, tx.Region
}
