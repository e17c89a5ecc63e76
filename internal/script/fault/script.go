// Package fault decides, from a user's script, what goes wrong with each call.
//
// It only decides. The server carries the Effect out, in one place for all operations, so handlers know nothing of it.
package fault

import (
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/fakelb/fakelb/internal/script/yamlfile"
	"github.com/fakelb/fakelb/internal/service/call"
)

// Script is a list of faults. For each call, the first that matches and is not used up applies.
type Script struct {
	// Seed fixes Probability and Jitter: the same seed and the same calls give the same faults.
	Seed   int64   `yaml:"seed,omitempty"`
	Faults []Fault `yaml:"faults"`
}

// Fault says which calls go wrong, when, and how.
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

	Effect `yaml:",inline"`
	// Sequence, in place of Effect, gives one effect to each matching call, and is then used up.
	Sequence []Effect `yaml:"sequence,omitempty"`
}

// Match selects calls. Every value is a glob, with * and ?, and what is left out matches anything.
type Match struct {
	Service   Globs `yaml:"service,omitempty"`
	Operation Globs `yaml:"operation,omitempty"`
	// Except takes operations out again.
	Except  Globs `yaml:"except,omitempty"`
	Account Globs `yaml:"account,omitempty"`
	Region  Globs `yaml:"region,omitempty"`
	// Input matches members of the request, by dotted paths.
	Input map[string]string `yaml:"input,omitempty"`
}

// Globs match a value if any of them does. A script gives one, or a list.
type Globs []string

// Effect is what happens to a call.
type Effect struct {
	// Error is the answer, in the service's own protocol. Nothing is written, unless Commit is set.
	Error *Error `yaml:"error,omitempty"`
	// Disconnect closes the connection without an answer. Nothing is written, unless Commit is set.
	Disconnect bool `yaml:"disconnect,omitempty"`
	Commit     bool `yaml:"commit,omitempty"`
	// Truncate cuts the reply off halfway. What the call writes is written.
	Truncate bool `yaml:"truncate,omitempty"`
	// Delay holds the reply back, and Jitter adds up to so much more.
	Delay  time.Duration `yaml:"delay,omitempty"`
	Jitter time.Duration `yaml:"jitter,omitempty"`
	// Throttle fires, with the service's throttling error, only when its bucket is empty.
	Throttle *Throttle `yaml:"throttle,omitempty"`
	// Stale makes reads, and references from other resources, see the state of this long ago.
	Stale time.Duration `yaml:"stale,omitempty"`
	// PageSize shortens pages.
	PageSize int32 `yaml:"page_size,omitempty"`
	// Conflict lets another writer in first, so that a WAF lock token has really changed.
	Conflict bool `yaml:"conflict,omitempty"`
	// Provision sets the course of the load balancer that the call creates.
	Provision *Provision `yaml:"provision,omitempty"`
	// Pass leaves the call alone, and keeps later faults from it.
	Pass bool `yaml:"pass,omitempty"`
}

// Error is an AWS error. Message and Status default to AWS's for the code.
type Error struct {
	Code    string `yaml:"code"`
	Message string `yaml:"message,omitempty"`
	Status  int    `yaml:"status,omitempty"`
}

// Throttle is a token bucket for each account and region.
type Throttle struct {
	Burst     int     `yaml:"burst"`
	PerSecond float64 `yaml:"per_second"`
	// PerOperation gives each operation a bucket of its own.
	PerOperation bool `yaml:"per_operation,omitempty"`
}

// Provision is how long a new load balancer takes, and whether it Ends "active" (the default) or "failed".
type Provision struct {
	Takes time.Duration `yaml:"takes,omitempty"`
	Ends  string        `yaml:"ends,omitempty"`
}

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

// UnmarshalYAML implements yaml.Unmarshaler.
func (g *Globs) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*g = Globs{node.Value}
		return nil
	}
	return node.Decode((*[]string)(g))
}

// MarshalYAML implements yaml.Marshaler.
func (g Globs) MarshalYAML() (any, error) {
	if len(g) == 1 {
		return g[0], nil
	}
	return []string(g), nil
}
