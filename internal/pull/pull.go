// Package pull copies the load balancers and web ACLs of an account, with what they need, into a fixture file.
//
// Each service has a file or a few, which read it and add the calls that make the same resources in fakelb. What one
// resource names is noted, and copied by a later step.
package pull

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/fakelb/fakelb/internal/api/stsapi"
	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/pull/remote"
	"github.com/fakelb/fakelb/internal/script/fixture"
	"github.com/fakelb/fakelb/internal/service/call"
)

// Options say what to copy.
type Options struct {
	Config aws.Config
	APIs   []*call.API
	Choice Choice
	// Progress hears what is being read, in sentences.
	Progress func(string)
}

// steps are in the order of reading: a resource comes before those that it names.
var steps = []struct {
	// reads are all the operations that copy may call.
	reads []string
	copy  func(*copier)
}{
	{elbv2Reads, (*copier).copyELBv2},
	{classicReads, (*copier).copyClassic},
	{wafReads, (*copier).copyWAF},
	{nil, (*copier).checkChoice},
	{neighbourReads, (*copier).copyNeighbours},
	{networkReads, (*copier).copyNetworks},
}

func allReads() []string {
	reads := []string{"sts.GetCallerIdentity"}
	for _, step := range steps {
		reads = append(reads, step.reads...)
	}
	return reads
}

// Actions returns the IAM actions that a pull may need.
func Actions(apis []*call.API) []string {
	return remote.New(aws.Config{}, apis, allReads()).Actions()
}

// Run reads the account and region of o.Config.
func Run(ctx context.Context, o Options) (*Result, error) {
	o.Choice.matched = set{}
	c := &copier{Options: o, ctx: ctx, client: remote.New(o.Config, o.APIs, allReads()), region: o.Config.Region, quotas: map[string]int{}}
	c.client.Progress = o.Progress
	if err := c.identify(); err != nil {
		return nil, err
	}
	for _, step := range steps {
		if step.copy(c); c.err != nil {
			return nil, c.err
		}
	}

	calls := slices.Concat(c.calls[:]...)
	result := &Result{
		Account: c.account, Region: c.region, Counts: count(calls), Sensitive: sensitiveValues(calls),
		LeftOut: c.leftOut.sorted(), Denied: c.denied.sorted(), Incomplete: c.incomplete,
	}
	file := fixture.Copy{Account: c.account, Region: c.region, Quotas: c.quotas, Calls: calls, Comments: result.comments()}
	var err error
	result.File, err = file.Marshal(o.APIs)
	return result, err
}

// identify finds the account, and tells the user what is about to be read.
func (c *copier) identify() error {
	var caller stsapi.GetCallerIdentityOutput
	if _, err := c.client.Read(c.ctx, &stsapi.GetCallerIdentityInput{}, &caller); err != nil {
		return err
	}
	if c.account = opt.Value(caller.Account); !accounts.IsID(c.account) {
		return fmt.Errorf("sts.GetCallerIdentity gives %.50q, which is not an account", c.account)
	}
	source := cmp.Or(remote.Endpoint(c.ctx, c.Config, "elbv2"), "AWS")
	c.progress("Reading account %s in %s from %s, as %s.", c.account, c.region, source, opt.Value(caller.Arn))
	return nil
}
