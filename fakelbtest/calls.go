package fakelbtest

import (
	"slices"

	"github.com/fakelb/fakelb/internal/server/journal"
)

// The parts of the call journal.
type (
	// Call has ID, Time, Account, Region, Service, Operation, Input, Status and DurationMS, and where they apply
	// Error, Rule, Fault, Trusted and Changes.
	Call = journal.Entry
	// CallError has Code and Message.
	CallError = journal.Error
	// Change is what a call did to one resource: Type, Resource, Action and Fields.
	Change = journal.Change
	// Field is one value that really changed: Path, Old and New.
	Field = journal.Field
)

// Calls returns the journal, oldest first: all of it, or only the calls of the operations named.
func (s *Server) Calls(operations ...string) []Call {
	return slices.DeleteFunc(s.server.Journal.List(journal.Filter{}), func(c Call) bool {
		return len(operations) > 0 && !slices.Contains(operations, c.Operation)
	})
}

// ClearCalls empties the journal.
func (s *Server) ClearCalls() {
	s.server.Journal.Clear("")
}
