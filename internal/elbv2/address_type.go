package elbv2

import (
	"slices"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	addressTypeScope = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.address-type", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "The specified IP address type is not supported on load balancers with type '%s'.",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/elbv2/pf-elbv2-lb-dualstack-no-public-ipv4-alb-only/meta.yaml",
	})
	noIPv6Block = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.ipv6-subnets", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "You must specify subnets with an associated IPv6 CIDR block.",
		Source:  "https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/4852",
	})
	sourceNATType = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.source-nat-type", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "'EnablePrefixForIpv6SourceNat' can only be specified for LoadBalancer type 'network'.",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/elbv2/pf-elbv2-lb-source-nat-prefix-nlb-only/meta.yaml",
	})
	sourceNATWithoutIPv6 = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.source-nat-dualstack", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "'EnablePrefixForIpv6SourceNat' can only be specified when using IpAddressType 'dualstack'.",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-lb-source-nat-prefix-requires-dualstack/meta.yaml",
	})
)

func (lb *loadBalancer) isDualStack() bool {
	return lb.IPAddressType != api.IpAddressTypeIpv4
}

func (s *Service) SetIpAddressType(c *call.Context, in *api.SetIpAddressTypeInput) (*api.SetIpAddressTypeOutput, error) {
	var out api.SetIpAddressTypeOutput
	return &out, loadBalancers.Update(c, in.LoadBalancerArn, func(lb *loadBalancer) {
		if in.IpAddressType == api.IpAddressTypeIpv4 && lb.isDualStack() {
			lb.SourceNAT = false
			lb.Zones = list.Map(lb.Zones, func(z zone) zone {
				z.IPv6Address, z.SourceNATPrefix = "", ""
				return z
			})
		}
		lb.changeAddressType(c, in.IpAddressType)
		subnetIDs := list.Map(lb.Zones, func(z zone) string { return z.SubnetID })
		lb.checkIPv6Blocks(c, network.Place(c, s.Network, network.Request{SubnetIDs: subnetIDs, VPCID: lb.VPCID}).Subnets)
		out.IpAddressType = lb.IPAddressType
	})
}

// changeAddressType sets the address type of a load balancer that may have listeners.
func (lb *loadBalancer) changeAddressType(c *call.Context, to api.IpAddressType) {
	before := *lb
	lb.IPAddressType = to
	lb.Attributes = loadBalancerAttributes.carry(&before, lb, lb.Attributes)
	lb.checkAddressType(c)
	for _, l := range lb.listeners(c) {
		l.checkAddressType(c, lb)
	}
	for _, g := range lb.targetGroups(c, "") {
		g.checkAddressType(c, lb)
	}
}

func (lb *loadBalancer) checkAddressType(c *call.Context) {
	if lb.IPAddressType == api.IpAddressTypeDualstackWithoutPublicIpv4 && !lb.isApplication() {
		c.Refuse(addressTypeScope, lb.Type)
	}
	switch {
	case !lb.SourceNAT:
	case !lb.isNetwork():
		c.Refuse(sourceNATType)
	case !lb.isDualStack():
		c.Refuse(sourceNATWithoutIPv6)
	}
}

func (lb *loadBalancer) checkIPv6Blocks(c *call.Context, subnets []network.Subnet) {
	if lb.isDualStack() && slices.ContainsFunc(subnets, func(s network.Subnet) bool { return !s.Trusted && !s.IPv6Block.IsValid() }) {
		c.Refuse(noIPv6Block)
	}
}

func (lb *loadBalancer) describeSourceNAT() api.EnablePrefixForIpv6SourceNatEnum {
	switch {
	case lb.isGateway():
		return ""
	case lb.SourceNAT:
		return api.EnablePrefixForIpv6SourceNatEnumOn
	default:
		return api.EnablePrefixForIpv6SourceNatEnumOff
	}
}
