package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// accountsInCommit bounds the memory of a rewrite.
const accountsInCommit = 16

// draftPath is where the file is rewritten. It is always the same, so that the next start finds what a crash has left.
func (f *file) draftPath() string {
	return filepath.Join(filepath.Dir(f.path), "."+filepath.Base(f.path)+".rewrite")
}

// rewrite puts a copy without unused pages and discarded buckets in the file's place, since bbolt never shrinks one.
// The copy is whole, on disk and locked before it gets the file's name. The caller holds f.writing.
func (f *file) rewrite() error {
	next, err := openBolt(f.draftPath(), os.O_RDWR|os.O_CREATE|os.O_EXCL)
	if err == nil {
		if err = f.replaceWith(next); err != nil {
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

func (f *file) replaceWith(next database) error {
	info, err := f.handle.Stat()
	if err != nil {
		return err
	}
	if err := errors.Join(copyOwner(next.handle, info), next.handle.Chmod(info.Mode())); err != nil {
		return err
	}
	next.db.NoSync, next.db.NoGrowSync = true, true
	err = f.read(func(tx *bolt.Tx) error { return copyDatabase(next.db, tx) })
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
	var ids [][]byte
	records := from.Bucket(recordsBucket)
	if err := records.ForEachBucket(func(id []byte) error { ids = append(ids, id); return nil }); err != nil {
		return err
	}
	err := to.Update(func(tx *bolt.Tx) error {
		return errors.Join(copyBuckets(root(tx), root(from), metaBucket, talliesBucket, fieldsBucket), writer{tx}.createBuckets())
	})
	// The last commit is empty, for the reason that close gives.
	for _, some := range append(slices.Collect(slices.Chunk(ids, accountsInCommit)), nil) {
		if err != nil {
			return err
		}
		err = to.Update(func(tx *bolt.Tx) error { return copyBuckets(tx.Bucket(recordsBucket), records, some...) })
	}
	return err
}

func copyBuckets(to, from *bolt.Bucket, names ...[]byte) error {
	for _, name := range names {
		copied, err := to.CreateBucket(name)
		if err != nil {
			return err
		}
		copied.FillPercent = 1
		if err := from.Bucket(name).ForEach(copied.Put); err != nil {
			return err
		}
	}
	return nil
}

func syncDirectory(path string) error {
	directory, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(directory.Sync(), directory.Close())
}
