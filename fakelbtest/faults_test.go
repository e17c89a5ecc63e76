package fakelbtest_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/google/go-cmp/cmp"

	"github.com/fakelb/fakelb/fakelbtest"
	"github.com/fakelb/fakelb/internal/testkit"
)

// noteFields adds to set each field that v reaches, and whether it has a value anywhere.
func noteFields(v reflect.Value, set map[string]bool) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Slice:
		for _, item := range v.Seq2() {
			noteFields(item, set)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			name := v.Type().Name() + "." + field.Name
			set[name] = set[name] || !value.IsZero()
			noteFields(value, set)
		}
	}
}

func TestEveryFieldOfAFaultArrivesAndComesBack(t *testing.T) {
	faults := []fakelbtest.Fault{
		{
			Name: "\t<<\n all of a match",
			Match: fakelbtest.Match{
				Service: []string{"elb"}, Operation: []string{"Create*", "Delete*"}, Except: []string{"*Policy"},
				Account: []string{"011122223333"}, Region: []string{"eu-*"}, Input: map[string]string{"LoadBalancerName": "007"},
			},
			After: 1, Times: new(2), Probability: new(0.0), For: 90 * time.Second,
			Effect: fakelbtest.Effect{Error: &fakelbtest.Error{Code: "Throttling", Message: " Slow\ndown", Status: 429}},
		},
		{Name: "once", Times: new(1), Effect: fakelbtest.Effect{Pass: true}},
		{Name: "steps", Sequence: []fakelbtest.Effect{
			{Delay: time.Second, Jitter: time.Nanosecond},
			{Disconnect: true, Commit: true},
			{Truncate: true, Stale: time.Minute, PageSize: 1, Conflict: true},
			{Provision: &fakelbtest.Provision{Takes: time.Hour, Ends: "failed"}},
			{Provision: &fakelbtest.Provision{}},
		}},
		{Name: "bucket", Effect: fakelbtest.Effect{Throttle: &fakelbtest.Throttle{Burst: 2, PerSecond: 1e-7, PerOperation: true}}},
	}
	want := []fakelbtest.FaultStatus{
		{Fault: faults[0], Pending: 2, Effects: []string{"error"}, Unmet: "fired 0 of 2 times"},
		{Fault: faults[1], Matched: 1, Hits: 1, UsedUp: true, Effects: []string{"pass"}},
		{Fault: faults[2], Pending: 5, Effects: []string{"sequence"}, Unmet: "fired 0 of 5 times"},
		{Fault: faults[3], Effects: []string{"throttle"}},
	}
	set := map[string]bool{}
	noteFields(reflect.ValueOf(want), set)
	for field, has := range set {
		if !has {
			t.Errorf("this test gives %s no value", field)
		}
	}

	lb := fakelbtest.New(t)
	if err := lb.SetFaults(faults...); err != nil {
		t.Fatal(err)
	}
	testkit.OK(elbv2.NewFromConfig(lb.Config()).DescribeLoadBalancers(t.Context(), nil))(t)
	if diff := cmp.Diff(want, lb.Faults()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if text := string(testkit.OK(json.Marshal(want[0]))(t)); !strings.Contains(text, `"for":"1m30s"`) {
		t.Errorf("%s is not spelt as the route spells it", text)
	}
	if err := lb.SetFaults(); err != nil || len(lb.Faults()) > 0 {
		t.Errorf("clearing gave %v, and left %v", err, lb.Faults())
	}
}

func TestTheSeedOfAScriptDecidesWhichCallsAreHit(t *testing.T) {
	lb := fakelbtest.New(t)
	client := elbv2.NewFromConfig(lb.Config(), func(o *elbv2.Options) { o.Retryer = aws.NopRetryer{} })
	half := fakelbtest.Fault{Probability: new(0.5), Effect: fakelbtest.Effect{Error: &fakelbtest.Error{Code: "Hit"}}}
	hits := func(seed int64) (hit [16]bool) {
		if err := lb.SetScript(fakelbtest.Script{Seed: seed, Faults: []fakelbtest.Fault{half}}); err != nil {
			t.Fatal(err)
		}
		for i := range hit {
			hit[i] = testkit.Err(client.DescribeLoadBalancers(t.Context(), nil)) != nil
		}
		return hit
	}
	if first := hits(1); first != hits(1) || first == hits(2) {
		t.Error("the seed does not decide the hits")
	}
}

func TestARefusedFaultNamesItsField(t *testing.T) {
	lb, pass := fakelbtest.New(t), fakelbtest.Effect{Pass: true}
	for want, f := range map[string]fakelbtest.Fault{
		"faults.0: no effect is given":                         {},
		"faults.0.times: times must be at least 1":             {Times: new(0), Effect: pass},
		"faults.0.match.operation: operation is an empty list": {Match: fakelbtest.Match{Operation: []string{}}, Effect: pass},
		"faults.0.sequence.1: no effect is given":              {Sequence: []fakelbtest.Effect{pass, {}}},
	} {
		if err := lb.SetFaults(f); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
