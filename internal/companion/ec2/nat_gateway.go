package ec2

import (
	"cmp"
	"time"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
)

var natGateways = newTable[natGateway]("NAT gateway",
	naming{
		resourceType: "natgateway", noun: "NAT gateway", prefix: "nat-", notFoundCode: "NatGatewayNotFound",
		notFoundMessage: "NAT gateway %s was not found", quotedIn: "https://github.com/gruntwork-io/cloud-nuke/pull/325",
	},
	filters{"nat-gateway-id": "NatGatewayId", "state": "State", "subnet-id": "SubnetId", "vpc-id": "VpcId"})

// natGateway is a zonal NAT gateway. Its addresses are those of its network interface.
type natGateway struct {
	ID           string               `json:"id"`
	VPCID        string               `json:"vpc_id"`
	SubnetID     string               `json:"subnet_id"`
	Connectivity api.ConnectivityType `json:"connectivity"`
	CreatedAt    time.Time            `json:"created_at"`
	ClientToken  string               `json:"client_token,omitzero"`
}

func (g *natGateway) id() string { return g.ID }
func (g *natGateway) keys() keys { return keys{"vpc-id": {g.VPCID}, "client-token": {g.ClientToken}} }

func (*Service) CreateNatGateway(c *call.Context, in *api.CreateNatGatewayInput) (*api.CreateNatGatewayOutput, error) {
	g, ok := natGateways.repeated(c, in.ClientToken)
	if !ok {
		if in.SubnetId == nil {
			return nil, c.Refuse(missingParameter, "subnetId")
		}
		if opt.Value(in.SecondaryPrivateIpAddressCount) > 0 {
			return nil, c.Refuse(resource.NotEmulated, "secondary addresses on NAT gateways")
		}
		s := subnetOrTrusted(c, *in.SubnetId)
		g = &natGateway{
			ID: natGateways.claimID(c), VPCID: s.VPCID, SubnetID: s.ID, Connectivity: cmp.Or(in.ConnectivityType, api.ConnectivityTypePublic),
			CreatedAt: resource.AssignedTime(c, "CreateTime"), ClientToken: opt.Value(in.ClientToken),
		}
		n := s.newInterface(c, interfaceRequest{PrivateIpAddress: in.PrivateIpAddress, Ipv6AddressCount: new(int32(0))})
		n.Type, n.Description, n.Holder, n.Requester = "nat_gateway", "Interface for NAT Gateway "+g.ID, g.ID, "amazon-aws"
		if g.Connectivity == api.ConnectivityTypePublic {
			n.AllocationID = freeAllocation(c, in.AllocationId)
		}
		n.takeAssigned(c, "")
		interfaces.Save(c, n)
		natGateways.create(c, g, in.TagSpecifications)
	}
	return &api.CreateNatGatewayOutput{NatGateway: new(g.describe(c)), ClientToken: in.ClientToken}, nil
}

// freeAllocation reads a parameter that holds an Elastic IP which nothing has.
func freeAllocation(c *call.Context, id *string) string {
	if id == nil {
		c.Refuse(incomplete, "allocationId")
		return ""
	}
	addresses.checkReference(c, *id)
	if n, taken := interfaces.first(c, "association.allocation-id", *id); taken {
		c.Refuse(alreadyAssociated, *id, "associate-id "+n.associationID())
	}
	return *id
}

func (*Service) DeleteNatGateway(c *call.Context, in *api.DeleteNatGatewayInput) (*api.DeleteNatGatewayOutput, error) {
	return &api.DeleteNatGatewayOutput{NatGatewayId: &in.NatGatewayId}, natGateways.Delete(c, in.NatGatewayId, func(g *natGateway) {
		interfaces.Remove(c, interfaces.where(c, "holder", g.ID)...)
	})
}

func (*Service) DescribeNatGateways(c *call.Context, in *api.DescribeNatGatewaysInput) (*api.DescribeNatGatewaysOutput, error) {
	page, next := describe(c, natGateways, query{in.NatGatewayIds, in.Filter, in.MaxResults, in.NextToken}, (*natGateway).describe)
	return &api.DescribeNatGatewaysOutput{NatGateways: page, NextToken: next}, nil
}

func (g *natGateway) describe(c *call.Context) api.NatGateway {
	return api.NatGateway{
		NatGatewayId: &g.ID, VpcId: opt.NonZero(g.VPCID), SubnetId: &g.SubnetID, State: api.NatGatewayStateAvailable, CreateTime: &g.CreatedAt,
		ConnectivityType: g.Connectivity, AvailabilityMode: api.AvailabilityModeZonal, Tags: describeTags(c, g.ID),
		NatGatewayAddresses: list.Map(interfaces.where(c, "holder", g.ID), func(n *networkInterface) api.NatGatewayAddress {
			return api.NatGatewayAddress{
				NetworkInterfaceId: &n.ID, IsPrimary: new(true), Status: api.NatGatewayAddressStatusSucceeded,
				PrivateIp: opt.NonZero(n.PrivateAddress), PublicIp: opt.NonZero(n.publicAddress(c)),
				AllocationId: opt.NonZero(n.AllocationID), AssociationId: opt.NonZero(n.associationID()),
			}
		}),
	}
}
