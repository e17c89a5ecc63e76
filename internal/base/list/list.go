// Package list adds to the standard slices package. A request's lists can be thousands long,
// so nothing here takes quadratic time.
package list

// Map returns what convert makes of every item. It is never nil, since AWS writes empty lists.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Set returns the items as a set.
func Set[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// Index returns, by key, a pointer to each item.
func Index[T any, K comparable](items []T, key func(*T) K) map[K]*T {
	index := make(map[K]*T, len(items))
	for i := range items {
		index[key(&items[i])] = &items[i]
	}
	return index
}

// Distinct returns the items in their order, less repeats.
func Distinct[T comparable](items []T) []T {
	kept, seen := make([]T, 0, len(items)), map[T]bool{}
	for _, item := range items {
		if !seen[item] {
			kept, seen[item] = append(kept, item), true
		}
	}
	return kept
}

// Repeated returns the first item that occurs twice.
func Repeated[T comparable](items []T) (item T, ok bool) {
	seen := map[T]bool{}
	for _, item := range items {
		if seen[item] {
			return item, true
		}
		seen[item] = true
	}
	return item, false
}

// Count returns how many items match.
func Count[T any](items []T, match func(T) bool) (n int) {
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}
