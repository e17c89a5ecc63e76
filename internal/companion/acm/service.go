// Package acm emulates ACM certificates. A requested certificate is issued at once.
package acm

import (
	"time"

	api "github.com/fakelb/fakelb/internal/api/acmapi"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/service/tag"
	"github.com/fakelb/fakelb/internal/store"
)

// Rules and Tables hold what the package's files declare.
var (
	Rules  rule.Catalog
	Tables store.Schema
)

var (
	certificates = store.Regional[record](&Tables, "acm/certificates")

	byToken = store.NewIndex(certificates, func(r *record) []string { return []string{r.IdempotencyToken} })
)

var (
	notFound = Rules.AddFixed(rule.Rule{
		ID: "acm.certificate.not-found", Code: api.ErrResourceNotFoundException, Evidence: rule.Documented,
		Message: "Could not find certificate %s.",
	})
	inUse = Rules.AddFixed(rule.Rule{
		ID: "acm.certificate.in-use", Code: api.ErrResourceInUseException, Evidence: rule.Documented,
		Message: "Certificate %s in account %s is in use.",
	})
)

// Service implements api.Handler.
type Service struct{}

// Define returns the service.
func Define() service.Definition {
	return service.Definition{API: api.Bind(&Service{}), Rules: &Rules, Tables: &Tables, Companion: true}
}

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
	// IssuedAt is, for an imported certificate, the time of its latest import.
	IssuedAt  time.Time `json:"issued_at"`
	NotBefore time.Time `json:"not_before"`
	NotAfter  time.Time `json:"not_after"`

	ValidationMethod api.ValidationMethod `json:"validation_method,omitzero"`
	// ValidationDomains holds, by name, the domain that validation mail goes to if that is not the name itself.
	ValidationDomains map[string]string                            `json:"validation_domains,omitzero"`
	AuthorityARN      string                                       `json:"authority_arn,omitzero"`
	Transparency      api.CertificateTransparencyLoggingPreference `json:"transparency"`
	Export            api.CertificateExport                        `json:"export"`
	IdempotencyToken  string                                       `json:"idempotency_token,omitzero"`
	Tags              tag.Set                                      `json:"tags,omitzero"`
}

func find(c *call.Context, arn string) (*record, error) {
	if r, ok := certificates.Get(c.Tx, arn); ok {
		return r, nil
	}
	return nil, notFound.Err(arn)
}

// update stores what change makes of a copy of a certificate.
func update(c *call.Context, arn string, change func(*record)) error {
	r, err := find(c, arn)
	if err != nil {
		return err
	}
	r = store.Clone(r)
	change(r)
	certificates.Put(c.Tx, arn, r)
	return nil
}

func (r *record) create(c *call.Context, tags []api.Tag) {
	r.addTags(c, tags)
	certificates.Put(c.Tx, r.ARN, r)
	certificate.Register(c, r.ARN)
}

func (*Service) DeleteCertificate(c *call.Context, in *api.DeleteCertificateInput) (*api.DeleteCertificateOutput, error) {
	r, err := find(c, in.CertificateArn)
	if err != nil {
		return nil, err
	}
	if len(certificate.UsedBy(c, r.ARN)) > 0 {
		return nil, inUse.Err(r.ARN, c.Account)
	}
	certificates.Delete(c.Tx, r.ARN)
	certificate.Retire(c, r.ARN)
	return &api.DeleteCertificateOutput{}, nil
}
