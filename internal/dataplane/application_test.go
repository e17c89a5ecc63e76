package dataplane_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const site = "http://web.localhost"

// newSite sets up the Application Load Balancer at site, with one group that gets all requests to port 80.
func (s *stage) newSite(addresses ...string) (lb types.LoadBalancer, listener, group string) {
	s.t.Helper()
	lb, group = s.newALB(), s.newGroup("web", "HTTP", addresses...)
	return lb, s.forwardAll(lb, 80, group), group
}

func TestEveryKindOfConditionRoutes(t *testing.T) {
	s := onLoopback(t)
	listener := s.newListener(s.newALB(), 80, respond("404", "default"))
	for i, condition := range []types.RuleCondition{
		{Field: new("source-ip"), SourceIpConfig: &types.SourceIpConditionConfig{Values: []string{"192.0.2.0/24"}}},
		{Field: new("host-header"), Values: []string{"*.shop.test"}},
		{Field: new("path-pattern"), PathPatternConfig: &types.PathPatternConditionConfig{RegexValues: []string{`^/v\d+/`}}},
		{Field: new("http-header"), HttpHeaderConfig: &types.HttpHeaderConditionConfig{HttpHeaderName: new("X-Env"), Values: []string{"b?ta"}}},
		{Field: new("http-request-method"), HttpRequestMethodConfig: &types.HttpRequestMethodConditionConfig{Values: []string{"PURGE"}}},
		{Field: new("query-string"), QueryStringConfig: &types.QueryStringConditionConfig{
			Values: []types.QueryStringKeyValuePair{{Key: new("debug"), Value: new("on")}},
		}},
	} {
		s.newRule(listener, int32(i+8), condition, respond("200", *condition.Field))
	}
	const get, host = "GET / HTTP/1.1", "Host: web.localhost"
	for want, lines := range map[string][]string{
		"404 default":             {get, host, "X-Forwarded-For: 192.0.2.1"},
		"200 host-header":         {"GET " + site + "/v1/ HTTP/1.1", "Host: WWW.shop.test:80"},
		"200 path-pattern":        {"GET /old/../v%32/ HTTP/1.1", host, "X-Env: beta"},
		"200 http-header":         {get, host, "X-Env: live", "x-env: BETA"},
		"200 http-request-method": {"PURGE / HTTP/1.1", host},
		"200 query-string":        {"GET /?a=1&DEBUG=on HTTP/1.1", host},
	} {
		assert.Equal(t, s.open().request(lines...).summary(), want)
	}

	local := types.RuleCondition{Field: new("source-ip"), SourceIpConfig: &types.SourceIpConditionConfig{Values: []string{"127.0.0.0/8"}}}
	s.newRule(listener, 1, local, respond("200", "local"))
	assert.Equal(t, s.get(site).summary(), "200 local")
}

func TestAChangeAppliesToAnOpenConnection(t *testing.T) {
	s := onLoopback(t)
	listener := s.newListener(s.newALB(), 80, respond("200", "before"))
	w := s.connect("web.localhost:80")
	assert.Equal(t, w.request("GET / HTTP/1.1", "Host: shop.test").body, "before")
	s.newRule(listener, 1, path("/"), respond("200", "after"))
	assert.Equal(t, w.request("GET / HTTP/1.1", "Host: shop.test").body, "after")
}

func TestTransformsChangeWhatTheTargetGets(t *testing.T) {
	s := onLoopback(t)
	s.backEnd("10.0.1.5", mirror)
	_, listener, group := s.newSite("10.0.1.5")
	rewrite := func(regex, replace string) []types.RewriteConfig {
		return []types.RewriteConfig{{Regex: &regex, Replace: &replace}}
	}
	s.newRule(listener, 1, path("/dp/*"), forward(group),
		types.RuleTransform{Type: "url-rewrite", UrlRewriteConfig: &types.UrlRewriteConfig{Rewrites: rewrite(`^/dp/(\w+)$`, "/item?id=$1")}},
		types.RuleTransform{
			Type: "host-header-rewrite", HostHeaderRewriteConfig: &types.HostHeaderRewriteConfig{Rewrites: rewrite(`^web\.(.*)$`, "shop.$1")},
		})

	for uri, want := range map[string]string{
		"/dp/42":             "shop.localhost/item?id=42",
		"/dp/4/2":            "shop.localhost/dp/4/2",
		"/a/../%7e%2F?b;c=%": "web.localhost/a/../%7e%2F?b;c=%",
		"//a//b":             "web.localhost//a//b",
	} {
		got := s.mirrored(s.open().request("GET "+uri+" HTTP/1.1", "Host: web.localhost"))
		assert.Equal(t, got.Host+got.RequestURI, want)
	}
}

