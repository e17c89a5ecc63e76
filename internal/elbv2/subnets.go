package elbv2

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	subnetsAndMappings = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.subnets-and-mappings", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "You can specify either subnets or subnet mappings, not both",
		Source:  "https://github.com/boto/boto3/issues/1325",
	})
	tooFewZones = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.two-subnets", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "At least two subnets in two different Availability Zones must be specified",
		Source:  "https://github.com/kasmtech/terraform/issues/5",
	})
	noSubnets = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.subnet-required", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "At least one subnet must be specified",
		Source:  "https://github.com/ansible/ansible/pull/42060",
	})
	subnetNotFound = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.subnet-not-found", Code: api.ErrSubnetNotFound, Evidence: rule.Documented,
		Message: "The subnet ID '%s' is not valid",
		Inputs:  []string{"Subnets,SubnetMappings.SubnetId"},
		Source:  "https://github.com/mozilla/fxa-dev/issues/449",
	})
	sharedZone = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.subnets-in-one-zone", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Observed,
		Message: "A load balancer cannot be attached to multiple subnets in the same Availability Zone",
		Source:  "https://github.com/robertdebock/terraform-aws-vault/issues/5",
	})
	foreignSubnet = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.subnet-vpc", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Unverified,
		Message: "Subnet '%s' is not in VPC '%s'. All subnets must belong to the same VPC",
	})
	crowdedSubnet = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.subnet-size", Code: api.ErrInvalidSubnet, Evidence: rule.Observed,
		Message: "Not enough IP space available in %s. ELB requires at least 8 free IP addresses in each subnet.",
		Inputs:  []string{"Subnets,SubnetMappings.SubnetId"},
		Source:  "https://github.com/aws/aws-rfdk/pull/621",
	})
	noInternetGateway = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.internet-gateway", Code: api.ErrInvalidSubnet, Evidence: rule.Observed,
		Message: "VPC %s has no internet gateway",
		Source:  "https://github.com/openshift/installer/issues/1110",
	})
	subnetSwapped = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.subnet-swap", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Quoted,
		Message: "You cannot specify an additional subnet from an Availability Zone that is already associated with the load balancer. " +
			"The Availability Zone '%s' corresponding to the new subnet '%s' is already associated with the load balancer.",
		Source: "https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/4171",
	})
	gatewaySubnetDropped = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.gateway-subnets", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Documented,
		Message: "You cannot remove or change subnet '%s' of a Gateway Load Balancer",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_SetSubnets.html",
	})
)

// zone is a load balancer's presence in one subnet. It has only the addresses that the user chose.
type zone struct {
	Name     string `json:"name"`
	SubnetID string `json:"subnet_id"`
	OutpostID string `json:"outpost_id,omitzero"`
	// Trusted is true of a subnet that was never seen, whose zone and VPC are therefore made up.
	Trusted bool `json:"trusted,omitzero"`

	AllocationID    string `json:"allocation_id,omitzero"`
	PublicAddress   string `json:"public_address,omitzero"`
	PrivateAddress  string `json:"private_address,omitzero"`
	IPv6Address     string `json:"ipv6_address,omitzero"`
	SourceNATPrefix string `json:"source_nat_prefix,omitzero"`
}

// serves reports whether lb may be in a zone.
func (lb *loadBalancer) serves(zoneName string) bool {
	return slices.ContainsFunc(lb.Zones, func(z zone) bool { return z.Trusted || z.Name == zoneName })
}

// isOutside reports whether lb is known to be in another VPC than this.
func (lb *loadBalancer) isOutside(vpcID string) bool {
	return lb.VPCID != vpcID && slices.ContainsFunc(lb.Zones, func(z zone) bool { return !z.Trusted })
}

func (lb *loadBalancer) zonesBySubnet() map[string]string {
	names := make(map[string]string, len(lb.Zones))
	for _, z := range lb.Zones {
		names[z.SubnetID] = z.Name
	}
	return names
}

func (s *Service) SetSubnets(c *call.Context, in *api.SetSubnetsInput) (*api.SetSubnetsOutput, error) {
	lb, err := loadBalancers.Edit(c, in.LoadBalancerArn)
	if err != nil {
		return nil, err
	}
	before := lb.Zones
	c.Tolerate(lb.checkAddressTypeInUse)
	if in.EnablePrefixForIpv6SourceNat == api.EnablePrefixForIpv6SourceNatEnumOff || in.IpAddressType == api.IpAddressTypeIpv4 {
		lb.SourceNAT = false
	}
	lb.SourceNAT = lb.SourceNAT || in.EnablePrefixForIpv6SourceNat == api.EnablePrefixForIpv6SourceNatEnumOn
	lb.changeAddressType(c, cmp.Or(in.IpAddressType, lb.IPAddressType))
	s.place(c, lb, subnetMappings(c, in.Subnets, in.SubnetMappings), nil)
	lb.checkZoneChanges(c, before)
	s.saveWithNetwork(c, lb)
	if lb.isNetwork() && len(lb.Zones) > len(before) {
		lb.checkInterfaceQuota(c)
	}
	return &api.SetSubnetsOutput{
		AvailabilityZones: lb.describeZones(), IpAddressType: lb.IPAddressType, EnablePrefixForIpv6SourceNat: lb.describeSourceNAT(),
	}, nil
}

