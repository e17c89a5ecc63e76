package store

import (
	bolt "go.etcd.io/bbolt"
)

// A file is rewritten once this many of its bytes are unused, and this share of them. So the work, for which writers
// wait, is in proportion to what was deleted, however large the file is.
const (
	minSpareBytes = 2 * growthStep
	minSpareShare = 4 // one in
)

// leftovers is what a file holds beside its records.
type leftovers struct {
	spareBytes int64
	// discards counts the damaged buckets that have been set aside.
	discards uint64
}

// reclaim follows a reset or an import, of all accounts or not. It leaves nothing in the file that has ever been deleted
// or replaced, and gives the space back if that is worth a rewrite.
func (s *Store) reclaim(all bool) error {
	f := s.file
	f.writing.Lock()
	defer f.writing.Unlock()
	unused, err := f.unusedPages()
	if err != nil {
		return err
	}
	f.awaitReaders()
	found, size := leftovers{spareBytes: int64(len(unused)) * f.pageSize}, int64(0)
	err = f.read(func(tx *bolt.Tx) error {
		found.discards, size = tx.Bucket(discardedBucket).Sequence(), tx.Size()
		return nil
	})
	if err != nil {
		return err
	}
	if f.stuck.spareBytes = min(f.stuck.spareBytes, found.spareBytes); all {
		f.stuck = leftovers{}
	}
	if found.spareBytes-f.stuck.spareBytes >= max(minSpareBytes, size/minSpareShare) || found.discards > f.stuck.discards {
		f.punchHoles(unused)
		err := f.rewrite()
		if err == nil {
			f.stuck = leftovers{}
			return nil
		}
		f.stuck = found
		s.Log.Warn(stuckAdvice(found), "error", err)
		if unused, err = f.unusedPages(); err != nil { // it may have failed only after taking the new file
			return err
		}
	}
	return f.wipe(unused)
}

func stuckAdvice(found leftovers) string {
	if found.discards > 0 {
		return "the database cannot be rewritten, so it keeps the damaged records that were replaced; import an export into a new one"
	}
	return "the database cannot be rewritten, so it keeps its length and uses the free space again"
}
