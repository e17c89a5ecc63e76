package call

import (
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// Tables holds the package's state.
var Tables store.Schema

// ownQuotas holds, by name, the quotas that a fixture has set for an account and region.
var ownQuotas = store.Regional[ownQuota](&Tables, "fixture/quotas").Bookkeeping()

type ownQuota struct {
	Limit int `json:"limit"`
}

// Limit returns the value of a quota: the server's, else the account's own, else AWS's default.
func (c *Context) Limit(q *rule.Quota) int {
	if limit, ok := c.Settings.Policy.Quotas[q.Name]; ok {
		return limit
	}
	if own, ok := ownQuotas.Get(c.Tx, q.Name); ok {
		return own.Limit
	}
	return q.Default
}

// SetLimit gives the call's account and region a quota of their own.
func (c *Context) SetLimit(name string, limit int) {
	if own, ok := ownQuotas.Get(c.Tx, name); !ok || own.Limit != limit {
		ownQuotas.Put(c.Tx, name, &ownQuota{Limit: limit})
	}
}
