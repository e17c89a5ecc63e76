package server_test

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/aws/wire"
	"github.com/fakelb/fakelb/internal/server"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestARequestPassesAtEachLimitAndIsRefusedJustPastIt(t *testing.T) {
	waf := "X-Amz-Target: " + wafTarget + "CheckCapacity"
	// Together they are longer than net/http lets a URL be, unless it is told otherwise.
	unknown := func(count int) string { return strings.Repeat("&Unknown.member.12345=x", count) }
	list := func(first, count int) string {
		var items strings.Builder
		for i := range count {
			fmt.Fprintf(&items, "&GroupName.%d=default", first+i)
		}
		return "Action=DescribeSecurityGroups&Version=2016-11-15" + items.String()
	}
	for name, tc := range map[string]struct {
		limit int
		send  func(p *pipeServer, size int) net.Conn
	}{
		"bytes": {wire.MaxBodyBytes, func(p *pipeServer, n int) net.Conn {
			return p.post(describeClassics + "&a=" + strings.Repeat("x", n-len(describeClassics+"&a=")))
		}},
		"parameters in the body": {wire.MaxParameters, func(p *pipeServer, n int) net.Conn {
			return p.post(describeClassics + unknown(n-2) + "&")
		}},
		"parameters in the URL": {wire.MaxParameters, func(p *pipeServer, n int) net.Conn {
			return p.open(head("GET /?"+describeClassics+unknown(n-2), 0))
		}},
		"parameters in both": {wire.MaxParameters, func(p *pipeServer, n int) net.Conn {
			body := unknown(n - 2)[1:]
			return p.open(head("POST /?"+describeClassics, len(body)), strings.NewReader(body))
		}},
		"items":        {wire.MaxListLength, func(p *pipeServer, n int) net.Conn { return p.post(list(1, n)) }},
		"items from 0": {wire.MaxListLength, func(p *pipeServer, n int) net.Conn { return p.post(list(0, n)) }},
		"levels": {wire.MaxDepth, func(p *pipeServer, n int) net.Conn {
			// The input, its list, the rule and the statement are four levels, and each negation is two more.
			const negations = (wire.MaxDepth - 6) / 2
			leaf := map[int]string{
				wire.MaxDepth:     `{"GeoMatchStatement":{"CountryCodes":["NL"]}}`,
				wire.MaxDepth + 1: `{"SqliMatchStatement":{"FieldToMatch":{"UriPath":{}}}}`,
			}[n]
			statement := strings.Repeat(`{"NotStatement":{"Statement":`, negations) + leaf + strings.Repeat("}}", negations)
			return p.post(`{"Scope":"REGIONAL","Rules":[{"Name":"deep","Priority":0,"Statement":`+statement+"}]}", waf)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			overPipes(t, func(t *testing.T, p *pipeServer) {
				// The deep rule lacks a member, which is missed only once the rest is read.
				if r := p.answer(tc.send(p, tc.limit)); r.status != http.StatusOK && !strings.Contains(r.body, "visibilityConfig") {
					t.Errorf("at the limit: %d %.300s", r.status, r.body)
				}
				r := p.answer(tc.send(p, tc.limit+1))
				assert.Equal(t, r.header.Get(server.RuleHeader), "request.too-large")
				assert.Contains(t, r.body, fmt.Sprint("at most ", tc.limit))
			})
		})
	}
}

func TestALongPresignedQueryKeepsItsAccount(t *testing.T) {
	const presigned = "/?Action=GetCallerIdentity&Version=2011-06-15&X-Amz-Credential=444455556666%2F20260101%2Feu-west-1%2Fsts%2Faws4_request"
	r := newUser(t).send(http.MethodGet, presigned+strings.Repeat("&a", wire.MaxParameters-3), "")
	assert.Contains(t, r.body, "<Account>444455556666<")
}
