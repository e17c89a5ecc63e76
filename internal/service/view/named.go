package view

import (
	"iter"

	"github.com/fakelb/fakelb/internal/store"
)

// Named is a resource of any account, as far as its key tells. The console shows it as JSON.
type Named struct {
	// Kind is as in "target group".
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Account string `json:"account"`
	Region  string `json:"region"`
}

// Names yields the records of t in all accounts. It reads only their keys, so it loads no account into memory.
func Names[T any](s *store.Store, t store.Table[T], nameOf func(key string) string) iter.Seq[Named] {
	return func(yield func(Named) bool) {
		for at := range t.Locations(s) {
			if !yield(Named{t.Noun(), nameOf(at.Key), at.Account, at.Region}) {
				return
			}
		}
	}
}
