package pull

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/api/acmapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
	"github.com/fakelb/fakelb/internal/service/certificate"
)

var acmReads = []string{"acm.DescribeCertificate", "acm.GetCertificate", "acm.ListTagsForCertificate"}

// copyCertificate adds the names of its DNS records to validations.
func (c *copier) copyCertificate(certificateARN string, validations *set) {
	var described acmapi.DescribeCertificateOutput
	if !c.read(&acmapi.DescribeCertificateInput{CertificateArn: certificateARN}, &described) || described.Certificate == nil {
		c.trust(certificateARN, isUnreadable)
		return
	}
	var listed acmapi.ListTagsForCertificateOutput
	c.readTags(certificateARN, &acmapi.ListTagsForCertificateInput{CertificateArn: certificateARN}, &listed)
	tags := inOrder(listed.Tags, func(t acmapi.Tag) string { return t.Key })

	d := described.Certificate
	call := fixture.Call{Heading: "Certificate for " + opt.Value(d.DomainName), ID: certificateARN}
	if d.Type != acmapi.CertificateTypeImported {
		call.Input, call.Assigned = certificateRequest(d, tags), assignedToRequest(d, validations)
		c.add(neighbours, call)
		return
	}
	var public acmapi.GetCertificateOutput
	c.read(&acmapi.GetCertificateInput{CertificateArn: certificateARN}, &public)
	body, chain := opt.Value(public.Certificate), opt.Value(public.CertificateChain)
	if _, ok := certificate.Parse([]byte(body)); !ok {
		c.trust(certificateARN, isUnreadable)
		return
	}
	in := &acmapi.ImportCertificateInput{Certificate: publicPart(body), PrivateKey: []byte(placeholder), Tags: tags}
	if chain != body { // as it is for one that was imported with none
		in.CertificateChain = publicPart(chain)
	}
	call.Input, call.Assigned = in, assignedTimes(map[string]*time.Time{"CreatedAt": d.CreatedAt, "ImportedAt": d.ImportedAt})
	c.add(neighbours, call)
}

// publicPart returns PEM text as it is, unless a private key was pasted into it. Then it returns just the certificates.
func publicPart(text string) []byte {
	if strings.Contains(text, "PRIVATE KEY") {
		text = certificate.Encode(certificate.ParseAll([]byte(text)))
	}
	return append([]byte(nil), text...)
}

func certificateRequest(d *acmapi.CertificateDetail, tags []acmapi.Tag) *acmapi.RequestCertificateInput {
	in := &acmapi.RequestCertificateInput{
		DomainName: opt.Value(d.DomainName), CertificateAuthorityArn: d.CertificateAuthorityArn, Options: d.Options, Tags: tags,
		KeyAlgorithm: acmapi.KeyAlgorithm(strings.Replace(string(d.KeyAlgorithm), "-", "_", 1)), // replies spell it their own way
	}
	var others set
	others.add(d.SubjectAlternativeNames...)
	delete(others, in.DomainName)
	in.SubjectAlternativeNames = others.sorted()
	for _, v := range inOrder(d.DomainValidationOptions, func(v acmapi.DomainValidation) string { return v.DomainName }) {
		if d.Type == acmapi.CertificateTypeAmazonIssued {
			in.ValidationMethod = cmp.Or(in.ValidationMethod, v.ValidationMethod)
		}
		if domain := opt.Or(v.ValidationDomain, v.DomainName); domain != v.DomainName {
			option := acmapi.DomainValidationOption{DomainName: v.DomainName, ValidationDomain: domain}
			in.DomainValidationOptions = append(in.DomainValidationOptions, option)
		}
	}
	return in
}

func assignedToRequest(d *acmapi.CertificateDetail, validations *set) map[string]string {
	assigned := assignedTimes(map[string]*time.Time{
		"CreatedAt": d.CreatedAt, "IssuedAt": d.IssuedAt, "NotBefore": d.NotBefore, "NotAfter": d.NotAfter,
	})
	if d.Status != acmapi.CertificateStatusIssued && d.Status != "" {
		assigned["Status"] = string(d.Status)
	}
	for _, v := range d.DomainValidationOptions {
		isOwn := v.DomainName == opt.Value(d.DomainName) || slices.Contains(d.SubjectAlternativeNames, v.DomainName)
		if r := v.ResourceRecord; r != nil && isOwn && v.ValidationMethod == acmapi.ValidationMethodDns {
			assigned["ResourceRecord."+strings.TrimPrefix(v.DomainName, "*.")] = r.Name + " " + r.Value
			validations.add(hostName(r.Name))
		}
	}
	return assigned
}
