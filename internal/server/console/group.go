package console

import (
	"cmp"
	"net"
	"slices"
	"strconv"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

// Group is a target group, or the instances of a Classic Load Balancer.
type Group struct {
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

func (r *reader) group(g api.TargetGroup) Group {
	health := read(r, r.ELBv2.DescribeTargetHealth, api.DescribeTargetHealthInput{TargetGroupArn: opt.Value(g.TargetGroupArn)})
	targets := make([]Target, len(health.TargetHealthDescriptions))
	for i, t := range health.TargetHealthDescriptions {
		h := opt.Value(t.TargetHealth)
		targets[i] = Target{targetName(opt.Value(t.Target)), string(h.State), opt.Value(h.Description)}
	}
	facts := []string{endpoint(string(g.Protocol), opt.Value(g.Port)), string(g.TargetType)}
	if opt.Value(g.HealthCheckEnabled) {
		facts = append(facts, "check "+cmp.Or(opt.Value(g.HealthCheckPath), string(g.HealthCheckProtocol)))
	}
	return newGroup(opt.Value(g.TargetGroupName), phrase("", facts...).Values, targets)
}

func targetName(t api.TargetDescription) string {
	name := t.Id
	if _, function, ok := strings.Cut(name, ":function:"); ok {
		return function
	}
	if strings.HasPrefix(name, "arn:") {
		name = nameIn(name)
	}
	if t.Port == nil {
		return name
	}
	return net.JoinHostPort(name, strconv.Itoa(int(*t.Port)))
}

func newGroup(name string, facts []string, targets []Target) Group {
	var healthy, others []Target
	for _, t := range targets {
		if t.State == string(api.TargetHealthStateEnumHealthy) || t.State == inService {
			healthy = append(healthy, t)
		} else {
			others = append(others, t)
		}
	}
	return Group{Name: name, Facts: facts, Healthy: len(healthy), Targets: first(maxTargets, append(others, healthy...), itself)}
}

func (r *reader) unattachedGroups() Some[Group] {
	groups := everyPage(func(marker *string) ([]api.TargetGroup, *string) {
		out := read(r, r.ELBv2.DescribeTargetGroups, api.DescribeTargetGroupsInput{Marker: marker})
		return out.TargetGroups, out.NextMarker
	})
	return first(maxUnattached, slices.DeleteFunc(groups, func(g api.TargetGroup) bool {
		return len(g.LoadBalancerArns) > 0 || !r.wants(opt.Value(g.TargetGroupName))
	}), r.group)
}
