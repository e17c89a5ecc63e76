package ec2

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
)

const localTarget = "local"

var (
	duplicateRoute = refusal("route.duplicate", "RouteAlreadyExists", "The route identified by %s already exists.")
	noSuchRoute    = refusal("route.not-found", "InvalidRoute.NotFound", "no route with destination-cidr-block %s in route table %s")
)

type route struct {
	// Destination is an IPv4 or IPv6 range, or the ID of a prefix list.
	Destination string `json:"destination"`
	// Target is an ID, whose prefix tells its type.
	Target string `json:"target"`
}

func (t *routeTable) allRoutes(c *call.Context) []route {
	var local []route
	if v, ok := vpcs.Get(c.Tx, t.VPCID); ok {
		local = each(v.Blocks, func(b block) route { return route{Destination: b.CIDR.String(), Target: localTarget} })
	}
	return append(local, t.Routes...)
}

// parseRoute checks the targets that fakelb can create. Others, such as transit gateways, are taken as given.
func parseRoute(c *call.Context, in *api.CreateRouteInput) (route, error) {
	r := route{
		Destination: parseRange(c, in.DestinationCidrBlock, in.DestinationIpv6CidrBlock, in.DestinationPrefixListId),
		Target: opt.Value(cmp.Or(
			in.GatewayId, in.NatGatewayId, in.EgressOnlyInternetGatewayId, in.TransitGatewayId, in.VpcPeeringConnectionId, in.VpcEndpointId,
		)),
	}
	if r.Target != "" {
		return r, r.findTarget(c)
	}
	n, err := findInterface(c, in.NetworkInterfaceId, in.InstanceId)
	if err == nil {
		r.Target = n.ID
	}
	return r, err
}

// findTarget returns the error for a target that is gone, or never was.
func (r route) findTarget(c *call.Context) (err error) {
	switch r.targetPrefix() {
	case internetGateways.prefix:
		_, err = internetGateways.find(c, r.Target)
	case egressGateways.prefix:
		_, err = egressGateways.find(c, r.Target)
	case natGateways.prefix:
		_, err = natGateways.find(c, r.Target)
	case interfaces.prefix:
		_, err = interfaces.find(c, r.Target)
	}
	return err
}

func (r route) targetPrefix() string {
	return r.Target[:strings.Index(r.Target, "-")+1]
}

func indexOfRoute(routes []route, destination string) int {
	return slices.IndexFunc(routes, func(r route) bool { return r.Destination == destination })
}

func (*Service) CreateRoute(c *call.Context, in *api.CreateRouteInput) (*api.CreateRouteOutput, error) {
	return &api.CreateRouteOutput{Return: new(true)}, routeTables.update(c, in.RouteTableId, func(t *routeTable) error {
		r, err := parseRoute(c, in)
		if err != nil || slices.Contains(t.Routes, r) {
			return err
		}
		if indexOfRoute(t.allRoutes(c), r.Destination) >= 0 {
			return duplicateRoute.Err(r.Destination)
		}
		t.Routes = append(t.Routes, r)
		return nil
	})
}

func (*Service) ReplaceRoute(c *call.Context, in *api.ReplaceRouteInput) (*api.ReplaceRouteOutput, error) {
	return &api.ReplaceRouteOutput{}, routeTables.update(c, in.RouteTableId, func(t *routeTable) error {
		r, err := parseRoute(c, (*api.CreateRouteInput)(in))
		if err != nil {
			return err
		}
		i := indexOfRoute(t.Routes, r.Destination)
		if i < 0 {
			return noSuchRoute.Err(r.Destination, t.ID)
		}
		t.Routes[i] = r
		return nil
	})
}

func (*Service) DeleteRoute(c *call.Context, in *api.DeleteRouteInput) (*api.DeleteRouteOutput, error) {
	return &api.DeleteRouteOutput{}, routeTables.update(c, in.RouteTableId, func(t *routeTable) error {
		destination := parseRange(c, in.DestinationCidrBlock, in.DestinationIpv6CidrBlock, in.DestinationPrefixListId)
		i := indexOfRoute(t.Routes, destination)
		if i < 0 {
			return noSuchRoute.Err(destination, t.ID)
		}
		t.Routes = slices.Delete(t.Routes, i, i+1)
		return nil
	})
}

func (r route) describe(c *call.Context) api.Route {
	d := api.Route{State: api.RouteStateActive, Origin: api.RouteOriginCreateRoute}
	d.DestinationCidrBlock, d.DestinationIpv6CidrBlock, d.DestinationPrefixListId = describeRange(r.Destination)
	if r.Target == localTarget {
		d.Origin = api.RouteOriginCreateRouteTable
	}
	if r.findTarget(c) != nil {
		d.State = api.RouteStateBlackhole
	}
	switch r.targetPrefix() {
	case natGateways.prefix:
		d.NatGatewayId = &r.Target
	case egressGateways.prefix:
		d.EgressOnlyInternetGatewayId = &r.Target
	case interfaces.prefix:
		d.NetworkInterfaceId = &r.Target
		if n, ok := interfaces.Get(c.Tx, r.Target); ok && n.instanceID() != "" {
			d.InstanceId, d.InstanceOwnerId = &n.Holder, &c.Account
		}
	case "tgw-":
		d.TransitGatewayId = &r.Target
	case "pcx-":
		d.VpcPeeringConnectionId = &r.Target
	default: // which takes in the endpoint of a Gateway Load Balancer
		d.GatewayId = &r.Target
	}
	return d
}
