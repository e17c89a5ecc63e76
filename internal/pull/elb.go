package pull

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// This is what the copies of both load balancer APIs share.

const (
	elbPageSize int32 = 400
	// tagBatch is how many resources one DescribeTags may name.
	tagBatch = 20
)

// readPart reads a part of a resource, and reports whether that resource still exists. It says what any other failure leaves out.
func (c *copier) readPart(part, owner string, input, output any) (exists bool) {
	unknown, ok := c.readKnowing(input, output)
	c.leaveOutUnknown(unknown, "the "+part+" of "+owner)
	if !ok && !c.absent {
		c.leaveOut("The %s of %s could not be read.", part, owner)
	}
	return c.err == nil && (ok || !c.absent)
}

// readList reads all the resources of a kind.
func (c *copier) readList(kind string, input, output any) {
	c.readPart(kind, "the account", input, output)
}

func (c *copier) leaveOutUnknown(members []string, of string) {
	if members = list.Distinct(members); len(members) > 0 {
		slices.Sort(members)
		c.leaveOut("AWS gives %s members that fakelb does not know: %s.", of, strings.Join(members, ", "))
	}
}

// readTagsInBatches passes every name to read. One resource that is gone fails its batch, whose names are then read singly.
func (c *copier) readTagsInBatches(kinds string, names []string, read func(batch []string) (ok bool)) {
	const batchesPerReport = 25
	done := 0
	for batch := range slices.Chunk(names, tagBatch) {
		if done > 0 && done%(batchesPerReport*tagBatch) == 0 {
			c.progress("Read the tags of %d of %d resources.", done, len(names))
		}
		switch done += len(batch); {
		case read(batch):
		case c.err != nil:
			return
		case !c.absent:
			c.leaveOut("The tags of %s could not be read.", kinds)
			return
		case len(batch) > 1:
			for _, name := range batch {
				read([]string{name})
			}
		}
	}
}

// copyQuota keeps a limit of the account, if fakelb has that quota and another default.
func (c *copier) copyQuota(of *rule.Catalog, name, most string) {
	limit, err := strconv.ParseUint(most, 10, 31)
	differs := func(q *rule.Quota) bool { return q.Name == name && q.Default != int(limit) }
	if err == nil && slices.ContainsFunc(of.Quotas(), differs) {
		c.quotas[name] = int(limit)
	}
}
