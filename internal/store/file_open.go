package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterr "go.etcd.io/bbolt/errors"
)

const (
	lockTimeout = 200 * time.Millisecond
	// scanLimit is the size up to which every account is read on opening. Damage in a larger file is found when its
	// account is first used, so that start-up does not grow with the file.
	scanLimit = 4 << 20
	// growthStep is how much more a file grows than a commit needs. bbolt's own 16 MiB would be most of many a file.
	growthStep = 64 << 10
)

// Open returns the store in the file at path, which it creates or migrates if need be. A file that is locked, not
// fakelb's, newer, or damaged beyond single accounts is refused and left as it is.
func Open(path string, schemas ...*Schema) (*Store, error) {
	s := InMemory(schemas...)
	// Opening another program's file for writing may itself write, so an existing file is first inspected read-only.
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = s.create(path, os.Remove)
	case err != nil:
	case info.IsDir():
		err = errors.New("a directory, where --data needs a file")
	case info.Size() == 0: // it may be a mount point, or have an owner and a mode that were chosen
		err = s.create(path, func(path string) error { return os.Truncate(path, 0) })
	default:
		if err = inspect(path, info.Size()); err == nil {
			err = s.open(path)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// create is open for a file that holds nothing yet. If the disk refuses its first pages, undo is called, since a part of
// them would be refused as damaged from then on.
func (s *Store) create(path string, undo func(path string) error) error {
	err := s.open(path)
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Op == "open" {
		return err
	}
	if !isFromSystem(err) && !errors.Is(err, ErrNotSaved) {
		return err
	}
	stub, undoErr := filepath.EvalSymlinks(path)
	if undoErr == nil {
		undoErr = undo(stub)
	}
	err = fmt.Errorf("cannot create the database; make room on its disk, or pass another --data file or --memory (%w)", err)
	return errors.Join(err, undoErr)
}

func (s *Store) open(path string) error {
	d, err := openBolt(path, os.O_RDWR|os.O_CREATE, 0)
	if err != nil {
		return err
	}
	s.file = &file{database: d}
	if s.file.path, err = resolve(path); err == nil {
		err = s.start()
	}
	if err != nil {
		return errors.Join(err, s.Close())
	}
	_ = os.Remove(s.file.draftPath()) // there is one only after a crash in a rewrite
	return nil
}

func resolve(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// openBolt opens and locks a database, with the flags of os.OpenFile. It maps the size that is expected, since a commit that
// outgrows the map copies all that it holds.
func openBolt(path string, flags int, expected int64) (d database, err error) {
	err = guard(func() (err error) {
		d.db, err = bolt.Open(path, 0o600, &bolt.Options{
			Timeout: lockTimeout, ReadOnly: flags == os.O_RDONLY, FreelistType: bolt.FreelistMapType, InitialMmapSize: int(expected),
			OpenFile: func(path string, _ int, mode fs.FileMode) (_ *os.File, err error) {
				d.handle, err = os.OpenFile(path, flags, mode)
				return d.handle, err
			},
		})
		return err
	})
	switch {
	case err == nil && !d.isAt(path): // the lock came free only because its holder has rewritten the file
		return d, errors.Join(ErrLocked, d.db.Close())
	case err == nil:
		d.db.AllocSize, d.pageSize = growthStep, int64(d.db.Info().PageSize)
		return d, nil
	case errors.Is(err, bolterr.ErrTimeout):
		return d, ErrLocked
	case errors.Is(err, bolterr.ErrInvalid), errors.Is(err, bolterr.ErrVersionMismatch):
		return d, ErrForeign
	case isFromSystem(err), errors.Is(err, ErrDamaged):
		return d, err
	default:
		return d, damaged("%v", err)
	}
}

func isFromSystem(err error) bool {
	_, ok := errors.AsType[syscall.Errno](err)
	return ok
}

func inspect(path string, size int64) error {
	d, err := openBolt(path, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	f := file{database: d}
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
	if err == nil {
		s.discardAbandoned()
	}
	if err != nil || !small {
		return err
	}
	if err := s.file.read(checkAccountEntries); err != nil {
		return err
	}
	_, err = s.snapshots("")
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
	err = errors.Join(
		onlyKeys(root(tx), "bucket", append([][]byte{stagingBucket}, buckets...)...),
		onlyKeys(tx.Bucket(metaBucket), "key", versionKey, clocksKey),
	)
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
