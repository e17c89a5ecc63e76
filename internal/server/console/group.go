package console

import (
	"net"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/service/view"
)

// GroupCard is a target group, or the instances of a Classic Load Balancer.
type GroupCard struct {
	Name string `json:"name"`
	// Facts are short, as in "HTTP:80" and "check /health".
	Facts []string `json:"facts"`
	// Healthy counts among all targets, also those left out.
	Healthy int `json:"healthy"`
	// Targets start with those that are not healthy.
	Targets Some[Target] `json:"targets"`
}

// Target is a registered target, with its health in its API's words.
type Target struct {
	ID     string `json:"id"`
	State  string `json:"state"`
	Reason string `json:"reason,omitzero"`
}

func drawGroup(g *view.Group) GroupCard {
	facts := []string{endpoint(g.Protocol, g.Port), g.TargetType}
	if g.Check.Enabled {
		facts = append(facts, "check "+g.Check.Summary)
	}
	var healthy, others []view.Target
	for _, t := range g.Targets {
		if t.State == view.Healthy || t.Label == "InService" { // as a Classic instance still is while it drains
			healthy = append(healthy, t)
		} else {
			others = append(others, t)
		}
	}
	targets := first(maxTargets, append(others, healthy...), func(t view.Target) Target { return Target{targetName(t), t.Label, t.Reason} })
	return GroupCard{Name: g.Name, Facts: phrase("", facts...).Values, Healthy: len(healthy), Targets: targets}
}

func targetName(t view.Target) string {
	name := t.ID
	if _, function, ok := strings.Cut(name, ":function:"); ok {
		return function
	}
	if strings.HasPrefix(name, "arn:") {
		name = nameIn(name)
	}
	if t.Port == 0 {
		return name
	}
	return net.JoinHostPort(name, strconv.Itoa(int(t.Port)))
}
