package server

import (
	"net/http"

	"github.com/fakelb/fakelb/internal/base/version"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// Health is the reply of /_fakelb/health.
type Health struct {
	Status  string   `json:"status"`
	Version string   `json:"version"`
	Rules   rule.Set `json:"rules"`
	// Timing is "instant" or "aws".
	Timing string `json:"timing"`
	// Fixtures holds the home of each fixture file, as it was at the start.
	Fixtures []Home `json:"fixtures,omitzero"`
	// LastCall is the ID of the journal's latest call.
	LastCall int64 `json:"last_call"`
}

// RuleList is the reply of /_fakelb/rules.
type RuleList struct {
	Rules []rule.Entry `json:"rules"`
	// Disabled holds the IDs that the server was given with --disable-rule.
	Disabled []string `json:"disabled,omitzero"`
}

// Health says how the server is set up.
func (s *Server) Health() Health {
	health := Health{
		Status: "ok", Version: version.String(), Rules: s.engine.Settings.Policy.Set, Timing: "instant",
		Fixtures: s.homes, LastCall: s.journal.LastID(),
	}
	if s.engine.Settings.AWSTiming {
		health.Timing = "aws"
	}
	return health
}

func (s *Server) getHealth(*http.Request, string) (any, error) {
	return s.Health(), nil
}

func (s *Server) getRules(*http.Request, string) (any, error) {
	return RuleList{Rules: s.rules.Entries(), Disabled: s.engine.Settings.Policy.Disabled}, nil
}
