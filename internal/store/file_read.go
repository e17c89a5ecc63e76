package store

import (
	"bytes"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/fakelb/fakelb/internal/aws/accounts"
)

// accounts lists the accounts that have records or a tally, in order. A damaged one may have lost either.
func (f *file) accounts() (ids []string, err error) {
	err = f.read(func(tx *bolt.Tx) error {
		for _, name := range [][]byte{recordsBucket, talliesBucket} {
			cursor := tx.Bucket(name).Cursor()
			for id, _ := cursor.First(); id != nil; id, _ = cursor.Next() {
				if len(id) <= maxKeyLength && accounts.IsID(string(id)) {
					ids = append(ids, string(id))
				}
			}
		}
		return nil
	})
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// scan visits the records of an account. Unless it returns nil, they are not all that were written.
func (f *file) scan(account string, visit func(recordKey, []byte) error) error {
	return f.read(func(tx *bolt.Tx) error {
		owner := []byte(account)
		var found tally
		if records := tx.Bucket(recordsBucket).Bucket(owner); records != nil {
			cursor, seeker := records.Cursor(), records.Cursor()
			for raw, sealed := cursor.First(); raw != nil; raw, sealed = cursor.Next() {
				key, data, ok := openRecord(owner, raw, sealed)
				if !ok {
					return damaged("record %.100q fails its checksum", raw)
				}
				// A write finds a record by another path than a scan, and would miss one to which that path is damaged.
				if sought, _ := seeker.Seek(raw); !bytes.Equal(sought, raw) {
					return damaged("record %.100q is out of place", raw)
				}
				if err := visit(key, data); err != nil {
					return err
				}
				found += tallyOf(sealed)
			}
		}
		if found != readTally(tx, owner) {
			return damaged("its records are not all there")
		}
		return nil
	})
}

// scanTable visits the sound records that an account has in one table, and skips the rest of a region when visit
// returns false. It reads no other table, and so cannot tell whether the account is whole.
func (f *file) scanTable(account, table string, visit func(recordKey, []byte) bool) {
	_ = f.read(func(tx *bolt.Tx) error { // damage only cuts it short, and is reported when the account is used
		owner := []byte(account)
		records := tx.Bucket(recordsBucket).Bucket(owner)
		if records == nil {
			return nil
		}
		cursor := records.Cursor()
		for region := ""; ; {
			raw, sealed := cursor.Seek([]byte(region + "\x01"))
			first, _, ok := openRecord(owner, raw, sealed)
			if !ok || first.region <= region {
				return nil
			}
			region = first.region
			prefix := recordKey{region: region, table: table}.bytes()
			for raw, sealed = cursor.Seek(prefix); bytes.HasPrefix(raw, prefix); raw, sealed = cursor.Next() {
				if key, data, ok := openRecord(owner, raw, sealed); ok && !visit(key, data) {
					break
				}
			}
		}
	})
}

func openRecord(owner, raw, sealed []byte) (key recordKey, data []byte, ok bool) {
	if data, ok = unseal(owner, raw, sealed); ok {
		key, ok = parseKey(raw)
	}
	return key, data, ok
}