func (lb *loadBalancer) checkZoneChanges(c *call.Context, before []zone) {
	known := make(map[string]zone, len(lb.Zones)) // by name; that of a trusted subnet is made up, and proves nothing
	for _, z := range lb.Zones {
		if !z.Trusted {
			known[z.Name] = z
		}
	}
	kept := list.Set(lb.Zones)
	for _, old := range before {
		switch z, ok := known[old.Name]; {
		case kept[old]:
		case lb.isGateway():
			c.Refuse(gatewaySubnetDropped, old.SubnetID)
		case lb.isNetwork() && ok && !old.Trusted && z.SubnetID != old.SubnetID:
			c.Refuse(subnetSwapped, z.Name, z.SubnetID)
		}
	}
}

// subnetMappings returns a request's subnets, in whichever form it gave them. Of two entries for a subnet, the later wins.
func subnetMappings(c *call.Context, subnetIDs []string, mappings []api.SubnetMapping) []api.SubnetMapping {
	if len(subnetIDs) > 0 && len(mappings) > 0 {
		c.Refuse(subnetsAndMappings)
	}
	return append(list.Map(subnetIDs, func(id string) api.SubnetMapping { return api.SubnetMapping{SubnetId: &id} }), mappings...)
}

// place sets the VPC and the zones of lb. Groups matter only in that they may tell the VPC of trusted subnets.
func (s *Service) place(c *call.Context, lb *loadBalancer, mappings []api.SubnetMapping, groupIDs []string) network.Placement {
	bySubnet := make(map[string]api.SubnetMapping, len(mappings))
	subnetIDs := list.Map(mappings, func(m api.SubnetMapping) string { return opt.Value(m.SubnetId) })
	for i, m := range mappings {
		bySubnet[subnetIDs[i]] = m
	}
	held := lb.zonesBySubnet()
	p := network.Place(c, s.Network, network.Request{SubnetIDs: subnetIDs, GroupIDs: groupIDs, VPCID: lb.VPCID, Zones: held})
	lb.checkSubnetCount(c, &p)
	lb.checkSubnets(c, &p, held)

	lb.VPCID = p.VPC.ID
	lb.Zones = list.Map(p.Subnets, func(subnet network.Subnet) zone { return s.newZone(c, lb, subnet, bySubnet[subnet.ID]) })
	slices.SortStableFunc(lb.Zones, func(a, b zone) int { return strings.Compare(a.Name, b.Name) })
	lb.checkElasticIPsDiffer(c)
	return p
}

func (lb *loadBalancer) checkSubnetCount(c *call.Context, p *network.Placement) {
	atEdge := lb.OutpostPool != "" || p.IsAtEdge(c.Region)
	switch count := len(p.Subnets); {
	case lb.isApplication() && count < 2 && !atEdge:
		c.Refuse(tooFewZones)
	case count == 0:
		c.Refuse(noSubnets)
	}
}

func (lb *loadBalancer) checkSubnets(c *call.Context, p *network.Placement, held map[string]string) {
	if len(p.MissingSubnets) > 0 {
		c.Refuse(subnetNotFound, p.MissingSubnets[0])
	}
	if subnet, ok := p.ForeignSubnet(); ok {
		c.Refuse(foreignSubnet, subnet.ID, p.VPC.ID)
	}
	if p.SharesZone() {
		c.Refuse(sharedZone)
	}
	// Only free addresses count: AWS takes a /28, although its guide asks for a /27.
	if subnet, ok := p.CrowdedSubnet(held); ok && (lb.isApplication() || lb.isPublic()) {
		c.Refuse(crowdedSubnet, subnet.ID)
	}
	lb.checkIPv6Blocks(c, p.Subnets)
	if lb.isPublic() && p.LacksInternetGateway() {
		c.Refuse(noInternetGateway, p.VPC.ID)
	}
}

func (lb *loadBalancer) describeZones() []api.AvailabilityZone {
	return list.Map(lb.Zones, func(z zone) api.AvailabilityZone {
		d := api.AvailabilityZone{
ZoneName: &z.Name, SubnetId: &z.SubnetID, OutpostId: opt.NonZero(z.OutpostID), LoadBalancerAddresses: []api.LoadBalancerAddress{},
}
		address := api.LoadBalancerAddress{
			AllocationId: opt.NonZero(z.AllocationID), IpAddress: opt.NonZero(z.PublicAddress),
			PrivateIPv4Address: opt.NonZero(z.PrivateAddress), IPv6Address: opt.NonZero(z.IPv6Address),
		}
		if address != (api.LoadBalancerAddress{}) {
			d.LoadBalancerAddresses = append(d.LoadBalancerAddresses, address)
		}
		if z.SourceNATPrefix != "" {
			d.SourceNatIpv6Prefixes = []string{z.SourceNATPrefix}
		}
		return d
	})
}
