package resource

import (
	"maps"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// maxTags is how many tags a resource may have.
const maxTags = 50

// Tags holds a resource's tags, by key. Nothing here changes it, so records can share one.
type Tags map[string]string

// With returns t with added put over it.
func (t Tags) With(added Tags) Tags {
	switch {
	case len(added) == 0:
		return t
	case len(t) == 0:
		return added
	}
	merged := make(Tags, len(t)+len(added))
	maps.Copy(merged, t)
	maps.Copy(merged, added)
	return merged
}

// Without returns t less the given keys.
func (t Tags) Without(keys ...string) Tags {
	kept := maps.Clone(t)
	for _, key := range keys {
		delete(kept, key)
	}
	return kept
}

// Tagging is how a service writes a tag, as a T, and in which words it refuses one.
type Tagging[T any] struct {
	// Split and Join are nil in a service whose tags are a map on the wire too. It needs only Merge.
	Split func(T) (key, value string)
	Join  func(key, value string) T
	// Duplicate refuses a key that is given twice, and Reserved one that starts with "aws:". Either may be nil.
	Duplicate, Reserved, TooMany *rule.Rule
}

// Add checks the tags of a request, and returns current with them put over it.
func (g *Tagging[T]) Add(c *call.Context, current Tags, sent []T) Tags {
	return g.Merge(c, current, g.Parse(c, sent))
}

// Parse is the half of Add that checks the keys.
func (g *Tagging[T]) Parse(c *call.Context, sent []T) Tags {
	if len(sent) == 0 {
		return nil
	}
	tags, reserved := make(Tags, len(sent)), ""
	for _, t := range sent {
		key, value := g.Split(t)
		if _, seen := tags[key]; seen && g.Duplicate != nil {
			_ = refuse(c, g.Duplicate, key)
		}
		if reserved == "" && strings.HasPrefix(strings.ToLower(key), "aws:") {
			reserved = key
		}
		tags[key] = value
	}
	if reserved != "" && g.Reserved != nil {
		_ = refuse(c, g.Reserved, reserved)
	}
	return tags
}

// Merge is the half of Add that checks how many tags result.
func (g *Tagging[T]) Merge(c *call.Context, current, added Tags) Tags {
	merged := current.With(added)
	if len(merged) > maxTags {
		_ = refuse(c, g.TooMany, maxTags)
	}
	return merged
}

// List returns tags as the service writes them, ordered by key. It is never nil.
func (g *Tagging[T]) List(tags Tags) []T {
	list := make([]T, 0, len(tags))
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, g.Join(key, tags[key]))
	}
	return list
}

// TagSource offers the ARN and the tags of each resource of one type in the call's region, for a page that is ordered by ARN.
// It may leave out those that cannot be on the page.
type TagSource func(c *call.Context, p Page, offer func(arn string, tags Tags) (taken bool))

// Tagged returns a Kind as a TagSource. arnAndTags returns no ARN for a record that is to be left out.
func Tagged[T any](k *Kind[T], arnAndTags func(*T, *call.Context) (string, Tags)) TagSource {
	return func(c *call.Context, _ Page, offer func(string, Tags) bool) {
		for r := range k.All(c.Tx) {
			if arn, tags := arnAndTags(r, c); arn != "" {
				offer(arn, tags)
			}
		}
	}
}

// TaggedByARN is Tagged for a Kind whose keys are ARNs. It reads the table only as far as the page can reach.
func TaggedByARN[T any](k *Kind[T], tags func(*T) *Tags) TagSource {
	return func(c *call.Context, p Page, offer func(string, Tags) bool) {
		k.List(c, p, func(r *T) bool { return offer(k.ID(r), *tags(r)) })
	}
}
