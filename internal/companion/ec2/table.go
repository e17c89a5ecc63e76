package ec2

import (
	"cmp"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// table holds one type of resource, with what EC2 adds to a resource.Kind: its names, its filters and one index for all keys.
type table[T any] struct {
	resource.Kind[T]
	*anyTable
	index store.Index[T]
}

func newTable[T any, P interface {
	*T
	record
}](called string, n naming, f filters) *table[T] {
	base, records := newAnyTable(n, f), store.Regional[T](&Tables, "ec2/"+n.resourceType).Called(called)
	index := store.NewIndex(records, func(r *T) []string { return P(r).keys().terms() })
	base.empty = P(new(T))
	base.stored = func(c *call.Context, id string) (record, bool) {
		r, ok := records.Get(c.Tx, id)
		return P(r), ok
	}
	base.elsewhere = records.InOtherRegion
	base.scan = func(c *call.Context, from string, yield func(record) bool) {
		records.From(c.Tx, from)(func(_ string, r *T) bool { return yield(P(r)) })
	}
	base.withTerm = func(c *call.Context, term string) []record {
		return list.Map(index.Find(c.Tx, term), func(r *T) record { return P(r) })
	}
	base.countTerm = func(c *call.Context, term string) int { return index.Count(c.Tx, term) }
	return &table[T]{anyTable: base, index: index, Kind: resource.Kind[T]{
		Table: records, ID: func(r *T) string { return P(r).id() }, NotFound: base.notFound,
		OnRemove: func(c *call.Context, r *T) { base.forget(c, P(r).id()) },
	}}
}

func newAnyTable(n naming, f filters) *anyTable {
	message := cmp.Or(n.notFoundMessage, "The "+n.noun+" ID '%s' does not exist")
	notFound := rule.Rule{
		ID: "ec2." + n.resourceType + ".not-found", Code: n.notFoundCode, Message: message, Evidence: rule.Documented, Source: errorCodes,
	}
	if n.quotedIn != "" {
		notFound.Evidence, notFound.Source = rule.Observed, n.quotedIn
	}
	return &anyTable{naming: n, filters: f, notFound: Rules.AddFixed(notFound)}
}

func (k *table[T]) withBuiltIn(records func(*call.Context) []*T) *table[T] {
	k.builtIn = func(c *call.Context) []record {
		return k.unreplaced(c, list.Map(records(c), func(r *T) record { return any(r).(record) }))
	}
	return k
}

func (k *table[T]) where(c *call.Context, key, value string) []*T {
	return k.index.Find(c.Tx, term(key, value))
}

func (k *table[T]) first(c *call.Context, key, value string) (*T, bool) {
	return k.index.First(c.Tx, term(key, value))
}

// lingers reports whether a record has a key, or had it so lately that a stale in-use check still sees it.
func (k *table[T]) lingers(c *call.Context, key, value string) bool {
	return k.index.Lingers(c.Tx, term(key, value))
}

// repeated returns the record that an earlier request with the same client token created.
func (k *table[T]) repeated(c *call.Context, token *string) (*T, bool) {
	return k.first(c, "client-token", opt.Value(token))
}
