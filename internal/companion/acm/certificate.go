package acm

import (
	"cmp"
	"maps"
	"slices"
	"time"

	api "github.com/fakelb/fakelb/internal/api/acmapi"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

var (
	certificates = &resource.Kind[record]{
		Table: store.Regional[record](&Tables, "acm/certificates").Called("certificate"),
		ID:    func(r *record) string { return r.ARN }, NotFound: notFound,
		OnRemove: func(c *call.Context, r *record) { certificate.Retire(c, r.ARN) },
	}

	byToken          = store.NewIndex(certificates.Table, func(r *record) []string { return []string{r.IdempotencyToken} })
	byAssignedRecord = store.NewIndex(certificates.Table, func(r *record) []string { return slices.Sorted(maps.Keys(r.ValidationRecords)) })
)

var (
	notFound = Rules.AddFixed(rule.Rule{
		ID: "acm.certificate.not-found", Code: api.ErrResourceNotFoundException, Evidence: rule.Documented,
		Message: "Could not find certificate %s.",
		Source:  "https://docs.aws.amazon.com/acm/latest/APIReference/API_DescribeCertificate.html",
		Inputs:  []string{"CertificateArn"},
	})
	inUse = Rules.Add(rule.Rule{
		ID: "acm.certificate.in-use", Code: api.ErrResourceInUseException, Evidence: rule.Observed,
		Message: "Certificate %s in account %s is in use.",
		Source:  "https://github.com/cloud-custodian/cloud-custodian/tree/df800e9/tests/data/placebo/test_acm_certificate_delete_in_use_error",
		Inputs:  []string{"CertificateArn", "account"},
	})
)

type record struct {
	ARN  string              `json:"arn"`
	Type api.CertificateType `json:"type"`
	// Names starts with the domain name.
	Names        []string         `json:"names"`
	KeyAlgorithm api.KeyAlgorithm `json:"key_algorithm"`
	// Body and Chain are PEM text.
	Body      string    `json:"body"`
	Chain     string    `json:"chain,omitzero"`
	CreatedAt time.Time `json:"created_at"`
	// IssuedAt is, for an imported certificate, the time of its latest import. A certificate.Validation overrides it.
	IssuedAt  time.Time `json:"issued_at"`
	NotBefore time.Time `json:"not_before"`
	NotAfter  time.Time `json:"not_after"`

	// Status is one that a fixture has assigned, and that no call could bring about.
	Status api.CertificateStatus `json:"status,omitzero"`

	ValidationMethod api.ValidationMethod `json:"validation_method,omitzero"`
	// ValidationLabel is a part of the values of the DNS records. Those of earlier releases have none.
	ValidationLabel string `json:"validation_label,omitzero"`
	// ValidationRecords holds, by domain, those that a fixture has assigned.
	ValidationRecords map[string]certificate.CNAME `json:"validation_records,omitzero"`
	// ValidationDomains holds, by name, the domain that validation mail goes to if that is not the name itself.
	ValidationDomains map[string]string                            `json:"validation_domains,omitzero"`
	AuthorityARN      string                                       `json:"authority_arn,omitzero"`
	Transparency      api.CertificateTransparencyLoggingPreference `json:"transparency"`
	Export            api.CertificateExport                        `json:"export"`
	IdempotencyToken  string                                       `json:"idempotency_token,omitzero"`
	Tags              resource.Tags                                `json:"tags,omitzero"`
}

func (r *record) ShortName() string {
	return cmp.Or(cmp.Or(r.Names...), r.ARN)
}

func (r *record) create(c *call.Context, tags []api.Tag) {
	r.Tags = tagging.Add(c, nil, tags)
	certificates.Save(c, r)
	certificate.Register(c, r.ARN)
}

func (*Service) DeleteCertificate(c *call.Context, in *api.DeleteCertificateInput) (*api.DeleteCertificateOutput, error) {
	return &api.DeleteCertificateOutput{}, certificates.Delete(c, in.CertificateArn, func(r *record) {
		if len(certificate.UsedBy(c, r.ARN)) > 0 {
			c.Refuse(inUse, r.ARN, c.Account)
		}
	})
}
