package cognito

import (
	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	switch r := stored.(type) {
	case *pool:
		c.Key(r.ID)
		c.Uses(domains, r.PrefixDomain)
		c.Uses(domains, r.CustomDomain)
		for _, a := range r.Attributes {
			c.Require(a.Name != nil, "the name of an attribute")
		}
	case *client:
		c.Key(clients.ID(r))
		c.BelongsTo(pools, r.PoolID)
	case *domain:
		c.Key(r.Name)
		c.Uses(pools, r.PoolID)
	}
}
