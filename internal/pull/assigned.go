package pull

import (
	"slices"
	"time"

	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

// This file writes the values that AWS chose, which a call has under `assigned`.

// assign gives a call a value that AWS chose, unless that is empty.
func assign(call *fixture.Call, name, value string) {
	if value == "" {
		return
	}
	if call.Assigned == nil {
		call.Assigned = map[string]string{}
	}
	call.Assigned[name] = value
}

// assignedOf takes names and values in turn, and leaves out those without a value.
func assignedOf(pairs ...string) map[string]string {
	assigned := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			assigned[pair[0]] = pair[1]
		}
	}
	return assigned
}

// withPrefixed adds to assigned the values for one of several things that a call makes.
func withPrefixed(assigned map[string]string, prefix string, values map[string]string) map[string]string {
	if assigned == nil {
		assigned = map[string]string{}
	}
	for name, value := range values {
		if value != "" {
			assigned[prefix+"."+name] = value
		}
	}
	return assigned
}

// assignedTimes returns those that are present as a call's assigned values.
func assignedTimes(times map[string]*time.Time) map[string]string {
	assigned := map[string]string{}
	for name, at := range times {
		if opt.Value(at).Unix() > 0 {
			assigned[name] = timeText(at)
		}
	}
	return assigned
}

func timeText(t *time.Time) string {
	if t == nil {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

// elbTime is timeText to the millisecond.
func elbTime(t *time.Time) string {
	if t == nil {
		return ""
	}
	return timeText(new(t.Truncate(time.Millisecond)))
}
