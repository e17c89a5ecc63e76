package acm

import (
	"cmp"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/acmapi"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// validationLabel stands for the ten letters that AWS has in that place.
const validationLabel = "fakelbfake"

var notIssued = Rules.Add(rule.Rule{
	ID: "acm.certificate.not-issued", Code: api.ErrRequestInProgressException, Evidence: rule.Documented,
	Message: "Certificate %s in account %s not yet issued",
	Source:  "https://docs.aws.amazon.com/acm/latest/APIReference/API_GetCertificate.html",
})

// startValidation makes a request wait for the records that fakelb's public zones should have. Any other name is taken on trust.
func (s *Service) startValidation(c *call.Context, r *record) {
	status := r.takeStatus(c)
	if r.takeRecords(c); r.ValidationMethod == api.ValidationMethodDns {
		r.ValidationLabel = validationLabel
	}
	var missing []certificate.CNAME
	for _, name := range r.Names {
		wanted := r.cname(c, name)
		if status == api.CertificateStatusPendingValidation ||
			status == "" && r.ValidationMethod == api.ValidationMethodDns && s.dns.Covers(c, wanted.Name) && !s.dns.Has(c, wanted) {
			missing = append(missing, wanted)
		}
	}
	certificate.Await(c, r.ARN, missing)
}

// cname returns a name's record. As on AWS, a name and its wildcard share one, which is the same for all certificates of an account.
func (r *record) cname(c *call.Context, name string) certificate.CNAME {
	domain, suffix := strings.TrimPrefix(name, "*."), ".acm-validations.aws."
	if assigned, ok := r.ValidationRecords[domain]; ok {
		return assigned
	}
	if r.ValidationLabel != "" {
		suffix = "." + r.ValidationLabel + suffix
	}
	digits := id.StableHex(64, c.Account, domain)
	return certificate.CNAME{Name: "_" + digits[:32] + "." + domain + ".", Value: "_" + digits[32:] + suffix}
}

func (r *record) validation(c *call.Context, name string, wait certificate.Validation) api.DomainValidation {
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
	wanted := r.cname(c, name)
	v.ResourceRecord = &api.ResourceRecord{Type: api.RecordTypeCname, Name: wanted.Name, Value: wanted.Value}
	switch {
	case !wait.Awaits(wanted):
	case wait.HasTimedOut(c):
		v.ValidationStatus = api.DomainStatusFailed
	default:
		v.ValidationStatus = api.DomainStatusPendingValidation
	}
	return v
}
