package upstream

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strconv"

	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/network"
)

const (
	ec2Version = "2016-11-15"
	// maxFiltered is how many questions one call asks about a type of resource, before it lists them all.
	maxFiltered = 8
)

var _ network.Directory = (*Emulator)(nil)

// describeQuestion has filters, given as names and values. Unlike a list of IDs, a filter that misses is no error.
func describeQuestion(action string, filters ...string) question {
	parameters := url.Values{}
	for i := 0; i < len(filters); i += 2 {
		filter := "Filter." + strconv.Itoa(i/2+1)
		parameters.Set(filter+".Name", filters[i])
		parameters.Set(filter+".Value.1", filters[i+1])
	}
	return queryQuestion("ec2", ec2Version, action, parameters)
}

// describe returns a reply that holds the resources which have this value for a filter, and maybe others.
func (e *Emulator) describe(c *call.Context, action, filter, value string) *reply {
	about := describeQuestion(action, filter, value)
	if l := lookUpsOf(c); l.replies[about] == nil && l.byAction[action] >= maxFiltered {
		about = describeQuestion(action)
	}
	return e.ask(c, about)
}

func find[T any](items []T, match func(T) bool) (item T, found bool) {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i], true
	}
	return item, false
}

// block is an association of a range with a VPC or a subnet. It has the members of one family.
type block struct {
	IPv4      netip.Prefix `xml:"cidrBlock"`
	IPv4State string       `xml:"cidrBlockState>state"`
	IPv6      netip.Prefix `xml:"ipv6CidrBlock"`
	IPv6State string       `xml:"ipv6CidrBlockState>state"`
}

func ranges(blocks []block) (associated []netip.Prefix) {
	for _, b := range blocks {
		if cmp.Or(b.IPv4State, b.IPv6State) != "disassociated" {
			associated = append(associated, cmp.Or(b.IPv4, b.IPv6))
		}
	}
	return associated
}

type vpc struct {
	ID         string       `xml:"vpcId"`
	Default    bool         `xml:"isDefault"`
	Primary    netip.Prefix `xml:"cidrBlock"`
	IPv4Blocks []block      `xml:"cidrBlockAssociationSet>item"`
	IPv6Blocks []block      `xml:"ipv6CidrBlockAssociationSet>item"`
}

type gateway struct {
	VPCIDs []string `xml:"attachmentSet>item>vpcId"`
}

// VPC implements network.Directory.
func (e *Emulator) VPC(c *call.Context, id string) (network.VPC, bool) {
	v, found := find(e.describe(c, "DescribeVpcs", "vpc-id", id).VPCs, func(v vpc) bool { return v.ID == id })
	switch {
	case !settled(c, id, found):
		return e.Directory.VPC(c, id)
	case !found:
		return network.VPC{}, false
	default:
		return e.vpcFacts(c, v), true
	}
}

// DefaultVPC implements network.Directory.
func (e *Emulator) DefaultVPC(c *call.Context) (network.VPC, bool) {
	if v, found := find(e.describe(c, "DescribeVpcs", "is-default", "true").VPCs, func(v vpc) bool { return v.Default }); found {
		return e.vpcFacts(c, v), true
	}
	return network.VPC{}, false
}

func (e *Emulator) vpcFacts(c *call.Context, v vpc) network.VPC {
	// AWS gives a default VPC a gateway, which emulators tend to leave out.
	attached := v.Default || slices.ContainsFunc(
		e.describe(c, "DescribeInternetGateways", "attachment.vpc-id", v.ID).Gateways,
		func(g gateway) bool { return slices.Contains(g.VPCIDs, v.ID) })
	blocks := slices.Concat([]netip.Prefix{v.Primary}, ranges(v.IPv4Blocks), ranges(v.IPv6Blocks))
	return network.VPC{ID: v.ID, Default: v.Default, HasInternetGateway: attached, Blocks: slices.Compact(blocks)}
}

type subnet struct {
	ID            string       `xml:"subnetId"`
	VPCID         string       `xml:"vpcId"`
	Zone          string       `xml:"availabilityZone"`
	Default       bool         `xml:"defaultForAz"`
	IPv4Block     netip.Prefix `xml:"cidrBlock"`
	IPv6Blocks    []block      `xml:"ipv6CidrBlockAssociationSet>item"`
	FreeAddresses int          `xml:"availableIpAddressCount"`
}

func (s subnet) facts() network.Subnet {
	return network.Subnet{
		ID: s.ID, VPCID: s.VPCID, Zone: s.Zone, Default: s.Default,
		IPv4Block: s.IPv4Block, IPv6Block: cmp.Or(ranges(s.IPv6Blocks)...), FreeAddresses: s.FreeAddresses,
	}
}

