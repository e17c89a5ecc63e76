package console

import (
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/service/view"
)

// search is the text to find, in lower case. It finds the picture's names, the values of rules and the IDs of targets.
// An empty one finds all.
type search string

// searchFor takes a pasted ARN for the name in it. That of a listener or a rule holds the name of its load balancer.
func searchFor(text string) search {
	if parts := strings.Split(text, "/"); strings.HasPrefix(text, "arn:") && len(parts) > 2 {
		text = parts[min(len(parts)-2, 2)] // targetgroup/NAME/ID, or as in listener/app/NAME/ID/ID
	}
	return search(strings.ToLower(text))
}

func (s search) inText(text string) bool {
	return strings.Contains(strings.ToLower(text), string(s))
}

// isDNSNameOf goes by the form of the names that AWS gives, such as internal-NAME-1234.REGION.elb.amazonaws.com.
func (s search) isDNSNameOf(n view.Named) bool {
	label, domain, _ := strings.Cut(strings.TrimPrefix(string(s), "internal-"), ".")
	name := label[:max(strings.LastIndexByte(label, '-'), 0)]
	return n.Kind == "load balancer" && strings.EqualFold(name, n.Name) && strings.Contains(domain, n.Region+".")
}

func (s search) inBalancer(b BalancerCard) bool {
	return s.inText(b.Name) || s.inText(b.DNSName) || b.WebACL != nil && s.inWebACL(*b.WebACL) ||
		slices.ContainsFunc(b.Listeners.Items, s.inListener) || slices.ContainsFunc(b.Groups, s.inGroup)
}

func (s search) inWebACL(acl WebACLCard) bool {
	return s.inText(acl.Name) || slices.ContainsFunc(acl.Rules.Items, s.inWebACLRule)
}

func (s search) inWebACLRule(r WebACLRule) bool {
	return s.inText(r.Name)
}

func (s search) inListener(l ListenerCard) bool {
	return s.inText(l.Endpoint) || s.inText(l.SSLPolicy) || s.inRule(l.Default) || slices.ContainsFunc(l.Rules.Items, s.inRule)
}

func (s search) inRule(r Rule) bool {
	inPhrase := func(p Phrase) bool { return s.inText(p.Label) || slices.ContainsFunc(p.Values, s.inText) }
	return slices.ContainsFunc(r.Conditions, inPhrase) || slices.ContainsFunc(r.Steps, inPhrase) ||
		slices.ContainsFunc(r.Forward, func(share Share) bool { return s.inText(share.Group) })
}

func (s search) inGroup(g GroupCard) bool {
	return s.inText(g.Name) || slices.ContainsFunc(g.Facts, s.inText) || slices.ContainsFunc(g.Targets.Items, s.inTarget)
}

func (s search) inTarget(t Target) bool {
	return s.inText(t.ID)
}
