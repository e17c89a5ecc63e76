package regions

import (
	"strconv"
	"strings"
)

// The types of zone, as EC2 names them.
const (
	AvailabilityZone = "availability-zone"
	LocalZone        = "local-zone"
	WavelengthZone   = "wavelength-zone"
)

// ZoneClass is what the name of a zone tells.
type ZoneClass struct {
	// Type is empty for a name that no zone of the region can have.
	Type string
	// Group is what an account opts in to, and BorderGroup is where the zone's public addresses are advertised from.
	Group, BorderGroup string
	// UsualID is a guess, which is right for most Local and Wavelength Zones.
	UsualID string
}

// RegionalGroup returns the group of a region's Availability Zones.
func RegionalGroup(region string) string {
	return region + "-zg-1"
}

// ClassOf reads a name such as us-west-2a, us-west-2-lax-1a or us-west-2-wl1-las-wlz-1.
func ClassOf(region, zone string) ZoneClass {
	rest, inRegion := strings.CutPrefix(zone, region)
	if !inRegion || rest == "" || strings.Trim(rest, regionLetters) != "" {
		return ZoneClass{}
	}
	stem, last := zone[:len(zone)-1], zone[len(zone)-1]
	isLettered, parts := last >= 'a', strings.Split(rest, "-")
	switch {
	case len(rest) == 1 && isLettered:
		return ZoneClass{AvailabilityZone, RegionalGroup(region), region, LetteredZones(region, rest)[0].ID}
	case parts[0] != "" || len(parts) < 3 || parts[1] == "":
	case len(parts) == 5 && parts[3] == "wlz" && isNumber(parts[4]):
		return ZoneClass{WavelengthZone, region + "-" + parts[1], zone, initials(region) + strings.Join(parts[:4], "-") + parts[4]}
	case len(parts) == 3 && isLettered && isNumber(strings.TrimSuffix(parts[2], string(last))):
		place := parts[1] + strings.TrimSuffix(parts[2], string(last))
		return ZoneClass{LocalZone, stem, stem, initials(region) + "-" + place + "-az" + strconv.Itoa(int(last-'a')+1)}
	}
	return ZoneClass{}
}

func isNumber(text string) bool {
	return text != "" && strings.Trim(text, "0123456789") == ""
}