// Subnet implements network.Directory.
func (e *Emulator) Subnet(c *call.Context, id string) (network.Subnet, bool) {
	s, found := find(e.describe(c, "DescribeSubnets", "subnet-id", id).Subnets, func(s subnet) bool { return s.ID == id })
	if settled(c, id, found) {
		return s.facts(), found
	}
	return e.Directory.Subnet(c, id)
}

// SubnetsOf implements network.Directory.
func (e *Emulator) SubnetsOf(c *call.Context, vpcID string) []network.Subnet {
	all := e.Directory.SubnetsOf(c, vpcID)
	for _, s := range e.describe(c, "DescribeSubnets", "vpc-id", vpcID).Subnets {
		if s.VPCID == vpcID {
			all = append(all, s.facts())
		}
	}
	return all
}

type securityGroup struct {
	ID    string `xml:"groupId"`
	Name  string `xml:"groupName"`
	VPCID string `xml:"vpcId"`
	Owner string `xml:"ownerId"`
}

func (g securityGroup) facts() network.SecurityGroup {
	return network.SecurityGroup{ID: g.ID, Name: g.Name, VPCID: g.VPCID, Owner: g.Owner}
}

// SecurityGroup implements network.Directory.
func (e *Emulator) SecurityGroup(c *call.Context, id string) (network.SecurityGroup, bool) {
	g, found := find(e.describe(c, "DescribeSecurityGroups", "group-id", id).Groups, func(g securityGroup) bool { return g.ID == id })
	if settled(c, id, found) {
		return g.facts(), found
	}
	local, found := e.Directory.SecurityGroup(c, id)
	return hidden(local), found
}

// hidden drops the name of a group that the emulator lacks, since clients would look it up there.
func hidden(g network.SecurityGroup) network.SecurityGroup {
	g.Name = ""
	return g
}

// NamedSecurityGroup implements network.Directory.
func (e *Emulator) NamedSecurityGroup(c *call.Context, vpcID, name, description string) network.SecurityGroup {
	wanted := func(g securityGroup) bool { return g.VPCID == vpcID && g.Name == name }
	if g, found := find(e.describe(c, "DescribeSecurityGroups", "vpc-id", vpcID).Groups, wanted); found {
		return g.facts()
	}
	if !slices.ContainsFunc(e.describe(c, "DescribeVpcs", "vpc-id", vpcID).VPCs, func(v vpc) bool { return v.ID == vpcID }) {
		return hidden(e.Directory.NamedSecurityGroup(c, vpcID, name, description))
	}
	if engine.IsPostponed(c) { // nothing is created on a guess
		return network.SecurityGroup{}
	}
	create := queryQuestion("ec2", ec2Version, "CreateSecurityGroup",
		url.Values{"VpcId": {vpcID}, "GroupName": {name}, "GroupDescription": {description}})
	create.tolerated = "InvalidGroup.Duplicate" // another call was faster
	e.ask(c, create)
	g, _ := find(e.ask(c, describeQuestion("DescribeSecurityGroups", "vpc-id", vpcID, "group-name", name)).Groups, wanted)
	return g.facts()
}

type instance struct {
	ID    string `xml:"instanceId"`
	State string `xml:"instanceState>name"`
	VPCID string `xml:"vpcId"`
	Zone  string `xml:"placement>availabilityZone"`
}

// instance has an index, since one call may name thousands.
func (r *reply) instance(id string) (instance, bool) {
	if r.instancesByID == nil && len(r.Instances) > 0 {
		r.instancesByID = make(map[string]instance, len(r.Instances))
		for _, i := range r.Instances {
			r.instancesByID[i.ID] = i
		}
	}
	i, found := r.instancesByID[id]
	return i, found
}

// Instance implements network.Directory.
func (e *Emulator) Instance(c *call.Context, id string) (network.Instance, bool) {
	i, found := e.describe(c, "DescribeInstances", "instance-id", id).instance(id)
	if settled(c, id, found) {
		return network.Instance{ID: i.ID, State: i.State, VPCID: i.VPCID, Zone: i.Zone}, found
	}
	return e.Directory.Instance(c, id)
}

type address struct {
	AllocationID string `xml:"allocationId"`
	PublicIP     string `xml:"publicIp"`
	InterfaceID  string `xml:"networkInterfaceId"`
	InstanceID   string `xml:"instanceId"`
}

// ElasticIP implements network.Directory.
func (e *Emulator) ElasticIP(c *call.Context, id string) (network.ElasticIP, bool) {
	a, found := find(e.describe(c, "DescribeAddresses", "allocation-id", id).Addresses, func(a address) bool { return a.AllocationID == id })
	if settled(c, id, found) {
		return network.ElasticIP{AllocationID: id, Address: a.PublicIP, UsedBy: cmp.Or(ec2.UserOf(c, id), a.InstanceID, a.InterfaceID)}, found
	}
	return e.Directory.ElasticIP(c, id)
}
