// Package pull copies the load balancers and web ACLs of an account, with what they need, into a fixture file.
//
// Each service has a file or a few, which read it and add the calls that make the same resources in fakelb. What one
// resource names is noted, and copied by a later step.
package pull

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/fakelb/fakelb/internal/api/stsapi"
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

// Result is a fixture file, with all that it lacks.
type Result struct {
	File []byte
	// LeftOut holds a sentence for each thing that was not copied, or was copied with a stand-in.
	LeftOut []string
	// Denied holds the IAM actions that the caller was not allowed.
	Denied []string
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

// Run reads the account and region of o.Config.
func Run(ctx context.Context, o Options) (*Result, error) {
	c := &copier{Options: o, ctx: ctx, client: remote.New(o.Config, o.APIs, allReads()), region: o.Config.Region}
	c.quotas = map[string]int{}
	var caller stsapi.GetCallerIdentityOutput
	if _, err := c.client.Read(ctx, &stsapi.GetCallerIdentityInput{}, &caller); err != nil {
		return nil, err
	}
	c.account = opt.Value(caller.Account)
	c.progress("Reading account %s in %s, as %s.", c.account, c.region, opt.Value(caller.Arn))
	for _, step := range steps {
		if step.copy(c); c.err != nil {
			return nil, c.err
		}
	}

	result := &Result{LeftOut: c.leftOut.sorted(), Denied: c.denied.sorted()}
	file := fixture.Copy{Account: c.account, Region: c.region, Calls: slices.Concat(c.calls[:]...), Comments: result.comments(c)}
	file.Quotas = c.quotas
	var err error
	result.File, err = file.Marshal(o.APIs)
	return result, err
}

func (r *Result) comments(c *copier) []string {
	lines := []string{fmt.Sprintf("A copy of account %s in %s, written by fakelb pull.", c.account, c.region)}
	for _, action := range r.Denied {
		lines = append(lines, "Denied: "+action)
	}
	for _, sentence := range r.LeftOut {
		lines = append(lines, "Left out: "+sentence)
	}
	return lines
}
