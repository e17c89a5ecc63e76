package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// draftPath is where the file is rewritten. It is always the same, so that the next start finds what a crash has left.
func (f *file) draftPath() string {
	return filepath.Join(filepath.Dir(f.path), "."+filepath.Base(f.path)+".rewrite")
}

// rewrite puts a copy without unused pages and discarded buckets in the file's place, since bbolt never shrinks one.
// The copy is whole, on disk and locked before it gets the file's name. The caller holds f.writing.
func (f *file) rewrite() error {
	info, err := f.handle.Stat()
	if err != nil {
		return err
	}
	next, err := openBolt(f.draftPath(), os.O_RDWR|os.O_CREATE|os.O_EXCL, info.Size())
	if err == nil {
		if err = f.replaceWith(next, info); err != nil {
			_ = next.db.Close() // it is deleted
		}
	}
	if err != nil {
		_ = os.Remove(f.draftPath()) // it may never have been made
		return err
	}
	f.reading.Lock()
	old := f.database
	f.database, f.wiped = next, nil
	f.reading.Unlock()
	return errors.Join(syncDirectory(filepath.Dir(f.path)), old.db.Close())
}

func (f *file) replaceWith(next database, info fs.FileInfo) error {
	if err := errors.Join(copyOwner(next.handle, info), next.handle.Chmod(info.Mode())); err != nil {
		return err
	}
	next.db.NoSync, next.db.NoGrowSync = true, true
	err := f.read(func(tx *bolt.Tx) error { return copyDatabase(next.db, tx) })
	next.db.NoSync, next.db.NoGrowSync = false, false
	if err = errors.Join(err, next.handle.Sync()); err != nil {
		return err
	}
	if !f.isAt(f.path) {
		return errors.New("it has been moved or deleted")
	}
	return os.Rename(f.draftPath(), f.path)
}

// copyDatabase copies keys and values as they are, so that an account which is damaged stays so.
func copyDatabase(to *bolt.DB, from *bolt.Tx) error {
	c := copier{to: to}
	defer func() {
		if c.tx != nil {
			_ = c.tx.Rollback() // a damaged page has cut the copy short
		}
	}()
	for _, name := range [][]byte{metaBucket, talliesBucket, fieldsBucket, recordsBucket, stagingBucket} {
		if b := from.Bucket(name); b != nil {
			if err := c.copyBucket(b, name); err != nil {
				return err
			}
		}
	}
	if err := c.commit(); err != nil {
		return err
	}
	if err := to.Update(func(tx *bolt.Tx) error { return writer{tx}.createBuckets() }); err != nil {
		return err
	}
	return to.Update(func(*bolt.Tx) error { return nil }) // for the reason that close gives
}

// copier commits every batchBytes, which bounds the memory of a rewrite however large an account is.
type copier struct {
	to      *bolt.DB
	tx      *bolt.Tx // nil between commits
	pending int
	copied  int64
	sweeper sweeper
}

func (c *copier) copyBucket(from *bolt.Bucket, path ...[]byte) error {
	if _, err := c.bucket(path); err != nil { // even if it is empty
		return err
	}
	return from.ForEach(func(key, value []byte) error {
		if value == nil && from.Bucket(key) != nil {
			return c.copyBucket(from.Bucket(key), append(slices.Clip(path), key)...)
		}
		to, err := c.bucket(path)
		if err == nil {
			err = to.Put(key, value)
		}
		if c.pending += len(key) + len(value); err != nil || c.pending < batchBytes {
			return err
		}
		return c.commit()
	})
}

func (c *copier) bucket(path [][]byte) (b *bolt.Bucket, err error) {
	if c.tx == nil {
		if c.tx, err = c.to.Begin(true); err != nil {
			return nil, err
		}
	}
	return writer{c.tx}.denseBucket(path...)
}

func (c *copier) commit() error {
	if c.tx == nil {
		return nil
	}
	tx := c.tx
	c.tx, c.pending, c.copied = nil, 0, c.copied+int64(c.pending)
	c.sweeper.after(c.copied)
	return tx.Commit()
}

func syncDirectory(path string) error {
	directory, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(directory.Sync(), directory.Close())
}
