package ec2

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// The model's enum has these with a capital, but EC2 writes them so.
const (
	endpointAvailable api.State = "available"
	endpointPending   api.State = "pendingAcceptance"
	endpointRejected  api.State = "rejected"
)

const fullAccess = `{"Version":"2008-10-17","Statement":[{"Effect":"Allow","Principal":"*","Action":"*","Resource":"*"}]}`

var endpoints = newTable[endpoint]("VPC endpoint",
	naming{
		resourceType: "vpc-endpoint", noun: "Vpc Endpoint", prefix: "vpce-", notFoundCode: "InvalidVpcEndpointId.NotFound",
		notFoundMessage: "The Vpc Endpoint Id '%s' does not exist", trustable: true,
	},
	filters{
		"vpc-endpoint-id": "VpcEndpointId", "vpc-endpoint-type": "VpcEndpointType", "vpc-endpoint-state": "State", "vpc-id": "VpcId",
		"service-name": "ServiceName", "service-region": "ServiceRegion", "ip-address-type": "IpAddressType",
	})

var (
	wrongEndpointType = Rules.Add(rule.Rule{
		ID: "ec2.vpc-endpoint.type", Code: "InvalidParameter", Evidence: rule.Observed,
		Message: "Endpoint type (%s) does not match available service types (%v).",
		Source:  "https://github.com/nimblehq/infrastructure-templates/issues/286",
	})
	notForThisType = Rules.Add(rule.Rule{
		ID: "ec2.vpc-endpoint.member", Code: "InvalidParameter", Evidence: rule.Documented,
		Message: "%s are not supported for an endpoint of type %s.",
		Source:  actions + "CreateVpcEndpoint.html",
	})
	malformedPolicy = Rules.Add(rule.Rule{
		ID: "ec2.vpc-endpoint.policy", Code: "InvalidPolicyDocument", Evidence: rule.Documented,
		Message: "Please provide a valid VPC Endpoint policy",
		Source:  errorCodes,
	})
	privateDNSNeedsVPC = Rules.Add(rule.Rule{
		ID: "ec2.vpc-endpoint.private-dns", Code: "InvalidParameter", Evidence: rule.Documented,
		Message: "Enabling private DNS requires both enableDnsSupport and enableDnsHostnames VPC attributes set to true for %s",
		Source:  actions + "CreateVpcEndpoint.html",
	})
)

// endpoint is a VPC endpoint. A gateway has route tables; the other types have a network interface in each of their subnets.
type endpoint struct {
	ID            string              `json:"id"`
	VPCID         string              `json:"vpc_id"`
	Type          api.VpcEndpointType `json:"type"`
	ServiceName   string              `json:"service_name"`
	ServiceRegion string              `json:"service_region"`
	State         api.State           `json:"state"`
	// Policy is empty for the default one.
	Policy        string                      `json:"policy,omitzero"`
	RouteTableIDs []string                    `json:"route_table_ids,omitzero"`
	GroupIDs      []string                    `json:"group_ids,omitzero"`
	AddressType   api.IpAddressType           `json:"address_type"`
	PrivateDNS    bool                        `json:"private_dns,omitzero"`
	DNS           api.DnsOptionsSpecification `json:"dns,omitzero"`
	CreatedAt     time.Time                   `json:"created_at"`
	ClientToken   string                      `json:"client_token,omitzero"`
	// Names is empty unless a fixture chose them.
	Names []api.DnsEntry `json:"names,omitzero"`
}

func (e *endpoint) id() string { return e.ID }

func (e *endpoint) keys() keys {
	return keys{
		"vpc-endpoint-id": {e.ID}, "vpc-id": {e.VPCID}, "service-id": {serviceLabel(e.ServiceName)}, "route-table": e.RouteTableIDs,
		"group": e.GroupIDs, "client-token": {e.ClientToken},
	}
}

// service returns the account's own service that e connects to, if it is one.
func (e *endpoint) service(c *call.Context) (*endpointService, bool) {
	return endpointServices.Lookup(c, serviceLabel(e.ServiceName))
}

