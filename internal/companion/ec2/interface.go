package ec2

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var interfaces = newTable[networkInterface]("network interface",
	naming{
		resourceType: "network-interface", noun: "networkInterface", prefix: "eni-", notFoundCode: "InvalidNetworkInterfaceID.NotFound",
		quotedIn: recordings + "test_network_interface_delete",
	},
	interfaceFilters())

// interfaceFilters also serve instances, under a prefix.
func interfaceFilters() filters {
	association := filters{
		"allocation-id": "AllocationId", "association-id": "AssociationId", "public-ip": "PublicIp", "public-dns-name": "PublicDnsName",
		"ip-owner-id": "IpOwnerId", "owner-id": "IpOwnerId", "carrier-ip": matchesNothing, "customer-owned-ip": matchesNothing,
	}
	return filters{
		"network-interface-id": "NetworkInterfaceId", "vpc-id": "VpcId", "subnet-id": "SubnetId", "availability-zone": "AvailabilityZone",
		"availability-zone-id": "AvailabilityZoneId", "description": "Description", "interface-type": "InterfaceType", "status": "Status",
		"owner-id": "OwnerId", "group-id": "Groups.GroupId", "group-name": "Groups.GroupName", "source-dest-check": "SourceDestCheck",
		"requester-id": "RequesterId", "requester-managed": "RequesterManaged", "mac-address": "MacAddress",
		"private-ip-address": "PrivateIpAddresses.PrivateIpAddress", "private-dns-name": "PrivateDnsName", "public-dns-name": "PublicDnsName",
		"ipv6-address": "Ipv6Address", "ipv6-native": "Ipv6Native", "ipv6-addresses.ipv6-address": "Ipv6Addresses.Ipv6Address",
		"ipv6-addresses.is-primary-ipv6": "Ipv6Addresses.IsPrimaryIpv6",
	}.prefixed("addresses.", "PrivateIpAddresses", filters{
		"primary": "Primary", "private-ip-address": "PrivateIpAddress", "private-dns-name": "PrivateDnsName",
	}).prefixed("attachment.", "Attachment", filters{
		"attachment-id": "AttachmentId", "instance-id": "InstanceId", "instance-owner-id": "InstanceOwnerId", "status": "Status",
		"device-index": "DeviceIndex", "delete-on-termination": "DeleteOnTermination", "network-card-index": notEmulated,
		"attach-time": notEmulated,
	}).prefixed("association.", "Association", association).prefixed("addresses.association.", "Association", association).
		and(matchesNothing, "outpost-arn", "operator.principal", "ipv4-prefixes.ipv4-prefix", "ipv6-prefixes.ipv6-prefix").
		and(alwaysFalse, "operator.managed", "deny-all-igw-traffic")
}

var (
	interfaceInUse = Rules.Add(rule.Rule{
		ID: "ec2.network-interface.in-use", Code: "InvalidNetworkInterface.InUse", Evidence: rule.Observed,
		Message: "Interface: [%s] in use.",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/27513",
	})
	interfaceAttached = Rules.Add(rule.Rule{
		ID: "ec2.network-interface.attached", Code: awserr.InvalidParameterValue, Evidence: rule.Observed,
		Message: "Network interface '%s' is currently in use.",
		Source:  "https://github.com/gruntwork-io/cloud-nuke/issues/431",
	})
	managedInterface = Rules.Add(rule.Rule{
		ID: "ec2.network-interface.managed", Code: "AuthFailure", Evidence: rule.Quoted,
		Message: "You do not have permission to access the specified resource.",
		Source:  "https://github.com/hashicorp/terraform/issues/9625",
	})
)

