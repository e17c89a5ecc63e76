package list

import (
	"slices"
	"sort"
)

// Sort is slices.SortStableFunc for lists of structs. That one adds some 30 KB to the binary for each type it sorts.
func Sort[T any](items []T, compare func(a, b T) int) {
	sort.SliceStable(items, func(i, j int) bool { return compare(items[i], items[j]) < 0 })
}

// Sorted is Sort on a copy.
func Sorted[T any](items []T, compare func(a, b T) int) []T {
	sorted := slices.Clone(items)
	Sort(sorted, compare)
	return sorted
}
