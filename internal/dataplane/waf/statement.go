package waf

import (
	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

// outermost evaluates a rule's own statement. Only that can be rate-based, since a rule has one set of counters.
func (in *inspection) outermost() answer {
	switch s := &in.rule.Statement; {
	case in.rule.Flaw != "":
		return flawed(in.rule.Flaw)
	case s.RateBasedStatement != nil:
		return in.rateBased(s.RateBasedStatement)
	default:
		return in.whole(s)
	}
}

// whole evaluates the statement of a rule, or a scope-down statement, which may be absent.
func (in *inspection) whole(s *api.Statement) answer {
	if s == nil {
		return known(true)
	}
	matched := in.statement(s)
	if matched.yes() {
		return matched.guessed(in.noHeader)
	}
	return matched
}

func (in *inspection) statement(s *api.Statement) answer {
	switch {
	case s.AndStatement != nil:
		return in.combine(s.AndStatement.Statements, known(true), answer.and)
	case s.OrStatement != nil:
		return in.combine(s.OrStatement.Statements, known(false), answer.or)
	case s.NotStatement != nil:
		in.negations++
		inner := in.statement(&s.NotStatement.Statement)
		in.negations--
		return inner.not()
	case s.IPSetReferenceStatement != nil:
		return in.ipSetMatch(s.IPSetReferenceStatement)
	case s.GeoMatchStatement != nil:
		return in.geoMatch(s.GeoMatchStatement)
	case s.AsnMatchStatement != nil:
		return in.asnMatch(s.AsnMatchStatement)
	case in.moot:
		return answer{}
	case s.LabelMatchStatement != nil:
		return in.labelMatch(s.LabelMatchStatement)
	}
	if of, ok := statement.InspectionOf(s); ok {
		return in.fieldStatement(s, of)
	}
	return flawed("a statement that cannot stand where it does")
}

// combine goes on once the result is settled, since a geo statement adds labels whatever the others answer.
// It spends no more work on fields, though.
func (in *inspection) combine(statements []api.Statement, neutral answer, op func(a, b answer) answer) answer {
	result, moot := neutral, in.moot
	for i := range statements {
		result = op(result, in.statement(&statements[i]))
		in.moot = moot || result == neutral.not()
	}
	in.moot = moot
	return result
}