func TestRedirects(t *testing.T) {
	s := onLoopback(t)
	redirect := func(config types.RedirectActionConfig) types.Action {
		return types.Action{Type: types.ActionTypeEnumRedirect, RedirectConfig: &config}
	}
	listener := s.newListener(s.newALB(), 80,
		redirect(types.RedirectActionConfig{StatusCode: "HTTP_301", Protocol: new("HTTPS"), Port: new("443")}))
	s.newRule(listener, 1, path("/old"), redirect(types.RedirectActionConfig{StatusCode: "HTTP_302", Path: new("/new/#{path}")}))

	moved := s.get(site + "/a?b=c")
	assert.Equal(t, moved.Status+" "+moved.Header.Get("Location"), "301 Moved Permanently https://web.localhost:443/a?b=c")
	found := s.get(site + "/old")
	assert.Equal(t, found.Status+" "+found.Header.Get("Location"), "302 Moved Temporarily http://web.localhost:80/new/old")
	assert.Equal(t, found.ContentLength, 110)
}

func TestFixedResponsesAndListenerHeaders(t *testing.T) {
	s := onLoopback(t)
	s.namedBackEnds("10.0.1.5")
	_, listener, _ := s.newSite("10.0.1.5")
	s.newRule(listener, 1, path("/tea"), respond("418", "<b>brewing</b>"))

	tea := s.get(site + "/tea")
	tea.Header.Del("Date")
	assert.Equal(t, tea.summary(), "418 <b>brewing</b>")
	assert.Equal(t, tea.Header, http.Header{"Server": {"awselb/2.0"}, "Content-Type": {"text/plain; charset=utf-8"}, "Content-Length": {"14"}})

	s.set(listener, "routing.http.response.server.enabled", "false")
	s.set(listener, "routing.http.response.x_frame_options.header_value", "DENY")
	for _, r := range []reply{s.get(site + "/tea"), s.get(site)} {
		assert.Equal(t, r.Header.Get("Server")+r.Header.Get("X-Frame-Options"), "DENY")
		assert.Equal(t, r.Header["Content-Security-Policy"], nil)
	}
}

func TestForwardingHeaders(t *testing.T) {
	s := onLoopback(t)
	s.backEnd("10.0.1.5", mirror)
	lb, _, group := s.newSite("10.0.1.5")
	https := s.forwardAll(lb, 443, group)
	s.forwardAll(lb, 8000, group)
	sent := []string{"Host: Shop.Test:99", "X-Forwarded-For: 192.0.2.1", "X-Forwarded-Proto: gopher", "X_Odd: 1"}
	seen := func(port string) *http.Request {
		return s.mirrored(s.connect("web.localhost:" + port).request(append([]string{"GET / HTTP/1.1"}, sent...)...))
	}

	got := seen("80")
	assert.Equal(t, regexp.MustCompile(`^Root=1-[0-9a-f]{8}-[0-9a-f]{24}$`).MatchString(got.Header.Get("X-Amzn-Trace-Id")), true)
	got.Header.Del("X-Amzn-Trace-Id")
	assert.Equal(t, got.Header, http.Header{
		"X-Forwarded-For": {"192.0.2.1, 127.0.0.1"}, "X-Forwarded-Proto": {"http"}, "X-Forwarded-Port": {"80"}, "X_odd": {"1"},
	})
	assert.Equal(t, got.Host+" "+seen("8000").Host, "shop.test shop.test:99")

	s.set(*lb.LoadBalancerArn, "routing.http.xff_client_port.enabled", "true")
	assert.Equal(t, regexp.MustCompile(`, 127.0.0.1:\d+$`).MatchString(seen("80").Header.Get("X-Forwarded-For")), true)
	s.set(*lb.LoadBalancerArn, "routing.http.xff_header_processing.mode", "remove")
	assert.Equal(t, seen("80").Header["X-Forwarded-For"], nil)

	s.set(*lb.LoadBalancerArn, "routing.http.xff_header_processing.mode", "preserve")
	s.set(*lb.LoadBalancerArn, "routing.http.preserve_host_header.enabled", "true")
	s.set(*lb.LoadBalancerArn, "routing.http.drop_invalid_header_fields.enabled", "true")
	got = seen("80")
	assert.Equal(t, []string{got.Host, got.Header.Get("X-Forwarded-For"), got.Header.Get("X_Odd")}, []string{"Shop.Test:99", "192.0.2.1", ""})

	s.set(*lb.LoadBalancerArn, "routing.http.x_amzn_tls_version_and_cipher_suite.enabled", "true")
	s.set(https, "routing.http.request.x_amzn_tls_cipher_suite.header_name", "Cipher")
	secure := s.mirrored(s.get("https://" + *lb.DNSName)).Header
	assert.Equal(t, secure.Get("X-Forwarded-Proto")+" "+secure.Get("X-Amzn-Tls-Version"), "https TLSv1.2")
	assert.Equal(t, secure.Get("Cipher"), "ECDHE-ECDSA-AES128-GCM-SHA256")
}

