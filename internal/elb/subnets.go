package elb

import (
	"slices"
	"time"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/base/list"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/rule"
)

type subnet struct {
	ID   string `json:"id"`
	Zone string `json:"zone"`
	// Trusted marks a subnet that EC2 does not know, whose Zone may be made up.
	Trusted bool `json:"trusted,omitzero"`
}

var (
	noPlacement = Rules.Add(rule.Rule{
		ID: "elb.load-balancer.subnets-or-zones", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Either AvailabilityZones or SubnetIds must be specified",
		Source:  "https://github.com/kubernetes-sigs/cluster-api-provider-aws/issues/1423",
	})
	subnetsAndZones = Rules.Add(rule.Rule{
		ID: "elb.load-balancer.subnets-and-zones", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Only one of SubnetIds or AvailabilityZones may be specified",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/12635",
	})
	subnetNotFound = Rules.Add(rule.Rule{
		ID: "elb.subnet.not-found", Code: api.ErrSubnetNotFound, Evidence: rule.Documented,
		Message: "The subnet ID '%s' does not exist (Service: AmazonEC2; Status Code: 400; Error Code: InvalidSubnetID.NotFound)",
		Inputs:  []string{"Subnets"},
		Source:  apiReference + "API_CreateLoadBalancer.html",
	})
	foreignSubnet = Rules.Add(rule.Rule{
		ID: "elb.subnet.other-vpc", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Unverified,
		Message: `Subnet "%s" does not belong to VPC "%s"`,
	})
	sharedZone = Rules.Add(rule.Rule{
		ID: "elb.subnet.same-zone", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Observed,
		Message: "ELB cannot be attached to multiple subnets in the same AZ.",
		Source:  "https://github.com/ansible/ansible/issues/8312",
	})
	noInternetGateway = Rules.Add(rule.Rule{
		ID: "elb.subnet.internet-gateway", Code: api.ErrInvalidSubnet, Evidence: rule.Observed,
		Message: "VPC %s has no internet gateway",
		Source:  "https://github.com/giantswarm/aws-operator/pull/1231",
	})
	crowdedSubnet = Rules.Add(rule.Rule{
		ID: "elb.subnet.free-addresses", Code: api.ErrInvalidSubnet, Evidence: rule.Documented,
		Message: "Not enough IP space available in %s. ELB requires at least 8 free IP addresses in each subnet.",
		Inputs:  []string{"Subnets"},
		Source:  userGuide + "elb-backend-instances.md",
	})
	lastSubnet = Rules.Add(rule.Rule{
		ID: "elb.subnet.last", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Observed,
		Message: `Requested configuration change for LoadBalancer "%s" is invalid because you attempted to detach ` +
			"all the subnets for this LoadBalancer and a LoadBalancer cannot be attached to zero subnets in VPC.",
		Source: "https://github.com/hashicorp/terraform/issues/14072",
	})
)

// place gives a new load balancer its VPC, subnets and security groups. Its namesake, if any, is existing.
func (s *Service) place(c *call.Context, lb *loadBalancer, in *api.CreateLoadBalancerInput, existing *loadBalancer) {
	request := network.Request{SubnetIDs: in.Subnets, GroupIDs: in.SecurityGroups, VPCID: lb.VPCID, Zones: map[string]string{}}
	if existing != nil { // a repeated create needs no further addresses
		request.Zones = existing.zonesBySubnet()
	}
	switch hasSubnets, hasZones := len(in.Subnets) > 0, len(in.AvailabilityZones) > 0; {
	case hasSubnets && hasZones:
		c.Refuse(subnetsAndZones) // if it is off, the subnets decide the zones
	case hasZones:
		vpc, ok := s.Network.DefaultVPC(c)
		if !ok {
			c.Refuse(noDefaultVPC)
		}
		request.VPCID, request.SubnetIDs = vpc.ID, s.subnetsFor(c, vpc, in.AvailabilityZones, request.Zones)
	case !hasSubnets:
		c.Refuse(noPlacement)
	}

	p := network.Place(c, s.Network, request)
	lb.VPCID = p.VPC.ID
	lb.setSubnets(c, &p, request.Zones)
	if lb.Scheme != internal && p.LacksInternetGateway() {
		c.Refuse(noInternetGateway, lb.VPCID)
	}
	s.setSecurityGroups(c, lb, &p)
}

