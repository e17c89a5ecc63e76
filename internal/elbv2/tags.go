package elbv2

import (
	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var tagging = resource.Tagging[api.Tag]{
	Split: func(t api.Tag) (string, string) { return t.Key, opt.Value(t.Value) },
	Join:  func(key, value string) api.Tag { return api.Tag{Key: key, Value: &value} },
	Duplicate: Rules.Add(rule.Rule{
		ID: "elbv2.tag.duplicate-key", Code: api.ErrDuplicateTagKeys, Evidence: rule.Documented,
		Message: "Tag key '%s' was specified more than once",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_AddTags.html",
	}),
	Reserved: Rules.Add(rule.Rule{
		ID: "elbv2.tag.reserved-key", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Tag key '%s' cannot start with 'aws:'",
		Source:  "https://github.com/aws/elastic-load-balancing-tools/issues/6",
	}),
	TooMany: Rules.Add(rule.Rule{
		ID: "elbv2.tag.too-many", Code: api.ErrTooManyTags, Evidence: rule.Documented,
		Message: "A resource cannot have more than '%d' tags",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_AddTags.html",
	}),
}

var (
	noResources = Rules.Add(rule.Rule{
		ID: "elbv2.tag.no-resources", Code: awserr.ValidationError, Evidence: rule.Unverified,
		Message: "An ARN must be specified",
	})
	severalResources = Rules.Add(rule.Rule{
		ID: "elbv2.tag.one-resource", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Only one resource can be tagged at a time",
		Source:  "https://github.com/aws/aws-sdk-go-v2/issues/2715",
	})
)

// taggable holds the tags of every kind of resource, by the form of its ARNs.
var taggable = map[arnForm]*resource.Part[resource.Tags]{
	groupForm:        resource.PartOf(targetGroups, (*targetGroup).tags),
	loadBalancerForm: resource.PartOf(loadBalancers, (*loadBalancer).tags),
	listenerForm:     resource.PartOf(listeners, (*listener).tags),
	ruleForm:         resource.PartOf(listenerRules, (*listenerRule).tags),
	trustStoreForm:   resource.PartOf(trustStores, (*trustStore).tags),
}

var tagged = []resource.TagSource{
	resource.TaggedByARN(targetGroups, (*targetGroup).tags), resource.TaggedByARN(loadBalancers, (*loadBalancer).tags),
	resource.TaggedByARN(listeners, (*listener).tags), resource.TaggedByARN(listenerRules, (*listenerRule).tags),
	resource.TaggedByARN(trustStores, (*trustStore).tags),
}

// kindOf returns the kind that an ARN's form belongs to.
func kindOf(c *call.Context, arn string) (*resource.Part[resource.Tags], error) {
	for form, kind := range taggable {
		if form.fits(c, arn) {
			return kind, nil
		}
	}
	return nil, c.Refuse(notAnARN, arn)
}

func (s *Service) AddTags(c *call.Context, in *api.AddTagsInput) (*api.AddTagsOutput, error) {
	added := tagging.Add(c, nil, in.Tags)
	return &api.AddTagsOutput{}, retag(c, in.ResourceArns, func(tags *resource.Tags) { *tags = tagging.Merge(c, *tags, added) })
}

func (s *Service) RemoveTags(c *call.Context, in *api.RemoveTagsInput) (*api.RemoveTagsOutput, error) {
	keys := list.Distinct(in.TagKeys)
	return &api.RemoveTagsOutput{}, retag(c, in.ResourceArns, func(tags *resource.Tags) { *tags = tags.Without(keys...) })
}

func retag(c *call.Context, arns []string, change func(*resource.Tags)) error {
	switch arns = list.Distinct(arns); {
	case len(arns) == 0:
		c.Refuse(noResources)
	case len(arns) > 1:
		c.Refuse(severalResources)
	}
	for _, arn := range call.UntilRefused(c, arns) {
		kind, err := kindOf(c, arn)
		if err != nil {
			return err
		}
		if err := kind.Update(c, arn, change); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) DescribeTags(c *call.Context, in *api.DescribeTagsInput) (*api.DescribeTagsOutput, error) {
	if len(in.ResourceArns) == 0 {
		c.Refuse(noResources)
	}
	limitNamed(c, "resource", in.ResourceArns)
	var out api.DescribeTagsOutput
	for _, arn := range list.Distinct(in.ResourceArns) {
		kind, err := kindOf(c, arn)
		if err != nil {
			return nil, err
		}
		tags, err := kind.Find(c, arn)
		if err != nil {
			return nil, err
		}
		out.TagDescriptions = append(out.TagDescriptions, api.TagDescription{ResourceArn: &arn, Tags: tagging.List(*tags)})
	}
	return &out, nil
}
