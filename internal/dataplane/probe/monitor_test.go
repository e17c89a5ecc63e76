package probe

import (
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/service/view"
)

func underCheck(address string) *monitor {
	p := newMonitor(address)
	p.setCheck(targets.Selector{}, view.Check{Interval: 30 * time.Second, HealthyThreshold: 3, UnhealthyThreshold: 2})
	return p
}

func TestThresholds(t *testing.T) {
	// Each outcome is + or -, and each state that follows it is the first letter of its name.
	for outcomes, want := range map[string]string{
		"+":        "h",
		"-+":       "ih",
		"--":       "iu",
		"+-+--":    "hhhhu",
		"--+++":    "iuuuh",
		"--++-+++": "iuuuuuuh",
	} {
		p, got := underCheck("app:80"), ""
		for _, sign := range outcomes {
			p.note(health.Verdict{State: map[rune]health.State{'+': health.Healthy, '-': health.Unhealthy}[sign]})
			got += string(p.verdict.State[0])
		}
		if got != want {
			t.Errorf("%s led to %s, want %s", outcomes, got, want)
		}
	}
}

func TestProbesFallDueOnTheClock(t *testing.T) {
	p, now := underCheck("app:80"), time.Unix(0, 0)
	for _, step := range []struct {
		after time.Duration
		want  int
	}{{0, 1}, {29 * time.Second, 0}, {time.Second, 1}, {time.Minute, 2}, {time.Hour, 3}} {
		now = now.Add(step.after)
		due := p.takeDue(now)
		if due != step.want {
			t.Errorf("%d probes are due after %s, want %d", due, step.after, step.want)
		}
		if due > 0 && p.takeDue(now.Add(time.Hour)) > 0 {
			t.Error("a probe is due while another has no outcome")
		}
		for range due {
			p.note(health.Verdict{State: health.Healthy})
		}
	}
	if underCheck("").takeDue(now) > 0 {
		t.Error("a probe is due for a target that is not mapped")
	}
}
