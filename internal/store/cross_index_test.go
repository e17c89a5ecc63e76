package store

import (
	"fmt"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

var ownersEverywhere = NewCrossIndex(pets, func(p *pet) []string { return []string{p.Owner} })

func (s Scope) at(key string) Location {
	return Location{s.Account, s.Region, key}
}

func wantFound(t *testing.T, s *Store, owner string, want ...Location) {
	t.Helper()
	if diff := cmp.Diff(want, ownersEverywhere.Find(s, owner)); diff != "" {
		t.Errorf("the pets of %q: %s", owner, diff)
	}
}

func TestACrossIndexFollowsCommitsResetsAndImports(t *testing.T) {
	for _, s := range []*Store{InMemory(&schema), open(t, tempPath(t))} {
		put(t, s, home, pet{Name: "rex", Owner: "a"}, pet{Name: "bo", Owner: "ab"})
		wantFound(t, s, "a", home.at("rex"))
		put(t, s, neighbour, pet{Name: "tom", Owner: "a"})
		put(t, s, abroad, pet{Name: "fifi", Owner: "a"})
		wantFound(t, s, "a", abroad.at("fifi"), home.at("rex"), neighbour.at("tom"))
		export, err := s.Export("")
		assert.NoError(t, err)

		put(t, s, home, pet{Name: "rex", Owner: "b"})
		write(t, s, abroad, func(tx *Tx) { pets.Delete(tx, "fifi") })
		wantFound(t, s, "a", neighbour.at("tom"))
		wantFound(t, s, "b", home.at("rex"))

		scratch := s.Scratch()
		put(t, scratch, home, pet{Name: "ada", Owner: "a"})
		_, err = s.Adopt(home.Account, scratch)
		assert.NoError(t, err)
		wantFound(t, s, "a", home.at("ada"), neighbour.at("tom"))
		wantFound(t, s, "b")

		_, err = s.Import("", export)
		assert.NoError(t, err)
		wantFound(t, s, "a", abroad.at("fifi"), home.at("rex"), neighbour.at("tom"))
		_, err = s.Adopt("", s.Scratch())
		assert.NoError(t, err)
		wantFound(t, s, "a")
	}
}

func TestACrossIndexMissesNoCommitWhileItIsBuilt(t *testing.T) {
	const accounts, each = 8, 50
	s := InMemory(&schema)
	var writing sync.WaitGroup
	for i := range accounts {
		writing.Go(func() {
			for n := range each {
				put(t, s, Scope{Account: fmt.Sprintf("%012d", i), Region: home.Region}, pet{Name: fmt.Sprint(n), Owner: "a"})
				if n == each/2 {
					ownersEverywhere.Find(s, "a")
				}
			}
		})
	}
	writing.Wait()
	if got := len(ownersEverywhere.Find(s, "a")); got != accounts*each {
		t.Errorf("found %d of %d", got, accounts*each)
	}
}

func TestASnapshotOutlastsWritesAndResets(t *testing.T) {
	s := InMemory(&schema)
	put(t, s, home, pet{Name: "rex", Owner: "a"})
	held, err := s.Snapshot(home)
	assert.NoError(t, err)
	put(t, s, home, pet{Name: "ada", Owner: "a"})
	_, err = s.Adopt("", s.Scratch())
	assert.NoError(t, err)
	if got := names(byOwner.Find(held, "a")); got != "rex" {
		t.Errorf("the snapshot has %q", got)
	}
}
