package logs

import (
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	switch r := stored.(type) {
	case *group:
		c.Key(nameIn(&call.Context{Account: c.Account, Region: c.Region}, r.Name))
	case *policy:
		c.Key(r.Name)
	}
}
