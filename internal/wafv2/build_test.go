package wafv2_test

import (
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"
)

// Short ways to write the SDK's rules.

type (
	statement = types.Statement
	field     = types.FieldToMatch
)

const (
	commonRules = "AWSManagedRulesCommonRuleSet"
	botControl  = "AWSManagedRulesBotControlRuleSet"
)

var (
	uriPath      = field{UriPath: &types.UriPath{}}
	queryString  = field{QueryString: &types.QueryString{}}
	allArguments = field{AllQueryArguments: &types.AllQueryArguments{}}
	jsonBody     = field{JsonBody: &types.JsonBody{MatchPattern: &types.JsonMatchPattern{All: &types.All{}}, MatchScope: "VALUE"}}
	ja3          = field{JA3Fingerprint: &types.JA3Fingerprint{FallbackBehavior: "MATCH"}}
	ja4          = field{JA4Fingerprint: &types.JA4Fingerprint{FallbackBehavior: "MATCH"}}
)

func header(name string) field { return field{SingleHeader: &types.SingleHeader{Name: &name}} }

func argument(name string) field {
	return field{SingleQueryArgument: &types.SingleQueryArgument{Name: &name}}
}

func metric(name string) *types.VisibilityConfig { return &types.VisibilityConfig{MetricName: &name} }

func allowByDefault() *types.DefaultAction { return &types.DefaultAction{Allow: &types.AllowAction{}} }

// rulesOf gives each statement a rule, r0 and on, which blocks unless it refers to a group.
func rulesOf(statements ...statement) []types.Rule {
	return times(len(statements), func(i int) types.Rule {
		s, name := statements[i], "r"+strconv.Itoa(i)
		r := types.Rule{Name: &name, Priority: int32(i), Statement: &s, VisibilityConfig: metric(name)}
		if s.ManagedRuleGroupStatement != nil || s.RuleGroupReferenceStatement != nil {
			r.OverrideAction = &types.OverrideAction{None: &types.NoneAction{}}
		} else {
			r.Action = &types.RuleAction{Block: &types.BlockAction{}}
		}
		return r
	})
}

// ruleWith returns a list of one rule, after a change to it.
func ruleWith(s statement, change func(*types.Rule)) []types.Rule {
	rules := rulesOf(s)
	change(&rules[0])
	return rules
}

func acting(s statement, action types.RuleAction) []types.Rule {
	return ruleWith(s, func(r *types.Rule) { r.Action = &action })
}

func labelled(s statement, labels ...string) []types.Rule {
	return ruleWith(s, func(r *types.Rule) {
		r.RuleLabels = times(len(labels), func(i int) types.Label { return types.Label{Name: &labels[i]} })
	})
}

func headers(names ...string) []types.CustomHTTPHeader {
	return times(len(names), func(i int) types.CustomHTTPHeader { return types.CustomHTTPHeader{Name: &names[i], Value: new("v")} })
}

func inserting(names ...string) types.RuleAction {
	return types.RuleAction{Count: &types.CountAction{CustomRequestHandling: &types.CustomRequestHandling{InsertHeaders: headers(names...)}}}
}

func responding(names ...string) types.RuleAction {
	response := &types.CustomResponse{ResponseCode: new(int32(429)), ResponseHeaders: headers(names...)}
	return types.RuleAction{Block: &types.BlockAction{CustomResponse: response}}
}

func blockWithBody(key string) *types.BlockAction {
	return &types.BlockAction{CustomResponse: &types.CustomResponse{ResponseCode: new(int32(403)), CustomResponseBodyKey: &key}}
}

func immunity(seconds int64) *types.ImmunityTimeProperty {
	return &types.ImmunityTimeProperty{ImmunityTime: &seconds}
}

func regexes(patterns ...string) []types.Regex {
	return times(len(patterns), func(i int) types.Regex { return types.Regex{RegexString: &patterns[i]} })
}

// transforms gives NONE for no kinds, since a statement must have a transformation.
func transforms(kinds ...types.TextTransformationType) []types.TextTransformation {
	if len(kinds) == 0 {
		return transforms("NONE")
	}
	return times(len(kinds), func(i int) types.TextTransformation {
		return types.TextTransformation{Priority: int32(i), Type: kinds[i]}
	})
}

func geo() statement {
	return statement{GeoMatchStatement: &types.GeoMatchStatement{CountryCodes: []types.CountryCode{"US", "CA"}}}
}

func and(all ...statement) statement {
	return statement{AndStatement: &types.AndStatement{Statements: all}}
}

func or(some ...statement) statement {
	return statement{OrStatement: &types.OrStatement{Statements: some}}
}

func not(s statement) statement { return statement{NotStatement: &types.NotStatement{Statement: &s}} }

func hasLabel(scope types.LabelMatchScope, key string) statement {
	return statement{LabelMatchStatement: &types.LabelMatchStatement{Scope: scope, Key: &key}}
}

