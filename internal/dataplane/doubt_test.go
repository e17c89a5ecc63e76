package dataplane_test

import (
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func (s *stage) doubtsOf(q dataplane.Question) (names []string) {
	s.t.Helper()
	for _, d := range s.explain(q).NotEvaluated {
		names = append(names, d.What)
	}
	return names
}

func TestWhatCannotBeJudgedIsNamedInTrafficAndExplanations(t *testing.T) {
	s := onLoopback(t)
	s.namedBackEnds(ipA)
	_, listener, group := s.newSite(ipA)
	assert.Equal(t, s.get(site).doubts(), "")

	s.newRule(listener, 5, types.RuleCondition{
		Field: new("path-pattern"), PathPatternConfig: &types.PathPatternConditionConfig{RegexValues: []string{`^/\h`}},
	}, respond("403", ""))
	s.set(group, "slow_start.duration_seconds", "30")
	assert.Equal(t, s.get(site).doubts(), "listener-rule-5, slow_start.duration_seconds")
	assert.Equal(t, s.doubtsOf(dataplane.Question{URL: site}), []string{"listener-rule-5", "slow_start.duration_seconds"})
}

func TestSecurityGroupsThatShutAClientOutAreNamed(t *testing.T) {
	s := onLoopback(t)
	created := s.call("ec2", "CreateSecurityGroup", &ec2api.CreateSecurityGroupInput{GroupName: "web", Description: "web"})
	id := created.(*ec2api.CreateSecurityGroupOutput).GroupId
	s.call("ec2", "AuthorizeSecurityGroupIngress", &ec2api.AuthorizeSecurityGroupIngressInput{
		GroupId: id, IpProtocol: new("tcp"), FromPort: new(int32(80)), ToPort: new(int32(80)), CidrIp: new("192.0.2.0/24"),
	})
	lb := testkit.OK(s.elbv2.CreateLoadBalancer(s.ctx, &elbv2.CreateLoadBalancerInput{
		Name: new("web"), Subnets: []string{"subnet-1", "subnet-2"}, SecurityGroups: []string{*id},
	}))(t).LoadBalancers[0]
	s.newListener(lb, 80, respond("200", "in"))
	s.newListener(lb, 81, respond("200", "in"))

	assert.Equal(t, []string{s.get(site).doubts(), s.get(site + ":81").doubts()}, []string{"", "security-groups"})
	assert.Equal(t, s.doubtsOf(dataplane.Question{URL: site, SourceIP: "192.0.2.7"}), nil)
	assert.Equal(t, s.doubtsOf(dataplane.Question{URL: site, SourceIP: "198.51.100.7"}), []string{"security-groups"})
}
