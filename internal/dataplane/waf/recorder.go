package waf

import (
	"cmp"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// What a recorder keeps, in bytes as it reckons them. Beyond that it forgets what has been idle longest.
const (
	counterBudget = 16 << 20
	sampleBudget  = 16 << 20

	entryCost  = 512
	bucketCost = 48 // with the spare room of a slice
)

// maxManagedKeys is how many addresses a rate-based rule lists.
const maxManagedKeys = 10_000

// Recorder remembers the traffic of web ACLs: rate counters and sampled requests.
// The zero value is ready for concurrent use.
type Recorder struct {
	mu       sync.Mutex
	counters bounded[counterKey, counter]
	samples  bounded[metric, series]
}

// Reset forgets the traffic of an account's web ACLs, or of all if account is empty.
func (r *Recorder) Reset(account string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.counters.removeFunc(func(k counterKey) bool { return account == "" || accountOf(k.webACL) == account })
	r.samples.removeFunc(func(m metric) bool { return account == "" || accountOf(m.webACL) == account })
}

// counter is the recent requests of one aggregation key.
type counter struct {
	rateLimit
	address netip.Addr
	hits    timeline
}

func (c counter) tally(now time.Time) tally {
	return c.hits.between(now.Unix()-c.window+1, now.Unix()+1)
}

// counterFor returns the counter that a hit adds to. The caller holds the lock.
func (r *Recorder) counterFor(key counterKey, h hit) counter {
	if c, ok := r.counters.get(key); ok && c.rateLimit == h.rateLimit {
		return c
	}
	return counter{rateLimit: h.rateLimit, address: h.address}
}

func (r *Recorder) count(key counterKey, h hit) tally {
	r.mu.Lock()
	defer r.mu.Unlock()
	c := r.counterFor(key, h)
	c.hits = c.hits.add(h.at.Unix(), h.certain, c.window)
	r.counters.put(key, c, entryCost+bucketCost*len(c.hits), counterBudget)
	return c.tally(h.at)
}

// Peek returns rates that answer as the recorder would, but count nothing.
func (r *Recorder) Peek() Rates { return peek{r} }

type peek struct{ *Recorder }

func (p peek) count(key counterKey, h hit) tally {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.counterFor(key, h).tally(h.at).plusOne(h.certain)
}

// LimitedAddresses returns, in order, the addresses that a rate-based rule is limiting.
// groupRuleName is that of the web ACL's rule which refers to the rule's group, or empty for the web ACL's own rule.
func (r *Recorder) LimitedAddresses(webACLARN, groupRuleName, ruleName string, now time.Time) (limited []netip.Addr) {
	ref := RuleRef{Rule: ruleName}
	if groupRuleName != "" {
		ref = RuleRef{Rule: groupRuleName, GroupRule: ruleName}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var current rateLimit // as the rule's latest request found it
	for key, c := range r.counters.all() {
		if key.webACL != webACLARN || key.rule != ref {
			continue
		}
		current = cmp.Or(current, c.rateLimit)
		if c.rateLimit == current && c.address.IsValid() && c.tally(now).atLeast > c.limit {
			limited = append(limited, c.address)
		}
		if len(limited) == maxManagedKeys {
			break
		}
	}
	slices.SortFunc(limited, netip.Addr.Compare)
	return limited
}

// timeline counts requests by the second, in ascending order.
type timeline []bucket

type bucket struct {
	second int64
	tally
}

// add counts a request, and drops those more than keep seconds before it.
func (t timeline) add(second int64, certain bool, keep int64) timeline {
	t = t[t.search(second-keep):]
	i := t.search(second)
	if i == len(t) || t[i].second != second {
		t = slices.Insert(t, i, bucket{second: second})
	}
	t[i].tally = t[i].plusOne(certain)
	return t
}

// between adds up the requests from one second up to, but not including, another.
func (t timeline) between(from, to int64) (sum tally) {
	for _, b := range t[t.search(from):t.search(max(from, to))] {
		sum.atLeast += b.atLeast
		sum.atMost += b.atMost
	}
	return sum
}

func (t timeline) search(second int64) int {
	i, _ := slices.BinarySearchFunc(t, second, func(b bucket, second int64) int { return cmp.Compare(b.second, second) })
	return i
}

func (t tally) plusOne(certain bool) tally {
	if t.atMost++; certain {
		t.atLeast++
	}
	return t
}
