package elbv2

import (
	"cmp"
	"encoding/binary"
	"net/netip"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const sourceNATBits = 80

var (
	elasticIPType = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.elastic-ip-type", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Quoted,
		Message: "Elastic IPs are not supported for load balancers with type '%s'",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/elbv2/pf-elbv2-lb-eip-nlb-only/meta.yaml",
	})
	elasticIPScheme = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.elastic-ip-scheme", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Observed,
		Message: "Elastic IPs are not supported for load balancers with scheme 'internal'",
		Source:  "https://github.com/terraform-aws-modules/terraform-aws-alb/issues/285",
	})
	allocationNotFound = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.elastic-ip-not-found", Code: api.ErrAllocationIdNotFound, Evidence: rule.Quoted,
		Message: "The allocation ID '%s' does not exist",
		Inputs:  []string{"SubnetMappings.AllocationId"},
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/5ac4052f/rules/elbv2/pf-elbv2-lb-eip-with-private-ipv4/meta.yaml",
	})
	allocationInUse = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.elastic-ip-in-use", Code: api.ErrResourceInUse, Evidence: rule.Observed,
		Message: "The allocation IDs are not available for use",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/15031",
	})
	privateAddressScope = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.private-address-scheme", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "You can only specify private IPv4 addresses for Network Load Balancers with scheme 'internal'.",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/5ac4052f/rules/elbv2/pf-elbv2-lb-eip-with-private-ipv4/meta.yaml",
	})
	privateAddressInUse = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.private-address-in-use", Code: api.ErrResourceInUse, Evidence: rule.Unverified,
		Message: "The private IPv4 address '%s' is already in use",
	})
	ipv6AddressScope = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.ipv6-address", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "You can only specify IPv6 addresses for Network Load Balancers.",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_SubnetMapping.html",
	})
	outsideSubnet = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.address-outside-subnet", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "%s address %s does not belong to the cidr block associated with the subnet",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-lb-ipv6-address-internet-facing-only/meta.yaml",
	})
	prefixWithoutNAT = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.source-nat-off", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "'EnablePrefixForIpv6SourceNat' must be set to 'on', before 'SourceNatIpv6Prefix' can be specified.",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/elbv2/pf-elbv2-lb-source-nat-prefix-netmask/meta.yaml",
	})
	prefixInvalid = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.source-nat-prefix", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "'SourceNatIpv6Prefix' value '%s' must be 'auto_assigned' or a /80 prefix from the IPv6 CIDR block of the subnet",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_SubnetMapping.html",
	})
)

// documentationBlock stands in for the IPv6 block of a trusted subnet.
var documentationBlock = netip.MustParsePrefix("2001:db8::/64")

// newZone checks the addresses that a mapping asks for.
func (s *Service) newZone(c *call.Context, lb *loadBalancer, subnet network.Subnet, m api.SubnetMapping) zone {
	z := zone{
		Name: subnet.Zone, SubnetID: subnet.ID, OutpostID: subnet.OutpostID, Trusted: subnet.Trusted,
		AllocationID: opt.Value(m.AllocationId), PrivateAddress: opt.Value(m.PrivateIPv4Address), IPv6Address: opt.Value(m.IPv6Address),
	}
	if z.AllocationID != "" {
		z.PublicAddress = s.elasticIP(c, lb, z.AllocationID)
	}
	if z.PrivateAddress != "" {
		s.checkPrivateAddress(c, lb, subnet, z.PrivateAddress)
	}
	if z.IPv6Address != "" {
		if !lb.isNetwork() { // AWS does not ask for dualstack, whatever its docs say
			c.Refuse(ipv6AddressScope)
		}
		address, err := netip.ParseAddr(z.IPv6Address)
		if err != nil || !address.Is6() || !subnet.Trusted && !subnet.IPv6Block.Contains(address) {
			c.Refuse(outsideSubnet, "IPv6", z.IPv6Address)
		}
	}
	z.SourceNATPrefix = lb.sourceNATPrefix(c, subnet, opt.Value(m.SourceNatIpv6Prefix))
	return z
}

func (s *Service) elasticIP(c *call.Context, lb *loadBalancer, allocationID string) (address string) {
	switch {
	case !lb.isNetwork():
		c.Refuse(elasticIPType, lb.Type)
	case lb.isInternal():
		c.Refuse(elasticIPScheme)
	}
	ip, ok := s.Network.ElasticIP(c, allocationID)
	switch {
	case !ok:
		c.Refuse(allocationNotFound, allocationID)
		return network.PublicAddress(allocationID)
	case ip.UsedBy != "" && ip.UsedBy != lb.ARN:
		c.Refuse(allocationInUse)
	}
	return ip.Address
}

func (lb *loadBalancer) checkElasticIPsDiffer(c *call.Context) {
	allocations := list.Map(lb.Zones, func(z zone) string { return z.AllocationID })
	if _, ok := list.Repeated(slices.DeleteFunc(allocations, func(id string) bool { return id == "" })); ok {
		c.Refuse(allocationInUse)
	}
}

func (s *Service) checkPrivateAddress(c *call.Context, lb *loadBalancer, subnet network.Subnet, text string) {
	if !lb.isNetwork() || !lb.isInternal() {
		c.Refuse(privateAddressScope)
	}
	address, err := netip.ParseAddr(text)
	if err != nil || !address.Is4() || !subnet.Trusted && !subnet.IPv4Block.Contains(address) {
		c.Refuse(outsideSubnet, "IPv4", text)
		return
	}
	if holder, held := s.Network.HolderOf(c, lb.VPCID, address); held && holder != lb.ARN && !subnet.Trusted {
		c.Refuse(privateAddressInUse, text)
	}
}

// sourceNATPrefix returns the prefix that was sent or, for "auto_assigned" and for none, the one that lb has or gets.
func (lb *loadBalancer) sourceNATPrefix(c *call.Context, subnet network.Subnet, sent string) string {
	if !lb.SourceNAT {
		if sent == "" {
			return ""
		}
		c.Refuse(prefixWithoutNAT)
	}
	if sent != "" && sent != "auto_assigned" {
		prefix, err := netip.ParsePrefix(sent)
		if err != nil || prefix.Bits() != sourceNATBits || !subnet.Trusted && !subnet.IPv6Block.Contains(prefix.Addr()) {
			c.Refuse(prefixInvalid, sent)
		}
		return sent
	}
	for _, z := range lb.Zones {
		if z.SubnetID == subnet.ID && z.SourceNATPrefix != "" {
			return z.SourceNATPrefix
		}
	}
	bytes := cmp.Or(subnet.IPv6Block, documentationBlock).Addr().As16()
	binary.BigEndian.PutUint16(bytes[8:], uint16(id.StableNumber(lb.ARN, subnet.ID))) // the 16 bits from /64 to /80
	return netip.PrefixFrom(netip.AddrFrom16(bytes), sourceNATBits).String()
}
