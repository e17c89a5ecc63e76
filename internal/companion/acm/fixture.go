package acm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	api "github.com/fakelb/fakelb/internal/api/acmapi"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/resource"
)

// newARN takes a fixture's even if it is of another account or region, since the section `certificates` promises that.
func newARN(c *call.Context) string {
	form := resource.IDForm{Before: c.ARN("acm", "certificate/"), Pattern: `[^\s/:]{1,128}`}
	if c.Fixture != nil && arn.IsARN(c.Fixture.ID) {
		form = resource.IDForm{Pattern: `arn:[^:]*:(acm|iam):[^:]*:[^:]*:(server-)?certificate/\S{1,700}`}
	}
	return cmp.Or(certificates.ClaimID(c, form), c.ARN("acm", "certificate/"+id.UUID()))
}

// takeTimes sets those of a requested certificate.
func (r *record) takeTimes(c *call.Context) {
	r.CreatedAt, r.IssuedAt = resource.AssignedTime(c, "CreatedAt"), resource.AssignedTime(c, "IssuedAt")
	r.NotBefore = resource.AssignedTime(c, "NotBefore")
	if r.NotAfter = resource.AssignedTime(c, "NotAfter"); r.NotAfter.Equal(c.Now) {
		r.NotAfter = r.NotBefore.Add(validity)
	}
}

// takeStatus returns "" if it is for the hosted zones to decide.
func (r *record) takeStatus(c *call.Context) api.CertificateStatus {
	final := []api.CertificateStatus{
		api.CertificateStatusExpired, api.CertificateStatusFailed, api.CertificateStatusInactive, api.CertificateStatusRevoked,
		api.CertificateStatusValidationTimedOut,
	}
	status := api.CertificateStatus(c.TakeAssigned("Status"))
	switch {
	case status == "" && c.Existing():
		return api.CertificateStatusIssued
	case slices.Contains(final, status):
		r.Status = status
	case status != "" && status != api.CertificateStatusIssued && status != api.CertificateStatusPendingValidation:
		c.RejectAssigned("Status", string(status), "must be a certificate's status, such as ISSUED")
	}
	return status
}

// takeRecords also keeps to those that an earlier certificate was assigned, since a domain's record never changes.
func (r *record) takeRecords(c *call.Context) {
	records := map[string]certificate.CNAME{}
	for _, name := range r.Names {
		domain := strings.TrimPrefix(name, "*.")
		key := "ResourceRecord." + domain
		assigned := c.TakeAssigned(key)
		if fields := strings.Fields(assigned); len(fields) == 2 {
			records[domain] = certificate.CNAME{Name: fields[0], Value: fields[1]}
		} else if assigned != "" {
			c.RejectAssigned(key, assigned, "must be the record's name, a space and its value")
		} else if earlier, ok := byAssignedRecord.First(c.Tx, domain); ok {
			records[domain] = cmp.Or(records[domain], earlier.ValidationRecords[domain])
		}
	}
	if len(records) > 0 {
		r.ValidationRecords = records
	}
}
