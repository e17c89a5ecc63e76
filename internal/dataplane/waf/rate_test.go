package waf_test

import (
	"fmt"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/dataplane/waf"
)

// oneAMinute limits the second request of a key.
func oneAMinute(keyType string, members ...string) string {
	members = append(members, fmt.Sprintf(`"Limit":1,"EvaluationWindowSec":60,"AggregateKeyType":%q`, keyType))
	return `{"RateBasedStatement":{` + strings.Join(members, ",") + `}}`
}

func after(seconds int) *waf.Request {
	return with(get("/"), func(r *waf.Request) { r.Time = noon.Add(time.Duration(seconds) * time.Second) })
}

func TestRateLimits(t *testing.T) {
	type requests = []*waf.Request
	keys := func(k ...string) string { return oneAMinute("CUSTOM_KEYS", `"CustomKeys":`+list(k...)) }
	forwarded := func(fallback string) string {
		return `"ForwardedIPConfig":{"HeaderName":"xff","FallbackBehavior":"` + fallback + `"}`
	}
	scoped := func(s string) string { return oneAMinute("IP", `"ScopeDownStatement":`+s) }
	r, other := get("/"), from("192.0.2.1")
	known := with(get("/"), func(r *waf.Request) { r.ASN, r.JA3 = new(int64(64500)), "abc" })
	xff := requests{get("/", "XFF: 10.0.0.1"), get("/", "XFF: 10.0.0.2"), get("/", "XFF: 10.0.0.1, 10.0.0.3"), r, r}
	malformed := requests{get("/", "XFF: a"), get("/", "XFF: b")}
	for _, c := range []struct {
		name, statement string
		requests        requests
		want            string // for each request: . passes, X is limited, ? is not evaluated
	}{
		{"by address", oneAMinute("IP"), requests{r, other, r, other}, "..XX"},
		{"the window slides", oneAMinute("IP"), requests{after(0), after(60), after(119), after(179)}, "..X."},
		{"limited requests count", oneAMinute("IP"), requests{after(0), after(50), after(100)}, ".XX"},
		{"the clock goes back", oneAMinute("IP"), requests{after(100), after(0), after(1)}, "..X"},
		{"five minutes by default", `{"RateBasedStatement":{"Limit":1,"AggregateKeyType":"IP"}}`,
			requests{after(0), after(299), after(599)}, ".X."},
		{"within another statement", not(oneAMinute("IP")), requests{r, r}, "??"},
		{"all together", oneAMinute("CONSTANT"), requests{r, other}, ".X"},
		{"by forwarded address", oneAMinute("FORWARDED_IP", forwarded("MATCH")), xff, "..X.."},
		{"malformed addresses together", oneAMinute("FORWARDED_IP", forwarded("MATCH")), malformed, ".X"},
		{"or not at all", oneAMinute("FORWARDED_IP", forwarded("NO_MATCH")), malformed, ".."},
		{"only in scope", scoped(is(uriPath, "/a")), requests{r, get("/a"), r, get("/a")}, "...X"},
		{"perhaps in scope", scoped(maybe), requests{r, r, known, known, r}, ".??X?"},

		{"address and method", keys(`{"IP":{}}`, `{"HTTPMethod":{}}`), requests{r, post(""), other, r}, "...X"},
		{"forwarded key", oneAMinute("CUSTOM_KEYS", forwarded("MATCH"), `"CustomKeys":[{"ForwardedIP":{}}]`), xff, "..X.."},
		{"transformed path", keys(`{"UriPath":{` + steps("TextTransformations", "LOWERCASE") + `}}`),
			requests{get("/a"), get("/b"), get("/A")}, "..X"},
		{"bytes that are not UTF-8", keys(`{"UriPath":{}}`), requests{get("/\xfe"), get("/\xff")}, ".."},
		{"query", keys(`{"QueryString":{}}`), requests{r, r, get("/?a"), get("/?b"), get("/?a")}, "....X"},
		{"argument", keys(`{"QueryArgument":{"Name":"u"}}`), requests{get("/?u=1"), get("/?u=2"), get("/?x&U=1")}, "..X"},
		{"header", keys(`{"IP":{}}`, `{"Header":{"Name":"k"}}`), requests{r, r, get("/", "K: 1"), get("/", "K: 1")}, "...X"},
		{"cookie", keys(`{"Cookie":{"Name":"s"}}`), requests{get("/", "Cookie: s=1"), get("/", "Cookie: t=2; s=1")}, ".X"},
		{"ASN", keys(`{"ASN":{}}`, `{"IP":{}}`), requests{r, known, known}, "??X"},
		{"a missing part beats an unknown one", keys(`{"ASN":{}}`, `{"QueryString":{}}`), requests{r}, "."},
		{"JA3", keys(`{"JA3Fingerprint":{"FallbackBehavior":"NO_MATCH"}}`), requests{r, r, known, known}, "...X"},
		{"JA4", keys(`{"JA4Fingerprint":{"FallbackBehavior":"MATCH"}}`), requests{r, r}, ".X"},
		{"labels", keys(`{"LabelNamespace":{"Namespace":"path:"}}`), requests{r, r, get("/a"), get("/a"), get("/b")}, "...X?"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t,
				rule("a", is(uriPath, "/a"), count, labelled("path:a")),
				rule("b", and(is(uriPath, "/b"), maybe), count, labelled("path:b")),
				rule("r", c.statement, block))
			var got strings.Builder
			for _, r := range c.requests {
				switch v := w.send(r); {
				case v.Action == waf.Block:
					got.WriteByte('X')
				case strings.HasSuffix(summary(v), "r?"):
					got.WriteByte('?')
				default:
					got.WriteByte('.')
				}
			}
			equal(t, "outcomes", got.String(), c.want)
		})
	}
}

