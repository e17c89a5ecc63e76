package store

import (
	"maps"
	"slices"
)

// Accounts returns the IDs of the accounts that have been written to, in order: only, or all if only is empty.
func (s *Store) Accounts(only string) ([]string, error) {
	var ids []string
	if s.file != nil {
		var err error
		if ids, err = s.file.accounts(); err != nil {
			return nil, err
		}
	} else {
		s.accounts.Range(func(id, a any) bool {
			if len(a.(*account).snapshot().saved()) > 0 {
				ids = append(ids, id.(string))
			}
			return true
		})
		slices.Sort(ids)
	}
	return slices.DeleteFunc(ids, func(id string) bool { return only != "" && id != only }), nil
}

// snapshots returns the saved regions of the account only, or of every account if only is empty. No reset or import
// comes between two of them.
func (s *Store) snapshots(only string) (map[string]snapshot, error) {
	s.replacing.RLock()
	defer s.replacing.RUnlock()
	ids, err := s.Accounts(only)
	if err != nil {
		return nil, err
	}
	all := make(map[string]snapshot, len(ids))
	for _, id := range ids {
		if err := s.locked(id, func(a *account) error { all[id] = a.snapshot().saved(); return nil }); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Scopes returns the present scope of each region that has been written to, in order:
// those of one account, or of all if account is empty.
func (s *Store) Scopes(account string) ([]Scope, error) {
	accounts, err := s.snapshots(account)
	clocks := s.Clocks()
	var scopes []Scope
	for _, id := range slices.Sorted(maps.Keys(accounts)) {
		for _, name := range slices.Sorted(maps.Keys(accounts[id])) {
			if name != globalRegion {
				scopes = append(scopes, Scope{Account: id, Region: name, Now: clocks.Now(id)})
			}
		}
	}
	return scopes, err
}

// Scopes returns the present scope of each region that has records in the regional table t, in order.
// It locks and loads no account, and leaves out those that are known to be damaged.
func (t Table[T]) Scopes(s *Store) []Scope {
	var scopes []Scope
	clocks := s.Clocks()
	ids, _ := s.Accounts("")
	for _, id := range ids {
		_ = s.loaded(id, func(a *account) error {
			regions := a.snapshot().saved()
			for _, name := range slices.Sorted(maps.Keys(regions)) {
				if regions[name].tree(&t.slot).Len() > 0 {
					scopes = append(scopes, Scope{Account: id, Region: name, Now: clocks.Now(id)})
				}
			}
			return nil
		})
	}
	return scopes
}

// Counts returns the number of records in each table, over all accounts. It loads none of them.
func (s *Store) Counts() (map[string]int, error) {
	s.replacing.RLock()
	defer s.replacing.RUnlock()
	counts := make(map[string]int, len(s.tables))
	for name := range s.tables {
		counts[name] = 0
	}
	return counts, s.eachKey("", func(_ fileKey, t *table) { counts[t.name]++ })
}

// eachKey visits the saved records of the account only, or of every account if only is empty, without loading them.
// The caller holds s.replacing.
func (s *Store) eachKey(only string, visit func(fileKey, *table)) error {
	if s.file != nil {
		return s.file.scan(only, func(k fileKey, _ []byte) error { // IDs have one length, so each is a prefix of no other
			if t := s.tables[k.table]; t != nil {
				visit(k, t)
			}
			return nil
		})
	}
	ids, err := s.Accounts(only)
	for _, id := range ids {
		for name, r := range s.account(id).snapshot().saved() {
			for _, t := range s.tables {
				r.tree(&t.slot).Scan(func(key string, _ any) bool {
					visit(fileKey{id, name, t.name, key}, t)
					return true
				})
			}
		}
	}
	return err
}

func (s snapshot) saved() snapshot {
	regions := maps.Clone(s)
	maps.DeleteFunc(regions, func(_ string, r *region) bool { return !r.saved })
	return regions
}
