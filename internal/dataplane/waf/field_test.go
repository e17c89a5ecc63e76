package waf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/dataplane/waf"
)

func TestFields(t *testing.T) {
	const (
		argument  = `{"SingleQueryArgument":{"Name":"q"}}`
		arguments = `{"AllQueryArguments":{}}`
		header    = `{"SingleHeader":{"Name":"x-a"}}`
		ja3       = `{"JA3Fingerprint":{"FallbackBehavior":"MATCH"}}`
		ja4       = `{"JA4Fingerprint":{"FallbackBehavior":"NO_MATCH"}}`
		fragment  = `{"UriFragment":{"FallbackBehavior":"MATCH"}}`
	)
	pairs := func(kind, pattern, scope string) string {
		return fmt.Sprintf(`{%q:{"MatchPattern":{%s},"MatchScope":%q}}`, kind, pattern, scope)
	}
	preParse := func(types ...string) string { return steps("PreParseTextTransformations", types...) }
	r := get("/a/../%62?Q=1&q=2&z=%33", "Host: shop", "X-A: one", "X-A: two", "Cookie: id=7; Theme=dark")
	secure := with(get("/"), func(r *waf.Request) { r.TLS, r.JA4, r.Fragment = true, "t13d", "top" })
	checkStatements(t, []statementCase{
		{"method", is(`{"Method":{}}`, "GET"), r, yes},
		{"the path is raw", is(uriPath, "/a/../%62"), r, yes},
		{"the query is raw", is(`{"QueryString":{}}`, "Q=1&q=2&z=%33"), r, yes},
		{"an argument's name ignores case", is(argument, "1"), r, yes},
		{"an argument's second value", is(argument, "2"), r, yes},
		{"another argument's value", is(argument, "%33"), r, no},
		{"all values", is(arguments, "%33"), r, yes},
		{"but not the names", is(arguments, "z"), r, no},
		{"a repeated header", is(header, "two"), r, yes},
		{"header order", is(`{"HeaderOrder":{}}`, "Host:X-A:X-A:Cookie"), r, yes},
		{"a missing field has no size", `{"SizeConstraintStatement":{"FieldToMatch":` + body + `,"ComparisonOperator":"EQ"}}`, r, no},
		{"not, around a missing field", not(is(header, "x")), get("/"), yes},

		{"semicolons do not split", is(argument, "2"), get("/?a=1;q=2"), no},
		{"unless asked to", is(argument, "2", preParse("NONE", "REPLACE_SEMICOLONS_WITH_AMPERSANDS")), get("/?a=1;q=2"), yes},
		{"decoding before splitting", is(argument, "2", preParse("URL_DECODE")), get("/?a=1%26q%3D2"), yes},
		{"decoding Unicode before splitting", is(argument, "2", preParse("URL_DECODE_UNI")), get("/?%u0071=2"), yes},
		{"combining duplicates", is(argument, "1,3", preParse("COMBINE_DUPLICATE_QUERY_ARGS_BY_COMMA")), get("/?q=1&b=2&q=3"), yes},

		{"header keys", is(pairs("Headers", `"All":{}`, "KEY"), "X-A"), r, yes},
		{"header keys are not values", is(pairs("Headers", `"All":{}`, "KEY"), "one"), r, no},
		{"header values are not keys", is(pairs("Headers", `"All":{}`, "VALUE"), "X-A"), r, no},
		{"an included header", is(pairs("Headers", `"IncludedHeaders":["x-a"]`, "ALL"), "one"), r, yes},
		{"a header not included", is(pairs("Headers", `"IncludedHeaders":["x-a"]`, "ALL"), "shop"), r, no},
		{"an excluded header", is(pairs("Headers", `"ExcludedHeaders":["x-a"]`, "ALL"), "one"), r, no},
		{"an included cookie", is(pairs("Cookies", `"IncludedCookies":["Theme"]`, "VALUE"), "dark"), r, yes},
		{"cookie names mind case", is(pairs("Cookies", `"IncludedCookies":["theme"]`, "VALUE"), "dark"), r, no},
		{"an excluded cookie", is(pairs("Cookies", `"ExcludedCookies":["id"]`, "ALL"), "7"), r, no},

		{"no TLS, falling back to a match", is(ja3, "x"), r, yes},
		{"no TLS, falling back to none", is(ja4, "x"), r, no},
		{"a fingerprint that is not known", is(ja3, "x"), secure, unknown},
		{"a fingerprint that is given", is(ja4, "t13d"), secure, yes},
		{"no fragment", is(fragment, "x"), r, yes},
		{"another fragment", is(fragment, "x"), secure, no},
	})
}

