package fakelbtest

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/server/journal"
)

// Call is an entry of the journal.
type Call struct {
	// ID counts the server's calls from 1, in the order in which they ended.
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
func (s *Server) Calls(operations ...string) []Call {
	listed := must(s.admin.Calls(context.Background(), admin.CallQuery{}))
	return convert[[]Call](slices.DeleteFunc(listed.Calls, func(e journal.Entry) bool {
		return len(operations) > 0 && !slices.Contains(operations, e.Operation)
	}))
}

// ClearCalls empties the journal.
func (s *Server) ClearCalls() {
	must(s.admin.ClearCalls(context.Background()))
}
