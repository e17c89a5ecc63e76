package fakelbtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/server/journal"
)

// Call is an entry of the journal.
type Call struct {
	// ID counts the server's calls from 1, in the order in which their work was done.
	ID        int64     `json:"id"`
	Time      time.Time `json:"time"`
	Account   string    `json:"account"`
	Region    string    `json:"region"`
	Service   string    `json:"service"`
	Operation string    `json:"operation"`
	// Input has the API's member names, and no secrets.
	Input json.RawMessage `json:"input"`
	// Status is the HTTP status, or 0 if a fault closed the connection instead.
	Status     int     `json:"status"`
	DurationMS float64 `json:"duration_ms"`
	// Held says that a fault is still holding the reply back. DurationMS leaves that wait out until it is over.
	Held bool `json:"held,omitzero"`
	// Error is nil unless the call was answered with one.
	Error *CallError `json:"error,omitzero"`
	// Rule is the ID of the rule that refused the call.
	Rule string `json:"rule,omitzero"`
	// Fault is the name of the fault that hit the call.
	Fault string `json:"fault,omitzero"`
	// Upstream marks a call that was passed to the emulator of [WithUpstream].
	Upstream bool `json:"upstream,omitzero"`
	// Trusted holds the IDs and ARNs that the call took on trust.
	Trusted []string `json:"trusted,omitzero"`
	// Changes start with the resource that the call is about.
	Changes []Change `json:"changes,omitzero"`
}

// CallError is what a failed call was answered with.
type CallError struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Change is what a call did to one resource.
type Change struct {
	// Type is the kind of resource, such as "elbv2/target-groups".
	Type string `json:"type"`
	// Resource is its ARN, or whatever else identifies it.
	Resource string `json:"resource"`
	// Kind and Name say the same in a few words for people, such as "target" and "10.0.1.21:8080 in api".
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Action is "created", "updated" or "deleted".
	Action string  `json:"action"`
	Fields []Field `json:"fields"`
}

// Field is one value that really changed.
type Field struct {
	// Path is dotted. A list's item is in brackets, by its name if it has one: "rules[geo].Priority".
	Path string `json:"path"`
	// Old is nil for a value that was added, and New for one that was removed.
	Old json.RawMessage `json:"old,omitzero"`
	New json.RawMessage `json:"new,omitzero"`
}

// Calls returns the journal, oldest first: all of it, or only the calls of the operations named.
//
// If the journal has dropped any of those for lack of room, a count of them would be short. Calls then fails the test that
// was given to [New], or panics on a server from [Start]. A test that expects it uses [Server.LatestCalls].
func (s *Server) Calls(operations ...string) []Call {
	calls, dropped := s.LatestCalls(operations...)
	if dropped == 0 {
		return calls
	}
	short := fmt.Sprintf("fakelbtest: the journal has dropped %d of these calls; use ClearCalls sooner, or LatestCalls", dropped)
	if s.t == nil {
		panic(short)
	}
	s.t.Helper()
	s.t.Error(short)
	return calls
}

// LatestCalls is [Server.Calls] for a journal that may have overflowed. It also returns how many of the calls were dropped.
func (s *Server) LatestCalls(operations ...string) (calls []Call, dropped int) {
	if len(operations) == 0 {
		operations = []string{""}
	}
	entries := []journal.Entry{}
	for _, operation := range list.Distinct(operations) {
		listed := must(s.admin.Calls(context.Background(), admin.CallQuery{Operation: operation}))
		entries, dropped = append(entries, listed.Calls...), dropped+int(listed.Dropped)
	}
	slices.SortFunc(entries, func(a, b journal.Entry) int { return cmp.Compare(a.ID, b.ID) })
	return convert[[]Call](entries), dropped
}

// ClearCalls empties the journal.
func (s *Server) ClearCalls() {
	must(s.admin.ClearCalls(context.Background()))
}
