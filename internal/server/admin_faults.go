package server

import (
	"net/http"

	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/script/yamlfile"
)

// FaultList is the reply of every route of /_fakelb/faults.
type FaultList struct {
	Faults []fault.Status `json:"faults"`
	// Hints name the likely slips in a script that was just armed.
	Hints []string `json:"hints,omitzero"`
}

func (s *Server) getFaults(_ *http.Request, account string) (any, error) {
	return FaultList{Faults: s.Faults(account)}, nil
}

// Faults returns the armed faults of one account, or all if account is empty.
func (s *Server) Faults(account string) []fault.Status {
	return s.faults.List(account, s.engine.Store.Clocks())
}

// ReplaceFaults arms a checked script in place of the faults of one account, or of all if account is empty.
func (s *Server) ReplaceFaults(account string, script *fault.Script) (hints []string, err error) {
	return s.hint(script), s.faults.Replace(account, script)
}

func (s *Server) appendFaults(account string, script *fault.Script) (hints []string, err error) {
	return s.hint(script), s.faults.Append(account, script)
}

// hint logs the script's hints, and returns them.
func (s *Server) hint(script *fault.Script) []string {
	hints := script.Hints(APIs(), s.rules)
	for _, hint := range hints {
		s.log.Warn("fault script", "hint", hint)
	}
	return hints
}

// armFaults returns the handler that gives the script in a request's body to arm. A bad script changes nothing.
func (s *Server) armFaults(arm func(account string, script *fault.Script) (hints []string, err error)) adminHandler {
	return func(r *http.Request, account string) (any, error) {
		body, err := readAdminBody(r, yamlfile.MaxBytes)
		if err != nil {
			return nil, err
		}
		script, err := fault.Parse(body, APIs())
		if err != nil {
			return nil, err
		}
		hints, err := arm(account, script)
		return FaultList{Faults: s.Faults(account), Hints: hints}, err
	}
}

func (s *Server) deleteFaults(r *http.Request, account string) (any, error) {
	if err := s.faults.Replace(account, &fault.Script{}); err != nil {
		return nil, err
	}
	return s.getFaults(r, account)
}
