package ec2

import (
	"cmp"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var addresses = newTable[address]("Elastic IP address",
	naming{
		resourceType: "elastic-ip", noun: "allocation", prefix: "eipalloc-", notFoundCode: "InvalidAllocationID.NotFound", trustable: true,
		quotedIn: recordings + "test_release_attached_ec2",
	},
	filters{
		"allocation-id": "AllocationId", "association-id": "AssociationId", "domain": "Domain", "public-ip": "PublicIp",
		"instance-id": "InstanceId", "network-interface-id": "NetworkInterfaceId", "private-ip-address": "PrivateIpAddress",
		"network-border-group": "NetworkBorderGroup", "network-interface-owner-id": "NetworkInterfaceOwnerId",
	})

const addressAssociationPrefix = "eipassoc-"

var noSuchAddress = Rules.AddFixed(rule.Rule{
	ID: "ec2.elastic-ip.address-not-found", Code: "InvalidAddress.NotFound", Evidence: rule.Documented,
	Message: "Address '%s' not found.",
	Source:  errorCodes,
})

// address is an Elastic IP. Its association is recorded on the network interface.
type address struct {
	ID   string `json:"id"`
	Pool string `json:"pool"`
	// PublicIP is empty unless a fixture chose it, and BorderGroup is empty for the region.
	PublicIP    string `json:"public_ip,omitzero"`
	BorderGroup string `json:"border_group,omitzero"`
}

func (a *address) id() string { return a.ID }
func (a *address) keys() keys { return keys{"public-ip": {a.publicIP()}} }

func (a *address) publicIP() string {
	return cmp.Or(a.PublicIP, network.PublicAddress(a.ID))
}

// allocatedAddress returns the address of an Elastic IP, which may be taken on trust.
func allocatedAddress(c *call.Context, allocationID string) string {
	if a, ok := addresses.Lookup(c, allocationID); ok {
		return a.publicIP()
	}
	return network.PublicAddress(allocationID)
}

func (*Service) AllocateAddress(c *call.Context, in *api.AllocateAddressInput) (*api.AllocateAddressOutput, error) {
	a := &address{
		ID: addresses.claimID(c), Pool: cmp.Or(opt.Value(in.PublicIpv4Pool), "amazon"), PublicIP: assignedIPv4(c, "PublicIp"),
		BorderGroup: opt.Value(in.NetworkBorderGroup),
	}
	// Made-up addresses can meet, and those of a copy must load all the same.
	if other, taken := addresses.first(c, "public-ip", a.PublicIP); taken && !c.Existing() {
		c.RejectAssigned("PublicIp", a.PublicIP, "belongs to "+other.ID)
	}
	addresses.create(c, a, in.TagSpecifications)
	return &api.AllocateAddressOutput{
		AllocationId: &a.ID, PublicIp: new(a.publicIP()), Domain: api.DomainTypeVpc,
		PublicIpv4Pool: &a.Pool, NetworkBorderGroup: new(cmp.Or(a.BorderGroup, c.Region)),
	}, nil
}

// findAddress returns the Elastic IP that a request gives by allocation ID, or else by address.
func findAddress(c *call.Context, allocationID, publicIP *string) (*address, error) {
	switch {
	case allocationID != nil:
		return addresses.Find(c, *allocationID)
	case publicIP == nil:
		return nil, c.Refuse(missingParameter, "allocationId")
	}
	if a, ok := addresses.first(c, "public-ip", *publicIP); ok {
		return a, nil
	}
	return nil, c.Refuse(noSuchAddress, *publicIP)
}

func (a *address) user(c *call.Context) (*networkInterface, bool) {
	return interfaces.first(c, "association.allocation-id", a.ID)
}

func (*Service) ReleaseAddress(c *call.Context, in *api.ReleaseAddressInput) (*api.ReleaseAddressOutput, error) {
	a, err := findAddress(c, in.AllocationId, in.PublicIp)
	if err != nil {
		return nil, err
	}
	if interfaces.lingers(c, "association.allocation-id", a.ID) {
		c.Refuse(addressInUse, a.publicIP())
	}
	for _, n := range interfaces.where(c, "association.allocation-id", a.ID) {
		interfaces.Change(c, n, func(n *networkInterface) { n.AllocationID = "" })
	}
	addresses.Remove(c, a)
	return &api.ReleaseAddressOutput{}, nil
}

func (*Service) AssociateAddress(c *call.Context, in *api.AssociateAddressInput) (*api.AssociateAddressOutput, error) {
	a, err := findAddress(c, in.AllocationId, in.PublicIp)
	if err != nil {
		return nil, err
	}
	n, err := findInterface(c, in.NetworkInterfaceId, in.InstanceId)
	if err != nil {
		return nil, err
	}
	if slices.Contains(n.SecondaryAddresses, opt.Value(in.PrivateIpAddress)) {
		return nil, c.Refuse(resource.NotEmulated, "Elastic IPs on secondary addresses")
	}
	if current, ok := a.user(c); ok && current.ID != n.ID {
		if !opt.Or(in.AllowReassociation, true) {
			c.Refuse(alreadyAssociated, a.ID, "associate-id "+current.associationID())
		}
		current.setElasticIP(c, "")
	}
	return &api.AssociateAddressOutput{AssociationId: new(n.setElasticIP(c, a.ID))}, nil
}

func (*Service) DisassociateAddress(c *call.Context, in *api.DisassociateAddressInput) (*api.DisassociateAddressOutput, error) {
	n, ok := interfaces.first(c, "association.association-id", opt.Value(in.AssociationId))
	if in.AssociationId == nil {
		a, err := findAddress(c, nil, in.PublicIp)
		if err != nil {
			return nil, err
		}
		n, ok = a.user(c)
	}
	if !ok {
		return nil, c.Refuse(noAssociation, opt.Value(cmp.Or(in.AssociationId, in.PublicIp)))
	}
	n.setElasticIP(c, "")
	return &api.DisassociateAddressOutput{}, nil
}

// setElasticIP gives n an address, or none, and returns the association's ID.
func (n *networkInterface) setElasticIP(c *call.Context, allocationID string) (associationID string) {
	n.checkUnmanaged(c)
	interfaces.Change(c, n, func(n *networkInterface) {
		if n.AllocationID != allocationID {
			n.AllocationID, n.Assigned.AssociationID = allocationID, ""
			if allocationID != "" {
				n.assignAssociationID(c, c.TakeID())
			}
		}
		associationID = n.associationID()
	})
	return associationID
}

func (*Service) DescribeAddresses(c *call.Context, in *api.DescribeAddressesInput) (*api.DescribeAddressesOutput, error) {
	for _, publicIP := range in.PublicIps {
		if _, err := findAddress(c, nil, &publicIP); err != nil {
			return nil, err
		}
	}
	q := query{ids: in.AllocationIds, filters: narrowed(in.Filters, "public-ip", in.PublicIps)}
	page, _ := describe(c, addresses, q, (*address).describe)
	return &api.DescribeAddressesOutput{Addresses: page}, nil
}

func (a *address) describe(c *call.Context) api.Address {
	d := api.Address{
		AllocationId: &a.ID, PublicIp: new(a.publicIP()), Domain: api.DomainTypeVpc,
		PublicIpv4Pool: &a.Pool, NetworkBorderGroup: new(cmp.Or(a.BorderGroup, c.Region)), Tags: describeTags(c, a.ID),
	}
	if n, ok := a.user(c); ok {
		d.AssociationId, d.InstanceId, d.PrivateIpAddress = new(n.associationID()), opt.NonZero(n.instanceID()), opt.NonZero(n.PrivateAddress)
		d.NetworkInterfaceId, d.NetworkInterfaceOwnerId, d.SubnetId = &n.ID, &c.Account, &n.SubnetID
	}
	return d
}

// DescribeAddressesAttribute lists the addresses that have a reverse DNS record, and none can be given one.
func (*Service) DescribeAddressesAttribute(
	*call.Context, *api.DescribeAddressesAttributeInput,
) (*api.DescribeAddressesAttributeOutput, error) {
	return &api.DescribeAddressesAttributeOutput{Addresses: []api.AddressAttribute{}}, nil
}
