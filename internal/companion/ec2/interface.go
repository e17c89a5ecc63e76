package ec2

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/network"
)

var interfaces = newTable[networkInterface](
	naming{resourceType: "network-interface", noun: "networkInterface", prefix: "eni-", notFoundCode: "InvalidNetworkInterfaceID.NotFound"},
	filters{
		"network-interface-id": "NetworkInterfaceId", "vpc-id": "VpcId", "subnet-id": "SubnetId", "availability-zone": "AvailabilityZone",
		"description": "Description", "interface-type": "InterfaceType", "status": "Status", "owner-id": "OwnerId",
		"group-id": "Groups.GroupId", "group-name": "Groups.GroupName", "source-dest-check": "SourceDestCheck",
		"requester-id": "RequesterId", "requester-managed": "RequesterManaged", "private-dns-name": "PrivateDnsName",
		"private-ip-address": "PrivateIpAddress", "addresses.private-ip-address": "PrivateIpAddresses.PrivateIpAddress",
		"association.allocation-id": "Association.AllocationId", "association.association-id": "Association.AssociationId",
		"association.public-ip": "Association.PublicIp", "attachment.attachment-id": "Attachment.AttachmentId",
		"attachment.instance-id": "Attachment.InstanceId", "attachment.instance-owner-id": "Attachment.InstanceOwnerId",
		"attachment.status": "Attachment.Status", "attachment.device-index": "Attachment.DeviceIndex",
	})

var (
	interfaceInUse   = refusal("network-interface.in-use", "InvalidNetworkInterface.InUse", "Interface: [%s] in use.")
	managedInterface = refusal("network-interface.managed", "AuthFailure", "You do not have permission to access the specified resource.")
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
	PrivateAddress      string `json:"private_address,omitzero"`
	SkipSourceDestCheck bool   `json:"skip_source_dest_check,omitzero"`

	// Holder is the ID of the instance or NAT gateway, or the ARN of the load balancer, that has the interface.
	Holder string `json:"holder,omitzero"`
	// Requester is the service that manages the interface, if one does.
	Requester   string `json:"requester,omitzero"`
	DeviceIndex int32  `json:"device_index,omitzero"`
	// OutlivesHolder is set on an interface that stays when its instance is terminated.
	OutlivesHolder bool `json:"outlives_holder,omitzero"`

	// AllocationID is the interface's Elastic IP, which takes the place of an automatic public address.
	AllocationID     string `json:"allocation_id,omitzero"`
	AutomaticAddress bool   `json:"automatic_address,omitzero"`
	ClientToken      string `json:"client_token,omitzero"`
}

func (n networkInterface) id() string { return n.ID }

func (n networkInterface) keys() keys {
	return keys{
		"vpc-id": {n.VPCID}, "subnet-id": {n.SubnetID}, "group-id": n.GroupIDs, "description": {n.Description}, "holder": {n.Holder},
		"association.allocation-id": {n.AllocationID}, "association.association-id": {n.associationID()},
		"vpc/address": {n.VPCID + "/" + n.PrivateAddress}, "client-token": {n.ClientToken},
	}
}

func (n *networkInterface) associationID() string {
	if n.AllocationID == "" {
		return ""
	}
	return derivedID("eipassoc-", n.ID, n.AllocationID)
}

func (n *networkInterface) instanceID() string {
	if strings.HasPrefix(n.Holder, instances.prefix) {
		return n.Holder
	}
	return ""
}

func (n *networkInterface) publicAddress() string {
	switch {
	case n.AllocationID != "":
		return network.PublicAddress(n.AllocationID)
	case n.AutomaticAddress:
		return network.PublicAddress(n.ID)
	default:
		return ""
	}
}

// checkUnmanaged refuses a call that would change an interface of a load balancer or a NAT gateway.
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
	return i.interfaces(c)[0], nil
}