func TestEachUseOfARuleHasItsOwnCounters(t *testing.T) {
	w := newWorld(t, rule("g", useGroup(), asItIs), rule("h", useGroup(), asItIs)).withGroup(t, rule("r", oneAMinute("IP"), count))
	equal(t, "first", summary(w.send(get("/"))), "ALLOW")
	equal(t, "second", summary(w.send(get("/"))), "ALLOW g/r:COUNT h/r:COUNT")
	equal(t, "limited within the group", fmt.Sprint(w.LimitedAddresses(aclARN, "g", "r", noon)), "[203.0.113.9]")
	equal(t, "limited outside it", fmt.Sprint(w.LimitedAddresses(aclARN, "", "r", noon)), "[]")
	w.acl.ARN += "0"
	equal(t, "in another web ACL", summary(w.send(get("/"))), "ALLOW")
}

func TestPeekCountsNothing(t *testing.T) {
	w := newWorld(t, rule("r", oneAMinute("IP"), block))
	peek := func() string { return summary(waf.Evaluate(w.acl, w, get("/"), w.Peek())) }
	equal(t, "peek", peek(), no)
	equal(t, "peek again", peek(), no)
	equal(t, "the first real request", summary(w.send(get("/"))), no)
	equal(t, "peek after it", peek(), yes)
}

func TestLimitedAddresses(t *testing.T) {
	w := newWorld(t, rule("r", oneAMinute("IP"), block))
	limited := func(at time.Time) string { return fmt.Sprint(w.LimitedAddresses(aclARN, "", "r", at)) }
	for _, address := range []string{"192.0.2.1", "192.0.2.1", "192.0.2.2", "2001:db8::1", "2001:db8::1"} {
		w.send(from(address))
	}
	equal(t, "now", limited(noon), "[192.0.2.1 2001:db8::1]")
	equal(t, "a minute later", limited(noon.Add(time.Minute)), "[]")

	w.acl = newWorld(t, rule("r", strings.Replace(oneAMinute("IP"), "60", "120", 1), block)).acl
	equal(t, "with other settings", summary(w.send(from("192.0.2.1"))), no)
	equal(t, "limited with other settings", limited(noon), "[]")
}

func TestCountersAreBounded(t *testing.T) {
	w := newWorld(t, rule("r", oneAMinute("IP"), block))
	w.acl.VisibilityConfig.SampledRequestsEnabled = false
	idle, busy := from("192.0.2.1"), from("192.0.2.2")
	w.send(idle)
	w.sendIn(1, idle)
	for i, address := 0, netip.MustParseAddr("10.0.0.0"); i < 40_000; i, address = i+1, address.Next() {
		if w.send(from(address.String())); i%10_000 == 0 {
			w.send(busy)
		}
	}
	equal(t, "the idle client", summary(w.send(idle)), unknown)
	equal(t, "the busy client", summary(w.send(busy)), yes)
	equal(t, "a client after the window", summary(w.send(after(60))), no)
	equal(t, "the client of another account", summary(w.sendIn(1, idle)), yes)
}

// sendIn passes a request through the same web ACL in another account.
func (w *world) sendIn(account int, r *waf.Request) waf.Verdict {
	defer func() { w.acl.ARN = aclARN }()
	w.acl.ARN = arnIn(account)
	return w.send(r)
}

func arnIn(account int) string {
	return strings.Replace(aclARN, "111122223333", fmt.Sprintf("%012d", account), 1)
}

func TestConcurrentRequestsAreEachCountedOnce(t *testing.T) {
	w := newWorld(t, rule("r", oneAMinute("IP", `"ScopeDownStatement":`+and(
		`{"IPSetReferenceStatement":{"ARN":"office"}}`,
		`{"RegexMatchStatement":{"FieldToMatch":`+uriPath+`,"RegexString":"/"}}`)), block))
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() {
			for range 50 {
				w.send(from("192.0.2.1"))
				w.Samples(aclARN, "r", noon, noon, 10)
			}
		})
	}
	clients.Wait()
	_, blocked := w.Samples(aclARN, "r", noon, noon, 1)
	equal(t, "blocked", blocked, 8*50-1)
}
