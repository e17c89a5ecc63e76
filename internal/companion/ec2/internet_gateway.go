package ec2

import (
	api "github.com/fakelb/fakelb/internal/api/ec2api"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var internetGateways = newTable[internetGateway]("internet gateway",
	naming{
		resourceType: "internet-gateway", noun: "internetGateway", prefix: "igw-", notFoundCode: "InvalidInternetGatewayID.NotFound",
		quotedIn: recordings + "test_query_manager_get",
	},
	filters{
		"internet-gateway-id": "InternetGatewayId", "owner-id": "OwnerId",
		"attachment.vpc-id": "Attachments.VpcId", "attachment.state": "Attachments.State",
	})

var (
	gatewayAttached = Rules.Add(rule.Rule{
		ID: "ec2.internet-gateway.attached", Code: "Resource.AlreadyAssociated", Evidence: rule.Observed,
		Message: "resource %s is already attached to network %s",
		Source:  "https://github.com/berlioz-the/berlioz/issues/1",
	})
	secondGateway = Rules.Add(rule.Rule{
		ID: "ec2.internet-gateway.second", Code: awserr.InvalidParameterValue, Evidence: rule.Observed,
		Message: "Network %s already has an internet gateway attached",
		Source:  "https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/282",
	})
	notAttached = Rules.Add(rule.Rule{
		ID: "ec2.internet-gateway.not-attached", Code: "Gateway.NotAttached", Evidence: rule.Documented,
		Message: "resource %s is not attached to network %s",
		Source:  errorCodes,
	})
)

type internetGateway struct {
	ID    string `json:"id"`
	VPCID string `json:"vpc_id,omitzero"`
}

func (g *internetGateway) id() string { return g.ID }
func (g *internetGateway) keys() keys { return keys{"attachment.vpc-id": {g.VPCID}} }

func (*Service) CreateInternetGateway(c *call.Context, in *api.CreateInternetGatewayInput) (*api.CreateInternetGatewayOutput, error) {
	g := &internetGateway{ID: internetGateways.claimID(c)}
	internetGateways.create(c, g, in.TagSpecifications)
	return &api.CreateInternetGatewayOutput{InternetGateway: new(g.describe(c))}, nil
}

func (*Service) AttachInternetGateway(c *call.Context, in *api.AttachInternetGatewayInput) (*api.AttachInternetGatewayOutput, error) {
	return &api.AttachInternetGatewayOutput{}, internetGateways.Update(c, in.InternetGatewayId, func(g *internetGateway) {
		if g.VPCID != "" {
			c.Refuse(gatewayAttached, g.ID, g.VPCID)
		}
		if other, ok := internetGateways.first(c, "attachment.vpc-id", in.VpcId); ok && other.ID != g.ID {
			c.Refuse(secondGateway, in.VpcId)
		}
		if !vpcs.Has(c, in.VpcId) {
			c.Refuse(vpcs.NotFound, in.VpcId)
		}
		g.VPCID = in.VpcId
	})
}

func (*Service) DetachInternetGateway(c *call.Context, in *api.DetachInternetGatewayInput) (*api.DetachInternetGatewayOutput, error) {
	return &api.DetachInternetGatewayOutput{}, internetGateways.Update(c, in.InternetGatewayId, func(g *internetGateway) {
		if g.VPCID != in.VpcId {
			c.Refuse(notAttached, g.ID, in.VpcId)
			return
		}
		g.VPCID = ""
	})
}

func (*Service) DeleteInternetGateway(c *call.Context, in *api.DeleteInternetGatewayInput) (*api.DeleteInternetGatewayOutput, error) {
	return &api.DeleteInternetGatewayOutput{}, internetGateways.Delete(c, in.InternetGatewayId, func(g *internetGateway) {
		internetGateways.refuseIfUsed(c, g.ID, g.VPCID != "")
	})
}

func (*Service) DescribeInternetGateways(
	c *call.Context, in *api.DescribeInternetGatewaysInput,
) (*api.DescribeInternetGatewaysOutput, error) {
	q := query{in.InternetGatewayIds, in.Filters, in.MaxResults, in.NextToken}
	page, next := describe(c, internetGateways, q, (*internetGateway).describe)
	return &api.DescribeInternetGatewaysOutput{InternetGateways: page, NextToken: next}, nil
}

func (g *internetGateway) describe(c *call.Context) api.InternetGateway {
	d := api.InternetGateway{
		InternetGatewayId: &g.ID, OwnerId: new(vpcOwner(c, g.VPCID)),
		Attachments: []api.InternetGatewayAttachment{}, Tags: describeTags(c, g.ID),
	}
	if g.VPCID != "" {
		// The model's enum lacks the state that this kind of gateway reports.
		d.Attachments = append(d.Attachments, api.InternetGatewayAttachment{VpcId: &g.VPCID, State: "available"})
	}
	return d
}
