package elb

import (
	"slices"
	"strings"
	"sync"

	"github.com/fakelb/fakelb/internal/base/list"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const defaultSSLPolicy = "ELBSecurityPolicy-2016-08"

// sslOptions are the protocols, the cipher order and the ciphers, in the order in which AWS describes them.
var sslOptions = sync.OnceValue(func() []string {
	return strings.Fields(`
		Protocol-TLSv1 Protocol-SSLv3 Protocol-TLSv1.1 Protocol-TLSv1.2 Server-Defined-Cipher-Order
		ECDHE-ECDSA-AES128-GCM-SHA256 ECDHE-RSA-AES128-GCM-SHA256 ECDHE-ECDSA-AES128-SHA256 ECDHE-RSA-AES128-SHA256
		ECDHE-ECDSA-AES128-SHA ECDHE-RSA-AES128-SHA DHE-RSA-AES128-SHA ECDHE-ECDSA-AES256-GCM-SHA384
		ECDHE-RSA-AES256-GCM-SHA384 ECDHE-ECDSA-AES256-SHA384 ECDHE-RSA-AES256-SHA384 ECDHE-RSA-AES256-SHA
		ECDHE-ECDSA-AES256-SHA AES128-GCM-SHA256 AES128-SHA256 AES128-SHA AES256-GCM-SHA384 AES256-SHA256 AES256-SHA
		DHE-DSS-AES128-SHA CAMELLIA128-SHA EDH-RSA-DES-CBC3-SHA DES-CBC3-SHA ECDHE-RSA-RC4-SHA RC4-SHA ECDHE-ECDSA-RC4-SHA
		DHE-DSS-AES256-GCM-SHA384 DHE-RSA-AES256-GCM-SHA384 DHE-RSA-AES256-SHA256 DHE-DSS-AES256-SHA256 DHE-RSA-AES256-SHA
		DHE-DSS-AES256-SHA DHE-RSA-CAMELLIA256-SHA DHE-DSS-CAMELLIA256-SHA CAMELLIA256-SHA EDH-DSS-DES-CBC3-SHA
		DHE-DSS-AES128-GCM-SHA256 DHE-RSA-AES128-GCM-SHA256 DHE-RSA-AES128-SHA256 DHE-DSS-AES128-SHA256
		DHE-RSA-CAMELLIA128-SHA DHE-DSS-CAMELLIA128-SHA ADH-AES128-GCM-SHA256 ADH-AES128-SHA ADH-AES128-SHA256
		ADH-AES256-GCM-SHA384 ADH-AES256-SHA ADH-AES256-SHA256 ADH-CAMELLIA128-SHA ADH-CAMELLIA256-SHA ADH-DES-CBC3-SHA
		ADH-DES-CBC-SHA ADH-RC4-MD5 ADH-SEED-SHA DES-CBC-SHA DHE-DSS-SEED-SHA DHE-RSA-SEED-SHA EDH-DSS-DES-CBC-SHA
		EDH-RSA-DES-CBC-SHA IDEA-CBC-SHA RC4-MD5 SEED-SHA DES-CBC3-MD5 DES-CBC-MD5 RC2-CBC-MD5 PSK-AES256-CBC-SHA
		PSK-3DES-EDE-CBC-SHA KRB5-DES-CBC3-SHA KRB5-DES-CBC3-MD5 PSK-AES128-CBC-SHA PSK-RC4-SHA KRB5-RC4-SHA KRB5-RC4-MD5
		KRB5-DES-CBC-SHA KRB5-DES-CBC-MD5 EXP-EDH-RSA-DES-CBC-SHA EXP-EDH-DSS-DES-CBC-SHA EXP-ADH-DES-CBC-SHA
		EXP-DES-CBC-SHA EXP-RC2-CBC-MD5 EXP-KRB5-RC2-CBC-SHA EXP-KRB5-DES-CBC-SHA EXP-KRB5-RC2-CBC-MD5 EXP-KRB5-DES-CBC-MD5
		EXP-ADH-RC4-MD5 EXP-RC4-MD5 EXP-KRB5-RC4-SHA EXP-KRB5-RC4-MD5`)
})

// predefinedPolicies follow the Classic Load Balancer guide's table, down to 2015-02. It no longer has the contents
// of the older ones, so theirs are approximate.
var predefinedPolicies = sync.OnceValue(func() []policy {
	const (
		tls12 = `Protocol-TLSv1.2 Server-Defined-Cipher-Order
			ECDHE-ECDSA-AES128-GCM-SHA256 ECDHE-RSA-AES128-GCM-SHA256 ECDHE-ECDSA-AES128-SHA256 ECDHE-RSA-AES128-SHA256
			ECDHE-ECDSA-AES256-GCM-SHA384 ECDHE-RSA-AES256-GCM-SHA384 ECDHE-ECDSA-AES256-SHA384 ECDHE-RSA-AES256-SHA384
			AES128-GCM-SHA256 AES128-SHA256 AES256-GCM-SHA384 AES256-SHA256`
		tls11 = tls12 + ` Protocol-TLSv1.1
			ECDHE-ECDSA-AES128-SHA ECDHE-RSA-AES128-SHA ECDHE-ECDSA-AES256-SHA ECDHE-RSA-AES256-SHA AES128-SHA AES256-SHA`
		tls10     = tls11 + " Protocol-TLSv1"
		dhe       = " DHE-RSA-AES128-SHA DHE-DSS-AES128-SHA"
		tripleDES = " DES-CBC3-SHA"
		rc4       = " ECDHE-RSA-RC4-SHA RC4-SHA"
		oldest    = "Protocol-SSLv3 Protocol-TLSv1 AES128-SHA AES256-SHA CAMELLIA128-SHA EDH-RSA-DES-CBC3-SHA RC4-SHA" +
			dhe + tripleDES
	)
	define := func(name, options string) policy {
		return policy{Name: name, Type: sslNegotiationType, Attributes: switchedOn(list.Set(strings.Fields(options)))}
	}
	return []policy{
		define(defaultSSLPolicy, tls10),
		define("ELBSecurityPolicy-TLS-1-2-2017-01", tls12),
		define("ELBSecurityPolicy-TLS-1-1-2017-01", tls11),
		define("ELBSecurityPolicy-2015-05", tls10+tripleDES),
		define("ELBSecurityPolicy-2015-03", tls10+dhe+tripleDES),
		define("ELBSecurityPolicy-2015-02", tls10+dhe),
		define("ELBSecurityPolicy-2014-10", tls10+dhe+rc4),
		define("ELBSecurityPolicy-2014-01", tls10+dhe+rc4+" Protocol-SSLv3"),
		define("ELBSecurityPolicy-2011-08", oldest),
		define("ELBSample-ELBDefaultCipherPolicy", oldest),
		define("ELBSample-OpenSSLDefaultCipherPolicy", oldest),
	}
})

var unknownReference = Rules.Add(rule.Rule{
	ID: "elb.policy.reference", Code: awserr.ValidationError, Evidence: rule.Observed,
	Message: "Invalid Reference Security Policy: %s. Use DescribeLoadBalancerPolicies API to list valid security policies.",
	Source:  "https://github.com/kubernetes/kubernetes/issues/90677",
})

// normalizeSSL checks a new SSL policy, and works out which options it switches on.
func (p *policy) normalizeSSL(c *call.Context, t *policyType) {
	// Configurations from before AWS dropped SSLv2 still switch it off.
	p.Attributes = slices.DeleteFunc(list.Distinct(p.Attributes), func(a policyAttribute) bool {
		return a.Name == "Protocol-SSLv2" && strings.EqualFold(a.Value, "false")
	})
	t.check(c, p.Attributes)
	if len(p.Attributes) == 0 {
		p.Attributes = []policyAttribute{{referencePolicy, defaultSSLPolicy}}
	}
	var referenced []policyAttribute
	if reference := p.value(referencePolicy); reference != nil {
		if referenced = predefinedOptions(*reference); referenced == nil {
			c.Refuse(unknownReference, *reference)
		}
	}
	p.Attributes = slices.Concat(referenced, p.Attributes)
	options := list.Set(sslOptions())
	p.Attributes = slices.DeleteFunc(p.spellOutSSL(), func(a policyAttribute) bool { return options[a.Name] && a.Value == "false" })
}

// predefinedOptions returns the options that a predefined policy switches on, or nil if there is no such policy.
func predefinedOptions(name string) []policyAttribute {
	name = strings.Replace(name, "DefaultNegotiationPolicy", "DefaultCipherPolicy", 1) // each sample has two names
	for _, p := range predefinedPolicies() {
		if p.Name == name {
			return p.Attributes
		}
	}
	return nil
}

// ImpliedSSLOptions returns the value of each option in a new SSL policy that has only a reference, which may be empty.
func ImpliedSSLOptions(reference string) map[string]string {
	values := map[string]string{}
	for _, a := range (&policy{Attributes: predefinedOptions(reference)}).spellOutSSL() {
		values[a.Name] = a.Value
	}
	return values
}

func switchedOn(on map[string]bool) []policyAttribute {
	var attributes []policyAttribute
	for _, option := range sslOptions() {
		if on[option] {
			attributes = append(attributes, policyAttribute{option, "true"})
		}
	}
	return attributes
}

// spellOutSSL returns what is not an option, which is the policy's reference unless a rule is disabled, and then every
// option, on or off. Of two values for an option, the later counts.
func (p *policy) spellOutSSL() []policyAttribute {
	values := make(map[string]string, len(sslOptions()))
	for _, option := range sslOptions() {
		values[option] = "false"
	}
	var attributes []policyAttribute
	for _, a := range p.Attributes {
		if _, isOption := values[a.Name]; isOption {
			values[a.Name] = strings.ToLower(a.Value)
		} else {
			attributes = append(attributes, a)
		}
	}
	for _, option := range sslOptions() {
		attributes = append(attributes, policyAttribute{option, values[option]})
	}
	return attributes
}

// adoptDefaultSSLPolicy gives lb the default SSL policy, and returns the policy names of a new secure listener.
func (lb *loadBalancer) adoptDefaultSSLPolicy() []string {
	switch i := slices.IndexFunc(lb.Policies, func(p policy) bool { return p.Name == defaultSSLPolicy }); {
	case i < 0:
		attributes := append([]policyAttribute{{referencePolicy, defaultSSLPolicy}}, predefinedOptions(defaultSSLPolicy)...)
		lb.Policies = append(lb.Policies, policy{Name: defaultSSLPolicy, Type: sslNegotiationType, Attributes: attributes})
	case lb.Policies[i].Type != sslNegotiationType: // the user has taken its name for something else
		return nil
	}
	return []string{defaultSSLPolicy}
}
