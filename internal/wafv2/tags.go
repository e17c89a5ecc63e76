package wafv2

import (
	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/service/tag"
)

var reservedTagKey = Rules.Add(rule.Rule{
	ID: "wafv2.tags.reserved-prefix", Code: api.ErrWAFTagOperationException, Evidence: rule.Unverified,
	Message: "You tried to tag your resources with system tag keys. These tags have an aws: prefix and are reserved by AWS. " +
		"Change your tag keys, and try again.",
})

func (e *entity) addTags(c *call.Context, tags []api.Tag) {
	request := tag.Parse(tags, func(t api.Tag) (string, string) { return t.Key, t.Value })
	if request.Reserved != "" {
		c.Refuse(reservedTagKey)
	}
	if e.Tags = e.Tags.With(request.Tags); len(e.Tags) > tag.Limit {
		c.Refuse(quotaExceeded, "NUM_TAGS_IN_RESOURCE")
	}
}

func (s *Service) TagResource(c *call.Context, in *api.TagResourceInput) (*api.TagResourceOutput, error) {
	err := kindOf(in.ResourceARN).amend(c, in.ResourceARN, func(e *entity) { e.addTags(c, in.Tags) })
	return &api.TagResourceOutput{}, err
}

func (s *Service) UntagResource(c *call.Context, in *api.UntagResourceInput) (*api.UntagResourceOutput, error) {
	err := kindOf(in.ResourceARN).amend(c, in.ResourceARN, func(e *entity) { e.Tags = e.Tags.Without(in.TagKeys...) })
	return &api.UntagResourceOutput{}, err
}

func (s *Service) ListTagsForResource(c *call.Context, in *api.ListTagsForResourceInput) (*api.ListTagsForResourceOutput, error) {
	e, err := kindOf(in.ResourceARN).entity(c, in.ResourceARN)
	if err != nil {
		return nil, err
	}
	all := tag.List(e.Tags, func(key, value string) api.Tag { return api.Tag{Key: key, Value: value} })
	tags, next := pageOfList(all, func(t api.Tag) string { return t.Key }, in.NextMarker, in.Limit)
	return &api.ListTagsForResourceOutput{
		TagInfoForResource: &api.TagInfoForResource{ResourceARN: &e.ARN, TagList: tags},
		NextMarker:         new(opt.Value(next)), // empty, not absent, on the last page
	}, nil
}
