package server_test

import (
	"testing"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestProvisioningTakesAndEndsAsScripted(t *testing.T) {
	u := newUser(t)
	u.arm(
		"{match: {input: {Name: slow}}, provision: {takes: 1h}}",
		"{match: {input: {Name: doomed}}, provision: {takes: 1h, ends: failed}}",
		"{match: {input: {Name: broken}}, provision: {ends: failed}}",
	)
	states := func() (all []string) {
		for _, name := range []string{"slow", "doomed", "broken", "usual"} {
			u.createALB(name) // which changes nothing the second time
			all = append(all, u.stateOf(name))
		}
		return all
	}
	assert.Equal(t, states(), []string{"provisioning", "provisioning", "failed", "active"})
	u.Advance(time.Hour)
	assert.Equal(t, states(), []string{"active", "failed", "failed", "active"})
}

func TestLostRepliesLeaveOneOfEachIdempotentResource(t *testing.T) {
	u := newUser(t).retrying(0)
	const lost = "{disconnect: true, commit: true}, {pass: true}"
	u.arm("{sequence: [" + lost + ", " + lost + ", " + lost + ", " + lost + "]}")
	group := u.createGroup("web")
	listener := testkit.OK(u.createListener(u.createALB("web"), group))(t)
	assert.Equal(t, outcome(u.createRule(listener, group, 1, "/")), "PriorityInUse") // on AWS too, a rule's create is not idempotent

	counts := testkit.OK(u.Running().Engine.Store.Counts())(t)
	assert.Equal(t, []int{counts["elbv2/target-groups"], counts["elbv2/load-balancers"], counts["elbv2/listeners"]}, []int{1, 1, 1})
	assert.Equal(t, len(u.calls("errors")), 5)
}

func TestEventualConsistencyForELBv2(t *testing.T) {
	u, ctx := newUser(t), t.Context()
	u.armEventualConsistency()
	lb := u.createALB("web")
	u.Advance(longLag)

	group := u.createGroup("web")
	byName := &elbv2.DescribeTargetGroupsInput{Names: []string{"web"}}
	assert.Equal(t, outcome(testkit.Err(u.elbv2.DescribeTargetGroups(ctx, byName))), "TargetGroupNotFound")
	var listener *string
	u.wantLag("TargetGroupNotFound", func() (err error) {
		listener, err = u.createListener(lb, group)
		return err
	})
	u.wantLag("ListenerNotFound", func() error { return u.createRule(listener, group, 1, "/") })

	u.must(testkit.Err(u.elbv2.DeleteListener(ctx, &elbv2.DeleteListenerInput{ListenerArn: listener})))
	u.wantLag("ResourceInUse", func() error {
		return testkit.Err(u.elbv2.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: group}))
	})
}
