package ec2

import (
	"net/netip"
	"strings"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/service/call"
)

// This file reads the values that a fixture assigns in AWS's place. Each is zero if the fixture leaves it open.

// assignedID returns a free ID for a record that comes with the one which the call creates.
func (k *anyTable) assignedID(c *call.Context, name string) string {
	wanted := c.TakeAssigned(name)
	k.checkWanted(c, wanted)
	return wanted
}

// freeKey checks an ID that a fixture wants for something which has no record, such as an association.
// It is free if no record of k is indexed under it.
func (k *anyTable) freeKey(c *call.Context, key, prefix, wanted string) string {
	if wanted != "" && (!strings.HasPrefix(wanted, prefix) || k.count(c, key, wanted) > 0) {
		c.Refuse(unusableID, wanted, prefix)
	}
	return wanted
}

// assignedOwner returns the account that shares a resource with the caller's.
func assignedOwner(c *call.Context) string {
	owner := c.TakeAssigned("OwnerId")
	if owner != "" && !accounts.IsID(owner) {
		c.RejectAssigned("OwnerId", owner, "must be the 12 digits of an account")
	}
	return owner
}

func assignedFlag(c *call.Context, name string) bool {
	text := c.TakeAssigned(name)
	if text != "" && text != "true" && text != "false" {
		c.RejectAssigned(name, text, "must be true or false")
	}
	return text == "true"
}

func assignedIPv4(c *call.Context, name string) string {
	text := c.TakeAssigned(name)
	if address, _ := netip.ParseAddr(text); text != "" && !address.Is4() {
		c.RejectAssigned(name, text, "must be an IPv4 address")
	}
	return text
}
