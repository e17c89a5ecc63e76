package fault

import (
	"time"

	"github.com/fakelb/fakelb/internal/store"
)

// StaleEffect makes reads, and references from other resources, see the state of this long ago.
type StaleEffect struct {
	Stale time.Duration `yaml:"stale,omitempty"`
}

func (StaleEffect) name() string { return "stale" }

func (StaleEffect) ambient() {}

func (e StaleEffect) check(checking) error {
	return require(e.Stale > 0 && e.Stale <= store.MaxLag, "stale", "must be from 0 to "+store.MaxLag.String())
}

func (e StaleEffect) apply(f *Firing) {
	f.call.Lag = e.Stale
}
