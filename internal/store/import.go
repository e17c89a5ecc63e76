package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
)

// Imported is what an import has done.
type Imported struct {
	// Account is the one that was replaced, or empty for all.
	Account string
	// Removed counts the resources that there were, and no longer are.
	Removed int
	// Spared names the accounts that an import of all left as they were, because the export lacks them as damaged.
	Spared []string
}

// ImportFrom replaces state with that in an export, all of it or none. It acts on account, else on the one account that
// the export is of, else on all but those that it names as damaged. It moves their clocks up to the export's, so that
// the deadlines in it keep their meaning. It holds no lock while it reads.
func (s *Store) ImportFrom(account string, export io.Reader) (Imported, error) {
	return s.importFrom(account, export, defaultLimits())
}

func (s *Store) importFrom(account string, export io.Reader, l limits) (Imported, error) {
	u, err := receive(export, l)
	if err != nil {
		return Imported{}, badExport(err)
	}
	r := replacement{only: cmp.Or(account, u.Account)}
	offsets, err := parseOffsets(u.ClockOffset, u.AccountClockOffsets)
	if err = cmp.Or(u.checkAccounts(r.only), err); err != nil {
		return Imported{}, badExport(err)
	}
	if r.offsets = &offsets; r.only == "" {
		r.spared = u.DamagedAccounts
	} else {
		offsets = Offsets{}.advance(r.only, offsets.Of(r.only))
	}

	// What is too much for one commit goes to the file alone, from which each account is read when it is first used.
	large := s.file != nil && u.text.Len() > int64(l.batch)
	read, err := s.checkAll(u, r.only, !large)
	if err != nil {
		return Imported{}, badExport(err)
	}
	if large {
		if r.staged, err = s.stageImport(u, r.only, read); err != nil {
			return Imported{}, err
		}
	} else {
		r.accounts = read
	}
	removed, err := s.replace(r)
	if err != nil && large {
		err = errors.Join(err, s.discard(r.staged))
	}
	return Imported{Account: r.only, Removed: removed, Spared: r.spared}, err
}

func badExport(err error) error {
	return fmt.Errorf("%w: %w", ErrBadExport, err)
}

// checkAll judges every record that is to be imported, and returns the accounts. Unless keep is set, they hold only keys.
func (s *Store) checkAll(u *upload, only string, keep bool) (map[string]snapshot, error) {
	all, decoder := map[string]snapshot{}, s.newRecordDecoder()
	return all, u.eachAccount(only, func(id string, read func(recordVisitor) error) error {
		b, check := s.newBuilder(), newCheck(id)
		err := read(u.decoding(decoder, id, func(at place, t *table, record any) error {
			d := b.region(at.region)
			if t == nil {
				return nil
			}
			if err := check.add(at, t, record); err != nil {
				return at.blame(id, err)
			}
			if keep {
				d.set(t, at.key, record)
			} else {
				d.own(&t.slot).Set(at.key, nil)
			}
			return nil
		}))
		if err != nil {
			return err
		}
		if all[id] = b.snapshot(); keep {
			s.shedSeeds(id, all[id]) // at once, since they are most of a small account
		}
		return check.finish(&u.ExportHeader)
	})
}

// decoding returns a visitor that gives visit each record, in the present version. The start of a region has no table.
func (u *upload) decoding(d *recordDecoder, account string, visit func(place, *table, any) error) recordVisitor {
	return func(at place, text []byte) (err error) {
		switch {
		case at.table == "":
			return visit(at, nil, nil)
		case text == nil: // a table must be known even if it is empty
			if _, err := d.store.table(at.table); err != nil {
				return fmt.Errorf("line %d: %w", at.line, err)
			}
			return nil
		}
		var t *table
		var record any
		if at.recordKey, text, err = upgrade(at.recordKey, text, migrations[u.Version:]); err == nil {
			t, record, err = d.decode(at.recordKey, text)
		}
		if err != nil {
			at.line += linesBefore(text, err)
			return at.blame(account, err)
		}
		return visit(at, t, record)
	}
}
