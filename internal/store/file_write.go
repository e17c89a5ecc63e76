package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"

	bolt "go.etcd.io/bbolt"
)

// encoded is changes to one account, ready for the file. bbolt has one writer for all accounts, so they are made
// ready before it is taken.
type encoded struct {
	account []byte
	entries []entry
	paths   map[string]bool
}

// entry deletes its key if sealed is nil.
type entry struct {
	key, sealed []byte
}

func (s *Store) encode(account string, changes []Change) (*encoded, error) {
	e := &encoded{account: []byte(account), entries: make([]entry, len(changes)), paths: map[string]bool{}}
	for i, c := range changes {
		key := recordKey{c.Region, c.Table, c.Key}.bytes()
		if e.entries[i].key = key; c.After == nil {
			continue
		}
		data, err := json.Marshal(c.After)
		if err != nil {
			return nil, err
		}
		e.entries[i].sealed = seal(e.account, key, data)
		if t := s.tables[c.Table]; t != nil {
			e.paths[t.name] = true
			t.fields().root.note(reflect.ValueOf(c.After), e.paths)
		}
	}
	// bbolt splits no page before it commits, so inserting at random would take quadratic time. A key's last entry counts.
	slices.SortStableFunc(e.entries, func(a, b entry) int { return bytes.Compare(a.key, b.key) })
	return e, nil
}

// encodeWhole encodes accounts in the order of their keys.
func (s *Store) encodeWhole(accounts map[string]snapshot) (all []*encoded, err error) {
	for _, id := range slices.Sorted(maps.Keys(accounts)) {
		var changes []Change
		for _, name := range slices.Sorted(maps.Keys(accounts[id])) {
			changes = append(changes, s.contents(name, accounts[id][name])...)
		}
		e, err := s.encode(id, changes)
		if err != nil {
			return nil, err
		}
		if len(changes) > 0 {
			all = append(all, e)
		}
	}
	return all, nil
}

type writer struct {
	tx *bolt.Tx
}

// root returns the bucket that holds the others.
func root(tx *bolt.Tx) *bolt.Bucket {
	return tx.Cursor().Bucket()
}

func (w writer) createBuckets() error {
	for _, name := range buckets {
		if _, err := w.tx.CreateBucketIfNotExists(name); err != nil {
			return err
		}
	}
	return nil
}

// denseBucket returns the bucket at a path, which it creates if need be, for keys that come in order: its pages are filled whole.
func (w writer) denseBucket(path ...[]byte) (b *bolt.Bucket, err error) {
	b = root(w.tx)
	for _, name := range path {
		if b, err = b.CreateBucketIfNotExists(name); err != nil {
			return nil, err
		}
	}
	b.FillPercent = 1
	return b, nil
}

func (w writer) apply(all ...*encoded) error {
	for _, e := range all {
		if err := errors.Join(w.putRecords(e), w.listPaths(e.paths)); err != nil {
			return err
		}
	}
	return nil
}

func (w writer) putRecords(e *encoded) error {
	records, err := w.tx.Bucket(recordsBucket).CreateBucketIfNotExists(e.account)
	if err != nil {
		return err
	}
	sum := readTally(w.tx, e.account)
	for _, r := range e.entries {
		if sum += tallyOf(r.sealed) - tallyOf(records.Get(r.key)); r.sealed == nil {
			err = records.Delete(r.key)
		} else {
			err = records.Put(r.key, r.sealed)
		}
		if err != nil {
			return err
		}
	}
	if sum == 0 { // it has no record left
		return w.erase(string(e.account), true)
	}
	return w.setTally(e.account, sum)
}

func (w writer) setTally(account []byte, sum tally) error {
	return w.tx.Bucket(talliesBucket).Put(account, binary.BigEndian.AppendUint64(nil, uint64(sum)))
}

func (w writer) listPaths(paths map[string]bool) (err error) {
	listed := w.tx.Bucket(fieldsBucket)
	for path := range paths {
		if key := []byte(path); listed.Get(key) == nil {
			err = errors.Join(err, listed.Put(key, seal(fieldsBucket, key, nil)))
		}
	}
	return err
}

// erase deletes the records of one account.
func (w writer) erase(account string, sound bool) error {
	return errors.Join(w.drop(w.tx.Bucket(recordsBucket), []byte(account), sound), w.tx.Bucket(talliesBucket).Delete([]byte(account)))
}

// eraseAll leaves these buckets empty, and creates those that the file lacks.
func (w writer) eraseAll(sound bool, names ...[]byte) error {
	for _, name := range names {
		if err := w.drop(root(w.tx), name, sound); err != nil {
			return err
		}
	}
	return w.createBuckets()
}

// drop deletes a bucket that is known to be sound. Any other is only moved out of the way: to free its pages, bbolt
// would follow its damaged links, and so fail or free those of another account.
func (w writer) drop(parent *bolt.Bucket, name []byte, sound bool) error {
	switch {
	case parent.Bucket(name) == nil:
		return parent.Delete(name)
	case sound:
		return parent.DeleteBucket(name)
	}
	discarded, err := w.tx.CreateBucketIfNotExists(discardedBucket)
	if err != nil {
		return err
	}
	number, err := discarded.NextSequence()
	if err != nil {
		return err
	}
	place, err := discarded.CreateBucket(strconv.AppendUint(nil, number, 10))
	if err != nil {
		return err
	}
	return parent.MoveBucket(name, place)
}
