package resource

import (
	"cmp"
	"encoding/base64"
	"iter"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// Rules holds what the package's files declare.
var Rules rule.Catalog

// Paging is how a service cuts its lists into pages. A marker holds a key, so deleting what one has listed skips nothing.
type Paging struct {
	// Size is that of a page unless the request gives one. Zero stands for no limit.
	Size int32
	// A marker is Prefix and the first key of its page, in base64. Invalid, a fixed rule, refuses any other.
	Prefix  string
	Invalid *rule.Rule
	// LastKey makes a marker the last key of the page before, as it is. Then none is invalid.
	LastKey bool
}

var usualPaging = &Paging{Size: 400, Prefix: "from:", Invalid: Rules.AddFixed(rule.Rule{
	ID: "request.marker", Code: awserr.ValidationError, Evidence: rule.Unverified,
	Message: "The marker '%.100s' is not valid",
})}

// Page is the part of a list that a request asks for.
type Page struct {
	// From is the lowest key that can be on it.
	From string

	size   int
	paging *Paging
}

// PageAt is Paging.At for a service whose markers have no form of their own.
func PageAt(c *call.Context, marker *string, size *int32) Page {
	return usualPaging.At(c, marker, size)
}

// At reads the marker and the page size of a request.
func (p *Paging) At(c *call.Context, marker *string, size *int32) Page {
	page := Page{size: int(opt.Or(size, p.Size)), paging: p}
	switch {
	case opt.Value(marker) == "":
	case p.LastKey:
		page.From = *marker + "\x00"
	default:
		decoded, err := base64.RawURLEncoding.DecodeString(*marker)
		key, ok := strings.CutPrefix(string(decoded), p.Prefix)
		if page.From = key; err != nil || !ok {
			_ = refuse(c, p.Invalid, *marker)
		}
	}
	return page
}

func (p *Paging) marker(last, next string) *string {
	if p.LastKey {
		return new(last)
	}
	return new(base64.RawURLEncoding.EncodeToString([]byte(p.Prefix + next)))
}

// Take returns a page of items that come in the order of their keys, and a marker if more follow. The page is never nil.
func Take[T any](p Page, ordered iter.Seq2[string, T]) ([]T, *string) {
	// The loop's body is a closure, so each variable that it sets would be an allocation of its own.
	var page struct {
		items []T
		last  string
		next  *string
	}
	for key, item := range ordered {
		if key < p.From {
			continue
		}
		if p.size > 0 && len(page.items) == p.size {
			page.next = p.paging.marker(page.last, key)
			break
		}
		page.items, page.last = append(page.items, item), key
	}
	return opt.List(page.items), page.next
}

// Cut is Take for items in any order. Their keys must differ. Each page costs as much as all the items,
// so it is for those that a request names or one record holds. A table has Kind.List, and an index has Index.From.
func Cut[T any](p Page, items []T, key func(T) string) ([]T, *string) {
	places := p.order(len(items), func(i int) string { return key(items[i]) })
	return Take(p, func(yield func(string, T) bool) {
		for _, at := range places {
			if !yield(at.key, items[at.index]) {
				return
			}
		}
	})
}

type keyAt struct {
	key   string
	index int
}

// order sorts the keys that are not before the page. It is not generic, or the program would hold a sort for each type of item.
func (p Page) order(count int, keyOf func(index int) string) []keyAt {
	places := make([]keyAt, 0, count)
	for i := range count {
		if key := keyOf(i); key >= p.From {
			places = append(places, keyAt{key, i})
		}
	}
	slices.SortFunc(places, func(a, b keyAt) int { return cmp.Or(strings.Compare(a.key, b.key), a.index-b.index) })
	return places
}