func TestHTTP2IsOfferedUnlessSwitchedOff(t *testing.T) {
	s := onLoopback(t)
	lb := s.newALB()
	s.newListener(lb, 443, respond("200", ""))
	assert.Equal(t, s.get("https://web.localhost").Proto, "HTTP/2.0")
	s.set(*lb.LoadBalancerArn, "routing.http2.enabled", "false")
	assert.Equal(t, s.get("https://web.localhost").Proto, "HTTP/1.1")
}

func TestTheGroupDecidesTheProtocolVersion(t *testing.T) {
	s := onLoopback(t)
	s.backEnd("10.0.1.5", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(http.TrailerPrefix+"Grpc-Status", "12")
		fmt.Fprint(w, r.Proto)
		_ = http.NewResponseController(w).Flush()
	})
	listener := s.newListener(s.newALB(), 443, respond("404", ""))
	for i, version := range []string{"HTTP1", "HTTP2", "GRPC"} {
		group := s.createGroup(elbv2.CreateTargetGroupInput{Name: &version, Protocol: "HTTP", ProtocolVersion: &version}, "10.0.1.5")
		s.newRule(listener, int32(i+1), path("/"+version), forward(group))
		s.awaitHealth(group, "healthy")
	}
	call := func(path string) reply {
		return s.send(s.proxied(), http.MethodPost, "https://web.localhost"+path, "", "Content-Type: application/grpc", "Te: trailers")
	}

	assert.Equal(t, s.get("https://web.localhost/HTTP1").summary(), "200 HTTP/1.1")
	assert.Equal(t, s.get("https://web.localhost/HTTP2").summary(), "200 HTTP/2.0")
	assert.Equal(t, call("/GRPC").Trailer.Get("Grpc-Status"), "12")
	assert.Equal(t, call("/HTTP1").StatusCode, 464)
	assert.Equal(t, s.get("https://web.localhost/GRPC").StatusCode, 464)
	assert.Equal(t, s.connect("web.localhost:443").secure("").request("GET /HTTP2 HTTP/1.1", "Host: a").StatusCode, 464)
}

func TestAnHTTPSGroupIsReachedOverTLS(t *testing.T) {
	s := onLoopback(t)
	s.secureBackEnd("10.0.1.5", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.TLS != nil) })
	s.namedBackEnds("10.0.1.6")
	lb := s.newALB()
	s.newListener(lb, 80, forward(s.newGroup("secure", "HTTPS", "10.0.1.5")))
	s.newListener(lb, 81, forward(s.newGroup("plain", "HTTPS", "10.0.1.6")))
	assert.Equal(t, s.get(site).summary(), "200 true")
	assert.Equal(t, s.get(site+":81").StatusCode, 502)
}

func TestWebSocketsPassThrough(t *testing.T) {
	s := onLoopback(t)
	s.backEnd("10.0.1.5", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Upgrade") != "websocket" {
			return
		}
		if c, _, err := http.NewResponseController(w).Hijack(); err == nil {
			defer c.Close()
			fmt.Fprint(c, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
			echo("got ")(c)
		}
	})
	s.newSite("10.0.1.5")
	w := s.open()
	assert.Equal(t, w.request("GET / HTTP/1.1", "Host: web.localhost", "Connection: Upgrade", "Upgrade: websocket").StatusCode, 101)
	assert.Equal(t, w.say("ping"), "got ping")
}

