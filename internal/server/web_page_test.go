package server_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const (
	browser = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"
	// deleteWeb needs no header of its own, so a page's image can be made to send it.
	deleteWeb = "Version=2012-06-01&Action=DeleteLoadBalancer&LoadBalancerName=web&X-Amz-Credential=" + testkit.Account
)

func TestNoWebPageReadsOrChangesAnything(t *testing.T) {
	u := newUser(t)
	u.must(u.createClassic("web"))
	for _, headers := range [][]string{
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://example.com"}, {"Origin", "null"},
		{"Referer", "http://example.com/"}, {"Host", "example.com:4566", "Sec-Fetch-Site", "same-origin"},
	} {
		for _, route := range []string{
			"GET /?" + deleteWeb, "POST /?" + deleteWeb, "OPTIONS /", "GET /metrics", "GET /_fakelb/state", "GET /_fakelb/calls",
			"GET /_fakelb/console/picture", "DELETE /_fakelb/state", "PUT /_fakelb/faults", "POST /_fakelb/clock", "PATCH /_fakelb/targets",
		} {
			method, path, _ := strings.Cut(route, " ")
			if r := u.send(method, path, "", headers...); r.status != http.StatusForbidden || r.header.Get("Access-Control-Allow-Origin") != "" {
				t.Errorf("%s with %v: got %d %.200s", route, headers, r.status, r.body)
			}
		}
	}
	// Over plain HTTP to another machine, a browser need not say which page it acts for.
	assert.Contains(t, u.send(http.MethodGet, "/?"+deleteWeb, "", "User-Agent", browser).body, "<Code>AccessDenied</Code>", "another origin")
	assert.Equal(t, len(u.calls("")), 1)
	u.wantClassics("web")

	assert.Equal(t, u.send(http.MethodGet, "/?"+deleteWeb, "").status, http.StatusOK)
	u.wantClassics()
}

func TestTheConsoleWorksInABrowser(t *testing.T) {
	u := newUser(t)
	for path, headers := range map[string][]string{
		"/_fakelb/":       {"Sec-Fetch-Site", "cross-site"}, // a link to it
		"/_fakelb/calls":  {"Sec-Fetch-Site", "same-origin"},
		"/_fakelb/faults": {"Referer", u.URL + "/_fakelb/"},
		"/_fakelb/state":  {"Sec-Fetch-Site", "none"}, // the address bar
	} {
		assert.Equal(t, u.send(http.MethodGet, path, "", append(headers, "User-Agent", browser)...).status, http.StatusOK)
	}
}

func TestOnlyNamesThatAnyoneCouldRegisterAreRefused(t *testing.T) {
	u := newUser(t, func(_ testing.TB, c *app.Config) { c.AllowedHosts = []string{"Fakelb.example.com"} })
	for status, hosts := range map[int]string{
		http.StatusOK: `localhost web.localhost 10.0.0.7:4566 [::1]:4566 fakelb:4566 app_fakelb_1 host.docker.internal
			registry.example.com-team-fakelb registry.example.com__team__fakelb fakelb.default fakelb.ci.svc fakelb.ci.svc.cluster.local.
			000000000000.127.0.0.1:4566 fakelb.example.com:443 bucket.fakelb.example.com`,
		http.StatusForbidden: `example.com EXAMPLE.COM. evil.example evil.test a.co.uk a.ck localhost.example.com 127.0.0.1.example.net
			notfakelb.example.com fakelb.example.com.example.org fakelb.ci ec2.us-east-1.amazonaws.com`,
	} {
		for host := range strings.FieldsSeq(hosts) {
			if r := u.send(http.MethodGet, "/_fakelb/state", "", "Host", host); r.status != status {
				t.Errorf("%s: got %d, want %d", host, r.status, status)
			}
		}
	}
	assert.Contains(t, u.send(http.MethodPost, "/", "{}", "Host", "example.com", "X-Amz-Target", "AWSWAF_20190729.ListIPSets").body,
		`"__type":"AccessDenied"`, "--allow-host")
}

func TestAClientThatUsesTheServerAsItsProxyMayNameAnyHostInAnAWSCall(t *testing.T) {
	u := newUser(t)
	transport := &http.Transport{Proxy: http.ProxyURL(testkit.OK(url.Parse(u.URL))(t)), DisableKeepAlives: true}
	for path, want := range map[string]int{"/?" + describeClassics: http.StatusOK, "/_fakelb/state": http.StatusForbidden} {
		reply, err := transport.RoundTrip(testkit.OK(http.NewRequestWithContext(t.Context(), http.MethodGet, "http://example.com"+path, nil))(t))
		u.must(err)
		reply.Body.Close()
		assert.Equal(t, reply.StatusCode, want)
	}
}
