package store

import (
	"bytes"
	"crypto/rand"
	"errors"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// staging is a large import on its way into the file. bbolt holds all of a commit in memory, several times over. So the
// records go to a bucket that nothing reads, a batch at a time, and one small commit then moves them into place.
type staging struct {
	name []byte // within stagingBucket
	// keys holds the accounts, without their records.
	keys    map[string]snapshot
	tallies map[string]tally
	paths   map[string]bool

	batch   []*encoded
	pending int // bytes in batch
}

// stageImport writes the records of an export that has passed its checks. Other writers take turns with it.
func (s *Store) stageImport(u *upload, only string, keys map[string]snapshot) (*staging, error) {
	g := &staging{name: []byte(rand.Text()), keys: keys, tallies: map[string]tally{}, paths: map[string]bool{}}
	decoder := s.newRecordDecoder()
	err := u.eachAccount(only, func(id string, read func(recordVisitor) error) error {
		return read(u.decoding(decoder, id, func(at place, t *table, record any) error {
			if t == nil {
				record = struct{}{} // the mark of a region
			}
			e, err := s.encode(id, []Change{{Region: at.region, Table: at.table, Key: at.key, After: record}})
			if err != nil {
				return err
			}
			if g.add(e); g.pending < u.limits.batch {
				return nil
			}
			return s.file.write(g.writeBatch)
		}))
	})
	if err == nil {
		err = s.file.write(g.writeBatch)
	}
	if err != nil {
		return nil, errors.Join(err, s.discard(g))
	}
	return g, nil
}

// add takes one record.
func (g *staging) add(e *encoded) {
	maps.Copy(g.paths, e.paths)
	g.tallies[string(e.account)] += tallyOf(e.entries[0].sealed)
	g.pending += len(e.entries[0].key) + len(e.entries[0].sealed)
	if last := len(g.batch) - 1; last >= 0 && bytes.Equal(g.batch[last].account, e.account) {
		g.batch[last].entries = append(g.batch[last].entries, e.entries...)
	} else {
		g.batch = append(g.batch, &encoded{account: e.account, entries: e.entries})
	}
}

func (g *staging) writeBatch(w writer) error {
	// In order, for the reason that encodeWhole gives.
	slices.SortFunc(g.batch, func(a, b *encoded) int { return bytes.Compare(a.account, b.account) })
	for _, e := range g.batch {
		records, err := w.denseBucket(stagingBucket, g.name, e.account)
		if err != nil {
			return err
		}
		slices.SortFunc(e.entries, func(a, b entry) int { return bytes.Compare(a.key, b.key) })
		for _, r := range e.entries {
			if err := records.Put(r.key, r.sealed); err != nil {
				return err
			}
		}
	}
	g.batch, g.pending = nil, 0
	return nil
}

// install moves the accounts into places that are free.
func (g *staging) install(w writer) error {
	for _, id := range slices.Sorted(maps.Keys(g.tallies)) {
		if err := w.tx.Bucket(stagingBucket).Bucket(g.name).MoveBucket([]byte(id), w.tx.Bucket(recordsBucket)); err != nil {
			return err
		}
		if err := w.setTally([]byte(id), g.tallies[id]); err != nil {
			return err
		}
	}
	return errors.Join(w.listPaths(g.paths), g.remove(w))
}

// remove deletes the import's bucket, and stagingBucket with the last of them.
func (g *staging) remove(w writer) error {
	all := w.tx.Bucket(stagingBucket)
	if all == nil || all.Bucket(g.name) == nil {
		return nil
	}
	if err := all.DeleteBucket(g.name); err != nil {
		return err
	}
	if other, _ := all.Cursor().First(); other != nil {
		return nil
	}
	return w.tx.DeleteBucket(stagingBucket)
}

// discard takes an import that has failed out of the file, and gives its space back.
func (s *Store) discard(g *staging) error {
	if err := s.file.write(g.remove); err != nil {
		return err
	}
	return s.reclaim(false)
}

// discardAbandoned does the same for the imports that a crash has cut short.
func (s *Store) discardAbandoned() {
	var found bool
	err := s.file.read(func(tx *bolt.Tx) error { found = tx.Bucket(stagingBucket) != nil; return nil })
	if found {
		if err = s.file.write(func(w writer) error { return w.tx.DeleteBucket(stagingBucket) }); err == nil {
			err = s.reclaim(false)
		}
	}
	if err != nil {
		s.Log.Warn("the database keeps a part of an import that did not finish, until the next start", "error", err)
	}
}
