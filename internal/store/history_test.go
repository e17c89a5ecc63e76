package store

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func (in Scope) when(second int, lag time.Duration) Scope {
	in.Now, in.Lag = time.Unix(int64(second), 0), lag
	return in
}

// rewriteGiant replaces a record of the size of a full IP set, once a second.
func rewriteGiant(t *testing.T, s *Store, in Scope, times int) {
	for i := range times {
		put(t, s, in.when(i, 0), pet{Name: "giant", Age: i, Toys: []toy{{Kind: strings.Repeat("x", 300<<10)}}})
	}
}

func TestEachMomentOfThePastIsAsItWas(t *testing.T) {
	s, random := InMemory(&schema, heavySeeds()), rand.New(rand.NewPCG(1, 1))
	state := func(in Scope) (all [][]*pet) {
		read(t, s, in, func(tx *Tx) {
			all = [][]*pet{slices.Collect(pets.All(tx)), slices.Collect(strays.All(tx)), byOwner.Find(tx, "0")}
		})
		return all
	}
	const seconds = 60
	want := map[Scope][][]*pet{}
	for second := range seconds {
		write(t, s, []Scope{home, abroad}[random.IntN(2)].when(second, 0), func(tx *Tx) {
			for range 3 {
				table, name := []Table[pet]{pets, strays}[random.IntN(2)], []string{"seed", "rex", "tom"}[random.IntN(3)]
				if table.Delete(tx, name); random.IntN(2) == 0 {
					table.Put(tx, name, &pet{Name: name, Age: second, Owner: fmt.Sprint(random.IntN(2))})
				}
			}
		})
		for _, in := range []Scope{home, abroad} {
			want[in.when(seconds, time.Duration(seconds-second)*time.Second)] = state(in)
		}
	}
	for in, was := range want {
		if diff := cmp.Diff(was, state(in)); diff != "" {
			t.Errorf("%s ago in %s: %s", in.Lag, in.Region, diff)
		}
	}
}

func TestTheHistoryOfLargeRecordsIsBoundedAndSparesTheSmall(t *testing.T) {
	s := InMemory(&schema)
	put(t, s, neighbour.when(1, 0), pet{Name: "tom"})
	if bytes := retainedBy(s, func() { rewriteGiant(t, s, home, 50) }); bytes > maxAccountBytes+1<<20 {
		t.Errorf("one account keeps %d bytes", bytes)
	}
	bytes := retainedBy(s, func() {
		for i := range 5 {
			rewriteGiant(t, s, numbered(i), 15)
		}
	})
	if bytes > heavyRoom {
		t.Errorf("five more keep %d bytes", bytes)
	}
	wantPets(t, s, neighbour.when(50, time.Minute), "")
}

func TestTheHistoriesOfManyAccountsAreBoundedAndSpareThoseInUse(t *testing.T) {
	s := InMemory(&schema)
	put(t, s, neighbour.when(1, 0), pet{Name: "tom"})
	bytes := retainedBy(s, func() {
		for i := range 200 {
			put(t, s, numbered(i), pet{Name: "rex", Toys: []toy{{Kind: strings.Repeat("x", maxLightBytes/2)}}})
			put(t, s, numbered(i), pet{Name: "rex"})
			wantPets(t, s, neighbour.when(2, time.Minute), "")
		}
	})
	if bytes > lightRoom+1<<20 {
		t.Errorf("they keep %d bytes", bytes)
	}
}

func TestALagBeyondTheHistorySeesItsOldestStateAndIsLoggedOnce(t *testing.T) {
	var log strings.Builder
	s := InMemory(&schema)
	s.Log = slog.New(slog.NewTextHandler(&log, nil))
	rewriteGiant(t, s, home, 20)
	ageAt := func(lag time.Duration) (age int) {
		read(t, s, home.when(20, lag), func(tx *Tx) { age = slices.Collect(pets.All(tx))[0].Age })
		return age
	}
	assert.Equal(t, ageAt(10*time.Second), 10)
	assert.Equal(t, log.String(), "")
	assert.Equal(t, ageAt(18*time.Second), 6)
	assert.Equal(t, ageAt(time.Minute), 6)
	assert.Equal(t, strings.Count(log.String(), "newer state than its fault asks for"), 1)
}

func TestTheHistoryOfAnIdleAccountGoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := InMemory(&schema)
		rewriteGiant(t, s, home, 3)
		put(t, s, numbered(1), pet{Name: "rex"})
		time.Sleep(MaxLag + time.Second)
		put(t, s, neighbour, pet{Name: "tom"})
		assert.Equal(t, len(s.history.accounts), 1)
	})
}
