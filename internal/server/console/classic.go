package console

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/dataplane/topology"
)

const (
	// classicGroup names the one group that all listeners of a Classic Load Balancer forward to.
	classicGroup = "instances"
	inService    = "InService"
)

func (r *reader) classicBalancers() (outlines []outline) {
	for _, lb := range everyPage(func(marker *string) ([]api.LoadBalancerDescription, *string) {
		out := read(r, r.ELB.DescribeLoadBalancers, api.DescribeLoadBalancersInput{Marker: marker})
		return out.LoadBalancerDescriptions, out.NextMarker
	}) {
		b := Balancer{
			Name: opt.Value(lb.LoadBalancerName), Kind: topology.Classic, DNSName: opt.Value(lb.DNSName),
			Scheme: opt.Value(lb.Scheme), Zones: lb.AvailabilityZones,
		}
		outlines = append(outlines, outline{b, func(b *Balancer) { r.completeClassic(b, lb) }})
	}
	return outlines
}

func (r *reader) completeClassic(b *Balancer, lb api.LoadBalancerDescription) {
	listeners := slices.SortedStableFunc(slices.Values(lb.ListenerDescriptions), func(a, b api.ListenerDescription) int {
		return cmp.Compare(a.Listener.LoadBalancerPort, b.Listener.LoadBalancerPort)
	})
	b.Listeners = first(maxListeners, listeners, func(described api.ListenerDescription) Listener {
		l := described.Listener
		backEnd := endpoint(strings.ToUpper(opt.Or(l.InstanceProtocol, l.Protocol)), l.InstancePort)
		return Listener{
			Endpoint: endpoint(strings.ToUpper(l.Protocol), l.LoadBalancerPort),
			Default:  Rule{Steps: []Phrase{phrase("connect to", backEnd)}, Forward: []Share{{classicGroup, 100}}},
		}
	})

	var instances []Target
	for _, s := range read(r, r.ELB.DescribeInstanceHealth, api.DescribeInstanceHealthInput{LoadBalancerName: b.Name}).InstanceStates {
		t := Target{ID: opt.Value(s.InstanceId), State: opt.Value(s.State), Reason: opt.Value(s.Description)}
		if t.Reason == "N/A" {
			t.Reason = ""
		}
		instances = append(instances, t)
	}
	b.Groups = []Group{newGroup(classicGroup, []string{"check " + opt.Value(lb.HealthCheck).Target}, instances)}
}
