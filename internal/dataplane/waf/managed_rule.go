package waf

import (
	"strings"
	"sync"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/wafv2/managed"
	"github.com/fakelb/fakelb/internal/wafv2/pcre"
)

var (
	unpublished  = unknown("AWS does not publish the rule's test or its data")
	onlyExamples = unknown("AWS publishes only examples of what the rule matches, and the request has none of them")

	decoded          = []api.TextTransformation{{Type: api.TextTransformationTypeUrlDecode}}
	decodedLowercase = []api.TextTransformation{{Type: api.TextTransformationTypeUrlDecode}, {Type: api.TextTransformationTypeLowercase}}
)

// examplesOf returns what AWS's guide shows of the patterns of a family of rules, to be looked for in decoded, lower-case text.
func examplesOf(family string) []string {
	return map[string][]string{
		"UserAgent_BadBots":            {`nessus`, `nmap`},
		"GenericLFI":                   {`\.\./\.\./`},
		"RestrictedExtensions":         {`\.log\z`, `\.ini\z`},
		"GenericRFI":                   {`(?:https?|ftps?|file)://\d{1,3}(?:\.\d{1,3}){3}`},
		"CrossSiteScripting":           {`<script[\s>]`},
		"AdminProtection":              {`sqlmanager`},
		"Host_localhost":               {`^localhost(?::\d+)?\z`}, // NAME.localhost stands for a real DNS name
		"ExploitablePaths":             {`web-inf`},
		"Log4JRCE":                     {`\$\{jndi:ldap://`},
		"JavaDeserializationRCE":       {`\(java\.lang\.runtime\)\.getruntime\(\)\.exec\(`},
		"LFI":                          {`/proc/version`},
		"UNIXShellCommandsVariables":   {`echo \$(?:home|path)`},
		"WindowsShellCommands":         {`;cmd`, `\|\| ?nslookup`},
		"PowerShellCommands":           {`invoke-expression`},
		"PHPHighRiskMethodsVariables":  {`fsockopen`, `\$_get`},
		"WordPressExploitableCommands": {`do-reset-wordpress`},
		"WordPressExploitablePaths":    {`xmlrpc\.php`},
	}[family]
}

// managedRule is one of AWS's rules, with what its name tells. Most are named FAMILY_FIELD.
type managedRule struct {
	name, family string
	action       Action
	labels       []string
	field        *api.FieldToMatch // nil if the name has none
	examples     []*pcre.Pattern
}

var managedRules = sync.OnceValue(func() map[*managed.Group][]managedRule {
	rules := map[*managed.Group][]managedRule{}
	for _, g := range managed.Groups() {
		for _, r := range g.Rules {
			rules[g] = append(rules[g], newManagedRule(r))
		}
	}
	return rules
})

func newManagedRule(r managed.Rule) managedRule {
	i := strings.LastIndexByte(r.Name, '_')
	m := managedRule{
		name: r.Name, family: r.Name[:max(i, 0)], action: Action(strings.ToUpper(string(r.Action))), labels: strings.Fields(r.Label),
	}
	m.field = managedField(m.family, r.Name[i+1:])
	for _, source := range examplesOf(m.family) {
		m.examples = append(m.examples, pcre.New(source))
	}
	return m
}

func (in *inspection) managedRule(group string, r *managedRule) answer {
	if a, ok := in.exactRule(group, r.name); ok {
		return a
	}
	if r.field == nil {
		return unpublished
	}
	f := in.field(r.field, nil)
	switch {
	case r.family == "SQLi":
		f = in.transformed(f, decoded)
	case r.examples != nil:
		f = in.transformed(f, decodedLowercase)
	}
	switch {
	case len(f.values) == 0:
		return f.settled
	case r.family == "SQLi":
		return in.sqlInjection(api.SensitivityLevelLow, f.values)
	case r.examples == nil:
		return unpublished
	default:
		return some(r.examples, func(p *pcre.Pattern) answer { return in.regex(p, f.values) }).or(onlyExamples)
	}
}

// exactRule answers for the rules whose whole test AWS documents.
func (in *inspection) exactRule(group, name string) (a answer, ok bool) {
	switch r := in.req; {
	case name == "NoUserAgent_HEADER":
		agents := r.header("User-Agent")
		if len(agents) > 0 && agents[0] == "" {
			return known(false).guessed("AWS does not say whether an empty User-Agent counts as missing"), true
		}
		return known(agents == nil), true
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
	case group == botControl && name == "TGT_VolumetricIpTokenAbsent" && !in.hasToken():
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

// managedField returns the field that the end of a rule's name stands for, or nil.
func managedField(family, suffix string) *api.FieldToMatch {
	switch {
	case family == "UserAgent_BadBots":
		return &api.FieldToMatch{SingleHeader: &api.SingleHeader{Name: "User-Agent"}}
	case family == "Host_localhost":
		return &api.FieldToMatch{SingleHeader: &api.SingleHeader{Name: "Host"}}
	case suffix == "HEADER":
		return &api.FieldToMatch{Headers: &api.Headers{MatchScope: api.MapMatchScopeAll}}
	case suffix == "COOKIE":
		return &api.FieldToMatch{Cookies: &api.Cookies{MatchScope: api.MapMatchScopeValue}}
	case suffix == "URIPATH":
		return &api.FieldToMatch{UriPath: &api.UriPath{}}
	case suffix == "QUERYSTRING":
		return &api.FieldToMatch{QueryString: &api.QueryString{}}
	case suffix == "QUERYARGUMENTS":
		return &api.FieldToMatch{AllQueryArguments: &api.AllQueryArguments{}}
	case suffix == "BODY":
		return &api.FieldToMatch{Body: &api.Body{}}
	default:
		return nil
	}
}
