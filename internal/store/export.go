package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/fakelb/fakelb/internal/base/jsonstream"
	"github.com/fakelb/fakelb/internal/base/spool"
)

// How many objects are open within each part of an export.
const (
	inAccounts = 2 + iota
	inAccount
	inRegion
	inTable
)

// ExportText is an export that is ready to be sent. So a slow reader holds no lock, and nothing can fail halfway.
type ExportText struct {
	ExportHeader

	start    bytes.Buffer // comes first, but is known last
	accounts spool.Spool
}

// Len returns the length of the text.
func (e *ExportText) Len() int64 {
	return int64(e.start.Len()) + e.accounts.Len()
}

// Reader reads the text.
func (e *ExportText) Reader() io.Reader {
	return io.MultiReader(bytes.NewReader(e.start.Bytes()), e.accounts.Reader())
}

// PrepareExport returns the state of one account, or of all but the damaged if account is empty. Each account is as it
// was at one moment, and no reset or import of all comes between two of them. It leaves none loaded that was not.
func (s *Store) PrepareExport(account string) (*ExportText, error) {
	return s.prepareExport(account, defaultLimits())
}

func (s *Store) prepareExport(account string, l limits) (*ExportText, error) {
	text := new(ExportText)
	text.ExportHeader = ExportHeader{Format: exportFormat, Version: FormatVersion, Account: account, Missing: map[string][]string{}}
	e := &exporter{store: s, limits: l, text: text, out: jsonstream.NewWriter(&text.accounts), decoder: s.newRecordDecoder()}
	e.out.Position = jsonstream.Position{Depth: inAccounts, Empty: true}
	if err := e.writeAccounts(account); err != nil {
		return nil, err
	}
	e.out.CloseTo(0)

	offsets := *s.offsets.Load()
	if text.ClockOffset = offsets.Of(account).String(); account == "" {
		text.AccountClockOffsets = offsets.ownTexts()
	}
	start := jsonstream.NewWriter(&text.start)
	err := start.Begin(text.ExportHeader)
	start.Open(accountsMember)
	if err := errors.Join(err, start.Flush(), e.out.Flush(), e.checkLength()); err != nil {
		return nil, err
	}
	return text, nil
}

type exporter struct {
	store   *Store
	limits  limits
	text    *ExportText
	out     *jsonstream.Writer
	decoder *recordDecoder
	sweeper sweeper
}

func (e *exporter) writeAccounts(only string) (err error) {
	e.store.replacingAll.RLock()
	defer e.store.replacingAll.RUnlock()
	ids := []string{only}
	if only == "" {
		if ids, err = e.store.storedAccounts(); err != nil {
			return err
		}
	}
	for _, id := range ids {
		if err := e.out.Flush(); err != nil {
			return err
		}
		length, position := e.text.accounts.Len(), e.out.Position
		err := e.writeAccount(id)
		if errors.Is(err, ErrDamaged) && only == "" { // which may show only at its end
			err, e.out.Position = e.out.Flush(), position
			e.text.accounts.Truncate(length)
			e.text.DamagedAccounts = append(e.text.DamagedAccounts, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) writeAccount(id string) error {
	check := newCheck(id)
	var last recordKey
	err := e.eachRecord(id, func(k recordKey, t *table, record any) error {
		if e.out.Depth == inAccounts {
			e.out.Open(id)
		}
		if k.region != last.region {
			e.out.CloseTo(inAccount)
			e.out.Open(k.region)
		}
		if t != nil && (k.table != last.table || e.out.Depth < inTable) {
			e.out.CloseTo(inRegion)
			e.out.Open(k.table)
		}
		if last = k; t == nil {
			return nil
		}
		_ = check.add(place{recordKey: k}, t, record) // only an import has cause to refuse a record
		length, err := e.out.Member(k.key, record)
		if length > e.limits.record {
			err = fmt.Errorf("%w: record %.200q of %s has more than %d bytes", ErrTooLarge, k.key, k.table, e.limits.record)
		}
		e.sweeper.after(e.text.Len())
		return errors.Join(err, e.checkLength())
	})
	if err != nil {
		return err
	}
	e.out.CloseTo(inAccounts)
	if missing := check.missing(); len(missing) > 0 {
		e.text.Missing[id] = missing
	}
	return nil
}

func (e *exporter) checkLength() error {
	if e.text.Len() > e.limits.export {
		return fmt.Errorf("%w: the state has more than %d bytes; export one account at a time", ErrTooLarge, e.limits.export)
	}
	return nil
}

// eachRecord visits what an account holds, in order, without loading it. The mark of a region has no table.
func (e *exporter) eachRecord(id string, visit func(recordKey, *table, any) error) error {
	regions, inMemory := e.store.inMemory(id)
	if !inMemory {
		return e.eachStoredRecord(id, visit)
	}
	tables := slices.Sorted(maps.Keys(e.store.tables))
	for _, region := range slices.Sorted(maps.Keys(regions)) {
		err := visit(recordKey{region: region}, nil, nil)
		for _, name := range tables {
			t := e.store.tables[name]
			regions[region].tree(&t.slot).Scan(func(key string, record any) bool {
				if err == nil {
					err = visit(recordKey{region, name, key}, t, record)
				}
				return err == nil
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// eachStoredRecord reads one transaction of the file, and so one moment, whatever is written meanwhile.
func (e *exporter) eachStoredRecord(id string, visit func(recordKey, *table, any) error) error {
	s := e.store
	if err := s.damageOf(id); err != nil {
		return err
	}
	err := s.file.scan(id, func(k recordKey, data []byte) error {
		if k.table == "" {
			return visit(k, nil, nil)
		}
		t, record, err := e.decoder.decode(k, data)
		switch {
		case errors.Is(err, ErrNewer):
			return fmt.Errorf("reading account %s: %w", id, err)
		case err != nil:
			e.decoder = s.newRecordDecoder()
			return damaged("%v", err)
		}
		return visit(k, t, record)
	})
	if errors.Is(err, ErrDamaged) {
		a := s.acquire(id)
		defer s.release(a)
		err = cmp.Or(s.load(a), err) // which marks it as damaged
	}
	return err
}