func TestOversizeFields(t *testing.T) {
	find := func(kind, members, handling string) string {
		return byteMatch(fmt.Sprintf(`{%q:{%s"OversizeHandling":%q}}`, kind, members, handling), "CONTAINS", "evil")
	}
	const all = `"MatchPattern":{"All":{}},"MatchScope":"ALL",`
	filler := strings.Repeat("x", waf.MaxBody-4)
	manyHeaders := get("/", append(slices.Repeat([]string{"A: b"}, 200), "Evil: evil")...)
	manyCookies := get("/", "Cookie: "+strings.Repeat("a=b;", 200)+"c=evil")
	checkStatements(t, []statementCase{
		{"a body at the limit", find("Body", "", "NO_MATCH"), post(filler + "evil"), yes},
		{"continue sees the start", find("Body", "", "CONTINUE"), post("evil" + filler + "x"), yes},
		{"continue misses the rest", find("Body", "", "CONTINUE"), post(filler + "xevil"), no},
		{"match without looking", find("Body", "", "MATCH"), post(filler + "xxxxx"), yes},
		{"no match without looking", find("Body", "", "NO_MATCH"), post("evil" + filler + "x"), no},
		{"JSON", find("JsonBody", all, "MATCH"), post(`["` + filler + `x"]`), yes},
		{"the 201st header", find("Headers", all, "CONTINUE"), manyHeaders, no},
		{"too many headers", find("Headers", all, "MATCH"), manyHeaders, yes},
		{"only selected headers count", find("Headers", `"MatchPattern":{"IncludedHeaders":["evil"]},`, "NO_MATCH"), manyHeaders, yes},
		{"the start of a long header", find("Headers", all, "CONTINUE"), get("/", "A: evil"+filler), yes},
		{"the end of a long header", find("Headers", all, "CONTINUE"), get("/", "A: "+filler+"evil"), no},
		{"header order", find("HeaderOrder", "", "MATCH"), manyHeaders, yes},
		{"the 201st cookie", find("Cookies", all, "CONTINUE"), manyCookies, no},
		{"too many cookies", find("Cookies", all, "MATCH"), manyCookies, yes},
	})
}

func TestJSONBody(t *testing.T) {
	in := func(scope, pointer string) string {
		return fmt.Sprintf(`{"JsonBody":{"MatchScope":%q,"MatchPattern":{"IncludedPaths":["/none",%q]}}}`, scope, pointer)
	}
	ifInvalid := func(behavior string) string {
		return fmt.Sprintf(`{"JsonBody":{"MatchScope":"ALL","MatchPattern":{"All":{}},"InvalidFallbackBehavior":%q}}`, behavior)
	}
	r := post(`{"a": {"b": ["x", {"c": 1.5}], "d/~": "\u0079"}, "e": true}`)
	cases := []statementCase{
		{"a deep value", is(ifInvalid(""), "1.5"), r, yes},
		{"a literal", is(ifInvalid(""), "true"), r, yes},
		{"a key", is(in("KEY", "/a"), "c"), r, yes},
		{"keys are not values", is(in("VALUE", "/a"), "c"), r, no},
		{"values are not keys", is(in("KEY", "/a"), "x"), r, no},
		{"not the pointer's own key", is(in("ALL", "/a"), "a"), r, no},
		{"not outside the pointer", is(in("ALL", "/a"), "true"), r, no},
		{"an index", is(in("ALL", "/a/b/0"), "x"), r, yes},
		{"an index is no key", is(in("ALL", "/a/b"), "0"), r, no},
		{"escapes in a pointer and a string", is(in("ALL", "/a/d~1~0"), "y"), r, yes},
		{"no body is not invalid", is(ifInvalid("MATCH"), "z"), get("/"), no},
		{"what came before the error", is(ifInvalid(""), "b"), post(`{"a":"b","c":oops,"d":"e"}`), yes},
		{"not what came after", is(ifInvalid(""), "e"), post(`{"a":"b","c":oops,"d":"e"}`), no},
		{"no match if invalid", is(ifInvalid("NO_MATCH"), "b"), post(`{"a":"b"`), no},
		{"as a string", is(ifInvalid("EVALUATE_AS_STRING"), "a=b"), post(`a=b`), yes},
	}
	for _, invalid := range []string{`"text"`, `{"a":1,"a":2}`, `{"a":1`, `{a:1}`, `{1:1}`, `[1}`, `["\q"]`,
		`{"a"}`, `{} x`, "[\x00]"} {
		cases = append(cases, statementCase{"invalid " + invalid, is(ifInvalid("MATCH"), "z"), post(invalid), yes})
	}
	for _, forgiven := range []string{`{"a":"b""c":"d"}`, `{"a""b"}`, `{"a"::"b"}`, " [ ]\n"} {
		cases = append(cases, statementCase{"forgiven " + forgiven, is(ifInvalid("MATCH"), "z"), post(forgiven), no})
	}
	checkStatements(t, cases)
}
