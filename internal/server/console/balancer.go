package console

import (
	"cmp"
	"slices"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/service/view"
)

// BalancerCard is a load balancer of any kind.
type BalancerCard struct {
	Name    string    `json:"name"`
	ARN     string    `json:"arn"`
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
	card := BalancerCard{Name: b.Name, ARN: b.ARN, Kind: b.Kind, DNSName: b.DNSName, Scheme: b.Scheme, State: b.State, Zones: b.Zones}
	if acl := s.WAF.WebACLOf(b.ARN); acl != nil {
		card.WebACL = new(drawWebACL(acl))
	}
	var groupARNs []string
	card.Listeners = all(list.Map(s.Endpoints(b.Ref), func(at view.Endpoint) ListenerCard {
		drawn, arns := drawListener(s, s.Listener(b.Ref, at))
		groupARNs = append(groupARNs, arns...)
		return drawn
	}))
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

// drawListener also returns the groups that the listener's rules forward to.
func drawListener(s *lookup.Snapshot, l *view.Listener) (card ListenerCard, groupARNs []string) {
	card = ListenerCard{Endpoint: cmp.Or(l.String(), "All traffic"), SSLPolicy: l.SSLPolicy}
	if l.Balancer.Kind == view.Classic {
		card.Default.Steps = []Phrase{phrase("connect to", l.Backend.String())}
		card.Default.Forward = []Share{{classicGroup, 100}}
		return card, nil
	}
	for rule := range s.ELBv2.Rules(l.ARN) {
		if rule.Priority == 0 {
			card.Default = drawRule(rule)
		} else {
			card.Rules.Items = append(card.Rules.Items, drawRule(rule))
		}
		groupARNs = append(groupARNs, rule.GroupARNs()...)
	}
	return card, groupARNs
}

// shortened cuts b's lists to what one page holds, and leaves out the groups that only the rules which were cut lead to.
func (b BalancerCard) shortened(find search) BalancerCard {
	if b.WebACL != nil {
		*b.WebACL = b.WebACL.shortened(find)
	}
	b.Listeners.cut(maxListeners, find.inListener)
	room, reached := maxRules, map[string]bool{classicGroup: b.Kind == view.Classic}
	for i := range b.Listeners.Items {
		l := &b.Listeners.Items[i]
		limit := room
		if find != "" { // earlier listeners must not crowd out what was looked for
			limit = max(room, min(list.Count(l.Rules.Items, find.inRule), maxRules))
		}
		l.Rules.cut(limit, find.inRule)
		room = max(room-len(l.Rules.Items), 0)
		for _, rule := range append(slices.Clip(l.Rules.Items), l.Default) {
			for _, share := range rule.Forward {
				reached[share.Group] = true
			}
		}
	}
	b.Groups = slices.DeleteFunc(b.Groups, func(g GroupCard) bool { return !reached[g.Name] && (find == "" || !find.inGroup(g)) })
	b.Groups = list.Map(b.Groups, func(g GroupCard) GroupCard { return g.shortened(find) })
	return b
}
