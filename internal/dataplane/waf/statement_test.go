package waf_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/dataplane/waf"
)

func TestLogicHasThreeValues(t *testing.T) {
	r := get("/")
	checkStatements(t, []statementCase{
		{"yes and yes", and(always, always), r, yes},
		{"yes and no", and(always, never), r, no},
		{"yes and unknown", and(always, maybe), r, unknown},
		{"unknown and yes", and(maybe, always), r, unknown},
		{"unknown and no", and(maybe, never), r, no},
		{"no and unknown", and(never, maybe), r, no},
		{"no or no", or(never, never), r, no},
		{"unknown or yes", or(maybe, always), r, yes},
		{"yes or unknown", or(always, maybe), r, yes},
		{"unknown or no", or(maybe, never), r, unknown},
		{"no or unknown", or(never, maybe), r, unknown},
		{"not no", not(never), r, yes},
		{"not unknown", not(maybe), r, unknown},
		{"an empty statement", `{}`, r, unknown},
	})
}

func TestTextStatements(t *testing.T) {
	size := func(op string, n int) string {
		return fmt.Sprintf(`{"SizeConstraintStatement":{"FieldToMatch":%s,"ComparisonOperator":%q,"Size":%d,%s}}`,
			uriPath, op, n, steps("TextTransformations", "URL_DECODE"))
	}
	regex := func(expr string) string { return regexIn(uriPath, expr) }
	regexSet := func(arn string) string {
		return fmt.Sprintf(`{"RegexPatternSetReferenceStatement":{"FieldToMatch":%s,"ARN":%q}}`, uriPath, arn)
	}
	const sqli, xss = `{"SqliMatchStatement":{"FieldToMatch":` + body + `}}`, `{"XssMatchStatement":{"FieldToMatch":` + body + `}}`
	three := get("/a%20")
	checkStatements(t, []statementCase{
		{"exactly", is(uriPath, "/admin"), get("/admin"), yes},
		{"exactly minds case", is(uriPath, "/admin"), get("/Admin"), no},
		{"exactly is not a prefix", is(uriPath, "/admin"), get("/admin/"), no},
		{"starts with", byteMatch(uriPath, "STARTS_WITH", "/admin"), get("/admin/x"), yes},
		{"does not start with", byteMatch(uriPath, "STARTS_WITH", "/admin"), get("/x/admin"), no},
		{"ends with", byteMatch(uriPath, "ENDS_WITH", ".php"), get("/a.php"), yes},
		{"does not end with", byteMatch(uriPath, "ENDS_WITH", ".php"), get("/a.php5"), no},
		{"contains", byteMatch(uriPath, "CONTAINS", "dmi"), get("/admin"), yes},
		{"a word alone", byteMatch(body, "CONTAINS_WORD", "bot"), post("bot"), yes},
		{"a word after a false start", byteMatch(body, "CONTAINS_WORD", "bot"), post("robot;bot-1"), yes},
		{"parts of words", byteMatch(body, "CONTAINS_WORD", "bot"), post("robot bot_1 bot2"), no},
		{"the search string is not transformed", is(uriPath, "/A", steps("TextTransformations", "LOWERCASE")), get("/A"), no},

		{"size EQ, after decoding", size("EQ", 3), three, yes},
		{"size not EQ", size("EQ", 5), three, no},
		{"size NE", size("NE", 3), three, no},
		{"size LE", size("LE", 3), three, yes},
		{"size LT", size("LT", 3), three, no},
		{"size GE", size("GE", 3), three, yes},
		{"size GT", size("GT", 3), three, no},
		{"size GT less", size("GT", 2), three, yes},

		{"a regex is unanchored", regex(`v\d+`), get("/api/v12/x"), yes},
		{"a regex that misses", regex(`^v\d+`), get("/api/v12/x"), no},
		{"a regex that Go cannot run", regex(`a(?!b)c`), get("/ac"), unknown},
		{"any pattern of a set", regexSet("scripts"), get("/a.asp"), yes},
		{"no pattern of a set", regexSet("scripts"), get("/a.html"), no},
		{"a hit beside a pattern that Go cannot run", regexSet("ahead"), get("/a.php"), yes},
		{"a miss beside a pattern that Go cannot run", regexSet("ahead"), get("/a"), unknown},
		{"a set that is gone", regexSet("gone"), get("/"), unknown},

		{"SQL injection", sqli, post("1' OR '1'='1"), yes},
		{"a name with a quote", sqli, post("O'Brien"), no},
		{"cross-site scripting", xss, post("<img src=x onerror=alert(1)>"), yes},
		{"a comparison", xss, post("1 < 2"), no},
	})
}

