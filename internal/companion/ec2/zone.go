package ec2

import (
	"strconv"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
)

var zoneFilters = filters{
	"zone-name": "ZoneName", "zone-id": "ZoneId", "zone-type": "ZoneType", "state": "State", "opt-in-status": "OptInStatus",
	"region-name": "RegionName", "group-name": "GroupName", "network-border-group": "NetworkBorderGroup",
}

// zoneID abbreviates as AWS does: ap-southeast-2b is apse2-az2.
func zoneID(region, zone string) string {
	initials := strings.NewReplacer("north", "n", "south", "s", "east", "e", "west", "w", "central", "c", "gov", "g", "-", "")
	letter := strings.TrimPrefix(zone, region) + "a"
	return initials.Replace(region) + "-az" + strconv.Itoa(int(letter[0]-'a')+1)
}

func (*Service) DescribeAvailabilityZones(
	c *call.Context, in *api.DescribeAvailabilityZonesInput,
) (*api.DescribeAvailabilityZonesOutput, error) {
	zones := list.Map(regions.Zones(c.Region), func(zone string) api.AvailabilityZone {
		return api.AvailabilityZone{
			ZoneName: &zone, ZoneId: new(zoneID(c.Region, zone)), ZoneType: new("availability-zone"),
			State: api.AvailabilityZoneStateAvailable, OptInStatus: api.AvailabilityZoneOptInStatusOptInNotRequired,
			RegionName: &c.Region, GroupName: new(c.Region + "-zg-1"), NetworkBorderGroup: &c.Region,
		}
	})
	asked := narrowed(narrowed(in.Filters, "zone-name", in.ZoneNames), "zone-id", in.ZoneIds)
	return &api.DescribeAvailabilityZonesOutput{AvailabilityZones: keep(c, zoneFilters, asked, zones)}, nil
}

// chooseZone returns the zone that a request gives by name or by ID, or else the first.
func chooseZone(c *call.Context, name, id string) string {
	zones := regions.Zones(c.Region)
	for _, zone := range zones {
		if (name == "" || name == zone) && (id == "" || id == zoneID(c.Region, zone)) {
			return zone
		}
	}
	c.Refuse(invalidValue, name+id, "availabilityZone",
		"Subnets can currently only be created in the following availability zones: "+strings.Join(zones, ", ")+".")
	return zones[0]
}
