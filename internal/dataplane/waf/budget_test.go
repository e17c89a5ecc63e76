package waf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/dataplane/waf"
	"github.com/fakelb/fakelb/internal/wafv2/pcre"
)

// costly takes tens of millions of steps to miss pairs.
const costly = `(ab|ba){999}(ab|ba){999}(ab|ba){999}(ab|ba){999}(ab|ba){999}c`

var pairs = strings.Repeat("ab", waf.MaxBody/2-1) + "c"

var usualPatterns = []string{
	`(?i)(union|select|insert|update|delete|drop|alter|exec)\s+.*\s+(from|into|table)\s+users`,
	`(?i)<script[^>]*>[\s\S]*?</script>`,
	`(?i)\b(curl|wget|python-requests|scrapy|nikto|sqlmap|nmap|masscan|zgrab|httpclient|libwww|java)/\d`,
	`[a-zA-Z0-9._%+-]+@(mailinator|guerrillamail|tempmail)\.[a-z]{2,6}`,
	`\b(?:\d[ -]?){13,16}\b`,
	`(\.\./|\.\.\\|%2e%2e%2f){2,}`,
	`(?i)\.(php|asp|aspx|jsp|cgi|env|git|bak|sql)(\?|$)`,
	`^(?:[a-z0-9_]+=[^&]*&)*debug=true`,
	`(?i)\$\{(jndi|env|sys|lower|upper):[^}]{0,200}\}`,
	`[A-Za-z0-9+/]{200,}={1,2}`,
}

// filled repeats text up to the size of a body that is inspected whole.
func filled(start, text, end string) string {
	return start + strings.Repeat(text, (waf.MaxBody-len(start)-len(end))/len(text)) + end
}

var usualBodies = map[string]string{
	"form": filled("", "name=Zo%C3%AB+Lee&note=the+quick+brown+fox%2C+again&amount=12.50&", ""),
	"JSON": filled("[", `{"id":1234,"name":"Zoë Lee","note":"The quick brown fox, again & again","tags":["a","b"]},`, "{}]"),
}

// numbered returns so many rules that block.
func numbered(n int, statement func(i int) string) (rules []string) {
	for i := range n {
		rules = append(rules, rule(fmt.Sprint("n", i), statement(i), block))
	}
	return rules
}

func copies(n int, statement string) []string {
	return numbered(n, func(int) string { return statement })
}

// heavyWorld has all the regex pattern sets that an account can have, full, and other rules on the body beside them.
func heavyWorld(t testing.TB) *world {
	decoding := transforming("URL_DECODE", "HTML_ENTITY_DECODE", "COMPRESS_WHITE_SPACE", "LOWERCASE")
	w := newWorld(t, slices.Concat(
		copies(10, inspecting("RegexPatternSetReference", body, `"ARN":"usual"`, decoding)),
		copies(20, byteMatch(body, "CONTAINS", "evil", decoding)),
		copies(10, byteMatch(allJSON, "CONTAINS_WORD", "evil", decoding)),
		copies(2, inspecting("SqliMatch", body, decoding)), copies(2, inspecting("XssMatch", body, decoding)),
		copies(2, inspecting("SqliMatch", allJSON, decoding)), copies(2, inspecting("XssMatch", allJSON, decoding)),
	)...)
	for _, source := range usualPatterns {
		w.regexSets["usual"] = append(w.regexSets["usual"], pcre.New(source))
	}
	return w
}

func TestAHeavyButOrdinaryWebACLIsJudged(t *testing.T) {
	w := heavyWorld(t)
	for name, content := range usualBodies {
		equal(t, name, summary(w.send(post(content))), no)
	}
}

func TestCostlyStatements(t *testing.T) {
	r := post(pairs)
	checkStatements(t, []statementCase{
		{"a long count is cheap", regexIn(body, `[ab]{1,1000}c`), r, yes},
		{"so is its miss", regexIn(body, `[ab]{1,1000}[cd]a`), r, no},
		{"out of steps", regexIn(body, costly), r, unknown},
		{"a literal that is absent settles it", regexIn(body, costly+"d"), r, no},
		{"so does a short text", regexIn(body, costly), post("abc"), no},
		{"and a cheap neighbour", or(regexIn(body, costly), regexIn(body, `b[cd]`)), r, yes},
	})
}

type costlyCase struct {
	rules   []string
	request *waf.Request
}

