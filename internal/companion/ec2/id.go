package ec2

import (
	"cmp"
	"strings"

	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/aws/regions"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const idDigits = 17

// tombstones holds the trustable IDs that were deleted, and are therefore never taken on trust.
var tombstones = store.Regional[struct{}](&Tables, "ec2/tombstones").Bookkeeping()

var unusableID = Rules.AddFixed(rule.Rule{
	ID: "ec2.resource.unusable-id", Code: awserr.InvalidParameterValue, Evidence: rule.Own,
	Message: "The ID '%s' is taken, or does not start with '%s'",
})

func newID(prefix string) string {
	return prefix + id.Hex(idDigits)
}

// derivedID is the ID of something that comes with a resource. The seed needs such IDs to be the same every time.
func derivedID(prefix string, from ...string) string {
	return prefix + id.StableHex(idDigits, append(from, prefix)...)
}

// claimID returns the ID of the resource that the call is there to create, which a fixture may have chosen.
func (k *anyTable) claimID(c *call.Context) string {
	wanted := c.TakeID()
	k.checkWanted(c, wanted)
	return cmp.Or(wanted, newID(k.prefix))
}

// checkWanted refuses an ID that a fixture cannot have. That of a built-in record is free, since those are stand-ins.
func (k *anyTable) checkWanted(c *call.Context, wanted string) {
	if wanted == "" {
		return
	}
	if _, taken := k.stored(c, wanted); taken || !strings.HasPrefix(wanted, k.prefix) || anyTableOf(wanted) != k {
		c.Refuse(unusableID, wanted, k.prefix)
	}
	if hasTombstone(c, wanted) {
		tombstones.Delete(c.Tx, wanted)
	}
}

func hasTombstone(c *call.Context, id string) bool {
	_, deleted := tombstones.Get(c.Tx, id)
	return deleted
}

// trusts reports whether an ID is one that was never seen, and is taken on trust.
func (k *anyTable) trusts(c *call.Context, id string) bool {
	trusted := k.trustable && !c.Settings.KnownReferences && strings.HasPrefix(id, k.prefix) &&
		!hasTombstone(c, id) && !k.exists(c, id) && !k.isOfOtherRegion(c, id)
	if trusted && id != network.MadeUpVPC(c) { // which is no ID of the user's
		c.Trust(id)
	}
	return trusted
}

// isOfOtherRegion reports whether the account made an ID in another region, and so cannot use it in this one.
// Only an endpoint service can be reached across regions.
func (k *anyTable) isOfOtherRegion(c *call.Context, id string) bool {
	return k.prefix != "vpce-svc-" && (k.elsewhere(c.Tx, id) || tombstones.InOtherRegion(c.Tx, id))
}

// checkReference refuses the call unless the ID exists or is taken on trust.
// What exists on AWS may name something that is long gone, as an instance does its image.
func (k *anyTable) checkReference(c *call.Context, id string) {
	if !k.exists(c, id) && !k.trusts(c, id) && !c.Existing() {
		c.Refuse(k.notFound, id)
	}
}

// forget deletes the tags of a resource that is gone, and keeps its ID from being taken on trust.
func (n *naming) forget(c *call.Context, id string) {
	resourceTags.Delete(c.Tx, id)
	if n.trustable {
		tombstones.Put(c.Tx, id, &struct{}{})
	}
}

func arnOf(c *call.Context, owner, resourceType, id string) string {
	return "arn:" + regions.Partition(c.Region) + ":ec2:" + c.Region + ":" + owner + ":" + resourceType + "/" + id
}
