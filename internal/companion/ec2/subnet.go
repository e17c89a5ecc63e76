package ec2

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// AWS keeps the first four addresses of a subnet, and the last.
const reservedAtStart, reservedAddresses = 4, 5

var subnets = newTable[subnet]("subnet",
	naming{
		resourceType: "subnet", noun: "subnet", prefix: "subnet-", notFoundCode: "InvalidSubnetID.NotFound", trustable: true,
		quotedIn: recordings + "test_ecs_service_subnet",
	},
	filters{
		"subnet-id": "SubnetId", "subnet-arn": "SubnetArn", "vpc-id": "VpcId", "vpcId": "VpcId", "state": "State", "owner-id": "OwnerId",
		"availability-zone": "AvailabilityZone", "availabilityZone": "AvailabilityZone",
		"availability-zone-id": "AvailabilityZoneId", "availabilityZoneId": "AvailabilityZoneId",
		"cidr-block": "CidrBlock", "cidrBlock": "CidrBlock", "cidr": "CidrBlock",
		"default-for-az": "DefaultForAz", "defaultForAz": "DefaultForAz", "map-public-ip-on-launch": "MapPublicIpOnLaunch",
		"available-ip-address-count": "AvailableIpAddressCount", "ipv6-native": "Ipv6Native", "enable-dns64": "EnableDns64",
		"ipv6-cidr-block-association.association-id":  "Ipv6CidrBlockAssociationSet.AssociationId",
		"ipv6-cidr-block-association.ipv6-cidr-block": "Ipv6CidrBlockAssociationSet.Ipv6CidrBlock",
		"ipv6-cidr-block-association.state":           "Ipv6CidrBlockAssociationSet.Ipv6CidrBlockState.State",
	}.prefixed("private-dns-name-options-on-launch.", "PrivateDnsNameOptionsOnLaunch", hostnameFilters()).
		and("OutpostArn", "outpost-arn").and(matchesNothing, "customer-owned-ipv4-pool", "enable-lni-at-device-index").
		and(alwaysFalse, "map-customer-owned-ip-on-launch"))

var (
	subnetRange = Rules.Add(rule.Rule{
		ID: "ec2.subnet.range", Code: "InvalidSubnet.Range", Evidence: rule.Observed,
		Message: "The CIDR '%s' is invalid.",
		Source:  "https://github.com/pulumi/pulumi-awsx/issues/111",
	})
	subnetConflict = Rules.Add(rule.Rule{
		ID: "ec2.subnet.conflict", Code: "InvalidSubnet.Conflict", Evidence: rule.Observed,
		Message: "The CIDR '%s' conflicts with another subnet",
		Source:  "https://github.com/hashicorp/terraform/issues/33470",
	})
	noSubnetBlock = Rules.AddFixed(rule.Rule{
		ID: "ec2.subnet.block-not-found", Code: "InvalidSubnetCidrBlockAssociationID.NotFound", Evidence: rule.Unverified,
		Message: "The subnet CIDR block association ID '%s' does not exist",
	})
	nativeWithoutIPv6 = Rules.AddFixed(rule.Rule{
		ID: "ec2.subnet.ipv6-native-block", Code: awserr.MissingParameter, Evidence: rule.Observed,
		Message: "Either 'ipv6CidrBlock' or 'ipv6IpamPoolId' should be provided.",
		Source:  verifiedTests + "test_subnets.py",
	})
	nativeWithIPv4 = Rules.Add(rule.Rule{
		ID: "ec2.subnet.ipv6-native", Code: "InvalidParameterCombination", Evidence: rule.Observed,
		Message: "When specifying ipv4 parameters, cidrBlock or ipv4IpamPoolId, you cannot set ipv6Native to true.",
		Source:  verifiedTests + "test_subnets.py",
	})
)

