package elbv2_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/companion/tagging"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
)

// handlers runs calls without HTTP, with every quota out of reach, so that what is allocated is theirs alone.
type handlers struct {
	t      *testing.T
	engine *engine.Engine
	apis   []*call.API
}

func newHandlers(t *testing.T) handlers {
	e := &engine.Engine{Store: store.InMemory(&elbv2.Tables, &ec2.Tables, &certificate.Tables)}
	e.Settings.AWSTiming, e.Settings.Policy.Quotas = true, map[string]int{}
	for _, q := range elbv2.Rules.Quotas() {
		e.Settings.Policy.Quotas[q.Name] = 1 << 20
	}
	defined := elbv2.Define(service.Directories{Network: ec2.Directory{}})
	return handlers{t, e, []*call.API{defined.API, tagging.Define([]service.Definition{defined}).API}}
}

// call takes the input as a format for its JSON.
func (h handlers) call(operation, format string, args ...any) any {
	h.t.Helper()
	op, ok := h.apis[0].Operation(operation)
	if !ok {
		op, _ = h.apis[1].Operation(operation)
	}
	input := op.NewInput()
	if err := json.Unmarshal(fmt.Appendf(nil, format, args...), input); err != nil {
		h.t.Fatal(err)
	}
	return testkit.OK(h.engine.Call(h.t.Context(), engine.Caller{Account: testkit.Account, Region: testkit.Region}, op, input))(h.t).Output
}

func (h handlers) balancer(name, kind string) string {
	out := h.call("CreateLoadBalancer", `{"Name":%q, "Type":%q, "Subnets":["subnet-0a","subnet-0b"]}`, name, kind)
	return *out.(*api.CreateLoadBalancerOutput).LoadBalancers[0].LoadBalancerArn
}

func (h handlers) group(name, protocol string) string {
	out := h.call("CreateTargetGroup", `{"Name":%q, "Protocol":%q, "Port":80, "VpcId":"vpc-1", "TargetType":"ip"}`, name, protocol)
	return *out.(*api.CreateTargetGroupOutput).TargetGroups[0].TargetGroupArn
}

func (h handlers) listener(lb, protocol string, port int, group string) string {
	out := h.call("CreateListener", `{"LoadBalancerArn":%q, "Protocol":%q, "Port":%d,
		"DefaultActions":[{"Type":"forward", "TargetGroupArn":%q}]}`, lb, protocol, port, group)
	return *out.(*api.CreateListenerOutput).Listeners[0].ListenerArn
}

func (h handlers) rule(listener string, priority int, group string) {
	h.call("CreateRule", `{"ListenerArn":%q, "Priority":%d, "Conditions":[{"Field":"path-pattern", "Values":["/"]}],
		"Actions":[{"Type":"forward", "TargetGroupArn":%q}], "Tags":[{"Key":"k"}]}`, listener, priority, group)
}

func (h handlers) targets(operation, group string, port int) {
	h.call(operation, `{"TargetGroupArn":%q, "Targets":[{"Id":"10.0.0.9", "Port":%d}]}`, group, port)
}

