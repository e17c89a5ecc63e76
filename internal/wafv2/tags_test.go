package wafv2_test

import (
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func tagsOf(keys ...string) []types.Tag {
	return times(len(keys), func(i int) types.Tag { return types.Tag{Key: &keys[i], Value: new("")} })
}

func (c client) tag(arn *string, tags ...types.Tag) error {
	return testkit.Err(c.TagResource(c.t.Context(), &sdk.TagResourceInput{ResourceARN: arn, Tags: tags}))
}

func (c client) tags(arn *string) []types.Tag {
	c.t.Helper()
	return testkit.OK(c.ListTagsForResource(c.t.Context(), &sdk.ListTagsForResourceInput{ResourceARN: arn}))(c.t).TagInfoForResource.TagList
}

func TestTagsOutliveUpdatesAndLeaveTheTokenAlone(t *testing.T) {
	forEachKind(t, func(t *testing.T, k kind) {
		c := newClient(t)
		s := k.make(c, "one")
		assert.Equal(t, c.tags(s.ARN), tagsOf())

		team := types.Tag{Key: new("team"), Value: new("web")}
		assert.NoError(t, c.tag(s.ARN, tagsOf("team", "old", "env")...))
		assert.NoError(t, c.tag(s.ARN, team))
		testkit.OK(c.UntagResource(t.Context(), &sdk.UntagResourceInput{ResourceARN: s.ARN, TagKeys: []string{"old", "never"}}))(t)
		assert.NoError(t, k.update(c, s))
		assert.Equal(t, c.tags(s.ARN), append(tagsOf("env"), team))

		missing(t, c.tag(absentARN(k.name), team))
	})
}

func TestTagsComeInPages(t *testing.T) {
	c := newClient(t)
	in := c.webACLInput("acl")
	in.Tags = tagsOf("c", "a", "b")
	list := &sdk.ListTagsForResourceInput{ResourceARN: testkit.OK(c.CreateWebACL(t.Context(), in))(t).Summary.ARN, Limit: new(int32(2))}

	first := testkit.OK(c.ListTagsForResource(t.Context(), list))(t)
	list.NextMarker = first.NextMarker
	last := testkit.OK(c.ListTagsForResource(t.Context(), list))(t)
	assert.Equal(t, first.TagInfoForResource.TagList, tagsOf("a", "b"))
	assert.Equal(t, last.TagInfoForResource.TagList, tagsOf("c"))
	assert.Equal(t, last.NextMarker, new(""))
}

func TestBadTags(t *testing.T) {
	c := newClient(t)
	in := c.webACLInput("acl")
	in.Tags = tagsOf("aws:owner")
	for _, err := range []error{testkit.Err(c.CreateWebACL(t.Context(), in)), c.tag(c.ipSet("set").ARN, in.Tags...)} {
		testkit.Refused(t, err, "wafv2.tags.reserved-prefix", "WAFTagOperationException: You tried to tag your resources with system tag keys.")
	}
	testkit.Refused(t, c.tag(new("arn:aws:s3:::some-bucket"), tagsOf("a")...), "wafv2.resource.arn", "arn:aws:s3:::some-bucket")
}