// setSubnets puts lb in the subnets of p. Those that are keys of settled need neither to exist nor to have room.
func (lb *loadBalancer) setSubnets(c *call.Context, p *network.Placement, settled map[string]string) {
	if i := slices.IndexFunc(p.MissingSubnets, func(id string) bool { return settled[id] == "" }); i >= 0 {
		c.Refuse(subnetNotFound, p.MissingSubnets[i])
	}
	if foreign, ok := p.ForeignSubnet(); ok {
		c.Refuse(foreignSubnet, foreign.ID, p.VPC.ID)
	}
	if p.SharesZone() {
		c.Refuse(sharedZone)
	}
	if crowded, ok := p.CrowdedSubnet(settled); ok {
		c.Refuse(crowdedSubnet, crowded.ID)
	}
	lb.Subnets = list.Map(p.Subnets, func(s network.Subnet) subnet { return subnet{ID: s.ID, Zone: s.Zone, Trusted: s.Trusted} })
}

func (s *Service) AttachLoadBalancerToSubnets(
	c *call.Context, in *api.AttachLoadBalancerToSubnetsInput,
) (*api.AttachLoadBalancerToSubnetsOutput, error) {
	var out api.AttachLoadBalancerToSubnetsOutput
	return &out, loadBalancers.Update(c, in.LoadBalancerName, func(lb *loadBalancer) {
		s.attach(c, lb, in.Subnets, lb.zonesBySubnet())
		out.Subnets = lb.subnetIDs()
	})
}

// attach adds subnets to lb. Settled has the zones of those that it has already, and of stand-ins.
func (s *Service) attach(c *call.Context, lb *loadBalancer, subnetIDs []string, settled map[string]string) {
	p := network.Place(c, s.Network, network.Request{SubnetIDs: append(lb.subnetIDs(), subnetIDs...), VPCID: lb.VPCID, Zones: settled})
	lb.setSubnets(c, &p, settled)
	lingering := lb.lingeringZones(c)
	if slices.ContainsFunc(lb.Subnets, func(s subnet) bool { return settled[s.ID] == "" && lingering[s.Zone] }) {
		c.Refuse(sharedZone)
	}
	s.holdNetwork(c, lb)
}

// lingeringZones returns the zones of subnets that were detached so recently that AWS still counts them.
func (lb *loadBalancer) lingeringZones(c *call.Context) map[string]bool {
	attached, zones := list.Set(lb.subnetIDs()), map[string]bool{}
	for _, past := range lb.lagging(c).Subnets {
		if !attached[past.ID] {
			zones[past.Zone] = true
		}
	}
	return zones
}

func (s *Service) DetachLoadBalancerFromSubnets(
	c *call.Context, in *api.DetachLoadBalancerFromSubnetsInput,
) (*api.DetachLoadBalancerFromSubnetsOutput, error) {
	var out api.DetachLoadBalancerFromSubnetsOutput
	return &out, loadBalancers.Update(c, in.LoadBalancerName, func(lb *loadBalancer) {
		leaving := list.Set(in.Subnets)
		lb.Subnets = slices.DeleteFunc(lb.Subnets, func(s subnet) bool { return leaving[s.ID] })
		if len(lb.Subnets) == 0 {
			c.Refuse(lastSubnet, lb.Name)
		}
		s.holdNetwork(c, lb)
		out.Subnets = lb.subnetIDs()
	})
}

// attachTakes holds whatever the timing, since Ansible waits to see a new load balancer's interfaces available.
const attachTakes = 30 * time.Second

// holdNetwork brings the load balancer's network interfaces in line with its subnets and security groups.
func (s *Service) holdNetwork(c *call.Context, lb *loadBalancer) {
	if c.Err() != nil {
		return
	}
	takes := attachTakes
	if c.Existing() {
		takes = 0
	}
	s.Network.Hold(c, network.Holding{
		Holder: lb.arn(c), Description: "ELB " + lb.Name, Requester: "amazon-elb", InterfaceType: "interface",
		VPCID: lb.VPCID, SecurityGroups: lb.SecurityGroups, Public: lb.Scheme != internal, AttachTakes: takes,
		Interfaces: list.Map(lb.Subnets, func(s subnet) network.Interface { return network.Interface{SubnetID: s.ID, Zone: s.Zone} }),
	})
}

func (lb *loadBalancer) subnetIDs() []string {
	return list.Map(lb.Subnets, func(s subnet) string { return s.ID })
}

func (lb *loadBalancer) zonesBySubnet() map[string]string {
	zones := make(map[string]string, len(lb.Subnets))
	for _, s := range lb.Subnets {
		zones[s.ID] = s.Zone
	}
	return zones
}
