package waf

import (
	"errors"
	"fmt"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/wafv2/pcre"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

// fieldStatement evaluates a statement that looks at a part of the request. Where AWS's words can be read in two ways,
// it tries both, and the answer is a guess only if they differ.
func (in *inspection) fieldStatement(s *api.Statement, of statement.Inspection) answer {
	in.dispute = ""
	first := in.testField(s, of)
	if in.dispute == "" || first.doubt != "" {
		return first
	}
	in.otherReading = true
	second := in.testField(s, of)
	in.otherReading = false
	if second.odds == first.odds {
		return first
	}
	return first.guessed(in.dispute)
}

func (in *inspection) testField(s *api.Statement, of statement.Inspection) answer {
	f := in.transformed(in.field(of.Field, of.PreParse), of.Transformations)
	if len(f.values) == 0 {
		return f.settled
	}
	found := in.testValues(s, f.values)
	if f.doubt != "" {
		return found.guessed(f.doubt).or(unknown(f.doubt))
	}
	return found
}

func (in *inspection) testValues(s *api.Statement, values []string) answer {
	switch {
	case s.ByteMatchStatement != nil:
		return in.byteMatch(s.ByteMatchStatement, values)
	case s.SizeConstraintStatement != nil:
		return in.sizeConstraint(s.SizeConstraintStatement, values)
	case s.RegexMatchStatement != nil:
		return in.regex(in.rule.Patterns[s.RegexMatchStatement.RegexString], values)
	case s.RegexPatternSetReferenceStatement != nil:
		return in.regexSet(s.RegexPatternSetReferenceStatement.ARN, values)
	case s.SqliMatchStatement != nil:
		return in.sqlInjection(s.SqliMatchStatement.SensitivityLevel, values)
	default:
		return in.crossSiteScripting(values)
	}
}

// startBytes is what it costs to start a test, as so many more bytes.
const startBytes = 4

// anyValue answers, as one task, whether any value passes a test that takes so many steps for each byte.
func (ev *evaluation) anyValue(values []string, byteSteps int, passes func(string) answer) (result answer) {
	ev.work.startTask()
	for _, value := range values {
		if !ev.work.spend(itemSteps + byteSteps*(len(value)+startBytes)) {
			return result.or(outOfSteps)
		}
		if result = result.or(passes(value)); result.yes() {
			break
		}
	}
	return result
}

func (ev *evaluation) byteMatch(s *api.ByteMatchStatement, values []string) answer {
	var found func(value, search string) bool
	byteSteps := 0
	switch s.PositionalConstraint {
	case api.PositionalConstraintExactly:
		found = sameCase
	case api.PositionalConstraintStartsWith:
		found = strings.HasPrefix
	case api.PositionalConstraintEndsWith:
		found = strings.HasSuffix
	case api.PositionalConstraintContains:
		found, byteSteps = strings.Contains, 1
	case api.PositionalConstraintContainsWord:
		found, byteSteps = containsWord, 3
	default:
		return notInTheAPI(string(s.PositionalConstraint))
	}
	search := string(s.SearchString)
	return ev.anyValue(values, byteSteps, func(value string) answer { return known(found(value, search)) })
}

func containsWord(s, word string) bool {
	isEdge := func(i int) bool {
		return i < 0 || i >= len(s) || !isAlphanumeric(s[i]) && s[i] != '_'
	}
	for i := 0; i+len(word) <= len(s); i++ {
		if isEdge(i-1) && isEdge(i+len(word)) && strings.HasPrefix(s[i:], word) {
			return true
		}
	}
	return false
}

func (ev *evaluation) sizeConstraint(s *api.SizeConstraintStatement, values []string) answer {
	found := ev.anyValue(values, 0, func(value string) answer {
		switch size := int64(len(value)); s.ComparisonOperator {
		case api.ComparisonOperatorEq:
			return known(size == s.Size)
		case api.ComparisonOperatorNe:
			return known(size != s.Size)
		case api.ComparisonOperatorLe:
			return known(size <= s.Size)
		case api.ComparisonOperatorLt:
			return known(size < s.Size)
		case api.ComparisonOperatorGe:
			return known(size >= s.Size)
		case api.ComparisonOperatorGt:
			return known(size > s.Size)
		default:
			return notInTheAPI(string(s.ComparisonOperator))
		}
	})
	if s.FieldToMatch.Body != nil && len(ev.req.Body) > MaxBody && s.Size >= MaxBody {
		return found.guessed("AWS does not say whether the size of an oversize body is that of the part which it inspects")
	}
	return found
}

func (ev *evaluation) regexSet(arn string, values []string) answer {
	set, ok := ev.resources.RegexPatternSet(arn)
	if !ok {
		return missing(arn)
	}
	return some(set, func(p *pcre.Pattern) answer { return ev.regex(p, values) })
}

func (ev *evaluation) regex(p *pcre.Pattern, values []string) (result answer) {
	ev.work.startSearch()
	steps := ev.work.allowance()
	defer func() { ev.work.spent = ev.work.limit - steps }()
	for _, value := range values {
		switch found, err := p.Match(value, &steps); {
		case err == nil && found:
			return known(true)
		case err == nil:
		case errors.Is(err, pcre.ErrEncoding):
			result = result.or(known(found).guessed(pcre.ErrEncoding.Error()))
		case errors.Is(err, pcre.ErrOutOfSteps):
			return result.or(outOfSteps)
		default:
			return unknown(fmt.Sprintf("regular expression %#q: %v", p, err))
		}
	}
	return result
}

func notInTheAPI(value string) answer {
	return unknown(fmt.Sprintf("fakelb does not know the setting %q", value))
}
