package pull

import (
	"maps"
	"slices"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

var networkReads = []string{
	"ec2.DescribeAddresses", "ec2.DescribeAvailabilityZones", "ec2.DescribeDhcpOptions", "ec2.DescribeEgressOnlyInternetGateways",
	"ec2.DescribeFlowLogs", "ec2.DescribeImages", "ec2.DescribeInstanceAttribute", "ec2.DescribeInstanceCreditSpecifications",
	"ec2.DescribeInstances", "ec2.DescribeInternetGateways", "ec2.DescribeManagedPrefixLists", "ec2.DescribeNatGateways",
	"ec2.DescribeLaunchTemplates", "ec2.DescribeLaunchTemplateVersions",
	"ec2.DescribeNetworkAcls", "ec2.DescribeNetworkInterfaces", "ec2.DescribeRouteTables", "ec2.DescribeSecurityGroupRules",
	"ec2.DescribeSecurityGroups", "ec2.DescribeSpotInstanceRequests", "ec2.DescribeSubnets", "ec2.DescribeVolumes",
	"ec2.DescribeVpcAttribute", "ec2.DescribeVpcEndpointServiceConfigurations", "ec2.DescribeVpcEndpointServicePermissions",
	"ec2.DescribeVpcEndpoints", "ec2.DescribeVpcs", "ec2.DescribeVpnGateways", "ec2.GetManagedPrefixListEntries",
}

// The largest pages that EC2 gives, and the most values that it takes in a filter.
const (
	ec2Page, ec2ShortPage, egressGatewayPage int32 = 1000, 100, 255
	ec2FilterValues                                = 200
)

// networkPart is a paragraph of the file, named by its heading.
type networkPart string

const (
	zonesPart           networkPart = "Zones"
	dhcpOptionsPart     networkPart = "DHCP options"
	vpcsPart            networkPart = "VPCs"
	aclsPart            networkPart = "Network ACLs"
	blocksPart          networkPart = "Further blocks of the VPCs"
	subnetsPart         networkPart = "Subnets"
	gatewaysPart        networkPart = "Gateways"
	routeTablesPart     networkPart = "Route tables"
	prefixListsPart     networkPart = "Prefix lists"
	groupsPart          networkPart = "Security groups"
	groupRulesPart      networkPart = "Security group rules"
	addressesPart       networkPart = "Elastic IPs"
	interfacesPart      networkPart = "Network interfaces"
	imagesPart          networkPart = "Images"
	templatesPart       networkPart = "Launch templates"
	instancesPart       networkPart = "Instances"
	natGatewaysPart     networkPart = "NAT gateways"
	endpointsPart       networkPart = "VPC endpoints"
	routesPart          networkPart = "Routes"
	servicesPart        networkPart = "Endpoint services"
	ownEndpointsPart    networkPart = "Endpoints of those services"
	ownRoutesPart       networkPart = "Routes to those endpoints"
	flowLogsPart        networkPart = "Flow logs"
	stoppedInstancePart networkPart = "Stopped instances, which were registered as targets while they ran"
)

// networkCopier copies EC2's resources. It reads each type for the whole region, since a page costs what one ID does.
type networkCopier struct {
	*copier
	// parts holds the calls of each part under keys, which order them whatever order AWS lists things in.
	parts map[networkPart]map[string][]fixture.Call
	// copied holds the IDs of what the calls make.
	copied set
	// wanted holds the IDs of the prefix lists and interfaces that those name.
	wanted set

	subnets     map[string]*ec2api.Subnet
	interfaces  map[string]*ec2api.NetworkInterface
	acls        []ec2api.NetworkAcl
	routeTables []ec2api.RouteTable
	// defaultVPC is empty unless that is copied.
	defaultVPC string
	// vpcBlocks holds "VPC CIDR" for each block.
	vpcBlocks set
	// heldElsewhere holds the IDs of the interfaces that come with a load balancer, a NAT gateway or an endpoint.
	heldElsewhere set
	// ownEndpoints holds the IDs of the endpoints that must wait for a load balancer.
	ownEndpoints set
}

func (c *copier) copyNetworks() {
	if !c.Choice.isEverything() && len(c.named.vpcs)+len(c.named.subnets)+len(c.named.securityGroups)+len(c.named.instances) == 0 {
		return
	}
	c.progress("Reading networks and instances.")
	n := &networkCopier{copier: c, parts: map[networkPart]map[string][]fixture.Call{}}
	subnets, groups := n.readSubnets(), n.readGroups()
	n.readInterfaces()

	n.copyZones(subnets)
	n.copyVPCs()
	n.copyACLs()
	n.copySubnets(subnets)
	n.copyGateways()
	n.copyGroups(groups)
	n.copyRouteTables()
	n.copyEndpointServices()
	n.copyEndpoints()
	n.copyRoutes()
	n.copyPrefixLists()
	n.copyNATGateways()
	addresses := n.copyAddresses()
	n.assignBalancerInterfaces()
	n.wantTargetInterfaces()
	n.copyInstances()
	n.copyLooseInterfaces()
	n.associateAddresses(addresses)
	n.copyFlowLogs()
	n.reportMissing()

	n.write(networks, zonesPart, dhcpOptionsPart, vpcsPart, aclsPart, blocksPart, subnetsPart, gatewaysPart, routeTablesPart, prefixListsPart,
		groupsPart, groupRulesPart, addressesPart, interfacesPart, imagesPart, templatesPart, instancesPart, natGatewaysPart,
		endpointsPart, routesPart)
	n.write(dependents, servicesPart, ownEndpointsPart, ownRoutesPart, flowLogsPart, stoppedInstancePart)
}

// covers reports whether what is in a VPC is to be copied.
func (n *networkCopier) covers(vpcID *string) bool {
	return n.Choice.isEverything() || n.named.vpcs[opt.Value(vpcID)]
}

// create adds the call that makes a resource. Of the assigned values, it drops those that are empty.
func (n *networkCopier) create(part networkPart, id string, input any, assigned map[string]string) {
	maps.DeleteFunc(assigned, func(_, value string) bool { return value == "" })
	n.put(part, id, fixture.Call{Input: input, ID: id, Assigned: assigned})
}

// change adds a call that has no ID of its own.
func (n *networkCopier) change(part networkPart, key string, input any) {
	n.put(part, key, fixture.Call{Input: input})
}

func (n *networkCopier) put(part networkPart, key string, call fixture.Call) {
	if n.copied[call.ID] { // a list that changes between two pages may have an item twice
		return
	}
	if n.parts[part] == nil {
		n.parts[part] = map[string][]fixture.Call{}
	}
	n.parts[part][key] = append(n.parts[part][key], call)
	n.copied.add(call.ID)
}

func (n *networkCopier) write(to section, parts ...networkPart) {
	for _, part := range parts {
		var calls []fixture.Call
		for _, key := range slices.Sorted(maps.Keys(n.parts[part])) {
			calls = append(calls, n.parts[part][key]...)
		}
		n.addUnder(to, string(part), calls)
	}
}

// tag is for a resource that comes with another, and so has no call to take its tags.
func (n *networkCopier) tag(part networkPart, key, id string, tags []ec2api.Tag) {
	if len(tags) > 0 {
		n.change(part, key, &ec2api.CreateTagsInput{Resources: []string{id}, Tags: ec2Tags("", tags)[0].Tags})
	}
}

// otherOwner returns "" for the account that is being copied.
func (n *networkCopier) otherOwner(owner *string) string {
	if opt.Value(owner) == n.account {
		return ""
	}
	return opt.Value(owner)
}

func (n *networkCopier) reportMissing() {
	for _, ids := range []set{n.named.vpcs, n.named.subnets, n.named.securityGroups, n.named.instances, n.named.addresses} {
		for id := range ids {
			if !n.copied[id] {
				n.leaveOut("%s, which is in use but could not be read. The copy takes it on trust.", id)
			}
		}
	}
}

func ec2Tags(resourceType string, tags []ec2api.Tag) []ec2api.TagSpecification {
	if len(tags) == 0 {
		return nil
	}
	byKey := map[string]string{}
	for _, t := range tags {
		byKey[opt.Value(t.Key)] = opt.Value(t.Value)
	}
	ordered := list.Map(slices.Sorted(maps.Keys(byKey)), func(key string) ec2api.Tag { return ec2api.Tag{Key: &key, Value: new(byKey[key])} })
	return []ec2api.TagSpecification{{ResourceType: &resourceType, Tags: ordered}}
}

// ec2Filters returns the filters of as many calls as it takes to ask for all values.
func ec2Filters(name string, values set) (calls [][]ec2api.Filter) {
	for chunk := range slices.Chunk(values.sorted(), ec2FilterValues) {
		calls = append(calls, []ec2api.Filter{{Name: &name, Values: chunk}})
	}
	return calls
}

// attributeUnless is flagUnless for the calls that modify an attribute.
func attributeUnless(flag *bool, usual bool) *ec2api.AttributeBooleanValue {
	if flagUnless(flag, usual) == nil {
		return nil
	}
	return &ec2api.AttributeBooleanValue{Value: flag}
}

// isSettling reports whether an association or attachment in this state is there, or about to be. Those that have
// ended stay listed for a while.
func isSettling(state string) bool {
	return slices.Contains([]string{"", "associated", "associating", "attached", "attaching", "available", "pending"}, state)
}