type subnet struct {
	ID      string `json:"id"`
	VPCID   string `json:"vpc_id"`
	Zone    string `json:"zone"`
	Default bool   `json:"default,omitzero"`

	IPv4Block netip.Prefix `json:"ipv4_block,omitzero"`
	IPv6Block block        `json:"ipv6_block,omitzero"`
	// NetworkACLID is empty while the subnet has its VPC's default ACL.
	NetworkACLID string `json:"network_acl_id,omitzero"`
	// ACLAssociationID is empty unless a fixture chose it.
	ACLAssociationID string `json:"acl_association_id,omitzero"`
	OutpostARN       string `json:"outpost_arn,omitzero"`

	MapPublicIP  bool             `json:"map_public_ip,omitzero"`
	AssignIPv6   bool             `json:"assign_ipv6,omitzero"`
	DNS64        bool             `json:"dns64,omitzero"`
	ARecord      bool             `json:"a_record,omitzero"`
	AAAARecord   bool             `json:"aaaa_record,omitzero"`
	HostnameType api.HostnameType `json:"hostname_type,omitzero"`
}

func (s *subnet) id() string { return s.ID }

func (s *subnet) keys() keys {
	return keys{
		"subnet-id": {s.ID}, "vpc-id": {s.VPCID}, "ipv6-cidr-block-association.association-id": {s.IPv6Block.AssociationID},
		"acl": {s.NetworkACLID}, "acl-association": {s.aclAssociationID()},
	}
}

func (*Service) CreateSubnet(c *call.Context, in *api.CreateSubnetInput) (*api.CreateSubnetOutput, error) {
	v, err := vpcs.Find(c, in.VpcId)
	if err != nil {
		return nil, err
	}
	admitZone(c, opt.Value(in.AvailabilityZone))
	s := &subnet{
		ID: subnets.claimID(c), VPCID: v.ID, Zone: chooseZone(c, opt.Value(in.AvailabilityZone), opt.Value(in.AvailabilityZoneId)),
		OutpostARN: opt.Value(in.OutpostArn),
	}
	if s.OutpostARN != "" && s.outpostID() == "" {
		c.Refuse(invalidValue, s.OutpostARN, "outpostArn", "Expected: the ARN of an Outpost.")
	}
	s.takeAssigned(c, v)
	switch native := opt.Value(in.Ipv6Native); {
	case native && in.Ipv6CidrBlock == nil:
		return nil, c.Refuse(nativeWithoutIPv6)
	case native && in.CidrBlock != nil:
		c.Refuse(nativeWithIPv4) // with that rule off, the IPv4 block wins
	case native:
		s.AssignIPv6, s.AAAARecord, s.HostnameType = true, true, api.HostnameTypeResourceName
	case in.CidrBlock == nil:
		return nil, c.Refuse(missingParameter, "cidrBlock")
	}
	if in.CidrBlock != nil {
		s.IPv4Block = parseCIDR(c, "cidrBlock", *in.CidrBlock, false)
		checkSubnetBlock(c, v, s.IPv4Block, hasIPv4Size(s.IPv4Block))
	}
	if in.Ipv6CidrBlock != nil {
		s.setIPv6Block(c, v, *in.Ipv6CidrBlock, c.TakeAssigned("Ipv6CidrBlockAssociationId"))
	}
	subnets.create(c, s, in.TagSpecifications)
	return &api.CreateSubnetOutput{Subnet: new(s.describe(c))}, nil
}

// takeAssigned gives a new subnet what a fixture assigns to it.
func (s *subnet) takeAssigned(c *call.Context, v *vpc) {
	if s.Default = assignedFlag(c, "DefaultForAz"); s.Default {
		s.MapPublicIP = true
		if !v.Default || slices.ContainsFunc(subnets.where(c, "vpc-id", v.ID), func(o *subnet) bool { return o.Default && o.Zone == s.Zone }) {
			c.RejectAssigned("DefaultForAz", "true", "is for one subnet in each zone of the default VPC")
		}
	}
	if id := c.TakeAssigned("NetworkAclId"); id != "" {
		if a, ok := networkACLs.Lookup(c, id); ok && a.VPCID == v.ID {
			s.NetworkACLID = a.reference(s)
		} else {
			c.RejectAssigned("NetworkAclId", id, "is not a network ACL of the VPC")
		}
	}
	s.assignACLAssociationID(c, c.TakeAssigned("NetworkAclAssociationId"))
}

