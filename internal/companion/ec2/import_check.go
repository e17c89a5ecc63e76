package ec2

import (
	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	if r, ok := stored.(record); ok {
		c.Key(r.id())
	}
	// Most of what refers to a VPC, a subnet or a security group may have taken it on trust.
	switch r := stored.(type) {
	case *subnet:
		c.Uses(vpcs, r.VPCID)
		c.Uses(networkACLs, r.NetworkACLID)
	case *groupRule:
		c.Uses(groups, r.GroupID)
	case *launchTemplate:
		c.Uses(templateVersions, versionKey(r.ID, r.Default))
		c.Uses(templateVersions, versionKey(r.ID, r.Latest))
	case *templateVersion:
		c.Key(r.key())
		c.BelongsTo(launchTemplates, r.TemplateID)
	}
}
