package pull

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
)

// copyEndpointServices copies those whose load balancers are all copied.
func (n *networkCopier) copyEndpointServices() {
	var out ec2api.DescribeVpcEndpointServiceConfigurationsOutput
	n.read(&ec2api.DescribeVpcEndpointServiceConfigurationsInput{MaxResults: new(ec2Page)}, &out)
	for _, s := range out.ServiceConfigurations {
		id, arns := opt.Value(s.ServiceId), slices.Concat(s.NetworkLoadBalancerArns, s.GatewayLoadBalancerArns)
		switch copied := list.Count(arns, func(arn string) bool { return n.named.balancers[arn] }); {
		case copied == 0 || !isSettling(strings.ToLower(string(s.ServiceState))):
			continue
		case copied < len(arns):
			n.leaveOut("The endpoint service %s, which also offers a load balancer that was not copied.", id)
			continue
		}
		in := &ec2api.CreateVpcEndpointServiceConfigurationInput{
			NetworkLoadBalancerArns: sortedTexts(s.NetworkLoadBalancerArns),
			GatewayLoadBalancerArns: sortedTexts(s.GatewayLoadBalancerArns),
			AcceptanceRequired:      s.AcceptanceRequired, PrivateDnsName: nonEmpty(s.PrivateDnsName),
			TagSpecifications: ec2Tags("vpc-endpoint-service", s.Tags),
		}
		n.alike(s.SupportedIpAddressTypes, &in.SupportedIpAddressTypes)
		for _, r := range s.SupportedRegions {
			if isSettling(strings.ToLower(opt.Value(r.ServiceState))) {
				in.SupportedRegions = append(in.SupportedRegions, opt.Value(r.Region))
			}
		}
		slices.Sort(in.SupportedIpAddressTypes)
		slices.Sort(in.SupportedRegions)
		var assigned map[string]string
		if v := opt.Value(s.PrivateDnsNameConfiguration); opt.Value(v.Name) != "" {
			values := map[string]string{"Name": *v.Name, "Value": opt.Value(v.Value), "State": string(v.State)}
			assigned = withPrefixed(nil, "PrivateDnsNameConfiguration", values)
		}
		n.create(servicesPart, id, in, assigned)
		n.copyServicePermissions(id)
	}
}

func (n *networkCopier) copyServicePermissions(id string) {
	var out ec2api.DescribeVpcEndpointServicePermissionsOutput
	if !n.read(&ec2api.DescribeVpcEndpointServicePermissionsInput{ServiceId: id, MaxResults: new(ec2Page)}, &out) {
		n.leaveOut("The allowed principals of %s, which could not be read.", id)
	}
	var principals set
	for _, p := range out.AllowedPrincipals {
		principals.add(opt.Value(p.Principal))
	}
	if len(principals) > 0 {
		n.change(servicesPart, id, &ec2api.ModifyVpcEndpointServicePermissionsInput{ServiceId: id, AddAllowedPrincipals: principals.sorted()})
	}
}

func (n *networkCopier) copyEndpoints() {
	var out ec2api.DescribeVpcEndpointsOutput
	n.read(&ec2api.DescribeVpcEndpointsInput{MaxResults: new(ec2Page)}, &out)
	for _, e := range out.VpcEndpoints {
		id, assigned := opt.Value(e.VpcEndpointId), map[string]string{"CreationTimestamp": timeText(e.CreationTimestamp)}
		n.heldElsewhere.add(e.NetworkInterfaceIds...)
		// The model has these states with a capital, and EC2 without.
		states := map[string]string{
			"available": "available", "pending": "available", "pendingacceptance": "pendingAcceptance", "rejected": "rejected",
		}
		switch assigned["State"] = states[strings.ToLower(string(e.State))]; {
		case assigned["State"] == "" || !n.covers(e.VpcId):
			continue
		case e.VpcEndpointType == ec2api.VpcEndpointTypeResource || e.VpcEndpointType == ec2api.VpcEndpointTypeServiceNetwork:
			n.leaveOut("The endpoint %s, whose type %s fakelb does not emulate.", id, e.VpcEndpointType)
			continue
		}
		for i, entry := range e.DnsEntries {
			values := map[string]string{"DnsName": opt.Value(entry.DnsName), "HostedZoneId": opt.Value(entry.HostedZoneId)}
			withPrefixed(assigned, "DnsEntries."+strconv.Itoa(i), values)
		}
		in, part := n.endpointInput(e, assigned), endpointsPart
		if name := opt.Value(e.ServiceName); n.copied[name[strings.LastIndex(name, ".")+1:]] {
			n.ownEndpoints.add(id)
			part = ownEndpointsPart
		}
		n.create(part, id, in, assigned)
	}
}

// endpointInput also adds the IDs of the endpoint's interfaces to assigned.
func (n *networkCopier) endpointInput(e ec2api.VpcEndpoint, assigned map[string]string) *ec2api.CreateVpcEndpointInput {
	in := &ec2api.CreateVpcEndpointInput{
		VpcId: opt.Value(e.VpcId), VpcEndpointType: e.VpcEndpointType, ServiceName: e.ServiceName, IpAddressType: e.IpAddressType,
		ServiceRegion: textUnless(e.ServiceRegion, n.region), PolicyDocument: nonEmpty(e.PolicyDocument),
		PrivateDnsEnabled: flagUnless(e.PrivateDnsEnabled, false), DnsOptions: (*ec2api.DnsOptionsSpecification)(e.DnsOptions),
		SubnetIds: sortedTexts(e.SubnetIds), TagSpecifications: ec2Tags("vpc-endpoint", e.Tags),
	}
	for _, id := range sortedTexts(e.RouteTableIds) {
		if n.copied[id] {
			in.RouteTableIds = append(in.RouteTableIds, id)
		}
	}
	for _, g := range e.Groups {
		in.SecurityGroupIds = append(in.SecurityGroupIds, opt.Value(g.GroupId))
	}
	slices.Sort(in.SecurityGroupIds)
	for _, id := range sortedTexts(e.NetworkInterfaceIds) {
		if held := n.interfaces[id]; held != nil && held.SubnetId != nil {
			pin := ec2api.SubnetConfiguration{SubnetId: held.SubnetId, Ipv4: nonEmpty(held.PrivateIpAddress)}
			if len(held.Ipv6Addresses) > 0 {
				pin.Ipv6 = held.Ipv6Addresses[0].Ipv6Address
			}
			in.SubnetConfigurations = append(in.SubnetConfigurations, pin)
			withPrefixed(assigned, *held.SubnetId, map[string]string{"NetworkInterfaceId": id})
		}
	}
	return in
}
