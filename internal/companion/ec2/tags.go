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
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const maxTagKey, maxTagValue = 128, 256

var (
	tagLength = Rules.Add(rule.Rule{
		ID: "ec2.tag.length", Code: awserr.InvalidParameterValue, Evidence: rule.Documented,
		Message: "Tag keys must have 1 to 128 characters, and tag values at most 256",
		Source:  actions + "Tag.html",
	})
	notTaggable = Rules.Add(rule.Rule{
		ID: "ec2.tag.resource-id", Code: "InvalidID", Evidence: rule.Observed,
		Message: "The ID '%s' is not valid",
		Source:  "https://github.com/pulumi/pulumi-aws/issues/502",
	})
)

var tagging = resource.Tagging[api.Tag]{
	Split: func(t api.Tag) (string, string) { return opt.Value(t.Key), opt.Value(t.Value) },
	Join:  func(key, value string) api.Tag { return api.Tag{Key: &key, Value: &value} },
	Reserved: Rules.Add(rule.Rule{
		ID: "ec2.tag.reserved", Code: awserr.InvalidParameterValue, Evidence: rule.Observed,
		Message: "Value ( %s ) for parameter key is invalid. Tag keys starting with 'aws:' are reserved for internal use",
		Source:  "https://github.com/cloud-custodian/cloud-custodian/issues/5975",
	}),
	TooMany: Rules.Add(rule.Rule{
		ID: "ec2.tag.too-many", Code: "TagLimitExceeded", Evidence: rule.Documented,
		Message: "The maximum number of Tags for a resource has been reached.",
		Source:  errorCodes,
	}),
}

// resourceTags holds the tags of every kind of resource, by its ID.
var resourceTags = store.Regional[tagged](&Tables, "ec2/tags").Called("tags").Bookkeeping()

type tagged struct {
	ResourceType string        `json:"resource_type"`
	Tags         resource.Tags `json:"tags"`
}

func tagsOf(c *call.Context, id string) resource.Tags {
	if t, ok := resourceTags.Get(c.Tx, id); ok {
		return t.Tags
	}
	return nil
}

func describeTags(c *call.Context, id string) []api.Tag {
	return tagging.List(tagsOf(c, id))
}

func setTags(c *call.Context, resourceType, id string, tags resource.Tags) {
	if len(tags) == 0 {
		resourceTags.Delete(c.Tx, id)
		return
	}
	resourceTags.Put(c.Tx, id, &tagged{ResourceType: resourceType, Tags: tags})
}

func addTags(c *call.Context, resourceType, id string, tags []api.Tag) {
	fromAWS := resource.Tags{}
	if c.Existing() {
		tags = slices.DeleteFunc(slices.Clone(tags), func(t api.Tag) bool {
			key, value := tagging.Split(t)
			if isAWSTag(key) {
				fromAWS[key] = value
			}
			return isAWSTag(key)
		})
	}
	added := tagging.Parse(c, tags)
	for key, value := range added {
		if key == "" || utf8.RuneCountInString(key) > maxTagKey || utf8.RuneCountInString(value) > maxTagValue {
			c.Refuse(tagLength)
		}
	}
	current := tagsOf(c, id)
	own := maps.Clone(current)
	maps.DeleteFunc(own, func(key, _ string) bool { return isAWSTag(key) })
	setTags(c, resourceType, id, current.With(tagging.Merge(c, own, added)).With(fromAWS))
}

// isAWSTag reports whether a tag is one that AWS sets. Users cannot delete those, and they do not count against the limit.
func isAWSTag(key string) bool {
	return strings.HasPrefix(key, "aws:")
}

// create stores a new record with the tags that its request specifies for its type.
func (k *table[T]) create(c *call.Context, r *T, specifications []api.TagSpecification) {
	k.Save(c, r)
	k.tagNew(c, k.ID(r), specifications)
}

func (k *anyTable) tagNew(c *call.Context, id string, specifications []api.TagSpecification) {
	for _, s := range specifications {
		if opt.Value(s.ResourceType) == k.resourceType {
			addTags(c, k.resourceType, id, s.Tags)
		}
	}
}

// resourceTypeOf refuses the call unless the ID exists or is taken on trust. It is empty for a type that fakelb lacks.
func resourceTypeOf(c *call.Context, id string) string {
	if t := anyTableOf(id); t != nil {
		t.checkReference(c, id)
		return t.resourceType
	}
	if !hasFormOfID(id) || c.Settings.KnownReferences {
		c.Refuse(notTaggable, id)
	}
	c.Trust(id)
	return ""
}

func hasFormOfID(id string) bool {
	const formerDigits = 8
	digits := id[strings.LastIndex(id, "-")+1:]
	return digits != id && (len(digits) == idDigits || len(digits) == formerDigits) && strings.Trim(digits, "0123456789abcdef") == ""
}

func (*Service) CreateTags(c *call.Context, in *api.CreateTagsInput) (*api.CreateTagsOutput, error) {
	for _, id := range call.UntilRefused(c, in.Resources) {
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
	for _, id := range call.UntilRefused(c, in.Resources) {
		kept := maps.Clone(tagsOf(c, id))
		maps.DeleteFunc(kept, func(key, value string) bool {
			only, named := wanted[key]
			if isAWSTag(key) && (!named || c.Settings.Policy.Enforces(tagging.Reserved)) {
				return false
			}
			return len(wanted) == 0 || named && opt.Or(only, value) == value
		})
		setTags(c, resourceTypeOf(c, id), id, kept)
	}
	return &api.DeleteTagsOutput{}, nil
}

// visitTagged is the resource.TagSource for every type. It leaves out the IDs that are taken on trust.
func visitTagged(c *call.Context, _ resource.Page, visit func(string, resource.Tags) bool) {
	for id, t := range resourceTags.From(c.Tx, "") {
		owner := c.Account
		if t.ResourceType == images.resourceType {
			owner = ""
		}
		if k := anyTableOf(id); k != nil && k.exists(c, id) {
			visit(arnOf(c, owner, t.ResourceType, id), t.Tags)
		}
	}
}

var tagFilters = filters{"resource-id": "ResourceId", "resource-type": "ResourceType", "key": "Key", "value": "Value"}

// DescribeTags keys each tag by its resource's ID, a space and its own key.
func (*Service) DescribeTags(c *call.Context, in *api.DescribeTagsInput) (*api.DescribeTagsOutput, error) {
	tagFilters.check(c, in.Filters)
	page := paging.At(c, in.NextToken, in.MaxResults)
	firstID, _, _ := strings.Cut(page.From, " ")
	tags, next := resource.Take(page, func(yield func(string, api.TagDescription) bool) {
		for id, t := range taggedFrom(c, firstID, in.Filters) {
			for _, key := range slices.Sorted(maps.Keys(t.Tags)) {
				d := api.TagDescription{ResourceId: &id, ResourceType: &t.ResourceType, Key: &key, Value: new(t.Tags[key])}
				if tagFilters.pass(in.Filters, d, resource.Tags{key: *d.Value}) && !yield(id+" "+key, d) {
					return
				}
			}
		}
	})
	return &api.DescribeTagsOutput{Tags: tags, NextToken: next}, nil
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
