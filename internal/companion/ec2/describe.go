package ec2

import (
	"encoding/base64"
	"iter"
	"maps"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
)

var badToken = refusal("request.next-token", "InvalidPaginationToken", "The token '%.100s' is invalid")

// query is what every Describe call asks.
type query struct {
	ids     []string
	filters []api.Filter
	limit   *int32
	token   *string
}

// describe returns one page of the descriptions that q asks for, in the order of their IDs, and the next page's token.
func describe[T record, D any](c *call.Context, k *kind[T], q query, view func(*T, *call.Context) D) (page []D, next *string) {
	k.filters.check(c, q.filters)
	page = []D{}
	for id, r := range k.candidates(c, q) {
		description := view(r, c)
		if !k.filters.pass(q.filters, description, tagsOf(c, id)) {
			continue
		}
		if q.fills(len(page)) {
			return page, tokenFor(id)
		}
		page = append(page, description)
	}
	return page, nil
}

func (q query) fills(size int) bool {
	return size > 0 && size == int(opt.Value(q.limit))
}

func tokenFor(key string) *string {
	return new(base64.RawURLEncoding.EncodeToString([]byte(key)))
}

// start returns the key at which the page starts.
func (q query) start(c *call.Context) string {
	key, err := base64.RawURLEncoding.DecodeString(opt.Value(q.token))
	if err != nil {
		c.Fail(badToken.Err(*q.token))
	}
	return string(key)
}

// candidates yields the records that may answer q. It goes through the table only if neither IDs nor an index help.
func (k *kind[T]) candidates(c *call.Context, q query) iter.Seq2[string, *T] {
	start, found := q.start(c), map[string]*T{}
	switch filter, indexed := k.narrowest(c, q.filters); {
	case len(q.ids) > 0:
		for _, id := range q.ids {
			if r, err := k.find(c, id); err != nil {
				c.Fail(err)
			} else {
				found[id] = r
			}
		}
	case indexed:
		for _, value := range filter.Values {
			for _, r := range k.where(c, *filter.Name, value) {
				found[(*r).id()] = r
			}
		}
	default:
		return k.From(c.Tx, start)
	}
	return func(yield func(string, *T) bool) {
		for _, id := range slices.Sorted(maps.Keys(found)) {
			if id >= start && !yield(id, found[id]) {
				return
			}
		}
	}
}

// narrowest returns the filter for which the index has the fewest records, if it can answer any of them.
func (k *kind[T]) narrowest(c *call.Context, asked []api.Filter) (best api.Filter, ok bool) {
	var empty T
	indexed, fewest := empty.keys(), 0
	for _, filter := range asked {
		if _, has := indexed[opt.Value(filter.Name)]; !has || slices.ContainsFunc(filter.Values, isPattern) {
			continue
		}
		n := 0
		for _, value := range filter.Values {
			n += k.count(c, *filter.Name, value)
		}
		if !ok || n < fewest {
			best, fewest, ok = filter, n, true
		}
	}
	return best, ok
}

func isPattern(value string) bool {
	return value == "" || strings.ContainsAny(value, `*?\`)
}
