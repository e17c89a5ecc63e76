package console

import (
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/view"
)

// GroupCard is a target group, or the instances of a Classic Load Balancer.
type GroupCard struct {
	Name string `json:"name"`
	// Facts are short, as in "HTTP:80" and "check /health".
	Facts []string `json:"facts"`
	// Checked says that the group has health checks.
	Checked bool `json:"checked"`
	// States counts the targets in each state, also those left out.
	States map[view.State]int `json:"states"`
	// Targets start with those that are not healthy.
	Targets Some[Target] `json:"targets"`
}

// Target is a registered target, with its health in its API's words.
type Target struct {
	ID    string `json:"id"`
	State string `json:"state"`
	// Code is a reason code, such as "Target.Timeout", and Reason its description.
	Code   string `json:"code,omitzero"`
	Reason string `json:"reason,omitzero"`
	// Candidate says that the target may get new traffic.
	Candidate bool `json:"candidate,omitzero"`
}

func drawGroup(g *view.Group) GroupCard {
	facts := []string{view.Endpoint{Protocol: g.Protocol, Port: g.Port}.String(), g.TargetType}
	if g.Check.Enabled {
		facts = append(facts, "check "+g.Check.Summary)
	}
	card := GroupCard{Name: g.Name, Facts: phrase("", facts...).Values, Checked: g.Check.Enabled, States: map[view.State]int{}}
	candidates := list.Set(g.Candidates())
	var healthy, others []Target
	for _, t := range g.Targets {
		card.States[t.State]++
		if drawn := (Target{t.Name(), t.Label, t.Code, t.Reason, candidates[t]}); t.State == view.Healthy {
			healthy = append(healthy, drawn)
		} else {
			others = append(others, drawn)
		}
	}
	card.Targets = all(append(others, healthy...))
	return card
}

func (g GroupCard) shortened(find search) GroupCard {
	g.Targets.cut(maxTargets, find.inTarget)
	return g
}
