package wafv2

import (
	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/service/tag"
	"github.com/fakelb/fakelb/internal/store"
)

var (
	notFound = Rules.AddFixed(rule.Rule{
		ID: "wafv2.resource.not-found", Code: api.ErrWAFNonexistentItemException, Evidence: rule.Observed,
		Message: "AWS WAF couldn’t perform the operation because your resource doesn’t exist.",
	})
	unavailable = Rules.AddFixed(rule.Rule{
		ID: "wafv2.resource.unavailable", Code: api.ErrWAFUnavailableEntityException, Evidence: rule.Observed,
		Message: "AWS WAF couldn’t retrieve the resource that you requested. Retry your request.",
	})
	duplicateName = Rules.AddFixed(rule.Rule{
		ID: "wafv2.resource.duplicate", Code: api.ErrWAFDuplicateItemException, Evidence: rule.Documented,
		Message: "AWS WAF couldn’t perform the operation because some resource in your request is a duplicate of an existing one.",
	})
	inUse = Rules.AddFixed(rule.Rule{
		ID: "wafv2.resource.in-use", Code: api.ErrWAFAssociatedItemException, Evidence: rule.Observed,
		Message: "AWS WAF couldn’t perform the operation because your resource is being used by another resource " +
			"or it’s associated with another resource.",
	})
	staleLockToken = Rules.Add(rule.Rule{
		ID: "wafv2.resource.lock-token", Code: api.ErrWAFOptimisticLockException, Evidence: rule.Observed,
		Message: "AWS WAF couldn’t save your changes because someone changed the resource after you started to edit it. " +
			"Reapply your changes.",
	})
	notIdentified = Rules.AddFixed(invalid("wafv2.resource.identifier", rule.Documented, notOne, "RESOURCE_ARN", "ARN"))
)

// entity is what web ACLs, rule groups, IP sets and regex pattern sets have in common.
type entity struct {
	ARN         string  `json:"arn"`
	ID          string  `json:"id"`
	Name        string  `json:"name"`
	Description string  `json:"description,omitzero"`
	LockToken   string  `json:"lock_token"`
	Tags        tag.Set `json:"tags,omitzero"`
}

func (e *entity) base() *entity { return e }

// revised returns the entity as an update leaves it.
func (e *entity) revised(description *string) entity {
	next := *e
	next.Description, next.LockToken = opt.Value(description), id.UUID()
	return next
}

func (e *entity) checkLock(c *call.Context, lockToken string) {
	if lockToken != e.LockToken {
		c.Refuse(staleLockToken)
	}
}

// summary is any of the model's four names for one structure.
type summary interface {
	api.WebACLSummary | api.RuleGroupSummary | api.IPSetSummary | api.RegexPatternSetSummary
}

func summarize[S summary](e *entity) S {
	return S(api.WebACLSummary{ARN: &e.ARN, Id: &e.ID, Name: &e.Name, Description: &e.Description, LockToken: &e.LockToken})
}

// record is a pointer to a struct that embeds entity.
type record[T any] interface {
	*T
	base() *entity
}

// kind is the table of one of the four types of entity, with the steps that their operations share.
type kind[T any, P record[T]] struct {
	name    string // as in ARNs
	table   store.Table[T]
	byRealm store.Index[T]
	quota   *rule.Quota
}

func newKind[T any, P record[T]](name, tableName string, quota *rule.Quota) kind[T, P] {
	table := store.Regional[T](&Tables, tableName)
	byRealm := store.NewIndex(table, func(r *T) []string { return []string{locate(P(r).base().ARN).realm} })
	return kind[T, P]{name: name, table: table, byRealm: byRealm, quota: quota}
}

func (k kind[T, P]) arn(c *call.Context, scope api.Scope, name, entityID string) string {
	return c.ARN("wafv2", realmOf(scope)+"/"+k.name+"/"+name+"/"+entityID)
}

// claim returns the entity of a new record, if its name is free and its scope has room for it.
func (k kind[T, P]) claim(c *call.Context, scope api.Scope, name string, description *string, tags []api.Tag) entity {
	e := entity{ID: id.UUID(), Name: name, Description: opt.Value(description), LockToken: id.UUID()}
	e.ARN = k.arn(c, scope, name, e.ID)
	e.addTags(c, tags)
	at := locate(e.ARN)
	if _, taken := k.table.Get(c.Tx, at.key()); taken {
		c.Fail(duplicateName.Err())
	}
	checkQuota(c, k.quota, k.byRealm.Count(c.Tx, at.realm)+1)
	return e
}

