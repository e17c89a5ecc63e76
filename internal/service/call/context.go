// Package call is what a service's handlers know of the server: the context of one call, and the shape of an API.
package call

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/fakelb/fakelb/internal/aws/credential"
	"github.com/fakelb/fakelb/internal/aws/regions"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// Settings are the server's choices that handlers act on.
type Settings struct {
	Policy rule.Policy
	// KnownReferences refuses IDs of other services that fakelb has never seen, instead of taking them on trust.
	KnownReferences bool
	// AWSTiming gives provisioning, first health checks and draining their real durations.
	AWSTiming bool
	// Upstream names the services that another emulator answers in fakelb's place.
	Upstream []string
}

// IsUpstream reports whether another emulator answers a service, named as in API.
func (s *Settings) IsUpstream(service string) bool {
	return slices.Contains(s.Upstream, service)
}

// Provisioning says how a new load balancer comes up.
type Provisioning struct {
	Takes time.Duration
	Fails bool
}

// Context is one call in progress.
type Context struct {
	// Ctx ends when the client goes away. Only look-ups in an upstream emulator need it.
	Ctx      context.Context
	Tx       *store.Tx
	Settings *Settings
	// Store is for engine.Elsewhere alone.
	Store *store.Store

	Account, Region string
	// Session is nil unless the caller holds a session token of fakelb's.
	Session *credential.Session
	// Now is fixed for the whole call. Store deadlines computed from it and derive states on reading; set no timers.
	Now time.Time
	// Provisioning, if set, replaces the usual course of a load balancer that this call creates.
	Provisioning *Provisioning
	// Fixture is nil unless a fixture makes the call.
	Fixture *FixtureStep

	refusal error
	trusted []string
	tolerance tolerance
}

// errRuleOff is what the client of a handler gets, as an internal failure, if that stops at a rule which is switched off.
var errRuleOff = errors.New("fakelb has a bug: a handler stopped at a rule that is not declared with AddFixed")

// Refuse refuses the call under r, unless r is switched off or the call is refused already.
//
// The first refusal is what the client gets, whatever the handler then writes or returns. So checks ignore the result,
// and read as a plain list in AWS's order. The code after a check must cope with the input that the check refuses,
// as it must anyway when a user disables the rule.
//
// A handler that cannot go on declares its rule with AddFixed and returns the result, which is never nil.
func (c *Context) Refuse(r *rule.Rule, args ...any) error {
	switch {
	case c.refusal != nil || !c.Settings.Policy.Enforces(r) || c.tolerates(r, args):
	case c.Existing() && !r.IsFixed():
		c.Fixture.Waived = append(c.Fixture.Waived, r.Refusal(args...))
	default:
		c.refusal = r.Refusal(args...)
	}
	return cmp.Or(c.refusal, errRuleOff)
}

// RefuseSoFar is Refuse for something that a load balancer lacks, and that another resource of the same configuration may
// be about to supply. It marks the refusal as early if Terraform would still be sleeping after the creation.
func (c *Context) RefuseSoFar(created time.Time, r *rule.Rule, args ...any) {
	const providerSleeps = time.Minute
	if c.refusal == nil {
		if refusal, ok := errors.AsType[*awserr.Error](c.Refuse(r, args...)); ok {
			refusal.Early = c.Now.Sub(created) < providerSleeps
		}
	}
}

// Fail ends the call with the error of some I/O, as Refuse does with a rule. It serves code that has no error to return.
func (c *Context) Fail(err error) {
	if c.refusal == nil {
		c.refusal = err
	}
}

// Err returns the first refusal. A handler needs it only to skip work that a refused input would make costly.
func (c *Context) Err() error {
	return c.refusal
}

// UntilRefused yields items while the call is not refused, so that a refused request of thousands of them costs little.
func UntilRefused[T any](c *Context, items []T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i, item := range items {
			if c.refusal != nil || !yield(i, item) {
				return
			}
		}
	}
}

// Trust notes that the call accepts an ID or ARN which fakelb cannot check, so that the user hears of it.
func (c *Context) Trust(id string) {
	c.trusted = append(c.trusted, id)
}

// Trusted returns what the call has taken on trust, each once and in order.
func (c *Context) Trusted() []string {
	c.trusted = slices.Clone(c.trusted) // a copy of c may share it
	slices.Sort(c.trusted)
	c.trusted = slices.Compact(c.trusted)
	return c.trusted
}

// Strict reports whether the rule set is rule.Strict, which also has defaults of its own.
func (c *Context) Strict() bool {
	return c.Settings.Policy.Set == rule.Strict
}

// After returns the moment at which something that takes AWS this long is done: now, unless timing is AWS's
// and the thing is new.
func (c *Context) After(onAWS time.Duration) time.Time {
	if c.Settings.AWSTiming && !c.Existing() {
		return c.Now.Add(onAWS)
	}
	return c.Now
}

// Deadline is After for a record: it is zero if the thing is done at once,
// which keeps meaningless times out of records and of the journal.
func (c *Context) Deadline(onAWS time.Duration) time.Time {
	if done := c.After(onAWS); done.After(c.Now) {
		return done
	}
	return time.Time{}
}

// BucketARN returns the ARN of an S3 bucket, or of "BUCKET/KEY".
func (c *Context) BucketARN(name string) string {
	return "arn:" + regions.Partition(c.Region) + ":s3:::" + name
}

// GlobalARN returns the ARN of a resource in the call's account that is in no region, such as one of IAM's.
func (c *Context) GlobalARN(service, resource string) string {
	return "arn:" + regions.Partition(c.Region) + ":" + service + "::" + c.Account + ":" + resource
}

// ARN returns the ARN of a resource in the call's account and region.
func (c *Context) ARN(service, resource string) string {
	return "arn:" + regions.Partition(c.Region) + ":" + service + ":" + c.Region + ":" + c.Account + ":" + resource
}
