package lambda

import (
	"strings"

	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	switch r := stored.(type) {
	case *function:
		c.Key(functions.Key(nil, r.ARN))
		c.OwnARN(r.ARN)
		c.BelongsTo(versions, nameIn(r.ARN)+":"+latest)
	case *version:
		c.Key(versions.Key(nil, r.ARN))
		c.OwnARN(r.ARN)
		c.BelongsTo(functions, nameIn(r.ARN))
	case *alias:
		c.Key(aliases.Key(nil, r.ARN))
		c.OwnARN(r.ARN)
		c.BelongsTo(functions, nameIn(r.ARN))
		c.Uses(versions, versionKey(nil, strings.TrimSuffix(r.ARN, qualifierIn(r.ARN))+r.Version))
	}
}
