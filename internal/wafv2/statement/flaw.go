package statement

import (
	"reflect"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

// flawOf says what leaves a rule without a clear meaning. WAF refuses all such rules, so only a disabled check or
// an edited export lets one in.
func flawOf(r *api.Rule) string {
	group := opt.Value(r.Statement.RuleGroupReferenceStatement)
	managed := opt.Value(r.Statement.ManagedRuleGroupStatement)
	isGroup := r.Statement.RuleGroupReferenceStatement != nil || r.Statement.ManagedRuleGroupStatement != nil
	unclear := func(o api.RuleActionOverride) bool { return !isOne(&o.ActionToUse) }
	switch {
	case isGroup && (r.Action != nil || !isOne(r.OverrideAction)), !isGroup && (r.OverrideAction != nil || !isOne(r.Action)):
		return "not exactly one action of the kind that its statement takes"
	case slices.ContainsFunc(group.RuleActionOverrides, unclear), slices.ContainsFunc(managed.RuleActionOverrides, unclear):
		return "an override without exactly one action"
	}
	for s := range Of(r) {
		if flaw := flawOfStatement(s); flaw != "" {
			return flaw
		}
	}
	return ""
}

func flawOfStatement(s *api.Statement) string {
	switch in, inspects := InspectionOf(s); {
	case !isOne(s):
		return "a statement that is not of exactly one kind"
	case s.AndStatement != nil && len(s.AndStatement.Statements) == 0, s.OrStatement != nil && len(s.OrStatement.Statements) == 0:
		return "an And or an Or of nothing"
	case s.RateBasedStatement != nil:
		return flawOfRate(s.RateBasedStatement)
	case inspects:
		return in.flaw()
	default:
		return ""
	}
}

func (in Inspection) flaw() string {
	f, priorities, preParsePriorities := in.Field, map[int32]bool{}, map[int32]bool{}
	for _, t := range in.Transformations {
		priorities[t.Priority] = true
	}
	for _, t := range in.PreParse {
		preParsePriorities[t.Priority] = true
	}
	switch {
	case !isOne(f):
		return "a statement without exactly one field"
	case f.JsonBody != nil && !isOne(&f.JsonBody.MatchPattern), f.Headers != nil && !isOne(&f.Headers.MatchPattern),
		f.Cookies != nil && !isOne(&f.Cookies.MatchPattern):
		return "a match pattern that is not of exactly one kind"
	case len(priorities) < len(in.Transformations), len(preParsePriorities) < len(in.PreParse):
		return "transformations of the same priority"
	case len(in.PreParse) > 0 && f.SingleQueryArgument == nil && f.AllQueryArguments == nil:
		return "pre-parse transformations of a field that is not parsed"
	default:
		return ""
	}
}

func flawOfRate(s *api.RateBasedStatement) string {
	forwarded := s.AggregateKeyType == api.RateBasedStatementAggregateKeyTypeForwardedIp
	for _, key := range s.CustomKeys {
		if !isOne(&key) {
			return "a custom key that is not of exactly one kind"
		}
		forwarded = forwarded || key.ForwardedIP != nil
	}
	switch custom := s.AggregateKeyType == api.RateBasedStatementAggregateKeyTypeCustomKeys; {
	case custom != (len(s.CustomKeys) > 0):
		return "custom keys that do not go with its type of key"
	case forwarded && s.ForwardedIPConfig == nil:
		return "a forwarded address for a key, but no header for it"
	default:
		return ""
	}
}

// isOne reports whether a pointer leads to a union with exactly one member.
func isOne(union any) bool {
	v := reflect.ValueOf(union)
	if v.IsNil() {
		return false
	}
	_, count := members(v.Elem())
	return count == 1
}
