package modeltest

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

var edits = flag.Int("edits", 25, "how many of the possible edits of an export to try")

func (c *client) importText(export []byte) error {
	_, err := c.server.Running().Engine.Store.ImportFrom("", bytes.NewReader(export))
	return err
}

// checkRoundTrip requires that the present state can be imported, and needs no excuse for that.
func (c *client) checkRoundTrip() {
	s := c.server.Running().Engine.Store
	export := testkit.OK(s.PrepareExport(""))(c.t)
	text := export.Reader()
	if len(export.Missing) > 0 {
		if !c.mayDangle {
			c.t.Errorf("with every rule on, the state lacks %v", export.Missing)
		}
		assert.NoError(c.t, c.importText(c.server.Export()))
		// Of version 1, only the references that no calls can break are checked.
		state := c.server.State()
		state.Version, state.Missing = 1, nil
		text = bytes.NewReader(testkit.OK(json.Marshal(state))(c.t))
	}
	if _, err := s.Scratch().ImportFrom("", text); err != nil {
		c.t.Errorf("the state cannot be imported: %v", err)
	}
}

func TestWhatRandomSequencesReachWithNoRulesIsImported(t *testing.T) {
	t.Parallel()
	q := &sequence{account: newAccount(t, func(operation, object, reply) {}, noRules()...), random: newRandom(t)}
	q.state = q.server.Export()
	resources, changes := readSteps(t, "resources"), readSteps(t, "changes")
	for range turns / 8 * *effort {
		q.run(resources)
		q.run(changes)
		q.checkRoundTrip()
	}
	assert.Contains(t, string(q.state), `"missing"`)
}

// edit is a change by hand to the records of one table: what lies at a path in each becomes another value, or is deleted.
type edit struct {
	table string
	path  []string // in which "" stands for each item of a list
	value any
}

const deleted = "(deleted)"

func TestNoEditOfAnExportMakesTheServerFail(t *testing.T) {
	t.Parallel()
	h := newHostileClient(t, nil)
	all := possibleEdits(h.server.State())
	h.generator.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	for _, e := range all[:min(len(all), *edits**effort)] {
		t.Run(fmt.Sprint(e), func(t *testing.T) {
			h.t = t
			var state store.Export
			assert.NoError(t, json.Unmarshal(h.baseline, &state))
			e.apply(t, &state)
			switch err := h.importText(testkit.OK(json.Marshal(state))(t)); {
			case err == nil:
				h.use(e.table)
			case !errors.Is(err, store.ErrBadExport):
				t.Error(err)
			}
		})
	}
}

// use shows the console, explains requests, and calls every operation of a table's service: those that delete, last.
func (h *hostileClient) use(table string) {
	if status, text := h.do(request{http.MethodGet, "/_fakelb/console/picture", nil, nil}); status != http.StatusOK {
		h.t.Errorf("the console got status %d: %s", status, text)
	}
	service, _, _ := strings.Cut(table, "/")
	operations := matching(h.operations, func(op operation) bool { return strings.HasPrefix(op.api.Name, service) })
	if len(operations) == 0 {
		return
	}
	h.explain(operations[0])
	rank := func(op operation) int {
		return slices.Index([]bool{op.ReadOnly, !strings.HasPrefix(op.Name, "Delete"), true}, true)
	}
	slices.SortStableFunc(operations, func(a, b operation) int { return rank(a) - rank(b) })
	for _, op := range operations {
		h.call(op, pick(h.generator.random, matching(h.generator.subjects[op.api.Name], op.concerns)...))
	}
}

func possibleEdits(state *store.Export) (all []edit) {
	seen := map[string]bool{}
	var walk func(table string, path []string, value any)
	walk = func(table string, path []string, value any) {
		others := []any{deleted}
		switch value := value.(type) {
		case object:
			others = append(others, object{})
			for _, name := range sortedKeys(value) {
				walk(table, append(slices.Clip(path), name), value[name])
			}
		case []any:
			others = append(others, []any{}, []any{nil})
			for _, item := range value {
				walk(table, append(slices.Clip(path), ""), item)
			}
		case string:
			others = append(others, "?")
		case float64:
			others = append(others, -1, 1<<31-1)
		}
		if id := fmt.Sprint(table, path); !seen[id] {
			seen[id] = true
			for _, other := range others {
				all = append(all, edit{table, path, other})
			}
		}
	}
	regions := state.Accounts[testkit.Account]
	for _, region := range sortedKeys(regions) {
		for _, table := range sortedKeys(regions[region]) {
			for _, key := range sortedKeys(regions[region][table]) {
				var record any
				_ = json.Unmarshal(regions[region][table][key], &record) // it is part of what has been decoded
				walk(table, nil, record)
			}
		}
	}
	return all
}

func (e edit) apply(t *testing.T, state *store.Export) {
	for _, tables := range state.Accounts[testkit.Account] {
		for key, text := range tables[e.table] {
			var record any
			assert.NoError(t, json.Unmarshal(text, &record))
			if record = e.at(e.path, record); record == deleted {
				delete(tables[e.table], key)
			} else {
				tables[e.table][key] = testkit.OK(json.Marshal(record))(t)
			}
		}
	}
}

// at returns a value with the edit made at a path within it.
func (e edit) at(path []string, value any) any {
	if len(path) == 0 {
		return e.value
	}
	switch value := value.(type) {
	case object:
		if member, ok := value[path[0]]; ok {
			if value[path[0]] = e.at(path[1:], member); value[path[0]] == deleted {
				delete(value, path[0])
			}
		}
	case []any:
		for i, item := range value {
			value[i] = e.at(path[1:], item)
		}
		return slices.DeleteFunc(value, func(item any) bool { return item == deleted })
	}
	return value
}
