// Package page cuts the results of both ELB APIs into pages.
//
// A marker holds the key at which the next page starts, so deleting what one has listed skips nothing.
package page

import (
	"encoding/base64"
	"iter"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const (
	defaultSize  = 400
	markerPrefix = "from:"
)

// Rules holds the package's one rule.
var Rules rule.Catalog

var badMarker = Rules.AddFixed(rule.Rule{
	ID: "request.marker", Code: awserr.ValidationError, Evidence: rule.Unverified,
	Message: "The marker '%.100s' is not valid",
})

// Table returns one page of a table, at a cost that does not grow with the table, and the next page's marker.
func Table[T any](c *call.Context, t store.Table[T], marker *string, size *int32) ([]*T, *string) {
	return take(t.From(c.Tx, start(c, marker)), size)
}

// List returns one page of items in the order of their keys, which must differ, and the next page's marker.
func List[T any](c *call.Context, items []T, key func(T) string, marker *string, size *int32) ([]T, *string) {
	first := start(c, marker)
	if len(items) > 1 {
		items = slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return strings.Compare(key(a), key(b)) })
	}
	return take(func(yield func(string, T) bool) {
		for _, item := range items {
			if k := key(item); k >= first && !yield(k, item) {
				return
			}
		}
	}, size)
}

func start(c *call.Context, marker *string) string {
	if opt.Value(marker) == "" {
		return ""
	}
	decoded, err := base64.RawURLEncoding.DecodeString(*marker)
	key, ok := strings.CutPrefix(string(decoded), markerPrefix)
	if err != nil || !ok {
		c.Fail(badMarker.Err(*marker))
	}
	return key
}

func take[T any](items iter.Seq2[string, T], size *int32) (page []T, next *string) {
	page, limit := []T{}, int(opt.Or(size, defaultSize))
	for key, item := range items {
		if len(page) == limit {
			return page, new(base64.RawURLEncoding.EncodeToString([]byte(markerPrefix + key)))
		}
		page = append(page, item)
	}
	return page, nil
}
