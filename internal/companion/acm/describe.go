package acm

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/acmapi"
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
		CreatedAt: &r.CreatedAt, CertificateAuthorityArn: opt.NonZero(r.AuthorityARN), RenewalEligibility: api.RenewalEligibilityIneligible,
		Options: &api.CertificateOptions{CertificateTransparencyLoggingPreference: r.Transparency, Export: r.Export},
	}
	wait := certificate.ValidationOf(c, r.ARN)
	if wait.IsDone() {
		d.NotBefore, d.NotAfter, d.IssuedAt = &r.NotBefore, &r.NotAfter, new(cmp.Or(wait.IssuedAt, r.IssuedAt))
	}
	if r.Type == api.CertificateTypeImported {
		d.IssuedAt, d.ImportedAt = nil, &r.IssuedAt
	} else {
		d.Issuer = new("Amazon")
	}
	for _, name := range r.Names {
		d.DomainValidationOptions = append(d.DomainValidationOptions, r.validation(c, name, wait))
	}
	return &api.DescribeCertificateOutput{Certificate: d}, nil
}

// status never has a requested certificate expire, since ACM would have renewed it.
func (r *record) status(c *call.Context) api.CertificateStatus {
	switch wait := certificate.ValidationOf(c, r.ARN); {
	case r.Status != "":
		return r.Status
	case wait.HasTimedOut(c):
		return api.CertificateStatusValidationTimedOut
	case !wait.IsDone():
		return api.CertificateStatusPendingValidation
	case r.Type == api.CertificateTypeImported && c.Now.After(r.NotAfter):
		return api.CertificateStatusExpired
	default:
		return api.CertificateStatusIssued
	}
}

// spelledAlgorithm is the key algorithm as replies have it: with a hyphen, unlike the model.
func (r *record) spelledAlgorithm() api.KeyAlgorithm {
	return api.KeyAlgorithm(strings.Replace(string(r.KeyAlgorithm), "_", "-", 1))
}

func (*Service) GetCertificate(c *call.Context, in *api.GetCertificateInput) (*api.GetCertificateOutput, error) {
	r, err := certificates.Find(c, in.CertificateArn)
	if err != nil {
		return nil, err
	}
	if !certificate.ValidationOf(c, r.ARN).IsDone() {
		c.Refuse(notIssued, r.ARN, c.Account)
	}
	// AWS gives a chain for a self-signed certificate too, and Ansible relies on that.
	return &api.GetCertificateOutput{Certificate: &r.Body, CertificateChain: new(cmp.Or(r.Chain, r.Body))}, nil
}

func (*Service) ListCertificates(c *call.Context, in *api.ListCertificatesInput) (*api.ListCertificatesOutput, error) {
	if len(in.RootHierarchyTypes) > 0 {
		c.Refuse(resource.NotEmulated, "root hierarchy types")
	}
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
		summary := api.CertificateSummary{
			CertificateArn: &r.ARN, DomainName: &r.Names[0], SubjectAlternativeNameSummaries: r.Names,
			Type: r.Type, Status: r.status(c), KeyAlgorithm: r.spelledAlgorithm(), InUse: new(len(certificate.UsedBy(c, r.ARN)) > 0),
			CreatedAt: &r.CreatedAt,
		}
		if certificate.ValidationOf(c, r.ARN).IsDone() {
			summary.NotBefore, summary.NotAfter = &r.NotBefore, &r.NotAfter
		}
		out.CertificateSummaryList = append(out.CertificateSummaryList, summary)
	}
	return out, nil
}
