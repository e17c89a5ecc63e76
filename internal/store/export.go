package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/aws/regions"
)

const exportFormat = "fakelb-state"

// ErrBadExport is wrapped by every error that blames the contents of an export.
var ErrBadExport = errors.New("not a valid fakelb export")

var errNoExport = fmt.Errorf("it must have the format %q, a version and accounts", exportFormat)

// Export is state in a form that can be read, kept and imported. It holds whatever secrets the state holds.
type Export struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Account is set in an export of that account alone. ClockOffset is then that account's.
	Account     string `json:"account,omitzero"`
	ClockOffset string `json:"clock_offset"`
	// AccountClockOffsets says, of each account whose clock was advanced alone, how far it is ahead of ClockOffset.
	AccountClockOffsets map[string]string `json:"account_clock_offsets,omitempty"`
	// DamagedAccounts names those that an export of all lacks, because they could not be read.
	DamagedAccounts []string                 `json:"damaged_accounts,omitempty"`
	Accounts        map[string]AccountExport `json:"accounts"`
}

// AccountExport holds an account's records by region, table and key.
type AccountExport map[string]map[string]map[string]json.RawMessage

func (a AccountExport) add(k recordKey, data []byte) {
	if a[k.region] == nil {
		a[k.region] = map[string]map[string]json.RawMessage{}
	}
	if k.table == "" {
		return
	}
	if a[k.region][k.table] == nil {
		a[k.region][k.table] = map[string]json.RawMessage{}
	}
	a[k.region][k.table][k.key] = data
}

// ParseExport reads an export.
func ParseExport(data []byte) (*Export, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // PowerShell's ">" writes UTF-16
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadExport, err)
	}
	var export Export
	err = decodeStrictly(text, &export)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	switch {
	case export.Version > FormatVersion: // before any member that only a newer release knows
		err = newerVersion(export.Version)
	case errors.Is(err, ErrNewer) && export.Format != exportFormat: // some other JSON document
		err = errNoExport
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadExport, err)
	}
	return &export, nil
}

// Export returns the state of one account, or of all but the damaged if account is empty. Each account is one
// consistent snapshot.
func (s *Store) Export(account string) (*Export, error) {
	accounts, damaged, err := s.snapshots(account)
	if err != nil {
		return nil, err
	}
	offsets := *s.offsets.Load()
	export := &Export{
		Format: exportFormat, Version: FormatVersion, Account: account, ClockOffset: offsets.Of(account).String(),
		DamagedAccounts: damaged, Accounts: map[string]AccountExport{},
	}
	if account == "" {
		export.AccountClockOffsets = offsets.ownTexts()
	}
	for id, regions := range accounts {
		export.Accounts[id] = AccountExport{}
		for name, r := range regions {
			for _, c := range s.contents(name, r) {
				data, err := json.Marshal(c.After)
				if err != nil {
					return nil, err
				}
				export.Accounts[id].add(recordKey{name, c.Table, c.Key}, data)
			}
		}
	}
	return export, nil
}

// Import replaces state with that in export, all of it or none, and returns how many resources that removed. It acts
// on account, else on the one account that export is of, else on all but those that export names as damaged. It moves
// their clocks up to the export's, so that the deadlines in it keep their meaning.
func (s *Store) Import(account string, export *Export) (removed int, err error) {
	only := cmp.Or(account, export.Account)
	accounts, err := s.decodeExport(only, export)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrBadExport, err)
	}
	offsets, err := parseOffsets(export.ClockOffset, export.AccountClockOffsets)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrBadExport, err)
	}
	if only != "" {
		offsets = Offsets{}.advance(only, offsets.Of(only))
	}
	return s.replace(replacement{only: only, spared: export.DamagedAccounts, accounts: accounts, offsets: &offsets})
}

func notAnAccount(id string) error {
	return fmt.Errorf("account %.40q is not 12 digits", id)
}

func (s *Store) decodeExport(only string, export *Export) (_ map[string]snapshot, err error) {
	switch {
	case export.Format != exportFormat || export.Version < 1 || export.Accounts == nil:
		return nil, errNoExport
	case export.Version > FormatVersion:
		return nil, newerVersion(export.Version)
	case export.Account != "" && !accounts.IsID(export.Account):
		return nil, notAnAccount(export.Account)
	case export.Account != "" && export.Account != only:
		return nil, fmt.Errorf("it is of account %s, not of %s", export.Account, only)
	case only != "" && slices.Contains(export.DamagedAccounts, only):
		return nil, fmt.Errorf("it lacks account %s, which was damaged", only)
	case only != "" && len(export.Accounts) > 0 && export.Accounts[only] == nil:
		return nil, fmt.Errorf("it holds other accounts, but not %s", only)
	case export.Account != "" && len(export.Accounts) > 1:
		return nil, fmt.Errorf("it says that it is of account %s alone, but holds others", only)
	}
	for _, id := range export.DamagedAccounts {
		if _, held := export.Accounts[id]; held || !accounts.IsID(id) {
			return nil, fmt.Errorf("damaged_accounts has %.40q, where only an account that it lacks can stand", id)
		}
	}
	decoded := map[string]snapshot{}
	for id, regions := range export.Accounts {
		if only != "" && id != only {
			continue
		}
		if !accounts.IsID(id) {
			return nil, notAnAccount(id)
		}
		if decoded[id], err = s.decodeAccount(regions, export.Version); err != nil {
			return nil, fmt.Errorf("account %s: %w", id, err)
		}
	}
	return decoded, nil
}

// decodeAccount reads the records of an account in any version, and upgrades them in place.
func (s *Store) decodeAccount(exported AccountExport, version int) (snapshot, error) {
	if err := upgrade(exported, migrations[version:]); err != nil {
		return nil, err
	}
	b := s.newBuilder()
	for regionName, tables := range exported {
		if regionName != globalRegion && !regions.IsName(regionName) {
			return nil, fmt.Errorf("%.40q is not a region", regionName)
		}
		b.region(regionName)
		for tableName, records := range tables {
			if _, err := s.table(tableName); err != nil { // even if it is empty
				return nil, err
			}
			for key, data := range records {
				if err := b.add(recordKey{regionName, tableName, key}, data); err != nil {
					return nil, err
				}
			}
		}
	}
	return b.snapshot(), nil
}
