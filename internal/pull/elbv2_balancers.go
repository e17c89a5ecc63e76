package pull

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

// attributesPerCall is how many ModifyLoadBalancerAttributes takes.
const attributesPerCall = 20

var balancerTitles = map[api.LoadBalancerTypeEnum]string{
	api.LoadBalancerTypeEnumApplication: "Application Load Balancer",
	api.LoadBalancerTypeEnumNetwork:     "Network Load Balancer",
	api.LoadBalancerTypeEnumGateway:     "Gateway Load Balancer",
}

func titleOf(lb *api.LoadBalancer) string {
	return balancerTitles[lb.Type] + " " + opt.Value(lb.LoadBalancerName)
}

func (e *elbv2Copier) listBalancers() []api.LoadBalancer {
	var found api.DescribeLoadBalancersOutput
	e.readList("load balancers", &api.DescribeLoadBalancersInput{PageSize: new(elbPageSize)}, &found)
	return inOrder(found.LoadBalancers, func(lb api.LoadBalancer) string {
		return opt.Value(lb.LoadBalancerName) + " " + opt.Value(lb.LoadBalancerArn)
	})
}

func (e *elbv2Copier) chosen(all []api.LoadBalancer) []api.LoadBalancer {
	byName := slices.DeleteFunc(slices.Clone(all), func(lb api.LoadBalancer) bool {
		return !e.Choice.picksName(opt.Value(lb.LoadBalancerName))
	})
	if len(e.Choice.Tags) == 0 {
		return byName
	}
	e.readTags(list.Map(byName, func(lb api.LoadBalancer) string { return opt.Value(lb.LoadBalancerArn) }))
	return slices.DeleteFunc(byName, func(lb api.LoadBalancer) bool {
		tags := map[string]string{}
		for _, t := range e.tags[opt.Value(lb.LoadBalancerArn)] {
			tags[t.Key] = opt.Value(t.Value)
		}
		return !e.Choice.picksTags(tags)
	})
}

func (e *elbv2Copier) copyBalancers(chosen []api.LoadBalancer) {
	for i := range chosen {
		if lb := &chosen[i]; balancerTitles[lb.Type] == "" {
			e.leaveOut("Load balancer %s is of the type %q, which fakelb does not know.", opt.Value(lb.LoadBalancerName), lb.Type)
		} else {
			e.progress("Reading %s (%d of %d).", titleOf(lb), i+1, len(chosen))
			e.copyBalancer(lb)
		}
	}
}

func (e *elbv2Copier) copyBalancer(lb *api.LoadBalancer) {
	var (
		arn, title = opt.Value(lb.LoadBalancerArn), titleOf(lb)

		attributes  api.DescribeLoadBalancerAttributesOutput
		reservation api.DescribeCapacityReservationOutput
		listeners   api.DescribeListenersOutput
	)
	if !e.readPart("attributes", title, &api.DescribeLoadBalancerAttributesInput{LoadBalancerArn: arn}, &attributes) ||
		!e.readPart("listeners", title, &api.DescribeListenersInput{LoadBalancerArn: &arn, PageSize: new(elbPageSize)}, &listeners) {
		return
	}
	e.readPart("capacity reservation", title, &api.DescribeCapacityReservationInput{LoadBalancerArn: arn}, &reservation)
	e.named.balancers.add(arn)
	e.named.dnsNames.add(opt.Value(lb.DNSName))

	e.add(balancers, e.creationOf(lb))
	if rules := opt.Value(lb.EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic); rules != "" {
		in := &api.SetSecurityGroupsInput{LoadBalancerArn: arn, SecurityGroups: sortedTexts(lb.SecurityGroups)}
		in.EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic = api.EnforceSecurityGroupInboundRulesOnPrivateLinkTrafficEnum(rules)
		e.add(balancers, fixture.Call{Input: in})
	}
	for _, a := range attributes.Attributes {
		if strings.HasSuffix(opt.Value(a.Key), "_logs.s3.bucket") {
			e.named.buckets.add(opt.Value(a.Value))
		}
	}
	for some := range slices.Chunk(changedAttributes(attributes.Attributes, elbv2.DefaultLoadBalancerAttributes(lb)), attributesPerCall) {
		e.add(balancers, fixture.Call{Input: &api.ModifyLoadBalancerAttributesInput{LoadBalancerArn: arn, Attributes: some}})
	}
	if capacity := reservation.MinimumLoadBalancerCapacity; opt.Value(opt.Value(capacity).CapacityUnits) != 0 {
		e.add(balancers, fixture.Call{
			Input:    &api.ModifyCapacityReservationInput{LoadBalancerArn: arn, MinimumLoadBalancerCapacity: capacity},
			Assigned: assignedOf("LastModifiedTime", elbTime(reservation.LastModifiedTime)),
		})
	}
	byPort := func(l api.Listener) string {
		return fmt.Sprintf("%05d %s", opt.Value(l.Port), opt.Value(l.ListenerArn))
	}
	for _, l := range inOrder(listeners.Listeners, byPort) {
		e.copyListener(lb, &l)
	}
}

