package elbv2

import (
	"cmp"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/service/tag"
)

var (
	duplicateTagKey = Rules.Add(rule.Rule{
		ID: "elbv2.tag.duplicate-key", Code: api.ErrDuplicateTagKeys, Evidence: rule.Documented,
		Message: "Tag key '%s' was specified more than once",
	})
	reservedTagKey = Rules.Add(rule.Rule{
		ID: "elbv2.tag.reserved-key", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Tag key '%s' cannot start with 'aws:'",
	})
	tooManyTags = Rules.Add(rule.Rule{
		ID: "elbv2.tag.too-many", Code: api.ErrTooManyTags, Evidence: rule.Documented,
		Message: "A resource cannot have more than '%d' tags",
	})
	noResources = Rules.Add(rule.Rule{
		ID: "elbv2.tag.no-resources", Code: awserr.ValidationError, Evidence: rule.Unverified,
		Message: "An ARN must be specified",
	})
)

// taggable is a kind of resource, whatever the type of its records.
type taggable interface {
	fits(c *call.Context, arn string) bool
	tags(c *call.Context, arn string) (tag.Set, error)
	retag(c *call.Context, arn string, change func(tag.Set) tag.Set) error
}

func kindOf(c *call.Context, arn string) (taggable, error) {
	for _, k := range []taggable{targetGroups, loadBalancers, listeners, listenerRules, trustStores} {
		if k.fits(c, arn) {
			return k, nil
		}
	}
	return nil, notAnARN.Err(arn)
}

func (k kind[T, P]) tags(c *call.Context, arn string) (tag.Set, error) {
	r, err := k.find(c, arn)
	if err != nil {
		return nil, err
	}
	return P(r).base().Tags, nil
}

func (k kind[T, P]) retag(c *call.Context, arn string, change func(tag.Set) tag.Set) error {
	r, err := k.edit(c, arn)
	if err != nil {
		return err
	}
	base := P(r).base()
	base.Tags = change(base.Tags)
	k.save(c, r)
	return nil
}

// newTags checks the tags of a request.
func newTags(c *call.Context, tags []api.Tag) tag.Set {
	request := tag.Parse(tags, func(t api.Tag) (string, string) { return t.Key, opt.Value(t.Value) })
	if request.Duplicate != "" {
		c.Refuse(duplicateTagKey, request.Duplicate)
	}
	if request.Reserved != "" {
		c.Refuse(reservedTagKey, request.Reserved)
	}
	return limitTags(c, request.Tags)
}

func limitTags(c *call.Context, tags tag.Set) tag.Set {
	if len(tags) > tag.Limit {
		c.Refuse(tooManyTags, tag.Limit)
	}
	return tags
}

func (s *Service) AddTags(c *call.Context, in *api.AddTagsInput) (*api.AddTagsOutput, error) {
	added := newTags(c, in.Tags)
	return &api.AddTagsOutput{}, retagAll(c, in.ResourceArns, func(tags tag.Set) tag.Set {
		return limitTags(c, tags.With(added))
	})
}

func (s *Service) RemoveTags(c *call.Context, in *api.RemoveTagsInput) (*api.RemoveTagsOutput, error) {
	keys := list.Distinct(in.TagKeys)
	return &api.RemoveTagsOutput{}, retagAll(c, in.ResourceArns, func(tags tag.Set) tag.Set { return tags.Without(keys...) })
}

func retagAll(c *call.Context, arns []string, change func(tag.Set) tag.Set) error {
	if len(arns) == 0 {
		c.Refuse(noResources)
	}
	for _, arn := range list.Distinct(arns) {
		k, err := kindOf(c, arn)
		if err = cmp.Or(c.Err(), err); err != nil {
			return err
		}
		if err := k.retag(c, arn, change); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) DescribeTags(c *call.Context, in *api.DescribeTagsInput) (*api.DescribeTagsOutput, error) {
	if len(in.ResourceArns) == 0 {
		c.Refuse(noResources)
	}
	arnForm{noun: "resource"}.limitNamed(c, in.ResourceArns)
	var out api.DescribeTagsOutput
	for _, arn := range list.Distinct(in.ResourceArns) {
		k, err := kindOf(c, arn)
		if err != nil {
			return nil, err
		}
		tags, err := k.tags(c, arn)
		if err != nil {
			return nil, err
		}
		out.TagDescriptions = append(out.TagDescriptions, api.TagDescription{
			ResourceArn: &arn,
			Tags:        tag.List(tags, func(key, value string) api.Tag { return api.Tag{Key: key, Value: &value} }),
		})
	}
	return &out, nil
}
