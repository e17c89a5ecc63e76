package proxy

import (
	"maps"
	"math/rand/v2"
	"net/netip"
	"slices"
	"sync"

	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/service/view"
)

// spreader spreads traffic over groups and targets. Where AWS is as good as random it takes turns, so that
// a test sees the same split on every run.
type spreader struct {
	mu          sync.Mutex
	splits      map[string]*split // by the ARN of a rule
	turns       map[string]int    // by the ARN of a group
	outstanding map[member]int
}

// member is a target within a group.
type member struct {
	group, id string
	port      int32
}

func memberOf(g *view.Group, t view.Target) member {
	return member{g.ARN, t.ID, t.Port}
}

// split is the state of a smooth weighted round robin: every group gains its weight, and the richest pays for a request.
type split struct {
	shares  []routing.Share
	credits []int
}

// group returns the group whose turn it is, or false if no weight is above 0.
func (s *spreader) group(ruleARN string, shares []routing.Share) (arn string, ok bool) {
	if len(shares) == 1 {
		return shares[0].ARN, shares[0].Weight > 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.init()
	state := s.splits[ruleARN]
	if state == nil || !slices.Equal(state.shares, shares) {
		state = &split{shares, make([]int, len(shares))}
		s.splits[ruleARN] = state
	}
	richest, total := -1, 0
	for i, share := range shares {
		state.credits[i] += share.Weight
		total += share.Weight
		if share.Weight > 0 && (richest < 0 || state.credits[i] > state.credits[richest]) {
			richest = i
		}
	}
	if richest < 0 {
		return "", false
	}
	state.credits[richest] -= total
	return shares[richest].ARN, true
}

// target chooses among candidates, of which there must be one, and counts a request as outstanding until done is called.
func (s *spreader) target(g *view.Group, candidates []view.Target, client netip.Addr) (t view.Target, done func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.init()
	switch {
	case len(candidates) == 1:
		t = candidates[0]
	case g.Stickiness.Type == view.SourceIP:
		t = candidates[id.StableNumber(client.String())%uint32(len(candidates))]
	case g.Algorithm == view.Random:
		t = candidates[rand.N(len(candidates))]
	default:
		t = s.takeTurn(g, candidates)
	}
	m := memberOf(g, t)
	s.outstanding[m]++
	return t, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.outstanding[m]--; s.outstanding[m] == 0 {
			delete(s.outstanding, m)
		}
	}
}

func (s *spreader) takeTurn(g *view.Group, candidates []view.Target) view.Target {
	turn := s.turns[g.ARN] % len(candidates)
	s.turns[g.ARN]++
	if g.Algorithm != view.LeastOutstanding {
		return candidates[turn]
	}
	return slices.MinFunc(slices.Concat(candidates[turn:], candidates[:turn]), func(a, b view.Target) int {
		return s.outstanding[memberOf(g, a)] - s.outstanding[memberOf(g, b)]
	})
}

func (s *spreader) init() {
	if s.splits == nil {
		s.splits, s.turns, s.outstanding = map[string]*split{}, map[string]int{}, map[member]int{}
	}
}

func (s *spreader) reset(account string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.splits, func(arn string, _ *split) bool { return account == "" || targets.AccountOf(arn) == account })
	maps.DeleteFunc(s.turns, func(arn string, _ int) bool { return account == "" || targets.AccountOf(arn) == account })
}
