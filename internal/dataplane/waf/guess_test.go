package waf_test

import (
	"strings"
	"testing"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
)

func TestAGuessIsActedOnAndNamed(t *testing.T) {
	const (
		strictJSON = `{"JsonBody":{"MatchScope":"ALL","MatchPattern":{"All":{}},"InvalidFallbackBehavior":"MATCH"}}`
		forwarded  = `{"IPSetReferenceStatement":{"ARN":"office","IPSetForwardedIPConfig":` +
			`{"HeaderName":"xff","Position":"FIRST","FallbackBehavior":"NO_MATCH"}}}`
	)
	spaced := is(body, "a b", transforming("URL_DECODE"))
	low, high := inspecting("SqliMatch", body), inspecting("SqliMatch", body, `"SensitivityLevel":"HIGH"`)
	larger := func(size string) string {
		return inspecting("SizeConstraint", body, `"ComparisonOperator":"GT","Size":`+size)
	}
	oversize := post(strings.Repeat("x", waf.MaxBody+1))
	checkStatements(t, []statementCase{
		{"a plus that decides", spaced, post("a+b"), guessed},
		{"one that does not", spaced, post("a+c"), no},
		{"nor for a match", byteMatch(body, "CONTAINS", "b", transforming("URL_DECODE")), post("a+b"), yes},
		{"a plus before splitting", is(`{"AllQueryArguments":{}}`, "a b", steps("PreParseTextTransformations", "URL_DECODE")),
			get("/?q=a+b"), guessed},
		{"not a guess", not(spaced), post("a+b"), unknown},
		{"a guess and no", and(spaced, never), post("a+b"), no},
		{"a guess and unknown", and(spaced, maybe), post("a+b"), unknown},
		{"a guess or yes", or(spaced, always), post("a+b"), yes},

		{"a byte that is not UTF-8", regexIn(body, `\xff`), post("a\xff"), yes},
		{"bytes or characters", regexIn(body, `^.$`), post("é"), guessed},
		{"either way", regexIn(body, `^.+$`), post("é"), yes},

		{"SQL that libinjection misses", low, post(`{"a":"b c d e f g","q":"1 UNION SELECT password"}`), unknown},
		{"not such SQL", not(low), post(`{"a":"b c d e f g","q":"1 UNION SELECT password"}`), guessed},
		{"a quote at high sensitivity", high, post("O'Brien"), unknown},
		{"plain words at high sensitivity", high, post("name=Ann Lee"), no},
		{"an attack at high sensitivity", high, post("1' OR '1'='1"), yes},
		{"markup that libinjection lets pass", inspecting("XssMatch", body), post("<b>bold</b>"), unknown},

		{"the size of an oversize body", larger("8192"), oversize, unknown},
		{"a size that it surely has", larger("100"), oversize, yes},
		{"a comma too many", is(strictJSON, "z"), post(`[1,]`), unknown},
		{"a colon in a list", is(strictJSON, "z"), post(`[1:2]`), unknown},
		{"JSON that is not UTF-8", is(allJSON, "\xff\n"), post("[\"\xff\\n\"]"), guessed},

		{"a forwarded address with a port", forwarded, get("/", "XFF: 192.0.2.1:4711"), unknown},
		{"a match beside a missing header", or(always, forwarded), get("/"), guessed},
	})
}

func TestAGuessSpreads(t *testing.T) {
	spaced, r := is(body, "a b", transforming("URL_DECODE")), post("a+b")
	w := newWorld(t, rule("a", spaced, count, labelled("seen")), rule("r", hasLabel("LABEL", "seen"), block))
	equal(t, "through a label", summary(w.send(r)), "BLOCK a:COUNT r:BLOCK a? r?")

	w = newWorld(t, rule("r", oneAMinute("IP", `"ScopeDownStatement":`+spaced), block))
	equal(t, "through a rate", []string{summary(w.send(r)), summary(w.send(r)), summary(w.send(post("a b")))}, []string{no, guessed, guessed})

	w = newWorld(t, rule("m", managedGroup("CommonRuleSet", `"Version":"Version_1.0"`), asItIs))
	equal(t, "from an old version", summary(w.send(get("/"))), "BLOCK m/NoUserAgent_HEADER:BLOCK m/NoUserAgent_HEADER?")
}

func TestWhatAWSWouldRefuseIsNotEvaluated(t *testing.T) {
	r := from("192.0.2.1")
	checkStatements(t, []statementCase{
		{"two kinds", `{"NotStatement":{"Statement":` + never + `},"LabelMatchStatement":{"Key":"a"}}`, r, unknown},
		{"an And of nothing", and(), r, unknown},
		{"two fields", is(`{"Method":{},"UriPath":{}}`, "/"), r, unknown},
		{"no match pattern", is(`{"Headers":{"MatchScope":"ALL"}}`, "a"), r, unknown},
		{"transformations in no order", is(uriPath, "/", `"TextTransformations":[{"Type":"MD5"},{"Type":"LOWERCASE"}]`), r, unknown},
		{"a new transformation", is(uriPath, "/", transforming("ROT13")), r, unknown},
		{"a new pre-parse one", is(`{"AllQueryArguments":{}}`, "a", steps("PreParseTextTransformations", "ROT13")), r, unknown},
		{"a new position", byteMatch(uriPath, "NEAR", "/"), r, unknown},
		{"a new comparison", inspecting("SizeConstraint", uriPath, `"ComparisonOperator":"ABOUT"`), r, unknown},
		{"no custom keys", oneAMinute("CUSTOM_KEYS"), r, unknown},
		{"no forwarded header", oneAMinute("FORWARDED_IP"), r, unknown},
		{"an address without a mask", `{"IPSetReferenceStatement":{"ARN":"typo"}}`, r, unknown},
		{"a hit beside it", `{"IPSetReferenceStatement":{"ARN":"typo"}}`, from("198.51.100.7"), yes},
	})
	for want, rules := range map[string][]string{
		"ALLOW none?":      {rule("none", always, `"Action":{}`)},
		"ALLOW both?":      {rule("both", always, `"Action":{"Allow":{},"Block":{}}`)},
		"ALLOW g?":         {rule("g", useGroup(), count)},
		"ALLOW a:ALLOW a?": {rule("a", always, allow, `"Priority":1`), rule("b", always, block, `"Priority":1`)},
	} {
		equal(t, "verdict", summary(newWorld(t, rules...).withGroup(t, rule("r", always, block)).send(r)), want)
	}
}

func TestSettingsThatAreNotEvaluated(t *testing.T) {
	w := newWorld(t)
	w.acl.DDoSProtectionConfig = &api.OnSourceDDoSProtectionConfig{ALBLowReputationMode: api.LowReputationModeAlwaysOn}
	w.acl.DefaultAction = api.DefaultAction{}
	equal(t, "verdict", summary(w.send(get("/"))), "ALLOW OnSourceDDoSProtectionConfig? Default_Action?")
}