func TestExpectIsAnsweredAndNotPassedOn(t *testing.T) {
	s := onLoopback(t)
	s.backEnd("10.0.1.5", mirror)
	s.newSite("10.0.1.5")
	w := s.open()
	assert.Equal(t, w.request("PUT / HTTP/1.1", "Host: web.localhost", "Expect: 100-continue", "Content-Length: 4").StatusCode, 100)
	w.write("body")
	r := w.reply()
	assert.Equal(t, strings.HasSuffix(r.body, "\r\n\r\nbody"), true)
	assert.Equal(t, s.mirrored(r).Header.Get("Expect"), "")
}

func TestBadGateway(t *testing.T) {
	s := onLoopback(t)
	stop := s.backEnd("10.0.1.5", func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/abort":
			panic(http.ErrAbortHandler)
		case "/large":
			w.Header().Set("X-Large", strings.Repeat("a", 33<<10))
		}
	})
	s.newSite("10.0.1.5")
	assert.Equal(t, s.get(site+"/abort").StatusCode, 502)
	assert.Equal(t, s.get(site+"/large").StatusCode, 502)
	assert.Equal(t, s.get(site).StatusCode, 200)

	stop()
	r := s.get(site)
	assert.Equal(t, fmt.Sprint(r.Status, " ", r.Header.Get("Server"), " ", len(r.body)), "502 Bad Gateway awselb/2.0 122")
	assert.Equal(t, strings.HasSuffix(r.summary(), "connection refused"), true)
}

func TestAGroupWithoutTargetsAnswers503(t *testing.T) {
	s := onLoopback(t)
	s.namedBackEnds("10.0.1.5")
	_, _, group := s.newSite("10.0.1.5")
	s.deregister(group, "10.0.1.5")
	r := s.get(site)
	assert.Equal(t, r.Status, "503 Service Temporarily Unavailable")
	assert.Equal(t, r.summary(), "503 there is no target in service in web")
}

func TestASilentTargetTimesOut(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stage) {
		s.backEnd("10.0.1.5", hangAt("/slow"))
		lb, _, _ := s.newSite("10.0.1.5")
		s.set(*lb.LoadBalancerArn, "idle_timeout.timeout_seconds", "7")
		takes(t, 7*time.Second, func() { assert.Equal(t, s.get(site+"/slow").Status, "504 Gateway Time-out") })
	})
}

func TestARequestInFlightHasTheDelayToFinish(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stage) {
		s.backEnd("10.0.1.5", hangAt("/slow"))
		_, _, group := s.newSite("10.0.1.5")
		s.set(group, "deregistration_delay.timeout_seconds", "20")
		w := s.open()
		w.write("GET /slow HTTP/1.1\r\nHost: web.localhost\r\n\r\n")
		time.Sleep(time.Second)
		s.deregister(group, "10.0.1.5")
		assert.Equal(t, s.get(site).StatusCode, 503)
		takes(t, 20*time.Second, func() {
			assert.Equal(t, w.reply().summary(), "502 the target was deregistered, and its time to drain is over")
		})
	})
}

// hangAt is a back end that never answers at one path.
func hangAt(path string) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == path {
			<-r.Context().Done()
		}
	}
}

func TestAnOldConnectionIsClosed(t *testing.T) {
	s := onLoopback(t)
	s.newListener(s.newALB(), 80, respond("200", ""))
	w := s.open()
	assert.Equal(t, w.request("GET / HTTP/1.1", "Host: web.localhost").Close, false)
	s.advance(time.Hour)
	assert.Equal(t, w.request("GET / HTTP/1.1", "Host: web.localhost").Close, true)
}

func TestNoTrafficWhileProvisioning(t *testing.T) {
	s := onLoopback(t, testkit.AWSTiming)
	s.newListener(s.newALB(), 80, respond("200", "up"))
	assert.Equal(t, s.get(site).summary(), "421 fakelb: load balancer web takes no traffic: its state is provisioning")
	s.advance(time.Hour)
	assert.Equal(t, s.get(site).summary(), "200 up")
}
