package regions

import "testing"

func TestTheNameOfAZoneTellsItsClass(t *testing.T) {
	for zone, want := range map[string]ZoneClass{
		"us-west-2c":              {AvailabilityZone, "us-west-2-zg-1", "us-west-2", "usw2-az3"},
		"us-west-2-lax-1b":        {LocalZone, "us-west-2-lax-1", "us-west-2-lax-1", "usw2-lax1-az2"},
		"us-west-2-wl1-las-wlz-1": {WavelengthZone, "us-west-2-wl1", "us-west-2-wl1-las-wlz-1", "usw2-wl1-las-wlz1"},
		"us-west-2":               {},
		"us-west-2-":              {},
		"us-west-2-lax-1":         {},
		"us-west-2-lax-a":         {},
		"us-west-21a":             {},
		"us-east-1a":              {},
	} {
		if got := ClassOf("us-west-2", zone); got != want {
			t.Errorf("%s is %v, want %v", zone, got, want)
		}
	}
}
