package store

import (
	"errors"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"
)

// bytesInCommit bounds the memory of a rewrite: it commits after the account that takes it past this size.
const bytesInCommit = 1 << 20

// draftPath is where the file is rewritten. It is always the same, so that the next start finds what a crash has left.
func (f *file) draftPath() string {
	return filepath.Join(filepath.Dir(f.path), "."+filepath.Base(f.path)+".rewrite")
}

// rewrite puts a copy without unused pages and discarded buckets in the file's place, since bbolt never shrinks one.
// The copy, of about size bytes, is whole, on disk and locked before it gets the file's name. The caller holds f.writing.
func (f *file) rewrite(size int64) error {
	next, err := openBolt(f.draftPath(), os.O_RDWR|os.O_CREATE|os.O_EXCL, size)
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
	err = f.read(func(tx *bolt.Tx) error { return copyDatabase(next, tx) })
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
func copyDatabase(to database, from *bolt.Tx) error {
	var ids [][]byte
	records := from.Bucket(recordsBucket)
	if err := records.ForEachBucket(func(id []byte) error { ids = append(ids, id); return nil }); err != nil {
		return err
	}
	err := to.commit(func(w writer) error {
		for _, name := range [][]byte{metaBucket, talliesBucket, fieldsBucket} {
			if _, err := copyBucket(root(w.tx), root(from), name); err != nil {
				return err
			}
		}
		return w.createBuckets()
	})
	for err == nil && len(ids) > 0 {
		err = to.commit(func(w writer) error {
			for total := 0; total < bytesInCommit && len(ids) > 0; ids = ids[1:] {
				size, err := copyBucket(w.tx.Bucket(recordsBucket), records, ids[0])
				if err != nil {
					return err
				}
				total += size
			}
			return nil
		})
	}
	if err != nil {
		return err
	}
	return to.commit(func(writer) error { return nil }) // for the reason that close gives
}

func copyBucket(to, from *bolt.Bucket, name []byte) (size int, err error) {
	copied, err := to.CreateBucket(name)
	if err != nil {
		return 0, err
	}
	copied.FillPercent = 1
	err = from.Bucket(name).ForEach(func(key, value []byte) error {
		size += len(key) + len(value)
		return copied.Put(key, value)
	})
	return size, err
}

func syncDirectory(path string) error {
	directory, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(directory.Sync(), directory.Close())
}
