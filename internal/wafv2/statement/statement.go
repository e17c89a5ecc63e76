// Package statement reads the statement trees of WAF rules: it walks, normalises and prices them.
//
// Every function takes time in proportion to the size of the trees, and copes with trees that WAF would refuse.
package statement

import (
	"cmp"
	"iter"
	"reflect"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

const defaultEvaluationWindow int64 = 300

// Of yields a rule's statement and then each one within it, at any depth.
func Of(r *api.Rule) iter.Seq[*api.Statement] {
	return func(yield func(*api.Statement) bool) { walk(&r.Statement, yield) }
}

// All yields every statement of the rules, at any depth.
func All(rules []api.Rule) iter.Seq[*api.Statement] {
	return func(yield func(*api.Statement) bool) {
		for i := range rules {
			if !walk(&rules[i].Statement, yield) {
				return
			}
		}
	}
}

func walk(s *api.Statement, yield func(*api.Statement) bool) bool {
	return s == nil || yield(s) &&
		(s.AndStatement == nil || walkEach(s.AndStatement.Statements, yield)) &&
		(s.OrStatement == nil || walkEach(s.OrStatement.Statements, yield)) &&
		(s.NotStatement == nil || walk(&s.NotStatement.Statement, yield)) &&
		(s.RateBasedStatement == nil || walk(s.RateBasedStatement.ScopeDownStatement, yield)) &&
		(s.ManagedRuleGroupStatement == nil || walk(s.ManagedRuleGroupStatement.ScopeDownStatement, yield))
}

func walkEach(statements []api.Statement, yield func(*api.Statement) bool) bool {
	for i := range statements {
		if !walk(&statements[i], yield) {
			return false
		}
	}
	return true
}

// Inspection is what the statements that look at a part of the request have in common.
type Inspection struct {
	Field           *api.FieldToMatch
	Transformations []api.TextTransformation
	PreParse        []api.PreParseTextTransformation
}

// InspectionOf returns what s looks at, unless it is a statement that has no FieldToMatch.
func InspectionOf(s *api.Statement) (Inspection, bool) {
	if m := s.ByteMatchStatement; m != nil {
		return Inspection{&m.FieldToMatch, m.TextTransformations, m.PreParseTextTransformations}, true
	}
	if m := s.RegexMatchStatement; m != nil {
		return Inspection{&m.FieldToMatch, m.TextTransformations, m.PreParseTextTransformations}, true
	}
	if m := s.RegexPatternSetReferenceStatement; m != nil {
		return Inspection{&m.FieldToMatch, m.TextTransformations, m.PreParseTextTransformations}, true
	}
	if m := s.SizeConstraintStatement; m != nil {
		return Inspection{&m.FieldToMatch, m.TextTransformations, m.PreParseTextTransformations}, true
	}
	if m := s.SqliMatchStatement; m != nil {
		return Inspection{&m.FieldToMatch, m.TextTransformations, m.PreParseTextTransformations}, true
	}
	if m := s.XssMatchStatement; m != nil {
		return Inspection{&m.FieldToMatch, m.TextTransformations, m.PreParseTextTransformations}, true
	}
	return Inspection{}, false
}

// References returns the ARN in each statement that refers to an IP set, a regex pattern set or a rule group.
func References(rules []api.Rule) []string {
	var arns []string
	for s := range All(rules) {
		switch {
		case s.IPSetReferenceStatement != nil:
			arns = append(arns, s.IPSetReferenceStatement.ARN)
		case s.RegexPatternSetReferenceStatement != nil:
			arns = append(arns, s.RegexPatternSetReferenceStatement.ARN)
		case s.RuleGroupReferenceStatement != nil:
			arns = append(arns, s.RuleGroupReferenceStatement.ARN)
		}
	}
	return arns
}

// OfFirewallManager returns the rules that Firewall Manager's groups amount to.
func OfFirewallManager(groups []api.FirewallManagerRuleGroup) (rules []api.Rule) {
	for _, g := range groups {
		rules = append(rules, api.Rule{
			Name: g.Name, Priority: g.Priority, OverrideAction: &g.OverrideAction, VisibilityConfig: g.VisibilityConfig,
			Statement: api.Statement{
				ManagedRuleGroupStatement:   g.FirewallManagerStatement.ManagedRuleGroupStatement,
				RuleGroupReferenceStatement: g.FirewallManagerStatement.RuleGroupReferenceStatement,
			},
		})
	}
	return rules
}

// InsertedHeaders returns those that an action adds to a request.
func InsertedHeaders(a api.RuleAction) []api.CustomHTTPHeader {
	return opt.Value(cmp.Or(
		opt.Value(a.Allow).CustomRequestHandling, opt.Value(a.Count).CustomRequestHandling,
		opt.Value(a.Captcha).CustomRequestHandling, opt.Value(a.Challenge).CustomRequestHandling,
	)).InsertHeaders
}

// Normalize makes, in place, the few changes that WAF makes to the rules that it is sent.
func Normalize(rules []api.Rule) {
	slices.SortStableFunc(rules, byPriority)
	for s := range All(rules) {
		if inspection, ok := InspectionOf(s); ok {
			NormalizeField(inspection.Field)
		}
		if rate := s.RateBasedStatement; rate != nil && rate.EvaluationWindowSec == nil {
			rate.EvaluationWindowSec = new(defaultEvaluationWindow)
		}
	}
}

func byPriority(a, b api.Rule) int { return cmp.Compare(a.Priority, b.Priority) }

// NormalizeField puts the name of a header or a query argument in lower case, in place.
func NormalizeField(f *api.FieldToMatch) {
	if f.SingleHeader != nil {
		f.SingleHeader.Name = strings.ToLower(f.SingleHeader.Name)
	}
	if f.SingleQueryArgument != nil {
		f.SingleQueryArgument.Name = strings.ToLower(f.SingleQueryArgument.Name)
	}
}

// Members tells which members of a union are present: the name of the first, and how many there are.
// The model has no unions, only structures such as Statement and FieldToMatch whose members are all optional.
func Members[Union any](u *Union) (first string, count int) {
	return members(reflect.ValueOf(u).Elem())
}

func members(v reflect.Value) (first string, count int) {
	for i := range v.NumField() {
		if v.Field(i).IsZero() {
			continue
		}
		if count++; count == 1 {
			first = v.Type().Field(i).Name
		}
	}
	return first, count
}
