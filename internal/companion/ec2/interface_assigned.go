package ec2

import (
	"cmp"
	"net"

	"github.com/fakelb/fakelb/internal/service/call"
)

// assignedToInterface holds what a fixture chose for an interface. What is empty is derived from the interface's ID.
type assignedToInterface struct {
	MAC string `json:"mac,omitzero"`
	// PublicIP is the automatic public address.
	PublicIP string `json:"public_ip,omitzero"`
	// These last as long as the Elastic IP and the holder do.
	AssociationID string `json:"association_id,omitzero"`
	AttachmentID  string `json:"attachment_id,omitzero"`
}

// takeAssigned gives a new interface what a fixture assigns to it. A call that makes several has a prefix for each.
func (n *networkInterface) takeAssigned(c *call.Context, prefix string) {
	n.ID = cmp.Or(interfaces.assignedID(c, prefix+"NetworkInterfaceId"), n.ID)
	if n.Assigned.MAC = c.TakeAssigned(prefix + "MacAddress"); n.Assigned.MAC != "" {
		if _, err := net.ParseMAC(n.Assigned.MAC); err != nil {
			c.RejectAssigned(prefix+"MacAddress", n.Assigned.MAC, "must be like 02:1a:2b:3c:4d:5e")
		}
	}
	if n.AllocationID != "" {
		n.assignAssociationID(c, c.TakeAssigned(prefix+"AssociationId"))
	} else if n.Assigned.PublicIP = assignedIPv4(c, prefix+"PublicIp"); n.Assigned.PublicIP != "" {
		n.AutomaticAddress = true
	}
}

func (n *networkInterface) assignAssociationID(c *call.Context, wanted string) {
	n.Assigned.AssociationID = interfaces.freeKey(c, "association.association-id", addressAssociationPrefix, wanted)
}

func (n *networkInterface) assignAttachmentID(c *call.Context, wanted string) {
	n.Assigned.AttachmentID = interfaces.freeKey(c, "attachment.attachment-id", attachmentPrefix, wanted)
}
