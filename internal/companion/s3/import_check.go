package s3

import (
	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	switch r := stored.(type) {
	case *bucket:
		c.Key(r.Name)
	case *object:
		c.Key(r.path())
		c.BelongsTo(buckets, r.Bucket)
		c.Require(len(r.Versions) > 0, "a version")
		for _, v := range r.Versions {
			if v.Size > 0 {
				c.BelongsTo(contents, r.contentKey(v.ID))
			}
		}
	}
}
