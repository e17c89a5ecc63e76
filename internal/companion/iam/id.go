package iam

import (
	"cmp"
	"strings"

	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/store"
)

var (
	certificatesByID = store.NewIndex(certificates.Table, func(r *record) []string { return []string{r.ID} })
	policiesByID     = store.NewIndex(policies.Table, func(p *policy) []string { return []string{p.ID} })
	profilesByID     = store.NewIndex(profiles.Table, func(p *profile) []string { return []string{p.ID} })
)

// newUniqueID returns the ID that a resource has beside its name and ARN. A fixture's id may be any of the three.
func newUniqueID(c *call.Context, prefix, name, arn string) string {
	if c.Fixture != nil && (c.Fixture.ID == name || strings.HasPrefix(c.Fixture.ID, "arn:")) {
		resource.AgreeID(c, name, arn)
	}
	taken := func(id string) bool {
		return certificatesByID.Count(c.Tx, id)+policiesByID.Count(c.Tx, id)+profilesByID.Count(c.Tx, id) > 0
	}
	return cmp.Or(resource.IDForm{Pattern: `[0-9A-Za-z]{16,128}`}.Claim(c, taken), prefix+strings.ToUpper(id.Hex(17)))
}
