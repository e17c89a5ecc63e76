package acm

import (
	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	if r, ok := stored.(*record); ok {
		c.Key(r.ARN) // which a fixture may have copied from another account
		c.Require(len(r.Names) > 0, "a name")
	}
}
