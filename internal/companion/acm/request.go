package acm

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"slices"
	"time"

	api "github.com/fakelb/fakelb/internal/api/acmapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
)

const (
	validity      = 395 * 24 * time.Hour
	tokenLifetime = time.Hour
)

func (s *Service) RequestCertificate(c *call.Context, in *api.RequestCertificateInput) (*api.RequestCertificateOutput, error) {
	if in.RootHierarchyType != nil || in.CertificateUsage != nil {
		c.Refuse(resource.NotEmulated, "root hierarchy types")
	}
	if in.IdempotencyToken != nil {
		for _, r := range byToken.Find(c.Tx, *in.IdempotencyToken) {
			if r.Names[0] == in.DomainName && c.Now.Sub(r.CreatedAt) < tokenLifetime {
				return &api.RequestCertificateOutput{CertificateArn: &r.ARN}, nil
			}
		}
	}
	r := &record{
		ARN: newARN(c), Type: api.CertificateTypeAmazonIssued, Names: names(in.DomainName, in.SubjectAlternativeNames),
		KeyAlgorithm: cmp.Or(in.KeyAlgorithm, api.KeyAlgorithmRsa2048), IdempotencyToken: opt.Value(in.IdempotencyToken),
		ValidationMethod: cmp.Or(in.ValidationMethod, api.ValidationMethodEmail), ValidationDomains: map[string]string{},
		Transparency: api.CertificateTransparencyLoggingPreferenceEnabled, Export: api.CertificateExportDisabled,
	}
	r.takeTimes(c)
	if in.CertificateAuthorityArn != nil {
		r.Type, r.AuthorityARN, r.ValidationMethod = api.CertificateTypePrivate, *in.CertificateAuthorityArn, ""
	}
	for _, option := range in.DomainValidationOptions {
		r.ValidationDomains[option.DomainName] = option.ValidationDomain
	}
	r.setOptions(opt.Value(in.Options))
	if err := r.issue(); err != nil {
		return nil, fmt.Errorf("issuing a certificate: %w", err)
	}
	s.startValidation(c, r)
	r.create(c, in.Tags)
	return &api.RequestCertificateOutput{CertificateArn: &r.ARN}, nil
}

// names returns the domain name and then the others, each once.
func names(domain string, alternatives []string) []string {
	others := slices.Compact(slices.Sorted(slices.Values(alternatives)))
	return append([]string{domain}, slices.DeleteFunc(others, func(name string) bool { return name == domain })...)
}

// issue gives r a self-signed body for GetCertificate to return. Its key is of the quickest kind, and is thrown away.
func (r *record) issue() error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: r.Names[0]}, DNSNames: r.Names, NotBefore: r.NotBefore, NotAfter: r.NotAfter,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	r.Body = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
	return err
}

func (*Service) UpdateCertificateOptions(
	c *call.Context, in *api.UpdateCertificateOptionsInput,
) (*api.UpdateCertificateOptionsOutput, error) {
	return &api.UpdateCertificateOptionsOutput{}, certificates.Update(c, in.CertificateArn, func(r *record) { r.setOptions(in.Options) })
}

func (r *record) setOptions(o api.CertificateOptions) {
	r.Transparency = cmp.Or(o.CertificateTransparencyLoggingPreference, r.Transparency)
	r.Export = cmp.Or(o.Export, r.Export)
	r.ValidationMethod = cmp.Or(o.ValidationMethod, r.ValidationMethod)
}
