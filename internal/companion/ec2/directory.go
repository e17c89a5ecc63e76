package ec2

import (
	"cmp"
	"net/netip"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/network"
)

// Directory is the network.Directory of this EC2.
type Directory struct{}

var _ network.Directory = Directory{}

// resolve returns the facts about an ID: those of its record, or the ones given for an ID that is taken on trust.
func resolve[T, F any](c *call.Context, k *table[T], id string, known func(*T, *call.Context) F, trusted F) (facts F, ok bool) {
	if r, ok := k.Resolve(c.Tx, id); ok {
		return known(r, c), true
	}
	if k.trusts(c, id) {
		return trusted, true
	}
	return facts, false
}

// VPC implements network.Directory.
func (Directory) VPC(c *call.Context, id string) (network.VPC, bool) {
	return resolve(c, vpcs, id, (*vpc).facts, network.VPC{ID: id, Trusted: true})
}

// DefaultVPC implements network.Directory.
func (Directory) DefaultVPC(c *call.Context) (network.VPC, bool) {
	if v, ok := defaultVPC(c); ok {
		return v.facts(c), true
	}
	return network.VPC{}, false
}

func (v *vpc) facts(c *call.Context) network.VPC {
	_, attached := internetGateways.first(c, "attachment.vpc-id", v.ID)
	return network.VPC{ID: v.ID, Default: v.Default, HasInternetGateway: attached, Blocks: v.ranges()}
}

// Subnet implements network.Directory.
func (Directory) Subnet(c *call.Context, id string) (network.Subnet, bool) {
	return resolve(c, subnets, id, (*subnet).facts, network.Subnet{ID: id, Trusted: true})
}

// SubnetsOf implements network.Directory.
func (Directory) SubnetsOf(c *call.Context, vpcID string) []network.Subnet {
	return list.Map(subnets.where(c, "vpc-id", vpcID), func(s *subnet) network.Subnet { return s.facts(c) })
}

func (s *subnet) facts(c *call.Context) network.Subnet {
	return network.Subnet{
		ID: s.ID, VPCID: s.VPCID, Zone: s.Zone, OutpostID: s.outpostID(), Default: s.Default,
		IPv4Block: s.IPv4Block, IPv6Block: s.IPv6Block.CIDR, FreeAddresses: s.freeAddresses(c),
	}
}

// SecurityGroup implements network.Directory. A trusted group is named after its ID, as no real one can be.
func (Directory) SecurityGroup(c *call.Context, id string) (network.SecurityGroup, bool) {
	return resolve(c, groups, id, (*securityGroup).facts, network.SecurityGroup{ID: id, Trusted: true, Name: id})
}

// NamedSecurityGroup implements network.Directory.
func (Directory) NamedSecurityGroup(c *call.Context, vpcID, name, description string) network.SecurityGroup {
	g, ok := namedGroup(c, vpcID, name)
	if !ok {
		g = &securityGroup{ID: newID(groups.prefix), VPCID: vpcID, Name: name, Description: description}
		g.create(c, nil)
	}
	return g.facts(c)
}

func (g *securityGroup) facts(*call.Context) network.SecurityGroup {
	return network.SecurityGroup{ID: g.ID, Name: g.Name, VPCID: g.VPCID, Owner: g.Owner}
}

// ShutsOut implements network.Directory. A rule for a group or a prefix list may be for any client.
func (Directory) ShutsOut(c *call.Context, groupID string, port int32, from netip.Addr) bool {
	g, held := groups.Get(c.Tx, groupID)
	if !held || g.Name == defaultGroupName || strings.HasPrefix(g.Name, "default_elb_") { // whose rules on AWS are not the user's doing
		return false
	}
	return !slices.ContainsFunc(groupRules.where(c, "group-id", groupID), func(r *groupRule) bool {
		if r.Direction != ingress || r.Protocol != anyProtocol && (r.Protocol != "tcp" || port < r.FromPort || port > r.ToPort) {
			return false
		}
		if !from.IsValid() {
			return true
		}
		block, err := netip.ParsePrefix(r.Peer)
		return err != nil || block.Contains(from)
	})
}

