package ec2

import (
	"cmp"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var routeTables = newTable[routeTable]("route table",
	naming{
		resourceType: "route-table", noun: "routeTable", prefix: "rtb-", notFoundCode: "InvalidRouteTableID.NotFound",
		quotedIn: "https://github.com/C2Devel/terraform-examples/issues/8",
	},
	filters{
		"route-table-id": "RouteTableId", "vpc-id": "VpcId", "owner-id": "OwnerId",
		"association.main": "Associations.Main", "association.subnet-id": "Associations.SubnetId",
		"association.gateway-id": "Associations.GatewayId", "association.route-table-id": "Associations.RouteTableId",
		"association.route-table-association-id": "Associations.RouteTableAssociationId",
	}.prefixed("route.", "Routes", filters{
		"destination-cidr-block": "DestinationCidrBlock", "destination-ipv6-cidr-block": "DestinationIpv6CidrBlock",
		"destination-prefix-list-id": "DestinationPrefixListId", "gateway-id": "GatewayId", "nat-gateway-id": "NatGatewayId",
		"egress-only-internet-gateway-id": "EgressOnlyInternetGatewayId", "instance-id": "InstanceId", "transit-gateway-id": "TransitGatewayId",
		"vpc-peering-connection-id": "VpcPeeringConnectionId", "origin": "Origin", "state": "State",
	}))

var (
	associationConflict = Rules.Add(rule.Rule{
		ID: "ec2.route-table.association-conflict", Code: "Resource.AlreadyAssociated", Evidence: rule.Observed,
		Message: "the specified association for route table %s conflicts with an existing association",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/38960",
	})
	keepsMainAssociation = Rules.Add(rule.Rule{
		ID: "ec2.route-table.main-association", Code: awserr.InvalidParameterValue, Evidence: rule.Observed,
		Message: "cannot disassociate the main route table association %s",
		Source:  "https://github.com/ansible/ansible/issues/25521",
	})
)

type routeTable struct {
	ID    string `json:"id"`
	VPCID string `json:"vpc_id"`
	// Routes leaves out those that follow from the VPC's blocks and from gateway endpoints.
	Routes       []route            `json:"routes,omitzero"`
	Associations []routeAssociation `json:"associations,omitzero"`
	// Propagators are the IDs of VPN gateways.
	Propagators []string `json:"propagators,omitzero"`
	ClientToken string   `json:"client_token,omitzero"`
}

// routeAssociation ties a table to a subnet or a gateway. With neither, it makes the table its VPC's main one.
type routeAssociation struct {
	ID        string `json:"id"`
	SubnetID  string `json:"subnet_id,omitzero"`
	GatewayID string `json:"gateway_id,omitzero"`
}

func (a routeAssociation) isMain() bool { return a.SubnetID == "" && a.GatewayID == "" }

func (a routeAssociation) competesWith(b routeAssociation) bool {
	return a.SubnetID != "" && a.SubnetID == b.SubnetID || a.GatewayID != "" && a.GatewayID == b.GatewayID
}

func (t *routeTable) id() string { return t.ID }

func (t *routeTable) keys() keys {
	return keys{
		"route-table-id": {t.ID}, "vpc-id": {t.VPCID}, "client-token": {t.ClientToken},
		"association.route-table-association-id": list.Map(t.Associations, func(a routeAssociation) string { return a.ID }),
		"association.subnet-id":                  list.Map(t.Associations, func(a routeAssociation) string { return a.SubnetID }),
		"association.gateway-id":                 list.Map(t.Associations, func(a routeAssociation) string { return a.GatewayID }),
		"destination":                            list.Map(t.Routes, func(r route) string { return r.Destination }),
	}
}

const routeAssociationPrefix = "rtbassoc-"

func createMainRouteTable(c *call.Context, vpcID string) {
	association := freeRouteAssociationID(c, c.TakeAssigned("MainRouteTableAssociationId"))
	routeTables.Save(c, &routeTable{
		ID: cmp.Or(routeTables.assignedID(c, "MainRouteTableId"), derivedID(routeTables.prefix, vpcID)), VPCID: vpcID,
		Associations: []routeAssociation{{ID: cmp.Or(association, derivedID(routeAssociationPrefix, vpcID))}},
	})
}

func freeRouteAssociationID(c *call.Context, wanted string) string {
	return routeTables.freeKey(c, "association.route-table-association-id", routeAssociationPrefix, wanted)
}

func (*Service) CreateRouteTable(c *call.Context, in *api.CreateRouteTableInput) (*api.CreateRouteTableOutput, error) {
	t, ok := routeTables.repeated(c, in.ClientToken)
	if !ok {
		vpcs.checkReference(c, in.VpcId)
		t = &routeTable{ID: routeTables.claimID(c), VPCID: in.VpcId, ClientToken: opt.Value(in.ClientToken)}
		routeTables.create(c, t, in.TagSpecifications)
	}
	return &api.CreateRouteTableOutput{RouteTable: new(t.describe(c)), ClientToken: in.ClientToken}, nil
}

func (*Service) DeleteRouteTable(c *call.Context, in *api.DeleteRouteTableInput) (*api.DeleteRouteTableOutput, error) {
	return &api.DeleteRouteTableOutput{}, routeTables.Delete(c, in.RouteTableId, func(t *routeTable) {
		routeTables.refuseIfUsed(c, t.ID, len(t.Associations) > 0)
		for _, e := range endpoints.where(c, "route-table", t.ID) {
			endpoints.Change(c, e, func(e *endpoint) { e.changeRouteTables(c, nil, []string{t.ID}) })
		}
	})
}

func (*Service) AssociateRouteTable(c *call.Context, in *api.AssociateRouteTableInput) (*api.AssociateRouteTableOutput, error) {
	a := routeAssociation{SubnetID: opt.Value(in.SubnetId), GatewayID: opt.Value(in.GatewayId)}
	if a.isMain() {
		return nil, c.Refuse(missingParameter, "subnetId")
	}
	id, err := associate(c, in.RouteTableId, a)
	return &api.AssociateRouteTableOutput{AssociationId: &id, AssociationState: associated()}, err
}

// associate adds an association to a table, unless the table has it, and returns its ID.
// A subnet or gateway has one table at a time, so it leaves any other.
func associate(c *call.Context, tableID string, a routeAssociation) (string, error) {
	t, err := routeTables.Find(c, tableID)
	if err != nil {
		return "", err
	}
	if a.SubnetID != "" {
		if s := subnetOrTrusted(c, a.SubnetID); s.VPCID != "" && s.VPCID != t.VPCID {
			c.Refuse(otherNetwork, "route table "+t.ID, "subnet "+s.ID)
		}
	}
	if i := slices.IndexFunc(t.Associations, a.competesWith); i >= 0 {
		return t.Associations[i].ID, nil
	}
	bySubnet, _ := routeTables.first(c, "association.subnet-id", a.SubnetID)
	byGateway, _ := routeTables.first(c, "association.gateway-id", a.GatewayID)
	if other := cmp.Or(bySubnet, byGateway); other != nil {
		c.Refuse(associationConflict, t.ID)
		other.dissociate(c, a.competesWith)
	}
	a.ID = cmp.Or(freeRouteAssociationID(c, c.TakeID()), newID(routeAssociationPrefix))
	routeTables.Change(c, t, func(t *routeTable) { t.Associations = append(t.Associations, a) })
	return a.ID, nil
}

// dissociate removes the association of t that matches, and returns it.
func (t *routeTable) dissociate(c *call.Context, match func(routeAssociation) bool) routeAssociation {
	i := slices.IndexFunc(t.Associations, match)
	routeTables.Change(c, t, func(t *routeTable) { t.Associations = slices.Delete(t.Associations, i, i+1) })
	return t.Associations[i]
}

func (*Service) DisassociateRouteTable(c *call.Context, in *api.DisassociateRouteTableInput) (*api.DisassociateRouteTableOutput, error) {
	t, ok := routeTables.first(c, "association.route-table-association-id", in.AssociationId)
	if !ok {
		return nil, c.Refuse(noAssociation, in.AssociationId)
	}
	if t.dissociate(c, func(a routeAssociation) bool { return a.ID == in.AssociationId }).isMain() {
		c.Refuse(keepsMainAssociation, in.AssociationId)
	}
	return &api.DisassociateRouteTableOutput{}, nil
}

func (*Service) ReplaceRouteTableAssociation(
	c *call.Context, in *api.ReplaceRouteTableAssociationInput,
) (*api.ReplaceRouteTableAssociationOutput, error) {
	from, ok := routeTables.first(c, "association.route-table-association-id", in.AssociationId)
	if !ok {
		return nil, c.Refuse(noAssociation, in.AssociationId)
	}
	if to, ok := routeTables.Get(c.Tx, in.RouteTableId); ok && to.VPCID != from.VPCID {
		c.Refuse(otherNetwork, to.ID, in.AssociationId)
	}
	id, err := associate(c, in.RouteTableId, from.dissociate(c, func(a routeAssociation) bool { return a.ID == in.AssociationId }))
	return &api.ReplaceRouteTableAssociationOutput{NewAssociationId: &id, AssociationState: associated()}, err
}

func associated() *api.RouteTableAssociationState {
	return &api.RouteTableAssociationState{State: api.RouteTableAssociationStateCodeAssociated}
}

func (*Service) DescribeRouteTables(c *call.Context, in *api.DescribeRouteTablesInput) (*api.DescribeRouteTablesOutput, error) {
	page, next := describe(c, routeTables, query{in.RouteTableIds, in.Filters, in.MaxResults, in.NextToken}, (*routeTable).describe)
	return &api.DescribeRouteTablesOutput{RouteTables: page, NextToken: next}, nil
}

func (t *routeTable) describe(c *call.Context) api.RouteTable {
	return api.RouteTable{
		RouteTableId: &t.ID, VpcId: &t.VPCID, OwnerId: new(vpcOwner(c, t.VPCID)), Tags: describeTags(c, t.ID),
		Routes:          list.Map(t.allRoutes(c), func(r route) api.Route { return r.describe(c) }),
		PropagatingVgws: list.Map(t.Propagators, func(id string) api.PropagatingVgw { return api.PropagatingVgw{GatewayId: &id} }),
		Associations: list.Map(t.Associations, func(a routeAssociation) api.RouteTableAssociation {
			return api.RouteTableAssociation{
				RouteTableAssociationId: &a.ID, RouteTableId: &t.ID, AssociationState: associated(),
				SubnetId: opt.NonZero(a.SubnetID), GatewayId: opt.NonZero(a.GatewayID), Main: new(a.isMain()),
			}
		}),
	}
}
