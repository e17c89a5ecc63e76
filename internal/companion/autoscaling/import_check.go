package autoscaling

import (
	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	if r, ok := stored.(*group); ok {
		c.Key(r.Name)
		c.OwnARN(r.ARN)
		c.Require(len(r.Sites) > 0, "a site")
		c.Require(r.Mixed == nil || r.Mixed.LaunchTemplate != nil, "the launch template of its mixed policy")
	}
}
