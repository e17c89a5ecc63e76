package store

import (
	"slices"
	"time"
	"weak"
)

// MaxLag is the oldest state that a Scope.Lag can reach.
const MaxLag = 15 * time.Minute

// step is what it takes to undo one commit. The past is kept as steps, not as snapshots, since a step holds only the
// records that were replaced, and so has a small size that is known.
type step struct {
	at    time.Time
	undo  []undo
	bytes int
	// before spares the next lagging call the work of undoing. The account's lock guards it.
	before weak.Pointer[pastView]
}

// undo puts a record back, or deletes it if it is nil.
type undo struct {
	region, key string
	table       *table
	record      any
}

type pastView struct {
	view
	region string
}

// The bytes that a step and an undo take themselves, roughly.
const (
	stepOverhead = 96
	undoOverhead = 64
)

func (s *Store) newStep(changes []Change, at time.Time) *step {
	made := &step{at: at, undo: make([]undo, len(changes)), bytes: stepOverhead}
	for i, c := range changes {
		made.undo[i] = undo{region: c.Region, key: c.Key, table: s.tables[c.Table], record: c.Before}
		made.bytes += undoOverhead + len(c.Key) + SizeOf(c.Before)
	}
	return made
}

// pastView returns what scope would have seen its Lag ago, or as long ago as the history reaches. The caller holds a.mu.
func (s *Store) pastView(a *account, scope Scope) *view {
	now := viewOf(a.snapshot(), scope)
	steps, cutShort := s.history.since(a.id, scope.Now.Add(-scope.Lag))
	if cutShort {
		s.Log.Warn("a stale call sees a newer state than its fault asks for, since the history of so many writes is not kept",
			"account", a.id, "stale", scope.Lag)
	}
	if len(steps) == 0 {
		return &now
	}
	if known := steps[0].before.Value(); known != nil && known.region == scope.Region {
		return &known.view
	}
	regional, global := newDraft(now.regional), newDraft(now.global)
	for _, step := range slices.Backward(steps) {
		for _, u := range slices.Backward(step.undo) {
			switch u.region {
			case scope.Region:
				regional.set(u.table, u.key, u.record)
			case globalRegion:
				global.set(u.table, u.key, u.record)
			}
		}
	}
	before := &pastView{view{regional: regional.region, global: global.region}, scope.Region}
	steps[0].before = weak.Make(before)
	return &before.view
}

// ForgetPast makes an account's present state the oldest that a Scope.Lag can reach.
func (s *Store) ForgetPast(id string) error {
	return s.loaded(id, func(*account) error {
		s.history.forget(id)
		return nil
	})
}
