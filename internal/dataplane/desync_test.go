package dataplane_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const desyncMode = "routing.http.desync_mitigation_mode"

func returnBody(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	fmt.Fprint(w, string(body))
}

func TestDesyncMitigationFollowsItsMode(t *testing.T) {
	s := onLoopback(t)
	s.backEnd(ipA, returnBody)
	lb, _, _ := s.newSite(ipA)
	const (
		get, post = "GET / HTTP/1.1\r\nHost: web.localhost\r\n", "POST / HTTP/1.1\r\nHost: web.localhost\r\n"
		chunks    = "\r\n2\r\nhi\r\n0\r\n\r\n"

		passes, closes, blocked, beyond = "200", "200 close", "400 close", "400 close desync-mitigation"
	)
	acceptable, ambiguous := [3]string{passes, passes, blocked}, [3]string{passes, closes, blocked}
	severe := [3]string{beyond, blocked, blocked}
	cases := []struct {
		request, reason string
		want            [3]string
	}{
		{post + "Transfer-Encoding: chunked\r\n" + chunks, "", [3]string{passes, passes, passes}},
		{post + "Transfer-Encoding: identity\r\n\r\n", "", [3]string{passes, passes, passes}},
		{get + "Content-Length: 0\r\n\r\n", "GetHeadZeroContentLength", acceptable},
		{get + "X-Name: Zoë\r\n\r\n", "NonCompliantHeader", acceptable},
		{get + "X-Bell: \a\r\n\r\n", "NonCompliantHeader", [3]string{"200 desync-mitigation", "200 desync-mitigation", blocked}},
		{"GET / HTTP/1.2\r\nHost: web.localhost\r\n\r\n", "NonCompliantVersion", acceptable},
		{"GET / HTTP/1.1\nHost: web.localhost\n\n", "NonCrLfLineTermination", acceptable},
		{get + "Content-Length: 2\r\n\r\nhi", "UndefinedContentLengthSemantics", ambiguous},
		{get + "Transfer-Encoding: chunked\r\n" + chunks, "UndefinedTransferEncodingSemantics", ambiguous},
		{post + "Content-Length: 2\r\nContent-Length: 2\r\n\r\nhi", "DuplicateContentLength", ambiguous},
		{post + "Content-Length: 4\r\nTransfer-Encoding: chunked\r\n" + chunks, "BothTeClPresent", ambiguous},
		{get + "Transfer_Encoding: chunked\r\n\r\n", "SuspiciousHeader", ambiguous},
		{get + "X-Long: a\r\n b\r\n\r\n", "MultilineHeader", ambiguous},
		{get + "X-Bare\r\n\r\n", "MissingHeaderColon", ambiguous},
		{get + " \r\n\r\n", "EmptyHeader", ambiguous},
		{"GET /\x01 HTTP/1.1\r\nHost: web.localhost\r\n\r\n", "AmbiguousUri", [3]string{beyond, beyond, blocked}},
		{"GET /\x00 HTTP/1.1\r\nHost: web.localhost\r\n\r\n", "BadUri", severe},
		{"G(T / HTTP/1.1\r\nHost: web.localhost\r\n\r\n", "BadMethod", severe},
		{"GET / HTTP/one\r\nHost: web.localhost\r\n\r\n", "BadVersion", severe},
		{get + "X-Null: \x00\r\n\r\n", "BadHeader", [3]string{"200 desync-mitigation", blocked, blocked}},
		{post + "Content-Length: -1\r\n\r\n", "BadContentLength", severe},
		{post + "Content-Length: 1\r\nContent-Length: 2\r\n\r\n", "MultipleContentLength", severe},
		{post + "Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n\r\n", "MultipleTransferEncodingChunked", severe},
		{post + "Transfer-Encoding: xchunked\r\n\r\n", "BadTransferEncoding", [3]string{"501 close", blocked, blocked}},
	}
	for i, mode := range []string{"monitor", "defensive", "strictest"} {
		s.set(*lb.LoadBalancerArn, desyncMode, mode)
		for _, c := range cases {
			w := s.open()
			w.write(c.request)
			reply := w.reply()
			got := reply.Status[:3]
			if reply.Close {
				got += " close"
			}
			if got = strings.TrimSpace(got + " " + reply.doubts()); got != c.want[i] {
				t.Errorf("%s, %q: got %s (%s), want %s", mode, c.request, got, reply.summary(), c.want[i])
			}
			if got == blocked {
				assert.Contains(t, reply.summary()+reply.body, "("+c.reason+")", "<h1>400 Bad Request</h1>")
			}
		}
	}
	assert.Contains(t, s.explain(dataplane.Question{URL: site, Method: "GET", Body: "hi"}).Response.Reason, "UndefinedContentLengthSemantics")
}

