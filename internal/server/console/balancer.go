package console

import (
	"cmp"
	"fmt"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/service/view"
)

// BalancerCard is a load balancer of any kind.
type BalancerCard struct {
	Name    string    `json:"name"`
	Kind    view.Kind `json:"type"`
	DNSName string    `json:"dns_name,omitzero"`
	Scheme  string    `json:"scheme,omitzero"`
	// State is empty for a Classic Load Balancer, which has none.
	State     string             `json:"state,omitzero"`
	Zones     []string           `json:"zones,omitzero"`
	WebACL    *WebACLCard        `json:"web_acl,omitzero"`
	Listeners Some[ListenerCard] `json:"listeners"`
	// Groups are those that the rules in Listeners forward to, in the order of first mention.
	Groups []GroupCard `json:"groups,omitzero"`
}

// ListenerCard is a listener with its rules, in the order in which they are tried.
type ListenerCard struct {
	// Endpoint is as in "HTTPS:443".
	Endpoint  string     `json:"endpoint"`
	SSLPolicy string     `json:"ssl_policy,omitzero"`
	Rules     Some[Rule] `json:"rules,omitzero"`
	Default   Rule       `json:"default"`
}

// classicGroup names the one group that all listeners of a Classic Load Balancer forward to.
const classicGroup = "instances"

func drawBalancer(s *lookup.Snapshot, b view.Balancer) BalancerCard {
	card := BalancerCard{Name: b.Name, Kind: b.Kind, DNSName: b.DNSName, Scheme: b.Scheme, State: b.State, Zones: b.Zones}
	if acl := s.WAF.WebACLOf(b.ARN); acl != nil {
		card.WebACL = new(drawWebACL(acl))
	}
	room, groupARNs := maxRules, []string{}
	card.Listeners = first(maxListeners, s.Endpoints(b.Ref), func(at view.Endpoint) ListenerCard {
		drawn, arns := drawListener(s, s.Listener(b.Ref, at), room)
		room, groupARNs = room-len(drawn.Rules.Items), append(groupARNs, arns...)
		return drawn
	})
	if b.Kind == view.Classic {
		card.Groups = []GroupCard{drawGroup(s.ELB.Instances(b.Ref))}
		card.Groups[0].Name = classicGroup
		return card
	}
	for _, arn := range list.Distinct(groupARNs) {
		if g := s.ELBv2.Group(arn); g != nil {
			card.Groups = append(card.Groups, drawGroup(g))
		}
	}
	return card
}

// drawListener draws up to limit rules, besides the default one, and returns the groups that those forward to.
func drawListener(s *lookup.Snapshot, l *view.Listener, limit int) (card ListenerCard, groupARNs []string) {
	card = ListenerCard{Endpoint: cmp.Or(endpoint(l.Protocol, l.Port), "All traffic"), SSLPolicy: l.SSLPolicy}
	if l.Balancer.Kind == view.Classic {
		card.Default.Steps = []Phrase{phrase("connect to", endpoint(l.Backend.Protocol, l.Backend.Port))}
		card.Default.Forward = []Share{{classicGroup, 100}}
		return card, nil
	}
	card.Rules.Items = []Rule{}
	for rule := range s.ELBv2.Rules(l.ARN) {
		switch {
		case rule.Priority == 0:
			card.Default = drawRule(rule)
		case len(card.Rules.Items) < limit:
			card.Rules.Items = append(card.Rules.Items, drawRule(rule))
		default:
			card.Rules.More++
			continue
		}
		groupARNs = append(groupARNs, rule.GroupARNs()...)
	}
	return card, groupARNs
}

// endpoint joins a protocol to its port, if there is one.
func endpoint(protocol view.Protocol, port int32) string {
	if port == 0 {
		return string(protocol)
	}
	return fmt.Sprintf("%s:%d", protocol, port)
}
