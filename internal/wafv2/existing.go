package wafv2

import (
	"reflect"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/wafv2/managed"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

// An update sends the whole resource again. One that a fixture says exists on AWS may break rules, and name what fakelb
// does not know, so only what an update changes in it is judged.

// existing returns the record that an update is about if that exists on AWS, and else an empty one.
func (t *table[T]) existing(c *call.Context, scope api.Scope, name, entityID string) *T {
	if r, ok := t.Lookup(c, entityARN(c, scope, t.name, name, entityID)); ok && t.entity(r).Existing {
		return r
	}
	return new(T)
}

// changedRules returns those of rules that old lacks. A new priority is no change.
func changedRules(rules, old []api.Rule) []api.Rule {
	if len(old) == 0 {
		return rules
	}
	byName := list.Index(old, func(r *api.Rule) string { return r.Name })
	return slices.DeleteFunc(slices.Clone(rules), func(r api.Rule) bool {
		before := opt.Value(byName[r.Name])
		before.Priority = r.Priority
		return reflect.DeepEqual(r, before)
	})
}

// knownNames holds the ARNs and the managed groups that some rules name. AWS has accepted them, whatever fakelb knows.
type knownNames map[string]bool

func namedBy(rules []api.Rule) knownNames {
	known := knownNames(list.Set(statement.References(rules)))
	for m := range managedStatements(rules) {
		known[managedName(m)], known[managedVersion(m)] = true, true
	}
	return known
}

func managedName(m *api.ManagedRuleGroupStatement) string {
	return m.VendorName + "/" + m.Name
}

func managedVersion(m *api.ManagedRuleGroupStatement) string {
	return managedName(m) + "/" + opt.Value(m.Version)
}

// carriedCapacity returns what rules cost that take the place of the web ACL's own. AWS may have counted those otherwise
// than fakelb does. The difference stays, unless a group is dropped whose cost only AWS knows.
func (a *webACL) carriedCapacity(c *call.Context, rules []api.Rule) int64 {
	price, difference, kept := priceOf(c, rules), a.Capacity-priceOf(c, a.Rules), namedBy(rules)
	dropsUnknownGroup := slices.ContainsFunc(a.Rules, func(r api.Rule) bool {
		if m := r.Statement.ManagedRuleGroupStatement; m != nil {
			_, known := managed.Find(m.VendorName, m.Name)
			return !known && !kept[managedName(m)]
		}
		reference := r.Statement.RuleGroupReferenceStatement
		return reference != nil && !kept[reference.ARN] && !ruleGroups.Has(c, reference.ARN)
	})
	if dropsUnknownGroup || price+difference <= 0 || len(rules) == 0 && len(a.Rules) > 0 {
		return price
	}
	return price + difference
}
