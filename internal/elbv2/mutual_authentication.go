package elbv2

import (
	"cmp"
	"regexp"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const (
	modeOff         = "off"
	modePassthrough = "passthrough"
	modeVerify      = "verify"

	maxVerifyingListeners = 2
	maxIdentityFilters    = 100
)

var (
	mutualWithoutTLS = Rules.Add(rule.Rule{
		ID: "elbv2.mutual-tls.protocol", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "Mutual Authentication cannot be set for non secure listeners",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/721ffb51/rules/elbv2/pf-elbv2-listener-mtls-https-only/meta.yaml",
	})
	modeNotFound = Rules.Add(rule.Rule{
		ID: "elbv2.mutual-tls.mode", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "Mutual Authentication mode %s not found",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/elbv2/pf-elbv2-listener-mtls-mode-values/meta.yaml",
	})
	onlyForVerify = Rules.Add(rule.Rule{
		ID: "elbv2.mutual-tls.verify-only", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "Mutual Authentication mode %s does not support %s",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-listener-mtls-advertise-verify-only/meta.yaml",
	})
	trustStoreMissing = Rules.Add(rule.Rule{
		ID: "elbv2.mutual-tls.trust-store-required", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "Mutual Authentication mode verify requires a trust store arn",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/elbv2/pf-elbv2-listener-mtls-truststore-required/meta.yaml",
	})
	trustStoreNotReady = Rules.Add(rule.Rule{
		ID: "elbv2.mutual-tls.trust-store-not-ready", Code: api.ErrTrustStoreNotReady, Evidence: rule.Observed,
		Message: "Trust store with ARN '%s' is not in ACTIVE state",
		Inputs:  []string{"MutualAuthentication.TrustStoreArn"},
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/36825",
	})
	tooManyVerifying = Rules.Add(rule.Rule{
		ID: "elbv2.mutual-tls.quota", Code: api.ErrTooManyListeners, Evidence: rule.Quoted,
		Message: "You have reached the maximum number of listeners with mutual authentication with verify mode " +
			"that you can associate with load balancer '%s': [%d]",
		Source: "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/elbv2/pf-elbv2-lb-mtls-verify-listener-max/meta.yaml",
	})
	filterScope = Rules.Add(rule.Rule{
		ID: "elbv2.mutual-tls.filter-type", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "Client certificate identity filters are only supported on Network Load Balancers",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#MutualAuthenticationAttributes",
	})
	tooManyFilters = Rules.Add(rule.Rule{
		ID: "elbv2.mutual-tls.filter-count", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "You can specify up to %d client certificate identity filters",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#MutualAuthenticationAttributes",
	})
	filterValue = Rules.Add(rule.Rule{
		ID: "elbv2.mutual-tls.filter-value", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "The client certificate identity filter value '%s' is not valid for field '%s'",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#ClientCertificateIdentityFilter",
	})
)

var (
	printable = regexp.MustCompile(`^[ -~]+$`)
	uriStart  = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*(:|$)`)

	listenersByTrustStore = store.NewIndex(listeners.Table, func(l *listener) []string {
		if l.verifiesClients() {
			return []string{opt.Value(l.MutualAuthentication.TrustStoreArn)}
		}
		return nil
	})
)

func (l *listener) verifiesClients() bool {
	return l.MutualAuthentication != nil && opt.Value(l.MutualAuthentication.Mode) == modeVerify
}

// changeMutualAuthentication replaces all of l's settings with those sent, if any were.
func (l *listener) changeMutualAuthentication(c *call.Context, lb *loadBalancer, sent *api.MutualAuthenticationAttributes) {
	if sent == nil {
		if l.Protocol == api.ProtocolEnumHttps && l.MutualAuthentication == nil {
			l.MutualAuthentication = &api.MutualAuthenticationAttributes{Mode: new(modeOff)}
		}
		return
	}
	if !isSecure(l.Protocol) {
		c.Refuse(mutualWithoutTLS)
	}
	mode := cmp.Or(opt.Value(sent.Mode), modeOff)
	m := &api.MutualAuthenticationAttributes{
		Mode:                          &mode,
		TrustStoreArn:                 opt.NonZero(opt.Value(sent.TrustStoreArn)),
		IgnoreClientCertificateExpiry: sent.IgnoreClientCertificateExpiry,
		AdvertiseTrustStoreCaNames:    sent.AdvertiseTrustStoreCaNames,
	}
	if len(sent.ClientCertificateIdentityFilters) > 0 {
		m.ClientCertificateIdentityFilters = sent.ClientCertificateIdentityFilters
	}
	l.MutualAuthentication = m
	switch {
	case mode == modeVerify:
		l.completeVerification(c, lb)
	case mode != modeOff && (mode != modePassthrough || lb.isNetwork()):
		c.Refuse(modeNotFound, mode)
	case m.IgnoreClientCertificateExpiry != nil:
		c.Refuse(onlyForVerify, mode, "ignoring client certificate expiry")
	case m.AdvertiseTrustStoreCaNames != "":
		c.Refuse(onlyForVerify, mode, "advertise trust store ca names")
	case m.TrustStoreArn != nil:
		c.Refuse(onlyForVerify, mode, "trust stores")
	case m.ClientCertificateIdentityFilters != nil:
		c.Refuse(onlyForVerify, mode, "client certificate identity filters")
	}
}

// completeVerification fills in the defaults of the mode verify, and checks its settings.
func (l *listener) completeVerification(c *call.Context, lb *loadBalancer) {
	m := l.MutualAuthentication
	m.IgnoreClientCertificateExpiry = new(opt.Value(m.IgnoreClientCertificateExpiry))
	m.AdvertiseTrustStoreCaNames = cmp.Or(m.AdvertiseTrustStoreCaNames, api.AdvertiseTrustStoreCaNamesEnumOff)

	checkTrustStore(c, opt.Value(m.TrustStoreArn))
	if lb.isApplication() && l.amongSiblings(c, verifyingListeners) >= maxVerifyingListeners {
		c.Refuse(tooManyVerifying, lb.ARN, maxVerifyingListeners)
	}
	if m.ClientCertificateIdentityFilters != nil {
		checkIdentityFilters(c, lb, m.ClientCertificateIdentityFilters)
	}
}

func checkTrustStore(c *call.Context, storeARN string) {
	switch {
	case storeARN == "":
		c.Refuse(trustStoreMissing)
	case mayBeShared(c, storeARN):
		c.Trust(storeARN)
	default:
		if ts, err := trustStores.FindReferenced(c, storeARN); err == nil && ts.status(c) != api.TrustStoreStatusActive {
			c.Refuse(trustStoreNotReady, ts.ARN)
		}
	}
}

func checkIdentityFilters(c *call.Context, lb *loadBalancer, filters []api.ClientCertificateIdentityFilter) {
	switch {
	case !lb.isNetwork():
		c.Refuse(filterScope)
	case len(filters) > maxIdentityFilters:
		c.Refuse(tooManyFilters, maxIdentityFilters)
	}
	for _, f := range filters {
		isExact := f.MatchType == api.ClientCertificateIdentityFilterMatchTypeExact
		isURI := uriStart.MatchString(f.Value) && (!isExact || strings.Contains(f.Value, ":"))
		if !printable.MatchString(f.Value) || f.Field == api.ClientCertificateIdentityFilterFieldSanUri && !isURI {
			c.Refuse(filterValue, f.Value, f.Field)
		}
	}
}