func (e *elbv2Copier) creationOf(lb *api.LoadBalancer) fixture.Call {
	in := &api.CreateLoadBalancerInput{
		Name: opt.Value(lb.LoadBalancerName), Type: lb.Type, Scheme: lb.Scheme, SecurityGroups: sortedTexts(lb.SecurityGroups),
		CustomerOwnedIpv4Pool: nonEmpty(lb.CustomerOwnedIpv4Pool),
	}
	if lb.IpAddressType != api.IpAddressTypeIpv4 {
		in.IpAddressType = lb.IpAddressType
	}
	if lb.EnablePrefixForIpv6SourceNat == api.EnablePrefixForIpv6SourceNatEnumOn {
		in.EnablePrefixForIpv6SourceNat = lb.EnablePrefixForIpv6SourceNat
	}
	if opt.Value(opt.Value(lb.IpamPools).Ipv4IpamPoolId) != "" {
		in.IpamPools = lb.IpamPools
	}
	in.Subnets, in.SubnetMappings = e.placeOf(lb)
	e.named.vpcs.add(opt.Value(lb.VpcId))
	e.named.securityGroups.add(lb.SecurityGroups...)
	e.tagLater(opt.Value(lb.LoadBalancerArn), &in.Tags)

	assigned := assignedOf("DNSName", opt.Value(lb.DNSName), "CanonicalHostedZoneId", opt.Value(lb.CanonicalHostedZoneId),
		"CreatedTime", elbTime(lb.CreatedTime), "VpcId", opt.Value(lb.VpcId))
	if state := opt.Value(lb.State).Code; state == api.LoadBalancerStateEnumFailed { // the other states pass
		assigned["State"] = string(state)
	}
	return fixture.Call{Heading: titleOf(lb), Input: in, ID: opt.Value(lb.LoadBalancerArn), Assigned: assigned}
}

// placeOf returns lb's subnets: as mappings if any has an address, and else as IDs.
func (e *elbv2Copier) placeOf(lb *api.LoadBalancer) (ids []string, mappings []api.SubnetMapping) {
	hasAddresses := false
	byName := func(z api.AvailabilityZone) string { return opt.Value(z.ZoneName) + " " + opt.Value(z.SubnetId) }
	for _, z := range inOrder(lb.AvailabilityZones, byName) {
		var m api.SubnetMapping
		for _, address := range z.LoadBalancerAddresses {
			m.AllocationId = cmp.Or(m.AllocationId, address.AllocationId)
			m.PrivateIPv4Address = cmp.Or(m.PrivateIPv4Address, address.PrivateIPv4Address)
			m.IPv6Address = cmp.Or(m.IPv6Address, address.IPv6Address)
		}
		if len(z.SourceNatIpv6Prefixes) > 0 {
			m.SourceNatIpv6Prefix = &z.SourceNatIpv6Prefixes[0]
		}
		hasAddresses = hasAddresses || m != api.SubnetMapping{}
		m.SubnetId = z.SubnetId
		ids, mappings = append(ids, opt.Value(z.SubnetId)), append(mappings, m)
		e.named.addresses.add(opt.Value(m.AllocationId))
	}
	if e.named.subnets.add(ids...); hasAddresses {
		return nil, mappings
	}
	return ids, nil
}
