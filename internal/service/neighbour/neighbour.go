// Package neighbour is what load balancers and web ACLs know of the services next door, other than networks and certificates.
//
// What fakelb holds is checked in full, also after its deletion. What it has never seen is taken on trust.
package neighbour

import (
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/store"
)

// Tables holds the package's state.
var Tables store.Schema

// retired has the ARN of each resource that was deleted as a key. It is global, since an ARN carries its region.
var retired = store.Global[struct{}](&Tables, "neighbour/retired").Bookkeeping()

// Presence is the result of a look-up.
type Presence int

const (
	// Missing is for what was deleted, is absent from a parent that fakelb holds, or is unknown under --references known.
	Missing Presence = iota
	// Trusted is for what fakelb cannot check. No facts come with it, so the checks that need them are to be skipped.
	Trusted
	// Held is for what fakelb has, and the facts that come with it.
	Held
)

// Retire records that a resource is gone, so that its ARN is not taken on trust.
func Retire(c *call.Context, arn string) {
	retired.Put(c.Tx, arn, &struct{}{})
}

// NotHeld judges an ARN that a service, named as in call.API, does not hold. If it is taken on trust, the call notes that.
func NotHeld(c *call.Context, service, arn string) Presence {
	_, gone := retired.Get(c.Tx, arn)
	if (gone || c.Settings.KnownReferences) && !c.Settings.IsUpstream(service) {
		return Missing
	}
	c.Trust(arn)
	return Trusted
}
