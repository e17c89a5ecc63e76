package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

type pet struct {
	Name  string `json:"name"`
	Owner string `json:"owner,omitzero"`
	Age   int    `json:"age,omitzero"`
	Toys  []toy  `json:"toys,omitzero"`
}

type toy struct {
	Kind string `json:"kind,omitzero"`
}

var (
	schema     Schema
	pets       = Regional[pet](&schema, "test/pets")
	byOwner    = NewIndex(pets, func(p *pet) []string { return []string{p.Owner} })
	strays     = Global[pet](&schema, "test/strays")
	tombstones = Regional[toy](&schema, "test/tombstones").Bookkeeping()

	home      = Scope{Account: "111111111111", Region: "us-east-1"}
	abroad    = Scope{Account: home.Account, Region: "eu-west-1"}
	neighbour = Scope{Account: "222222222222", Region: home.Region}
)

func wantError(t testing.TB, err, want error, text string) {
	t.Helper()
	if !errors.Is(err, want) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q with %q", err, want, text)
	}
}

func tempPath(t testing.TB) string {
	return filepath.Join(t.TempDir(), "fakelb.db")
}

func open(t testing.TB, path string, more ...*Schema) *Store {
	t.Helper()
	s, err := Open(path, append(more, &schema)...)
	assert.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

func write(t testing.TB, s *Store, scope Scope, fn func(*Tx)) []Change {
	t.Helper()
	changes, err := s.Update(scope, func(tx *Tx) error { fn(tx); return nil })
	assert.NoError(t, err)
	return changes
}

func put(t testing.TB, s *Store, scope Scope, all ...pet) {
	t.Helper()
	write(t, s, scope, func(tx *Tx) {
		for _, p := range all {
			pets.Put(tx, p.Name, &p)
		}
	})
}

func read(t testing.TB, s *Store, scope Scope, fn func(*Tx)) {
	t.Helper()
	tx, err := s.Snapshot(scope)
	assert.NoError(t, err)
	fn(tx)
}

func names(all []*pet) string {
	var list []string
	for _, p := range all {
		list = append(list, p.Name)
	}
	return strings.Join(list, " ")
}

func wantPets(t testing.TB, s *Store, scope Scope, want string) {
	t.Helper()
	var got string
	read(t, s, scope, func(tx *Tx) { got = names(slices.Collect(pets.All(tx))) })
	if got != want {
		t.Errorf("%s in %s has %q, want %q", scope.Account, scope.Region, got, want)
	}
}

func TestInOtherRegionLooksOnlyAtTheAccountsOtherRegions(t *testing.T) {
	s := open(t, tempPath(t))
	put(t, s, home, pet{Name: "rex"})
	for scope, want := range map[Scope]bool{home: false, abroad: true, {Account: neighbour.Account, Region: abroad.Region}: false} {
		check := func(tx *Tx) { assert.Equal(t, pets.InOtherRegion(tx, "rex"), want) }
		read(t, s, scope, check)
		write(t, s, scope, check)
	}
}

func TestAccountsAndRegionsAreApartAcrossARestart(t *testing.T) {
	path := tempPath(t)
	s := open(t, path)
	put(t, s, home, pet{Name: "rex", Owner: "a"}, pet{Name: "ada", Owner: "a"})
	put(t, s, abroad, pet{Name: "fifi"})
	write(t, s, home, func(tx *Tx) { strays.Put(tx, "tom", &pet{Name: "tom"}) })
	assert.NoError(t, s.AdvanceClock("", time.Hour))
	assert.NoError(t, s.Close())

	s = open(t, path)
	wantPets(t, s, home, "ada rex")
	wantPets(t, s, abroad, "fifi")
	wantPets(t, s, neighbour, "")
	for scope, want := range map[Scope]int{home: 1, abroad: 1, neighbour: 0} {
		read(t, s, scope, func(tx *Tx) {
			if got := strays.Len(tx); got != want {
				t.Errorf("%v sees %d global records, want %d", scope, got, want)
			}
		})
	}
	read(t, s, home, func(tx *Tx) {
		if got := names(byOwner.Find(tx, "a")); got != "ada rex" {
			t.Errorf("the index was rebuilt as %q", got)
		}
	})
	if s.Clocks().Of(home.Account) != time.Hour {
		t.Errorf("the clock is %s ahead", s.Clocks().Of(home.Account))
	}
}

func TestAFailedUpdateChangesNothing(t *testing.T) {
	s := InMemory(&schema)
	put(t, s, home, pet{Name: "rex"})
	refused := errors.New("refused")
	for _, want := range []error{refused, ErrKeyTooLong} {
		_, err := s.Update(home, func(tx *Tx) error {
			pets.Delete(tx, "rex")
			pets.Put(tx, "ada", &pet{Name: "ada"})
			if errors.Is(want, refused) {
				return refused
			}
			pets.Put(tx, strings.Repeat("x", maxKeyLength+1), &pet{})
			return nil
		})
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		wantPets(t, s, home, "rex")
	}
}

func TestChangesAreTheNetEffect(t *testing.T) {
	s := InMemory(&schema)
	put(t, s, home, pet{Name: "rex"})
	got := write(t, s, home, func(tx *Tx) {
		pets.Put(tx, "rex", &pet{Name: "rex", Age: 1})
		pets.Put(tx, "rex", &pet{Name: "rex", Age: 2})
		pets.Put(tx, "ada", &pet{Name: "ada"})
		pets.Delete(tx, "ada")
		pets.Delete(tx, "nobody")
	})
	want := []Change{{Region: home.Region, Table: "test/pets", Key: "rex", Before: &pet{Name: "rex"}, After: &pet{Name: "rex", Age: 2}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnIndexFollowsItsTable(t *testing.T) {
	s := InMemory(&schema)
	put(t, s, home, pet{Name: "ada", Owner: "a"}, pet{Name: "bo", Owner: "ab"}, pet{Name: "rex", Owner: "a"}, pet{Name: "tom", Owner: "a"})
	put(t, s, home, pet{Name: "ada", Owner: "b"}, pet{Name: "nul", Owner: "a\x00"}, pet{Name: "soh", Owner: "a\x01\x01"})
	write(t, s, home, func(tx *Tx) { pets.Delete(tx, "tom") })
	read(t, s, home, func(tx *Tx) {
		for owner, want := range map[string]string{"a": "rex", "ab": "bo", "b": "ada", "": "", "a\x00": "nul", "a\x01\x01": "soh"} {
			_, found := byOwner.First(tx, owner)
			got, count := names(byOwner.Find(tx, owner)), byOwner.Count(tx, owner)
			if got != want || found != (want != "") || count != len(strings.Fields(want)) {
				t.Errorf("%q has %q (found %t, count %d), want %q", owner, got, found, count, want)
			}
		}
		if got := names(slices.Collect(byOwner.WithPrefix(tx, "a"))); got != "rex nul soh bo" {
			t.Errorf("the owners that start with a have %q", got)
		}
	})
}

func TestWritingWhileRangingVisitsEachRecordOnce(t *testing.T) {
	s := InMemory(&schema)
	const count = 200
	write(t, s, home, func(tx *Tx) {
		for i := range count {
			pets.Put(tx, fmt.Sprint(i), &pet{Name: fmt.Sprint(i)})
		}
		visited := 0
		for p := range pets.All(tx) {
			visited++
			pets.Delete(tx, p.Name)
		}
		if visited != count || pets.Len(tx) != 0 {
			t.Errorf("visited %d, and %d are left", visited, pets.Len(tx))
		}
	})
}

func TestALagShowsThePast(t *testing.T) {
	s := InMemory(&schema)
	at := func(second int, lag time.Duration) Scope {
		return Scope{Account: home.Account, Region: home.Region, Now: time.Unix(int64(second), 0), Lag: lag}
	}
	put(t, s, at(100, 0), pet{Name: "old", Owner: "a"})
	write(t, s, at(110, 0), func(tx *Tx) {
		pets.Delete(tx, "old")
		pets.Put(tx, "new", &pet{Name: "new", Owner: "b"})
	})
	wantPets(t, s, at(112, 20*time.Second), "")
	wantPets(t, s, at(112, 5*time.Second), "old")
	wantPets(t, s, at(116, 5*time.Second), "new")

	write(t, s, at(112, 5*time.Second), func(tx *Tx) {
		_, present := pets.Get(tx, "new")
		_, resolved := pets.Resolve(tx, "new")
		if lingering := names(byOwner.Lingering(tx, "a")); !present || resolved || lingering != "old" {
			t.Errorf("a lagging writer sees: present %t, resolved %t, lingering %q", present, resolved, lingering)
		}
	})
}

func TestSeedsAreNotPlantedAgainOnceDeleted(t *testing.T) {
	seeds := &Schema{Seed: func(tx *Tx) { pets.Put(tx, "seed", &pet{Name: "seed"}) }}
	path := tempPath(t)
	s := open(t, path, seeds)
	wantPets(t, s, neighbour, "seed")
	write(t, s, home, func(tx *Tx) { pets.Delete(tx, "seed") })
	put(t, s, abroad, pet{Name: "fifi"})
	assert.NoError(t, s.Close())

	s = open(t, path, seeds)
	wantPets(t, s, home, "")
	wantPets(t, s, abroad, "fifi seed")
	if accounts, err := s.Accounts(); err != nil || !slices.Equal(accounts, []string{home.Account}) {
		t.Errorf("accounts are %v (%v); reading must not store one", accounts, err)
	}
}

func TestReadersNeverSeeHalfAWrite(t *testing.T) {
	s := InMemory(&schema)
	put(t, s, home, pet{Name: "a"}, pet{Name: "b"})
	const writers, rounds = 4, 200
	var wg sync.WaitGroup
	for range writers {
		wg.Go(func() {
			for range rounds {
				write(t, s, home, func(tx *Tx) {
					for p := range pets.All(tx) {
						pets.Put(tx, p.Name, &pet{Name: p.Name, Age: p.Age + 1})
					}
				})
			}
		})
		wg.Go(func() {
			for range rounds {
				read(t, s, home, func(tx *Tx) {
					if both := slices.Collect(pets.All(tx)); both[0].Age != both[1].Age {
						t.Errorf("saw the ages %d and %d", both[0].Age, both[1].Age)
					}
				})
			}
		})
	}
	wg.Wait()
	read(t, s, home, func(tx *Tx) {
		if a, _ := pets.Get(tx, "a"); a.Age != writers*rounds {
			t.Errorf("%d of %d writes were kept", a.Age, writers*rounds)
		}
	})
}

func TestTheClockOnlyMovesForward(t *testing.T) {
	s := InMemory()
	for _, by := range []time.Duration{-time.Second, maxClockOffset + 1} {
		if err := s.AdvanceClock("", by); !errors.Is(err, ErrClockRange) {
			t.Errorf("advancing by %s: %v", by, err)
		}
	}
}
