// Package resource is what services keep their resources with: find, create, update on a copy, delete, page and tag.
//
// A service declares each Kind as data, and its handlers are then a line or two:
//
//	var queues = &resource.Kind[queue]{
//		Table: store.Regional[queue](&Tables, "sqs/queues").Called("queue"), ID: func(q *queue) string { return q.Name },
//		NotFound: queueNotFound, Duplicate: duplicateQueue,
//	}
//
//	err := queues.Create(c, &queue{Name: in.Name, Tags: tagging.Add(c, nil, in.Tags)})
//	err := queues.Update(c, in.Name, func(q *queue) { q.Delay = in.Delay })
//	err := queues.Delete(c, in.Name, nil)
//	found, next := queues.List(c, resource.PageAt(c, in.Marker, in.Limit), nil)
//
// Every error here is the call's first refusal, whichever check made it. So a loop that finds or updates a record
// for each item of a request stops by itself once the call is refused.
//
// A rule that is given to this package gets the identifier, tag key or limit in question if its message has a verb for it.
package resource

import (
	"cmp"
	"iter"
	"strings"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// Kind is the table of one type of resource. The records that it returns are shared between snapshots and must not be
// changed, except for the deep copies that Edit, Update and Change make.
type Kind[T any] struct {
	store.Table[T]
	// ID returns the name, ID or ARN by which clients know a record.
	ID func(*T) string
	// NotFound must be a fixed rule, and so must Duplicate, which only Create needs.
	NotFound, Duplicate *rule.Rule

	// The rest is optional.

	// Key returns the table's key for an identifier, where the two differ: a name in lower case, or the name in an ARN.
	Key func(c *call.Context, id string) string
	// Exact is for a Key that drops a part of the identifier which must match all the same.
	Exact bool
	// Malformed is called before NotFound, to refuse in other words an identifier that could never be found.
	Malformed func(c *call.Context, id string)
	// TooNew stands in for NotFound where FindReferenced cannot see a record yet.
	TooNew *rule.Rule
	// OnRemove removes what goes with a record, such as its children.
	OnRemove func(c *call.Context, r *T)
}

func (k *Kind[T]) key(c *call.Context, id string) string {
	if k.Key == nil {
		return id
	}
	return k.Key(c, id)
}

func (k *Kind[T]) matches(r *T, id string) bool {
	return !k.Exact || k.ID(r) == id
}

// Lookup returns a record if there is one. Unlike Find, it does not refuse the call for its absence.
func (k *Kind[T]) Lookup(c *call.Context, id string) (*T, bool) {
	if r, ok := k.Get(c.Tx, k.key(c, id)); ok && k.matches(r, id) {
		return r, true
	}
	return nil, false
}

// Has reports whether Lookup finds a record.
func (k *Kind[T]) Has(c *call.Context, id string) bool {
	_, ok := k.Lookup(c, id)
	return ok
}

// Find returns a record, or refuses the call.
func (k *Kind[T]) Find(c *call.Context, id string) (*T, error) {
	r, ok := k.Lookup(c, id)
	if !ok {
		if k.Malformed != nil {
			k.Malformed(c, id)
		}
		return nil, refuse(c, k.NotFound, id)
	}
	if err := c.Err(); err != nil {
		return nil, err
	}
	return r, nil
}

// FindAll finds the record of each identifier, less repeats.
func (k *Kind[T]) FindAll(c *call.Context, ids []string) ([]*T, error) {
	found := make([]*T, 0, len(ids))
	for _, id := range list.Distinct(ids) {
		r, err := k.Find(c, id)
		if err != nil {
			return nil, err
		}
		found = append(found, r)
	}
	return found, nil
}

// FindReferenced is Find for a reference from another resource, which under eventual consistency misses a new record.
func (k *Kind[T]) FindReferenced(c *call.Context, id string) (*T, error) {
	r, err := k.Find(c, id)
	if err != nil {
		return nil, err
	}
	if past, ok := k.Recall(c.Tx, k.key(c, id)); !ok || !k.matches(past, id) {
		return nil, refuse(c, cmp.Or(k.TooNew, k.NotFound), id)
	}
	return r, nil
}

// Create stores a new record, and refuses the call if its key is taken.
func (k *Kind[T]) Create(c *call.Context, r *T) error {
	if _, taken := k.Get(c.Tx, k.key(c, k.ID(r))); taken {
		return refuse(c, k.Duplicate, k.ID(r))
	}
	k.Save(c, r)
	return c.Err()
}

// Save stores a record that is new, or that Edit returned. It must not be changed afterwards.
func (k *Kind[T]) Save(c *call.Context, r *T) {
	k.Put(c.Tx, k.key(c, k.ID(r)), r)
}

// Update finds a record and stores what change makes of a copy. Change may refuse the call, but not alter the record's ID.
func (k *Kind[T]) Update(c *call.Context, id string, change func(*T)) error {
	if r, err := k.Find(c, id); err == nil {
		k.Change(c, r, change)
	}
	return c.Err()
}

// Change is Update for a record at hand.
func (k *Kind[T]) Change(c *call.Context, r *T, change func(*T)) {
	r = store.Clone(r)
	change(r)
	k.Save(c, r)
}

// Edit finds a record and returns a copy to Save. It serves a handler that has more to do once the record is stored.
func (k *Kind[T]) Edit(c *call.Context, id string) (*T, error) {
	r, err := k.Find(c, id)
	if err != nil {
		return nil, err
	}
	return store.Clone(r), nil
}

// Delete finds a record and removes it. First it calls before, unless that is nil, which may refuse a record that is in use.
func (k *Kind[T]) Delete(c *call.Context, id string, before func(*T)) error {
	if r, err := k.Find(c, id); err == nil {
		if before != nil {
			before(r)
		}
		k.Remove(c, r)
	}
	return c.Err()
}

// Remove is Delete for records at hand.
func (k *Kind[T]) Remove(c *call.Context, records ...*T) {
	for _, r := range records {
		k.Table.Delete(c.Tx, k.key(c, k.ID(r)))
		if k.OnRemove != nil {
			k.OnRemove(c, r)
		}
	}
}

// List returns one page of the records that keep accepts, or of all if it is nil, and the next page's marker.
// It reads the table only from the start of the page to its end.
func (k *Kind[T]) List(c *call.Context, p Page, keep func(*T) bool) ([]*T, *string) {
	return k.ListUnder(c, p, "", keep)
}

// ListUnder is List for the records whose keys have a prefix, such as the children of one parent. Markers leave it out.
func (k *Kind[T]) ListUnder(c *call.Context, p Page, prefix string, keep func(*T) bool) ([]*T, *string) {
	return Take(p, k.under(c, prefix, p.From, keep))
}

// AllUnder is ListUnder with no pages.
func (k *Kind[T]) AllUnder(c *call.Context, prefix string, keep func(*T) bool) []*T {
	all, _ := k.ListUnder(c, Page{}, prefix, keep)
	return all
}

func (k *Kind[T]) under(c *call.Context, prefix, from string, keep func(*T) bool) iter.Seq2[string, *T] {
	return func(yield func(string, *T) bool) {
		for key, r := range k.From(c.Tx, prefix+from) {
			if rest, ok := strings.CutPrefix(key, prefix); !ok || (keep == nil || keep(r)) && !yield(rest, r) {
				return
			}
		}
	}
}

// refuse gives a rule its one argument, unless the message has no place for it.
func refuse[A any](c *call.Context, r *rule.Rule, arg A) error {
	if strings.Contains(r.Message, "%") {
		return c.Refuse(r, arg)
	}
	return c.Refuse(r)
}