type networkInterface struct {
	ID          string   `json:"id"`
	VPCID       string   `json:"vpc_id"`
	SubnetID    string   `json:"subnet_id"`
	Zone        string   `json:"zone"`
	Type        string   `json:"type"`
	Description string   `json:"description,omitzero"`
	GroupIDs    []string `json:"group_ids,omitzero"`
	// PrivateAddress is empty in a subnet whose IPv4 block is absent or unknown.
	PrivateAddress     string   `json:"private_address,omitzero"`
	SecondaryAddresses []string `json:"secondary_addresses,omitzero"`
	IPv6Addresses      []string `json:"ipv6_addresses,omitzero"`
	// PrimaryIPv6 marks the first of those as one that stays.
	PrimaryIPv6         bool `json:"primary_ipv6,omitzero"`
	SkipSourceDestCheck bool `json:"skip_source_dest_check,omitzero"`

	// Holder is the ID of the instance, NAT gateway, endpoint or task, or the ARN of the load balancer, that has the interface.
	Holder string `json:"holder,omitzero"`
	// Requester is the service that manages the interface, if one does.
	Requester   string `json:"requester,omitzero"`
	DeviceIndex int32  `json:"device_index,omitzero"`
	// OutlivesHolder is set on an interface that stays when its instance is terminated.
	OutlivesHolder bool `json:"outlives_holder,omitzero"`
	// Spare is as in network.Interface.
	Spare bool `json:"spare,omitzero"`
	// InUseFrom, if set, is when the status turns from available to in-use. The holder has the interface all along.
	InUseFrom time.Time `json:"in_use_from,omitzero"`

	// AllocationID is the interface's Elastic IP, which takes the place of an automatic public address.
	AllocationID     string `json:"allocation_id,omitzero"`
	AutomaticAddress bool   `json:"automatic_address,omitzero"`
	ClientToken      string `json:"client_token,omitzero"`

	Assigned assignedToInterface `json:"assigned,omitzero"`
}

func (n *networkInterface) id() string { return n.ID }

func (n *networkInterface) keys() keys {
	k := keys{
		"vpc-id": {n.VPCID}, "subnet-id": {n.SubnetID}, "group-id": n.GroupIDs, "description": {n.Description}, "holder": {n.Holder},
		"association.allocation-id": {n.AllocationID}, "association.association-id": {n.associationID()},
		"attachment.attachment-id": {n.attachmentID()}, "client-token": {n.ClientToken},
		"vpc/address": list.Map(n.addresses(), func(address string) string { return n.VPCID + "/" + address }),
	}
	if len(n.SecondaryAddresses) > 0 {
		k["secondaries-in"] = []string{n.SubnetID}
	}
	return k
}

// ipv4Addresses starts with the primary one.
func (n *networkInterface) ipv4Addresses() []string {
	if n.PrivateAddress == "" {
		return n.SecondaryAddresses
	}
	return append([]string{n.PrivateAddress}, n.SecondaryAddresses...)
}

func (n *networkInterface) addresses() []string {
	return slices.Concat(n.ipv4Addresses(), n.IPv6Addresses)
}

func (n *networkInterface) associationID() string {
	if n.AllocationID == "" {
		return ""
	}
	return cmp.Or(n.Assigned.AssociationID, derivedID(addressAssociationPrefix, n.ID, n.AllocationID))
}

func (n *networkInterface) instanceID() string {
	if strings.HasPrefix(n.Holder, instances.prefix) {
		return n.Holder
	}
	return ""
}

func (n *networkInterface) publicAddress(c *call.Context) string {
	switch {
	case n.AllocationID != "":
		return allocatedAddress(c, n.AllocationID)
	case n.AutomaticAddress:
		return cmp.Or(n.Assigned.PublicIP, network.PublicAddress(n.ID))
	default:
		return ""
	}
}

// checkUnmanaged refuses a call that would change an interface that a service manages.
func (n *networkInterface) checkUnmanaged(c *call.Context) {
	if n.Requester != "" {
		c.Refuse(managedInterface)
	}
}

// findInterface returns the interface that a request gives, or else the primary one of the instance that it gives.
func findInterface(c *call.Context, interfaceID, instanceID *string) (*networkInterface, error) {
	switch {
	case interfaceID != nil:
		return interfaces.Find(c, *interfaceID)
	case instanceID == nil:
		return nil, c.Refuse(missingParameter, "networkInterfaceId")
	}
	i, err := findLiveInstance(c, *instanceID)
	if err != nil {
		return nil, err
	}
	return i.primaryInterface(c)
}

func (n *networkInterface) setGroups(c *call.Context, ids []string) {
	n.GroupIDs = groupsIn(c, n.VPCID, "subnet "+n.SubnetID, ids)
}

