package firehose

import (
	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	if r, ok := stored.(*stream); ok {
		c.Key(r.Name)
		c.Require(r.Destination.S3 != nil || r.Destination.HTTP != nil, "a destination")
	}
}