// Instance implements network.Directory.
func (Directory) Instance(c *call.Context, id string) (network.Instance, bool) {
	return resolve(c, instances, id, (*instance).facts, network.Instance{ID: id, Trusted: true, State: string(api.InstanceStateNameRunning)})
}

func (i *instance) facts(*call.Context) network.Instance {
	// Where an instance in a trusted subnet stands is as unknown as the subnet is.
	return network.Instance{ID: i.ID, Trusted: i.VPCID == "", State: string(i.State), VPCID: i.VPCID, Zone: i.Zone}
}

// ElasticIP implements network.Directory.
func (Directory) ElasticIP(c *call.Context, allocationID string) (network.ElasticIP, bool) {
	_, known := addresses.Resolve(c.Tx, allocationID)
	if !known && !addresses.trusts(c, allocationID) {
		return network.ElasticIP{}, false
	}
	facts := network.ElasticIP{AllocationID: allocationID, Address: allocatedAddress(c, allocationID), Trusted: !known}
	if known {
		facts.UsedBy = UserOf(c, allocationID)
	}
	return facts, true
}

// UserOf returns the ARN or ID of whatever has an Elastic IP, which need not be one of this EC2's, or else "".
func UserOf(c *call.Context, allocationID string) string {
	if n, ok := interfaces.first(c, "association.allocation-id", allocationID); ok {
		return cmp.Or(n.Holder, n.ID)
	}
	return ""
}

// Hold implements network.Directory.
func (Directory) Hold(c *call.Context, h network.Holding) {
	held := map[string]*networkInterface{}
	for _, n := range interfaces.where(c, "holder", h.Holder) {
		held[n.SubnetID] = n
	}
	for _, wanted := range h.Interfaces {
		n := &networkInterface{
			ID: newID(interfaces.prefix), VPCID: h.VPCID, SubnetID: wanted.SubnetID, Zone: wanted.Zone,
			Type: h.InterfaceType, Description: h.Description, Holder: h.Holder, Requester: h.Requester,
			GroupIDs: slices.Clone(h.SecurityGroups), PrivateAddress: wanted.PrivateAddress, AllocationID: wanted.AllocationID,
			AutomaticAddress: h.Public && wanted.AllocationID == "", Spare: wanted.Spare,
		}
		current := held[n.SubnetID]
		if current != nil {
			n.ID, n.PrivateAddress, n.InUseFrom = current.ID, cmp.Or(n.PrivateAddress, current.PrivateAddress), current.InUseFrom
			if n.Assigned = current.Assigned; n.AllocationID != current.AllocationID {
				n.Assigned.AssociationID = ""
			}
			delete(held, n.SubnetID)
		} else {
			n.takeAssigned(c, n.SubnetID+".")
			n.PrivateAddress = cmp.Or(assignedIPv4(c, n.SubnetID+".PrivateIpAddress"), n.PrivateAddress)
			if h.AttachTakes > 0 && !c.Existing() {
				n.InUseFrom = c.Now.Add(h.AttachTakes)
			}
		}
		if s, known := subnets.Get(c.Tx, n.SubnetID); known && n.PrivateAddress == "" {
			n.PrivateAddress = s.freeAddress(c)
		}
		if !reflect.DeepEqual(n, current) {
			interfaces.Save(c, n)
		}
	}
	for _, n := range held {
		interfaces.Remove(c, n)
	}
}

// Release implements network.Directory.
func (Directory) Release(c *call.Context, holder string) {
	interfaces.Remove(c, interfaces.where(c, "holder", holder)...)
}

// HolderOf implements network.Directory.
func (Directory) HolderOf(c *call.Context, vpcID string, address netip.Addr) (string, bool) {
	if n, ok := interfaceAt(c, vpcID, address); ok && arn.IsARN(n.Holder) {
		return n.Holder, true
	}
	return "", false
}

// HasEndpointService implements network.Directory.
func (Directory) HasEndpointService(c *call.Context, holder string) bool {
	return endpointServices.lingers(c, "load-balancer", holder)
}
