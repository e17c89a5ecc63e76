package rule

import (
	"fmt"
	"slices"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/suggest"
)

// Policy is a user's choice of rules and quotas.
type Policy struct {
	Set      Set
	Disabled []string
	Quotas   map[string]int
}

// Enforces reports whether r applies.
func (p *Policy) Enforces(r *Rule) bool {
	return (r.Only == nil || slices.Contains(r.Only, p.Set)) && !slices.Contains(p.Disabled, r.ID)
}

// Check reports the first setting of p that c has no use for.
func (p *Policy) Check(c *Catalog) error {
	if !slices.Contains(Sets(), p.Set) {
		return suggest.Unknown("rule set", string(p.Set), Names(Sets()))
	}
	for _, id := range p.Disabled {
		switch entry, ok := c.Find(id); {
		case !ok:
			return suggest.Unknown("rule", id, c.IDs())
		case entry.Fixed:
			return fmt.Errorf("rule %q cannot be disabled: a call could not go on without it", id)
		}
	}
	for name, limit := range p.Quotas {
		if err := c.CheckQuota(name, limit); err != nil {
			return err
		}
	}
	return nil
}

// CheckQuota reports what is wrong with a user's setting of a quota.
func (c *Catalog) CheckQuota(name string, limit int) error {
	switch names := list.Map(c.quotas, func(q *Quota) string { return q.Name }); {
	case !slices.Contains(names, name):
		return suggest.Unknown("quota", name, names)
	case limit < 0:
		return fmt.Errorf("quota %q cannot be negative", name)
	default:
		return nil
	}
}
