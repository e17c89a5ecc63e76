package elbv2

import (
	"cmp"
	"slices"

	"golang.org/x/net/http/httpguts"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// The fields that a condition can test.
const (
	hostField   = "host-header"
	pathField   = "path-pattern"
	headerField = "http-header"
	methodField = "http-request-method"
	queryField  = "query-string"
	sourceField = "source-ip"
)

var (
	noConditions = Rules.Add(rule.Rule{
		ID: "elbv2.condition.required", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "A condition must be specified",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-rule-conditions-required/meta.yaml",
	})
	fieldMissing = Rules.Add(rule.Rule{
		ID: "elbv2.condition.field-required", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "A condition field must be specified",
		Source:  "https://github.com/aws/aws-sdk-js/issues/2658",
	})
	fieldUnknown = Rules.Add(rule.Rule{
		ID: "elbv2.condition.field", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "Condition field '%s' must be one of '%s'",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-rule-condition-field-values/meta.yaml",
	})
	fieldRepeated = Rules.Add(rule.Rule{
		ID: "elbv2.condition.field-repeated", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "A rule can only have one '%s' condition",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-rule-condition-duplicate-field/meta.yaml",
	})
	valuesMissing = Rules.Add(rule.Rule{
		ID: "elbv2.condition.config-required", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "For conditions of type '%s', you must specify the following fields: '%s'",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/721ffb51/rules/elbv2/pf-elbv2-rule-condition-field-config-match/meta.yaml",
	})
	valuesAndConfig = Rules.Add(rule.Rule{
		ID: "elbv2.condition.values-and-config", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "You cannot provide both %s and '%s' for a condition of type '%s'",
		Source:  "https://github.com/aws-controllers-k8s/community/issues/2759",
	})
	regexUnsupported = Rules.Add(rule.Rule{
		ID: "elbv2.condition.regex-field", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "'RegexValues' is not supported for a condition of type '%s'",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/721ffb51/rules/elbv2/pf-elbv2-rule-regex-values-fields/meta.yaml",
	})
	notOneKindOfValue = Rules.Add(rule.Rule{
		ID: "elbv2.condition.values-or-regex", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "You must provide exactly one of the following: [%s] for config of type '%s'",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-rule-condition-empty-values/meta.yaml",
	})
	tooManyValues = Rules.Add(rule.Rule{
		ID: "elbv2.condition.value-quota", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "A rule can only have '%d' condition values and regex values",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-rule-condition-values-max/meta.yaml",
	})
	tooManyWildcards = Rules.Add(rule.Rule{
		ID: "elbv2.condition.wildcard-quota", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "A rule can only have '%d' condition wildcards",
		Source:  "https://github.com/awsdocs/elb-application-load-balancers-user-guide/pull/32",
	})
)

// commonFields are shared between rules, for the same reason as soleWeight.
var commonFields = map[string]*string{hostField: new(hostField), pathField: new(pathField)}

// patterns is what the configs of host, path and header conditions have in common.
type patterns struct {
	RegexValues, Values []string
}

// newConditions checks conditions and returns them as they are stored: each with its field and its config alone.
func (at ruleParents) newConditions(c *call.Context, sent []api.RuleCondition) []api.RuleCondition {
	if len(sent) == 0 {
		c.Refuse(noConditions)
	}
	var used usage
	seen := map[string]bool{}
	conditions := list.Map(sent, func(sent api.RuleCondition) api.RuleCondition {
		field := opt.Value(sent.Field)
		condition := at.newCondition(c, &sent, &used)
		if seen[field] && field != headerField && field != queryField {
			c.Refuse(fieldRepeated, field)
		}
		seen[field], condition.Field = true, cmp.Or(commonFields[field], condition.Field)
		return condition
	})
	used.checkQuotas(c)
	for _, regex := range call.UntilRefused(c, used.regexes) {
		checkRegex(c, regex)
	}
	return conditions
}

func (at ruleParents) newCondition(c *call.Context, sent *api.RuleCondition, used *usage) api.RuleCondition {
	condition := api.RuleCondition{Field: sent.Field}
	switch field := opt.Value(sent.Field); {
	case field == "":
		c.Refuse(fieldMissing)
		return *sent
	case field == sourceField:
		condition = withoutRegex(c, sent)
		condition.SourceIpConfig = new(configOf(c, sent, "SourceIpConfig", sent.SourceIpConfig))
		at.checkSources(c, condition.SourceIpConfig, used)
	case !at.lb.isApplication():
		c.Refuse(fieldUnknown, field, sourceField)
		return *sent
	case field == hostField:
		p := patternsOf(c, sent, "HostHeaderConfig", (*patterns)(sent.HostHeaderConfig))
		condition.HostHeaderConfig = (*api.HostHeaderConditionConfig)(&p)
		p.check(c, field, validHost.MatchString, used)
	case field == pathField:
		p := patternsOf(c, sent, "PathPatternConfig", (*patterns)(sent.PathPatternConfig))
		condition.PathPatternConfig = (*api.PathPatternConditionConfig)(&p)
		p.check(c, field, validPath.MatchString, used)
	case field == headerField:
		condition.Values, condition.HttpHeaderConfig = nilIfEmpty(sent.Values), newHeaderCondition(c, sent, used)
	case field == methodField:
		condition = withoutRegex(c, sent)
		condition.HttpRequestMethodConfig = new(configOf(c, sent, "HttpRequestMethodConfig", sent.HttpRequestMethodConfig))
		checkMethods(c, condition.HttpRequestMethodConfig.Values, used)
	case field == queryField:
		condition = withoutRegex(c, sent)
		condition.QueryStringConfig = new(configOf(c, sent, "QueryStringConfig", sent.QueryStringConfig))
		checkQueryPairs(c, condition.QueryStringConfig.Values, used)
	default:
		c.Refuse(fieldUnknown, field, "http-header,http-request-method,host-header,query-string,path-pattern,source-ip")
		return *sent
	}
	return condition
}

// withoutRegex starts the condition of a field that takes no regular expressions. It has values beside its config
// only if the rules against those are off, and they have no effect on traffic.
func withoutRegex(c *call.Context, sent *api.RuleCondition) api.RuleCondition {
	if len(sent.RegexValues) > 0 {
		c.Refuse(regexUnsupported, *sent.Field)
	}
	return api.RuleCondition{Field: sent.Field, Values: nilIfEmpty(sent.Values), RegexValues: nilIfEmpty(sent.RegexValues)}
}

// nilIfEmpty keeps an empty list out of a record and of its description.
func nilIfEmpty(values []string) []string {
	if len(values) == 0 {
		return nil
	}
	return values
}

// configOf returns a copy of the config of a field that has no short form.
func configOf[T any](c *call.Context, sent *api.RuleCondition, name string, config *T) T {
	switch {
	case config == nil:
		c.Refuse(valuesMissing, *sent.Field, name)
	case len(sent.Values) > 0:
		c.Refuse(valuesAndConfig, "Values", name, *sent.Field)
	}
	return opt.Value(config)
}

// patternsOf returns the values of a host or path condition, from its config or else from its short form.
func patternsOf(c *call.Context, sent *api.RuleCondition, name string, config *patterns) patterns {
	switch short := (patterns{Values: sent.Values, RegexValues: sent.RegexValues}); {
	case config == nil && len(short.Values)+len(short.RegexValues) == 0:
		c.Refuse(valuesMissing, *sent.Field, "Values or RegexValues or "+name)
	case config == nil:
		config = &short
	case len(short.Values) > 0:
		c.Refuse(valuesAndConfig, "Values", name, *sent.Field)
	case len(short.RegexValues) > 0:
		c.Refuse(valuesAndConfig, "RegexValues", name, *sent.Field)
	}
	return opt.Value(config).ofOneKind(c, name)
}

// ofOneKind returns p without its empty list.
func (p patterns) ofOneKind(c *call.Context, configName string) patterns {
	switch {
	case len(p.Values) > 0 && len(p.RegexValues) == 0:
		return patterns{Values: p.Values}
	case len(p.Values) == 0 && len(p.RegexValues) > 0:
		return patterns{RegexValues: p.RegexValues}
	}
	c.Refuse(notOneKindOfValue, "'Values' 'RegexValues'", configName)
	return p
}

func newHeaderCondition(c *call.Context, sent *api.RuleCondition, used *usage) *api.HttpHeaderConditionConfig {
	const name = "HttpHeaderConfig"
	config := configOf(c, sent, name, sent.HttpHeaderConfig)
	checkHeaderName(c, opt.Value(config.HttpHeaderName))
	p := patterns{Values: config.Values, RegexValues: slices.Concat(config.RegexValues, sent.RegexValues)}.ofOneKind(c, name)
	p.check(c, headerField, httpguts.ValidHeaderFieldValue, used)
	config.Values, config.RegexValues = p.Values, p.RegexValues
	return &config
}

// usage counts what a rule's conditions take of its quotas.
type usage struct {
	values, wildcards int
	// regexes are parsed only once the quotas have bounded their number.
	regexes []string
}

func (u usage) checkQuotas(c *call.Context) {
	if limit := c.Limit(valuesPerRule); u.values > limit {
		c.Refuse(tooManyValues, limit)
	}
	limit := c.Limit(wildcardsPerRule)
	if limit == wildcardsPerRule.Default {
		limit++ // AWS reports five, and has been seen to take six
	}
	if u.wildcards > limit {
		c.Refuse(tooManyWildcards, limit)
	}
}

// describeCondition gives a host or path condition its short form too.
func describeCondition(condition api.RuleCondition) api.RuleCondition {
	if p := cmp.Or((*patterns)(condition.HostHeaderConfig), (*patterns)(condition.PathPatternConfig)); p != nil {
		condition.Values, condition.RegexValues = p.Values, p.RegexValues
	}
	return condition
}