func TestAddressStatements(t *testing.T) {
	ipSet := func(arn string) string { return fmt.Sprintf(`{"IPSetReferenceStatement":{"ARN":%q}}`, arn) }
	forwardedSet := func(position, fallback string) string {
		return fmt.Sprintf(`{"IPSetReferenceStatement":{"ARN":"office","IPSetForwardedIPConfig":`+
			`{"HeaderName":"xff","Position":%q,"FallbackBehavior":%q}}}`, position, fallback)
	}
	const (
		geo          = `{"GeoMatchStatement":{"CountryCodes":["US","CA"]}}`
		config       = `"ForwardedIPConfig":{"HeaderName":"xff","FallbackBehavior":"MATCH"}`
		forwardedGeo = `{"GeoMatchStatement":{"CountryCodes":["US"],` + config + `}}`
		forwardedASN = `{"AsnMatchStatement":{"AsnList":[64500],` + config + `}}`
	)
	in := func(country string, headers ...string) *waf.Request {
		return with(get("/", headers...), func(r *waf.Request) { r.Country = country })
	}
	behind := func(asn int64) *waf.Request { return with(get("/"), func(r *waf.Request) { r.ASN = &asn }) }
	chain := get("/", "XFF: 10.0.0.1, 192.0.2.1 ,10.0.0.2")
	checkStatements(t, []statementCase{
		{"in a network", ipSet("office"), from("192.0.2.200"), yes},
		{"one address", ipSet("office"), from("198.51.100.7"), yes},
		{"its neighbour", ipSet("office"), from("198.51.100.6"), no},
		{"IPv4 on an IPv6 socket", ipSet("office"), from("::ffff:192.0.2.1"), yes},
		{"IPv6", ipSet("v6"), from("2001:db8::1"), yes},
		{"the other IP version", ipSet("v6"), from("192.0.2.1"), no},
		{"an empty set", ipSet("empty"), from("192.0.2.1"), no},
		{"a set that is gone", ipSet("gone"), from("192.0.2.1"), unknown},

		{"first", forwardedSet("FIRST", "NO_MATCH"), get("/", "XFF: 192.0.2.1, 10.0.0.1"), yes},
		{"not first", forwardedSet("FIRST", "NO_MATCH"), chain, no},
		{"last, over two lines", forwardedSet("LAST", "NO_MATCH"), get("/", "XFF: 10.0.0.1", "XFF: 192.0.2.1"), yes},
		{"not last", forwardedSet("LAST", "NO_MATCH"), chain, no},
		{"any", forwardedSet("ANY", "NO_MATCH"), chain, yes},
		{"any of the last ten", forwardedSet("ANY", "NO_MATCH"), get("/", "XFF: 192.0.2.1"+strings.Repeat(",10.0.0.1", 10)), no},
		{"malformed, falling back to a match", forwardedSet("FIRST", "MATCH"), get("/", "XFF: nonsense"), yes},
		{"malformed, falling back to none", forwardedSet("FIRST", "NO_MATCH"), get("/", "XFF: nonsense"), no},
		{"no header, no fallback", forwardedSet("LAST", "MATCH"), from("192.0.2.1"), no},
		{"no header, no match by negation", not(forwardedSet("LAST", "MATCH")), from("192.0.2.1"), unknown},
		{"no header, after a negation", and(not(never), forwardedSet("LAST", "MATCH")), from("192.0.2.1"), no},

		{"a listed country", geo, in("CA"), yes},
		{"another country", geo, in("FR"), no},
		{"no country given", geo, get("/"), unknown},
		{"a forwarded address's country", forwardedGeo, in("US", "XFF: 192.0.2.1"), yes},
		{"geo without its header", forwardedGeo, in("US"), no},
		{"geo with a malformed header", forwardedGeo, get("/", "XFF: nonsense"), yes},
		{"a listed ASN", maybe, behind(64500), yes},
		{"another ASN", maybe, behind(64501), no},
		{"ASN without its header", forwardedASN, get("/"), no},
	})
}
