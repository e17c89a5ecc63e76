package pull

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/script/fixture"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// This is what the copies of both load balancer APIs share.

const (
	elbPageSize int32 = 400
	// tagBatch is how many resources one DescribeTags may name.
	tagBatch = 20
)

// readPart reads a part of a resource, and reports whether that resource still exists. It says what a denial leaves out.
func (c *copier) readPart(part, owner string, input, output any) (exists bool) {
	unknown, ok := c.readKnowing(input, output)
	c.leaveOutUnknown(unknown, "the "+part+" of "+owner)
	if !ok && c.isDenied(strings.TrimSuffix(reflect.TypeOf(input).Elem().Name(), "Input")) {
		c.leaveOut("The %s of %s could not be read.", part, owner)
		return true
	}
	return ok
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

func (c *copier) isDenied(elbOperation string) bool {
	return c.denied["elasticloadbalancing:"+elbOperation]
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
		case c.isDenied("DescribeTags"):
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

// addUnder adds calls, if there are any, as a paragraph.
func (c *copier) addUnder(to section, heading string, calls []fixture.Call) {
	for _, call := range calls {
		call.Heading, heading = heading, ""
		c.add(to, call)
	}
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

func elbTime(t *time.Time) string {
	if t == nil {
		return ""
	}
	return t.UTC().Truncate(time.Millisecond).Format(time.RFC3339Nano)
}

// inOrder returns items ordered by key, or nil for none. It keeps one of those that share a key, as two pages of a
// changing list may.
func inOrder[T any](items []T, key func(T) string) (ordered []T) {
	places := make(map[string]int, len(items))
	for i, item := range items {
		places[key(item)] = i
	}
	for _, k := range slices.Sorted(maps.Keys(places)) {
		ordered = append(ordered, items[places[k]])
	}
	return ordered
}

func sortedTexts(texts []string) []string {
	return slices.Sorted(slices.Values(texts))
}
