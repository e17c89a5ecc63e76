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

const (
	lockTimeout = 200 * time.Millisecond
	// scanLimit is the size up to which every account is read on opening. Damage in a larger file is found when its
	// account is first used, so that start-up does not grow with the file.
	scanLimit = 4 << 20
)

// Open returns the store in the file at path, which it creates or migrates if need be. A file that is locked, not
// fakelb's, newer, or damaged beyond single accounts is refused and left as it is.
func Open(path string, schemas ...*Schema) (_ *Store, err error) {
	s := InMemory(schemas...)
	if s.file, err = openFile(path); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := s.start(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Join(err, s.Close()))
	}
	return s, nil
}

func openFile(path string) (*file, error) {
	// Opening another program's file for writing may itself write, so an existing file is first inspected read-only.
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("a directory, where --data needs a file")
	case info.Size() > 0:
		if err := inspect(path, info.Size()); err != nil {
			return nil, err
		}
	}
	return openBolt(path, false)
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
		return nil, damaged("%v", err)
	}
}

func inspect(path string, size int64) error {
	f, err := openBolt(path, true)
	if err != nil {
		return err
	}
	err = f.read(func(tx *bolt.Tx) error {
		if tx.Size() > size {
			return damaged("it is cut short")
		}
		_, err := versionOf(tx)
		return err
	})
	return errors.Join(err, f.close())
}

// versionOf returns a file's format version, or 0 if nothing was ever written to it.
func versionOf(tx *bolt.Tx) (int, error) {
	meta := tx.Bucket(metaBucket)
	if meta == nil {
		if name, _ := tx.Cursor().First(); name == nil && tx.ID() <= 1 { // bbolt's own first two commits are 0 and 1
			return 0, nil
		}
		return 0, ErrForeign
	}
	switch version, err := strconv.Atoi(string(meta.Get(versionKey))); {
	case err != nil || version < 1:
		return 0, damaged("it has no format version")
	case version > FormatVersion:
		return 0, newerVersion(version)
	default:
		return version, nil
	}
}

// start brings the file to the present format, and makes sure that this release knows all that is in it.
func (s *Store) start() error {
	var version int
	var small bool
	err := s.file.read(func(tx *bolt.Tx) (err error) {
		small = tx.Size() <= scanLimit
		version, err = versionOf(tx)
		return err
	})
	switch {
	case err != nil:
	case version == 0:
		err = s.file.write(func(w writer) error {
			if err := w.createBuckets(); err != nil {
				return err
			}
			return w.setOffsets(Offsets{})
		})
	case version < FormatVersion:
		err = s.migrate(version)
	}
	if err == nil {
		err = s.file.read(s.readHeader)
	}
	if err != nil || !small {
		return err
	}
	if err := s.file.read(checkAccountEntries); err != nil {
		return err
	}
	_, _, err = s.snapshots("")
	return err
}

// readHeader reads all that is not an account. It looks for what is missing before what is unknown, since a damaged
// name is both.
func (s *Store) readHeader(tx *bolt.Tx) error {
	for _, name := range buckets {
		if tx.Bucket(name) == nil {
			return damaged("it lacks the bucket %s", name)
		}
	}
	offsets, err := readOffsets(tx.Bucket(metaBucket))
	if err != nil {
		return err
	}
	s.offsets.Store(&offsets)
	err = errors.Join(onlyKeys(root(tx), "bucket", buckets...), onlyKeys(tx.Bucket(metaBucket), "key", versionKey, clocksKey))
	if err != nil {
		return err
	}
	return tx.Bucket(fieldsBucket).ForEach(func(path, sealed []byte) error {
		if _, ok := unseal(fieldsBucket, path, sealed); !ok {
			return nil // no data is lost with it, and an account's records are checked again as they are read
		}
		return s.checkPath(string(path))
	})
}

// checkAccountEntries refuses a record that stands beside the accounts' buckets.
func checkAccountEntries(tx *bolt.Tx) error {
	return tx.Bucket(recordsBucket).ForEach(func(key, value []byte) error {
		if json.Valid(value) {
			return newer("unknown key %.100q", key)
		}
		return nil
	})
}
