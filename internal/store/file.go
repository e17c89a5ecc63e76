package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	bolt "go.etcd.io/bbolt"
)

// The buckets of a file. Every version has the first two, since that is how a release knows a file for fakelb's.
var (
	// metaBucket holds versionKey and clocksKey.
	metaBucket = []byte("fakelb")
	// recordsBucket has a bucket for each account, so that a damaged page holds the records of just one.
	recordsBucket = []byte("records")
	// talliesBucket holds each account's tally, apart from its records so that no one page can lose both.
	talliesBucket = []byte("tallies")
	// fieldsBucket has a key for each path that a record has used.
	fieldsBucket = []byte("fields")
	// discardedBucket holds damaged buckets, which nothing reads again.
	discardedBucket = []byte("discarded")

	// stagingBucket is there only while a large import is being written, or after a crash in one.
	stagingBucket = []byte("staging")

	buckets = [][]byte{metaBucket, recordsBucket, talliesBucket, fieldsBucket, discardedBucket}

	versionKey = []byte("format_version")
	clocksKey  = []byte("clocks")
)

// database is an open bbolt file.
type database struct {
	db       *bolt.DB
	handle   *os.File // db's own
	pageSize int64
}

// isAt reports whether path still names the database.
func (d database) isAt(path string) bool {
	open, err := d.handle.Stat()
	named, namedErr := os.Stat(path)
	return err == nil && namedErr == nil && os.SameFile(open, named)
}

type file struct {
	path string // absolute, and without links

	// A rewrite replaces the database, and holds both locks to do so. writing comes first, and guards the fields below.
	writing sync.Mutex
	reading sync.RWMutex
	database

	written bool
	// wiped has, in order, the unused pages that are known to hold only zeros.
	wiped []int64
	// stuck is what a rewrite has failed to remove. It does not count towards the next, lest every reset try again.
	stuck leftovers
}

func (f *file) read(fn func(*bolt.Tx) error) error {
	f.reading.RLock()
	defer f.reading.RUnlock()
	return guard(func() error { return f.db.View(fn) })
}

// write commits what fn does, or nothing.
func (f *file) write(fn func(writer) error) error {
	f.writing.Lock()
	defer f.writing.Unlock()
	if err := f.commit(fn); err != nil {
		f.wiped = nil // it may have written to any of them
		return fmt.Errorf("%w: %w", ErrNotSaved, err)
	}
	f.written = true
	f.followCommit()
	return nil
}

func (d database) commit(fn func(writer) error) error {
	return guard(func() error {
		return d.db.Update(func(tx *bolt.Tx) error { return fn(writer{tx}) })
	})
}

// close ends with an empty commit. Should the latest of its two headers be damaged, bbolt silently goes back to the
// other, and so both must lead to the last write.
func (f *file) close() error {
	f.writing.Lock()
	defer f.writing.Unlock()
	if f.written {
		_ = f.commit(func(writer) error { return nil }) // every write is safe without it
	}
	return f.db.Close()
}

// recordKey is a record's place within its account. With no table, it marks its region as present.
type recordKey struct {
	region, table, key string
}

const separator = "\x00"

func (k recordKey) bytes() []byte {
	return []byte(k.region + separator + k.table + separator + k.key)
}

func parseKey(raw []byte) (recordKey, bool) {
	parts := strings.SplitN(string(raw), separator, 3)
	if len(parts) != 3 {
		return recordKey{}, false
	}
	return recordKey{parts[0], parts[1], parts[2]}, true
}

// checksum covers a value and its place: its key, and the account or whatever else owns that key.
func checksum(owner, key, value []byte) uint32 {
	return crc32.Update(crc32.Update(crc32.ChecksumIEEE(owner), crc32.IEEETable, key), crc32.IEEETable, value)
}

// seal returns a value as it is stored: behind its checksum.
func seal(owner, key, value []byte) []byte {
	return append(binary.BigEndian.AppendUint32(make([]byte, 0, crc32.Size+len(value)), checksum(owner, key, value)), value...)
}

func unseal(owner, key, sealed []byte) (value []byte, ok bool) {
	if len(sealed) < crc32.Size {
		return nil, false
	}
	return sealed[crc32.Size:], binary.BigEndian.Uint32(sealed) == checksum(owner, key, sealed[crc32.Size:])
}

// tally is the number of an account's records and the sum of their checksums, in one. It shows a record that is
// missing, or an old one that is back.
type tally uint64

// tallyOf returns what a stored record adds to the tally.
func tallyOf(sealed []byte) tally {
	if len(sealed) < crc32.Size {
		return 0
	}
	return 1<<32 + tally(binary.BigEndian.Uint32(sealed))
}

// lostTally marks an account that was damaged before it had checksums. No records add up to it.
const lostTally tally = 1

func readTally(tx *bolt.Tx, account []byte) tally {
	switch stored := tx.Bucket(talliesBucket).Get(account); len(stored) {
	case 0:
		return 0
	case 8:
		return tally(binary.BigEndian.Uint64(stored))
	default:
		return lostTally
	}
}

// storedClocks is Offsets in the file. Its owner is the version, which has to stay plain for every release to read.
type storedClocks struct {
	Offset         string            `json:"offset"`
	AccountOffsets map[string]string `json:"account_offsets"`
}

func readOffsets(meta *bolt.Bucket) (Offsets, error) {
	data, ok := unseal(meta.Get(versionKey), clocksKey, meta.Get(clocksKey))
	if !ok {
		return Offsets{}, damaged("its version and clocks fail their checksum")
	}
	var clocks storedClocks
	if err := decodeObject(data, &clocks); err != nil {
		return Offsets{}, err
	}
	return parseOffsets(clocks.Offset, clocks.AccountOffsets)
}

func (w writer) setOffsets(o Offsets) error {
	data, err := json.Marshal(storedClocks{o.Shared.String(), o.ownTexts()})
	meta, version := w.tx.Bucket(metaBucket), []byte(strconv.Itoa(FormatVersion))
	return errors.Join(err, meta.Put(versionKey, version), meta.Put(clocksKey, seal(version, clocksKey, data)))
}

// onlyKeys refuses a bucket that holds any key but these.
func onlyKeys(b *bolt.Bucket, kind string, known ...[]byte) error {
	return b.ForEach(func(key, _ []byte) error {
		if !slices.ContainsFunc(known, func(k []byte) bool { return slices.Equal(k, key) }) {
			return newer("unknown %s %.100q", kind, key)
		}
		return nil
	})
}
