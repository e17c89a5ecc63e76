package store

import (
	"encoding/json"
	"errors"
)

const exportFormat = "fakelb-state"

// Limits on an export. What is past them is not exported either, so that whatever is exported can be imported.
const (
	// MaxExportBytes is room for 1.5 million target groups.
	MaxExportBytes int64 = 2 << 30
	// MaxImportBytes leaves room for an export that was indented further, and saved as UTF-16.
	MaxImportBytes = 4 * MaxExportBytes
	// maxRecordBytes does not count the spaces between tokens. It is ten times what the largest request can make.
	maxRecordBytes = 256 << 20
	// batchBytes is how much of an import is written to the file in one commit.
	batchBytes = 1 << 20
)

// limits are those above, unless a test lowers them.
type limits struct {
	export        int64
	record, batch int
}

func defaultLimits() limits {
	return limits{export: MaxExportBytes, record: maxRecordBytes, batch: batchBytes}
}

var (
	// ErrBadExport is wrapped by every error that blames the contents of an export.
	ErrBadExport = errors.New("not a valid fakelb export")
	// ErrTooLarge refuses to make an export that could not be imported.
	ErrTooLarge = errors.New("too large to export")
)

// ExportHeader is all of an export but its records.
type ExportHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Account is set in an export of that account alone. ClockOffset is then that account's.
	Account     string `json:"account,omitzero"`
	ClockOffset string `json:"clock_offset"`
	// AccountClockOffsets says, of each account whose clock was advanced alone, how far it is ahead of ClockOffset.
	AccountClockOffsets map[string]string `json:"account_clock_offsets,omitempty"`
	// DamagedAccounts names those that an export of all lacks, because they could not be read.
	DamagedAccounts []string `json:"damaged_accounts,omitempty"`
	// Missing lists, by account, what records refer to although the server itself lacked it, as it may with a rule
	// switched off. It is how an import tells those references from the ones that an edit has broken.
	Missing map[string][]string `json:"missing,omitempty"`
}

// accountsMember follows the header.
const accountsMember = "accounts"

// Export is the shape of a whole export: state in a form that can be read, kept and imported. It holds whatever
// secrets the state holds.
type Export struct {
	ExportHeader
	Accounts map[string]AccountExport `json:"accounts"`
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
