package wafv2

import (
	"regexp"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

const maxSearchString = 200

var (
	transformationsInStatement = Rules.AddQuota("wafv2-transformations-in-statement", 10)

	oneField       = Rules.Add(invalid("wafv2.field.one-kind", rule.Observed, notOneToken, "FIELD_TO_MATCH", "FieldToMatch"))
	oneJSONPattern = Rules.Add(invalid("wafv2.field.one-json-pattern", rule.Documented, notOneToken, "JSON_MATCH_PATTERN",
		"JsonMatchPattern"))
	oneHeaderPattern = Rules.Add(invalid("wafv2.field.one-header-pattern", rule.Documented, notOneToken,
		"HEADER_MATCH_PATTERN", "HeaderMatchPattern"))
	oneCookiePattern = Rules.Add(invalid("wafv2.field.one-cookie-pattern", rule.Documented, notOneToken,
		"COOKIE_MATCH_PATTERN", "CookieMatchPattern"))
	sharedPatternKey  = Rules.Add(invalid("wafv2.field.duplicate-key", rule.Unverified, duplicated, "FIELD_TO_MATCH", "%s"))
	fingerprintAttack = Rules.Add(invalid("wafv2.field.fingerprint-statement", rule.Documented, unsupported, "FIELD_TO_MATCH", "FieldToMatch"))

	transformationPriority = Rules.Add(invalid("wafv2.transformation.duplicate-priority", rule.Documented, duplicatePriority,
		"TEXT_TRANSFORMATION", "%d"))
	preParseField = Rules.Add(invalid("wafv2.transformation.pre-parse-field", rule.Documented,
		"PreParseTextTransformations is only supported for SingleQueryArgument and AllQueryArguments field to match types.",
		"PRE_PARSE_TEXT_TRANSFORMATION", "PreParseTextTransformation"))

	longSearchString = Rules.Add(invalid("wafv2.byte-match.length", rule.Documented, unsupported, "BYTE_MATCH_STATEMENT", "SearchString"))
	notAWord         = Rules.Add(invalid("wafv2.byte-match.word", rule.Documented, badFormat, "BYTE_MATCH_STATEMENT", "SearchString"))
	inexactPrint     = Rules.Add(invalid("wafv2.byte-match.fingerprint", rule.Documented, unsupported, "BYTE_MATCH_STATEMENT", "%s"))
)

var word = regexp.MustCompile(`^\w*$`)

// checkInspection checks a statement that has a FieldToMatch, and lets any other pass.
func checkInspection(c *call.Context, s *api.Statement) {
	in, ok := statement.InspectionOf(s)
	if !ok {
		return
	}
	checkField(c, in.Field)
	checkTransformations(c, in.Transformations)
	if len(in.PreParse) > 0 && in.Field.SingleQueryArgument == nil && in.Field.AllQueryArguments == nil {
		c.Refuse(preParseField)
	}
	checkDistinct(c, transformationPriority, in.PreParse, func(t api.PreParseTextTransformation) int32 { return t.Priority })
	checkQuota(c, transformationsInStatement, len(in.PreParse))

	switch {
	case s.ByteMatchStatement != nil:
		checkByteMatch(c, s.ByteMatchStatement)
	case s.RegexMatchStatement != nil:
		checkRegex(c, s.RegexMatchStatement.RegexString)
	case (s.SqliMatchStatement != nil || s.XssMatchStatement != nil) && isFingerprint(in.Field):
		c.Refuse(fingerprintAttack)
	}
}

func checkField(c *call.Context, f *api.FieldToMatch) {
	checkOne(c, oneField, f)
	switch {
	case f.JsonBody != nil:
		checkOne(c, oneJSONPattern, &f.JsonBody.MatchPattern)
	case f.Headers != nil:
		pattern := &f.Headers.MatchPattern
		checkOne(c, oneHeaderPattern, pattern)
		checkDistinct(c, sharedPatternKey, slices.Concat(pattern.IncludedHeaders, pattern.ExcludedHeaders), itself)
	case f.Cookies != nil:
		pattern := &f.Cookies.MatchPattern
		checkOne(c, oneCookiePattern, pattern)
		checkDistinct(c, sharedPatternKey, slices.Concat(pattern.IncludedCookies, pattern.ExcludedCookies), itself)
	}
}

func checkTransformations(c *call.Context, transformations []api.TextTransformation) {
	checkDistinct(c, transformationPriority, transformations, func(t api.TextTransformation) int32 { return t.Priority })
	checkQuota(c, transformationsInStatement, len(transformations))
}

func checkByteMatch(c *call.Context, m *api.ByteMatchStatement) {
	if len(m.SearchString) > maxSearchString {
		c.Refuse(longSearchString)
	}
	if m.PositionalConstraint == api.PositionalConstraintContainsWord && !word.Match(m.SearchString) {
		c.Refuse(notAWord)
	}
	if m.PositionalConstraint != api.PositionalConstraintExactly && isFingerprint(&m.FieldToMatch) {
		c.Refuse(inexactPrint, m.PositionalConstraint)
	}
}

func isFingerprint(f *api.FieldToMatch) bool {
	return f.JA3Fingerprint != nil || f.JA4Fingerprint != nil
}
