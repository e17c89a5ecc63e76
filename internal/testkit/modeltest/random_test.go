package modeltest

import (
	"flag"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of every random choice")
	effort = flag.Int("effort", 1, "how many times the usual number of calls to make")
)

type random struct {
	*rand.Rand
}

// newRandom gives each test a stream of its own, so that it makes the same choices when it is run alone.
func newRandom(t testing.TB) random {
	name := fnv.New64()
	name.Write([]byte(t.Name()))
	return random{rand.New(rand.NewPCG(*seed, name.Sum64()))}
}

func (r random) chance(p float64) bool {
	return r.Float64() < p
}

// pick returns one of the choices, or the zero value if there are none.
func pick[T any](r random, choices ...T) (choice T) {
	if len(choices) == 0 {
		return choice
	}
	return choices[r.IntN(len(choices))]
}

func matching[T any](items []T, match func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !match(item) })
}

// sortedKeys keeps the order of a map from changing the random choices.
func sortedKeys[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}
