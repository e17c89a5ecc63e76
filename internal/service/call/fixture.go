package call

import (
	"cmp"
	"fmt"

	awserr "github.com/fakelb/fakelb/internal/errors"
)

// FixtureStep is what a fixture asks of one call, beyond its input. A handler takes each value that it uses,
// so that the loader can refuse those that are left.
type FixtureStep struct {
	// ID is the ID or ARN that the call's resource is to have.
	ID string
	// Assigned holds other values that AWS would choose, such as DNSName, under their names in the API.
	Assigned map[string]string

	// Existing says that the resource exists on AWS, whatever the rules and quotas. Those that it breaks go into Waived.
	Existing bool
	Waived   []*awserr.Error
}

// TakeID returns the ID or ARN that a fixture wants for the resource which the call creates, or "". It does so once.
func (c *Context) TakeID() (id string) {
	if c.Fixture != nil {
		id, c.Fixture.ID = c.Fixture.ID, ""
	}
	return id
}

// TakeAssigned is TakeID for another value that AWS would choose.
func (c *Context) TakeAssigned(name string) string {
	if c.Fixture == nil {
		return ""
	}
	defer delete(c.Fixture.Assigned, name)
	return c.Fixture.Assigned[name]
}

// UnusableError is the failure of a call that cannot take a value which its fixture has chosen.
type UnusableError struct {
	// Assigned is the value's name, or "" for the ID.
	Assigned, Value string
	// Reason goes on from the value, as "is taken" does.
	Reason string
}

func (e *UnusableError) Error() string {
	return fmt.Sprintf("the %s %.300q %s", cmp.Or(e.Assigned, "id"), e.Value, e.Reason)
}

// RejectID ends the call, because of what TakeID returned. Nothing waives that.
func (c *Context) RejectID(id, reason string) {
	c.Fail(&UnusableError{Value: id, Reason: reason})
}

// RejectAssigned is RejectID for TakeAssigned.
func (c *Context) RejectAssigned(name, value, reason string) {
	c.Fail(&UnusableError{Assigned: name, Value: value, Reason: reason})
}

// Existing reports whether the call makes something that has long been on AWS: it is settled, and breaks no rule.
func (c *Context) Existing() bool {
	return c.Fixture != nil && c.Fixture.Existing
}
