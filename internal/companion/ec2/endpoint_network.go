package ec2

import (
	"cmp"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	sharedZone = Rules.Add(rule.Rule{
		ID: "ec2.vpc-endpoint.shared-zone", Code: "DuplicateSubnetsInSameZone", Evidence: rule.Observed,
		Message: "Found another VPC endpoint subnet in the availability zone of %s. VPC endpoint subnets should be in different " +
			"availability zones supported by the VPC endpoint service.",
		Source: "https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/583",
	})
	zoneNotServed = Rules.Add(rule.Rule{
		ID: "ec2.vpc-endpoint.zone", Code: "InvalidParameter", Evidence: rule.Observed,
		Message: "The VPC endpoint service %s does not support the availability zone of the subnet: %s.",
		Source:  "https://github.com/aws/aws-sdk-go-v2/issues/1024",
	})
)

// route is what a gateway endpoint adds to each of its route tables.
func (e *endpoint) route(c *call.Context) route {
	return route{Destination: awsPrefixListID(c, e.ServiceName), Target: e.ID}
}

func (e *endpoint) changeRouteTables(c *call.Context, add, remove []string) {
	for _, id := range add {
		t, err := routeTables.Find(c, id)
		if err != nil {
			return
		}
		if t.VPCID != e.VPCID {
			c.Refuse(otherNetwork, t.ID, e.VPCID)
		}
		own, routes := e.route(c), t.allRoutes(c)
		if i := indexOfRoute(routes, own.Destination); i >= 0 && routes[i] != own {
			c.Refuse(duplicateRoute, own.Destination)
		}
	}
	e.RouteTableIDs = revised(e.RouteTableIDs, add, remove)
}

func (e *endpoint) interfaces(c *call.Context) []*networkInterface {
	return interfaces.where(c, "holder", e.ID)
}

// changeInterfaces leaves e with one interface in each of its subnets, and gives them all its security groups.
func (e *endpoint) changeInterfaces(c *call.Context, in *api.ModifyVpcEndpointInput) {
	if e.Type == api.VpcEndpointTypeInterface || len(e.GroupIDs)+len(in.AddSecurityGroupIds) > 0 {
		e.GroupIDs = groupsIn(c, e.VPCID, "VPC "+e.VPCID, revised(e.GroupIDs, in.AddSecurityGroupIds, in.RemoveSecurityGroupIds))
		checkTotal(c, "SecurityGroupIds", e.GroupIDs)
	}
	pinned := list.Index(in.SubnetConfigurations, func(s *api.SubnetConfiguration) string { return opt.Value(s.SubnetId) })
	wanted, leaving := slices.Clone(in.AddSubnetIds), list.Set(in.RemoveSubnetIds)
	for _, n := range e.interfaces(c) {
		pin := opt.Value(pinned[n.SubnetID])
		lacks := func(address *string) bool { return address != nil && !slices.Contains(n.addresses(), *address) }
		if leaving[n.SubnetID] || lacks(pin.Ipv4) || lacks(pin.Ipv6) {
			interfaces.Remove(c, n)
		} else if !slices.Equal(n.GroupIDs, e.GroupIDs) {
			interfaces.Change(c, n, func(n *networkInterface) { n.GroupIDs = e.GroupIDs })
		}
	}
	for _, pin := range in.SubnetConfigurations {
		if id := opt.Value(pin.SubnetId); !leaving[id] {
			wanted = append(wanted, id)
		}
	}
	for _, id := range call.UntilRefused(c, list.Distinct(wanted)) {
		e.enter(c, subnetOrTrusted(c, id), opt.Value(pinned[id]))
	}
}

// enter gives e an interface in s, unless it has one there.
func (e *endpoint) enter(c *call.Context, s *subnet, pin api.SubnetConfiguration) {
	held := e.interfaces(c)
	if slices.ContainsFunc(held, func(n *networkInterface) bool { return n.SubnetID == s.ID }) {
		return
	}
	if len(held) == maxLengths["SubnetConfigurations"] {
		c.Refuse(tooLong, "SubnetIds", len(held))
	}
	if s.VPCID != "" {
		e.checkSubnet(c, s, held)
	}
	wanted := interfaceRequest{PrivateIpAddress: pin.Ipv4, Ipv6AddressCount: new(int32(0))}
	if opt.Value(pin.Ipv6) != "" {
		wanted.Ipv6Addresses = []api.InstanceIpv6Address{{Ipv6Address: pin.Ipv6}}
	} else if e.AddressType != api.IpAddressTypeIpv4 {
		*wanted.Ipv6AddressCount = 1
	}
	n := s.newInterface(c, wanted)
	n.VPCID, n.Holder, n.Requester, n.GroupIDs = cmp.Or(n.VPCID, e.VPCID), e.ID, "amazon-aws", e.GroupIDs
	n.Type, n.Description = "vpc_endpoint", "VPC Endpoint Interface "+e.ID
	if e.Type == api.VpcEndpointTypeGatewayLoadBalancer {
		n.Type = "gateway_load_balancer_endpoint"
	}
	n.takeAssigned(c, s.ID+".")
	interfaces.Save(c, n)
}

func (e *endpoint) checkSubnet(c *call.Context, s *subnet, held []*networkInterface) {
	if s.VPCID != e.VPCID {
		c.Refuse(otherNetwork, s.ID, e.VPCID)
	}
	if slices.ContainsFunc(held, func(n *networkInterface) bool { return n.Zone == s.Zone && subnets.Has(c, n.SubnetID) }) {
		c.Refuse(sharedZone, s.ID)
	}
	if service, ok := e.service(c); ok {
		if zones, known := service.zones(c); known && !slices.Contains(zones, s.Zone) {
			c.Refuse(zoneNotServed, e.ServiceName, s.ID)
		}
	}
}