// groupsIn checks the security groups of something in a VPC, which is empty if it is unknown. None stands for the default one.
func groupsIn(c *call.Context, vpcID, place string, ids []string) []string {
	if g, ok := namedGroup(c, vpcID, defaultGroupName); ok && len(ids) == 0 {
		return []string{g.ID}
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	for _, id := range ids {
		groups.checkReference(c, id)
		if g, ok := groups.Get(c.Tx, id); ok && vpcID != "" && g.VPCID != vpcID {
			c.Refuse(otherNetwork, "Security group "+id, place)
		}
	}
	return ids
}

// primaryAddress takes the first of a list that marks none of its addresses either way. A launch would not.
func primaryAddress(in *api.CreateNetworkInterfaceInput) *string {
	isMarked := func(a api.PrivateIpAddressSpecification) bool { return a.Primary != nil }
	if in.PrivateIpAddress == nil && len(in.PrivateIpAddresses) > 0 && !slices.ContainsFunc(in.PrivateIpAddresses, isMarked) {
		return in.PrivateIpAddresses[0].PrivateIpAddress
	}
	return in.PrivateIpAddress
}

func (*Service) CreateNetworkInterface(c *call.Context, in *api.CreateNetworkInterfaceInput) (*api.CreateNetworkInterfaceOutput, error) {
	n, ok := interfaces.repeated(c, in.ClientToken)
	if !ok {
		checkNoPrefixes(c, len(in.Ipv4Prefixes)+len(in.Ipv6Prefixes), in.Ipv4PrefixCount, in.Ipv6PrefixCount)
		n = subnetOrTrusted(c, in.SubnetId).newInterface(c, interfaceRequest{
			PrivateIpAddress: primaryAddress(in), PrivateIpAddresses: in.PrivateIpAddresses, PrimaryIpv6: in.EnablePrimaryIpv6,
			SecondaryPrivateIpAddressCount: in.SecondaryPrivateIpAddressCount, Ipv6Addresses: in.Ipv6Addresses,
			Ipv6AddressCount: in.Ipv6AddressCount,
		})
		n.ID, n.Type = interfaces.claimID(c), cmp.Or(string(in.InterfaceType), n.Type)
		n.Description, n.ClientToken = opt.Value(in.Description), opt.Value(in.ClientToken)
		n.setGroups(c, in.Groups)
		n.takeAssigned(c, "")
		n.Type = cmp.Or(c.TakeAssigned("InterfaceType"), n.Type)
		interfaces.create(c, n, in.TagSpecifications)
	}
	return &api.CreateNetworkInterfaceOutput{NetworkInterface: new(n.describe(c)), ClientToken: in.ClientToken}, nil
}

func (*Service) ModifyNetworkInterfaceAttribute(
	c *call.Context, in *api.ModifyNetworkInterfaceAttributeInput,
) (*api.ModifyNetworkInterfaceAttributeOutput, error) {
	return &api.ModifyNetworkInterfaceAttributeOutput{}, interfaces.Update(c, in.NetworkInterfaceId, func(n *networkInterface) {
		n.checkUnmanaged(c)
		n.modify(c, in.Groups, in.SourceDestCheck)
		n.Description = opt.Or(opt.Value(in.Description).Value, n.Description)
		n.AutomaticAddress = opt.Or(in.AssociatePublicIpAddress, n.AutomaticAddress)
		n.PrimaryIPv6 = opt.Or(in.EnablePrimaryIpv6, n.PrimaryIPv6)
		n.OutlivesHolder = !opt.Or(opt.Value(in.Attachment).DeleteOnTermination, !n.OutlivesHolder)
	})
}

// modify changes the attributes that can also be changed through the interface's instance.
func (n *networkInterface) modify(c *call.Context, groupIDs []string, sourceDestCheck *api.AttributeBooleanValue) {
	if len(groupIDs) > 0 {
		n.setGroups(c, groupIDs)
	}
	n.SkipSourceDestCheck = !opt.Or(opt.Value(sourceDestCheck).Value, !n.SkipSourceDestCheck)
}

func (*Service) DeleteNetworkInterface(c *call.Context, in *api.DeleteNetworkInterfaceInput) (*api.DeleteNetworkInterfaceOutput, error) {
	return &api.DeleteNetworkInterfaceOutput{}, interfaces.Delete(c, in.NetworkInterfaceId, func(n *networkInterface) {
		if n.Holder != "" {
			c.Refuse(interfaceAttached, n.ID)
		}
	})
}

func (n *networkInterface) checkUnused(c *call.Context) {
	if n.Holder != "" {
		c.Refuse(interfaceInUse, n.ID)
	}
}

func (*Service) DescribeNetworkInterfaces(
	c *call.Context, in *api.DescribeNetworkInterfacesInput,
) (*api.DescribeNetworkInterfacesOutput, error) {
	q := query{in.NetworkInterfaceIds, in.Filters, in.MaxResults, in.NextToken}
	page, next := describe(c, interfaces, q, (*networkInterface).describe)
	return &api.DescribeNetworkInterfacesOutput{NetworkInterfaces: page, NextToken: next}, nil
}

func (n *networkInterface) describe(c *call.Context) api.NetworkInterface {
	d := api.NetworkInterface{
		NetworkInterfaceId: &n.ID, OwnerId: &c.Account, InterfaceType: &n.Type, Description: &n.Description,
		VpcId: opt.NonZero(n.VPCID), SubnetId: &n.SubnetID, AvailabilityZone: &n.Zone, AvailabilityZoneId: new(zoneID(c, n.Zone)),
		PrivateIpAddress: opt.NonZero(n.PrivateAddress), PrivateDnsName: hostName("ip-", n.PrivateAddress, privateDomain(c.Region)),
		RequesterId: opt.NonZero(n.Requester), RequesterManaged: new(n.Requester != ""), Status: api.NetworkInterfaceStatusAvailable,
		SourceDestCheck: new(!n.SkipSourceDestCheck), TagSet: describeTags(c, n.ID), Association: n.describeAssociation(c),
		MacAddress:  new(cmp.Or(n.Assigned.MAC, withColons(binary.BigEndian.AppendUint32([]byte{2, 0}, id.StableNumber(n.ID))))),
		Groups:      list.Map(n.GroupIDs, func(id string) api.GroupIdentifier { return identifyGroup(c, id) }),
		Ipv6Address: opt.NonZero(cmp.Or(n.IPv6Addresses...)), Ipv6Native: new(n.PrivateAddress == "" && len(n.IPv6Addresses) > 0),
		Ipv6Addresses: list.Map(n.IPv6Addresses, func(address string) api.NetworkInterfaceIpv6Address {
			return api.NetworkInterfaceIpv6Address{Ipv6Address: &address, IsPrimaryIpv6: new(n.PrimaryIPv6 && address == n.IPv6Addresses[0])}
		}),
	}
	d.PublicDnsName = opt.Value(d.Association).PublicDnsName
	for _, address := range n.ipv4Addresses() {
		a := api.NetworkInterfacePrivateIpAddress{
			Primary: new(address == n.PrivateAddress), PrivateIpAddress: &address, PrivateDnsName: hostName("ip-", address, privateDomain(c.Region)),
		}
		if *a.Primary {
			a.Association = d.Association
		}
		d.PrivateIpAddresses = append(d.PrivateIpAddresses, a)
	}
	if n.Holder != "" {
		d.Attachment = &api.NetworkInterfaceAttachment{
			AttachmentId: new(n.attachmentID()), Status: api.AttachmentStatusAttaching, DeviceIndex: &n.DeviceIndex,
			InstanceId: opt.NonZero(n.instanceID()), InstanceOwnerId: new(cmp.Or(n.Requester, c.Account)),
			DeleteOnTermination: new(!n.OutlivesHolder && n.Requester == ""),
		}
		if n.Requester != "" { // whose own machine has another interface first
			d.Attachment.DeviceIndex = new(int32(1))
		}
		if !c.Now.Before(n.InUseFrom) {
			d.Status, d.Attachment.Status = api.NetworkInterfaceStatusInUse, api.AttachmentStatusAttached
		}
	}
	return d
}

// describeAssociation returns nil for an interface without a public address.
func (n *networkInterface) describeAssociation(c *call.Context) *api.NetworkInterfaceAssociation {
	public := n.publicAddress(c)
	if public == "" {
		return nil
	}
	d := &api.NetworkInterfaceAssociation{PublicIp: &public, IpOwnerId: new(cmp.Or(n.Requester, "amazon")), PublicDnsName: new("")}
	if n.AllocationID != "" {
		d.AllocationId, d.AssociationId, d.IpOwnerId = &n.AllocationID, new(n.associationID()), &c.Account
	}
	if v, ok := vpcs.Lookup(c, n.VPCID); ok && v.DNSHostnames {
		d.PublicDnsName = hostName("ec2-", public, publicDomain(c.Region))
	}
	return d
}
