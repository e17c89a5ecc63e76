package elbv2

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/page"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/service/tag"
	"github.com/fakelb/fakelb/internal/store"
)

const arnService = "elasticloadbalancing"

var (
	invalidARN = Rules.AddFixed(rule.Rule{
		ID: "elbv2.arn.invalid", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "'%s' is not a valid %s ARN",
	})
	notAnARN = Rules.AddFixed(rule.Rule{
		ID: "elbv2.arn.format", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "'%s' must be in ARN format",
	})
	tooManyNamed = Rules.Add(rule.Rule{
		ID: "elbv2.describe.too-many", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "You cannot describe more than '%d' %ss at a time",
	})
	mixedSelectors = Rules.Add(rule.Rule{
		ID: "elbv2.describe.mixed-selectors", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "%s cannot be specified at the same time",
	})
	noSelector = Rules.AddFixed(rule.Rule{
		ID: "elbv2.describe.no-selector", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "You must specify either %s",
	})
)

// resource is what every record with an ARN has.
type resource struct {
	ARN  string  `json:"arn"`
	Tags tag.Set `json:"tags,omitzero"`
}

func (r *resource) base() *resource { return r }

// record is a pointer to a struct that embeds resource.
type record[T any] interface {
	*T
	base() *resource
}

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
	return c.ARN(arnService, f.prefix+"/"+path+"/"+id.Hex(16))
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
func (r *resource) path() string {
	_, path, _ := strings.Cut(r.ARN, "/")
	return path
}

// kind is the table of one kind of resource, keyed by ARN.
type kind[T any, P record[T]] struct {
	store.Table[T]
	arnForm
	notFound *rule.Rule
}

func newKind[T any, P record[T]](table string, form arnForm, notFound *rule.Rule) kind[T, P] {
	return kind[T, P]{store.Regional[T](&Tables, table), form, notFound}
}

func (k kind[T, P]) save(c *call.Context, r *T) {
	k.Put(c.Tx, P(r).base().ARN, r)
}

// find returns the resource that a call is about.
func (k kind[T, P]) find(c *call.Context, arn string) (*T, error) {
	if r, ok := k.Get(c.Tx, arn); ok {
		return r, nil
	}
	return nil, k.missing(c, arn)
}

// resolve is find for a reference from another resource, which may not yet see a new one.
func (k kind[T, P]) resolve(c *call.Context, arn string) (*T, error) {
	if r, ok := k.Resolve(c.Tx, arn); ok {
		return r, nil
	}
	return nil, k.missing(c, arn)
}

// edit is find for a resource that is about to change. It returns a shallow copy, to save.
func (k kind[T, P]) edit(c *call.Context, arn string) (*T, error) {
	r, err := k.find(c, arn)
	if err != nil {
		return nil, err
	}
	return new(*r), nil
}

// findAll returns the resources that a Describe call names, each once.
func (k kind[T, P]) findAll(c *call.Context, arns []string) ([]*T, error) {
	found := make([]*T, 0, len(arns))
	for _, arn := range list.Distinct(arns) {
		r, err := k.find(c, arn)
		if err != nil {
			return nil, err
		}
		found = append(found, r)
	}
	return found, nil
}

// findNamed is findAll by name.
func (k kind[T, P]) findNamed(c *call.Context, byName store.Index[T], names []string) ([]*T, error) {
	found := make([]*T, 0, len(names))
	for _, name := range list.Distinct(names) {
		r, ok := byName.First(c.Tx, name)
		if !ok {
			return nil, k.notFound.Err()
		}
		found = append(found, r)
	}
	return found, nil
}

// pageOf returns one page of found, in the order that the table has.
func (k kind[T, P]) pageOf(c *call.Context, found []*T, marker *string, size *int32) ([]*T, *string) {
	return page.List(c, found, func(r *T) string { return P(r).base().ARN }, marker, size)
}

func (k kind[T, P]) missing(c *call.Context, arn string) error {
	return cmp.Or(k.malformed(c, arn), k.notFound.Err())
}

func (f arnForm) malformed(c *call.Context, arn string) error {
	if !f.fits(c, arn) {
		return invalidARN.Err(arn, f.noun)
	}
	return nil
}

// limitNamed refuses a Describe call that names too many resources.
func (f arnForm) limitNamed(c *call.Context, named []string) {
	const limit = 20
	if len(named) > limit {
		c.Refuse(tooManyNamed, limit, f.noun)
	}
}

// deadline returns the moment at which something that takes AWS this long is done. It is zero if that is at once,
// which keeps meaningless times out of records and of the journal.
func deadline(c *call.Context, onAWS time.Duration) time.Time {
	if done := c.After(onAWS); done.After(c.Now) {
		return done
	}
	return time.Time{}
}
