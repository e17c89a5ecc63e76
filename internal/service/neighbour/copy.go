package neighbour

import "github.com/fakelb/fakelb/internal/service/call"

// IsCopiedAgain is for resources that are in no region, and so may be in the copies of several. It reports whether the call
// makes one that exists on AWS and that isHeld finds by the fixture's id. The call is then to succeed and change nothing.
func IsCopiedAgain(c *call.Context, isHeld func(id string) bool) bool {
	if !c.Existing() || !isHeld(c.Fixture.ID) {
		return false
	}
	c.Fixture.ID, c.Fixture.Assigned = "", nil
	return true
}