func (*Service) CreateVpcEndpoint(c *call.Context, in *api.CreateVpcEndpointInput) (*api.CreateVpcEndpointOutput, error) {
	e, ok := endpoints.repeated(c, in.ClientToken)
	if !ok {
		e = &endpoint{
			ID: endpoints.claimID(c), VPCID: in.VpcId, Type: cmp.Or(in.VpcEndpointType, api.VpcEndpointTypeGateway),
			ServiceName: opt.Value(in.ServiceName), ServiceRegion: cmp.Or(opt.Value(in.ServiceRegion), c.Region), State: endpointAvailable,
			AddressType: api.IpAddressTypeIpv4, CreatedAt: resource.AssignedTime(c, "CreationTimestamp"), ClientToken: opt.Value(in.ClientToken),
		}
		vpcs.checkReference(c, e.VPCID)
		e.checkService(c)
		if s, ok := e.service(c); ok && s.AcceptanceRequired {
			e.State = endpointPending
		}
		e.modify(c, &api.ModifyVpcEndpointInput{
			PolicyDocument: in.PolicyDocument, AddRouteTableIds: in.RouteTableIds, AddSubnetIds: in.SubnetIds,
			AddSecurityGroupIds: in.SecurityGroupIds, SubnetConfigurations: in.SubnetConfigurations, IpAddressType: in.IpAddressType,
			DnsOptions: in.DnsOptions, PrivateDnsEnabled: in.PrivateDnsEnabled,
		})
		e.takeAssigned(c)
		endpoints.create(c, e, in.TagSpecifications)
	}
	return &api.CreateVpcEndpointOutput{VpcEndpoint: new(e.describe(c)), ClientToken: in.ClientToken}, nil
}

// takeAssigned gives a new endpoint what a fixture assigns to it.
func (e *endpoint) takeAssigned(c *call.Context) {
	e.State = cmp.Or(api.State(c.TakeAssigned("State")), e.State)
	if !slices.Contains([]api.State{endpointAvailable, endpointPending, endpointRejected}, e.State) {
		c.RejectAssigned("State", string(e.State), "must be available, pendingAcceptance or rejected")
	}
	for {
		entry := "DnsEntries." + strconv.Itoa(len(e.Names)) + "."
		name := c.TakeAssigned(entry + "DnsName")
		if name == "" {
			return
		}
		e.Names = append(e.Names, api.DnsEntry{DnsName: &name, HostedZoneId: opt.NonZero(c.TakeAssigned(entry + "HostedZoneId"))})
	}
}

func (e *endpoint) checkService(c *call.Context) {
	switch {
	case e.Type == api.VpcEndpointTypeResource || e.Type == api.VpcEndpointTypeServiceNetwork:
		c.Refuse(resource.NotEmulated, "endpoints of the type "+e.Type)
	case e.ServiceName == "":
		c.Refuse(missingParameter, "serviceName")
	}
	var kinds []api.ServiceType
	for _, offer := range offersOf(c, e.ServiceName) {
		for _, detail := range offer.ServiceType {
			kinds = append(kinds, detail.ServiceType)
		}
	}
	if !slices.Contains(kinds, api.ServiceType(e.Type)) {
		c.Refuse(wrongEndpointType, e.Type, kinds)
	}
}

func (*Service) ModifyVpcEndpoint(c *call.Context, in *api.ModifyVpcEndpointInput) (*api.ModifyVpcEndpointOutput, error) {
	return &api.ModifyVpcEndpointOutput{Return: new(true)}, endpoints.Update(c, in.VpcEndpointId, func(e *endpoint) { e.modify(c, in) })
}

func (e *endpoint) modify(c *call.Context, in *api.ModifyVpcEndpointInput) {
	switch isGateway := e.Type == api.VpcEndpointTypeGateway; {
	case isGateway && len(in.AddSubnetIds)+len(in.SubnetConfigurations) > 0:
		c.Refuse(notForThisType, "Subnet IDs", e.Type)
	case !isGateway && len(in.AddRouteTableIds) > 0:
		c.Refuse(notForThisType, "Route table IDs", e.Type)
	case e.Type != api.VpcEndpointTypeInterface && len(in.AddSecurityGroupIds) > 0:
		c.Refuse(notForThisType, "Security group IDs", e.Type)
	}
	if e.Policy = opt.Or(in.PolicyDocument, e.Policy); opt.Value(in.ResetPolicy) {
		e.Policy = ""
	}
	if e.Policy != "" && !json.Valid([]byte(e.Policy)) {
		c.Refuse(malformedPolicy)
	}
	if v, ok := vpcs.Lookup(c, e.VPCID); ok && opt.Value(in.PrivateDnsEnabled) && (!v.DNSSupport || !v.DNSHostnames) {
		c.Refuse(privateDNSNeedsVPC, v.ID)
	}
	e.PrivateDNS, e.DNS = opt.Or(in.PrivateDnsEnabled, e.PrivateDNS), overlay(e.DNS, opt.Value(in.DnsOptions))
	e.AddressType = cmp.Or(in.IpAddressType, e.AddressType)
	e.changeRouteTables(c, in.AddRouteTableIds, in.RemoveRouteTableIds)
	e.changeInterfaces(c, in)
}

