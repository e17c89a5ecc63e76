package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/aws/regions"
)

const exportFormat = "fakelb-state"

// ErrBadExport is wrapped by every error that blames the contents of an export.
var ErrBadExport = errors.New("not a valid fakelb export")

// Export is state in a form that can be read, kept and imported. It holds whatever secrets the state holds.
type Export struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Account is set in an export of that account alone. ClockOffset is then that account's.
	Account     string `json:"account,omitzero"`
	ClockOffset string `json:"clock_offset"`
	// AccountClockOffsets says, of each account whose clock was advanced alone, how far it is ahead of ClockOffset.
	AccountClockOffsets map[string]string        `json:"account_clock_offsets,omitempty"`
	Accounts            map[string]AccountExport `json:"accounts"`
}

// AccountExport holds an account's records by region, table and key.
type AccountExport map[string]map[string]map[string]json.RawMessage

// ParseExport reads an export.
func ParseExport(data []byte) (*Export, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // PowerShell's ">" writes UTF-16
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadExport, err)
	}
	var export Export
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&export)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	switch {
	case export.Version > FormatVersion: // before any member that only a newer release knows
		err = newerFormat(export.Version)
	case err == nil && decoder.More():
		err = errors.New("text follows the document")
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadExport, err)
	}
	return &export, nil
}

// Export returns the state of one account, or of all if account is empty. Each account is one consistent snapshot.
func (s *Store) Export(account string) (*Export, error) {
	accounts, err := s.snapshots(account)
	if err != nil {
		return nil, err
	}
	offsets := *s.offsets.Load()
	export := &Export{
		Format: exportFormat, Version: FormatVersion, Account: account, ClockOffset: offsets.Of(account).String(),
		AccountClockOffsets: map[string]string{}, Accounts: map[string]AccountExport{},
	}
	if account == "" {
		for id, offset := range offsets.Own {
			export.AccountClockOffsets[id] = offset.String()
		}
	}
	for id, regions := range accounts {
		if export.Accounts[id], err = s.exportAccount(regions); err != nil {
			return nil, err
		}
	}
	return export, nil
}

func (s *Store) exportAccount(regions snapshot) (AccountExport, error) {
	exported := AccountExport{}
	for name, r := range regions {
		tables := map[string]map[string]json.RawMessage{}
		for _, c := range s.contents(name, r)[1:] {
			data, err := json.Marshal(c.After)
			if err != nil {
				return nil, err
			}
			if tables[c.Table] == nil {
				tables[c.Table] = map[string]json.RawMessage{}
			}
			tables[c.Table][c.Key] = data
		}
		exported[name] = tables
	}
	return exported, nil
}

// Import replaces state with that in export, all of it or none, and returns how many resources that removed. It acts
// on account, else on the one account that export is of, else on all. It moves their clocks up to the export's, so
// that the deadlines in it keep their meaning.
func (s *Store) Import(account string, export *Export) (removed int, err error) {
	only := cmp.Or(account, export.Account)
	accounts, err := s.decodeExport(only, export)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrBadExport, err)
	}
	offsets, err := export.offsets()
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrBadExport, err)
	}
	if only != "" {
		offsets = Offsets{}.advance(only, offsets.Of(only))
	}
	return s.replace(only, accounts, offsets)
}

func (e *Export) offsets() (o Offsets, err error) {
	parse := func(text string) (time.Duration, error) {
		offset, err := time.ParseDuration(text)
		if err != nil || offset > maxClockOffset {
			return 0, fmt.Errorf("clock_offset %.40q is not a duration of at most 100 years", text)
		}
		return max(offset, 0), nil
	}
	if o.Shared, err = parse(e.ClockOffset); err != nil {
		return o, err
	}
	o.Own = map[string]time.Duration{}
	for id, text := range e.AccountClockOffsets {
		if o.Own[id], err = parse(text); err != nil || !accounts.IsID(id) {
			return o, cmp.Or(err, notAnAccount(id))
		}
	}
	if !o.inRange() {
		return o, ErrClockRange
	}
	return o, nil
}

func notAnAccount(id string) error {
	return fmt.Errorf("account %.40q is not 12 digits", id)
}

func (s *Store) decodeExport(only string, export *Export) (_ map[string]snapshot, err error) {
	switch {
	case export.Format != exportFormat || export.Version < 1 || export.Accounts == nil:
		return nil, fmt.Errorf("it must have the format %q, a version and accounts", exportFormat)
	case export.Version > FormatVersion:
		return nil, newerFormat(export.Version)
	case export.Account != "" && !accounts.IsID(export.Account):
		return nil, notAnAccount(export.Account)
	case export.Account != "" && export.Account != only:
		return nil, fmt.Errorf("it is of account %s, not of %s", export.Account, only)
	case only != "" && len(export.Accounts) > 0 && export.Accounts[only] == nil:
		return nil, fmt.Errorf("it holds other accounts, but not %s", only)
	case export.Account != "" && len(export.Accounts) > 1:
		return nil, fmt.Errorf("it says that it is of account %s alone, but holds others", only)
	}
	decoded := map[string]snapshot{}
	for id, regions := range export.Accounts {
		if only != "" && id != only {
			continue
		}
		if !accounts.IsID(id) {
			return nil, notAnAccount(id)
		}
		if decoded[id], err = s.decodeAccount(regions); err != nil {
			return nil, fmt.Errorf("account %s: %w", id, err)
		}
	}
	return decoded, nil
}

func (s *Store) decodeAccount(exported AccountExport) (snapshot, error) {
	b := s.newBuilder()
	for regionName, tables := range exported {
		if regionName != globalRegion && !regions.IsName(regionName) {
			return nil, fmt.Errorf("%.40q is not a region", regionName)
		}
		b.region(regionName)
		for tableName, records := range tables {
			for key, data := range records {
				if err := b.add(regionName, tableName, key, data); err != nil {
					return nil, err
				}
			}
		}
	}
	return b.snapshot(), nil
}
