package ec2

import (
	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const defaultAmazonASN = 64512

var vpnGateways = newTable[vpnGateway]("VPN gateway",
	naming{resourceType: "vpn-gateway", noun: "vpnGateway", prefix: "vgw-", notFoundCode: "InvalidVpnGatewayID.NotFound", trustable: true},
	filters{
		"vpn-gateway-id": "VpnGatewayId", "state": "State", "type": "Type", "amazon-side-asn": "AmazonSideAsn",
		"availability-zone": "AvailabilityZone", "attachment.vpc-id": "VpcAttachments.VpcId", "attachment.state": "VpcAttachments.State",
	})

var (
	noVPNAttachment = Rules.Add(rule.Rule{
		ID: "ec2.vpn-gateway.not-attached", Code: "InvalidVpnGatewayAttachment.NotFound", Evidence: rule.Documented,
		Message: "The attachment with vpn gateway ID '%s' and vpc ID '%s' does not exist",
		Source:  errorCodes,
	})
	vpnGatewayAttached = Rules.Add(rule.Rule{
		ID: "ec2.vpn-gateway.attached", Code: "IncorrectState", Evidence: rule.Documented,
		Message: "The VPN gateway %s is attached to the VPC %s.",
		Source:  errorCodes,
	})
	secondVPNGateway = Rules.Add(rule.Rule{
		ID: "ec2.vpn-gateway.second", Code: "InvalidVpcState", Evidence: rule.Documented,
		Message: "The VPC %s already has a virtual private gateway attached to it.",
		Source:  errorCodes,
	})
)

// vpnGateway has no connections, so it propagates no routes.
type vpnGateway struct {
	ID    string `json:"id"`
	VPCID string `json:"vpc_id,omitzero"`
	Zone  string `json:"zone,omitzero"`
	ASN   int64  `json:"asn"`
}

func (g *vpnGateway) id() string { return g.ID }
func (g *vpnGateway) keys() keys { return keys{"attachment.vpc-id": {g.VPCID}} }

func (*Service) CreateVpnGateway(c *call.Context, in *api.CreateVpnGatewayInput) (*api.CreateVpnGatewayOutput, error) {
	g := &vpnGateway{ID: vpnGateways.claimID(c), Zone: opt.Value(in.AvailabilityZone), ASN: opt.Or(in.AmazonSideAsn, defaultAmazonASN)}
	vpnGateways.create(c, g, in.TagSpecifications)
	return &api.CreateVpnGatewayOutput{VpnGateway: new(g.describe(c))}, nil
}

func (*Service) AttachVpnGateway(c *call.Context, in *api.AttachVpnGatewayInput) (*api.AttachVpnGatewayOutput, error) {
	out := &api.AttachVpnGatewayOutput{VpcAttachment: &api.VpcAttachment{VpcId: &in.VpcId, State: api.AttachmentStatusAttached}}
	return out, vpnGateways.Update(c, in.VpnGatewayId, func(g *vpnGateway) {
		vpcs.checkReference(c, in.VpcId)
		if g.VPCID != "" && g.VPCID != in.VpcId {
			c.Refuse(alreadyAssociated, g.ID, g.VPCID)
		}
		if other, ok := vpnGateways.first(c, "attachment.vpc-id", in.VpcId); ok && other.ID != g.ID {
			c.Refuse(secondVPNGateway, in.VpcId)
		}
		g.VPCID = in.VpcId
	})
}

func (*Service) DetachVpnGateway(c *call.Context, in *api.DetachVpnGatewayInput) (*api.DetachVpnGatewayOutput, error) {
	return &api.DetachVpnGatewayOutput{}, vpnGateways.Update(c, in.VpnGatewayId, func(g *vpnGateway) {
		if g.VPCID != in.VpcId {
			c.Refuse(noVPNAttachment, g.ID, in.VpcId)
			return
		}
		g.VPCID = ""
	})
}

func (*Service) DeleteVpnGateway(c *call.Context, in *api.DeleteVpnGatewayInput) (*api.DeleteVpnGatewayOutput, error) {
	return &api.DeleteVpnGatewayOutput{}, vpnGateways.Delete(c, in.VpnGatewayId, func(g *vpnGateway) {
		if g.VPCID != "" {
			c.Refuse(vpnGatewayAttached, g.ID, g.VPCID)
		}
	})
}

func (*Service) EnableVgwRoutePropagation(
	c *call.Context, in *api.EnableVgwRoutePropagationInput,
) (*api.EnableVgwRoutePropagationOutput, error) {
	return &api.EnableVgwRoutePropagationOutput{}, routeTables.Update(c, in.RouteTableId, func(t *routeTable) {
		vpnGateways.checkReference(c, in.GatewayId)
		if g, ok := vpnGateways.Lookup(c, in.GatewayId); ok && g.VPCID != t.VPCID {
			c.Refuse(notAttached, g.ID, t.VPCID)
		}
		t.Propagators = revised(t.Propagators, []string{in.GatewayId}, nil)
	})
}

func (*Service) DisableVgwRoutePropagation(
	c *call.Context, in *api.DisableVgwRoutePropagationInput,
) (*api.DisableVgwRoutePropagationOutput, error) {
	return &api.DisableVgwRoutePropagationOutput{}, routeTables.Update(c, in.RouteTableId, func(t *routeTable) {
		t.Propagators = revised(t.Propagators, nil, []string{in.GatewayId})
	})
}

func (*Service) DescribeVpnGateways(c *call.Context, in *api.DescribeVpnGatewaysInput) (*api.DescribeVpnGatewaysOutput, error) {
	found, _ := describe(c, vpnGateways, query{ids: in.VpnGatewayIds, filters: in.Filters}, (*vpnGateway).describe)
	return &api.DescribeVpnGatewaysOutput{VpnGateways: found}, nil
}

func (g *vpnGateway) describe(c *call.Context) api.VpnGateway {
	d := api.VpnGateway{
		VpnGatewayId: &g.ID, State: api.VpnStateAvailable, Type: api.GatewayTypeIpsec1, AmazonSideAsn: &g.ASN,
		AvailabilityZone: opt.NonZero(g.Zone), VpcAttachments: []api.VpcAttachment{}, Tags: describeTags(c, g.ID),
	}
	if g.VPCID != "" {
		d.VpcAttachments = append(d.VpcAttachments, api.VpcAttachment{VpcId: &g.VPCID, State: api.AttachmentStatusAttached})
	}
	return d
}
