package ec2

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var vpcs = newTable[vpc]("VPC",
	naming{
		resourceType: "vpc", noun: "vpc", prefix: "vpc-", notFoundCode: "InvalidVpcID.NotFound", trustable: true,
		quotedIn: "https://github.com/hashicorp/terraform-aws-consul/issues/29",
	},
	filters{
		"vpc-id": "VpcId", "state": "State", "owner-id": "OwnerId", "dhcp-options-id": "DhcpOptionsId",
		"is-default": "IsDefault", "isDefault": "IsDefault", "cidr": "CidrBlock", "cidr-block": "CidrBlock", "cidrBlock": "CidrBlock",
		"cidr-block-association.association-id":       "CidrBlockAssociationSet.AssociationId",
		"cidr-block-association.cidr-block":           "CidrBlockAssociationSet.CidrBlock",
		"cidr-block-association.state":                "CidrBlockAssociationSet.CidrBlockState.State",
		"ipv6-cidr-block-association.association-id":  "Ipv6CidrBlockAssociationSet.AssociationId",
		"ipv6-cidr-block-association.ipv6-cidr-block": "Ipv6CidrBlockAssociationSet.Ipv6CidrBlock",
		"ipv6-cidr-block-association.ipv6-pool":       "Ipv6CidrBlockAssociationSet.Ipv6Pool",
		"ipv6-cidr-block-association.state":           "Ipv6CidrBlockAssociationSet.Ipv6CidrBlockState.State",
	})

var (
	vpcRange = Rules.Add(rule.Rule{
		ID: "ec2.vpc.range", Code: "InvalidVpc.Range", Evidence: rule.Observed,
		Message: "The CIDR '%s' is invalid.",
		Source:  "https://github.com/grycap/im/issues/1011",
	})
	noDefaultVPC = Rules.AddFixed(rule.Rule{
		ID: "ec2.vpc.no-default", Code: "VPCIdNotSpecified", Evidence: rule.Observed,
		Message: "No default VPC for this user",
		Source:  "https://github.com/bentoml/aws-ec2-deploy/issues/31",
	})
	noVPCBlock = Rules.AddFixed(rule.Rule{
		ID: "ec2.vpc.block-not-found", Code: "InvalidVpcCidrBlockAssociationID.NotFound", Evidence: rule.Unverified,
		Message: "The vpc CIDR block association ID '%s' does not exist",
	})
	blockInUse = Rules.Add(rule.Rule{
		ID: "ec2.vpc.block-in-use", Code: "OperationNotPermitted", Evidence: rule.Documented,
		Message: "The vpc CIDR block with association ID %s may not be disassociated. It is the primary block, or has subnets in it.",
		Source:  actions + "DisassociateVpcCidrBlock.html",
	})
)

type vpc struct {
	ID      string `json:"id"`
	Default bool   `json:"default,omitzero"`
	// Blocks starts with the primary one.
	Blocks       []block     `json:"blocks"`
	Tenancy      api.Tenancy `json:"tenancy"`
	DNSSupport   bool        `json:"dns_support,omitzero"`
	DNSHostnames bool        `json:"dns_hostnames,omitzero"`
	UsageMetrics bool        `json:"usage_metrics,omitzero"`
	// DHCPOptionsID is empty while the VPC has the set that it started with.
	DHCPOptionsID string `json:"dhcp_options_id,omitzero"`
	// Owner is set for a VPC that another account shares.
	Owner string `json:"owner,omitzero"`
}

func (v *vpc) id() string { return v.ID }

func (v *vpc) keys() keys {
	return keys{
		"vpc-id": {v.ID}, "is-default": {strconv.FormatBool(v.Default)}, "dhcp-options": {v.DHCPOptionsID},
		"association": list.Map(v.Blocks, func(b block) string { return b.AssociationID }),
	}
}

func defaultVPC(c *call.Context) (*vpc, bool) {
	return vpcs.first(c, "is-default", "true")
}

// vpcOwner returns the account that owns a VPC, and so its subnets, gateways, route tables and network ACLs.
func vpcOwner(c *call.Context, id string) string {
	v, _ := vpcs.Lookup(c, id)
	return cmp.Or(opt.Value(v).Owner, c.Account)
}

