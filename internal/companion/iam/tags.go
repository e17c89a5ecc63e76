package iam

import (
	api "github.com/fakelb/fakelb/internal/api/iamapi"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/page"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/service/tag"
	"github.com/fakelb/fakelb/internal/store"
)

var (
	reservedTag = Rules.Add(rule.Rule{
		ID: "iam.tag.reserved", Code: api.ErrInvalidInput, Evidence: rule.Unverified,
		Message: "Tag keys beginning with aws: are reserved for system use.",
	})
	tooManyTags = Rules.Add(rule.Rule{
		ID: "iam.tag.too-many", Code: api.ErrLimitExceeded, Evidence: rule.Documented,
		Message: "The number of tags has reached the maximum limit.",
	})
)

func (r *record) tags() []api.Tag {
	return tag.List(r.Tags, func(key, value string) api.Tag { return api.Tag{Key: key, Value: value} })
}

func (r *record) addTags(c *call.Context, tags []api.Tag) {
	added := tag.Parse(tags, func(t api.Tag) (string, string) { return t.Key, t.Value })
	if added.Reserved != "" {
		c.Refuse(reservedTag)
	}
	if r.Tags = r.Tags.With(added.Tags); len(r.Tags) > tag.Limit {
		c.Refuse(tooManyTags)
	}
}

// retag stores what change makes of a copy of a certificate.
func retag(c *call.Context, name string, change func(*record)) error {
	r, err := find(c, name)
	if err != nil {
		return err
	}
	r = store.Clone(r)
	change(r)
	certificates.Put(c.Tx, r.key(), r)
	return nil
}

func (*Service) TagServerCertificate(c *call.Context, in *api.TagServerCertificateInput) (*api.TagServerCertificateOutput, error) {
	return &api.TagServerCertificateOutput{}, retag(c, in.ServerCertificateName, func(r *record) { r.addTags(c, in.Tags) })
}

func (*Service) UntagServerCertificate(c *call.Context, in *api.UntagServerCertificateInput) (*api.UntagServerCertificateOutput, error) {
	return &api.UntagServerCertificateOutput{}, retag(c, in.ServerCertificateName, func(r *record) { r.Tags = r.Tags.Without(in.TagKeys...) })
}

func (*Service) ListServerCertificateTags(
	c *call.Context, in *api.ListServerCertificateTagsInput,
) (*api.ListServerCertificateTagsOutput, error) {
	r, err := find(c, in.ServerCertificateName)
	if err != nil {
		return nil, err
	}
	tags, next := page.List(c, r.tags(), func(t api.Tag) string { return t.Key }, in.Marker, in.MaxItems)
	return &api.ListServerCertificateTagsOutput{Tags: tags, Marker: next, IsTruncated: new(next != nil)}, nil
}
