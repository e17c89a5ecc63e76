package pull

import (
	"maps"
	"slices"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

// copyZones names the zones with their IDs, which differ from account to account.
func (n *networkCopier) copyZones(subnets []ec2api.Subnet) {
	var out ec2api.DescribeAvailabilityZonesOutput
	n.read(&ec2api.DescribeAvailabilityZonesInput{}, &out)
	groups := map[string]map[string]string{}
	add := func(name, id *string) {
		if group := regions.ClassOf(n.region, opt.Value(name)).Group; group != "" && opt.Value(id) != "" {
			if groups[group] == nil {
				groups[group] = map[string]string{}
			}
			groups[group][*name] = *id
		}
	}
	for _, z := range out.AvailabilityZones {
		add(z.ZoneName, z.ZoneId)
	}
	if len(groups) == 0 { // denied
		for _, s := range subnets {
			add(s.AvailabilityZone, s.AvailabilityZoneId)
		}
	}
	for group, ids := range groups {
		in := &ec2api.ModifyAvailabilityZoneGroupInput{GroupName: group, OptInStatus: ec2api.ModifyAvailabilityZoneOptInStatusOptedIn}
		n.put(zonesPart, group, fixture.Call{Input: in, Assigned: ids})
	}
}

func (n *networkCopier) copyVPCs() {
	var out ec2api.DescribeVpcsOutput
	if !n.read(&ec2api.DescribeVpcsInput{MaxResults: new(ec2Page)}, &out) {
		n.leaveOut("VPCs, which could not be read, with their subnets, route tables and network ACLs. The copy has no default VPC.")
	}
	companions := n.readVPCCompanions()
	optionSets := n.copyDHCPOptions(out.Vpcs)
	for _, v := range out.Vpcs {
		// Another account's default VPC is not this one's.
		isDefault := opt.Value(v.IsDefault) && n.otherOwner(v.OwnerId) == ""
		if !n.covers(v.VpcId) || v.CidrBlock == nil {
			if isDefault {
				n.leaveOut("The default VPC %s, which nothing that was chosen uses. The copy has no default VPC.", opt.Value(v.VpcId))
			}
			continue
		}
		id, assigned := opt.Value(v.VpcId), map[string]string{"OwnerId": n.otherOwner(v.OwnerId)}
		if maps.Copy(assigned, companions[id]); isDefault {
			assigned["IsDefault"], n.defaultVPC = "true", id
		}
		assigned["CidrBlockAssociationId"] = n.copyBlocks(v)
		in := &ec2api.CreateVpcInput{CidrBlock: v.CidrBlock, TagSpecifications: ec2Tags("vpc", v.Tags)}
		if v.InstanceTenancy != ec2api.TenancyDefault {
			in.InstanceTenancy = v.InstanceTenancy
		}
		n.create(vpcsPart, id, in, assigned)
		n.copied.add(assigned["MainRouteTableId"], assigned["DefaultNetworkAclId"])
		n.copyVPCAttributes(id, isDefault)
		if options := opt.Value(v.DhcpOptionsId); optionSets[options] || options == "default" {
			n.change(vpcsPart, id, &ec2api.AssociateDhcpOptionsInput{VpcId: id, DhcpOptionsId: options})
		}
	}
	if n.defaultVPC == "" {
		n.change(vpcsPart, "", &ec2api.DeleteVpcInput{VpcId: "default"})
	}
}

// readVPCCompanions returns, by VPC, the IDs of its main route table and its default network ACL, as CreateVpc is assigned them.
func (n *networkCopier) readVPCCompanions() map[string]map[string]string {
	var tables ec2api.DescribeRouteTablesOutput
	var acls ec2api.DescribeNetworkAclsOutput
	n.read(&ec2api.DescribeRouteTablesInput{MaxResults: new(ec2ShortPage)}, &tables)
	n.read(&ec2api.DescribeNetworkAclsInput{MaxResults: new(ec2Page)}, &acls)
	n.routeTables, n.acls = tables.RouteTables, acls.NetworkAcls

	companions := map[string]map[string]string{}
	of := func(vpcID *string) map[string]string {
		if companions[opt.Value(vpcID)] == nil {
			companions[opt.Value(vpcID)] = map[string]string{}
		}
		return companions[opt.Value(vpcID)]
	}
	for _, t := range n.routeTables {
		if association := mainAssociation(t); association != "" {
			of(t.VpcId)["MainRouteTableId"], of(t.VpcId)["MainRouteTableAssociationId"] = opt.Value(t.RouteTableId), association
		}
	}
	for _, a := range n.acls {
		if opt.Value(a.IsDefault) {
			of(a.VpcId)["DefaultNetworkAclId"] = opt.Value(a.NetworkAclId)
		}
	}
	return companions
}

// copyBlocks copies all but the primary block, and returns the ID of that one's association.
func (n *networkCopier) copyBlocks(v ec2api.Vpc) (primary string) {
	add := func(id, cidr *string, state *ec2api.VpcCidrBlockState, in *ec2api.AssociateVpcCidrBlockInput, assigned map[string]string) {
		if !isSettling(string(opt.Value(state).State)) || opt.Value(cidr) == "" {
			return
		}
		if n.vpcBlocks.add(opt.Value(v.VpcId) + " " + *cidr); *cidr == *v.CidrBlock {
			primary = opt.Value(id)
			return
		}
		in.VpcId = opt.Value(v.VpcId)
		n.put(blocksPart, in.VpcId+" "+*cidr, fixture.Call{Input: in, ID: opt.Value(id), Assigned: assigned})
	}
	for _, b := range v.CidrBlockAssociationSet {
		add(b.AssociationId, b.CidrBlock, b.CidrBlockState, &ec2api.AssociateVpcCidrBlockInput{CidrBlock: b.CidrBlock}, nil)
	}
	for _, b := range v.Ipv6CidrBlockAssociationSet {
		in := &ec2api.AssociateVpcCidrBlockInput{Ipv6CidrBlockNetworkBorderGroup: textUnless(b.NetworkBorderGroup, n.region)}
		assigned := map[string]string{}
		if in.Ipv6Pool = textUnless(b.Ipv6Pool, "Amazon"); in.Ipv6Pool != nil {
			in.Ipv6CidrBlock = b.Ipv6CidrBlock
		} else {
			in.AmazonProvidedIpv6CidrBlock, assigned["Ipv6CidrBlock"] = new(true), opt.Value(b.Ipv6CidrBlock)
		}
		add(b.AssociationId, b.Ipv6CidrBlock, b.Ipv6CidrBlockState, in, assigned)
	}
	return primary
}

func (n *networkCopier) copyVPCAttributes(id string, isDefault bool) {
	read := func(name ec2api.VpcAttributeName) (out ec2api.DescribeVpcAttributeOutput) {
		if !n.read(&ec2api.DescribeVpcAttributeInput{VpcId: id, Attribute: name}, &out) {
			n.leaveOut("The attributes of %s, which could not be read.", id)
		}
		return out
	}
	support := read(ec2api.VpcAttributeNameEnableDnsSupport).EnableDnsSupport
	hostnames := read(ec2api.VpcAttributeNameEnableDnsHostnames).EnableDnsHostnames
	metrics := read(ec2api.VpcAttributeNameEnableNetworkAddressUsageMetrics).EnableNetworkAddressUsageMetrics
	in := ec2api.ModifyVpcAttributeInput{
		VpcId: id, EnableDnsSupport: attributeUnless(opt.Value(support).Value, true),
		EnableDnsHostnames:               attributeUnless(opt.Value(hostnames).Value, isDefault),
		EnableNetworkAddressUsageMetrics: attributeUnless(opt.Value(metrics).Value, false),
	}
	if in != (ec2api.ModifyVpcAttributeInput{VpcId: id}) {
		n.change(vpcsPart, id, &in)
	}
}

// copyDHCPOptions returns the IDs of the sets that it has copied.
func (n *networkCopier) copyDHCPOptions(vpcs []ec2api.Vpc) (copied set) {
	var used set
	for _, v := range vpcs {
		if n.covers(v.VpcId) {
			used.add(opt.Value(v.DhcpOptionsId))
		}
	}
	var out ec2api.DescribeDhcpOptionsOutput
	n.read(&ec2api.DescribeDhcpOptionsInput{MaxResults: new(ec2Page)}, &out)
	for _, o := range out.DhcpOptions {
		id, values := opt.Value(o.DhcpOptionsId), map[string][]string{}
		if !used[id] && !n.Choice.isEverything() {
			continue
		}
		for _, option := range o.DhcpConfigurations {
			for _, value := range option.Values {
				values[opt.Value(option.Key)] = append(values[opt.Value(option.Key)], opt.Value(value.Value))
			}
		}
		in := &ec2api.CreateDhcpOptionsInput{TagSpecifications: ec2Tags("dhcp-options", o.Tags)}
		for _, key := range slices.Sorted(maps.Keys(values)) {
			in.DhcpConfigurations = append(in.DhcpConfigurations, ec2api.NewDhcpConfiguration{Key: &key, Values: values[key]})
		}
		n.create(dhcpOptionsPart, id, in, map[string]string{"OwnerId": n.otherOwner(o.OwnerId)})
		copied.add(id)
	}
	return copied
}