func (s *subnet) outpostID() string {
	_, id, _ := strings.Cut(s.OutpostARN, ":outpost/")
	return id
}

func (*Service) DeleteSubnet(c *call.Context, in *api.DeleteSubnetInput) (*api.DeleteSubnetOutput, error) {
	if t, ok := routeTables.first(c, "association.subnet-id", in.SubnetId); ok {
		t.dissociate(c, func(a routeAssociation) bool { return a.SubnetID == in.SubnetId })
	}
	return &api.DeleteSubnetOutput{}, subnets.Delete(c, in.SubnetId, func(s *subnet) {
		interfaces.Remove(c, slices.DeleteFunc(interfaces.where(c, "subnet-id", s.ID), func(n *networkInterface) bool { return !n.Spare })...)
		subnets.refuseIfUsed(c, s.ID, interfaces.lingers(c, "subnet-id", s.ID))
	})
}

func (*Service) ModifySubnetAttribute(c *call.Context, in *api.ModifySubnetAttributeInput) (*api.ModifySubnetAttributeOutput, error) {
	return &api.ModifySubnetAttributeOutput{}, subnets.Update(c, in.SubnetId, func(s *subnet) {
		assign(&s.MapPublicIP, in.MapPublicIpOnLaunch)
		assign(&s.AssignIPv6, in.AssignIpv6AddressOnCreation)
		assign(&s.DNS64, in.EnableDns64)
		assign(&s.ARecord, in.EnableResourceNameDnsARecordOnLaunch)
		assign(&s.AAAARecord, in.EnableResourceNameDnsAAAARecordOnLaunch)
		s.HostnameType = cmp.Or(in.PrivateDnsHostnameTypeOnLaunch, s.HostnameType)
	})
}

func (*Service) AssociateSubnetCidrBlock(
	c *call.Context, in *api.AssociateSubnetCidrBlockInput,
) (*api.AssociateSubnetCidrBlockOutput, error) {
	out := &api.AssociateSubnetCidrBlockOutput{SubnetId: &in.SubnetId}
	return out, subnets.Update(c, in.SubnetId, func(s *subnet) {
		if s.IPv6Block.CIDR.IsValid() {
			c.Refuse(alreadyAssociated, s.ID, s.IPv6Block.CIDR)
		}
		if v, err := vpcs.Find(c, s.VPCID); err == nil {
			s.setIPv6Block(c, v, opt.Value(in.Ipv6CidrBlock), c.TakeID())
		}
		out.Ipv6CidrBlockAssociation = s.IPv6Block.describeInSubnet(api.SubnetCidrBlockStateCodeAssociated)
	})
}

func (*Service) DisassociateSubnetCidrBlock(
	c *call.Context, in *api.DisassociateSubnetCidrBlockInput,
) (*api.DisassociateSubnetCidrBlockOutput, error) {
	s, ok := subnets.first(c, "ipv6-cidr-block-association.association-id", in.AssociationId)
	if !ok {
		return nil, c.Refuse(noSubnetBlock, in.AssociationId)
	}
	subnets.Change(c, s, func(s *subnet) { s.IPv6Block = block{} })
	return &api.DisassociateSubnetCidrBlockOutput{
		SubnetId: &s.ID, Ipv6CidrBlockAssociation: s.IPv6Block.describeInSubnet(api.SubnetCidrBlockStateCodeDisassociated),
	}, nil
}

// subnetOrTrusted returns a subnet that an interface is to be in. One that is taken on trust has no VPC and no blocks.
func subnetOrTrusted(c *call.Context, id string) *subnet {
	subnets.checkReference(c, id)
	if s, ok := subnets.Get(c.Tx, id); ok {
		return s
	}
	return &subnet{ID: id, Zone: chooseZone(c, "", "")}
}

func (s *subnet) setIPv6Block(c *call.Context, v *vpc, text, associationID string) {
	cidr := parseCIDR(c, "ipv6CidrBlock", text, true)
	checkSubnetBlock(c, v, cidr, cidr.Bits() <= 64 && cidr.Bits()%4 == 0)
	const prefix = "subnet-cidr-assoc-"
	associationID = subnets.freeKey(c, "ipv6-cidr-block-association.association-id", prefix, associationID)
	s.IPv6Block = block{AssociationID: cmp.Or(associationID, newID(prefix)), CIDR: cidr}
}

