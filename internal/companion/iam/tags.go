package iam

import (
	api "github.com/fakelb/fakelb/internal/api/iamapi"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var tagging = resource.Tagging[api.Tag]{
	Split: func(t api.Tag) (string, string) { return t.Key, t.Value },
	Join:  func(key, value string) api.Tag { return api.Tag{Key: key, Value: value} },
	Reserved: Rules.Add(rule.Rule{
		ID: "iam.tag.reserved", Code: api.ErrInvalidInput, Evidence: rule.Unverified,
		Message: "Tag keys beginning with aws: are reserved for system use.",
	}),
	TooMany: Rules.Add(rule.Rule{
		ID: "iam.tag.too-many", Code: api.ErrLimitExceeded, Evidence: rule.Documented,
		Message: "The number of tags has reached the maximum limit.",
	}),
}

func (*Service) TagServerCertificate(c *call.Context, in *api.TagServerCertificateInput) (*api.TagServerCertificateOutput, error) {
	err := certificates.Update(c, in.ServerCertificateName, func(r *record) { r.Tags = tagging.Add(c, r.Tags, in.Tags) })
	return &api.TagServerCertificateOutput{}, err
}

func (*Service) UntagServerCertificate(c *call.Context, in *api.UntagServerCertificateInput) (*api.UntagServerCertificateOutput, error) {
	err := certificates.Update(c, in.ServerCertificateName, func(r *record) { r.Tags = r.Tags.Without(in.TagKeys...) })
	return &api.UntagServerCertificateOutput{}, err
}

func (*Service) ListServerCertificateTags(
	c *call.Context, in *api.ListServerCertificateTagsInput,
) (*api.ListServerCertificateTagsOutput, error) {
	r, err := certificates.Find(c, in.ServerCertificateName)
	if err != nil {
		return nil, err
	}
	tags, next := resource.Cut(resource.PageAt(c, in.Marker, in.MaxItems), tagging.List(r.Tags), func(t api.Tag) string { return t.Key })
	return &api.ListServerCertificateTagsOutput{Tags: tags, Marker: next, IsTruncated: new(next != nil)}, nil
}
