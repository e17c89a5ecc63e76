package route53

import (
	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	switch r := stored.(type) {
	case *zone:
		c.Key(r.ID)
	case *recordSet:
		c.Key(r.key())
		c.BelongsTo(zones, r.ZoneID)
	}
}
