package elb

import (
	"slices"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/list"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// In this API a zone stands for its default subnet in the default VPC.
var (
	noDefaultVPC = Rules.AddFixed(rule.Rule{
		ID: "elb.zone.no-default-vpc", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Observed,
		Message: "Default VPC not found",
	})
	unknownZone = Rules.AddFixed(rule.Rule{
		ID: "elb.zone.unknown", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "%s is not a valid Availability Zone in %s",
	})
	noDefaultSubnet = Rules.AddFixed(rule.Rule{
		ID: "elb.zone.no-default-subnet", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Unverified,
		Message: "Default subnet not found in %s",
	})
	enableOutsideDefaultVPC = Rules.AddFixed(rule.Rule{
		ID: "elb.zone.enable-outside-default-vpc", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "You cannot enable Availability Zones for ELBs in a non default VPC",
	})
	disableOutsideDefaultVPC = Rules.Add(rule.Rule{
		ID: "elb.zone.disable-outside-default-vpc", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "You cannot disable Availability Zones for ELBs in a non default VPC",
	})
	lastZone = Rules.Add(rule.Rule{
		ID: "elb.zone.last", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Documented,
		Message: "Cannot remove all Availability Zones from LoadBalancer %s",
	})
)

func (s *Service) EnableAvailabilityZonesForLoadBalancer(
	c *call.Context, in *api.EnableAvailabilityZonesForLoadBalancerInput,
) (*api.EnableAvailabilityZonesForLoadBalancerOutput, error) {
	var out api.EnableAvailabilityZonesForLoadBalancerOutput
	return &out, update(c, in.LoadBalancerName, func(lb *loadBalancer) error {
		if !s.vpcOf(c, lb).Default {
			return enableOutsideDefaultVPC.Err()
		}
		enabled := list.Set(lb.zones())
		added := slices.DeleteFunc(list.Distinct(in.AvailabilityZones), func(zone string) bool { return enabled[zone] })
		subnetIDs, err := s.defaultSubnets(c, lb.VPCID, added)
		if err != nil {
			return err
		}
		err = s.attach(c, lb, subnetIDs)
		out.AvailabilityZones = lb.zones()
		return err
	})
}

func (s *Service) DisableAvailabilityZonesForLoadBalancer(
	c *call.Context, in *api.DisableAvailabilityZonesForLoadBalancerInput,
) (*api.DisableAvailabilityZonesForLoadBalancerOutput, error) {
	var out api.DisableAvailabilityZonesForLoadBalancerOutput
	return &out, update(c, in.LoadBalancerName, func(lb *loadBalancer) error {
		if vpc := s.vpcOf(c, lb); !vpc.Default && !vpc.Trusted {
			c.Refuse(disableOutsideDefaultVPC)
		}
		leaving := list.Set(in.AvailabilityZones)
		lb.Subnets = slices.DeleteFunc(lb.Subnets, func(s subnet) bool { return leaving[s.Zone] })
		if len(lb.Subnets) == 0 {
			c.Refuse(lastZone, lb.Name)
		}
		s.holdNetwork(c, lb)
		out.AvailabilityZones = lb.zones()
		return nil
	})
}

// defaultSubnets returns the ID of each zone's default subnet.
func (s *Service) defaultSubnets(c *call.Context, vpcID string, zones []string) ([]string, error) {
	byZone := map[string]string{}
	for _, subnet := range s.Network.SubnetsOf(c, vpcID) {
		if subnet.Default {
			byZone[subnet.Zone] = subnet.ID
		}
	}
	ids := make([]string, len(zones))
	for i, zone := range zones {
		switch ids[i] = byZone[zone]; {
		case ids[i] != "":
		case slices.Contains(regions.Zones(c.Region), zone):
			return nil, noDefaultSubnet.Err(zone)
		default:
			return nil, unknownZone.Err(zone, c.Region)
		}
	}
	return ids, nil
}

func (s *Service) vpcOf(c *call.Context, lb *loadBalancer) network.VPC {
	return network.Place(c, s.Network, network.Request{VPCID: lb.VPCID}).VPC
}

func (lb *loadBalancer) zones() []string {
	zones := each(lb.Subnets, func(s *subnet) string { return s.Zone })
	slices.Sort(zones)
	return slices.Compact(zones)
}

// serves reports whether the load balancer may have a subnet in zone.
func (lb *loadBalancer) serves(zone string) bool {
	return slices.ContainsFunc(lb.Subnets, func(s subnet) bool { return s.Trusted || s.Zone == zone })
}
