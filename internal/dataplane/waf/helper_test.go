package waf_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
	"github.com/fakelb/fakelb/internal/wafv2"
	"github.com/fakelb/fakelb/internal/wafv2/pcre"
)

// The tests write rules in the JSON of the API.
const (
	aclARN = "arn:aws:wafv2:us-east-1:111122223333:regional/webacl/shop/1"

	allow     = `"Action":{"Allow":{}}`
	block     = `"Action":{"Block":{}}`
	count     = `"Action":{"Count":{}}`
	asItIs    = `"OverrideAction":{"None":{}}`
	countOnly = `"OverrideAction":{"Count":{}}`

	uriPath = `{"UriPath":{}}`
	body    = `{"Body":{}}`
	allJSON = `{"JsonBody":{"MatchScope":"ALL","MatchPattern":{"All":{}}}}`

	always = `{"SizeConstraintStatement":{"FieldToMatch":{"Method":{}},"ComparisonOperator":"GT","Size":0}}`
	never  = `{"NotStatement":{"Statement":` + always + `}}`
	maybe  = `{"AsnMatchStatement":{"AsnList":[64500]}}`
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func decode[T any](t testing.TB, text string) *T {
	t.Helper()
	v, d := new(T), json.NewDecoder(strings.NewReader(text))
	d.DisallowUnknownFields()
	if err := d.Decode(v); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return v
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func list(items ...string) string { return "[" + strings.Join(items, ",") + "]" }

func rule(name, statement string, members ...string) string {
	return fmt.Sprintf(`{"Name":%[1]q,"VisibilityConfig":{"MetricName":%[1]q,"SampledRequestsEnabled":true},"Statement":%s,%s}`,
		name, statement, strings.Join(members, ","))
}

func labelled(name string) string { return fmt.Sprintf(`"RuleLabels":[{"Name":%q}]`, name) }

func and(s ...string) string { return `{"AndStatement":{"Statements":` + list(s...) + `}}` }
func or(s ...string) string  { return `{"OrStatement":{"Statements":` + list(s...) + `}}` }
func not(s string) string    { return `{"NotStatement":{"Statement":` + s + `}}` }

func hasLabel(scope, key string) string {
	return fmt.Sprintf(`{"LabelMatchStatement":{"Scope":%q,"Key":%q}}`, scope, key)
}

func byteMatch(field, position, search string, members ...string) string {
	members = append(members, fmt.Sprintf(`"FieldToMatch":%s,"PositionalConstraint":%q,"SearchString":%q`,
		field, position, base64.StdEncoding.EncodeToString([]byte(search))))
	return `{"ByteMatchStatement":{` + strings.Join(members, ",") + `}}`
}

func is(field, value string, members ...string) string {
	return byteMatch(field, "EXACTLY", value, members...)
}

// inspecting writes a statement of a kind that looks at a field.
func inspecting(kind, field string, members ...string) string {
	return fmt.Sprintf(`{"%sStatement":{%s}}`, kind, strings.Join(append(members, `"FieldToMatch":`+field), ","))
}

func regexIn(field, expr string, members ...string) string {
	return inspecting("RegexMatch", field, append(members, fmt.Sprintf(`"RegexString":%q`, expr))...)
}

func transforming(types ...string) string { return steps("TextTransformations", types...) }

// steps writes a list of transformations.
func steps(member string, types ...string) string {
	items := make([]string, len(types))
	for i, kind := range types {
		items[i] = fmt.Sprintf(`{"Priority":%d,"Type":%q}`, i, kind)
	}
	return fmt.Sprintf("%q:%s", member, list(items...))
}

// world is a web ACL, what it refers to, and its traffic.
type world struct {
	waf.Recorder
	acl       *wafv2.WebACLView
	groups    map[string]*wafv2.RulesView
	ipSets    map[string]*wafv2.Networks
	regexSets map[string][]*pcre.Pattern
}

func (w *world) RuleGroup(arn string) *wafv2.RulesView { return w.groups[arn] }

func (w *world) IPSet(arn string) *wafv2.Networks { return w.ipSets[arn] }

func (w *world) RegexPatternSet(arn string) ([]*pcre.Pattern, bool) {
	set, ok := w.regexSets[arn]
	return set, ok
}

// inOrder decodes rules, and gives those without a priority one by their place.
func inOrder(t testing.TB, rules ...string) []api.Rule {
	t.Helper()
	decoded := *decode[[]api.Rule](t, list(rules...))
	for i := range decoded {
		if decoded[i].Priority == 0 {
			decoded[i].Priority = int32(100 + i)
		}
	}
	return decoded
}

// newWorld has a web ACL that allows by default.
func newWorld(t testing.TB, rules ...string) *world {
	t.Helper()
	return &world{
		acl: &wafv2.WebACLView{
			RulesView:        wafv2.RulesView{ARN: aclARN, Name: "shop", Rules: inOrder(t, rules...)},
			DefaultAction:    api.DefaultAction{Allow: &api.AllowAction{}},
			VisibilityConfig: api.VisibilityConfig{MetricName: "shop", SampledRequestsEnabled: true},
		},
		ipSets: map[string]*wafv2.Networks{
			"office": wafv2.NewNetworks([]string{"198.51.100.7/32", "192.0.2.8/30", "192.0.2.0/25", "192.0.2.0/24"}),
			"v6":     wafv2.NewNetworks([]string{"2001:db8::/32"}),
			"empty":  wafv2.NewNetworks(nil),
			"typo":   wafv2.NewNetworks([]string{"192.0.2.1", "198.51.100.7/32"}),
		},
		regexSets: map[string][]*pcre.Pattern{
			"scripts": {pcre.New(`\.php$`), pcre.New(`\.asp$`)},
			"ahead":   {pcre.New(`a(?!b)c`), pcre.New(`\.php$`)},
		},
	}
}

const groupARN = "arn:aws:wafv2:us-east-1:111122223333:regional/rulegroup/extras/2"

func (w *world) withGroup(t testing.TB, rules ...string) *world {
	t.Helper()
	w.groups = map[string]*wafv2.RulesView{groupARN: {ARN: groupARN, Name: "extras", Rules: inOrder(t, rules...)}}
	return w
}

func useGroup(members ...string) string {
	return `{"RuleGroupReferenceStatement":{` + strings.Join(append(members, `"ARN":"`+groupARN+`"`), ",") + `}}`
}

// send passes a request through as the data plane does.
func (w *world) send(r *waf.Request) waf.Verdict {
	v := waf.Evaluate(w.acl, w, r, &w.Recorder)
	w.Record(w.acl, r, v)
	return v
}

// get returns a request with headers written as "Name: value".
func get(target string, headers ...string) *waf.Request {
	r := &waf.Request{Method: "GET", HTTPVersion: "HTTP/1.1", Client: netip.MustParseAddr("203.0.113.9"), Time: noon}
	r.Path, r.Query, _ = strings.Cut(target, "?")
	for _, h := range headers {
		name, value, _ := strings.Cut(h, ": ")
		r.Headers = append(r.Headers, waf.Header{Name: name, Value: value})
	}
	return r
}

func post(content string) *waf.Request {
	return with(get("/"), func(r *waf.Request) { r.Method, r.Body = "POST", []byte(content) })
}

func from(address string) *waf.Request {
	return with(get("/"), func(r *waf.Request) { r.Client = netip.MustParseAddr(address) })
}

func with(r *waf.Request, change func(*waf.Request)) *waf.Request {
	change(r)
	return r
}

// summary writes a verdict as "BLOCK a:COUNT b? c:BLOCK": the action, the matches, then the rules not evaluated.
func summary(v waf.Verdict) string {
	words := []string{string(v.Action)}
	for _, m := range v.Matches {
		words = append(words, m.String()+":"+string(m.Action))
	}
	for _, u := range v.NotEvaluated {
		words = append(words, u.String()+"?")
	}
	return strings.Join(words, " ")
}

// The summaries of a web ACL whose one rule, r, blocks.
const (
	yes     = "BLOCK r:BLOCK"
	no      = "ALLOW"
	unknown = "ALLOW r?" // or guessed not to match
	guessed = "BLOCK r:BLOCK r?"
)

type statementCase struct {
	name      string
	statement string
	request   *waf.Request
	want      string
}

func checkStatements(t *testing.T, cases []statementCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			equal(t, "verdict", summary(newWorld(t, rule("r", c.statement, block)).send(c.request)), c.want)
		})
	}
}