func TestACallCostsNoMoreAmongManyResources(t *testing.T) {
	h := newHandlers(t)
	alb, nlb := h.balancer("alb", "application"), h.balancer("nlb", "network")
	shared, udp := h.group("shared", "HTTP"), h.group("udp", "UDP")
	listener := h.listener(alb, "HTTP", 80, shared)

	// Each is called with 1, 2, 3 and so on. Those that write are what fills the account.
	calls := []struct {
		name string
		do   func(i int)
	}{
		{"a rule for a shared group", func(i int) { h.rule(listener, 2*i, shared) }},
		{"a rule for a new group", func(i int) {
			group := h.group(fmt.Sprint("own-", i), "HTTP")
			h.targets("RegisterTargets", group, 80)
			h.rule(listener, 2*i+1, group)
		}},
		{"a listener", func(i int) { h.listener(nlb, "UDP", i, udp) }},
		{"a target", func(i int) { h.targets("RegisterTargets", shared, i) }},
		{"a target that drains", func(i int) {
			h.targets("RegisterTargets", udp, i)
			h.targets("DeregisterTargets", udp, i)
		}},
		{"a page of rules", func(int) { h.call("DescribeRules", `{"ListenerArn":%q, "PageSize":2}`, listener) }},
		{"a page of listeners", func(int) { h.call("DescribeListeners", `{"LoadBalancerArn":%q, "PageSize":2}`, nlb) }},
		{"a page of its groups", func(int) { h.call("DescribeTargetGroups", `{"LoadBalancerArn":%q, "PageSize":2}`, alb) }},
		{"a group that many rules use", func(int) { h.call("DescribeTargetGroups", `{"Names":["shared"]}`) }},
		{"a page of tagged resources", func(int) { h.call("GetResources", `{"ResourcesPerPage":2}`) }},
	}
	const few, many, sample = 30, 600, 10
	allocated := map[int][]uint64{few: make([]uint64, len(calls)), many: make([]uint64, len(calls))}
	for i := 1; i < many+sample; i++ {
		for k, c := range calls {
			if sums := allocated[i/sample*sample]; sums != nil {
				sums[k] += allocatedBy(func() { c.do(i) })
			} else {
				c.do(i)
			}
		}
	}
	for k, c := range calls {
		// A write copies a path of each tree, and those grow a level deeper.
		if before, after := allocated[few][k]/sample, allocated[many][k]/sample; after > 2*before {
			t.Errorf("%s takes %d bytes among %d, and %d among %d", c.name, before, few, after, many)
		}
	}
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestPagesOfOneParentHoldItsChildrenInOrder(t *testing.T) {
	w := newWorld(t)
	var lbs, listeners []*string
	for range 3 { // so that the others' children lie before or after
		lb := w.alb()
		for _, port := range []int32{10000, 9, 80} {
			listeners = append(listeners, w.listener(lb, "HTTP", port, forward(w.group(groupInput{}))))
		}
		lbs = append(lbs, lb)
	}
	for _, listener := range listeners[:3] {
		for _, priority := range []int32{50000, 9, 10} {
			w.rule(listener, priority)
		}
	}
	var got []any
	for marker := new(""); marker != nil; {
		page := do(w, w.DescribeRules, sdk.DescribeRulesInput{ListenerArn: listeners[1], PageSize: aws.Int32(1), Marker: marker})
		got, marker = append(got, page.Rules[0].Priority), page.NextMarker
	}
	for marker := new(""); marker != nil; {
		page := do(w, w.DescribeListeners, sdk.DescribeListenersInput{LoadBalancerArn: lbs[1], PageSize: aws.Int32(1), Marker: marker})
		got, marker = append(got, page.Listeners[0].Port), page.NextMarker
	}
	for marker := new(""); marker != nil; {
		page := do(w, w.DescribeTargetGroups, sdk.DescribeTargetGroupsInput{LoadBalancerArn: lbs[1], PageSize: aws.Int32(1), Marker: marker})
		got, marker = append(got, page.TargetGroups[0].TargetGroupName), page.NextMarker
	}
	w.equal(got, []any{"9", "10", "50000", "default", 9, 80, 10000, "n006", "n007", "n008"})
}

func TestAQuotaOfALoadBalancerCountsOnlyItsOwnTargets(t *testing.T) {
	w := newWorld(t,
		testkit.Quota("targets-per-application-load-balancer", 3), testkit.Quota("target-id-registrations-per-application-load-balancer", 2))
	register := func(group *string, address string, port int32) error {
		target := types.TargetDescription{Id: &address, Port: &port}
		return try(w, w.RegisterTargets, sdk.RegisterTargetsInput{TargetGroupArn: group, Targets: []types.TargetDescription{target}})
	}
	for range 2 {
		lb, first, second := w.alb(), w.group(groupInput{TargetType: "ip"}), w.group(groupInput{TargetType: "ip"})
		w.listener(lb, "HTTP", 80, forward(first))
		w.listener(lb, "HTTP", 81, forward(second))
		w.accepted(register(first, "10.0.1.9", 1))
		w.accepted(register(second, "10.0.1.9", 1))
		w.refused(register(second, "10.0.1.9", 2), "target.registration-quota", "'10.0.1.9'")
		w.accepted(register(second, "10.0.2.9", 1))
		w.refused(register(first, "10.0.2.9", 1), "target.load-balancer-quota", "'3'")
	}
}
