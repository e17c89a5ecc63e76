package console

import "github.com/fakelb/fakelb/internal/base/list"

// Some is a list, or a part of one.
type Some[T any] struct {
	Items []T `json:"items"`
	// More counts the items left out.
	More int `json:"more"`
}

func all[T any](items []T) Some[T] {
	return Some[T]{Items: append([]T{}, items...)} // never null in JSON
}

// first draws up to limit items, so the rest cost nothing.
func first[From, To any](limit int, items []From, draw func(From) To) Some[To] {
	some := Some[To]{Items: make([]To, min(limit, len(items))), More: max(len(items)-limit, 0)}
	for i := range some.Items {
		some.Items[i] = draw(items[i])
	}
	return some
}

// cut leaves up to limit items, in their order. Those that a search finds are the last to go.
func (s *Some[T]) cut(limit int, isFound func(T) bool) {
	forFound := min(limit, list.Count(s.Items, isFound))
	forOthers := limit - forFound
	kept := s.Items[:0]
	for _, item := range s.Items {
		room := &forOthers
		if isFound(item) {
			room = &forFound
		}
		if *room--; *room >= 0 {
			kept = append(kept, item)
		}
	}
	s.Items, s.More = kept, s.More+len(s.Items)-len(kept)
}
