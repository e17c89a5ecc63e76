package admin

import (
	"net/http"

	"github.com/fakelb/fakelb/internal/base/version"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// Health is the reply of /_fakelb/health.
type Health struct {
	// Status is "ok", or "degraded" while there are DamagedAccounts.
	Status  string   `json:"status"`
	Version string   `json:"version"`
	Rules   rule.Set `json:"rules"`
	// Timing is "instant" or "aws".
	Timing string `json:"timing"`
	// Fixtures holds the home of each fixture file, as it was at the start.
	Fixtures []Home `json:"fixtures,omitzero"`
	// LastCall is the ID of the journal's latest call.
	LastCall int64 `json:"last_call"`
	// DamagedAccounts names the accounts that have been found damaged in the database, until they are reset or imported.
	DamagedAccounts []string `json:"damaged_accounts,omitzero"`
}

// Home is the account and region that a fixture file fills.
type Home struct {
	Account string `json:"account"`
	Region  string `json:"region"`
}

// RuleList is the reply of /_fakelb/rules.
type RuleList struct {
	Rules []rule.Entry `json:"rules"`
	// Disabled holds the IDs that the server was given with --disable-rule.
	Disabled []string `json:"disabled,omitzero"`
}

// Health says how the server is set up.
func (b *Backend) Health() Health {
	health := Health{
		Status: "ok", Version: version.String(), Rules: b.Engine.Settings.Policy.Set, Timing: "instant",
		Fixtures: b.Homes, LastCall: b.Journal.LastID(), DamagedAccounts: b.Engine.Store.DamagedAccounts(),
	}
	if len(health.DamagedAccounts) > 0 {
		health.Status = "degraded"
	}
	if b.Engine.Settings.AWSTiming {
		health.Timing = "aws"
	}
	return health
}

func (b *Backend) getHealth(*http.Request, string) (any, error) {
	return b.Health(), nil
}

func (b *Backend) getRules(*http.Request, string) (any, error) {
	return RuleList{Rules: b.Rules.Entries(), Disabled: b.Engine.Settings.Policy.Disabled}, nil
}
