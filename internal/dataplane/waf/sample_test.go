package waf_test

import (
	"crypto/sha256"
	"encoding/base64"
	"strings"
	"testing"
	"time"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
	"github.com/fakelb/fakelb/internal/wafv2"
)

var _ wafv2.Traffic = (*waf.Recorder)(nil)

func (w *world) sampled(metric string) []api.SampledHTTPRequest {
	samples, _ := w.Samples(aclARN, metric, noon, noon.Add(time.Hour), 500)
	return samples
}

func TestSample(t *testing.T) {
	w := newWorld(t, rule("g", useGroup(overriding("inner", `{"Captcha":{}}`)), asItIs)).
		withGroup(t, rule("inner", always, block, labelled("seen")))
	w.send(with(get("/a?b=c", "Host: shop"), func(r *waf.Request) { r.Country = "US" }))

	want := *decode[[]api.SampledHTTPRequest](t, `[{
		"Action": "CAPTCHA", "OverriddenAction": "BLOCK", "RuleNameWithinRuleGroup": "extras#inner", "ResponseCodeSent": 405,
		"CaptchaResponse": {"ResponseCode": 405, "FailureReason": "TOKEN_MISSING"},
		"Labels": [{"Name": "awswaf:111122223333:rulegroup:extras:seen"}], "Timestamp": "2026-01-01T12:00:00Z", "Weight": 1,
		"Request": {"ClientIP": "203.0.113.9", "Country": "US", "HTTPVersion": "HTTP/1.1", "Method": "GET", "URI": "/a?b=c",
			"Headers": [{"Name": "Host", "Value": "shop"}]}}]`)
	equal(t, "under the web ACL's rule", w.sampled("g"), want)
	equal(t, "under the group's rule", w.sampled("inner"), want)
	equal(t, "under the default action", w.sampled("shop"), nil)
}

func TestWhichRequestsAreSampled(t *testing.T) {
	w := newWorld(t, rule("off", always, count), rule("on", always, count), rule("m", managedGroup("CommonRuleSet"), countOnly))
	w.acl.Rules[0].VisibilityConfig.SampledRequestsEnabled = false
	w.send(get("/"))
	equal(t, "with sampling off", w.sampled("off"), nil)
	equal(t, "a counting rule", *w.sampled("on")[0].Action, "COUNT")
	equal(t, "a managed rule", *w.sampled("m")[0].RuleNameWithinRuleGroup, "AWS#AWSManagedRulesCommonRuleSet#NoUserAgent_HEADER")
	equal(t, "the default action", *w.sampled("shop")[0].Action, "ALLOW")
}

func TestSampleWindowAndBounds(t *testing.T) {
	w := newWorld(t)
	for second := range 600 {
		w.send(after(second))
	}
	samples, population := w.Samples(aclARN, "shop", after(200).Time, after(299).Time, 3)
	equal(t, "population of a window", population, 100)
	equal(t, "samples of it", len(samples), 3)
	equal(t, "the first", *samples[0].Timestamp, after(299).Time)

	samples, population = w.Samples(aclARN, "shop", noon, after(600).Time, 1000)
	equal(t, "whole population", population, 600)
	equal(t, "samples kept", len(samples), 500)

	for range 100 {
		w.send(get("/", "Big: "+strings.Repeat("x", 100_000)))
	}
	equal(t, "large samples kept", len(w.sampled("shop")), 20)
}

func TestTheSamplesOfAllAccountsAreBounded(t *testing.T) {
	w, large := newWorld(t), get("/", "Big: "+strings.Repeat("x", 1<<20))
	for account := range 40 {
		w.sendIn(account, large)
	}
	for account, want := range map[int]int{0: 0, 20: 1, 39: 1} {
		samples, _ := w.Samples(arnIn(account), "shop", noon, noon, 1)
		equal(t, "samples kept in "+arnIn(account), len(samples), want)
	}
}

func TestDataProtection(t *testing.T) {
	sum := sha256.Sum256([]byte("111122223333" + "Bearer t"))
	const uri, authorization, cookie = "/?key=k&page=2", "Bearer t", "theme=dark; session=s"
	for _, c := range []struct {
		action, field string
		want          [3]string
	}{
		{"SUBSTITUTION", `"BODY"`, [3]string{uri, authorization, cookie}},
		{"SUBSTITUTION", `"QUERY_STRING"`, [3]string{"/?REDACTED", authorization, cookie}},
		{"SUBSTITUTION", `"SINGLE_QUERY_ARGUMENT","FieldKeys":["key"]`, [3]string{"/?key=REDACTED&page=2", authorization, cookie}},
		{"SUBSTITUTION", `"SINGLE_COOKIE","FieldKeys":["session"]`, [3]string{uri, authorization, "theme=dark; session=REDACTED"}},
		{"SUBSTITUTION", `"SINGLE_HEADER","FieldKeys":["authorization","cookie"]`, [3]string{uri, "REDACTED", "REDACTED"}},
		{"HASH", `"SINGLE_HEADER","FieldKeys":["authorization"]`, [3]string{uri, base64.StdEncoding.EncodeToString(sum[:]), cookie}},
	} {
		t.Run(c.action+" "+c.field, func(t *testing.T) {
			w := newWorld(t)
			w.acl.DataProtectionConfig = decode[api.DataProtectionConfig](t,
				`{"DataProtections":[{"Action":"`+c.action+`","Field":{"FieldType":`+c.field+`}}]}`)
			w.send(get(uri, "Authorization: "+authorization, "Cookie: "+cookie))
			r := w.sampled("shop")[0].Request
			equal(t, "sample", [3]string{*r.URI, *r.Headers[0].Value, *r.Headers[1].Value}, c.want)
		})
	}
}

func TestReset(t *testing.T) {
	for account, kept := range map[string]bool{"": false, "111122223333": false, "444455556666": true} {
		w := newWorld(t, rule("r", oneAMinute("IP"), block))
		w.send(get("/"))
		w.Reset(account)
		equal(t, "samples kept after resetting "+account, w.sampled("shop") != nil, kept)
		equal(t, "counts kept after resetting "+account, summary(w.send(get("/"))) == yes, kept)
	}
}
