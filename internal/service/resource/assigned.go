package resource

import (
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/service/call"
)

// HasWishes reports whether a fixture chooses values for the call's resource, and so cannot mean one that is there already.
// It must be asked before they are taken.
func HasWishes(c *call.Context) bool {
	return c.Fixture != nil && (c.Fixture.ID != "" || len(c.Fixture.Assigned) > 0)
}

// AssignedHost returns the DNS name that a fixture assigns under name, or "".
func AssignedHost(c *call.Context, name string) string {
	host := c.TakeAssigned(name)
	if host != "" && !c.Existing() && (strings.ContainsAny(host, ":/* ") || !strings.Contains(host, ".") || strings.HasSuffix(host, ".")) {
		c.RejectAssigned(name, host, "must be a host name, with no scheme, port or final dot")
	}
	return host
}

// AssignedCount returns the number that a fixture assigns under name, if there is one.
func AssignedCount(c *call.Context, name string) (_ int32, assigned bool) {
	text := c.TakeAssigned(name)
	count, err := strconv.ParseUint(text, 10, 31)
	if text != "" && err != nil {
		c.RejectAssigned(name, text, "must be a whole number that is not negative")
	}
	return int32(count), err == nil
}