func isDefaultVPC(c *call.Context, id string) bool {
	v, ok := vpcs.Lookup(c, id)
	return ok && v.Default
}

// vpcOrDefault returns the ID that a request gives, or else that of the default VPC.
func vpcOrDefault(c *call.Context, vpcID *string) string {
	if opt.Value(vpcID) != "" {
		return *vpcID
	}
	if v, ok := defaultVPC(c); ok {
		return v.ID
	}
	c.Refuse(noDefaultVPC)
	return ""
}

func (*Service) CreateVpc(c *call.Context, in *api.CreateVpcInput) (*api.CreateVpcOutput, error) {
	if in.CidrBlock == nil {
		return nil, c.Refuse(missingParameter, "cidrBlock")
	}
	isDefault := assignedFlag(c, "IsDefault")
	if isDefault {
		makeWayForDefaultVPC(c)
	}
	v := &vpc{
		ID: vpcs.claimID(c), Default: isDefault, Owner: assignedOwner(c), Tenancy: cmp.Or(in.InstanceTenancy, api.TenancyDefault),
		DNSSupport: true, DNSHostnames: isDefault,
	}
	v.addIPv4Block(c, *in.CidrBlock, c.TakeAssigned("CidrBlockAssociationId"))
	v.addIPv6Block(c, &api.AssociateVpcCidrBlockInput{
		AmazonProvidedIpv6CidrBlock: in.AmazonProvidedIpv6CidrBlock, Ipv6CidrBlock: in.Ipv6CidrBlock, Ipv6Pool: in.Ipv6Pool,
		Ipv6CidrBlockNetworkBorderGroup: in.Ipv6CidrBlockNetworkBorderGroup,
	}, c.TakeAssigned("Ipv6CidrBlockAssociationId"))
	vpcs.create(c, v, in.TagSpecifications)
	v.createDefaults(c)
	return &api.CreateVpcOutput{Vpc: new(v.describe(c))}, nil
}

// createDefaults creates what comes with every VPC.
func (v *vpc) createDefaults(c *call.Context) {
	createDefaultGroup(c, v.ID)
	createMainRouteTable(c, v.ID)
	createDefaultACL(c, v.ID)
}

func (*Service) DeleteVpc(c *call.Context, in *api.DeleteVpcInput) (*api.DeleteVpcOutput, error) {
	if c.Fixture != nil && in.VpcId == madeUpDefaultVPC {
		removeMadeUpVPC(c)
		return &api.DeleteVpcOutput{}, nil
	}
	return &api.DeleteVpcOutput{}, vpcs.Delete(c, in.VpcId, func(v *vpc) {
		v.removeDefaults(c)
		vpcs.refuseIfUsed(c, v.ID, v.isUsed(c))
	})
}

// removeDefaults removes the default group, the main route table and the default ACL.
func (v *vpc) removeDefaults(c *call.Context) {
	if g, ok := namedGroup(c, v.ID, defaultGroupName); ok {
		g.remove(c)
	}
	routeTables.Remove(c, slices.DeleteFunc(routeTables.where(c, "vpc-id", v.ID), func(t *routeTable) bool {
		return !slices.ContainsFunc(t.Associations, routeAssociation.isMain)
	})...)
	networkACLs.Remove(c, slices.DeleteFunc(networkACLs.where(c, "vpc-id", v.ID), func(a *networkACL) bool { return !a.Default })...)
}

func (v *vpc) isUsed(c *call.Context) bool {
	inside := []*anyTable{
		groups.anyTable, routeTables.anyTable, networkACLs.anyTable, subnets.anyTable, interfaces.anyTable, endpoints.anyTable,
	}
	attached := []*anyTable{internetGateways.anyTable, egressGateways.anyTable, vpnGateways.anyTable}
	return slices.ContainsFunc(inside, func(t *anyTable) bool { return t.count(c, "vpc-id", v.ID) > 0 }) ||
		slices.ContainsFunc(attached, func(t *anyTable) bool { return t.count(c, "attachment.vpc-id", v.ID) > 0 })
}

