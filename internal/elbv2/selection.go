package elbv2

import (
	"github.com/fakelb/fakelb/internal/base/list"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// A Describe call selects resources by ARN, by name or by their parent.

var (
	tooManyNamed = Rules.Add(rule.Rule{
		ID: "elbv2.describe.too-many", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "You cannot describe more than '%d' %ss at a time",
	})
	mixedSelectors = Rules.Add(rule.Rule{
		ID: "elbv2.describe.mixed-selectors", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "%s cannot be specified at the same time",
	})
	noSelector = Rules.AddFixed(rule.Rule{
		ID: "elbv2.describe.no-selector", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "You must specify either %s",
	})
)

// limitNamed refuses a Describe call that names too many resources.
func limitNamed(c *call.Context, noun string, named []string) {
	const limit = 20
	if len(named) > limit {
		c.Refuse(tooManyNamed, limit, noun)
	}
}

// findNamed is FindAll by name.
func findNamed[T any](c *call.Context, k *resource.Kind[T], byName store.Index[T], names []string) ([]*T, error) {
	found := make([]*T, 0, len(names))
	for _, name := range list.Distinct(names) {
		r, ok := byName.First(c.Tx, name)
		if !ok {
			return nil, c.Refuse(k.NotFound)
		}
		found = append(found, r)
	}
	return found, nil
}
