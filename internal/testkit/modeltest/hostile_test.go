package modeltest

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
)

const (
	inputsPerOperation = 5
	// sequels is how many calls follow up an accepted write: a bad record often does harm only when it is next used.
	sequels = 4
)

func TestNoInputMakesTheServerFail(t *testing.T) {
	t.Parallel()
	var noRules []testkit.Option
	for _, r := range app.Rules().Entries() {
		if !r.Fixed {
			noRules = append(noRules, testkit.Disable(r.ID))
		}
	}
	for name, options := range map[string][]testkit.Option{"default rules": nil, "no rules": noRules} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSiege(t, options)
			for _, op := range s.operations {
				for range inputsPerOperation * *effort {
					s.try(op)
				}
			}
			s.checkReach()
		})
	}
}

// siege sends forged inputs to a furnished account.
type siege struct {
	*client
	forger    forger
	furnished *store.Export

	calls, accepted int
	succeeded       map[string]bool // by operation
}

func newSiege(t *testing.T, options []testkit.Option) *siege {
	p := &precedents{structures: map[reflect.Type][]object{}, subjects: map[string][]vocabulary{}, values: vocabulary{}}
	a := newAccount(t, p.observe, options...)
	p.identifiers = p.values.identifiers()
	for _, change := range readSteps(t, "changes") {
		p.collect(a.operation(change.Call).input, fill(change.Input, a.valueOf))
	}
	return &siege{
		client: a.client, furnished: a.server.State(), succeeded: map[string]bool{},
		forger: forger{dice: newDice(t), precedents: p, patterns: patterns{}},
	}
}

// try makes one call and its sequels, and then puts the account back as it was.
func (s *siege) try(op operation) {
	var subject vocabulary
	if s.forger.structures[op.input.Type] == nil || s.forger.chance(0.3) {
		subject = pick(s.forger.dice, matching(s.forger.subjects[op.api.Name], op.concerns)...)
	}
	r := s.call(op, subject)
	if !r.accepted || op.ReadOnly {
		return
	}
	if len(r.values) > 0 {
		related := matching(s.operations, func(next operation) bool { return next.api == op.api && next.concerns(r.values) })
		for range sequels {
			s.call(pick(s.forger.dice, append(related, op)...), r.values)
		}
	}
	s.explain(op)
	s.server.State() // fails the test if a record could not have gone to disk
	if _, err := s.server.Running().Engine.Store.Import("", s.furnished); err != nil {
		s.t.Fatal(err)
	}
}

func (s *siege) call(op operation, subject vocabulary) reply {
	r := s.send(op, s.forger.input(op, subject))
	if s.calls++; r.accepted {
		s.accepted++
		s.succeeded[op.String()] = true
	}
	return r
}

// explain takes a request through whatever the listeners, rules and web ACL of the account have become.
func (s *siege) explain(after operation) {
	if after.api.Name != "elbv2" && after.api.Name != "wafv2" {
		return
	}
	host := s.forger.values.lookUp("DNSName")[0]
	for _, scheme := range []string{"http", "https"} {
		body := testkit.OK(json.Marshal(object{"url": scheme + "://" + host + "/api/a?b=c", "method": "POST", "body": `{"a": 1}`}))(s.t)
		if status, text := s.post("/_fakelb/explain", nil, body); status >= http.StatusInternalServerError {
			s.t.Errorf("after %s, explain got status %d: %s", after, status, text)
		}
	}
}

// checkReach fails the test if the inputs were too wild to get past the handlers' first checks, or too tame.
func (s *siege) checkReach() {
	never := matching(s.operations, func(op operation) bool { return !s.succeeded[op.String()] })
	s.t.Logf("%d calls of %d operations, %d accepted; never accepted: %v", s.calls, len(s.operations), s.accepted, never)
	if len(never) > len(s.operations)/3 || s.accepted < s.calls/5 || s.accepted > s.calls*4/5 {
		s.t.Error("want a fifth of the calls accepted, a fifth refused, and two operations in three accepted at least once")
	}
}

// concerns reports whether the operation has a member for any of the values.
func (op operation) concerns(values vocabulary) bool {
	return slices.ContainsFunc(op.input.members(), func(m slot) bool { return values.lookUp(m.name) != nil })
}
