package waf_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
)

func overriding(name, action string) string {
	return fmt.Sprintf(`"RuleActionOverrides":[{"Name":%q,"ActionToUse":%s}]`, name, action)
}

func TestOrderGroupsAndOverrides(t *testing.T) {
	group := []string{rule("late", always, allow, `"Priority":2`), rule("early", always, block, labelled("seen"), `"Priority":1`)}
	onLabel := rule("after", hasLabel("LABEL", "awswaf:111122223333:rulegroup:extras:seen"), block)
	for _, c := range []struct {
		name  string
		rules []string
		want  string
	}{
		{"no rules", nil, "ALLOW"},
		{"by priority", []string{rule("a", always, block, `"Priority":5`), rule("b", always, allow, `"Priority":1`)}, "ALLOW b:ALLOW"},
		{"count goes on", []string{rule("a", always, count), rule("b", never, allow), rule("c", always, block)},
			"BLOCK a:COUNT c:BLOCK"},
		{"so does unknown", []string{rule("a", maybe, allow), rule("b", always, block), rule("c", maybe, block)}, "BLOCK b:BLOCK a?"},
		{"a group decides", []string{rule("g", useGroup(), asItIs), onLabel}, "BLOCK g/early:BLOCK"},
		{"a counting group still stops", []string{rule("g", useGroup(), countOnly), onLabel}, "BLOCK g/early:COUNT after:BLOCK"},
		{"a counting rule does not", []string{rule("g", useGroup(overriding("early", `{"Count":{}}`)), asItIs)},
			"ALLOW g/early:COUNT g/late:ALLOW"},
		{"nor an excluded one", []string{rule("g", useGroup(`"ExcludedRules":[{"Name":"early"}]`), asItIs)},
			"ALLOW g/early:COUNT g/late:ALLOW"},
		{"another action", []string{rule("g", useGroup(overriding("early", `{"Captcha":{}}`)), asItIs)}, "CAPTCHA g/early:CAPTCHA"},
		{"a group that is gone", []string{rule("g", strings.Replace(useGroup(), "/2", "/3", 1), asItIs), onLabel}, "ALLOW g? after?"},
	} {
		t.Run(c.name, func(t *testing.T) {
			equal(t, "verdict", summary(newWorld(t, c.rules...).withGroup(t, group...).send(get("/"))), c.want)
		})
	}
}

func TestLabels(t *testing.T) {
	const own = "awswaf:111122223333:webacl:shop:"
	sure, doubtful := rule("a", always, count, labelled("x:y:name")), rule("a", maybe, count, labelled("x:y:name"))
	geo := rule("a", `{"GeoMatchStatement":{"CountryCodes":["FR"]}}`, count)
	plain := get("/")
	us := with(get("/"), func(r *waf.Request) { r.Country = "US" })
	oregon := with(get("/"), func(r *waf.Request) { r.Country, r.Region = "US", "OR" })
	for _, c := range []struct {
		first, scope, key string
		request           *waf.Request
		want              string
	}{
		{sure, "LABEL", "name", plain, "BLOCK a:COUNT r:BLOCK"},
		{sure, "LABEL", "y:name", plain, "BLOCK a:COUNT r:BLOCK"},
		{sure, "LABEL", own + "x:y:name", plain, "BLOCK a:COUNT r:BLOCK"},
		{sure, "LABEL", "ame", plain, "ALLOW a:COUNT"},
		{sure, "LABEL", "Name", plain, "ALLOW a:COUNT"},
		{sure, "LABEL", "x:y", plain, "ALLOW a:COUNT"},
		{sure, "LABEL", own + "x:y", plain, "ALLOW a:COUNT"},
		{sure, "NAMESPACE", "x:y:", plain, "BLOCK a:COUNT r:BLOCK"},
		{sure, "NAMESPACE", "y:", plain, "BLOCK a:COUNT r:BLOCK"},
		{sure, "NAMESPACE", own, plain, "BLOCK a:COUNT r:BLOCK"},
		{sure, "NAMESPACE", "name:", plain, "ALLOW a:COUNT"},
		{rule("g", useGroup(), asItIs), "LABEL", "seen", plain, "ALLOW g/inner:COUNT"},

		{doubtful, "LABEL", "name", plain, "ALLOW a? r?"},
		{doubtful, "LABEL", "other", plain, "ALLOW a?"},
		{doubtful + "," + sure, "LABEL", "name", plain, "BLOCK a:COUNT r:BLOCK a?"},
		// If a had matched, r would not have run.
		{rule("a", maybe, block, labelled("name")), "LABEL", "name", plain, "ALLOW a?"},

		{geo, "LABEL", "awswaf:clientip:geo:country:US", us, yes},
		{geo, "LABEL", "awswaf:clientip:geo:region:US-OR", oregon, yes},
		{geo, "LABEL", "awswaf:clientip:geo:region:US-WA", oregon, no},
		{geo, "LABEL", "awswaf:clientip:geo:region:US-OR", us, unknown},
		{geo, "LABEL", "awswaf:clientip:geo:region:CA-BC", us, no},
		{geo, "LABEL", "awswaf:clientip:geo:country:US", plain, "ALLOW a? r?"},
		{geo, "NAMESPACE", "awswaf:clientip:", plain, "ALLOW a? r?"},
		{geo, "LABEL", "country:US", plain, "ALLOW a?"},
	} {
		t.Run(c.scope+" "+c.key, func(t *testing.T) {
			w := newWorld(t, c.first, rule("r", hasLabel(c.scope, c.key), block)).
				withGroup(t, rule("inner", always, count, labelled("seen")))
			equal(t, "verdict", summary(w.send(c.request)), c.want)
		})
	}
}

