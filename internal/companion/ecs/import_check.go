package ecs

import (
	"cmp"
	"strconv"

	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	switch r := stored.(type) {
	case *cluster:
		c.Key(cmp.Or(r.Name, defaultCluster))
		c.OwnARN(r.ARN)
	case *taskDefinition:
		c.Key(definitionKey(r.Family, strconv.Itoa(int(r.Revision))))
		c.KnownAs(r.ARN)
		c.OwnARN(r.ARN)
	case *ecsService:
		c.Key(r.path())
		c.OwnARN(r.ARN)
		c.BelongsTo(clusters, cmp.Or(r.Cluster, defaultCluster))
	case *task:
		c.Key(r.ID)
		c.BelongsTo(services, r.Service)
	}
}
