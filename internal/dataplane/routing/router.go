package routing

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

// Router applies rules to requests. It holds only a cache, and its zero value is ready for concurrent use.
type Router struct {
	patterns patterns
}

// Decision is what a listener does with a request, and why. Exactly one of Reply and Forward is set.
type Decision struct {
	// Missed are the rules that came before Rule, in order.
	Missed []Miss
	// Rule is the first that matched. It is nil only among rules that lack a default one.
	Rule *api.Rule
	// Action is the type of the action that ended the rule's work.
	Action api.ActionTypeEnum
	// Notes say which actions were passed over, since they need an identity provider.
	Notes   []string
	Reply   *Reply
	Forward *Forward
}

// Miss is a rule that did not match.
type Miss struct {
	Rule   *api.Rule
	failed test
}

// Reason describes the first of the rule's conditions that does not hold.
func (m Miss) Reason() string {
	return m.failed.failure()
}

// Forward is where a request goes on to.
type Forward struct {
	Groups []Share
	// Sticky is how long a client stays with the group that it was first sent to, or 0.
	Sticky time.Duration
	// Request is the request after the rule's transforms.
	Request Request
}

// Share is a target group and its weight.
type Share struct {
	ARN    string
	Weight int
}

// Route finds the rule for a request and runs its actions. The rules may be in any order.
func (rt *Router) Route(rules []api.Rule, r *Request) Decision {
	var d Decision
	for _, rule := range ordered(rules, priority) {
		if failed := rt.firstFailure(rule, r); failed != nil {
			d.Missed = append(d.Missed, Miss{rule, failed})
			continue
		}
		d.Rule = rule
		rt.act(&d, r)
		break
	}
	if d.Reply == nil && d.Forward == nil {
		d.Reply = Error(StatusNoTargets, "no action answers or forwards the request")
	}
	return d
}

func (rt *Router) firstFailure(rule *api.Rule, r *Request) test {
	for i := range rule.Conditions {
		if t := newTest(&rule.Conditions[i], r); !t.holds(&rt.patterns) {
			return t
		}
	}
	return nil
}

func priority(rule *api.Rule) int {
	if n, err := strconv.Atoi(opt.Value(rule.Priority)); err == nil {
		return n
	}
	return math.MaxInt // the default rule
}

// ordered returns pointers to items, by ascending rank.
func ordered[T any](items []T, rank func(*T) int) []*T {
	pointers := make([]*T, len(items))
	for i := range items {
		pointers[i] = &items[i]
	}
	slices.SortStableFunc(pointers, func(a, b *T) int { return cmp.Compare(rank(a), rank(b)) })
	return pointers
}
