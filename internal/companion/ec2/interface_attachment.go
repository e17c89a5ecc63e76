package ec2

import (
	"cmp"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const attachmentPrefix = "eni-attach-"

var (
	noAttachment = Rules.AddFixed(rule.Rule{
		ID: "ec2.network-interface.attachment-not-found", Code: "InvalidAttachmentID.NotFound", Evidence: rule.Documented,
		Message: "The interface attachment ID '%s' does not exist",
		Source:  errorCodes,
	})
	keepsPrimaryInterface = Rules.Add(rule.Rule{
		ID: "ec2.network-interface.primary", Code: "OperationNotPermitted", Evidence: rule.Documented,
		Message: "The network interface at device index 0 and networkCard index 0 cannot be detached.",
		Source:  errorCodes,
	})
)

func (n *networkInterface) attachmentID() string {
	if n.Holder == "" {
		return ""
	}
	return cmp.Or(n.Assigned.AttachmentID, derivedID(attachmentPrefix, n.ID, n.Holder))
}

func (*Service) AttachNetworkInterface(c *call.Context, in *api.AttachNetworkInterfaceInput) (*api.AttachNetworkInterfaceOutput, error) {
	i, err := findLiveInstance(c, in.InstanceId)
	if err != nil {
		return nil, err
	}
	if in.DeviceIndex < 1 || slices.ContainsFunc(i.interfaces(c), func(n *networkInterface) bool { return n.DeviceIndex == in.DeviceIndex }) {
		c.Refuse(notAllowed, in.DeviceIndex, "deviceIndex", "The instance already has an interface at this device index, or can have none.")
	}
	out := &api.AttachNetworkInterfaceOutput{}
	return out, interfaces.Update(c, in.NetworkInterfaceId, func(n *networkInterface) {
		n.checkUnused(c)
		if n.VPCID != "" && i.VPCID != "" && n.Zone != i.Zone {
			c.Refuse(otherZone, n.ID, i.ID)
		}
		n.Holder, n.DeviceIndex, n.OutlivesHolder = i.ID, in.DeviceIndex, true
		n.assignAttachmentID(c, c.TakeID())
		out.AttachmentId = new(n.attachmentID())
	})
}

func (*Service) DetachNetworkInterface(c *call.Context, in *api.DetachNetworkInterfaceInput) (*api.DetachNetworkInterfaceOutput, error) {
	n, ok := interfaces.first(c, "attachment.attachment-id", in.AttachmentId)
	if !ok {
		return nil, c.Refuse(noAttachment, in.AttachmentId)
	}
	n.checkUnmanaged(c)
	if i, ok := instances.Lookup(c, n.Holder); ok && i.interfaces(c)[0] == n {
		c.Refuse(keepsPrimaryInterface)
	}
	n.detach(c)
	return &api.DetachNetworkInterfaceOutput{}, nil
}

func (n *networkInterface) detach(c *call.Context) {
	interfaces.Change(c, n, func(n *networkInterface) { n.Holder, n.DeviceIndex, n.Assigned.AttachmentID = "", 0, "" })
}
