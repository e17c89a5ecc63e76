package store

import (
	"maps"
	"slices"
)

// Reset deletes the state of one account, or of all if account is empty, and returns how many resources that removed.
// The clocks stay as they are.
func (s *Store) Reset(account string) (removed int, err error) {
	return s.replace(account, nil, Offsets{})
}

// Scratch returns an empty store in memory, with the tables and clocks of s, in which to prepare a state for Adopt.
func (s *Store) Scratch() *Store {
	scratch := &Store{tables: s.tables, seeds: s.seeds}
	scratch.offsets.Store(s.offsets.Load())
	return scratch
}

// Adopt is Reset, but the state of scratch takes the place of the old in the same step. Nothing may use scratch later.
func (s *Store) Adopt(account string, scratch *Store) (removed int, err error) {
	accounts, err := scratch.snapshots(account)
	if err != nil {
		return 0, err
	}
	return s.replace(account, accounts, Offsets{})
}

// replace puts accounts in the place of the account only, or of all if only is empty, and moves the clocks up to offsets.
func (s *Store) replace(only string, accounts map[string]snapshot, offsets Offsets) (removed int, err error) {
	s.replacing.Lock()
	defer s.replacing.Unlock()
	removed, offsets = s.countRemoved(only, accounts), s.offsets.Load().catchUp(offsets)
	if s.file != nil {
		if err := s.file.write(func(w writer) error { return s.rewrite(w, only, accounts, offsets) }); err != nil {
			return 0, err
		}
	}

	if only == "" {
		s.accounts.Clear()
	} else {
		s.accounts.Delete(only)
	}
	for id, regions := range accounts {
		a := new(account)
		a.current.Store(&regions)
		s.accounts.Store(id, a)
	}
	s.followReplacement(func(id string) bool { return only == "" || id == only }, accounts)
	s.offsets.Store(&offsets)
	return removed, nil
}

// countRemoved counts the resources that next lacks. Seeds are left out, since every account gets them back.
func (s *Store) countRemoved(only string, next map[string]snapshot) (removed int) {
	seeded := map[Scope]*region{}
	// Damage only cuts the count short, since a reset is the way to be rid of it.
	_ = s.eachKey(only, func(k fileKey, t *table) {
		scope := Scope{Account: k.account, Region: k.region}
		if seeded[scope] == nil && !t.global {
			seeded[scope] = s.seed(scope)
		}
		_, isSeed := seeded[scope].tree(&t.slot).Get(k.key)
		_, stays := next[k.account][k.region].tree(&t.slot).Get(k.key)
		if !t.bookkeeping && !isSeed && !stays {
			removed++
		}
	})
	return removed
}

func (s *Store) rewrite(w writer, only string, accounts map[string]snapshot, offsets Offsets) error {
	if err := w.erase(only); err != nil {
		return err
	}
	// In key order: bbolt splits no page before it commits, so inserting at random would take quadratic time.
	for _, id := range slices.Sorted(maps.Keys(accounts)) {
		for _, name := range slices.Sorted(maps.Keys(accounts[id])) {
			if err := w.apply(id, s.contents(name, accounts[id][name])); err != nil {
				return err
			}
		}
	}
	return w.setOffsets(*s.offsets.Load(), offsets)
}