// everywhere returns the range of all addresses in each family that a VPC has.
func everywhere(c *call.Context, vpcID string) []string {
	if v, ok := vpcs.Get(c.Tx, vpcID); ok && slices.ContainsFunc(v.Blocks, func(b block) bool { return b.CIDR.Addr().Is6() }) {
		return []string{everyIPv4, everyIPv6}
	}
	return []string{everyIPv4}
}

func (*Service) ModifyVpcAttribute(c *call.Context, in *api.ModifyVpcAttributeInput) (*api.ModifyVpcAttributeOutput, error) {
	return &api.ModifyVpcAttributeOutput{}, vpcs.Update(c, in.VpcId, func(v *vpc) {
		assign(&v.DNSSupport, in.EnableDnsSupport)
		assign(&v.DNSHostnames, in.EnableDnsHostnames)
		assign(&v.UsageMetrics, in.EnableNetworkAddressUsageMetrics)
	})
}

func (*Service) DescribeVpcAttribute(c *call.Context, in *api.DescribeVpcAttributeInput) (*api.DescribeVpcAttributeOutput, error) {
	v, err := vpcs.Find(c, in.VpcId)
	if err != nil {
		return nil, err
	}
	out := &api.DescribeVpcAttributeOutput{VpcId: &v.ID}
	switch in.Attribute {
	case api.VpcAttributeNameEnableDnsSupport:
		out.EnableDnsSupport = flagValue(v.DNSSupport)
	case api.VpcAttributeNameEnableDnsHostnames:
		out.EnableDnsHostnames = flagValue(v.DNSHostnames)
	case api.VpcAttributeNameEnableNetworkAddressUsageMetrics:
		out.EnableNetworkAddressUsageMetrics = flagValue(v.UsageMetrics)
	}
	return out, nil
}

func (*Service) AssociateVpcCidrBlock(c *call.Context, in *api.AssociateVpcCidrBlockInput) (*api.AssociateVpcCidrBlockOutput, error) {
	out := &api.AssociateVpcCidrBlockOutput{VpcId: &in.VpcId}
	return out, vpcs.Update(c, in.VpcId, func(v *vpc) {
		next := len(v.Blocks)
		if in.CidrBlock != nil {
			v.addIPv4Block(c, *in.CidrBlock, c.TakeID())
		} else {
			v.addIPv6Block(c, in, c.TakeID())
		}
		if len(v.Blocks) == next {
			c.Refuse(missingParameter, "cidrBlock")
			return
		}
		out.CidrBlockAssociation, out.Ipv6CidrBlockAssociation = v.Blocks[next].describeInVPC(c, api.VpcCidrBlockStateCodeAssociated)
	})
}

func (*Service) DisassociateVpcCidrBlock(
	c *call.Context, in *api.DisassociateVpcCidrBlockInput,
) (*api.DisassociateVpcCidrBlockOutput, error) {
	v, ok := vpcs.first(c, "association", in.AssociationId)
	if !ok {
		return nil, c.Refuse(noVPCBlock, in.AssociationId)
	}
	i := slices.IndexFunc(v.Blocks, func(b block) bool { return b.AssociationID == in.AssociationId })
	if i == 0 || hasSubnetIn(c, v.ID, v.Blocks[i].CIDR) {
		c.Refuse(blockInUse, in.AssociationId)
	}
	vpcs.Change(c, v, func(v *vpc) { v.Blocks = slices.Delete(v.Blocks, i, i+1) })
	ipv4, ipv6 := v.Blocks[i].describeInVPC(c, api.VpcCidrBlockStateCodeDisassociated)
	return &api.DisassociateVpcCidrBlockOutput{VpcId: &v.ID, CidrBlockAssociation: ipv4, Ipv6CidrBlockAssociation: ipv6}, nil
}

// addBlock makes up the ID of the block's association, unless a fixture has given it one.
func (v *vpc) addBlock(c *call.Context, b block) {
	const prefix = "vpc-cidr-assoc-"
	b.AssociationID = cmp.Or(vpcs.freeKey(c, "association", prefix, b.AssociationID), derivedID(prefix, v.ID, b.CIDR.String()))
	v.Blocks = append(v.Blocks, b)
}