func (k kind[T, P]) put(c *call.Context, r P) {
	k.table.Put(c.Tx, locate(r.base().ARN).key(), r)
}

// get returns the record that has an ARN.
func (k kind[T, P]) get(c *call.Context, arn string) (P, error) {
	at := locate(arn)
	if at.kind != k.name {
		return nil, unusableARN.Err(arn)
	}
	if r, ok := k.table.Get(c.Tx, at.key()); ok && P(r).base().ARN == arn {
		return r, nil
	}
	if at.realm == globalRealm && c.Region != globalRegion {
		return nil, unusableARN.Err(arn)
	}
	return nil, notFound.Err()
}

// resolve is get for a reference from another resource, to which a new record may not be visible yet.
func (k kind[T, P]) resolve(c *call.Context, arn string) (P, error) {
	r, err := k.get(c, arn)
	if err != nil {
		return nil, err
	}
	if past, ok := k.table.Recall(c.Tx, locate(arn).key()); !ok || P(past).base().ARN != arn {
		return nil, unavailable.Err()
	}
	return r, nil
}

func (k kind[T, P]) find(c *call.Context, scope api.Scope, name, entityID string) (P, error) {
	checkScope(c, scope)
	return k.get(c, k.arn(c, scope, name, entityID))
}

// findEither serves the operations that take either an ARN, or a scope, a name and an ID.
func (k kind[T, P]) findEither(c *call.Context, arn *string, scope api.Scope, name, entityID *string) (P, error) {
	checkScope(c, scope)
	switch {
	case arn != nil:
		return k.get(c, *arn)
	case scope == "" || name == nil || entityID == nil:
		return nil, notIdentified.Err()
	default:
		return k.find(c, scope, *name, *entityID)
	}
}

// lock is find for an update or a delete.
func (k kind[T, P]) lock(c *call.Context, scope api.Scope, name, entityID, lockToken string) (P, error) {
	r, err := k.find(c, scope, name, entityID)
	if err == nil {
		r.base().checkLock(c, lockToken)
	}
	return r, err
}

// delete removes a record that no rule refers to, and returns it.
func (k kind[T, P]) delete(c *call.Context, scope api.Scope, name, entityID, lockToken string) (P, error) {
	r, err := k.lock(c, scope, name, entityID, lockToken)
	if err != nil {
		return nil, err
	}
	if isReferenced(c, r.base().ARN) {
		return nil, inUse.Err()
	}
	k.table.Delete(c.Tx, locate(r.base().ARN).key())
	return r, nil
}

// listEntities returns a page of summaries. Unlike WAF's other lists, even the last page has a marker, unless it is empty.
func listEntities[S summary, T any, P record[T]](
	c *call.Context, k kind[T, P], scope api.Scope, marker *string, limit *int32,
) (summaries []S, next *string) {
	checkScope(c, scope)
	records, _ := pageOfTable(c, k.table, realmOf(scope)+"/", marker, limit)
	summaries = make([]S, len(records))
	for i, r := range records {
		summaries[i], next = summarize[S](P(r).base()), &P(r).base().Name
	}
	return summaries, next
}

// anyKind is a kind for the operations that take the ARN of any entity.
type anyKind interface {
	entity(c *call.Context, arn string) (*entity, error)
	// amend stores the record with a changed entity.
	amend(c *call.Context, arn string, change func(*entity)) error
}

// kindOf returns a kind that refuses arn, if arn is of none.
func kindOf(arn string) anyKind {
	switch locate(arn).kind {
	case ruleGroups.name:
		return ruleGroups
	case ipSets.name:
		return ipSets
	case regexSets.name:
		return regexSets
	default:
		return webACLs
	}
}

func (k kind[T, P]) entity(c *call.Context, arn string) (*entity, error) {
	r, err := k.get(c, arn)
	if err != nil {
		return nil, err
	}
	return r.base(), nil
}

func (k kind[T, P]) amend(c *call.Context, arn string, change func(*entity)) error {
	r, err := k.get(c, arn)
	if err != nil {
		return err
	}
	changed := P(new(*r)) // shallow, since nothing that an entity points to is ever changed
	change(changed.base())
	k.put(c, changed)
	return nil
}
