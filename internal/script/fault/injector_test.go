package fault_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/store"
)

var (
	allAPIs = sync.OnceValue(app.APIs)
	start   = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
)

func callOf(service, operation string) *fault.Call {
	api := allAPIs()[slices.IndexFunc(allAPIs(), func(api *call.API) bool { return api.Name == service })]
	op, _ := api.Operation(operation)
	by := engine.Caller{Account: "111122223333", Region: "us-east-1"}
	return &fault.Call{API: api, Operation: op, Caller: by, Input: op.NewInput(), Clocks: store.Clocks{Wall: start}}
}

// armed returns an injector with a built-in script, or else with this one.
func armed(t *testing.T, script string) *fault.Injector {
	t.Helper()
	data, builtIn := fault.BuiltIn(script)
	if !builtIn {
		data = []byte(script)
	}
	var injector fault.Injector
	parsed, err := fault.Parse(data, allAPIs())
	if err == nil {
		err = injector.Replace("", parsed)
	}
	if err != nil {
		t.Fatal(err)
	}
	return &injector
}

// passes makes a call until it is hit, and returns how often it was not.
func passes(injector *fault.Injector, c *fault.Call) (n int) {
	for n < 1000 && injector.Decide(c) == nil {
		n++
	}
	return n
}

func TestTheSameSeedGivesTheSameFaults(t *testing.T) {
	delays := func(seed int) (all []time.Duration) {
		injector := armed(t, fmt.Sprintf("{seed: %d, faults: [{probability: 0.3, delay: 1s, jitter: 1s}]}", seed))
		for range 1000 {
			if firing := injector.Decide(callOf("elb", "DescribeTags")); firing != nil {
				all = append(all, firing.Wait)
			}
		}
		return all
	}
	first := delays(1)
	if !slices.Equal(first, delays(1)) || slices.Equal(first, delays(2)) {
		t.Error("the seed does not decide the faults")
	}
	if len(first) < 250 || len(first) > 350 || slices.Min(first) < time.Second || slices.Max(first) >= 2*time.Second {
		t.Errorf("got %d hits, with delays from %v to %v", len(first), slices.Min(first), slices.Max(first))
	}
}

func TestConcurrentCallsUseAFaultUpExactly(t *testing.T) {
	injector := armed(t, "faults: [{after: 10, times: 5, disconnect: true}]")
	var hits atomic.Int32
	var calls sync.WaitGroup
	for range 32 {
		calls.Go(func() {
			if injector.Decide(callOf("elb", "DescribeTags")) != nil {
				hits.Add(1)
			}
		})
	}
	calls.Wait()
	if hits.Load() != 5 {
		t.Errorf("got %d hits, want 5", hits.Load())
	}
}

func TestAnEmptyBucketOutlivesASweep(t *testing.T) {
	injector, c := armed(t, "faults: [{throttle: {burst: 1, per_second: 0}}]"), callOf("elb", "DescribeTags")
	for _, want := range []int{1, 0} {
		for region := range 30 {
			if c.Region = fmt.Sprint(region); passes(injector, c) != want {
				t.Fatalf("region %d did not get %d calls through", region, want)
			}
		}
		c.Clocks.Shared += time.Hour
	}
}

// The figures are those of AWS's pages on ELB throttling and WAF quotas.
func TestAWSThrottlingHasAWSsBuckets(t *testing.T) {
	for _, tc := range []struct {
		burst      int
		refill     time.Duration // of one token
		operations string
	}{
		{10, 5 * time.Second, "elbv2.CreateLoadBalancer elbv2.SetSubnets elbv2.CreateTrustStore elbv2.DeleteSharedTrustStoreAssociation"},
		{10, 5 * time.Second, "elb.CreateLoadBalancer elb.DetachLoadBalancerFromSubnets elb.EnableAvailabilityZonesForLoadBalancer"},
		{20, time.Second / 4, "elbv2.RegisterTargets elbv2.GetResourcePolicy elb.DeregisterInstancesFromLoadBalancer"},
		{20, time.Second / 3, "elbv2.DeleteLoadBalancer elbv2.AddTags elb.CreateLoadBalancerListeners elb.RemoveTags"},
		{40, time.Second / 10, "elbv2.DescribeRules elbv2.DescribeTrustStores elb.DescribeTags"},
		{1, 2 * time.Second, "wafv2.AssociateWebACL wafv2.DisassociateWebACL wafv2.GetDecryptedAPIKey"},
		{1, time.Second, "wafv2.GetWebACLForResource wafv2.ListResourcesForWebACL wafv2.CreateIPSet wafv2.UpdateWebACL"},
		{5, time.Second / 5, "wafv2.GetWebACL wafv2.ListIPSets"},
	} {
		for qualified := range strings.FieldsSeq(tc.operations) {
			service, operation, _ := strings.Cut(qualified, ".")
			injector, c := armed(t, "aws-throttling"), callOf(service, operation)
			var got []int
			for _, after := range []time.Duration{0, tc.refill * 9 / 10, tc.refill * 11 / 10} {
				c.Clocks.Shared = after
				got = append(got, passes(injector, c))
			}
			if want := []int{tc.burst, 0, 1}; !slices.Equal(got, want) {
				t.Errorf("%s: got %v calls through, want %v", qualified, got, want)
			}
		}
	}
}

func TestAWSThrottlingSharesAndSeparatesBucketsAsAWSDoes(t *testing.T) {
	injector := armed(t, "aws-throttling")
	for _, step := range []struct {
		service, operation string
		want               int
	}{
		{"elbv2", "AddTags", 20},
		{"elbv2", "CreateRule", 0},     // the category is empty
		{"elbv2", "DescribeRules", 20}, // what is left of the account's 40
		{"elb", "DescribeTags", 40},    // each API version has its own
		{"wafv2", "CreateIPSet", 1},
		{"wafv2", "CreateWebACL", 1}, // and so has each operation of WAF
		{"wafv2", "DeleteWebACL", 1000},
		{"ec2", "DescribeVpcs", 1000},
	} {
		if got := passes(injector, callOf(step.service, step.operation)); got != step.want {
			t.Errorf("%s.%s: got %d calls through, want %d", step.service, step.operation, got, step.want)
		}
	}
}
