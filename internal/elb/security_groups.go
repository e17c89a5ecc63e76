package elb

import (
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const maxSecurityGroups = 5

var (
	malformedGroup = Rules.Add(rule.Rule{
		ID: "elb.security-group.id", Code: api.ErrInvalidSecurityGroup, Evidence: rule.Observed,
		Message: `Invalid id: "%s" (expecting "sg-...") (Service: AmazonEC2; Status Code: 400; Error Code: InvalidGroupId.Malformed)`,
		Source:  "https://github.com/chef-boneyard/chef-provisioning-aws/issues/203",
	})
	groupNotFound = Rules.Add(rule.Rule{
		ID: "elb.security-group.not-found", Code: api.ErrInvalidSecurityGroup, Evidence: rule.Documented,
		Message: "The security group '%s' does not exist (Service: AmazonEC2; Status Code: 400; Error Code: InvalidGroup.NotFound)",
		Inputs:  []string{"SecurityGroups"},
		Source:  apiReference + "API_ApplySecurityGroupsToLoadBalancer.html",
	})
	foreignGroup = Rules.Add(rule.Rule{
		ID: "elb.security-group.other-vpc", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Observed,
		Message: `Security group "%s" does not belong to VPC "%s"`,
		Source:  "https://github.com/hashicorp/terraform/issues/30261",
	})
	tooManyGroups = Rules.Add(rule.Rule{
		ID: "elb.security-group.too-many", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Observed,
		Message: "The maximum number of security groups per load balancer has been reached.",
		Source:  "https://github.com/boto/boto3/issues/177",
	})
)

func (s *Service) ApplySecurityGroupsToLoadBalancer(
	c *call.Context, in *api.ApplySecurityGroupsToLoadBalancerInput,
) (*api.ApplySecurityGroupsToLoadBalancerOutput, error) {
	var out api.ApplySecurityGroupsToLoadBalancerOutput
	return &out, loadBalancers.Update(c, in.LoadBalancerName, func(lb *loadBalancer) {
		p := network.Place(c, s.Network, network.Request{GroupIDs: in.SecurityGroups, VPCID: lb.VPCID})
		s.setSecurityGroups(c, lb, &p)
		s.holdNetwork(c, lb)
		out.SecurityGroups = lb.SecurityGroups
	})
}

// setSecurityGroups gives lb the groups of p or, if p has none, the default one.
func (s *Service) setSecurityGroups(c *call.Context, lb *loadBalancer, p *network.Placement) {
	if len(p.Groups) > max(maxSecurityGroups, len(lb.SecurityGroups)) {
		c.Refuse(tooManyGroups)
	}
	if i := slices.IndexFunc(p.MissingGroups, isMalformedGroupID); i >= 0 {
		c.Refuse(malformedGroup, p.MissingGroups[i])
	}
	if unknown := slices.DeleteFunc(slices.Clone(p.MissingGroups), isMalformedGroupID); len(unknown) > 0 {
		c.Refuse(groupNotFound, unknown[0])
	}
	if foreign, ok := p.ForeignGroup(); ok {
		c.Refuse(foreignGroup, foreign.ID, p.VPC.ID)
	}
	if c.Err() != nil {
		return // a default group made in an upstream emulator would outlive the refusal
	}
	groups := p.Groups
	if len(groups) == 0 {
		groups = append(groups, s.defaultGroup(c, p.VPC))
	}
	lb.SecurityGroups = list.Map(groups, func(g network.SecurityGroup) string { return g.ID })
	lb.SourceGroupName, lb.SourceGroupOwner = groups[0].Name, groups[0].Owner
}

func isMalformedGroupID(groupID string) bool {
	return !strings.HasPrefix(groupID, "sg-")
}

// defaultGroup returns the VPC's own default group, except in the default VPC, where ELB keeps one for itself.
func (s *Service) defaultGroup(c *call.Context, vpc network.VPC) network.SecurityGroup {
	if !vpc.Default {
		return s.Network.NamedSecurityGroup(c, vpc.ID, "default", "default VPC security group")
	}
	h := id.StableHex(32, c.Account, c.Region, "default_elb")
	uuid := strings.Join([]string{h[:8], h[8:12], h[12:16], h[16:20], h[20:]}, "-")
	return s.Network.NamedSecurityGroup(c, vpc.ID, "default_elb_"+uuid,
		"ELB created security group used when no security group is specified during ELB creation")
}
