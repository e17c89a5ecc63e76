package ec2

import (
	"cmp"
	"strings"

	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const idDigits = 17

// record is a stored resource.
type record interface {
	id() string
	// keys names the same keys for every record of a kind, even an empty one.
	keys() keys
}

// keys holds the values under which a record is indexed. A key with the name of a filter also speeds that filter up.
type keys map[string][]string

// naming is how EC2 speaks of one type of resource.
type naming struct {
	// resourceType is its name in tag specifications, and noun its name in messages.
	resourceType, noun string
	prefix             string
	notFoundCode       awserr.Code
	// trustable marks what others refer to by IDs that may be taken on trust.
	trustable bool
}

// kind is the table of one type of resource.
type kind[T record] struct {
	naming
	store.Table[T]
	filters  filters
	index    store.Index[T]
	notFound *rule.Rule
}

// tombstones holds the trustable IDs that were deleted, and are therefore never taken on trust.
var tombstones = store.Regional[struct{}](&Tables, "ec2/tombstones").Bookkeeping()

func newKind[T record](n naming, f filters) *kind[T] {
	table := store.Regional[T](&Tables, "ec2/"+n.resourceType)
	return &kind[T]{
		naming: n, Table: table, filters: f,
		notFound: refusal(n.resourceType+".not-found", n.notFoundCode, "The "+n.noun+" ID '%s' does not exist"),
		index: store.NewIndex(table, func(r *T) (terms []string) {
			for key, values := range (*r).keys() {
				for _, value := range values {
					if value != "" {
						terms = append(terms, term(key, value))
					}
				}
			}
			return terms
		}),
	}
}

func term(key, value string) string {
	return key + "=" + value
}

func newID(prefix string) string {
	return prefix + id.Hex(idDigits)
}

// derivedID is the ID of something that comes with a resource. The seed needs such IDs to be the same every time.
func derivedID(prefix string, from ...string) string {
	return prefix + id.StableHex(idDigits, append(from, prefix)...)
}

var unusableID = refusal("resource.unusable-id", awserr.InvalidParameterValue, "The ID '%s' is taken, or does not start with '%s'")

// claimID returns the ID of the resource that the call is there to create, which a fixture may have chosen.
func (k *kind[T]) claimID(c *call.Context) string {
	if c.WantedID != "" && (k.has(c, c.WantedID) || !strings.HasPrefix(c.WantedID, k.prefix)) {
		c.Fail(unusableID.Err(c.WantedID, k.prefix))
	}
	return cmp.Or(c.WantedID, newID(k.prefix))
}

func (k *kind[T]) has(c *call.Context, id string) bool {
	_, ok := k.Get(c.Tx, id)
	return ok
}

// find returns a record, or EC2's error for its absence.
func (k *kind[T]) find(c *call.Context, id string) (*T, error) {
	if r, ok := k.Get(c.Tx, id); ok {
		return r, nil
	}
	return nil, k.notFound.Err(id)
}

// trusts reports whether an ID is one that was never seen, and is taken on trust.
func (k *kind[T]) trusts(c *call.Context, id string) bool {
	_, deleted := tombstones.Get(c.Tx, id)
	trusted := k.trustable && !c.Settings.KnownReferences && strings.HasPrefix(id, k.prefix) && !deleted && !k.has(c, id)
	if trusted && id != network.MadeUpVPC(c) { // which is no ID of the user's
		c.Trust(id)
	}
	return trusted
}

// checkReference fails the call unless the ID exists or is taken on trust.
func (k *kind[T]) checkReference(c *call.Context, id string) {
	if !k.has(c, id) && !k.trusts(c, id) {
		c.Fail(k.notFound.Err(id))
	}
}

func (k *kind[T]) where(c *call.Context, key, value string) []*T {
	return k.index.Find(c.Tx, term(key, value))
}

func (k *kind[T]) first(c *call.Context, key, value string) (*T, bool) {
	return k.index.First(c.Tx, term(key, value))
}

// lingers reports whether a record has a key, or had it so lately that a stale in-use check still sees it.
func (k *kind[T]) lingers(c *call.Context, key, value string) bool {
	return len(k.index.Lingering(c.Tx, term(key, value))) > 0
}

// repeated returns the record that an earlier request with the same client token created.
func (k *kind[T]) repeated(c *call.Context, token *string) (*T, bool) {
	return k.first(c, "client-token", opt.Value(token))
}

func (k *kind[T]) count(c *call.Context, key, value string) int {
	return k.index.Count(c.Tx, term(key, value))
}

func (k *kind[T]) put(c *call.Context, r *T) {
	k.Put(c.Tx, (*r).id(), r)
}

// update stores what change makes of a copy of the record.
func (k *kind[T]) update(c *call.Context, id string, change func(*T) error) error {
	current, err := k.find(c, id)
	if err != nil {
		return err
	}
	k.amend(c, current, func(r *T) { err = change(r) })
	return err
}

// amend is update for a record at hand and a change that cannot fail.
func (k *kind[T]) amend(c *call.Context, current *T, change func(*T)) {
	changed := store.Clone(current)
	change(changed)
	k.put(c, changed)
}

// delete removes a record, unless check returns an error.
func (k *kind[T]) delete(c *call.Context, id string, check func(*T, *call.Context) error) error {
	r, err := k.find(c, id)
	if err != nil {
		return err
	}
	if err := check(r, c); err != nil {
		return err
	}
	k.remove(c, r)
	return nil
}

// refuseIf returns the error for deleting a record that others depend on, if they do.
func (k *kind[T]) refuseIf(inUse bool, id string) error {
	if inUse {
		return hasDependents.Err(k.noun, id)
	}
	return nil
}

func (k *kind[T]) remove(c *call.Context, records ...*T) {
	for _, r := range records {
		id := (*r).id()
		k.Delete(c.Tx, id)
		resourceTags.Delete(c.Tx, id)
		if k.trustable {
			tombstones.Put(c.Tx, id, &struct{}{})
		}
	}
}
