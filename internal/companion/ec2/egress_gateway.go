package ec2

import (
	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
)

var egressGateways = newTable[egressGateway]("egress-only internet gateway",
	naming{resourceType: "egress-only-internet-gateway", noun: "eigw", prefix: "eigw-", notFoundCode: "InvalidGatewayID.NotFound"},
	filters{"egress-only-internet-gateway-id": "EgressOnlyInternetGatewayId", "attachment.vpc-id": "Attachments.VpcId"})

// egressGateway is an egress-only internet gateway, which the private subnets of a dual-stack VPC route to.
type egressGateway struct {
	ID          string `json:"id"`
	VPCID       string `json:"vpc_id"`
	ClientToken string `json:"client_token,omitzero"`
}

func (g *egressGateway) id() string { return g.ID }
func (g *egressGateway) keys() keys {
	return keys{"attachment.vpc-id": {g.VPCID}, "client-token": {g.ClientToken}}
}

func (*Service) CreateEgressOnlyInternetGateway(
	c *call.Context, in *api.CreateEgressOnlyInternetGatewayInput,
) (*api.CreateEgressOnlyInternetGatewayOutput, error) {
	g, ok := egressGateways.repeated(c, in.ClientToken)
	if !ok {
		vpcs.checkReference(c, in.VpcId)
		g = &egressGateway{ID: egressGateways.claimID(c), VPCID: in.VpcId, ClientToken: opt.Value(in.ClientToken)}
		egressGateways.create(c, g, in.TagSpecifications)
	}
	return &api.CreateEgressOnlyInternetGatewayOutput{EgressOnlyInternetGateway: new(g.describe(c)), ClientToken: in.ClientToken}, nil
}

func (*Service) DeleteEgressOnlyInternetGateway(
	c *call.Context, in *api.DeleteEgressOnlyInternetGatewayInput,
) (*api.DeleteEgressOnlyInternetGatewayOutput, error) {
	err := egressGateways.Delete(c, in.EgressOnlyInternetGatewayId, nil)
	return &api.DeleteEgressOnlyInternetGatewayOutput{ReturnCode: new(true)}, err
}

// DescribeEgressOnlyInternetGateways leaves out an ID that it does not know. Terraform expects no error for one.
func (*Service) DescribeEgressOnlyInternetGateways(
	c *call.Context, in *api.DescribeEgressOnlyInternetGatewaysInput,
) (*api.DescribeEgressOnlyInternetGatewaysOutput, error) {
	asked := narrowed(in.Filters, "egress-only-internet-gateway-id", in.EgressOnlyInternetGatewayIds)
	page, next := describe(c, egressGateways, query{nil, asked, in.MaxResults, in.NextToken}, (*egressGateway).describe)
	return &api.DescribeEgressOnlyInternetGatewaysOutput{EgressOnlyInternetGateways: page, NextToken: next}, nil
}

func (g *egressGateway) describe(c *call.Context) api.EgressOnlyInternetGateway {
	return api.EgressOnlyInternetGateway{
		EgressOnlyInternetGatewayId: &g.ID, Tags: describeTags(c, g.ID),
		Attachments: []api.InternetGatewayAttachment{{VpcId: &g.VPCID, State: api.AttachmentStatusAttached}},
	}
}
