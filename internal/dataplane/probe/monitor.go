package probe

import (
	"time"

	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/service/view"
)

// monitor follows the health check of one target. Prober.mu guards it.
type monitor struct {
	// target has the port of the check.
	target targets.Selector
	check  view.Check
	// address is where the port of the health check is mapped to. If it is empty, the target is not probed.
	address string
	verdict health.Verdict

	// probedAt is on its account's clock, and zero if a probe is due at once.
	probedAt time.Time
	// pending counts the probes that were started and have no outcome yet.
	pending int
	// streak counts the latest outcomes, all of which were last.
	last   health.State
	streak int
}

func newMonitor(address string) *monitor {
	return &monitor{address: address, verdict: health.Verdict{State: health.Initial}}
}

func (m *monitor) setCheck(target targets.Selector, check view.Check) {
	if check != m.check {
		m.target, m.check, m.probedAt = target, check, time.Time{}
	}
}

// takeDue returns how many probes to send now. An advance of the clock makes due all those that it skipped,
// up to the number that settles the verdict.
func (m *monitor) takeDue(now time.Time) int {
	if m.address == "" || m.pending > 0 {
		return 0
	}
	m.pending = 1
	if !m.probedAt.IsZero() {
		intervals := int(now.Sub(m.probedAt) / max(m.check.Interval, time.Second))
		m.pending = max(0, min(intervals, max(m.check.HealthyThreshold, m.check.UnhealthyThreshold)))
	}
	if m.pending > 0 {
		m.probedAt = now
	}
	return m.pending
}

// note takes the outcome of one probe, and reports whether it changed the target's state.
func (m *monitor) note(outcome health.Verdict) (changed bool) {
	m.pending--
	if outcome.State != m.last {
		m.last, m.streak = outcome.State, 0
	}
	m.streak++

	needed := m.check.UnhealthyThreshold
	switch {
	case outcome.State == m.verdict.State, outcome.State == health.Healthy && m.verdict.State == health.Initial:
		needed = 1
	case outcome.State == health.Healthy:
		needed = m.check.HealthyThreshold
	}
	if m.streak >= needed {
		changed, m.verdict = outcome.State != m.verdict.State, outcome
	}
	return changed
}
