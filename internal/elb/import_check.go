package elb

import (
	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	if r, ok := stored.(*loadBalancer); ok {
		c.Key(r.Name)
	}
}
