package server_test

import (
	"strings"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// wantDone fails the test unless the last call's main change is as given, and the others are just of those actions and kinds.
func (u *user) wantDone(main string, others ...string) {
	u.t.Helper()
	changes := u.lastCall().Changes
	assert.Equal(u.t, changes[0].Action+" "+changes[0].Kind+" "+changes[0].Name, main)
	rest := list.Distinct(list.Map(changes[1:], func(c journal.Change) string { return c.Action + " " + c.Kind }))
	assert.Equal(u.t, strings.Join(rest, ", "), strings.Join(others, ", "))
}

func TestChangesSayWhatKindOfThingChangedTheMainOneFirst(t *testing.T) {
	u, ctx := newUser(t), t.Context()
	u.must(u.createClassic("old"))
	u.wantDone("created load balancer old", "created security group", "created security group rule", "created network interface")

	lb := u.createALB("shop")
	u.wantDone("created load balancer shop", "created network interface")
	group := u.createGroup("api")
	u.wantDone("created target group api")

	targets := []types.TargetDescription{{Id: new("i-0123456789abcdef0")}}
	testkit.OK(u.elbv2.RegisterTargets(ctx, &elbv2.RegisterTargetsInput{TargetGroupArn: group, Targets: targets}))(t)
	u.wantDone("created target i-0123456789abcdef0:80 in api")
	testkit.OK(u.elbv2.DeregisterTargets(ctx, &elbv2.DeregisterTargetsInput{TargetGroupArn: group, Targets: targets}))(t)
	u.wantDone("deleted target i-0123456789abcdef0:80 in api")

	testkit.OK(u.elbv2.CreateListener(ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: lb, Protocol: types.ProtocolEnumHttp, Port: new(int32(80)),
		DefaultActions: []types.Action{{Type: types.ActionTypeEnumForward, TargetGroupArn: group}},
	}))(t)
	u.wantDone("created listener HTTP:80 of shop", "created rule")

	acl := testkit.OK(u.createWebACL())(t).Summary
	testkit.OK(u.waf.AssociateWebACL(ctx, &wafv2.AssociateWebACLInput{WebACLArn: acl.ARN, ResourceArn: lb}))(t)
	u.wantDone("created web ACL association web with shop")
	testkit.OK(u.waf.DisassociateWebACL(ctx, &wafv2.DisassociateWebACLInput{ResourceArn: lb}))(t)
	u.wantDone("deleted web ACL association web with shop")

	// The tombstones of its network interfaces are no resources.
	testkit.OK(u.elbv2.DeleteLoadBalancer(ctx, &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: lb}))(t)
	u.wantDone("deleted load balancer shop", "deleted listener", "deleted rule", "deleted network interface")
}

func TestTheJournalHasALongRefusalWhole(t *testing.T) {
	u := newUser(t)
	arn := "arn:aws:elasticloadbalancing:" + strings.Repeat("x", 5000)
	_, err := u.elbv2.DescribeRules(t.Context(), &elbv2.DescribeRulesInput{ListenerArn: &arn})
	testkit.Refused(t, err, "elbv2.arn.invalid", "ValidationError: '"+arn+"' is not a valid listener ARN")
	assert.Equal(t, u.lastCall().Error.Message, "'"+arn+"' is not a valid listener ARN")
}
