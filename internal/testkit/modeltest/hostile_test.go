package modeltest

import (
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const (
	inputsPerOperation = 5
	// followUps is how many calls follow up an accepted write: a bad record often does harm only when it is next used.
	followUps = 4
)

func TestNoInputMakesTheServerFail(t *testing.T) {
	t.Parallel()
	for name, options := range map[string][]testkit.Option{"default rules": nil, "no rules": noRules()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHostileClient(t, options)
			for _, op := range h.operations {
				for range inputsPerOperation * *effort {
					h.try(op)
				}
			}
			h.checkReach()
		})
	}
}

// noRules switches off all that can be.
func noRules() (options []testkit.Option) {
	for _, r := range app.Rules().Entries() {
		if !r.Fixed {
			options = append(options, testkit.Disable(r.ID))
		}
	}
	return options
}

// hostileClient sends generated inputs to an account that has one of everything.
type hostileClient struct {
	*client
	generator generator
	baseline  []byte // an export

	calls, accepted int
	succeeded       map[string]bool // by operation
}

func newHostileClient(t *testing.T, options []testkit.Option) *hostileClient {
	e := newExamples()
	a := newAccount(t, e.observe, options...)
	e.identifiers = e.values.identifiers()
	for _, change := range readSteps(t, "changes") {
		e.collect(a.operation(change.Call).input, fill(change.Input, a.valueOf))
	}
	return &hostileClient{
		client: a.client, baseline: a.server.Export(), succeeded: map[string]bool{},
		generator: generator{random: newRandom(t), examples: e},
	}
}

// try makes one call and its follow-ups, and then puts the account back as it was.
func (h *hostileClient) try(op operation) {
	var subject memberValues
	if h.generator.structures[op.input.Type] == nil || h.generator.chance(0.3) {
		subject = pick(h.generator.random, matching(h.generator.subjects[op.api.Name], op.concerns)...)
	}
	r := h.call(op, subject)
	if !r.accepted || op.ReadOnly {
		return
	}
	if len(r.values) > 0 {
		related := matching(h.operations, func(next operation) bool { return next.api == op.api && next.concerns(r.values) })
		for range followUps {
			h.call(pick(h.generator.random, append(related, op)...), r.values)
		}
	}
	h.explain(op)
	h.checkRoundTrip()
	assert.NoError(h.t, h.importText(h.baseline))
}

func (h *hostileClient) call(op operation, subject memberValues) reply {
	r := h.send(op, h.generator.input(op, subject))
	if h.calls++; r.accepted {
		h.accepted++
		h.succeeded[op.String()] = true
	}
	return r
}

// explain takes a request through whatever the listeners, rules and web ACL of the account have become.
func (h *hostileClient) explain(after operation) {
	if after.api.Name != "elbv2" && after.api.Name != "wafv2" {
		return
	}
	host := h.generator.values.lookUp("DNSName")[0]
	for _, scheme := range []string{"http", "https"} {
		body := testkit.OK(json.Marshal(object{"url": scheme + "://" + host + "/api/a?b=c", "method": "POST", "body": `{"a": 1}`}))(h.t)
		if status, text := h.do(request{http.MethodPost, "/_fakelb/explain", nil, body}); status >= http.StatusInternalServerError {
			h.t.Errorf("after %s, explain got status %d: %s", after, status, text)
		}
	}
}

// checkReach fails the test if the inputs were too odd to get past the handlers' first checks, or too ordinary.
func (h *hostileClient) checkReach() {
	never := matching(h.operations, func(op operation) bool { return !h.succeeded[op.String()] })
	h.t.Logf("%d calls of %d operations, %d accepted; never accepted: %v", h.calls, len(h.operations), h.accepted, never)
	if len(never) > len(h.operations)/3 || h.accepted < h.calls/5 || h.accepted > h.calls*4/5 {
		h.t.Error("want a fifth of the calls accepted, a fifth refused, and two operations in three accepted at least once")
	}
}

// concerns reports whether the operation has a member for any of the values.
func (op operation) concerns(values memberValues) bool {
	return slices.ContainsFunc(op.input.members(), func(m field) bool { return values.lookUp(m.name) != nil })
}