func (*Service) DeleteVpcEndpoints(c *call.Context, in *api.DeleteVpcEndpointsInput) (*api.DeleteVpcEndpointsOutput, error) {
	failures := endpoints.each(c, in.VpcEndpointIds, "InvalidVpcEndpoint.NotFound", func(e *endpoint) *api.UnsuccessfulItem {
		interfaces.Remove(c, e.interfaces(c)...)
		endpoints.Remove(c, e)
		return nil
	})
	return &api.DeleteVpcEndpointsOutput{Unsuccessful: failures}, nil
}

func (*Service) DescribeVpcEndpoints(c *call.Context, in *api.DescribeVpcEndpointsInput) (*api.DescribeVpcEndpointsOutput, error) {
	page, next := describe(c, endpoints, query{in.VpcEndpointIds, in.Filters, in.MaxResults, in.NextToken}, (*endpoint).describe)
	return &api.DescribeVpcEndpointsOutput{VpcEndpoints: page, NextToken: next}, nil
}

func (e *endpoint) describe(c *call.Context) api.VpcEndpoint {
	held := e.interfaces(c)
	d := api.VpcEndpoint{
		VpcEndpointId: &e.ID, VpcId: &e.VPCID, OwnerId: &c.Account, VpcEndpointType: e.Type, ServiceName: &e.ServiceName,
		ServiceRegion: &e.ServiceRegion, State: e.State, IpAddressType: e.AddressType, PrivateDnsEnabled: &e.PrivateDNS,
		RequesterManaged: new(false), CreationTimestamp: &e.CreatedAt, RouteTableIds: opt.List(e.RouteTableIDs), Tags: describeTags(c, e.ID),
		SubnetIds:           list.Map(held, func(n *networkInterface) string { return n.SubnetID }),
		NetworkInterfaceIds: list.Map(held, interfaces.ID),
		Groups: list.Map(e.GroupIDs, func(id string) api.SecurityGroupIdentifier {
			return api.SecurityGroupIdentifier(identifyGroup(c, id))
		}),
		DnsEntries: []api.DnsEntry{},
	}
	if e.Type != api.VpcEndpointTypeGatewayLoadBalancer {
		d.PolicyDocument, d.DnsOptions = new(cmp.Or(e.Policy, fullAccess)), new(api.DnsOptions(e.DNS))
		d.DnsOptions.DnsRecordIpType = cmp.Or(e.DNS.DnsRecordIpType, api.DnsRecordIpTypeServiceDefined)
	}
	if e.Type == api.VpcEndpointTypeInterface {
		d.DnsOptions.DnsRecordIpType = cmp.Or(e.DNS.DnsRecordIpType, api.DnsRecordIpType(e.AddressType))
		d.DnsEntries = e.describeNames(c, held)
	}
	if len(e.Names) > 0 {
		d.DnsEntries = e.Names
	}
	return d
}

// describeNames starts with the name for the whole region, which aliases take.
func (e *endpoint) describeNames(c *call.Context, held []*networkInterface) []api.DnsEntry {
	host, domain := e.ID+"-"+id.StableHex(8, e.ID), "."+endpointDomain(e.ServiceRegion, serviceLabel(e.ServiceName))
	hostedZone := "Z" + strings.ToUpper(id.StableHex(12, c.Region, endpoints.prefix))
	names := []api.DnsEntry{{DnsName: new(host + domain), HostedZoneId: &hostedZone}}
	for _, n := range held {
		names = append(names, api.DnsEntry{DnsName: new(host + "-" + n.Zone + domain), HostedZoneId: &hostedZone})
	}
	return names
}