// costlyCases multiply each kind of work by n.
func costlyCases(n int) map[string]costlyCase {
	arguments, headers := get("/?"+strings.Repeat("a=b&", 4000)), get("/", slices.Repeat([]string{"A: b"}, 10_000)...)
	chain := func(i int) string {
		kinds := []string{"JS_DECODE", "CSS_DECODE", "ESCAPE_SEQ_DECODE", "HTML_ENTITY_DECODE", "UPPERCASE", "REPLACE_COMMENTS", "CMD_LINE"}
		return transforming(kinds[i%7], kinds[i/7%7], kinds[i/49%7], kinds[i%4], kinds[i/4%4])
	}
	labels := `"RuleLabels":` + list(strings.Split(strings.TrimSpace(numbers(`{"Name":"l%d"} `, 10*n)), " ")...)
	return map[string]costlyCase{
		"regexes":         {copies(n, regexIn(body, costly)), post(pairs)},
		"long counts":     {copies(n, regexIn(body, strings.Repeat(`[ab]{1,1000}`, 16)+`[de]`)), post(pairs)},
		"arguments":       {copies(n, regexIn(`{"AllQueryArguments":{}}`, `(a|bc|d+)[xy]`, transforming("MD5", "HEX_DECODE"))), arguments},
		"JSON values":     {copies(n, inspecting("SqliMatch", allJSON)), post(filled("[", "1,", "1]"))},
		"SQL":             {copies(n, inspecting("SqliMatch", body)), post(filled("", `(-'"`, ""))},
		"markup":          {copies(n, inspecting("XssMatch", body)), post(filled("", `a b='`, ""))},
		"headers":         {copies(n, is(`{"Headers":{"MatchScope":"ALL","MatchPattern":{"ExcludedHeaders":["b","c","d"]}}}`, "x")), headers},
		"transformations": {numbered(n, func(i int) string { return is(body, "x", chain(i)) }), post(filled("", `\\\\\5c&amp;*`, ""))},
		"labels":          {append([]string{rule("l", always, count, labels)}, copies(n, hasLabel("LABEL", "x"))...), get("/")},
	}
}

func numbers(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func (w *world) sendWithFewSteps(r *waf.Request) waf.Verdict {
	return waf.EvaluateWithin(3_000_000, w.acl, w, r, &w.Recorder)
}

func TestCostlyRulesRunOutAndLeaveRoomForACheapOne(t *testing.T) {
	for name, c := range costlyCases(150) {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, append(c.rules, rule("cheap", regexIn(uriPath, `^/\w*$`, transforming("LOWERCASE")), block))...)
			v := w.sendWithFewSteps(c.request)
			equal(t, "the rule that decides", v.TerminatingRule, &waf.RuleRef{Rule: "cheap"})
			if n := len(v.NotEvaluated); n == 0 || !strings.Contains(v.NotEvaluated[n-1].Reason, "more work") {
				t.Errorf("no rule ran out: %s", summary(v))
			}
		})
	}
}

func TestAsManyCostlyRegexesAsFitLeaveRoomForARuleOnTheBody(t *testing.T) {
	cheap := rule("cheap", byteMatch(body, "CONTAINS", "ABC", transforming("UPPERCASE")), block)
	v := newWorld(t, append(copies(1600, regexIn(body, costly)), cheap)...).send(post(pairs))
	equal(t, "the rule that decides", v.TerminatingRule, &waf.RuleRef{Rule: "cheap"})
}

func TestAVerdictDoesNotDependOnEarlierRequests(t *testing.T) {
	c := costlyCases(20)["long counts"]
	w := newWorld(t, c.rules...)
	equal(t, "the second verdict", w.sendWithFewSteps(c.request), w.sendWithFewSteps(c.request))
}

func BenchmarkEvaluate(b *testing.B) {
	run := func(name string, w *world, r *waf.Request) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				w.send(r)
			}
		})
	}
	usual := newWorld(b, slices.Concat(
		copies(35, byteMatch(uriPath, "STARTS_WITH", "/admin", transforming("LOWERCASE"))),
		copies(5, regexIn(`{"SingleHeader":{"Name":"user-agent"}}`, usualPatterns[2])),
		copies(5, `{"IPSetReferenceStatement":{"ARN":"office"}}`),
		[]string{
			rule("rate", `{"RateBasedStatement":{"Limit":2000000000,"AggregateKeyType":"IP"}}`, block),
			rule("common", managedGroup("CommonRuleSet"), asItIs), rule("bad", managedGroup("KnownBadInputsRuleSet"), asItIs),
			rule("sql", managedGroup("SQLiRuleSet"), asItIs), rule("ip", managedGroup("AmazonIpReputationList"), asItIs),
		})...)
	run("usual", usual, browse("/shop/items?page=2&sort=name", "Host: shop", "Accept: */*", "Cookie: id=7; theme=dark"))
	for name, content := range usualBodies {
		run("usual "+name, usual, with(browse("/"), func(r *waf.Request) { r.Body = []byte(content) }))
		run("heavy "+name, heavyWorld(b), post(content))
	}
	run("one long count", newWorld(b, copies(1, regexIn(body, `[ab]{1,1000}c`))...), post(pairs))
	for name, c := range costlyCases(1600) {
		run("costly "+name, newWorld(b, c.rules...), c.request)
	}
}
