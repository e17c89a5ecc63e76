package elbv2

import (
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/aws/id"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const arnService = "elasticloadbalancing"

var (
	invalidARN = Rules.AddFixed(rule.Rule{
		ID: "elbv2.arn.invalid", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "'%s' is not a valid %s ARN",
		Source:  "https://github.com/aws/aws-cli/issues/3673",
	})
	notAnARN = Rules.AddFixed(rule.Rule{
		ID: "elbv2.arn.format", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "'%s' must be in ARN format",
		Source:  "https://github.com/aws/aws-cli/issues/3475",
	})
)

// identity is what every record with an ARN has.
type identity struct {
	ARN  string        `json:"arn"`
	Tags resource.Tags `json:"tags,omitzero"`
}

func (r *identity) arn() string          { return r.ARN }
func (r *identity) tags() *resource.Tags { return &r.Tags }

// arnForm describes the ARNs of one kind of resource.
type arnForm struct {
	// noun names the kind in messages, and prefix in ARNs.
	noun, prefix string
	// typed is true if "app", "net" or "gwy" comes before the name, and ids is how many IDs follow it.
	typed bool
	ids   int
}

// newARN returns the ARN that ends in path and a new ID.
func (f arnForm) newARN(c *call.Context, path string) string {
	return f.arnUpToID(c, path) + id.Hex(16)
}

func (f arnForm) arnUpToID(c *call.Context, path string) string {
	return c.ARN(arnService, f.prefix+"/"+path+"/")
}

// fits reports whether arn has this form. To AWS, one of another account or region is malformed, not missing.
func (f arnForm) fits(c *call.Context, arn string) bool {
	path, ok := strings.CutPrefix(arn, c.ARN(arnService, f.prefix+"/"))
	if !ok {
		return false
	}
	if f.typed {
		var abbreviation string
		if abbreviation, path, _ = strings.Cut(path, "/"); !isTypeAbbreviation(abbreviation) {
			return false
		}
	}
	parts := strings.SplitN(path, "/", f.ids+1)
	return len(parts) == f.ids+1 && parts[0] != "" && !slices.ContainsFunc(parts[1:], func(part string) bool {
		return len(part) < 16 || strings.Trim(part, "0123456789abcdef") != ""
	})
}

// path returns what follows the prefix of an ARN, such as "app/web/50dc6c495c0c9188".
func (r *identity) path() string {
	_, path, _ := strings.Cut(r.ARN, "/")
	return path
}

// check refuses an ARN that does not have this form.
func (f arnForm) check(c *call.Context, arn string) {
	if !f.fits(c, arn) {
		c.Refuse(invalidARN, arn, f.noun)
	}
}
