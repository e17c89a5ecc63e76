package pull

import (
	"maps"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

// readSubnets also names the VPC of each subnet that is named.
func (n *networkCopier) readSubnets() []ec2api.Subnet {
	var out ec2api.DescribeSubnetsOutput
	n.read(&ec2api.DescribeSubnetsInput{MaxResults: new(ec2Page)}, &out)
	n.subnets = map[string]*ec2api.Subnet{}
	for i, s := range out.Subnets {
		if n.subnets[opt.Value(s.SubnetId)] = &out.Subnets[i]; n.named.subnets[opt.Value(s.SubnetId)] {
			n.named.vpcs.add(opt.Value(s.VpcId))
		}
	}
	return out.Subnets
}

func (n *networkCopier) copySubnets(subnets []ec2api.Subnet) {
	aclsBySubnet := map[string]map[string]string{}
	for _, acl := range n.acls {
		for _, a := range acl.Associations {
			assigned := map[string]string{"NetworkAclAssociationId": opt.Value(a.NetworkAclAssociationId)}
			if aclsBySubnet[opt.Value(a.SubnetId)] = assigned; !opt.Value(acl.IsDefault) {
				assigned["NetworkAclId"] = opt.Value(acl.NetworkAclId)
			}
		}
	}
	for _, s := range subnets {
		id, assigned := opt.Value(s.SubnetId), map[string]string{}
		if !n.copied[opt.Value(s.VpcId)] {
			continue
		}
		in := &ec2api.CreateSubnetInput{
			VpcId: *s.VpcId, AvailabilityZone: s.AvailabilityZone, CidrBlock: nonEmpty(s.CidrBlock), OutpostArn: nonEmpty(s.OutpostArn),
			TagSpecifications: ec2Tags("subnet", s.Tags),
		}
		for _, b := range s.Ipv6CidrBlockAssociationSet {
			if isSettling(string(opt.Value(b.Ipv6CidrBlockState).State)) && opt.Value(b.Ipv6CidrBlock) != "" {
				in.Ipv6CidrBlock, assigned["Ipv6CidrBlockAssociationId"] = b.Ipv6CidrBlock, opt.Value(b.AssociationId)
			}
		}
		if in.CidrBlock == nil && in.Ipv6CidrBlock == nil {
			n.leaveOut("The subnet %s, which has no block.", id)
			continue
		}
		isDefault := opt.Value(s.DefaultForAz) && *s.VpcId == n.defaultVPC
		if in.Ipv6Native = opt.NonZero(in.CidrBlock == nil); isDefault {
			assigned["DefaultForAz"] = "true"
		}
		maps.Copy(assigned, aclsBySubnet[id])
		n.create(subnetsPart, id, in, assigned)
		n.copySubnetAttributes(s, isDefault, in.CidrBlock == nil)
	}
}

func (n *networkCopier) copySubnetAttributes(s ec2api.Subnet, isDefault, isIPv6Only bool) {
	names := opt.Value(s.PrivateDnsNameOptionsOnLaunch)
	in := ec2api.ModifySubnetAttributeInput{
		SubnetId: *s.SubnetId, MapPublicIpOnLaunch: attributeUnless(s.MapPublicIpOnLaunch, isDefault),
		AssignIpv6AddressOnCreation:             attributeUnless(s.AssignIpv6AddressOnCreation, isIPv6Only),
		EnableDns64:                             attributeUnless(s.EnableDns64, false),
		EnableResourceNameDnsARecordOnLaunch:    attributeUnless(names.EnableResourceNameDnsARecord, false),
		EnableResourceNameDnsAAAARecordOnLaunch: attributeUnless(names.EnableResourceNameDnsAAAARecord, isIPv6Only),
	}
	if (names.HostnameType == ec2api.HostnameTypeResourceName) != isIPv6Only {
		in.PrivateDnsHostnameTypeOnLaunch = names.HostnameType
	}
	if in != (ec2api.ModifySubnetAttributeInput{SubnetId: in.SubnetId}) {
		n.change(subnetsPart, in.SubnetId, &in)
	}
}