func TestASpaceInAURIIsPassedOnUnlessTheModeIsStrictest(t *testing.T) {
	s := onLoopback(t)
	s.streamBackEnd(ipA, rawMirror)
	lb, _, _ := s.newSite(ipA)
	assert.Contains(t, s.open().request("GET /a b?c d HTTP/1.1", "Host: web.localhost").body, "GET /a b?c d HTTP/1.1\n")
	s.set(*lb.LoadBalancerArn, desyncMode, "strictest")
	assert.Contains(t, s.open().request("GET /a b HTTP/1.1", "Host: web.localhost").summary(), "400", "SpaceInUri")
}

func TestEveryRequestOfAPipelineIsJudged(t *testing.T) {
	s := onLoopback(t)
	s.backEnd(ipA, returnBody)
	lb, _, _ := s.newSite(ipA)
	s.set(*lb.LoadBalancerArn, desyncMode, "strictest")
	const post = "POST / HTTP/1.1\r\nHost: web.localhost\r\n"
	w := s.open()
	w.write(post + "Content-Length: 3\r\n\r\none" + "\r\n" +
		post + "Transfer-Encoding: chunked\r\n\r\n1;a=b\r\nt\r\n2\r\nwo\r\n0\r\nTrailer: c\r\n\r\n" +
		post + "Content-Length: 0\r\nContent-Length: 0\r\n\r\n" + post + "\r\n")
	assert.Equal(t, []string{w.reply().summary(), w.reply().summary(), w.reply().Status, w.line()},
		[]string{"200 one", "200 two", "400 Bad Request", "closed"})
}

func TestABrokenBodyIsTheClientsFault(t *testing.T) {
	s := onLoopback(t)
	s.backEnd(ipA, returnBody)
	s.newSite(ipA)
	assert.Equal(t, s.open().request("POST / HTTP/1.1", "Host: web.localhost", "Transfer-Encoding: chunked", "", "many").StatusCode, 400)
}

func TestAClassicLoadBalancerMitigatesDesyncToo(t *testing.T) {
	s := onLoopback(t)
	s.newClassic("old")
	status := func() int {
		return s.open().request("GET / HTTP/1.1", "Host: old.localhost", "Content-Length: 0").StatusCode
	}
	assert.Equal(t, status(), 503)
	testkit.OK(s.elb.ModifyLoadBalancerAttributes(s.ctx, &elb.ModifyLoadBalancerAttributesInput{
		LoadBalancerName: new("old"), LoadBalancerAttributes: &types.LoadBalancerAttributes{
			AdditionalAttributes: []types.AdditionalAttribute{{Key: new("elb.http.desyncmitigationmode"), Value: new("strictest")}},
		},
	}))(t)
	assert.Equal(t, status(), 400)
}

func TestHeadersKeepTheClientsSpelling(t *testing.T) {
	s := onLoopback(t)
	s.streamBackEnd(ipA, rawMirror)
	lb, _, group := s.newSite(ipA)
	s.forwardAll(lb, 443, group)

	old := s.open().request("GET / HTTP/1.1", "host: web.localhost", "X-API-key: a", "user-agent: b", "x-forwarded-proto: c").body
	assert.Contains(t, old, "\nHost: web.localhost\n", "\nX-API-key: a\n", "\nuser-agent: b\n", "\nX-Forwarded-Proto: http\n")
	assert.Lacks(t, old, "User-Agent", "x-forwarded")

	h2 := s.send(s.proxied(), http.MethodPost, secureSite, "hi", "X-Api-Key: a", "User-Agent: b")
	assert.Equal(t, h2.Proto, "HTTP/2.0")
	assert.Contains(t, h2.body, "\nx-api-key: a\n", "\nuser-agent: b\n", "\ncontent-length: 2\n",
		"\nHost: ", "\nX-Forwarded-For: ", "\nX-Forwarded-Proto: ", "\nX-Forwarded-Port: ", "\nX-Amzn-Trace-Id: ")
	assert.Lacks(t, h2.body, "User-Agent", "Content-Length", "Transfer-Encoding")
}
