package main

import (
	"fmt"
	"time"

	bolt "go.etcd.io/bbolt"
)

// The sizes of a stored target group, roughly.
const (
	keySize    = 130
	recordSize = 1200
)

var bucketName = []byte("records")

func (b *bench) measureDisk() error {
	fakelb, err := newSubject(func() (*process, error) { return b.startFakelb("--data=" + b.path("writes.db")) }, b.groups)
	if err != nil {
		return err
	}
	defer fakelb.stop()
	db, err := bolt.Open(b.path("bare.db"), 0o600, nil)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := db.Update(b.fillBucket); err != nil {
		return err
	}

	rates, err := medians(b.rounds,
		perSecond(func() (float64, error) { return b.updateLoop(db) }),
		perSecond(func() (float64, error) { return fakelb.repeat(createAndDelete, b.round) }),
	)
	if err != nil {
		return err
	}
	b.heading("Durable writes", "Bare bbolt, a second", "fakelb, a second", "Share")
	b.row(createAndDelete.title, figure(rates[0]), figure(rates[1]), fmt.Sprintf("%.0f%%", 100*rates[1]/rates[0]))
	return nil
}

func perSecond(count measurement) measurement {
	return func() (float64, error) {
		start := time.Now()
		n, err := count()
		return n / time.Since(start).Seconds(), err
	}
}

func keyOf(name string) []byte {
	return fmt.Appendf(nil, "%-*s", keySize, name)
}

func (b *bench) fillBucket(tx *bolt.Tx) error {
	bucket, err := tx.CreateBucket(bucketName)
	for i := 0; err == nil && i < b.groups; i++ {
		err = bucket.Put(keyOf(groupName(i)), make([]byte, recordSize))
	}
	return err
}

// updateLoop adds and deletes a record in turn, and returns how many commits it made.
func (b *bench) updateLoop(db *bolt.DB) (commits float64, err error) {
	key, record := keyOf("brief"), make([]byte, recordSize)
	toggle := func(tx *bolt.Tx) error {
		bucket := tx.Bucket(bucketName)
		if bucket.Get(key) == nil {
			return bucket.Put(key, record)
		}
		return bucket.Delete(key)
	}
	for end := time.Now().Add(b.round); err == nil && time.Now().Before(end); commits++ {
		err = db.Update(toggle)
	}
	return commits, err
}
