// Package fault decides, from a user's script, what goes wrong with each call.
//
// The server asks the Injector about each call and goes by the Firing that it gets, so it knows no effect, and handlers
// know nothing of faults. Effect lists the effects.
package fault

import (
	"time"

	"github.com/fakelb/fakelb/internal/script/yamlfile"
	"github.com/fakelb/fakelb/internal/service/call"
)

// Script is a list of faults. For each call, the first that matches and is not used up applies.
type Script struct {
	// Seed fixes Probability and Jitter: the same seed and the same calls give an account the same faults.
	Seed   int64   `yaml:"seed,omitempty"`
	Faults []Fault `yaml:"faults"`
}

// Fault says which calls go wrong, when, and how. It counts and draws for each account apart.
type Fault struct {
	// Name labels the fault in lists, the journal and the log.
	Name  string `yaml:"name,omitempty"`
	Match Match  `yaml:"match,omitempty"`

	// After lets this many matching calls pass first.
	After int `yaml:"after,omitempty"`
	// Times is how often the fault fires before it is used up. Nil is no limit.
	Times *int `yaml:"times,omitempty"`
	// Probability is the chance that a matching call is hit. Nil is 1.
	Probability *float64 `yaml:"probability,omitempty"`
	// For uses the fault up this long after it first fires, by the caller's clock.
	For time.Duration `yaml:"for,omitempty"`

	Effect
	// Sequence, in place of Effect, gives one effect to each matching call, and is then used up.
	Sequence []Effect `yaml:"sequence,omitempty"`
}

// Match selects calls. Every value is a glob, with * and ?, and what is left out matches anything.
type Match struct {
	Service   Globs `yaml:"service,omitempty" single:"true"`
	Operation Globs `yaml:"operation,omitempty" single:"true"`
	// Except takes operations out again.
	Except  Globs `yaml:"except,omitempty" single:"true"`
	Account Globs `yaml:"account,omitempty" single:"true"`
	Region  Globs `yaml:"region,omitempty" single:"true"`
	// Input matches members of the request, by dotted paths.
	Input map[string]string `yaml:"input,omitempty"`
}

// Globs match a value if any of them does. A script gives one, or a list.
type Globs []string

// Parse reads a script in YAML or JSON, and checks it against the services that it may name.
func Parse(data []byte, apis []*call.API) (*Script, error) {
	var s Script
	document, err := yamlfile.Decode(data, &s)
	if err != nil {
		return nil, err
	}
	if len(s.Faults) > 0 {
		if err := document.RefuseEmpty("faults"); err != nil {
			return nil, err
		}
	}
	if err := s.Check(apis); err != nil {
		return nil, document.Locate(err)
	}
	return &s, nil
}
