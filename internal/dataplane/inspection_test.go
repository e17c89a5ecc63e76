package dataplane_test

import (
	"crypto/tls"
	"net/http"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/dataplane/fingerprint"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func exactly(field types.FieldToMatch, text string) types.Statement {
	statement := contains(field, text)
	statement.ByteMatchStatement.PositionalConstraint = "EXACTLY"
	return statement
}

func TestAWebACLSeesAFragment(t *testing.T) {
	s := onLoopback(t)
	lb := s.newALB()
	s.newRule(s.newListener(lb, 80, respond("404", "")), 1, path("/page"), respond("200", "page"))
	inFragment := types.FieldToMatch{UriFragment: &types.UriFragment{FallbackBehavior: "NO_MATCH"}}
	s.protect(lb, wafRule("no-admin", block, contains(inFragment, "admin")))
	for uri, want := range map[string]int{"/page#admin": 403, "/page#top": 200, "/page?admin": 200} {
		assert.Equal(t, s.explain(dataplane.Question{URL: site + uri}).Response.Status, want)
		assert.Equal(t, s.open().request("GET "+uri+" HTTP/1.1", "Host: web.localhost").StatusCode, want)
	}
}

func TestAWebACLSeesTheFingerprintsOfAClient(t *testing.T) {
	s := onLoopback(t)
	config := &tls.Config{InsecureSkipVerify: true, ServerName: "web.localhost"}
	var ja3, ja4 string
	l := testkit.OK(s.network.listen())(t)
	defer l.Close()
	go func() {
		_ = tls.Client(testkit.OK(s.network.dial(s.ctx, l.Addr().String()))(t), config).HandshakeContext(s.ctx)
	}()
	observer := tls.Server(testkit.OK(l.Accept())(t), &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		ja3, ja4 = fingerprint.JA3(hello), fingerprint.JA4(hello)
		return nil, http.ErrAbortHandler
	}})
	_ = observer.HandshakeContext(s.ctx)
	observer.Close()

	lb := s.newALB()
	s.newListener(lb, 443, respond("200", "in"))
	s.protect(lb, wafRule("known-bot", block, types.Statement{AndStatement: &types.AndStatement{Statements: []types.Statement{
		exactly(types.FieldToMatch{JA3Fingerprint: &types.JA3Fingerprint{FallbackBehavior: "NO_MATCH"}}, ja3),
		exactly(types.FieldToMatch{JA4Fingerprint: &types.JA4Fingerprint{FallbackBehavior: "NO_MATCH"}}, ja4),
	}}}))
	assert.Equal(t, s.newWire(tls.Client(s.open().Conn, config)).request("GET / HTTP/1.1", "Host: web.localhost").StatusCode, 403)
	assert.Equal(t, s.try(s.proxied(), secureSite), "200") // which offers HTTP/2

	assert.Equal(t, s.explain(dataplane.Question{URL: secureSite, JA3: ja3, JA4: ja4}).Action, dataplane.ActionBlock)
	assert.Equal(t, s.explain(dataplane.Question{URL: secureSite, JA3: ja3}).WebACL.NotEvaluated[0].Rule, "known-bot")
	for _, q := range []dataplane.Question{{URL: site, JA3: ja3}, {URL: secureSite, JA3: ja4}, {URL: secureSite, JA4: ja3}} {
		assert.Equal(t, s.admin(http.MethodPost, "explain", q).Code, http.StatusBadRequest)
	}
}

func TestTheOrderOfHeadersIsJudgedOnlyUnderHTTP1(t *testing.T) {
	s := onLoopback(t)
	lb := s.newALB()
	s.newListener(lb, 443, respond("200", "in"))
	s.protect(lb, wafRule("order", block, contains(types.FieldToMatch{HeaderOrder: &types.HeaderOrder{OversizeHandling: "CONTINUE"}}, "b:a")))
	assert.Equal(t, s.open().secure("web.localhost").request("GET / HTTP/1.1", "Host: web.localhost", "b: 1", "a: 2").StatusCode, 403)
	assert.Equal(t, s.try(s.proxied(), secureSite), "200 order")
}
