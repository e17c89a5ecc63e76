package main

import "testing"

func TestMemoryIsReturnedOnceAfterABurstOrAReset(t *testing.T) {
	const mib = 1 << 20
	var watch idleWatch
	var now activity
	for _, tick := range []struct {
		what                      string
		allocates, resets, isLive uint64
		due                       bool
	}{
		{"the start", 2 * mib, 0, mib, false},
		{"rest after the start", 0, 0, mib, false},
		{"a burst", 50 * mib, 0, 40 * mib, false},
		{"rest after the burst", 1000, 0, 40 * mib, true},
		{"more rest", 1000, 0, 40 * mib, false},
		{"a burst that is small beside the heap", 10 * mib, 0, 40 * mib, false},
		{"rest after that", 0, 0, 40 * mib, false},
		{"a reset", 1000, 1, 40 * mib, true},
	} {
		now = activity{allocated: now.allocated + tick.allocates, replacements: now.replacements + tick.resets}
		if due := watch.isDue(now, tick.isLive); due != tick.due {
			t.Errorf("%s: due is %t", tick.what, due)
		}
	}
}
