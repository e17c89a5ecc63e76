package ec2

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var endpointServices = newTable[endpointService]("VPC endpoint service",
	naming{
		resourceType: "vpc-endpoint-service", noun: "Vpc Endpoint Service", prefix: "vpce-svc-",
		notFoundCode: "InvalidVpcEndpointServiceId.NotFound", notFoundMessage: "The Vpc Endpoint Service Id '%s' does not exist", trustable: true,
	},
	filters{
		"service-id": "ServiceId", "service-name": "ServiceName", "service-state": "ServiceState",
		"supported-ip-address-types": "SupportedIpAddressTypes",
	})

var (
	oneKindOfBalancer = Rules.Add(rule.Rule{
		ID: "ec2.vpc-endpoint-service.no-load-balancer", Code: "InvalidParameter", Evidence: rule.Observed,
		Message: "exactly one of network_load_balancer_arn or gateway_load_balancer_arn is a required member",
		Source:  "https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/1859",
	})
	unfitBalancer = Rules.Add(rule.Rule{
		ID: "ec2.vpc-endpoint-service.load-balancer", Code: "InvalidParameter", Evidence: rule.Documented,
		Message: "'%s' is not the ARN of an existing %s Load Balancer",
		Source:  errorCodes,
	})
)

// endpointService offers load balancers of one kind to VPC endpoints. None of them can be deleted while it does.
type endpointService struct {
	ID                 string   `json:"id"`
	NetworkARNs        []string `json:"network_arns,omitzero"`
	GatewayARNs        []string `json:"gateway_arns,omitzero"`
	AcceptanceRequired bool     `json:"acceptance_required,omitzero"`
	PrivateDNSName     string   `json:"private_dns_name,omitzero"`
	AddressTypes       []string `json:"address_types"`
	Regions            []string `json:"regions"`
	Principals         []string `json:"principals,omitzero"`
	ClientToken        string   `json:"client_token,omitzero"`
	// Verification is nil unless a fixture chose it. It lasts as long as the private DNS name does.
	Verification *api.PrivateDnsNameConfiguration `json:"verification,omitzero"`
}

func (s *endpointService) id() string { return s.ID }

func (s *endpointService) keys() keys {
	return keys{"service-id": {s.ID}, "load-balancer": s.balancers(), "client-token": {s.ClientToken}}
}

func (s *endpointService) balancers() []string {
	return slices.Concat(s.NetworkARNs, s.GatewayARNs)
}

func (s *endpointService) name(c *call.Context) string {
	return "com.amazonaws.vpce." + c.Region + "." + s.ID
}

// check tells a load balancer by its network interfaces, which are all that EC2 knows of one.
func (s *endpointService) check(c *call.Context) {
	if (len(s.NetworkARNs) == 0) == (len(s.GatewayARNs) == 0) {
		c.Refuse(oneKindOfBalancer)
	}
	checkKind := func(arns []string, kind string) {
		for _, arn := range arns {
			if n, ok := interfaces.first(c, "holder", arn); !ok || n.Type != strings.ToLower(kind)+"_load_balancer" {
				c.Refuse(unfitBalancer, arn, kind)
			}
		}
	}
	checkKind(s.NetworkARNs, "Network")
	checkKind(s.GatewayARNs, "Gateway")
	for _, addressType := range s.AddressTypes {
		if addressType != "ipv4" && addressType != "ipv6" {
			c.Refuse(notAllowed, addressType, "SupportedIpAddressType", "Valid values are ipv4 and ipv6.")
		}
	}
	checkTotal(c, "SupportedRegions", s.Regions)
}

func (*Service) CreateVpcEndpointServiceConfiguration(
	c *call.Context, in *api.CreateVpcEndpointServiceConfigurationInput,
) (*api.CreateVpcEndpointServiceConfigurationOutput, error) {
	s, ok := endpointServices.repeated(c, in.ClientToken)
	if !ok {
		s = &endpointService{
			ID: endpointServices.claimID(c), NetworkARNs: list.Distinct(in.NetworkLoadBalancerArns),
			GatewayARNs: list.Distinct(in.GatewayLoadBalancerArns), AcceptanceRequired: opt.Or(in.AcceptanceRequired, true),
			PrivateDNSName: opt.Value(in.PrivateDnsName), AddressTypes: distinctOr(in.SupportedIpAddressTypes, "ipv4"),
			Regions: distinctOr(in.SupportedRegions, c.Region), ClientToken: opt.Value(in.ClientToken),
		}
		if name := c.TakeAssigned("PrivateDnsNameConfiguration.Name"); name != "" {
			s.Verification = &api.PrivateDnsNameConfiguration{
				Type: new("TXT"), Name: &name, Value: new(c.TakeAssigned("PrivateDnsNameConfiguration.Value")),
				State: cmp.Or(api.DnsNameState(c.TakeAssigned("PrivateDnsNameConfiguration.State")), api.DnsNameStatePendingVerification),
			}
		}
		s.check(c)
		endpointServices.create(c, s, in.TagSpecifications)
	}
	return &api.CreateVpcEndpointServiceConfigurationOutput{ServiceConfiguration: new(s.describe(c)), ClientToken: in.ClientToken}, nil
}

func distinctOr(items []string, fallback string) []string {
	if len(items) == 0 {
		return []string{fallback}
	}
	return list.Distinct(items)
}