func byteMatch(f field, position types.PositionalConstraint, text string, by ...types.TextTransformationType) statement {
	return statement{ByteMatchStatement: &types.ByteMatchStatement{
		FieldToMatch: &f, PositionalConstraint: position, SearchString: []byte(text), TextTransformations: transforms(by...),
	}}
}

func contains(f field, by ...types.TextTransformationType) statement {
	return byteMatch(f, "CONTAINS", "x", by...)
}

func preParsed(f field, kinds ...types.PreParseTextTransformationType) statement {
	s := contains(f)
	s.ByteMatchStatement.PreParseTextTransformations = times(len(kinds), func(i int) types.PreParseTextTransformation {
		return types.PreParseTextTransformation{Priority: int32(i), Type: kinds[i]}
	})
	return s
}

func regexMatch(f field, pattern string) statement {
	return statement{
		RegexMatchStatement: &types.RegexMatchStatement{FieldToMatch: &f, RegexString: &pattern, TextTransformations: transforms()},
	}
}

func larger(f field) statement {
	return statement{SizeConstraintStatement: &types.SizeConstraintStatement{
		FieldToMatch: &f, ComparisonOperator: "GT", Size: 8192, TextTransformations: transforms(),
	}}
}

func sqli(f field, level types.SensitivityLevel) statement {
	return statement{
		SqliMatchStatement: &types.SqliMatchStatement{FieldToMatch: &f, SensitivityLevel: level, TextTransformations: transforms()},
	}
}

func xss(f field, by ...types.TextTransformationType) statement {
	return statement{XssMatchStatement: &types.XssMatchStatement{FieldToMatch: &f, TextTransformations: transforms(by...)}}
}

func inIPSet(arn *string) statement {
	return statement{IPSetReferenceStatement: &types.IPSetReferenceStatement{ARN: arn}}
}

func inRegexSet(f field, arn *string) statement {
	return statement{RegexPatternSetReferenceStatement: &types.RegexPatternSetReferenceStatement{
		FieldToMatch: &f, ARN: arn, TextTransformations: transforms(),
	}}
}

func ownGroup(arn *string, overrides ...types.RuleActionOverride) statement {
	return statement{RuleGroupReferenceStatement: &types.RuleGroupReferenceStatement{ARN: arn, RuleActionOverrides: overrides}}
}

func counted(ruleName string) types.RuleActionOverride {
	return types.RuleActionOverride{Name: &ruleName, ActionToUse: &types.RuleAction{Count: &types.CountAction{}}}
}

func managed(name string, configs ...types.ManagedRuleGroupConfig) statement {
	return statement{ManagedRuleGroupStatement: &types.ManagedRuleGroupStatement{
		VendorName: new("AWS"), Name: &name, ManagedRuleGroupConfigs: configs,
	}}
}

func overriding(overrides ...types.RuleActionOverride) statement {
	s := managed(commonRules)
	s.ManagedRuleGroupStatement.RuleActionOverrides = overrides
	return s
}

func bots(level types.InspectionLevel) statement {
	return managed(botControl, types.ManagedRuleGroupConfig{
		AWSManagedRulesBotControlRuleSet: &types.AWSManagedRulesBotControlRuleSet{InspectionLevel: level},
	})
}

func takeover(inspection *types.ResponseInspection) statement {
	return managed("AWSManagedRulesATPRuleSet", types.ManagedRuleGroupConfig{
		AWSManagedRulesATPRuleSet: &types.AWSManagedRulesATPRuleSet{LoginPath: new("/login"), ResponseInspection: inspection},
	})
}

func antiDDoS(usage types.UsageOfAction, exempt ...string) statement {
	challenge := &types.ClientSideAction{UsageOfAction: usage, ExemptUriRegularExpressions: regexes(exempt...)}
	return managed("AWSManagedRulesAntiDDoSRuleSet", types.ManagedRuleGroupConfig{
		AWSManagedRulesAntiDDoSRuleSet: &types.AWSManagedRulesAntiDDoSRuleSet{
			ClientSideActionConfig: &types.ClientSideActionConfig{Challenge: challenge},
		},
	})
}

type customKey = types.RateBasedStatementCustomKey

var (
	ipKey     = customKey{IP: &types.RateLimitIP{}}
	methodKey = customKey{HTTPMethod: &types.RateLimitHTTPMethod{}}
)

func rate(by types.RateBasedStatementAggregateKeyType, keys ...customKey) statement {
	return statement{RateBasedStatement: &types.RateBasedStatement{Limit: new(int64(100)), AggregateKeyType: by, CustomKeys: keys}}
}

// scopedDown narrows a rate-based statement or a managed group.
func scopedDown(s, to statement) statement {
	if s.RateBasedStatement != nil {
		s.RateBasedStatement.ScopeDownStatement = &to
	} else {
		s.ManagedRuleGroupStatement.ScopeDownStatement = &to
	}
	return s
}

// changed returns s after a change to it.
func changed(s statement, change func(statement)) statement {
	change(s)
	return s
}