// setGroups gives n these security groups, or else the default one of its VPC.
func (n *networkInterface) setGroups(c *call.Context, ids []string) {
	n.GroupIDs = slices.Compact(slices.Sorted(slices.Values(ids)))
	for _, id := range n.GroupIDs {
		groups.checkReference(c, id)
		if g, ok := groups.Get(c.Tx, id); ok && n.VPCID != "" && g.VPCID != n.VPCID {
			c.Refuse(otherNetwork, id, n.SubnetID)
		}
	}
	if g, ok := namedGroup(c, n.VPCID, defaultGroupName); ok && len(ids) == 0 {
		n.GroupIDs = []string{g.ID}
	}
}

// wantedAddress returns the primary address that a request gives in either of its two ways.
func wantedAddress(primary *string, all []api.PrivateIpAddressSpecification) string {
	if primary == nil && len(all) > 0 {
		i := slices.IndexFunc(all, func(a api.PrivateIpAddressSpecification) bool { return opt.Value(a.Primary) })
		primary = all[max(i, 0)].PrivateIpAddress
	}
	return opt.Value(primary)
}

func (*Service) CreateNetworkInterface(c *call.Context, in *api.CreateNetworkInterfaceInput) (*api.CreateNetworkInterfaceOutput, error) {
	n, ok := interfaces.repeated(c, in.ClientToken)
	if !ok {
		n = subnetOrTrusted(c, in.SubnetId).newInterface(c, wantedAddress(in.PrivateIpAddress, in.PrivateIpAddresses))
		n.ID, n.Type = interfaces.claimID(c), cmp.Or(string(in.InterfaceType), n.Type)
		n.Description, n.ClientToken = opt.Value(in.Description), opt.Value(in.ClientToken)
		n.setGroups(c, in.Groups)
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
	err := interfaces.Delete(c, in.NetworkInterfaceId, func(n *networkInterface) { n.checkUnused(c) })
	return &api.DeleteNetworkInterfaceOutput{}, err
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
		VpcId: opt.NonZero(n.VPCID), SubnetId: &n.SubnetID, AvailabilityZone: &n.Zone, AvailabilityZoneId: new(zoneID(c.Region, n.Zone)),
		PrivateIpAddress: opt.NonZero(n.PrivateAddress), PrivateDnsName: opt.NonZero(privateDNSName(c.Region, n.PrivateAddress)),
		RequesterId: opt.NonZero(n.Requester), RequesterManaged: new(n.Requester != ""), Status: api.NetworkInterfaceStatusAvailable,
		SourceDestCheck: new(!n.SkipSourceDestCheck), TagSet: describeTags(c, n.ID),
		Groups: list.Map(n.GroupIDs, func(id string) api.GroupIdentifier { return identifyGroup(c, id) }),
	}
	if public := n.publicAddress(); public != "" {
		d.Association = &api.NetworkInterfaceAssociation{
			PublicIp: &public, AllocationId: opt.NonZero(n.AllocationID), AssociationId: opt.NonZero(n.associationID()),
		}
	}
	if n.PrivateAddress != "" {
		d.PrivateIpAddresses = []api.NetworkInterfacePrivateIpAddress{
			{Primary: new(true), PrivateIpAddress: d.PrivateIpAddress, PrivateDnsName: d.PrivateDnsName, Association: d.Association},
		}
	}
	if n.Holder != "" {
		d.Status = api.NetworkInterfaceStatusInUse
		d.Attachment = &api.NetworkInterfaceAttachment{
			AttachmentId: new(derivedID("eni-attach-", n.ID, n.Holder)), Status: api.AttachmentStatusAttached, DeviceIndex: &n.DeviceIndex,
			InstanceId: opt.NonZero(n.instanceID()), InstanceOwnerId: new(cmp.Or(n.Requester, c.Account)),
			DeleteOnTermination: new(!n.OutlivesHolder),
		}
	}
	return d
}
