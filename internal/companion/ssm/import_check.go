package ssm

import (
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	if r, ok := stored.(*parameter); ok {
		c.Key(parameters.Key(&call.Context{Account: c.Account, Region: c.Region}, r.Name))
	}
}
