package fault

import (
	"context"

	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
)

// ConflictEffect lets another writer in first, so that a WAF lock token has really changed.
type ConflictEffect struct {
	Conflict bool `yaml:"conflict,omitempty"`
}

func (ConflictEffect) name() string { return "conflict" }

func (ConflictEffect) check(in checking) error {
	return require(in.reaches(func(r reach) bool { return r.api.Contend != nil }), "conflict", "has no use here: only wafv2 has lock tokens")
}

func (ConflictEffect) apply(f *Firing) {
	contend := f.call.API.Contend
	if contend == nil {
		return
	}
	// The other writer is not under the call's other effects.
	other := engine.Caller{Account: f.call.Account, Region: f.call.Region, Session: f.call.Session}
	f.before = append(f.before, func(ctx context.Context, e *engine.Engine) error {
		_, err := e.Update(ctx, other, func(c *call.Context) error { contend(c, f.call.Input); return nil })
		return err
	})
}
