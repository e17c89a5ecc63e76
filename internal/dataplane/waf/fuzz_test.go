package waf_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"testing"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
)

// FuzzEvaluate sends any request through any statement, and through the statement's negation.
func FuzzEvaluate(f *testing.F) {
	for _, statement := range []string{
		and(always, or(maybe, hasLabel("NAMESPACE", "a:"))),
		is(`{"JsonBody":{"MatchScope":"ALL","MatchPattern":{"IncludedPaths":["/a/0"]}}}`, "b"),
		byteMatch(`{"Cookies":{"MatchScope":"ALL","MatchPattern":{"All":{}}}}`, "CONTAINS_WORD", "b"),
		`{"SqliMatchStatement":{"FieldToMatch":{"AllQueryArguments":{}}}}`,
		`{"XssMatchStatement":{"FieldToMatch":{"Body":{}}}}`,
		`{"RegexMatchStatement":{"FieldToMatch":{"UriPath":{}},"RegexString":"^/[a-z]+\\d{2}"}}`,
		`{"IPSetReferenceStatement":{"ARN":"office","IPSetForwardedIPConfig":{"HeaderName":"xff","Position":"ANY"}}}`,
		oneAMinute("CUSTOM_KEYS", `"CustomKeys":[{"Cookie":{"Name":"a"}},{"IP":{}}]`),
	} {
		f.Add(statement, "/a?b=1' or 1=1", "Cookie: a=b; c", `{"a":["b",{"c":"<script>"}]}`)
	}
	managed := inOrder(f,
		rule("m", managedGroup("CommonRuleSet"), countOnly), rule("s", managedGroup("SQLiRuleSet"), countOnly))
	f.Fuzz(func(t *testing.T, statement, target, header, content string) {
		var s api.Statement
		if json.Unmarshal([]byte(statement), &s) != nil {
			return
		}
		w, r := newWorld(t), with(get(target, header), func(r *waf.Request) { r.Body = []byte(content) })
		judge := func(s api.Statement) string {
			acl := newWorld(t, rule("r", always, block)).acl
			acl.Rules[0].Statement = s
			return summary(waf.Evaluate(acl, w, r, w.Peek()))
		}
		negate := func(s api.Statement) api.Statement {
			return api.Statement{NotStatement: &api.NotStatement{Statement: s}}
		}
		opposites := map[string][]string{yes: {no}, no: {yes}, guessed: {unknown}, unknown: {unknown, guessed}}
		if once, twice := judge(negate(s)), judge(negate(negate(s))); !slices.Contains(opposites[once], twice) {
			t.Errorf("the negation of %q is %q", once, twice)
		}

		w.acl.Rules = append([]api.Rule{{Name: "r", Statement: s, Action: &api.RuleAction{Count: &api.CountAction{}}}}, managed...)
		if v := w.send(r); (v.Response == nil) != (v.Action == waf.Allow) {
			t.Errorf("%s comes with the response %+v", v.Action, v.Response)
		}
	})
}

// FuzzTransformations checks that none panics or grows a value beyond reason, and that the decoders undo encoders.
func FuzzTransformations(f *testing.F) {
	for _, c := range transformCases {
		f.Add(c.in)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if value == "" || len(value) > waf.MaxBody/6 {
			return
		}
		check := func(statement, content string) {
			if v := newWorld(t, rule("r", statement, block)).send(post(content)); v.Action != waf.Block {
				t.Errorf("%q does not match %s", content, statement)
			}
		}
		for _, kind := range api.TextTransformationType("").Values() {
			check(fmt.Sprintf(`{"SizeConstraintStatement":{"FieldToMatch":%s,"ComparisonOperator":"LE","Size":%d,%s}}`,
				body, max(32, 3*len(value)), steps("TextTransformations", kind)), value)
		}
		each := func(format string) string {
			var b []byte
			for _, c := range []byte(value) {
				b = fmt.Appendf(b, format, c)
			}
			return string(b)
		}
		for kind, encoded := range map[string]string{
			"URL_DECODE": url.QueryEscape(value), "URL_DECODE_UNI": each("%%u%04x"), "HEX_DECODE": each("%02x"),
			"JS_DECODE": each(`\%03o`), "ESCAPE_SEQ_DECODE": each(`\x%02x`), "CSS_DECODE": each(`\%x `),
			"HTML_ENTITY_DECODE": each("&#%d;"),
		} {
			check(is(body, value, steps("TextTransformations", kind)), encoded)
		}
	})
}
