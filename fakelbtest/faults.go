package fakelbtest

import (
	"cmp"
	"context"
	"time"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/script/yamlfile"
)

// Script is a fault script. Each field of it, and of its parts, is the script's key of the same name: page_size is PageSize.
type Script struct {
	// Seed fixes Probability and Jitter: the same seed and the same calls give an account the same faults.
	Seed int64 `yaml:"seed,omitempty"`
	// Faults are tried in order. A call gets the first that matches and fires, and no other.
	Faults []Fault `yaml:"faults"`
}

// Fault says which calls go wrong, when, and how. It needs either an Effect or a Sequence.
// It counts and draws for each account apart.
type Fault struct {
	// Name labels the fault in [Server.Faults], the journal and the log. The default is "fault-" and its position.
	Name string `yaml:"name,omitempty"`
	// Match selects the calls. The zero value selects all.
	Match Match `yaml:"match,omitempty"`

	// After lets this many matching calls pass first.
	After int `yaml:"after,omitempty"`
	// Times is how often the fault fires before it is used up. Nil is no limit.
	Times *int `yaml:"times,omitempty"`
	// Probability is the chance, from 0 to 1, that a matching call is hit. Nil is 1.
	Probability *float64 `yaml:"probability,omitempty"`
	// For uses the fault up this long after it first fires, by the clock that [Server.Advance] moves.
	For time.Duration `yaml:"for,omitempty"`

	// Effect is what happens to each call that is hit.
	Effect `yaml:",inline"`
	// Sequence, in place of Effect and Times, gives one effect to each matching call, and is then used up.
	Sequence []Effect `yaml:"sequence,omitempty"`
}

// Match selects calls. Every value is a glob, with * and ?. A list matches if any of its globs does, or if it is nil.
type Match struct {
	// Service names services, such as "elbv2", "elb", "wafv2" and "ec2".
	Service []string `yaml:"service" single:"true"`
	// Operation names operations, such as "CreateRule" or "Describe*".
	Operation []string `yaml:"operation" single:"true"`
	// Except takes operations out again.
	Except []string `yaml:"except,omitempty" single:"true"`
	// Account is the caller's.
	Account []string `yaml:"account" single:"true"`
	// Region is the caller's.
	Region []string `yaml:"region" single:"true"`
	// Input matches members of the request, by dotted paths such as "Listeners.0.Protocol".
	Input map[string]string `yaml:"input,omitempty"`
}

// Effect is what happens to a call. Several of its fields may be set together.
type Effect struct {
	// Error is the answer, in the service's own protocol. Nothing is written, unless Commit is set.
	Error *Error `yaml:"error,omitempty"`
	// Disconnect closes the connection without an answer. Nothing is written, unless Commit is set.
	Disconnect bool `yaml:"disconnect,omitempty"`
	// Commit lets the write happen in spite of Error or Disconnect.
	Commit bool `yaml:"commit,omitempty"`
	// Truncate cuts the reply off halfway. What the call writes is written.
	Truncate bool `yaml:"truncate,omitempty"`
	// Delay holds the reply back, in wall time.
	Delay time.Duration `yaml:"delay,omitempty"`
	// Jitter adds up to so much to Delay, at random.
	Jitter time.Duration `yaml:"jitter,omitempty"`
	// Throttle answers with the service's throttling error, but only when its bucket is empty.
	Throttle *Throttle `yaml:"throttle,omitempty"`
	// Stale makes reads, and references from other resources, see the state of this long ago.
	Stale time.Duration `yaml:"stale,omitempty"`
	// PageSize shortens pages to at most this size.
	PageSize int32 `yaml:"page_size,omitempty"`
	// Conflict lets another writer in first, so that a WAF lock token has really changed.
	Conflict bool `yaml:"conflict,omitempty"`
	// Provision sets the course of the ELBv2 load balancer that the call creates.
	Provision *Provision `yaml:"provision,omitempty"`
	// Pass leaves the call alone, and keeps later faults from it.
	Pass bool `yaml:"pass,omitempty"`
}

// Error is an AWS error.
type Error struct {
	// Code is any error code, such as "Throttling".
	Code string `yaml:"code"`
	// Message defaults to AWS's words for the code, where it has a usual meaning.
	Message string `yaml:"message,omitempty"`
	// Status is the HTTP status, from 400 to 599. It defaults to AWS's for the code.
	Status int `yaml:"status,omitempty"`
}

// Throttle is a token bucket for each account and region. Each call takes one token.
type Throttle struct {
	// Burst is how many tokens the bucket holds.
	Burst int `yaml:"burst"`
	// PerSecond is how many it regains in a second.
	PerSecond float64 `yaml:"per_second"`
	// PerOperation gives each operation a bucket of its own.
	PerOperation bool `yaml:"per_operation,omitempty"`
}

// Provision is the course of a new load balancer.
type Provision struct {
	// Takes is how long it stays in the state "provisioning".
	Takes time.Duration `yaml:"takes,omitempty"`
	// Ends is its state afterwards: "active", which is the default, or "failed".
	Ends string `yaml:"ends,omitempty"`
}

// FaultStatus is an armed fault with what it has done so far.
type FaultStatus struct {
	Fault `yaml:",inline"`
	// Matched counts the calls that reached the fault and met its Match.
	Matched int `yaml:"matched"`
	// Hits counts those that it fired on.
	Hits int `yaml:"hits"`
	// Pending counts the hits that Times or Sequence plan and that have not happened, in the accounts whose calls have matched.
	Pending int `yaml:"pending"`
	// UsedUp says that the fault fires no more in any of those.
	UsedUp bool `yaml:"used_up"`
	// Effects names what the fault does, such as "error" and "delay", or is just "sequence".
	Effects []string `yaml:"effects"`
	// Unmet says why [Server.VerifyFaults] fails for this fault, or is empty.
	Unmet string `yaml:"unmet,omitempty"`
}

// MarshalJSON writes the status as /_fakelb/faults lists it.
func (s FaultStatus) MarshalJSON() ([]byte, error) {
	return yamlfile.Marshal(s)
}

// UnmarshalJSON is the inverse of [FaultStatus.MarshalJSON].
func (s *FaultStatus) UnmarshalJSON(data []byte) error {
	return yamlfile.Unmarshal(data, s)
}

// SetFaults arms faults in place of the present ones. With none, it clears them.
// Replies that the present ones are holding back go out at once.
func (s *Server) SetFaults(faults ...Fault) error {
	return s.SetScript(Script{Faults: faults})
}

// SetScript is [Server.SetFaults] with a seed. A script that is refused leaves the old one armed.
func (s *Server) SetScript(script Script) error {
	text, err := yamlfile.Marshal(script)
	if err != nil {
		return err
	}
	// Checked here, an error names the field. The route would name a line of a text that the caller has never seen.
	var read fault.Script
	if err := cmp.Or(yamlfile.Unmarshal(text, &read), read.Check(app.APIs())); err != nil {
		return err
	}
	_, err = s.admin.ReplaceFaults(context.Background(), text)
	return err
}

// Faults returns the armed faults, with what each has done so far.
func (s *Server) Faults() []FaultStatus {
	return convert[[]FaultStatus](s.armed())
}

// VerifyFaults is `fakelb faults verify`: its error names each scripted fault that never fired or was not used up.
// It also fails if none is armed.
func (s *Server) VerifyFaults() error {
	return fault.Verify(s.armed())
}

func (s *Server) armed() []fault.Status {
	return must(s.admin.Faults(context.Background())).Faults
}
