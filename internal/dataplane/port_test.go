package dataplane_test

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// takes checks, in a bubble, how long wait waits, to the nearest second.
func takes(t *testing.T, want time.Duration, wait func()) {
	t.Helper()
	start := time.Now()
	wait()
	assert.Equal(t, time.Since(start).Round(time.Second), want)
}

func TestWaysToNameAListener(t *testing.T) {
	s := onLoopback(t)
	s.backEnd("i-1", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("X-Forwarded-Port")) })
	lb := s.newClassic("Web", "i-1")
	_, ownPort, _ := net.SplitHostPort(s.port)

	for url, want := range map[string]string{
		"http://" + lb.dnsName:                  "200 80",
		"http://" + strings.ToLower(lb.dnsName): "200 80",
		"http://dualstack." + lb.dnsName + ".":  "200 80",
		"https://" + lb.dnsName:                 "200 443",
		"http://web.localhost:80":               "200 80",
		"https://web.localhost":                 "200 443",
		"http://web.localhost:443":              "400 the request is not encrypted, and the listener is HTTPS",
		"http://web.localhost:8":                "400 the request is not encrypted, and the listener is SSL",
		"http://web.localhost:7":                "200",
		"http://web.localhost:81": "421 fakelb: load balancer Web has no listener for TCP port 81; " +
			"its listeners are [TCP:7 SSL:8 HTTP:80 HTTPS:443]",
		"http://other.localhost": `421 fakelb: no load balancer is called "other.localhost": use its DNS name, or NAME.localhost`,
	} {
		assert.Equal(t, s.send(s.direct(), http.MethodGet, url, "").summary(), want)
		assert.Equal(t, s.get(url).summary(), want)
	}
	assert.Equal(t, s.send(s.direct(), http.MethodGet, "http://web.localhost:"+ownPort, "").summary(), "200 80")
	assert.Equal(t, s.send(s.direct(), http.MethodGet, "https://web.localhost:"+ownPort, "").summary(), "200 443")
	assert.Equal(t, s.connect("web.localhost:80").request("GET / HTTP/1.1", "Host: shop.test").summary(), "200 80")
}

func TestANameInTwoAccountsNeedsTheDNSName(t *testing.T) {
	s := onLoopback(t)
	s.namedBackEnds("i-1", "i-2")
	first := s.newClassic("web", "i-1")
	s.signIn("444455556666")
	second := s.newClassic("web", "i-2")

	assert.Equal(t, s.get("http://"+first.dnsName).summary(), "200 i-1")
	assert.Equal(t, s.get("http://"+second.dnsName).summary(), "200 i-2")
	assert.Equal(t, strings.HasPrefix(s.get("http://web.localhost").summary(), "421 fakelb: web.localhost could be any of 2"), true)

	testkit.OK(s.elb.DeleteLoadBalancer(s.ctx, &elb.DeleteLoadBalancerInput{LoadBalancerName: &second.name}))(t)
	assert.Equal(t, s.get("http://web.localhost").summary(), "200 i-1")
	assert.Equal(t, s.get("http://"+second.dnsName).StatusCode, 421)
}

func TestNamesThatDifferInCaseAreToldApartByTheirSpelling(t *testing.T) {
	s := onLoopback(t)
	s.namedBackEnds("i-1", "i-2")
	upper, lower := s.newClassic("Web", "i-1"), s.newClassic("web", "i-2")
	assert.Equal(t, s.get("http://Web.localhost").summary(), "200 i-1")
	assert.Equal(t, s.get("http://web.LOCALHOST").summary(), "200 i-2")
	assert.Equal(t, s.get("http://WEB.localhost").summary(), fmt.Sprintf("421 fakelb: WEB.localhost could be any of 2 load balancers; "+
		"use a DNS name: %s (classic, account %[3]s), %[2]s (classic, account %[3]s)", upper.dnsName, lower.dnsName, testkit.Account))
}

func TestAKeptConnectionNoticesThatItsLoadBalancerIsGone(t *testing.T) {
	s := onLoopback(t)
	s.namedBackEnds("i-1")
	lb := s.newClassic("web", "i-1")
	w := s.connect("web.localhost:80")
	assert.Equal(t, w.request("GET / HTTP/1.1", "Host: shop.test").summary(), "200 i-1")
	testkit.OK(s.elb.DeleteLoadBalancer(s.ctx, &elb.DeleteLoadBalancerInput{LoadBalancerName: &lb.name}))(t)
	assert.Equal(t, w.request("GET / HTTP/1.1", "Host: shop.test").summary(), "421 fakelb: load balancer web has been deleted")
}

func TestTheCertificateNamesTheLoadBalancer(t *testing.T) {
	s := onLoopback(t)
	lb := s.newClassic("web")
	assert.Equal(t, s.get("https://web.localhost").TLS.PeerCertificates[0].DNSNames, []string{lb.dnsName, "web.localhost"})
}

