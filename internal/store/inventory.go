package store

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"slices"
)

// Accounts returns the IDs of the accounts that hold more than their seeds, in order.
// It leaves out those that have been found damaged.
func (s *Store) Accounts() ([]string, error) {
	ids, err := s.storedAccounts()
	return slices.DeleteFunc(ids, func(id string) bool { return s.damageOf(id) != nil }), err
}

func (s *Store) storedAccounts() (ids []string, err error) {
	if s.file != nil {
		return s.file.accounts()
	}
	for id, a := range s.accounts.Range {
		if !a.(*account).isBlank() {
			ids = append(ids, id.(string))
		}
	}
	slices.Sort(ids)
	return ids, nil
}

// snapshots returns the saved regions of the account only. If only is empty, it returns those of every account but the
// damaged. No reset or import of all comes between two of them.
func (s *Store) snapshots(only string) (all map[string]snapshot, err error) {
	s.replacingAll.RLock()
	defer s.replacingAll.RUnlock()
	ids := []string{only}
	if only == "" {
		if ids, err = s.storedAccounts(); err != nil {
			return nil, err
		}
	}
	all = map[string]snapshot{}
	for _, id := range ids {
		a := s.acquire(id)
		err := s.load(a)
		regions := a.snapshot().saved()
		s.release(a)
		switch {
		case errors.Is(err, ErrDamaged) && only == "": // load has marked it
		case err != nil:
			return nil, err
		case len(regions) > 0:
			all[id] = regions
		}
	}
	return all, nil
}

// Regions returns the names of the regions of an account that hold more than their seeds, in order.
func (s *Store) Regions(account string) ([]string, error) {
	accounts, err := s.snapshots(account)
	delete(accounts[account], globalRegion)
	return slices.Sorted(maps.Keys(accounts[account])), err
}

// Scopes returns the present scope of each region that has records in the regional table t, in order.
// It locks and loads no account, and leaves out those that have been found damaged.
func (t Table[T]) Scopes(s *Store) (scopes []Scope) {
	clocks := s.Clocks()
	ids, _ := s.Accounts() // those that a damaged file still names
	for _, id := range ids {
		t.scanKeys(s, id, func(region, _ string) bool {
			scopes = append(scopes, Scope{Account: id, Region: region, Now: clocks.Now(id)})
			return false
		})
	}
	return scopes
}

// Locations yields those of the records of the regional table t, in order. Like Scopes, it locks and loads no account.
func (t *table) Locations(s *Store) iter.Seq[Location] {
	return func(yield func(Location) bool) {
		ids, _ := s.Accounts() // those that a damaged file still names
		wanted := true
		for _, id := range ids {
			t.scanKeys(s, id, func(region, key string) bool {
				wanted = wanted && yield(Location{id, region, key})
				return wanted
			})
			if !wanted {
				return
			}
		}
	}
}

// scanKeys visits the keys that an account has in t, without loading it. It skips the rest of a region when visit returns false.
func (t *table) scanKeys(s *Store, id string, visit func(region, key string) bool) {
	regions, inMemory := s.inMemory(id)
	if !inMemory {
		s.file.scanTable(id, t.name, func(k recordKey, _ []byte) bool { return visit(k.region, k.key) })
	}
	for _, name := range slices.Sorted(maps.Keys(regions)) {
		regions[name].tree(&t.slot).Scan(func(key string, _ any) bool { return visit(name, key) })
	}
}

// Counts returns the number of records in each table, as far as damage lets them be read. It locks and loads no account.
func (s *Store) Counts() (map[string]int, error) {
	counts := make(map[string]int, len(s.tables))
	for name := range s.tables {
		counts[name] = 0
	}
	samples := snapshot{} // of each region's seeds, so that they are not made for every account
	ids, err := s.Accounts()
	for _, id := range ids {
		regions, inMemory := s.inMemory(id)
		if !inMemory {
			if err := s.eachStoredKey(id, func(_ recordKey, t *table) { counts[t.name]++ }); err != nil && !errors.Is(err, ErrDamaged) {
				return nil, err
			}
		}
		for name, r := range regions {
			if r.seeds != nil && samples[name] == nil {
				samples[name] = r.seeds.records()
			}
			for _, t := range s.tables {
				counts[t.name] += cmp.Or(r.trees[&t.slot], samples[name].tree(&t.slot)).Len()
			}
		}
	}
	return counts, err
}

// eachKey visits the saved records of an account without loading it. It may leave out seeds.
func (s *Store) eachKey(id string, visit func(recordKey, *table)) error {
	regions, inMemory := s.inMemory(id)
	if !inMemory {
		return s.eachStoredKey(id, visit)
	}
	for name, r := range regions {
		for _, t := range s.tables {
			cmp.Or(r.trees[&t.slot], &noRecords).Scan(func(key string, _ any) bool {
				visit(recordKey{name, t.name, key}, t)
				return true
			})
		}
	}
	return nil
}

func (s *Store) eachStoredKey(id string, visit func(recordKey, *table)) error {
	return s.file.scan(id, func(k recordKey, _ []byte) error {
		if t := s.tables[k.table]; t != nil {
			visit(k, t)
		}
		return nil
	})
}

// inMemory returns the saved regions of an account, unless they have yet to be read from the file.
func (s *Store) inMemory(id string) (regions snapshot, ok bool) {
	if a, known := s.accounts.Load(id); known {
		regions = a.(*account).snapshot()
	}
	return regions.saved(), regions != nil || s.file == nil
}

func (s snapshot) saved() snapshot {
	regions := maps.Clone(s)
	maps.DeleteFunc(regions, func(_ string, r *region) bool { return !r.saved })
	return regions
}
