package elbv2

import (
	"slices"
	"strings"
	"unicode"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const maxCertificatesPerCall = 10

var (
	certificateWithoutTLS = Rules.Add(rule.Rule{
		ID: "elbv2.certificate.protocol", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "A certificate cannot be specified for %s listeners",
		Source:  "https://github.com/awslabs/fargatecli/issues/104",
	})
	defaultFlag = Rules.Add(rule.Rule{
		ID: "elbv2.certificate.is-default", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "You cannot set the isDefault parameter for a certificate.",
		Source:  "https://github.com/boto/boto3/issues/3727",
	})
	certificateInvalid = Rules.Add(rule.Rule{
		ID: "elbv2.certificate.arn", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Certificate ARN '%s' is not valid",
		Source:  "https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/2754",
	})
	certificateNotFound = Rules.Add(rule.Rule{
		ID: "elbv2.certificate.not-found", Code: api.ErrCertificateNotFound, Evidence: rule.Observed,
		Message: "Certificate '%s' not found",
		Inputs:  []string{"Certificates.CertificateArn"},
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/11334",
	})
	certificateNotIssued = Rules.Add(rule.Rule{
		ID: "elbv2.certificate.not-issued", Code: "UnsupportedCertificate", Evidence: rule.Observed,
		Message: "The certificate '%s' must have a fully-qualified domain name, a supported signature, and a supported key size.",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/41789",
	})
	// The API reference allows one certificate a call, but AWS has been reported to answer in these words.
	certificatesPerCall = Rules.Add(rule.Rule{
		ID: "elbv2.certificate.one-per-call", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "Up to '%d' certificate ARNs can be specified, but '%d' were specified",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2#RemoveListenerCertificatesInput",
	})
	tooManyCertificates = Rules.Add(rule.Rule{
		ID: "elbv2.certificate.quota", Code: api.ErrTooManyCertificates, Evidence: rule.Documented,
		Message: "The maximum number of certificates on load balancer '%s' has been reached",
		Source:  "https://github.com/kubernetes-sigs/aws-load-balancer-controller/pull/2528",
	})
	defaultRemoved = Rules.Add(rule.Rule{
		ID: "elbv2.certificate.remove-default", Code: api.ErrOperationNotPermitted, Evidence: rule.Observed,
		Message: "Default certificate cannot be removed",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/19495",
	})
)

// certificateHolders is listeners for the calls that change a certificate list, which name the listener that they miss.
var certificateHolders = &resource.Kind[listener]{
	Table: listeners.Table, ID: listeners.ID, NotFound: listenersNotFound.Worded("Listener '%s' not found"), Malformed: listenerForm.check,
}

func (l *listener) checkTakesCertificates(c *call.Context) {
	if !isSecure(l.Protocol) {
		c.Refuse(certificateWithoutTLS, l.protocolName())
	}
}

// usableCertificate returns the ARN of a certificate that l is to use.
func (s *Service) usableCertificate(c *call.Context, l *listener, sent api.Certificate) string {
	certificateARN := opt.Value(sent.CertificateArn)
	if opt.Value(sent.IsDefault) {
		c.Refuse(defaultFlag)
	}
	switch {
	case isInvalidCertificateARN(c, certificateARN):
		c.Refuse(certificateInvalid, certificateARN)
	case certificateARN != l.DefaultCertificate && !s.Certificates.Exists(c, certificateARN):
		c.Refuse(certificateNotFound, certificateARN)
	case !certificate.ValidationOf(c, certificateARN).IsDone():
		if lb, err := l.loadBalancer(c); err == nil {
			c.RefuseSoFar(lb.CreatedAt, certificateNotIssued, certificateARN)
		}
	}
	return certificateARN
}

// isInvalidCertificateARN counts a certificate of another region or account as invalid, as AWS does.
// A user who has switched off the search for certificates may name such a one too.
func isInvalidCertificateARN(c *call.Context, certificateARN string) bool {
	return !arn.IsARN(certificateARN) || strings.ContainsFunc(certificateARN, unicode.IsSpace) ||
		certificate.IsElsewhere(c, certificateARN) && c.Settings.Policy.Enforces(certificateNotFound)
}

// addCertificates puts on l's list those that it lacks, and reports whether there were any.
func (s *Service) addCertificates(c *call.Context, l *listener, sent []api.Certificate) (grew bool) {
	all := slices.Clone(l.Certificates)
	for _, added := range call.UntilRefused(c, sent) {
		all = append(all, s.usableCertificate(c, l, added))
	}
	if all = list.Distinct(all); len(all) == len(l.Certificates) {
		return false
	}
	l.Certificates = all
	l.checkCertificateQuota(c)
	return true
}

func certificateARNs(sent []api.Certificate) []string {
	return list.Map(sent, func(sent api.Certificate) string { return opt.Value(sent.CertificateArn) })
}

// certificateHolder returns a copy of the listener whose certificate list a call changes.
func certificateHolder(c *call.Context, listenerARN string, sent []api.Certificate) (*listener, error) {
	l, err := certificateHolders.FindReferenced(c, listenerARN)
	if err != nil {
		return nil, err
	}
	l.checkTakesCertificates(c)
	switch {
	case len(sent) == 0:
		c.Refuse(certificatesPerCall.Worded("A certificate must be specified"))
	case len(sent) > maxCertificatesPerCall:
		c.Refuse(certificatesPerCall, maxCertificatesPerCall, len(sent))
	}
	return store.Clone(l), c.Err()
}

func (s *Service) AddListenerCertificates(
	c *call.Context, in *api.AddListenerCertificatesInput,
) (*api.AddListenerCertificatesOutput, error) {
	l, err := certificateHolder(c, in.ListenerArn, in.Certificates)
	if err != nil {
		return nil, err
	}
	if s.addCertificates(c, l, in.Certificates) {
		l.save(c)
	}
	return &api.AddListenerCertificatesOutput{Certificates: list.Map(certificateARNs(in.Certificates), describeAddedCertificate)}, nil
}

func (l *listener) checkCertificateQuota(c *call.Context) {
	quota := certificatesPerNLB
	if isHTTP(l.Protocol) {
		quota = certificatesPerALB
	}
	if len(l.Certificates)+l.amongSiblings(c, addedCertificates) > c.Limit(quota) {
		c.Refuse(tooManyCertificates, l.LoadBalancerARN)
	}
}

func (s *Service) RemoveListenerCertificates(
	c *call.Context, in *api.RemoveListenerCertificatesInput,
) (*api.RemoveListenerCertificatesOutput, error) {
	l, err := certificateHolder(c, in.ListenerArn, in.Certificates)
	if err != nil {
		return nil, err
	}
	sent, listed := certificateARNs(in.Certificates), list.Set(l.Certificates)
	for _, certificateARN := range sent {
		switch {
		case listed[certificateARN]: // a default that was also added is listed twice, and only the added entry goes
		case certificateARN == l.DefaultCertificate:
			c.Refuse(defaultRemoved) // with the rule off it stays, since the listener needs one
		case isInvalidCertificateARN(c, certificateARN):
			c.Refuse(certificateInvalid, certificateARN)
		}
	}
	removed := list.Set(sent)
	l.Certificates = slices.DeleteFunc(l.Certificates, func(certificateARN string) bool { return removed[certificateARN] })
	l.save(c)
	return &api.RemoveListenerCertificatesOutput{}, nil
}

func (s *Service) DescribeListenerCertificates(
	c *call.Context, in *api.DescribeListenerCertificatesInput,
) (*api.DescribeListenerCertificatesOutput, error) {
	l, err := listeners.Find(c, in.ListenerArn)
	if err != nil {
		return nil, err
	}
	all := list.Map(l.Certificates, describeAddedCertificate)
	if l.DefaultCertificate != "" {
		all = append(all, api.Certificate{CertificateArn: &l.DefaultCertificate, IsDefault: new(true)})
	}
	defaultFirst := func(d api.Certificate) string {
		if *d.IsDefault {
			return ""
		}
		return *d.CertificateArn
	}
	found, next := resource.Cut(resource.PageAt(c, in.Marker, in.PageSize), all, defaultFirst)
	return &api.DescribeListenerCertificatesOutput{Certificates: found, NextMarker: next}, nil
}

func describeAddedCertificate(certificateARN string) api.Certificate {
	return api.Certificate{CertificateArn: &certificateARN, IsDefault: new(false)}
}
