package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterr "go.etcd.io/bbolt/errors"
)

// FormatVersion is the version of the file format and of exports.
// A change that an older release could not read needs a new version, and a migration from this one.
const FormatVersion = 1

// Reasons for which a file is refused.
var (
	ErrLocked  = errors.New("the file is in use by another process; stop that one, or pass another --data file or --memory")
	ErrForeign = errors.New("not a fakelb database; pass another --data file")
	ErrDamaged = errors.New("the database is damaged; restore it from a copy, or delete it to start afresh")
	ErrNewer   = errors.New("written by a newer fakelb; upgrade to read it")
)

const (
	lockTimeout = 200 * time.Millisecond
	// scanLimit is the size up to which every record is checked on opening. Damage in a larger file is reported
	// when its account is first used, so that start-up does not grow with the file.
	scanLimit = 4 << 20
)

func openFile(path string) (f *file, offsets Offsets, err error) {
	// Opening for writing may itself write, so an existing file is first inspected read-only.
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, offsets, err
	case info.IsDir():
		return nil, offsets, errors.New("a directory, where --data needs a file")
	case info.Size() > 0:
		if err := inspect(path, info.Size()); err != nil {
			return nil, offsets, err
		}
	}

	if f, err = openBolt(path, false); err != nil {
		return nil, offsets, err
	}
	if offsets, err = f.initialize(); err != nil {
		return nil, offsets, errors.Join(err, f.db.Close())
	}
	return f, offsets, nil
}

func openBolt(path string, readOnly bool) (*file, error) {
	var f file
	err := guard(func() (err error) {
		f.db, err = bolt.Open(path, 0o600, &bolt.Options{
			Timeout: lockTimeout, ReadOnly: readOnly, FreelistType: bolt.FreelistMapType,
		})
		return err
	})
	_, fromSystem := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil:
		return &f, nil
	case errors.Is(err, bolterr.ErrTimeout):
		return nil, ErrLocked
	case errors.Is(err, bolterr.ErrInvalid), errors.Is(err, bolterr.ErrVersionMismatch):
		return nil, ErrForeign
	case fromSystem, errors.Is(err, ErrDamaged):
		return nil, err
	default:
		return nil, fmt.Errorf("%w (%w)", ErrDamaged, err)
	}
}

func inspect(path string, size int64) (err error) {
	f, err := openBolt(path, true)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.db.Close()) }()

	return f.read(func(tx *bolt.Tx) error {
		if tx.Size() > size {
			return fmt.Errorf("%w (it is cut short)", ErrDamaged)
		}
		if name, _ := tx.Cursor().First(); name == nil {
			return nil // its first run ended before initialize
		}
		meta, records := tx.Bucket(metaBucket), tx.Bucket(recordsBucket)
		if meta == nil || records == nil {
			return ErrForeign
		}
		switch version, err := strconv.Atoi(string(meta.Get(versionKey))); {
		case err != nil || version < 1:
			return fmt.Errorf("%w (it has no format version)", ErrDamaged)
		case version > FormatVersion:
			return newerFormat(version)
		case tx.Size() > scanLimit:
			return nil
		}
		return records.ForEach(func(key, value []byte) error {
			if _, ok := parseKey(key); !ok || !json.Valid(value) {
				return fmt.Errorf("%w (at record %.100q)", ErrDamaged, key)
			}
			return nil
		})
	})
}

func newerFormat(version int) error {
	return fmt.Errorf("%w (its format version is %d, and this release reads up to %d)", ErrNewer, version, FormatVersion)
}

// initialize gives a new file its buckets, and reads the clock offsets of an old one.
func (f *file) initialize() (offsets Offsets, err error) {
	var fresh bool
	err = f.read(func(tx *bolt.Tx) (err error) {
		meta := tx.Bucket(metaBucket)
		if fresh = meta == nil; fresh {
			return nil
		}
		if offsets, err = readOffsets(meta); err != nil {
			return fmt.Errorf("%w (%w)", ErrDamaged, err)
		}
		return nil
	})
	if err != nil || !fresh {
		return offsets, err
	}
	return offsets, f.write(func(w writer) error {
		if _, err := w.tx.CreateBucket(recordsBucket); err != nil {
			return err
		}
		meta, err := w.tx.CreateBucket(metaBucket)
		if err != nil {
			return err
		}
		return errors.Join(meta.Put(versionKey, []byte(strconv.Itoa(FormatVersion))), w.setOffsets(offsets, offsets))
	})
}
