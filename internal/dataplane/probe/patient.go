package probe

import (
	"time"

	"github.com/fakelb/fakelb/internal/dataplane/topology"
	"github.com/fakelb/fakelb/internal/service/health"
)

// patient is a target under a health check. Prober.mu guards it.
type patient struct {
	check topology.Check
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

func newPatient(address string) *patient {
	return &patient{address: address, verdict: health.Verdict{State: health.Initial}}
}

func (p *patient) setCheck(check topology.Check) {
	if check != p.check {
		p.check, p.probedAt = check, time.Time{}
	}
}

// takeDue returns how many probes to send now. An advance of the clock makes due all those that it skipped,
// up to the number that settles the verdict.
func (p *patient) takeDue(now time.Time) int {
	if p.address == "" || p.pending > 0 {
		return 0
	}
	p.pending = 1
	if !p.probedAt.IsZero() {
		intervals := int(now.Sub(p.probedAt) / max(p.check.Interval, time.Second))
		p.pending = max(0, min(intervals, max(p.check.HealthyThreshold, p.check.UnhealthyThreshold)))
	}
	if p.pending > 0 {
		p.probedAt = now
	}
	return p.pending
}

// note takes the outcome of one probe, and reports whether it changed the target's state.
func (p *patient) note(outcome health.Verdict) (changed bool) {
	p.pending--
	if outcome.State != p.last {
		p.last, p.streak = outcome.State, 0
	}
	p.streak++

	needed := p.check.UnhealthyThreshold
	switch {
	case outcome.State == p.verdict.State, outcome.State == health.Healthy && p.verdict.State == health.Initial:
		needed = 1
	case outcome.State == health.Healthy:
		needed = p.check.HealthyThreshold
	}
	if p.streak >= needed {
		changed, p.verdict = outcome.State != p.verdict.State, outcome
	}
	return changed
}
