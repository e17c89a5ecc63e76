package journal

import (
	"encoding/json"
	"time"
)

// Entry is one call.
type Entry struct {
	// ID counts the server's calls from 1, in the order in which their work was done.
	ID        int64     `json:"id"`
	Time      time.Time `json:"time"`
	Account   string    `json:"account"`
	Region    string    `json:"region"`
	Service   string    `json:"service"`
	Operation string    `json:"operation"`
	// Input has the API's member names. Of a request that could not be decoded, it has what was read.
	Input json.RawMessage `json:"input"`
	// Status is the HTTP status, or 0 if a fault closed the connection instead.
	Status     int     `json:"status"`
	DurationMS float64 `json:"duration_ms"`
	// Held says that a fault is still holding the reply back. DurationMS leaves that wait out until it is over.
	Held  bool   `json:"held,omitzero"`
	Error *Error `json:"error,omitzero"`
	// Rule is the ID of the rule that refused the call, and Fault the name of the fault that hit it.
	Rule  string `json:"rule,omitzero"`
	Fault string `json:"fault,omitzero"`
	// Upstream marks a call that was passed to the upstream emulator.
	Upstream bool `json:"upstream,omitzero"`
	// Trusted holds the IDs and ARNs that the call took on trust.
	Trusted []string `json:"trusted,omitzero"`
	// Changes start with the resource that the call is about.
	Changes []Change `json:"changes,omitzero"`
}

// Error is what a failed call was answered with.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Filter selects entries. What is left empty selects all.
type Filter struct {
	Account, Service, Operation string
	// Errors selects the calls that got an error or no answer.
	Errors bool
	// AfterID and NotBefore select what is newer than an entry, or than a moment.
	AfterID   int64
	NotBefore time.Time
}

func (f *Filter) selects(e *Entry) bool {
	return f.selectsKind(kindOf(e)) && f.selectsMoment(e.ID, e.Time)
}

func (f *Filter) selectsKind(k kind) bool {
	is := func(want, got string) bool { return want == "" || want == got }
	return is(f.Service, k.service) && is(f.Operation, k.operation) && (!f.Errors || k.failed)
}

func (f *Filter) selectsMoment(id int64, at time.Time) bool {
	return id > f.AfterID && !at.Before(f.NotBefore)
}

// kind is what a Filter can ask of an entry, other than its account and its age.
type kind struct {
	service, operation string
	failed             bool
}

func kindOf(e *Entry) kind {
	return kind{service: e.Service, operation: e.Operation, failed: e.Error != nil || e.Status == 0}
}