func TestResponses(t *testing.T) {
	type headers = []waf.Header
	custom := func(key string) string {
		return `{"Block":{"CustomResponse":{"ResponseCode":429,"CustomResponseBodyKey":"` + key +
			`","ResponseHeaders":[{"Name":"Retry-After","Value":"5"}]}}}`
	}
	tooMany := func(contentType, content string) *waf.Response {
		return &waf.Response{Status: 429, Body: content, Headers: headers{{"Retry-After", "5"}, {"Content-Type", contentType}}}
	}
	for _, c := range []struct {
		name, rule string
		want       *waf.Response
	}{
		{"allow", rule("r", always, allow), nil},
		{"the web ACL's body", rule("r", always, `"Action":`+custom("both")), tooMany("application/json", "{}")},
		{"the group's body", rule("g", useGroup(), asItIs), tooMany("text/plain", "group")},
		{"an override's body", rule("g", useGroup(overriding("r", custom("both"))), asItIs), tooMany("application/json", "{}")},
		{"no body", rule("r", always, `"Action":{"Block":{"CustomResponse":{"ResponseCode":404}}}`), &waf.Response{Status: 404}},
		{"captcha", rule("r", always, `"Action":{"Captcha":{}}`),
			&waf.Response{Status: 405, Headers: headers{{"x-amzn-waf-action", "captcha"}}}},
		{"challenge", rule("r", always, `"Action":{"Challenge":{}}`),
			&waf.Response{Status: 202, Headers: headers{{"x-amzn-waf-action", "challenge"}}}},
		{"monetize", rule("r", always, `"Action":{"Monetize":{}}`), &waf.Response{Status: 402}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t, c.rule).withGroup(t, rule("r", always, `"Action":`+custom("both")))
			w.acl.CustomResponseBodies = map[string]api.CustomResponseBody{"both": {ContentType: "APPLICATION_JSON", Content: "{}"}}
			w.groups[groupARN].CustomResponseBodies = map[string]api.CustomResponseBody{
				"both": {ContentType: "TEXT_PLAIN", Content: "group"},
			}
			equal(t, "response", w.send(get("/")).Response, c.want)
		})
	}
}

func TestDefaultBlock(t *testing.T) {
	w := newWorld(t)
	w.acl.DefaultAction = api.DefaultAction{Block: &api.BlockAction{}}
	v := w.send(get("/"))
	if v.Action != waf.Block || v.TerminatingRule != nil || v.Response.Status != 403 ||
		!strings.Contains(v.Response.Body, "Forbidden") {
		t.Errorf("got %+v with %+v", v, v.Response)
	}
}

func TestPuzzles(t *testing.T) {
	w := newWorld(t, rule("r", always, `"Action":{"Captcha":{}}`), rule("next", always, count))
	if page := w.send(get("/", "Accept: text/html,*/*")).Response.Body; !strings.HasPrefix(page, "<!DOCTYPE html>") {
		t.Errorf("a browser got %q", page)
	}
	for _, token := range []string{"Cookie: a=b; aws-waf-token=t", "x-aws-waf-token: t"} {
		equal(t, token, summary(w.send(get("/", token))), "ALLOW r:CAPTCHA next:COUNT r?")
	}
}

func TestVerdictAsJSON(t *testing.T) {
	insert := func(name, value string) string {
		return fmt.Sprintf(`{"CustomRequestHandling":{"InsertHeaders":[{"Name":%q,"Value":%q}]}}`, name, value)
	}
	w := newWorld(t,
		rule("a", always, `"Action":{"Count":`+insert("tier", "1")+`}`, labelled("first")),
		rule("b", is(`{"SingleHeader":{"Name":"x-amzn-waf-tier"}}`, "1"), block),
		rule("c", always, `"Action":{"Count":`+insert("seen", "yes")+`}`),
		rule("d", maybe, block),
		rule("g", useGroup(overriding("inner", `{"Allow":`+insert("Tier", "2")+`}`)), asItIs),
	).withGroup(t, rule("inner", always, block))

	got, err := json.Marshal(w.send(get("/")))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "verdict", decode[any](t, string(got)), decode[any](t, `{
		"action": "ALLOW",
		"terminating_rule": {"rule": "g", "group_rule": "inner"},
		"matches": [
			{"rule": "a", "action": "COUNT", "sampled_as": ["a"]},
			{"rule": "c", "action": "COUNT", "sampled_as": ["c"]},
			{"rule": "g", "group_rule": "inner", "group": "extras", "action": "ALLOW", "overridden_action": "BLOCK",
				"sampled_as": ["g", "inner"]}],
		"not_evaluated": [{"rule": "d", "action": "BLOCK", "reason": "the client's autonomous system is not known"}],
		"labels": ["awswaf:111122223333:webacl:shop:first"],
		"insert_headers": [{"name": "x-amzn-waf-seen", "value": "yes"}, {"name": "x-amzn-waf-Tier", "value": "2"}]
	}`))
}
