package ec2

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/tag"
	"github.com/fakelb/fakelb/internal/store"
)

const maxTagKey, maxTagValue = 128, 256

var (
	reservedTag = refusal("tag.reserved", awserr.InvalidParameterValue, "Tag keys starting with 'aws:' are reserved for internal use")
	tagLength   = refusal("tag.length", awserr.InvalidParameterValue,
		"Tag keys must have 1 to 128 characters, and tag values at most 256")
	notTaggable = refusal("tag.resource-id", "InvalidID", "The ID '%s' is not valid")
	tooManyTags = refusal("tag.too-many", "TagLimitExceeded", "The maximum number of Tags for a resource has been reached.")
)

// resourceTags holds the tags of every kind of resource, by its ID.
var resourceTags = store.Regional[tagged](&Tables, "ec2/tags").Bookkeeping()

type tagged struct {
	ResourceType string  `json:"resource_type"`
	Tags         tag.Set `json:"tags"`
}

func tagsOf(c *call.Context, id string) tag.Set {
	if t, ok := resourceTags.Get(c.Tx, id); ok {
		return t.Tags
	}
	return nil
}

func describeTags(c *call.Context, id string) []api.Tag {
	return tag.List(tagsOf(c, id), func(key, value string) api.Tag { return api.Tag{Key: &key, Value: &value} })
}

func setTags(c *call.Context, resourceType, id string, tags tag.Set) {
	if len(tags) == 0 {
		resourceTags.Delete(c.Tx, id)
		return
	}
	resourceTags.Put(c.Tx, id, &tagged{ResourceType: resourceType, Tags: tags})
}

func addTags(c *call.Context, resourceType, id string, tags []api.Tag) {
	added := tag.Parse(tags, func(t api.Tag) (string, string) { return opt.Value(t.Key), opt.Value(t.Value) })
	if added.Reserved != "" {
		c.Fail(reservedTag.Err())
	}
	for key, value := range added.Tags {
		if key == "" || utf8.RuneCountInString(key) > maxTagKey || utf8.RuneCountInString(value) > maxTagValue {
			c.Fail(tagLength.Err())
		}
	}
	merged := tagsOf(c, id).With(added.Tags)
	if len(merged) > tag.Limit {
		c.Fail(tooManyTags.Err())
	}
	if c.Err() == nil {
		setTags(c, resourceType, id, merged)
	}
}

// create stores a new record with the tags that its request specifies for its type.
func (k *kind[T]) create(c *call.Context, r *T, specifications []api.TagSpecification) {
	k.put(c, r)
	for _, s := range specifications {
		if opt.Value(s.ResourceType) == k.resourceType {
			addTags(c, k.resourceType, (*r).id(), s.Tags)
		}
	}
}

// taggable is a kind of any record.
type taggable interface {
	// typeOf returns the resource type of an ID that has the kind's prefix. It fails the call if the ID is unknown.
	typeOf(c *call.Context, id string) (resourceType string, ours bool)
}

func (k *kind[T]) typeOf(c *call.Context, id string) (string, bool) {
	if !strings.HasPrefix(id, k.prefix) {
		return "", false
	}
	k.checkReference(c, id)
	return k.resourceType, true
}

func resourceTypeOf(c *call.Context, id string) string {
	for _, k := range []taggable{
		vpcs, subnets, groups, groupRules, internetGateways, egressGateways, natGateways, routeTables, networkACLs,
		addresses, interfaces, instances, volumes,
	} {
		if resourceType, ours := k.typeOf(c, id); ours {
			return resourceType
		}
	}
	c.Fail(notTaggable.Err(id))
	return ""
}

func (*Service) CreateTags(c *call.Context, in *api.CreateTagsInput) (*api.CreateTagsOutput, error) {
	for _, id := range in.Resources {
		addTags(c, resourceTypeOf(c, id), id, in.Tags)
	}
	return &api.CreateTagsOutput{}, nil
}

// DeleteTags deletes a tag that is given with a value only if it has that value, and all tags if none is given.
func (*Service) DeleteTags(c *call.Context, in *api.DeleteTagsInput) (*api.DeleteTagsOutput, error) {
	wanted := make(map[string]*string, len(in.Tags))
	for _, t := range in.Tags {
		wanted[opt.Value(t.Key)] = t.Value
	}
	for _, id := range in.Resources {
		kept := maps.Clone(tagsOf(c, id))
		maps.DeleteFunc(kept, func(key, value string) bool {
			only, named := wanted[key]
			return len(wanted) == 0 || named && opt.Or(only, value) == value
		})
		setTags(c, resourceTypeOf(c, id), id, kept)
	}
	return &api.DeleteTagsOutput{}, nil
}

var tagFilters = filters{"resource-id": "ResourceId", "resource-type": "ResourceType", "key": "Key", "value": "Value"}

func (*Service) DescribeTags(c *call.Context, in *api.DescribeTagsInput) (*api.DescribeTagsOutput, error) {
	q := query{filters: in.Filters, limit: in.MaxResults, token: in.NextToken}
	tagFilters.check(c, q.filters)
	firstID, firstKey, _ := strings.Cut(q.start(c), " ")
	out := &api.DescribeTagsOutput{Tags: []api.TagDescription{}}
	for id, t := range taggedFrom(c, firstID, q.filters) {
		for _, key := range slices.Sorted(maps.Keys(t.Tags)) {
			d := api.TagDescription{ResourceId: &id, ResourceType: &t.ResourceType, Key: &key, Value: new(t.Tags[key])}
			switch {
			case id == firstID && key < firstKey, !tagFilters.pass(q.filters, d, tag.Set{key: *d.Value}):
			case q.fills(len(out.Tags)):
				out.NextToken = tokenFor(id + " " + key)
				return out, nil
			default:
				out.Tags = append(out.Tags, d)
			}
		}
	}
	return out, nil
}

// taggedFrom yields the resources that may pass the filters. Terraform asks for one, on every read of an instance.
func taggedFrom(c *call.Context, firstID string, asked []api.Filter) iter.Seq2[string, *tagged] {
	for _, filter := range asked {
		if opt.Value(filter.Name) == "resource-id" && len(filter.Values) == 1 && !isPattern(filter.Values[0]) {
			return func(yield func(string, *tagged) bool) {
				if t, ok := resourceTags.Get(c.Tx, filter.Values[0]); ok {
					yield(filter.Values[0], t)
				}
			}
		}
	}
	return resourceTags.From(c.Tx, firstID)
}
