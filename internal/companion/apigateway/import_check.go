package apigateway

import (
	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	switch r := stored.(type) {
	case *restAPI:
		c.Key(r.ID)
		c.BelongsTo(resources, childKey(r.ID, r.RootID))
	case *pathResource:
		c.Key(resources.ID(r))
		c.BelongsTo(restAPIs, r.APIID)
		if r.ParentID != "" {
			c.BelongsTo(resources, childKey(r.APIID, r.ParentID))
		}
		for _, m := range r.Methods {
			c.Require(m.HttpMethod != nil, "the verb of a method")
		}
	case *deployment:
		c.Key(deployments.ID(r))
		c.BelongsTo(restAPIs, r.APIID)
	case *stage:
		c.Key(stages.ID(r))
		c.BelongsTo(restAPIs, r.APIID)
		c.Uses(deployments, childKey(r.APIID, r.DeploymentID))
	}
}