func (v *vpc) addIPv4Block(c *call.Context, text, associationID string) {
	cidr := parseCIDR(c, "cidrBlock", text, false)
	if !hasIPv4Size(cidr) || slices.ContainsFunc(v.ranges(), cidr.Overlaps) {
		c.Refuse(vpcRange, text)
	}
	v.addBlock(c, block{AssociationID: associationID, CIDR: cidr})
}

// addIPv6Block adds the range that a request brings or asks Amazon for, if it does either.
func (v *vpc) addIPv6Block(c *call.Context, in *api.AssociateVpcCidrBlockInput, associationID string) {
	b := block{AssociationID: associationID, BorderGroup: opt.Value(in.Ipv6CidrBlockNetworkBorderGroup)}
	var text string
	switch {
	case in.Ipv6CidrBlock != nil:
		text, b.Pool = *in.Ipv6CidrBlock, opt.Value(in.Ipv6Pool)
	case opt.Value(in.AmazonProvidedIpv6CidrBlock):
		text = cmp.Or(c.TakeAssigned("Ipv6CidrBlock"), "2600:1f18:1"+id.Hex(3)+":"+id.Hex(2)+"00::/56")
	default:
		return
	}
	if b.CIDR = parseCIDR(c, "ipv6CidrBlock", text, true); slices.ContainsFunc(v.ranges(), b.CIDR.Overlaps) {
		c.Refuse(vpcRange, text)
	}
	v.addBlock(c, b)
}

func (v *vpc) ranges() []netip.Prefix {
	return list.Map(v.Blocks, func(b block) netip.Prefix { return b.CIDR })
}

func (v *vpc) covers(cidr netip.Prefix) bool {
	return slices.ContainsFunc(v.Blocks, func(b block) bool { return covers(b.CIDR, cidr) })
}

func (*Service) DescribeVpcs(c *call.Context, in *api.DescribeVpcsInput) (*api.DescribeVpcsOutput, error) {
	page, next := describe(c, vpcs, query{in.VpcIds, in.Filters, in.MaxResults, in.NextToken}, (*vpc).describe)
	return &api.DescribeVpcsOutput{Vpcs: page, NextToken: next}, nil
}

func (v *vpc) describe(c *call.Context) api.Vpc {
	d := api.Vpc{
		VpcId: &v.ID, OwnerId: new(cmp.Or(v.Owner, c.Account)), State: api.VpcStateAvailable, IsDefault: &v.Default, InstanceTenancy: v.Tenancy,
		DhcpOptionsId: new(cmp.Or(v.DHCPOptionsID, regionDHCPOptionsID(c))), Tags: describeTags(c, v.ID),
	}
	for _, b := range v.Blocks {
		if ipv4, ipv6 := b.describeInVPC(c, api.VpcCidrBlockStateCodeAssociated); ipv4 != nil {
			d.CidrBlock, d.CidrBlockAssociationSet = cmp.Or(d.CidrBlock, ipv4.CidrBlock), append(d.CidrBlockAssociationSet, *ipv4)
		} else {
			d.Ipv6CidrBlockAssociationSet = append(d.Ipv6CidrBlockAssociationSet, *ipv6)
		}
	}
	return d
}

// describeInVPC returns the description of the block's family, and nil for the other.
func (b block) describeInVPC(
	c *call.Context, code api.VpcCidrBlockStateCode,
) (*api.VpcCidrBlockAssociation, *api.VpcIpv6CidrBlockAssociation) {
	state := &api.VpcCidrBlockState{State: code}
	if b.CIDR.Addr().Is4() {
		return &api.VpcCidrBlockAssociation{AssociationId: &b.AssociationID, CidrBlock: cidrText(b.CIDR), CidrBlockState: state}, nil
	}
	return nil, &api.VpcIpv6CidrBlockAssociation{
		AssociationId: &b.AssociationID, Ipv6CidrBlock: cidrText(b.CIDR), Ipv6CidrBlockState: state,
		Ipv6Pool: new(cmp.Or(b.Pool, "Amazon")), NetworkBorderGroup: new(cmp.Or(b.BorderGroup, c.Region)),
	}
}
