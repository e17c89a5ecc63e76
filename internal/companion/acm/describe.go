package acm

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/acmapi"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/resource"
)

func (*Service) DescribeCertificate(c *call.Context, in *api.DescribeCertificateInput) (*api.DescribeCertificateOutput, error) {
	r, err := certificates.Find(c, in.CertificateArn)
	if err != nil {
		return nil, err
	}
	d := &api.CertificateDetail{
		CertificateArn: &r.ARN, DomainName: &r.Names[0], SubjectAlternativeNames: r.Names, Subject: new("CN=" + r.Names[0]),
		Type: r.Type, Status: r.status(c), KeyAlgorithm: r.spelledAlgorithm(), InUseBy: certificate.UsedBy(c, r.ARN),
		CreatedAt: &r.CreatedAt, NotBefore: &r.NotBefore, NotAfter: &r.NotAfter,
		CertificateAuthorityArn: opt.NonZero(r.AuthorityARN), RenewalEligibility: api.RenewalEligibilityIneligible,
		Options: &api.CertificateOptions{CertificateTransparencyLoggingPreference: r.Transparency, Export: r.Export},
	}
	if r.Type == api.CertificateTypeImported {
		d.ImportedAt = &r.IssuedAt
	} else {
		d.IssuedAt, d.Issuer = &r.IssuedAt, new("Amazon")
	}
	for _, name := range r.Names {
		d.DomainValidationOptions = append(d.DomainValidationOptions, r.validation(c, name))
	}
	return &api.DescribeCertificateOutput{Certificate: d}, nil
}

// status never has a requested certificate expire, since ACM would have renewed it.
func (r *record) status(c *call.Context) api.CertificateStatus {
	if r.Type == api.CertificateTypeImported && c.Now.After(r.NotAfter) {
		return api.CertificateStatusExpired
	}
	return api.CertificateStatusIssued
}

// spelledAlgorithm is the key algorithm as replies have it: with a hyphen, unlike the model.
func (r *record) spelledAlgorithm() api.KeyAlgorithm {
	return api.KeyAlgorithm(strings.Replace(string(r.KeyAlgorithm), "_", "-", 1))
}

func (r *record) validation(c *call.Context, name string) api.DomainValidation {
	if r.Type != api.CertificateTypeAmazonIssued {
		return api.DomainValidation{DomainName: name}
	}
	v := api.DomainValidation{
		DomainName: name, ValidationDomain: new(cmp.Or(r.ValidationDomains[name], name)),
		ValidationMethod: r.ValidationMethod, ValidationStatus: api.DomainStatusSuccess,
	}
	if r.ValidationMethod == api.ValidationMethodEmail {
		v.ValidationEmails = []string{"admin@" + strings.TrimPrefix(*v.ValidationDomain, "*.")}
		return v
	}
	// As on AWS, a name and its wildcard share one record, which is the same for all certificates of an account.
	domain := strings.TrimPrefix(name, "*.")
	digits := id.StableHex(64, c.Account, domain)
	v.ResourceRecord = &api.ResourceRecord{
		Type: api.RecordTypeCname, Name: "_" + digits[:32] + "." + domain + ".", Value: "_" + digits[32:] + ".acm-validations.aws.",
	}
	return v
}

func (*Service) GetCertificate(c *call.Context, in *api.GetCertificateInput) (*api.GetCertificateOutput, error) {
	r, err := certificates.Find(c, in.CertificateArn)
	if err != nil {
		return nil, err
	}
	return &api.GetCertificateOutput{Certificate: &r.Body, CertificateChain: opt.NonZero(r.Chain)}, nil
}

func (*Service) ListCertificates(c *call.Context, in *api.ListCertificatesInput) (*api.ListCertificatesOutput, error) {
	algorithms := opt.Value(in.Includes).KeyTypes
	if len(algorithms) == 0 {
		algorithms = []api.KeyAlgorithm{api.KeyAlgorithmRsa1024, api.KeyAlgorithmRsa2048}
	}
	listed, next := certificates.List(c, resource.PageAt(c, in.NextToken, in.MaxItems), func(r *record) bool {
		hasStatus := len(in.CertificateStatuses) == 0 || slices.Contains(in.CertificateStatuses, r.status(c))
		return hasStatus && slices.Contains(algorithms, r.KeyAlgorithm)
	})
	out := &api.ListCertificatesOutput{CertificateSummaryList: []api.CertificateSummary{}, NextToken: next}
	for _, r := range listed {
		out.CertificateSummaryList = append(out.CertificateSummaryList, api.CertificateSummary{
			CertificateArn: &r.ARN, DomainName: &r.Names[0], SubjectAlternativeNameSummaries: r.Names,
			Type: r.Type, Status: r.status(c), KeyAlgorithm: r.spelledAlgorithm(), InUse: new(len(certificate.UsedBy(c, r.ARN)) > 0),
			CreatedAt: &r.CreatedAt, NotBefore: &r.NotBefore, NotAfter: &r.NotAfter,
		})
	}
	return out, nil
}
