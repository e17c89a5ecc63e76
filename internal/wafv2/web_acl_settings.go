package wafv2

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	badTokenDomain = Rules.Add(invalid("wafv2.token-domain.format", rule.Documented, badFormat, "TOKEN_DOMAIN", "%s"))
	fieldKeys      = Rules.Add(invalid("wafv2.web-acl.data-protection-keys", rule.Documented, unsupported, "DATA_PROTECTION_CONFIG", "%s"))
	newApplication = Rules.Add(invalid("wafv2.web-acl.application-config", rule.Documented, unsupported, "WEB_ACL", "ApplicationConfig"))
	bodyLimitType  = Rules.Add(invalid("wafv2.web-acl.request-body-type", rule.Unverified, wrongScope, "ASSOCIATED_RESOURCE_TYPE", "%s"))
	injectionType  = Rules.Add(invalid("wafv2.web-acl.sdk-injection-type", rule.Documented, unsupported, "ASSOCIATED_RESOURCE_TYPE", "%.100s"))
	injectionGroup = Rules.Add(invalid("wafv2.web-acl.sdk-injection-group", rule.Documented, badRequest, "WEB_ACL",
		"ChallengeJavascriptSdkInjection"))
)

// checkTokenDomains lets private suffixes and single labels pass: developers use names such as localhost.
func checkTokenDomains(c *call.Context, domains []string) {
	for _, domain := range domains {
		suffix, public := publicsuffix.PublicSuffix(strings.ToLower(domain))
		if strings.Contains(domain, "/") || public && strings.EqualFold(suffix, domain) {
			c.Refuse(badTokenDomain, domain)
		}
	}
}

func checkDataProtection(c *call.Context, config *api.DataProtectionConfig) {
	for _, p := range opt.Value(config).DataProtections {
		whole := p.Field.FieldType == api.FieldToProtectTypeBody || p.Field.FieldType == api.FieldToProtectTypeQueryString
		if whole != (len(p.Field.FieldKeys) == 0) {
			c.Refuse(fieldKeys, p.Field.FieldType)
		}
	}
}

func checkBodyLimits(c *call.Context, scope api.Scope, config *api.AssociationConfig) {
	for _, target := range slices.Sorted(maps.Keys(opt.Value(config).RequestBody)) {
		if (target == api.AssociatedResourceTypeCloudfront) != (scope == api.ScopeCloudfront) {
			c.Refuse(bodyLimitType, target)
		}
	}
}

func (a *webACL) checkSDKInjection(c *call.Context, scope api.Scope) {
	targets := slices.Sorted(maps.Keys(opt.Value(a.Association).ChallengeJavascriptSdkInjection))
	for _, target := range targets {
		if scope != api.ScopeCloudfront || target != string(api.AssociatedResourceTypeCloudfront) {
			c.Refuse(injectionType, target)
		}
	}
	if len(targets) > 0 && !usesClientSDK(a.Rules) {
		c.Refuse(injectionGroup)
	}
}

// keepApplication returns the ApplicationConfig after an update, which can neither clear nor change it.
func keepApplication(c *call.Context, old, sent *api.ApplicationConfig) *api.ApplicationConfig {
	byName := func(config *api.ApplicationConfig) map[string][]string {
		values := map[string][]string{}
		for _, attribute := range config.Attributes {
			values[opt.Value(attribute.Name)] = attribute.Values
		}
		return values
	}
	if old != nil && sent != nil && !maps.EqualFunc(byName(old), byName(sent), slices.Equal) {
		c.Refuse(newApplication)
	}
	return cmp.Or(sent, old)
}

// integrationURL returns where an account's pages would load one of WAF's JavaScript SDKs. Nothing answers there.
func integrationURL(c *call.Context, scope api.Scope, sdk string) string {
	site, location := id.StableHex(12, c.Account, c.Region, string(scope)), c.Region
	if scope == api.ScopeCloudfront {
		location = "edge"
	}
	return "https://" + site + "." + location + "." + sdk + ".awswaf.com/" + site + "/"
}
