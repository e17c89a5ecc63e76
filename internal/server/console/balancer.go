package console

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/dataplane/topology"
)

// Balancer is a load balancer of any kind.
type Balancer struct {
	Name    string        `json:"name"`
	Kind    topology.Kind `json:"type"`
	DNSName string        `json:"dns_name,omitzero"`
	Scheme  string        `json:"scheme,omitzero"`
	// State is empty for a Classic Load Balancer, which has none.
	State     string         `json:"state,omitzero"`
	Zones     []string       `json:"zones,omitzero"`
	WebACL    *WebACL        `json:"web_acl,omitzero"`
	Listeners Some[Listener] `json:"listeners"`
	// Groups are those that the rules in Listeners forward to, in the order of first mention.
	Groups []Group `json:"groups,omitzero"`
}

// Listener is a listener with its rules, in the order in which they are tried.
type Listener struct {
	// Endpoint is as in "HTTPS:443".
	Endpoint  string     `json:"endpoint"`
	SSLPolicy string     `json:"ssl_policy,omitzero"`
	Rules     Some[Rule] `json:"rules,omitzero"`
	Default   Rule       `json:"default"`
}

// outline is a load balancer as far as listing tells. Only those on the page are completed.
type outline struct {
	Balancer
	complete func(*Balancer)
}

func (r *reader) balancers() (outlines []outline) {
	for _, lb := range everyPage(func(marker *string) ([]api.LoadBalancer, *string) {
		out := read(r, r.ELBv2.DescribeLoadBalancers, api.DescribeLoadBalancersInput{Marker: marker})
		return out.LoadBalancers, out.NextMarker
	}) {
		b := Balancer{
			Name: opt.Value(lb.LoadBalancerName), Kind: topology.Kind(lb.Type), DNSName: opt.Value(lb.DNSName),
			Scheme: string(lb.Scheme), State: string(opt.Value(lb.State).Code),
		}
		for _, zone := range lb.AvailabilityZones {
			b.Zones = append(b.Zones, opt.Value(zone.ZoneName))
		}
		outlines = append(outlines, outline{b, func(b *Balancer) { r.complete(b, opt.Value(lb.LoadBalancerArn)) }})
	}
	return outlines
}

func (r *reader) complete(b *Balancer, arn string) {
	if b.Kind == topology.Application {
		b.WebACL = r.webACLOf(arn)
	}
	listeners := everyPage(func(marker *string) ([]api.Listener, *string) {
		out := read(r, r.ELBv2.DescribeListeners, api.DescribeListenersInput{LoadBalancerArn: &arn, Marker: marker})
		return out.Listeners, out.NextMarker
	})
	slices.SortStableFunc(listeners, func(a, b api.Listener) int { return cmp.Compare(opt.Value(a.Port), opt.Value(b.Port)) })

	room := maxRules
	b.Listeners = first(maxListeners, listeners, func(l api.Listener) Listener {
		rules := first(room, r.rulesOf(l), ruleOf)
		room -= len(rules.Items)
		return Listener{
			Endpoint: cmp.Or(endpoint(string(l.Protocol), opt.Value(l.Port)), "All traffic"), SSLPolicy: opt.Value(l.SslPolicy),
			Rules: rules, Default: ruleOf(api.Rule{Actions: l.DefaultActions}),
		}
	})
	for _, name := range b.groupNames() {
		for _, g := range read(r, r.ELBv2.DescribeTargetGroups, api.DescribeTargetGroupsInput{Names: []string{name}}).TargetGroups {
			b.Groups = append(b.Groups, r.group(g))
		}
	}
}

// rulesOf returns a listener's rules but the default one, by priority.
func (r *reader) rulesOf(l api.Listener) []api.Rule {
	if l.Protocol == "" { // a Gateway Load Balancer's
		return nil
	}
	rules := everyPage(func(marker *string) ([]api.Rule, *string) {
		out := read(r, r.ELBv2.DescribeRules, api.DescribeRulesInput{ListenerArn: l.ListenerArn, Marker: marker})
		return out.Rules, out.NextMarker
	})
	rules = slices.DeleteFunc(rules, func(rule api.Rule) bool { return opt.Value(rule.IsDefault) })
	slices.SortStableFunc(rules, func(a, b api.Rule) int { return cmp.Compare(priorityOf(a), priorityOf(b)) })
	return rules
}

func priorityOf(rule api.Rule) int {
	priority, _ := strconv.Atoi(opt.Value(rule.Priority)) // the default rule has none
	return priority
}

func (b *Balancer) groupNames() (names []string) {
	seen := map[string]bool{}
	for _, l := range b.Listeners.Items {
		for _, rule := range append(slices.Clip(l.Rules.Items), l.Default) {
			for _, share := range rule.Forward {
				if !seen[share.Group] {
					names, seen[share.Group] = append(names, share.Group), true
				}
			}
		}
	}
	return names
}

// endpoint joins a protocol or an address to its port, if there is one.
func endpoint(name string, port int32) string {
	if port == 0 {
		return name
	}
	return fmt.Sprintf("%s:%d", name, port)
}
