package store_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestATallyFollowsItsTable(t *testing.T) {
	var tables store.Schema
	shares := store.Regional[store.Share](&tables, "shares")
	tally := store.NewTally(shares, func(s *store.Share) []store.Share { return []store.Share{*s, *s} })
	s, random := store.InMemory(&tables), rand.New(rand.NewPCG(1, 2))
	words := []string{"", "a", "a\x00", "a\x00b", "ab", "b"}
	word := func() string { return words[random.IntN(len(words))] }

	for range 300 {
		_, err := s.Update(store.Scope{Account: "111122223333", Region: "us-east-1"}, func(tx *store.Tx) error {
			if key := fmt.Sprint(random.IntN(30)); random.IntN(4) == 0 {
				shares.Delete(tx, key)
			} else {
				shares.Put(tx, key, &store.Share{Owner: word(), Item: word(), Amount: random.IntN(5) - 1})
			}
			owner, item, want := word(), word(), map[string]int{}
			for share := range shares.All(tx) {
				if share.Owner == owner && share.Amount > 0 {
					want[share.Item] += 2 * share.Amount
				}
			}
			assert.Equal(t, tally.Total(tx, owner, item), want[item])
			assert.Equal(t, tally.Len(tx, owner), len(want))
			assert.Equal(t, tally.Names(tx, owner), append([]string{}, slices.Sorted(maps.Keys(want))...))
			maps.DeleteFunc(want, func(name string, _ int) bool { return name < item })
			assert.Equal(t, maps.Collect(tally.Items(tx, owner, item)), want)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