func (*Service) ModifyVpcEndpointServiceConfiguration(
	c *call.Context, in *api.ModifyVpcEndpointServiceConfigurationInput,
) (*api.ModifyVpcEndpointServiceConfigurationOutput, error) {
	out := &api.ModifyVpcEndpointServiceConfigurationOutput{Return: new(true)}
	return out, endpointServices.Update(c, in.ServiceId, func(s *endpointService) {
		s.NetworkARNs = revised(s.NetworkARNs, in.AddNetworkLoadBalancerArns, in.RemoveNetworkLoadBalancerArns)
		s.GatewayARNs = revised(s.GatewayARNs, in.AddGatewayLoadBalancerArns, in.RemoveGatewayLoadBalancerArns)
		s.AddressTypes = revised(s.AddressTypes, in.AddSupportedIpAddressTypes, in.RemoveSupportedIpAddressTypes)
		s.Regions = revised(s.Regions, in.AddSupportedRegions, in.RemoveSupportedRegions)
		if opt.Or(in.PrivateDnsName, s.PrivateDNSName) != s.PrivateDNSName {
			s.Verification = nil
		}
		s.AcceptanceRequired, s.PrivateDNSName = opt.Or(in.AcceptanceRequired, s.AcceptanceRequired), opt.Or(in.PrivateDnsName, s.PrivateDNSName)
		if opt.Value(in.RemovePrivateDnsName) {
			s.PrivateDNSName = ""
		}
		s.check(c)
	})
}

func (*Service) DeleteVpcEndpointServiceConfigurations(
	c *call.Context, in *api.DeleteVpcEndpointServiceConfigurationsInput,
) (*api.DeleteVpcEndpointServiceConfigurationsOutput, error) {
	failures := endpointServices.each(c, in.ServiceIds, "InvalidVpcEndpointService.NotFound", func(s *endpointService) *api.UnsuccessfulItem {
		if slices.ContainsFunc(endpoints.where(c, "service-id", s.ID), func(e *endpoint) bool { return e.State != endpointRejected }) {
			return new(unsuccessful(s.ID, "ExistingVpcEndpointConnections", "Service has existing active VPC Endpoint connections!"))
		}
		endpointServices.Remove(c, s)
		return nil
	})
	return &api.DeleteVpcEndpointServiceConfigurationsOutput{Unsuccessful: failures}, nil
}

func (*Service) DescribeVpcEndpointServiceConfigurations(
	c *call.Context, in *api.DescribeVpcEndpointServiceConfigurationsInput,
) (*api.DescribeVpcEndpointServiceConfigurationsOutput, error) {
	page, next := describe(c, endpointServices, query{in.ServiceIds, in.Filters, in.MaxResults, in.NextToken}, (*endpointService).describe)
	return &api.DescribeVpcEndpointServiceConfigurationsOutput{ServiceConfigurations: page, NextToken: next}, nil
}

// zones returns those of the load balancers, and whether they are more than a guess, as the zone of a trusted subnet is.
func (s *endpointService) zones(c *call.Context) (zones []string, known bool) {
	known = true
	for _, arn := range s.balancers() {
		for _, n := range interfaces.where(c, "holder", arn) {
			zones, known = append(zones, n.Zone), known && subnets.Has(c, n.SubnetID)
		}
	}
	slices.Sort(zones)
	return slices.Compact(zones), known
}

func (s *endpointService) kind() api.ServiceType {
	if len(s.GatewayARNs) > 0 {
		return api.ServiceTypeGatewayLoadBalancer
	}
	return api.ServiceTypeInterface
}

// endpointDomain is where the endpoints of a service are named. The label is the service's ID, or its name within AWS.
func endpointDomain(region, label string) string {
	return label + "." + region + ".vpce." + regions.DNSSuffix(region)
}

func (s *endpointService) describe(c *call.Context) api.ServiceConfiguration {
	zones, _ := s.zones(c)
	d := api.ServiceConfiguration{
		ServiceId: &s.ID, ServiceName: new(s.name(c)), ServiceType: []api.ServiceTypeDetail{{ServiceType: s.kind()}},
		ServiceState: api.ServiceStateAvailable, AcceptanceRequired: &s.AcceptanceRequired, ManagesVpcEndpoints: new(false),
		AvailabilityZones: zones, AvailabilityZoneIds: zoneIDs(c, zones), NetworkLoadBalancerArns: s.NetworkARNs,
		GatewayLoadBalancerArns: s.GatewayARNs, PrivateDnsName: opt.NonZero(s.PrivateDNSName), Tags: describeTags(c, s.ID),
		SupportedIpAddressTypes: list.Map(s.AddressTypes, func(t string) api.ServiceConnectivityType { return api.ServiceConnectivityType(t) }),
		SupportedRegions: list.Map(s.Regions, func(region string) api.SupportedRegionDetail {
			return api.SupportedRegionDetail{Region: &region, ServiceState: new(string(api.ServiceStateAvailable))}
		}),
	}
	if s.kind() == api.ServiceTypeInterface {
		d.BaseEndpointDnsNames = []string{endpointDomain(c.Region, s.ID)}
	}
	if s.PrivateDNSName != "" {
		d.PrivateDnsNameConfiguration = cmp.Or(s.Verification, &api.PrivateDnsNameConfiguration{
			State: api.DnsNameStatePendingVerification, Type: new("TXT"),
			Name: new("_" + id.StableHex(20, s.ID, s.PrivateDNSName)), Value: new("vpce:" + id.StableHex(20, s.PrivateDNSName, s.ID)),
		})
	}
	return d
}