func checkSubnetBlock(c *call.Context, v *vpc, cidr netip.Prefix, hasValidSize bool) {
	if !hasValidSize || !v.covers(cidr) {
		c.Refuse(subnetRange, cidr)
	}
	if hasSubnetIn(c, v.ID, cidr) {
		c.Refuse(subnetConflict, cidr)
	}
}

func hasSubnetIn(c *call.Context, vpcID string, cidr netip.Prefix) bool {
	for _, s := range subnets.where(c, "vpc-id", vpcID) {
		if cidr.Overlaps(s.IPv4Block) || cidr.Overlaps(s.IPv6Block.CIDR) {
			return true
		}
	}
	return false
}

// capacity is the number of IPv4 addresses that interfaces can have.
func (s *subnet) capacity() int {
	if !s.IPv4Block.IsValid() {
		return 0
	}
	// With ec2.subnet.range off a block has any size, so a huge one offers only what fits the API's count.
	return max(0, 1<<min(32-s.IPv4Block.Bits(), 30)-reservedAddresses)
}

func (s *subnet) freeAddresses(c *call.Context) int {
	taken := interfaces.count(c, "subnet-id", s.ID)
	for _, n := range interfaces.where(c, "secondaries-in", s.ID) {
		taken += len(n.SecondaryAddresses)
	}
	return max(0, s.capacity()-taken)
}

func (*Service) DescribeSubnets(c *call.Context, in *api.DescribeSubnetsInput) (*api.DescribeSubnetsOutput, error) {
	page, next := describe(c, subnets, query{in.SubnetIds, in.Filters, in.MaxResults, in.NextToken}, (*subnet).describe)
	return &api.DescribeSubnetsOutput{Subnets: page, NextToken: next}, nil
}

func (s *subnet) describe(c *call.Context) api.Subnet {
	owner := vpcOwner(c, s.VPCID)
	d := api.Subnet{
		SubnetId: &s.ID, SubnetArn: new(arnOf(c, owner, subnets.resourceType, s.ID)), VpcId: &s.VPCID, OwnerId: &owner,
		State: api.SubnetStateAvailable, OutpostArn: opt.NonZero(s.OutpostARN),
		AvailabilityZone: &s.Zone, AvailabilityZoneId: new(zoneID(c, s.Zone)), DefaultForAz: &s.Default,
		CidrBlock: cidrText(s.IPv4Block), Ipv6Native: new(!s.IPv4Block.IsValid()), AvailableIpAddressCount: new(int32(s.freeAddresses(c))),
		MapPublicIpOnLaunch: &s.MapPublicIP, AssignIpv6AddressOnCreation: &s.AssignIPv6, EnableDns64: &s.DNS64,
		PrivateDnsNameOptionsOnLaunch: &api.PrivateDnsNameOptionsOnLaunch{
			HostnameType:                 cmp.Or(s.HostnameType, api.HostnameTypeIpName),
			EnableResourceNameDnsARecord: &s.ARecord, EnableResourceNameDnsAAAARecord: &s.AAAARecord,
		},
		Ipv6CidrBlockAssociationSet: []api.SubnetIpv6CidrBlockAssociation{}, Tags: describeTags(c, s.ID),
	}
	if s.IPv6Block.CIDR.IsValid() {
		d.Ipv6CidrBlockAssociationSet = append(d.Ipv6CidrBlockAssociationSet,
			*s.IPv6Block.describeInSubnet(api.SubnetCidrBlockStateCodeAssociated))
	}
	return d
}

func (b block) describeInSubnet(code api.SubnetCidrBlockStateCode) *api.SubnetIpv6CidrBlockAssociation {
	return &api.SubnetIpv6CidrBlockAssociation{
		AssociationId: &b.AssociationID, Ipv6CidrBlock: cidrText(b.CIDR), Ipv6CidrBlockState: &api.SubnetCidrBlockState{State: code},
	}
}
