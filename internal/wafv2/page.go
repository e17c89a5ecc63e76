package wafv2

import (
	"iter"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/store"
)

// A marker is the key of the last item of a page, and the next page starts after it. So no marker is invalid.

const defaultPageSize = 100

// pageOfTable returns one page of the records whose keys have a prefix, and a marker if more follow.
func pageOfTable[T any](c *call.Context, t store.Table[T], prefix string, marker *string, limit *int32) ([]*T, *string) {
	return pageOf(func(yield func(string, *T) bool) {
		for key, r := range t.From(c.Tx, prefix+opt.Value(marker)) {
			if rest, ok := strings.CutPrefix(key, prefix); !ok || !yield(rest, r) {
				return
			}
		}
	}, marker, limit)
}

// pageOfList sorts items by their keys, and returns one page of them, and a marker if more follow.
func pageOfList[T any](items []T, key func(T) string, marker *string, limit *int32) ([]T, *string) {
	slices.SortStableFunc(items, func(a, b T) int { return strings.Compare(key(a), key(b)) })
	return pageOf(func(yield func(string, T) bool) {
		for _, item := range items {
			if !yield(key(item), item) {
				return
			}
		}
	}, marker, limit)
}

func pageOf[T any](ordered iter.Seq2[string, T], marker *string, limit *int32) (page []T, next *string) {
	page, last := []T{}, opt.Value(marker)
	for key, item := range ordered {
		if key <= last {
			continue
		}
		if len(page) == int(opt.Or(limit, defaultPageSize)) {
			return page, &last
		}
		page, last = append(page, item), key
	}
	return page, nil
}
