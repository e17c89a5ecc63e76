package store

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// Scratch returns an empty store in memory, with the tables and clocks of s, in which to prepare a state for Adopt.
func (s *Store) Scratch() *Store {
	scratch := &Store{Log: s.Log, tables: s.tables, crossTables: s.crossTables, seeder: s.seeder}
	scratch.offsets.Store(s.offsets.Load())
	return scratch
}

// Adopt puts the state of scratch in the place of one account's, or of all if account is empty, and returns how many
// resources that removed. With an empty scratch it is a reset. The clocks stay. Nothing may use scratch later.
func (s *Store) Adopt(account string, scratch *Store) (removed int, err error) {
	accounts, err := scratch.snapshots(account)
	if err != nil {
		return 0, err
	}
	return s.replace(replacement{only: account, accounts: accounts})
}

// replacement is a reset or an import.
type replacement struct {
	// only is the account to replace. If it is empty, all are replaced but the spared.
	only   string
	spared []string

	accounts map[string]snapshot
	// staged, if set, stands in for accounts.
	staged *staging
	// offsets, if set, are those that the clocks must catch up with.
	offsets *Offsets
}

// keysOf returns what an account is to hold, though perhaps only the keys.
func (r replacement) keysOf(id string) snapshot {
	if r.staged != nil {
		return r.staged.keys[id]
	}
	return r.accounts[id]
}

func (r replacement) covers(id string) bool {
	return id == r.only || r.only == "" && !slices.Contains(r.spared, id)
}

// Replacements counts the resets and imports so far.
func (s *Store) Replacements() uint64 {
	return s.replacements.Load()
}

func (s *Store) replace(r replacement) (removed int, err error) {
	if removed, err = s.swap(r); err != nil {
		return 0, err
	}
	s.replacements.Add(1)
	if s.file != nil {
		if err := s.reclaim(r.only == ""); err != nil {
			return removed, fmt.Errorf("the state is replaced, but the old one is not yet wiped from the database: %w", err)
		}
	}
	return removed, nil
}

// swap puts the accounts of r in the place of those that it covers.
func (s *Store) swap(r replacement) (removed int, err error) {
	var records []*encoded
	if s.file != nil {
		if records, err = s.encodeWhole(r.accounts); err != nil {
			return 0, err
		}
	}
	for id, regions := range r.accounts {
		s.shedSeeds(id, regions)
	}
	ids := []string{r.only}
	if r.only != "" {
		_, unlock := s.lock(r.only)
		defer unlock()
	} else {
		s.replacingAll.Lock()
		defer s.replacingAll.Unlock()
		if ids, err = s.storedAccounts(); err != nil {
			return 0, err
		}
	}

	sound := map[string]bool{}
	for _, id := range ids {
		if r.covers(id) {
			count, err := s.countRemoved(id, r.keysOf(id))
			removed, sound[id] = removed+count, err == nil // damage only cuts the count short, since this is how to be rid of it
		}
	}
	var crossIndexed []Change
	if sound[r.only] {
		crossIndexed = s.readCrossIndexed(r.only)
	}
	if err := s.saveReplacement(r, records, sound); err != nil {
		return 0, err
	}
	s.publishReplacement(r)
	s.followReplacement(r, crossIndexed, sound[r.only])
	return removed, nil
}

// countRemoved counts the resources of an account that next lacks. Seeds are left out, since it gets them back.
func (s *Store) countRemoved(id string, next snapshot) (removed int, err error) {
	seeded := snapshot{}
	err = s.eachKey(id, func(k recordKey, t *table) {
		if seeded[k.region] == nil && !t.global {
			seeded[k.region] = s.seeder.newRegion(id, k.region)
		}
		_, isSeed := seeded[k.region].tree(&t.slot).Get(k.key)
		_, stays := next[k.region].tree(&t.slot).Get(k.key)
		if !t.bookkeeping && !isSeed && !stays {
			removed++
		}
	})
	return removed, err
}

// saveReplacement writes records in the place of the accounts in sound, and moves the clocks in the same commit.
func (s *Store) saveReplacement(r replacement, records []*encoded, sound map[string]bool) error {
	if r.offsets != nil {
		s.movingClocks.Lock()
		defer s.movingClocks.Unlock()
	}
	offsets := *s.offsets.Load()
	if r.offsets != nil {
		offsets = offsets.catchUp(*r.offsets)
	}
	err := s.save(func(w writer) (err error) {
		if r.only == "" && len(r.spared) == 0 {
			err = w.eraseAll(!slices.Contains(slices.Collect(maps.Values(sound)), false), recordsBucket, talliesBucket, fieldsBucket)
		} else {
			for id := range sound {
				err = errors.Join(err, w.erase(id, sound[id]))
			}
		}
		if err == nil && r.offsets != nil {
			err = w.setOffsets(offsets)
		}
		if err == nil && r.staged != nil {
			err = r.staged.install(w)
		}
		if err != nil {
			return err
		}
		return w.apply(records...)
	})
	if err == nil && r.offsets != nil {
		s.offsets.Store(&offsets)
	}
	return err
}

func (s *Store) publishReplacement(r replacement) {
	if r.only != "" {
		if a := s.account(r.only); r.staged != nil {
			a.current.Store(nil) // its next use loads it
		} else {
			a.publish(r.accounts[r.only])
		}
		s.history.forget(r.only)
		s.damage.Delete(r.only)
	} else {
		for _, byAccount := range []*sync.Map{&s.accounts, &s.damage} {
			for id := range byAccount.Range {
				if r.covers(id.(string)) {
					byAccount.Delete(id)
				}
			}
		}
		s.history.forgetAll(r.covers)
		for id, regions := range r.accounts {
			s.account(id).publish(regions)
		}
	}
}
