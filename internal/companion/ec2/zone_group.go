package ec2

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/store"
)

// ownZones holds, by name, all zones of an account that has opted in to some, or whose zones a fixture has named.
var ownZones = store.Regional[ownZone](&Tables, "ec2/zones").Called("zone").Bookkeeping()

type ownZone struct {
	ID string `json:"id"`
}

// setZone gives the account a zone. Another that has the ID gives it up, for the one that this zone had.
func setZone(c *call.Context, name, id string) {
	former := zoneID(c, name)
	for _, z := range accountZones(c) {
		if z.ID == id {
			z.ID = former
		}
		ownZones.Put(c.Tx, z.Name, &ownZone{ID: z.ID})
	}
	ownZones.Put(c.Tx, name, &ownZone{ID: id})
}

// admitZone lets a fixture put a subnet in a Local or Wavelength Zone with no opting in, and say which ID a zone has.
func admitZone(c *call.Context, name string) {
	if c.Fixture == nil || name == "" {
		return
	}
	switch id, class := c.TakeAssigned("AvailabilityZoneId"), regions.ClassOf(c.Region, name); {
	case class.Type == "":
	case id != "" || class.Type != regions.AvailabilityZone:
		setZone(c, name, cmp.Or(id, zoneID(c, name)))
	}
}

// ModifyAvailabilityZoneGroup opts in to a Local Zone. A fixture may name any group, and assign the ID of each of its zones.
func (*Service) ModifyAvailabilityZoneGroup(
	c *call.Context, in *api.ModifyAvailabilityZoneGroupInput,
) (*api.ModifyAvailabilityZoneGroupOutput, error) {
	switch first := in.GroupName + "a"; {
	case in.OptInStatus != api.ModifyAvailabilityZoneOptInStatusOptedIn:
		c.Refuse(resource.NotEmulated, "opting out of a zone group")
	case c.Fixture != nil && len(c.Fixture.Assigned) > 0:
		assignZones(c, in.GroupName)
	case regions.ClassOf(c.Region, first).Type == regions.LocalZone && in.GroupName != regions.RegionalGroup(c.Region):
		setZone(c, first, zoneID(c, first))
		if second := in.GroupName + "b"; second == "us-west-2-lax-1b" {
			setZone(c, second, zoneID(c, second))
		}
	case strings.HasPrefix(in.GroupName, c.Region+"-wl"):
		c.Refuse(resource.NotEmulated, "opting in to Wavelength Zones, other than by a fixture")
	default:
		c.Refuse(invalidValue, in.GroupName, "groupName", "The region has no such group to opt in to.")
	}
	return &api.ModifyAvailabilityZoneGroupOutput{Return: new(true)}, nil
}

// assignZones leaves a group with just the zones that a fixture names.
func assignZones(c *call.Context, group string) {
	named, seen := slices.Sorted(maps.Keys(c.Fixture.Assigned)), map[string]bool{}
	for _, name := range call.UntilRefused(c, named) {
		switch id := c.TakeAssigned(name); {
		case regions.ClassOf(c.Region, name).Group != group:
			c.RejectAssigned(name, id, "is not for a zone of the group")
		case id == "" || seen[id]:
			c.RejectAssigned(name, id, "must be an ID that no other zone has")
		default:
			seen[id] = true
			setZone(c, name, id)
		}
	}
	for _, z := range accountZones(c) {
		if regions.ClassOf(c.Region, z.Name).Group == group && !slices.Contains(named, z.Name) {
			ownZones.Delete(c.Tx, z.Name)
		}
	}
}