func TestOnlyMappedAddressesAreDialled(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stage) {
		s.streamBackEnd("i-mapped", echo(""))
		s.forwardAll(s.newALB(), 80, s.newGroup("web", "HTTP", "10.0.1.5"))
		s.forwardAll(s.newNLB("db"), 5432, s.newGroup("db", "TCP", "10.0.1.6"))
		s.newClassic("old", "i-1")

		assert.Equal(t, s.get("http://web.localhost").summary(),
			"502 target 10.0.1.5:8080 is not mapped: say where it listens with --target 10.0.1.5:8080=HOST:PORT")
		assert.Equal(t, s.get("http://old.localhost").StatusCode, 502)
		assert.Equal(t, s.connect("db.localhost:5432").line(), "closed")
		for _, foreign := range []string{"foreign.invalid:80", "10.0.1.5:8080", "i-mapped:80", "web-1.us-east-1.elb.invalid:80", s.port} {
			assert.Equal(t, s.get("http://"+foreign).StatusCode, 421)
			assert.Equal(t, s.open().request("CONNECT "+foreign+" HTTP/1.1", "Host: "+foreign).StatusCode, 421)
			assert.Equal(t, s.connect("web.localhost:80").request("CONNECT "+foreign+" HTTP/1.1", "Host: "+foreign).StatusCode, 400)
			assert.Equal(t, s.connect("web.localhost:80").request("GET http://"+foreign+"/ HTTP/1.1", "Host: "+foreign).StatusCode, 502)
		}
		assert.Equal(t, s.open().secure("foreign.invalid").Conn.(*tls.Conn).Handshake() != nil, true)
		time.Sleep(time.Minute) // in which health checks would have gone out
		assert.Equal(t, s.dials(), nil)

		address := s.listen("10.0.1.6").Addr().String()
		time.Sleep(time.Second)
		assert.Equal(t, s.dials(), []string{address})
	})
}

func TestATargetCannotLeadBackToThePort(t *testing.T) {
	s := onLoopback(t, func(_ testing.TB, c *app.Config) {
		port, dial := c.Traffic.Listener.Addr().String(), c.Traffic.Dialer
		c.Traffic.Targets = []string{"10.0.1.5=alias.invalid:80"}
		c.Traffic.Dialer = func(ctx context.Context, network, _ string) (net.Conn, error) { return dial(ctx, network, port) }
	})
	s.newListener(s.newALB(), 80, forward(s.newGroup("web", "HTTP", "10.0.1.5")))
	assert.Equal(t, s.get("http://web.localhost").summary(),
		"502 target 10.0.1.5:8080 at alias.invalid:80: that is fakelb's own traffic port, so every request would come back for ever")
}

func TestSlowClientsAreCutOff(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stage) {
		s.backEnd("i-1", mirror)
		s.newClassic("web", "i-1")
		cutAfter := func(want time.Duration, w *wire, text string) {
			t.Helper()
			go func() {
				for i := 0; i < len(text); i, _ = i+1, <-time.After(time.Second) {
					if _, err := w.Write([]byte{text[i]}); err != nil {
						return
					}
				}
			}()
			takes(t, want, func() { _, _ = io.Copy(io.Discard, w.reader) })
			time.Sleep(2 * time.Second) // for the writer to notice
		}
		cutAfter(30*time.Second, s.open(), "")
		cutAfter(30*time.Second, s.open(), "GET / HTTP/1.1\r\nX-Slow: "+strings.Repeat("a", 100))
		cutAfter(30*time.Second, s.open(), "\x16\x03\x01\x10\x00"+strings.Repeat("a", 100))
		cutAfter(time.Minute, s.connect("web.localhost:7"), "")

		kept := s.open()
		assert.Equal(t, kept.request("GET / HTTP/1.1", "Host: web.localhost").StatusCode, 200)
		cutAfter(61*time.Second, kept, "")

		stalled := s.open()
		stalled.write("POST / HTTP/1.1\r\nHost: web.localhost\r\nContent-Length: 10\r\n\r\nhalf")
		cutAfter(61*time.Second, stalled, "")
	})
}

func TestOversizeAndMalformedRequests(t *testing.T) {
	s := onLoopback(t)
	s.forwardAll(s.newALB(), 80, s.newGroup("web", "HTTP"))
	const get, host = "GET / HTTP/1.1", "Host: web.localhost"
	for _, c := range []struct {
		lines []string
		want  int
	}{
		{[]string{get, host, "X: " + strings.Repeat("a", 17<<10)}, 400},
		{[]string{get, host, "X: " + strings.Repeat("a", 140<<10)}, 400},
		{[]string{get, host, "X-Forwarded-For: " + strings.Repeat("10.0.0.1,", 31)}, 463},
		{[]string{get, host, "Transfer-Encoding: gzip"}, 501},
		{[]string{get, host, "Content-Length: 1", "Content-Length: 2"}, 400},
		{[]string{get, "Host: web.localhost:99999"}, 421},
		{[]string{"TRACE / HTTP/1.1", host}, 405},
		{[]string{"hello"}, 400},
	} {
		assert.Equal(t, s.open().request(c.lines...).StatusCode, c.want)
	}
}

func TestCloseEndsEveryConnection(t *testing.T) {
	s := onLoopback(t)
	reached := make(chan bool)
	s.backEnd("i-1:8080", func(_ http.ResponseWriter, r *http.Request) {
		reached <- true
		<-r.Context().Done()
	})
	s.streamBackEnd("i-1:7000", echo(""))
	s.newClassic("web", "i-1")
	silent, waiting, streaming, shaking := s.open(), s.open(), s.connect("web.localhost:7"), s.connect("web.localhost:443")
	waiting.write("GET / HTTP/1.1\r\nHost: web.localhost\r\n\r\n")
	<-reached
	assert.Equal(t, streaming.say("hello"), "hello")

	assert.Equal(t, s.close(), nil)
	for _, w := range []*wire{silent, waiting, streaming, shaking} {
		_, err := io.Copy(io.Discard, w.reader)
		assert.Equal(t, errors.Is(err, os.ErrDeadlineExceeded), false)
	}
}
