package fault

import (
	"cmp"
	"time"
)

// MaxDelay bounds Delay, and Jitter too.
const MaxDelay = 10 * time.Minute

// DelayEffect holds the reply back by Delay, and by up to Jitter more.
type DelayEffect struct {
	Delay  time.Duration `yaml:"delay,omitempty"`
	Jitter time.Duration `yaml:"jitter,omitempty"`
}

func (DelayEffect) name() string { return "delay" }

func (e DelayEffect) draws() bool { return e.Jitter > 0 }

func (e DelayEffect) check(checking) error {
	return cmp.Or(
		require(e.Delay >= 0 && e.Delay <= MaxDelay, "delay", "must be from 0 to "+MaxDelay.String()),
		require(e.Jitter >= 0 && e.Jitter <= MaxDelay, "jitter", "must be from 0 to "+MaxDelay.String()),
	)
}

func (e DelayEffect) apply(f *Firing) {
	f.Wait += e.Delay
	if e.draws() {
		f.Wait += time.Duration(f.random.Int64N(int64(e.Jitter)))
	}
}
