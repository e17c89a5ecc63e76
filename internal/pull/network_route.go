package pull

import (
	"cmp"
	"strings"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

// mainAssociation returns the ID of the association that makes a table its VPC's main one, or "".
func mainAssociation(t ec2api.RouteTable) string {
	for _, a := range t.Associations {
		if opt.Value(a.Main) && isSettling(string(opt.Value(a.AssociationState).State)) {
			return opt.Value(a.RouteTableAssociationId)
		}
	}
	return ""
}

func (n *networkCopier) copyRouteTables() {
	for _, t := range n.routeTables {
		id := opt.Value(t.RouteTableId)
		switch {
		case !n.copied[opt.Value(t.VpcId)]:
			continue
		case n.copied[id]: // with its VPC
			n.tag(routeTablesPart, id, id, t.Tags)
		default:
			n.create(routeTablesPart, id, &ec2api.CreateRouteTableInput{VpcId: *t.VpcId, TagSpecifications: ec2Tags("route-table", t.Tags)}, nil)
		}
		for _, a := range t.Associations {
			in := &ec2api.AssociateRouteTableInput{RouteTableId: id, SubnetId: nonEmpty(a.SubnetId), GatewayId: nonEmpty(a.GatewayId)}
			if with := cmp.Or(in.SubnetId, in.GatewayId); with != nil && isSettling(string(opt.Value(a.AssociationState).State)) {
				n.put(routeTablesPart, id+" "+*with, fixture.Call{Input: in, ID: opt.Value(a.RouteTableAssociationId)})
			}
		}
		for _, g := range t.PropagatingVgws {
			in := &ec2api.EnableVgwRoutePropagationInput{RouteTableId: id, GatewayId: opt.Value(g.GatewayId)}
			n.change(routeTablesPart, id+" "+in.GatewayId, in)
		}
	}
}

func (n *networkCopier) copyRoutes() {
	for _, t := range n.routeTables {
		if n.copied[opt.Value(t.RouteTableId)] {
			for _, r := range t.Routes {
				n.copyRoute(*t.RouteTableId, opt.Value(t.VpcId), r)
			}
		}
	}
}

func (n *networkCopier) copyRoute(tableID, vpcID string, r ec2api.Route) {
	in := ec2api.CreateRouteInput{RouteTableId: tableID}
	n.alike(r, &in)
	destination := opt.Value(cmp.Or(in.DestinationCidrBlock, in.DestinationIpv6CidrBlock, in.DestinationPrefixListId))
	gateway, isBlock := opt.Value(in.GatewayId), n.vpcBlocks[vpcID+" "+destination]
	if in.NetworkInterfaceId != nil { // which tells the instance too
		in.InstanceId = nil
	}
	if strings.HasPrefix(gateway, "vpce-") {
		in.GatewayId, in.VpcEndpointId = nil, &gateway
	}
	n.wanted.add(opt.Value(in.DestinationPrefixListId), opt.Value(in.NetworkInterfaceId))

	part, key := routesPart, tableID+" "+destination
	if n.ownEndpoints[gateway] {
		part = ownRoutesPart
	}
	switch {
	case gateway == "local" && (isBlock || r.Origin != ec2api.RouteOriginCreateRoute):
	case in.VpcEndpointId != nil && in.DestinationPrefixListId != nil: // which comes with the endpoint
	case r.Origin == ec2api.RouteOriginEnableVgwRoutePropagation:
		n.leaveOut("The routes that %s propagates to %s.", gateway, tableID)
	case destination == "" || cmp.Or(in.GatewayId, in.VpcEndpointId, in.NatGatewayId, in.NetworkInterfaceId, in.EgressOnlyInternetGatewayId,
		in.TransitGatewayId, in.VpcPeeringConnectionId, in.LocalGatewayId, in.CarrierGatewayId, in.CoreNetworkArn) == nil:
		n.leaveOut("The route to %s in %s, whose kind of target fakelb does not know.", destination, tableID)
	case isBlock:
		replacement := &ec2api.ReplaceRouteInput{}
		n.alike(in, replacement)
		n.change(part, key, replacement)
	default:
		n.change(part, key, &in)
	}
}
