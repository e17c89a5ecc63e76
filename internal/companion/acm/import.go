package acm

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/x509"
	"strconv"

	api "github.com/fakelb/fakelb/internal/api/acmapi"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	malformed = Rules.AddFixed(rule.Rule{
		ID: "acm.import.malformed", Code: api.ErrValidationException, Evidence: rule.Unverified,
		Message: "The certificate field is not a valid PEM-encoded certificate.",
	})
	severalCertificates = Rules.Add(rule.Rule{
		ID: "acm.import.several-certificates", Code: api.ErrValidationException, Evidence: rule.Observed,
		Message: "The certificate field contains more than one certificate. You can specify only one certificate in this field.",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/19400",
	})
	wrongKey = Rules.Add(rule.Rule{
		ID: "acm.import.key-mismatch", Code: api.ErrValidationException, Evidence: rule.Unverified,
		Message: "The private key is not valid, or does not match the certificate.",
	})
	tagsOnReimport = Rules.Add(rule.Rule{
		ID: "acm.import.tags-on-reimport", Code: api.ErrValidationException, Evidence: rule.Observed,
		Message: "Tagging is not permitted on re-import.",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/14404",
	})
)

func (*Service) ImportCertificate(c *call.Context, in *api.ImportCertificateInput) (*api.ImportCertificateOutput, error) {
	leaf, ok := certificate.Parse(in.Certificate)
	if !ok {
		return nil, c.Refuse(malformed)
	}
	if bytes.Count(in.Certificate, []byte("-----BEGIN CERTIFICATE-----")) > 1 {
		c.Refuse(severalCertificates)
	}
	if !c.Existing() && !certificate.KeyFits(in.Certificate, in.PrivateKey) { // AWS gives no key back
		c.Refuse(wrongKey)
	}
	fill := func(r *record) {
		r.Type, r.Body, r.Chain = api.CertificateTypeImported, string(in.Certificate), string(in.CertificateChain)
		r.Names, r.KeyAlgorithm = names(domainOf(leaf), leaf.DNSNames), algorithmOf(leaf)
		r.IssuedAt, r.NotBefore, r.NotAfter = resource.AssignedTime(c, "ImportedAt"), leaf.NotBefore, leaf.NotAfter
	}
	if in.CertificateArn != nil {
		if len(in.Tags) > 0 {
			c.Refuse(tagsOnReimport)
		}
		return &api.ImportCertificateOutput{CertificateArn: in.CertificateArn}, certificates.Update(c, *in.CertificateArn, func(r *record) {
			fill(r)
			r.Tags = tagging.Add(c, r.Tags, in.Tags)
		})
	}
	r := &record{
		ARN: newARN(c), CreatedAt: resource.AssignedTime(c, "CreatedAt"),
		Transparency: api.CertificateTransparencyLoggingPreferenceDisabled, Export: api.CertificateExportDisabled,
	}
	fill(r)
	r.create(c, in.Tags)
	return &api.ImportCertificateOutput{CertificateArn: &r.ARN}, nil
}

func domainOf(leaf *x509.Certificate) string {
	if leaf.Subject.CommonName == "" && len(leaf.DNSNames) > 0 {
		return leaf.DNSNames[0]
	}
	return leaf.Subject.CommonName
}

func algorithmOf(leaf *x509.Certificate) api.KeyAlgorithm {
	switch key := leaf.PublicKey.(type) {
	case *rsa.PublicKey:
		return api.KeyAlgorithm("RSA_" + strconv.Itoa(key.N.BitLen()))
	case *ecdsa.PublicKey:
		if bits := key.Params().BitSize; bits != 256 {
			return api.KeyAlgorithm("EC_secp" + strconv.Itoa(bits) + "r1")
		}
		return api.KeyAlgorithmEcPrime256v1
	default:
		return api.KeyAlgorithm(leaf.PublicKeyAlgorithm.String())
	}
}
