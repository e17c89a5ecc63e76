package ec2

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
)

var zoneFilters = filters{
	"zone-name": "ZoneName", "zone-id": "ZoneId", "zone-type": "ZoneType", "state": "State", "opt-in-status": "OptInStatus",
	"region-name": "RegionName", "group-name": "GroupName", "network-border-group": "NetworkBorderGroup", "group-long-name": notEmulated,
}.and(matchesNothing, "message", "parent-zone-id", "parent-zone-name")

// formerZones returns the letters that earlier releases gave a region, and one of them that it lacks on AWS.
func formerZones(region string) (letters, lacking string) {
	switch region {
	case "ap-northeast-1":
		return "abcd", "b"
	case "ca-central-1":
		return "abcd", "c"
	case "ca-west-1":
		return "abcd", "d"
	case "cn-north-1":
		return "abc", "c"
	default:
		return "", ""
	}
}

// accountZones returns the zones that the account sees. As on AWS, an old account keeps those that it started with.
// It is known by the default subnet that it has, or once had, in a zone that new accounts lack.
func accountZones(c *call.Context) []regions.Zone {
	var regional, edge []regions.Zone
	for name, z := range ownZones.From(c.Tx, "") {
		if zone := (regions.Zone{Name: name, ID: z.ID}); regions.ClassOf(c.Region, name).Type == regions.AvailabilityZone {
			regional = append(regional, zone)
		} else {
			edge = append(edge, zone)
		}
	}
	if len(regional) > 0 {
		return append(regional, edge...)
	}
	if letters, lacking := formerZones(c.Region); letters != "" {
		if id := defaultSubnetID(c, c.Region+lacking); subnets.Has(c, id) || hasTombstone(c, id) {
			return regions.LetteredZones(c.Region, letters)
		}
	}
	return regions.Zones(c.Region)
}

func zoneNames(c *call.Context) []string {
	return list.Map(accountZones(c), func(z regions.Zone) string { return z.Name })
}

// zoneID makes one up for a zone that the region lacks, such as that of a trusted subnet.
func zoneID(c *call.Context, name string) string {
	zones := accountZones(c)
	if i := slices.IndexFunc(zones, func(z regions.Zone) bool { return z.Name == name }); i >= 0 {
		return zones[i].ID
	}
	return cmp.Or(regions.ClassOf(c.Region, name).UsualID, regions.LetteredZones(c.Region, strings.TrimPrefix(name, c.Region)+"a")[0].ID)
}

func zoneIDs(c *call.Context, names []string) []string {
	return list.Map(names, func(name string) string { return zoneID(c, name) })
}

func (*Service) DescribeAvailabilityZones(
	c *call.Context, in *api.DescribeAvailabilityZonesInput,
) (*api.DescribeAvailabilityZonesOutput, error) {
	zones := list.Map(accountZones(c), func(z regions.Zone) api.AvailabilityZone {
		class, status := regions.ClassOf(c.Region, z.Name), api.AvailabilityZoneOptInStatusOptedIn
		if class.Type == regions.AvailabilityZone {
			status = api.AvailabilityZoneOptInStatusOptInNotRequired
		}
		return api.AvailabilityZone{
			ZoneName: &z.Name, ZoneId: &z.ID, ZoneType: &class.Type, State: api.AvailabilityZoneStateAvailable, OptInStatus: status,
			RegionName: &c.Region, GroupName: &class.Group, NetworkBorderGroup: &class.BorderGroup,
		}
	})
	asked := narrowed(narrowed(in.Filters, "zone-name", in.ZoneNames), "zone-id", in.ZoneIds)
	return &api.DescribeAvailabilityZonesOutput{AvailabilityZones: keep(c, zoneFilters, asked, zones)}, nil
}

// chooseZone returns the zone that a request gives by name or by ID, or else the first. Where the two differ, the name wins.
func chooseZone(c *call.Context, name, id string) string {
	for _, z := range accountZones(c) {
		if (name == "" || name == z.Name) && (id == "" || id == z.ID) {
			return z.Name
		}
	}
	c.Refuse(notAllowed, name+id, "availabilityZone",
		"Subnets can currently only be created in the following availability zones: "+strings.Join(zoneNames(c), ", ")+".")
	return cmp.Or(name, id)
}
