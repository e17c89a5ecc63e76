package pull

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fakelb/fakelb/internal/pull/remote"
)

// longestSilence is for how long a pull may show no progress.
const longestSilence = 10 * time.Second

var (
	// essential are the reads without which there is no copy.
	essential = []string{"elb.DescribeLoadBalancers", "elbv2.DescribeLoadBalancers"}
	// major are those that may be denied, but whose failure is not worth a file that replaces a better one.
	major = []string{"elbv2.DescribeListeners", "elbv2.DescribeRules", "elbv2.DescribeTargetGroups"}
)

// read fills output with all pages of a reply, and reports whether it could. A denial or a failure is noted, and something
// that does not exist gives false in silence, since it may have been deleted a moment ago.
func (c *copier) read(input, output any) bool {
	return c.readUnless(input, output)
}

// readUnless is read for a call whose refusal with one of these codes is nothing to tell.
func (c *copier) readUnless(input, output any, expected ...string) bool {
	_, ok := c.readKnowing(input, output, expected...)
	return ok
}

// readKnowing is readUnless, and also returns the names of the members that AWS sent and fakelb does not know.
func (c *copier) readKnowing(input, output any, expected ...string) (unknown []string, ok bool) {
	if c.absent = false; c.err != nil {
		return nil, false
	}
	if c.reads++; time.Since(c.lastProgress) > longestSilence {
		c.progress("Still reading, after %d reads.", c.reads)
	}
	unknown, err := c.client.Read(c.ctx, input, output)
	failure, ok := errors.AsType[*remote.Error](err)
	if c.absent = ok && failure.Kind == remote.Absent; !ok {
		c.fail(err)
	} else if !slices.Contains(expected, failure.Code) {
		c.note(failure)
	}
	return unknown, err == nil
}

func (c *copier) note(failure *remote.Error) {
	switch kind := failure.Kind; {
	case slices.Contains(essential, failure.Operation) && kind == remote.Denied:
		c.fail(fmt.Errorf("%w\nA pull needs %s. `fakelb pull --policy` prints all that it needs", failure, failure.Action))
	case slices.Contains(essential, failure.Operation):
		c.fail(failure)
	case kind == remote.Absent:
	case kind == remote.Denied:
		c.denied.add(failure.Action)
		c.incomplete = true
	case slices.Contains(major, failure.Operation):
		c.fail(failure)
	case kind == remote.Lacking:
		c.leaveOut("What %s reads, which the source does not offer (%s).", failure.Operation, failure.Reason)
	default:
		c.progress("Gave up on %s", failure)
		c.leaveOut("What %s reads, which has failed (%s).", failure.Operation, failure.Reason)
		c.incomplete = true
	}
}
