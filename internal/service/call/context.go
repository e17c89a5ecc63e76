// Package call is what a service's handlers know of the server: the context of one call, and the shape of an API.
package call

import (
	"context"
	"slices"
	"time"

	"github.com/fakelb/fakelb/internal/aws/credential"
	"github.com/fakelb/fakelb/internal/aws/regions"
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

	Account, Region string
	// Session is nil unless the caller holds a session token of fakelb's.
	Session *credential.Session
	// Now is fixed for the whole call. Store deadlines computed from it and derive states on reading; set no timers.
	Now time.Time
	// Provisioning, if set, replaces the usual course of a load balancer that this call creates.
	Provisioning *Provisioning
	// WantedID, if set, is the ID or ARN that a fixture wants for the resource which this call creates.
	WantedID string

	refusal error
	trusted []string
}

// Refuse refuses the call under r, unless r is switched off or the call is refused already.
//
// The handler goes on either way, and the first refusal is what the client gets, whatever the handler then writes
// or returns. So checks read as a plain list, in AWS's order. The code after a check must cope with the input that
// the check refuses, as it must anyway when a user disables the rule.
func (c *Context) Refuse(r *rule.Rule, args ...any) {
	if c.refusal == nil && c.Settings.Policy.Enforces(r) {
		c.refusal = r.Refusal(args...)
	}
}

// Fail ends the call with err, as Refuse does with a rule. It serves code that has no error to return.
func (c *Context) Fail(err error) {
	if c.refusal == nil {
		c.refusal = err
	}
}

// Err returns the first refusal. A handler needs it only to skip work that a refused input would make costly.
func (c *Context) Err() error {
	return c.refusal
}

// Trust notes that the call accepts an ID or ARN which fakelb cannot check, so that the user hears of it.
func (c *Context) Trust(id string) {
	c.trusted = append(c.trusted, id)
}

// Trusted returns what the call has taken on trust, each once and in order.
func (c *Context) Trusted() []string {
	slices.Sort(c.trusted)
	c.trusted = slices.Compact(c.trusted)
	return c.trusted
}

// Strict reports whether the rule set is rule.Strict, which also has defaults of its own.
func (c *Context) Strict() bool {
	return c.Settings.Policy.Set == rule.Strict
}

// Limit returns the value of a quota.
func (c *Context) Limit(q *rule.Quota) int {
	return c.Settings.Policy.Limit(q)
}

// After returns the moment at which something that takes AWS this long is done: now, unless timing is AWS's.
func (c *Context) After(onAWS time.Duration) time.Time {
	if c.Settings.AWSTiming {
		return c.Now.Add(onAWS)
	}
	return c.Now
}

// BucketARN returns the ARN of an S3 bucket, or of "BUCKET/KEY".
func (c *Context) BucketARN(name string) string {
	return "arn:" + regions.Partition(c.Region) + ":s3:::" + name
}

// ARN returns the ARN of a resource in the call's account and region.
func (c *Context) ARN(service, resource string) string {
	return "arn:" + regions.Partition(c.Region) + ":" + service + ":" + c.Region + ":" + c.Account + ":" + resource
}
