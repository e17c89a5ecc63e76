package store

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// FormatVersion is the version of the file format and of exports. A new table or optional field needs no new one.
const FormatVersion = 2

// migration leads from one version to the next.
type migration struct {
	// readFile returns what a database of the older version holds, as an export of that version.
	readFile func(*bolt.Tx) (*Export, error)
	// upgrade rewrites a record, whether it comes from a database or from an export.
	// It is nil if the records are the same in both versions.
	upgrade func(recordKey, []byte) (recordKey, []byte, error)
}

// migrations holds, at the index of each older version, the step that leads from it.
var migrations = [FormatVersion]migration{
	1: {readFile: readFormat1},
}

func newerVersion(version int) error {
	return newer("its format version is %d, and this release reads up to %d", version, FormatVersion)
}

// upgrade takes a record through steps, in order.
func upgrade(k recordKey, data []byte, steps []migration) (_ recordKey, _ []byte, err error) {
	for _, step := range steps {
		if step.upgrade != nil && err == nil {
			k, data, err = step.upgrade(k, data)
		}
	}
	return k, data, err
}

// decodeAccount reads the records of an account in an older version.
func (s *Store) decodeAccount(old AccountExport, version int) (snapshot, error) {
	b := s.newBuilder()
	for region, tables := range old {
		if err := checkRegionName(region); err != nil {
			return nil, err
		}
		b.region(region)
		for table, records := range tables {
			for key, data := range records {
				k, data, err := upgrade(recordKey{region, table, key}, data, migrations[version:])
				if err == nil {
					err = b.add(k, data)
				}
				if err != nil {
					return nil, err
				}
			}
		}
	}
	return b.snapshot(), nil
}

// migrate rewrites a database of an older version in one commit, so that a crash or a full disk leaves the old one.
// An account that cannot be read is marked as damaged, and the old records are then kept among the discarded.
func (s *Store) migrate(version int) error {
	var old *Export
	err := s.file.read(func(tx *bolt.Tx) (err error) {
		old, err = migrations[version].readFile(tx)
		return err
	})
	if err != nil {
		return err
	}
	offsets, err := parseOffsets(old.ClockOffset, old.AccountClockOffsets)
	if err != nil {
		return damaged("%v", err)
	}
	sound, lost := map[string]snapshot{}, old.DamagedAccounts
	for _, id := range slices.Sorted(maps.Keys(old.Accounts)) {
		switch regions, err := s.decodeAccount(old.Accounts[id], version); {
		case errors.Is(err, ErrNewer):
			return fmt.Errorf("account %s: %w", id, err)
		case err != nil:
			lost = append(lost, id)
		default:
			sound[id] = regions
		}
	}
	records, err := s.encodeWhole(sound)
	if err != nil {
		return err
	}

	err = s.file.write(func(w writer) error {
		if err := w.eraseAll(len(lost) == 0, metaBucket, recordsBucket, talliesBucket, fieldsBucket); err != nil {
			return err
		}
		err := errors.Join(w.apply(records...), w.setOffsets(offsets))
		for _, id := range lost {
			err = errors.Join(err, w.setTally([]byte(id), lostTally))
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("migrating from format version %d, which it still has: %w", version, err)
	}
	for _, id := range lost {
		s.damage.Store(id, &damageError{account: id, detail: fmt.Sprintf("it could not be read in format version %d", version)})
	}
	return nil
}
