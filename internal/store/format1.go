package store

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"

	"github.com/fakelb/fakelb/internal/aws/accounts"
)

// Format 1 has two buckets and no checksums. All records share one, under "account NUL region NUL table NUL key".
// The other holds the version, "clock_offset", and "clock_offset/ACCOUNT" for each clock that was advanced alone.

func readFormat1(tx *bolt.Tx) (*Export, error) {
	meta, records := tx.Bucket(metaBucket), tx.Bucket(recordsBucket)
	if records == nil || meta.Get([]byte("clock_offset")) == nil {
		return nil, damaged("it lacks its records or its clock")
	}
	export := &Export{ExportHeader{AccountClockOffsets: map[string]string{}}, map[string]AccountExport{}}
	err := meta.ForEach(func(key, value []byte) error {
		switch account, own := strings.CutPrefix(string(key), "clock_offset/"); {
		case own:
			export.AccountClockOffsets[account] = string(value)
		case string(key) == "clock_offset":
			export.ClockOffset = string(value)
		case !bytes.Equal(key, versionKey):
			return newer("unknown key %.100q", key)
		}
		return nil
	})
	if err = errors.Join(err, onlyKeys(root(tx), "bucket", metaBucket, recordsBucket)); err != nil {
		return nil, err
	}

	r := format1Reader{accounts: export.Accounts, lost: map[string]bool{}}
	if err := r.readAll(records); err != nil {
		return nil, err
	}
	for id := range r.lost {
		delete(export.Accounts, id)
	}
	export.DamagedAccounts = slices.Sorted(maps.Keys(r.lost))
	return export, nil
}

// format1Reader tells damage from the keys' form and order. A key that is wrong may have been either neighbour's.
type format1Reader struct {
	accounts map[string]AccountExport
	lost     map[string]bool

	lastKey     []byte
	lastAccount string
	// afterStray is set while the last key was one of no account.
	afterStray bool
}

// readAll goes on after a damaged page if that lies within one account. Otherwise it is unknown whose records it held.
func (r *format1Reader) readAll(records *bolt.Bucket) error {
	for from := ""; ; from = r.lastAccount + "\x01" {
		err := guard(func() error {
			cursor := records.Cursor()
			for raw, data := cursor.Seek([]byte(from)); raw != nil; raw, data = cursor.Next() {
				r.add(raw, data)
			}
			return nil
		})
		switch {
		case r.lastAccount == "" && r.afterStray:
			return damaged("no record belongs to an account")
		case err == nil, r.lastAccount == "", r.lastAccount+"\x01" <= from:
			return err
		}
		r.lost[r.lastAccount] = true
	}
}

func (r *format1Reader) add(raw, data []byte) {
	var id string
	var key recordKey
	var ok bool
	if len(raw) <= bolt.MaxKeySize {
		account, rest, _ := bytes.Cut(raw, []byte(separator))
		id = string(account)
		key, ok = parseKey(rest)
	}
	stray := !ok || !accounts.IsID(id)
	outOfOrder := !stray && bytes.Compare(raw, r.lastKey) <= 0
	if (stray || outOfOrder) && r.lastAccount != "" {
		r.lost[r.lastAccount] = true
	}
	if stray {
		r.afterStray = true
		return
	}
	// Each region starts with the mark of its presence, so a record without one has strayed from another.
	if outOfOrder || r.afterStray || key.table != "" && r.accounts[id][key.region] == nil {
		r.lost[id] = true
	}
	r.lastKey, r.lastAccount, r.afterStray = raw, id, false
	if r.accounts[id] == nil {
		r.accounts[id] = AccountExport{}
	}
	r.accounts[id].add(key, bytes.Clone(data))
}
