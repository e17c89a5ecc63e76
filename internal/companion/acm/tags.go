package acm

import (
	api "github.com/fakelb/fakelb/internal/api/acmapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/service/tag"
)

var (
	reservedTag = Rules.Add(rule.Rule{
		ID: "acm.tag.reserved", Code: api.ErrInvalidTagException, Evidence: rule.Documented,
		Message: "The tag key %s is not valid: keys cannot begin with aws:",
	})
	tooManyTags = Rules.Add(rule.Rule{
		ID: "acm.tag.too-many", Code: api.ErrTooManyTagsException, Evidence: rule.Documented,
		Message: "A certificate can have at most %d tags.",
	})
)

func (r *record) addTags(c *call.Context, tags []api.Tag) {
	added := tag.Parse(tags, func(t api.Tag) (string, string) { return t.Key, opt.Value(t.Value) })
	if added.Reserved != "" {
		c.Refuse(reservedTag, added.Reserved)
	}
	if r.Tags = r.Tags.With(added.Tags); len(r.Tags) > tag.Limit {
		c.Refuse(tooManyTags, tag.Limit)
	}
}

func (*Service) AddTagsToCertificate(c *call.Context, in *api.AddTagsToCertificateInput) (*api.AddTagsToCertificateOutput, error) {
	return &api.AddTagsToCertificateOutput{}, update(c, in.CertificateArn, func(r *record) { r.addTags(c, in.Tags) })
}

func (*Service) RemoveTagsFromCertificate(
	c *call.Context, in *api.RemoveTagsFromCertificateInput,
) (*api.RemoveTagsFromCertificateOutput, error) {
	return &api.RemoveTagsFromCertificateOutput{}, update(c, in.CertificateArn, func(r *record) {
		for _, t := range in.Tags {
			if t.Value == nil || *t.Value == r.Tags[t.Key] {
				delete(r.Tags, t.Key)
			}
		}
	})
}

func (*Service) ListTagsForCertificate(c *call.Context, in *api.ListTagsForCertificateInput) (*api.ListTagsForCertificateOutput, error) {
	r, err := find(c, in.CertificateArn)
	if err != nil {
		return nil, err
	}
	tags := tag.List(r.Tags, func(key, value string) api.Tag { return api.Tag{Key: key, Value: &value} })
	return &api.ListTagsForCertificateOutput{Tags: tags}, nil
}
