package fakelbtest_test

import (
	"testing"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/fakelb/fakelb/fakelbtest"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestNowIsTheTimeThatResourcesAreMadeAt(t *testing.T) {
	const ahead = 48 * time.Hour
	lb := fakelbtest.New(t)
	assert.NoError(t, lb.Advance(ahead))

	earliest, before := time.Now().Add(ahead), lb.Now()
	in := &elbv2.CreateLoadBalancerInput{Name: new("web"), Subnets: []string{"subnet-1", "subnet-2"}}
	created := *testkit.OK(elbv2.NewFromConfig(lb.Config()).CreateLoadBalancer(t.Context(), in))(t).LoadBalancers[0].CreatedTime
	after, latest := lb.Now(), time.Now().Add(ahead)

	// CreatedTime has only milliseconds.
	if before.Before(earliest) || created.Before(before.Truncate(time.Millisecond)) || after.Before(created) || latest.Before(after) {
		t.Errorf("between %v and %v, Now was %v and %v, around a creation at %v", earliest, latest, before, after, created)
	}
}
