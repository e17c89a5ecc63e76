package iam

import (
	"path"
	"strings"

	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	switch r := stored.(type) {
	case *record:
		c.Key(strings.ToLower(r.Name))
		c.OwnARN(r.ARN)
	case *role:
		c.Key(strings.ToLower(r.Name))
		c.OwnARN(r.ARN)
		for _, arn := range r.Attached {
			if c.IsOwn(arn) { // AWS's own are not stored
				c.Uses(policies, arn)
			}
		}
	case *profile:
		c.Key(strings.ToLower(r.Name))
		c.OwnARN(r.ARN)
		c.Uses(roles, strings.ToLower(r.Role))
	case *policy:
		c.Key(strings.ToLower(path.Base(r.ARN)))
		c.KnownAs(r.ARN)
		c.OwnARN(r.ARN)
		c.Require(len(r.Versions) > 0, "a version")
		for _, v := range r.Versions {
			c.Require(v.ID != "", "the ID of a version")
		}
	}
}
