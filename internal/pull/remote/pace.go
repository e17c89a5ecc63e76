package remote

import (
	"context"
	"time"
)

// slowCalls is how many calls keep the pace after one has been throttled.
const slowCalls = 20

// pace keeps calls that share one of AWS's token buckets below the rate at which that fills. The account's other clients
// draw on the same bucket, and so find it full.
type pace struct {
	gap  time.Duration
	last time.Time
	// slowFor counts the calls that keep the pace even at an endpoint which is not AWS's.
	slowFor int
}

// bucketOf names an operation's bucket, and gives the time to leave between calls.
func bucketOf(op operation) (name string, gap time.Duration) {
	switch {
	case op.api.SigningName == "elasticloadbalancing": // 10 a second
		return op.api.Name, time.Second / 8
	case op.String() == "wafv2.ListResourcesForWebACL" || op.String() == "wafv2.GetWebACLForResource":
		return op.String(), time.Second + time.Second/20
	case op.api.Name == "wafv2": // 5 a second for each operation
		return op.String(), time.Second / 4
	default: // Route 53 has the least, with 5 a second
		return op.api.Name, time.Second / 4
	}
}

func (p *pace) wait(ctx context.Context, always bool) (err error) {
	if always || p.slowFor > 0 {
		p.slowFor = max(p.slowFor-1, 0)
		err = sleep(ctx, time.Until(p.last.Add(p.gap)))
	}
	p.last = time.Now()
	return err
}

func (p *pace) slowDown() {
	p.slowFor = slowCalls
}
