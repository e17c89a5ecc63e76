package waf

import (
	"cmp"
	"net/netip"
	"slices"
	"time"
)

// maxManagedKeys is how many addresses a rate-based rule lists.
const maxManagedKeys = 10_000

// counter is the recent requests of one aggregation key.
type counter struct {
	rateLimit
	address netip.Addr
	hits    timeline
}

func (c counter) tally(second int64) tally {
	return c.hits.between(second-c.window+1, second+1)
}

// loss bounds what the counters held that were forgotten for want of room. Any new counter may be one of them.
type loss struct {
	requests int64
	until    int64 // the second from which none of them would count any more
}

func (l *loss) add(c counter) {
	last := c.hits[len(c.hits)-1].second
	if last >= l.until {
		l.requests = 0
	}
	l.requests, l.until = max(l.requests, c.tally(last).atMost), max(l.until, last+c.window)
}

// counterFor returns the counter that a hit adds to.
func (t *traffic) counterFor(key counterKey, h hit) counter {
	old, ok := t.counters.get(key)
	if ok && old.rateLimit == h.rateLimit {
		return old
	}
	c := counter{rateLimit: h.rateLimit, address: h.address}
	if !ok && h.second < t.lost.until {
		c.hits = timeline{{min(h.second, t.lost.until-h.window), tally{atMost: t.lost.requests}}}
	}
	return c
}

// unkeyed returns how many of a rule's requests had a key that was not known, and so may have been this one.
func (t *traffic) unkeyed(key counterKey, h hit) tally {
	c, ok := t.counters.get(counterKey{webACL: key.webACL, rule: key.rule})
	if !ok || c.rateLimit != h.rateLimit {
		return tally{}
	}
	return tally{atMost: c.tally(h.second).atMost}
}

func (r *Recorder) count(key counterKey, h hit) (n tally) {
	r.update(key.webACL, func(t *traffic) {
		c := t.counterFor(key, h)
		c.hits = c.hits.add(h.second, h.tally, c.window)
		t.counters.put(key, c, entryCost+bucketCost*len(c.hits))
		n = c.tally(h.second).plus(t.unkeyed(key, h))
	})
	return n
}

// Peek returns rates that answer as the recorder would, but count nothing.
func (r *Recorder) Peek() Rates { return peek{r} }

type peek struct{ *Recorder }

func (p peek) count(key counterKey, h hit) (n tally) {
	p.read(key.webACL, func(t *traffic) { n = t.counterFor(key, h).tally(h.second).plus(h.tally).plus(t.unkeyed(key, h)) })
	return n
}

// LimitedAddresses returns, in order, the addresses that a rate-based rule is limiting.
// groupRuleName is that of the web ACL's rule which refers to the rule's group, or empty for the web ACL's own rule.
func (r *Recorder) LimitedAddresses(webACLARN, groupRuleName, ruleName string, now time.Time) (limited []netip.Addr) {
	ref := RuleRef{Rule: ruleName}
	if groupRuleName != "" {
		ref = RuleRef{Rule: groupRuleName, GroupRule: ruleName}
	}
	r.read(webACLARN, func(t *traffic) {
		var current rateLimit // as the rule's latest request found it
		for key, c := range t.counters.all() {
			if key.webACL != webACLARN || key.rule != ref {
				continue
			}
			current = cmp.Or(current, c.rateLimit)
			if c.rateLimit == current && c.address.IsValid() && c.tally(now.Unix()).likely > c.limit {
				limited = append(limited, c.address)
			}
			if len(limited) == maxManagedKeys {
				break
			}
		}
	})
	slices.SortFunc(limited, netip.Addr.Compare)
	return limited
}
