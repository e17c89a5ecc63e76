package waf

import (
	"regexp"
	"strings"
	"sync"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
)

var (
	unpublished  = unknown("AWS does not publish the rule's test or its data")
	onlyExamples = unknown("AWS publishes only examples of what the rule matches, and the request has none of them")
)

// examples are what AWS's guide shows of the patterns of a family of rules. They are looked for in decoded, lower-case text.
var examples = sync.OnceValue(func() map[string]*regexp.Regexp {
	return map[string]*regexp.Regexp{
		"UserAgent_BadBots":            regexp.MustCompile(`nessus|nmap`),
		"GenericLFI":                   regexp.MustCompile(`\.\./\.\./`),
		"RestrictedExtensions":         regexp.MustCompile(`\.(?:log|ini)$`),
		"GenericRFI":                   regexp.MustCompile(`(?:https?|ftps?|file)://\d{1,3}(?:\.\d{1,3}){3}`),
		"CrossSiteScripting":           regexp.MustCompile(`<script[\s>]`),
		"AdminProtection":              regexp.MustCompile(`sqlmanager`),
		"Host_localhost":               regexp.MustCompile(`^localhost(?::\d+)?$`), // NAME.localhost stands for a real DNS name
		"ExploitablePaths":             regexp.MustCompile(`web-inf`),
		"Log4JRCE":                     regexp.MustCompile(`\$\{jndi:ldap://`),
		"JavaDeserializationRCE":       regexp.MustCompile(`\(java\.lang\.runtime\)\.getruntime\(\)\.exec\(`),
		"LFI":                          regexp.MustCompile(`/proc/version`),
		"UNIXShellCommandsVariables":   regexp.MustCompile(`echo \$(?:home|path)`),
		"WindowsShellCommands":         regexp.MustCompile(`;cmd|\|\| ?nslookup`),
		"PowerShellCommands":           regexp.MustCompile(`invoke-expression`),
		"PHPHighRiskMethodsVariables":  regexp.MustCompile(`fsockopen|\$_get`),
		"WordPressExploitableCommands": regexp.MustCompile(`do-reset-wordpress`),
		"WordPressExploitablePaths":    regexp.MustCompile(`xmlrpc\.php`),
	}
})

// managedRule answers for one of AWS's rules. Most are named FAMILY_FIELD.
func (in *inspection) managedRule(group, name string) answer {
	if a, ok := in.exactRule(group, name); ok {
		return a
	}
	i := strings.LastIndexByte(name, '_')
	family := name[:max(i, 0)]
	f, ok := managedField(family, name[i+1:])
	if !ok {
		return unpublished
	}
	return in.req.field(&f, nil).test(nil, func(value string) answer {
		value = decodeURL(value)
		switch example := examples()[family]; {
		case family == "SQLi":
			return isSQLInjection(value)
		case example == nil:
			return unpublished
		default:
			return known(example.MatchString(lowercase(value))).or(onlyExamples)
		}
	})
}

// exactRule answers for the rules whose whole test AWS documents.
func (in *inspection) exactRule(group, name string) (a answer, ok bool) {
	switch r := in.req; {
	case name == "NoUserAgent_HEADER":
		return known(r.header("User-Agent") == nil), true
	case name == "PROPFIND_METHOD":
		return known(r.Method == "PROPFIND"), true
	case name == "SizeRestrictions_QUERYSTRING":
		return known(len(r.Query) > 2048), true
	case name == "SizeRestrictions_Cookie_HEADER":
		return known(len(strings.Join(r.header("Cookie"), "; ")) > 10240), true
	case name == "SizeRestrictions_BODY":
		return known(len(r.Body) > MaxBody), true
	case name == "SizeRestrictions_URIPATH":
		return known(len(r.Path) > 1024), true
	case group == botControl && name == "TGT_VolumetricIpTokenAbsent" && !r.hasToken():
		return in.volumetric(4, 5*60), true
	case group == accountTakeover && name == "VolumetricIpHigh":
		return in.volumetric(20, 10*60), true
	default:
		return answer{}, false
	}
}

// volumetric answers whether the client has sent more than limit requests in so many seconds.
func (in *inspection) volumetric(limit, seconds int64) answer {
	return in.rateBased(&api.RateBasedStatement{
		AggregateKeyType: api.RateBasedStatementAggregateKeyTypeIp, Limit: limit, EvaluationWindowSec: &seconds,
	})
}

// managedField returns the field that the end of a rule's name stands for.
func managedField(family, suffix string) (f api.FieldToMatch, ok bool) {
	switch {
	case family == "UserAgent_BadBots":
		f.SingleHeader = &api.SingleHeader{Name: "User-Agent"}
	case family == "Host_localhost":
		f.SingleHeader = &api.SingleHeader{Name: "Host"}
	case suffix == "HEADER":
		f.Headers = &api.Headers{MatchScope: api.MapMatchScopeAll}
	case suffix == "COOKIE":
		f.Cookies = &api.Cookies{MatchScope: api.MapMatchScopeValue}
	case suffix == "URIPATH":
		f.UriPath = &api.UriPath{}
	case suffix == "QUERYSTRING":
		f.QueryString = &api.QueryString{}
	case suffix == "QUERYARGUMENTS":
		f.AllQueryArguments = &api.AllQueryArguments{}
	case suffix == "BODY":
		f.Body = &api.Body{}
	default:
		return f, false
	}
	return f, true
}
