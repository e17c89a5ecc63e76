package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
)

// The file has two buckets. All records share one, under "account NUL region NUL table NUL key", so that a write
// dirties one path of pages and an account is one range of keys.
var (
	metaBucket    = []byte("fakelb")
	recordsBucket = []byte("records")

	versionKey = []byte("format_version")
	clockKey   = []byte("clock_offset")
)

// ownClockPrefix, followed by an account, is the key in metaBucket of that account's own offset.
const ownClockPrefix = "clock_offset/"

const separator = "\x00"

type file struct {
	db *bolt.DB
}

type fileKey struct {
	account, region, table, key string
}

func (k fileKey) bytes() []byte {
	return []byte(k.account + separator + k.region + separator + k.table + separator + k.key)
}

func parseKey(raw []byte) (fileKey, bool) {
	parts := strings.SplitN(string(raw), separator, 4)
	if len(parts) != 4 {
		return fileKey{}, false
	}
	return fileKey{parts[0], parts[1], parts[2], parts[3]}, true
}

// guard turns the panics and memory faults with which bbolt meets a damaged page into an error.
func guard(fn func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%v)", ErrDamaged, cause)
		}
	}()
	return fn()
}

func (f *file) read(fn func(*bolt.Tx) error) error {
	return guard(func() error { return f.db.View(fn) })
}

// write commits what fn does, or nothing.
func (f *file) write(fn func(writer) error) error {
	err := guard(func() error {
		return f.db.Update(func(tx *bolt.Tx) error { return fn(writer{tx}) })
	})
	if err != nil {
		return fmt.Errorf("writing the database: %w", err)
	}
	return nil
}

// scan visits the records whose raw keys start with prefix.
func (f *file) scan(prefix string, visit func(fileKey, []byte) error) error {
	return f.read(func(tx *bolt.Tx) error {
		cursor := tx.Bucket(recordsBucket).Cursor()
		for raw, value := cursor.Seek([]byte(prefix)); raw != nil && bytes.HasPrefix(raw, []byte(prefix)); raw, value = cursor.Next() {
			key, ok := parseKey(raw)
			if !ok {
				return fmt.Errorf("%w (at record %.100q)", ErrDamaged, raw)
			}
			if err := visit(key, value); err != nil {
				return fmt.Errorf("%w (%w)", ErrDamaged, err)
			}
		}
		return nil
	})
}

func (f *file) readAccount(id string, into *builder) error {
	return f.scan(id+separator, func(k fileKey, data []byte) error {
		if k.table == "" { // the mark of a region's presence
			into.region(k.region)
			return nil
		}
		return into.add(k.region, k.table, k.key, data)
	})
}

// accounts lists the accounts that have records, skipping over the records themselves.
func (f *file) accounts() (ids []string, err error) {
	err = f.read(func(tx *bolt.Tx) error {
		cursor := tx.Bucket(recordsBucket).Cursor()
		for raw, _ := cursor.First(); raw != nil; raw, _ = cursor.Seek([]byte(ids[len(ids)-1] + "\x01")) {
			id, _, _ := strings.Cut(string(raw), separator)
			ids = append(ids, id)
		}
		return nil
	})
	return ids, err
}

type writer struct {
	tx *bolt.Tx
}

func (w writer) apply(account string, changes []Change) error {
	records := w.tx.Bucket(recordsBucket)
	for _, c := range changes {
		key := fileKey{account, c.Region, c.Table, c.Key}.bytes()
		if c.After == nil {
			if err := records.Delete(key); err != nil {
				return err
			}
			continue
		}
		data, err := json.Marshal(c.After)
		if err != nil {
			return err
		}
		if err := records.Put(key, data); err != nil {
			return err
		}
	}
	return nil
}

// erase deletes the records of one account, or of all if account is empty.
func (w writer) erase(account string) error {
	if account == "" {
		if err := w.tx.DeleteBucket(recordsBucket); err != nil {
			return err
		}
		_, err := w.tx.CreateBucket(recordsBucket)
		return err
	}
	records := w.tx.Bucket(recordsBucket)
	prefix, cursor := []byte(account+separator), records.Cursor()
	var keys [][]byte // collected first: a cursor skips records if it deletes as it goes
	for raw, _ := cursor.Seek(prefix); bytes.HasPrefix(raw, prefix); raw, _ = cursor.Next() {
		keys = append(keys, raw)
	}
	for _, key := range keys {
		if err := records.Delete(key); err != nil {
			return err
		}
	}
	return nil
}

// setOffsets stores next in a file that holds current.
func (w writer) setOffsets(current, next Offsets) error {
	meta := w.tx.Bucket(metaBucket)
	err := meta.Put(clockKey, []byte(next.Shared.String()))
	for account := range current.Own {
		if next.Own[account] == 0 {
			err = errors.Join(err, meta.Delete([]byte(ownClockPrefix+account)))
		}
	}
	for account, offset := range next.Own {
		if offset != current.Own[account] {
			err = errors.Join(err, meta.Put([]byte(ownClockPrefix+account), []byte(offset.String())))
		}
	}
	return err
}

func readOffsets(meta *bolt.Bucket) (o Offsets, err error) {
	if o.Shared, err = time.ParseDuration(string(meta.Get(clockKey))); err != nil {
		return o, err
	}
	o.Own = map[string]time.Duration{}
	return o, meta.ForEach(func(key, value []byte) (err error) {
		if account, ok := strings.CutPrefix(string(key), ownClockPrefix); ok {
			o.Own[account], err = time.ParseDuration(string(value))
		}
		return err
	})
}
