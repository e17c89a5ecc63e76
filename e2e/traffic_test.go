//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/testkit"
)

// TestTraffic applies examples/alb-waf, and sends requests through it to two local servers.
func TestTraffic(t *testing.T) {
	t.Parallel()
	blue, green := namedServer(t, "blue"), namedServer(t, "green")
	server := serve(t, "--traffic", "127.0.0.1:0",
		"--target", "10.0.0.10="+blue.Listener.Addr().String(), "--target", "10.0.1.10="+green.Listener.Addr().String())
	port := regexp.MustCompile(`# Traffic: (\S+)`).FindStringSubmatch(server.Banner)[1]
	w := newWorkspace(t, "../examples/alb-waf", server.URL)
	w.apply()
	w.requireEmptyPlan()
	var dnsName string
	w.output("dns_name", &dnsName)

	browser := &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(testkit.OK(url.Parse(port))(t))}, Timeout: time.Minute}
	expect := func(uri string, want map[string]int) {
		t.Helper()
		if got := tally(t, browser, "http://"+dnsName+uri, 8); !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", uri, got, want)
		}
	}
	awaitTargets := func(want string) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
			explanation := w.run(binary, "explain", dnsName)
			if regexp.MustCompile(want).MatchString(explanation) {
				return
			}
			if time.Now().After(deadline) {
				t.Fatalf("want %s in:\n%s", want, explanation)
			}
			w.run(binary, "clock", "advance", "20s")
		}
	}

	awaitTargets(`(?s)is healthy.*is healthy`)
	expect("/", map[string]int{"blue": 4, "green": 4})
	expect("/api/orders", map[string]int{"green": 8})
	expect("/shop/cart", map[string]int{"blue": 6, "green": 2})
	expect("/api/../%61dmin", map[string]int{"403 Forbidden": 8})
	expect("/api/orders?id="+url.QueryEscape("1' OR '1'='1"), map[string]int{"403 Forbidden": 8})
	if got := w.run("curl", "--silent", "--show-error", "--proxy", port, "--noproxy", "", "http://"+dnsName+"/api/"); got != "green" {
		t.Errorf("curl got %q, want green", got)
	}

	blue.Close()
	awaitTargets(`10.0.0.10:8080 is unhealthy`)
	expect("/", map[string]int{"green": 8})
	expect("/shop/cart", map[string]int{"502 Bad Gateway": 6, "green": 2}) // a group keeps its share, healthy or not

	w.destroy()
	expect("/", map[string]int{"421 Misdirected Request": 8})
}

// namedServer answers every request with its name.
func namedServer(t *testing.T, name string) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, name) }))
	t.Cleanup(server.Close)
	return server
}

// tally sends n requests, and counts the replies by their body or, if they are errors, by their status.
func tally(t *testing.T, browser *http.Client, url string, n int) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for range n {
		reply, err := browser.Get(url)
		if err != nil {
			t.Fatal(err)
		}
		outcome := string(testkit.OK(io.ReadAll(reply.Body))(t))
		reply.Body.Close()
		if reply.StatusCode != http.StatusOK {
			outcome = reply.Status
		}
		counts[outcome]++
	}
	return counts
}
