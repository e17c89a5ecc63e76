package store

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// seedBytes is the weight of a region's one seed.
const seedBytes = 20 << 10

func heavySeeds() *Schema {
	return &Schema{Seed: func(tx *Tx) {
		pets.Put(tx, "seed", &pet{Name: "seed", Toys: []toy{{Kind: strings.Repeat("x", seedBytes)}}})
		pets.Put(tx, "of "+tx.Region, &pet{Name: "of " + tx.Region})
	}}
}

func numbered(i int) Scope {
	return Scope{Account: fmt.Sprintf("%012d", i), Region: home.Region}
}

// retainedBy returns by how many bytes fn leaves the heap larger.
func retainedBy(s *Store, fn func()) int {
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := live()
	fn()
	defer runtime.KeepAlive(s)
	return live() - before
}

func (s *Store) accountsInMemory() (n int) {
	for range s.accounts.Range {
		n++
	}
	return n
}

func TestAnAccountThatHoldsNothingCostsNextToNothing(t *testing.T) {
	for name, use := range map[string]func(*Store, Scope){
		"it reads": func(s *Store, in Scope) { wantPets(t, s, in, "of us-east-1 seed") },
		"it is refused": func(s *Store, in Scope) {
			_, err := s.Update(in, adopt("seed"))
			wantError(t, err, errTaken, "")
		},
		"it deletes what it made": func(s *Store, in Scope) {
			put(t, s, in, pet{Name: "rex"})
			write(t, s, in, func(tx *Tx) { pets.Delete(tx, "rex"); strays.Delete(tx, "nobody") })
		},
		"it is reset": func(s *Store, in Scope) {
			put(t, s, in, pet{Name: "rex"})
			_, err := s.Adopt(in.Account, s.Scratch())
			assert.NoError(t, err)
		},
		"it is exported": func(s *Store, in Scope) {
			_, err := s.Export(in.Account)
			assert.NoError(t, err)
		},
	} {
		s, accounts := InMemory(&schema, heavySeeds()), 2*maxBlankAccounts
		bytes := retainedBy(s, func() {
			for i := range accounts {
				use(s, numbered(i))
			}
		})
		if kept := s.accountsInMemory(); kept > maxBlankAccounts || bytes/accounts > 2<<10 {
			t.Errorf("%s: %d accounts are in memory, and each has cost %d bytes", name, kept, bytes/accounts)
		}
	}
}

func TestAnAccountKeepsOnlyWhatDiffersFromItsSeeds(t *testing.T) {
	path := tempPath(t)
	s := open(t, path, heavySeeds())
	const regions = 30
	region := func(i int) Scope { return Scope{Account: home.Account, Region: fmt.Sprint("us-east-", i)} }
	for i := range regions { // the tombstone of a deleted resource
		write(t, s, region(i), func(tx *Tx) { tombstones.Put(tx, "rex", &toy{}) })
	}
	assert.NoError(t, s.Close())

	bytes := retainedBy(nil, func() { s = open(t, path, heavySeeds()) })
	if bytes/regions > seedBytes/4 {
		t.Errorf("each region takes %d bytes", bytes/regions)
	}
	wantPets(t, s, region(2), "of us-east-2 seed")
	counts, err := s.Counts()
	assert.NoError(t, err)
	assert.Equal(t, counts["test/pets"], 2*regions)
}

func TestAnEmptiedAccountLeavesTheFile(t *testing.T) {
	path := tempPath(t)
	s := open(t, path, heavySeeds())
	write(t, s, home, func(tx *Tx) { pets.Put(tx, "rex", &pet{Name: "rex"}); strays.Put(tx, "tom", &pet{}) })
	assert.NoError(t, s.Close())

	s = open(t, path, heavySeeds())
	wantFound(t, s, "", home.at("of us-east-1"), home.at("rex"), home.at("seed"))
	write(t, s, home, func(tx *Tx) { pets.Delete(tx, "rex"); strays.Delete(tx, "tom") })
	if ids, err := s.Accounts(); len(ids) > 0 || err != nil {
		t.Errorf("the file holds %v (%v)", ids, err)
	}
	wantFound(t, s, "")
	put(t, s, home, pet{Name: "ada"})
	assert.NoError(t, s.Close())
	wantPets(t, open(t, path, heavySeeds()), home, "ada of us-east-1 seed")
}

func TestTheSeedsOfARegionThatWasOnlyReadAreInAnotherRegion(t *testing.T) {
	s := InMemory(&schema, heavySeeds())
	wantPets(t, s, abroad, "of eu-west-1 seed")
	runtime.GC()
	write(t, s, home, func(tx *Tx) { assert.Equal(t, pets.InOtherRegion(tx, "of eu-west-1"), true) })
}

func TestNoWriteIsLostWhileBlankAccountsLeaveMemory(t *testing.T) {
	s := InMemory(&schema)
	const writers, accounts = 3, 2 * maxBlankAccounts
	var running sync.WaitGroup
	for w := range writers {
		running.Go(func() {
			for i := range accounts {
				_, stranger := s.Snapshot(numbered((w+1)*accounts + i))
				_, listed := s.Snapshot(numbered(i + maxBlankAccounts/(writers+1))) // about to leave when its turn comes
				_, err := s.Update(numbered(i), adopt(fmt.Sprint(w)))
				assert.NoError(t, errors.Join(stranger, listed, err))
			}
		})
	}
	running.Wait()
	for i := range accounts {
		read(t, s, numbered(i), func(tx *Tx) { assert.Equal(t, len(slices.Collect(pets.All(tx))), writers) })
	}
}
