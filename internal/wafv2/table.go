package wafv2

import (
	"cmp"
	"path"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// paging makes a marker the key of the last item of a page, less its scope.
var paging = resource.Paging{Size: 100, LastKey: true}

// table holds one of the four types of entity. They are found by ARN, and keyed by scope and name.
type table[T any] struct {
	resource.Kind[T]
	name    string // as in ARNs
	entity  func(*T) *entity
	quota   *rule.Quota
	byScope store.Index[T]
	byID    store.Index[T]
}

func newTable[T any](name, tableName, called string, entityOf func(*T) *entity, quota *rule.Quota) *table[T] {
	kind := resource.Kind[T]{
		Table: store.Regional[T](&Tables, tableName).Called(called), ID: func(r *T) string { return entityOf(r).ARN },
		NotFound: notFound,
		Key:      func(_ *call.Context, arn string) string { return locate(arn).key() }, Exact: true,
		Malformed: func(c *call.Context, arn string) {
			if at := locate(arn); at.kind != name || at.scope == globalScope && c.Region != globalRegion {
				c.Refuse(unusableARN, arn)
			}
		},
	}
	byScope := store.NewIndex(kind.Table, func(r *T) []string { return []string{locate(entityOf(r).ARN).scope} })
	byID := store.NewIndex(kind.Table, func(r *T) []string { return []string{entityOf(r).ID} })
	return &table[T]{kind, name, entityOf, quota, byScope, byID}
}

// claim returns the entity of a new record, if its name is free and its scope has room for it.
func (t *table[T]) claim(c *call.Context, scope api.Scope, name string, description *string, tags []api.Tag) entity {
	e := entity{
		ID: t.newID(c, scope, name), Name: name, Description: opt.Value(description), LockToken: id.UUID(), Tags: tagging.Add(c, nil, tags),
		Existing: c.Existing(), Unknown: c.TakeAssigned("UnknownMembers"),
	}
	e.ARN = entityARN(c, scope, t.name, name, e.ID)
	at := locate(e.ARN)
	if _, taken := t.Get(c.Tx, at.key()); taken {
		c.Refuse(duplicateName)
	}
	checkQuota(c, t.quota, t.byScope.Count(c.Tx, at.scope)+1)
	return e
}

// newID returns the ID that a fixture wants, or else a random one.
func (t *table[T]) newID(c *call.Context, scope api.Scope, name string) string {
	form := resource.IDForm{Before: entityARN(c, scope, t.name, name, ""), Pattern: `[0-9a-f]{8}-(?:[0-9a-f]{4}-){3}[0-9a-f]{12}`}
	wanted := form.Claim(c, func(arn string) bool { return t.byID.Count(c.Tx, path.Base(arn)) > 0 })
	return cmp.Or(strings.TrimPrefix(wanted, form.Before), id.UUID())
}

// findNamed finds a record by its scope, name and ID.
func (t *table[T]) findNamed(c *call.Context, scope api.Scope, name, entityID string) (*T, error) {
	checkScope(c, scope)
	return t.Find(c, entityARN(c, scope, t.name, name, entityID))
}

// checkSettled refuses a reference to a record that is too new to be seen under eventual consistency.
func (t *table[T]) checkSettled(c *call.Context, arn string) {
	if past, ok := t.Recall(c.Tx, locate(arn).key()); !ok || t.ID(past) != arn {
		c.Refuse(unavailable)
	}
}

// findEither serves the operations that take either an ARN, or a scope, a name and an ID.
func (t *table[T]) findEither(c *call.Context, arn *string, scope api.Scope, name, entityID *string) (*T, error) {
	checkScope(c, scope)
	switch {
	case arn != nil:
		return t.Find(c, *arn)
	case scope == "" || name == nil || entityID == nil:
		return nil, c.Refuse(notIdentified)
	default:
		return t.findNamed(c, scope, *name, *entityID)
	}
}

// deleteNamed is Delete by scope, name and ID, for a record that is unchanged and that no rule refers to.
func (t *table[T]) deleteNamed(c *call.Context, scope api.Scope, name, entityID, lockToken string) error {
	checkScope(c, scope)
	return t.Delete(c, entityARN(c, scope, t.name, name, entityID), func(r *T) { t.entity(r).checkDeletable(c, lockToken) })
}

// listEntities returns a page of summaries. Unlike WAF's other lists, even the last page has a marker, unless it is empty.
func listEntities[S summary, T any](
	c *call.Context, t *table[T], scope api.Scope, marker *string, limit *int32,
) (summaries []S, next *string) {
	checkScope(c, scope)
	records, _ := t.ListUnder(c, paging.At(c, marker, limit), scopeName(scope)+"/", nil)
	summaries = make([]S, len(records))
	for i, r := range records {
		summaries[i], next = summarize[S](t.entity(r)), &t.entity(r).Name
	}
	return summaries, next
}
