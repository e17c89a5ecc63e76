package dataplane_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func (s *stage) explain(q dataplane.Question) (e dataplane.Explanation) {
	s.t.Helper()
	reply := s.admin(http.MethodPost, "explain", q)
	if reply.Code != http.StatusOK {
		s.t.Fatal(reply.Body)
	}
	assert.Equal(s.t, json.Unmarshal(reply.Body.Bytes(), &e), nil)
	return e
}

func TestExplainSaysWhichRuleWonAndWhy(t *testing.T) {
	s := onLoopback(t)
	blue, green := s.newGroup("blue", "HTTP", ipA, ipB), s.newGroup("green", "HTTP")
	lb := s.newALB()
	listener := s.newListener(lb, 80, respond("404", "lost"))
	s.newRule(listener, 9, path("/admin/*"), respond("403", ""))
	s.newRule(listener, 10, path("/a*"), split(blue, 9, green, 1))
	s.setHealth(ipB, health.Unhealthy)

	e := s.explain(dataplane.Question{URL: *lb.DNSName + "/admin?x", Headers: []string{"Host: Shop.Test"}})
	assert.Equal(t, e.LoadBalancer.ARN, *lb.LoadBalancerArn)
	assert.Equal(t, e.Listener, dataplane.ListenerRef{ARN: listener, Protocol: "HTTP", Port: 80})
	assert.Equal(t, len(e.SkippedRules), 1)
	assert.Equal(t, e.SkippedRules[0].Priority+": "+e.SkippedRules[0].Reason, `9: path "/admin" does not match "/admin/*"`)
	assert.Equal(t, e.Rule.Priority+" "+e.Action, "10 forward")
	assert.Equal(t, e.Forward, &dataplane.Forwarding{Host: "shop.test", URI: "/admin?x", TargetGroups: []dataplane.GroupShare{
		{Name: "blue", ARN: blue, Weight: 9, Targets: []dataplane.TargetState{
			{ID: ipA, Port: 8080, State: "healthy", Candidate: true}, {ID: ipB, Port: 8080, State: "unhealthy"},
		}},
		{Name: "green", ARN: green, Weight: 1, Targets: []dataplane.TargetState{}},
	}})

	e = s.explain(dataplane.Question{URL: site})
	assert.Equal(t, []any{len(e.SkippedRules), e.Rule.Priority, e.Response.Status, e.Response.Body}, []any{2, "default", 404, "lost"})
	assert.Equal(t, s.explain(dataplane.Question{URL: site, Method: http.MethodTrace}).Action, dataplane.ActionRefuse)
}

func TestRulesAreTriedByPriorityAndTheDefaultLast(t *testing.T) {
	s := onLoopback(t)
	listener := s.newListener(s.newALB(), 80, respond("404", ""))
	for _, priority := range []int32{100, 50000, 9, 20, 3} {
		s.newRule(listener, priority, path("/a"), respond("200", ""))
	}
	e := s.explain(dataplane.Question{URL: site})
	tried := list.Map(append(e.SkippedRules, *e.Rule), func(r dataplane.RuleRef) string { return r.Priority })
	assert.Equal(t, tried, []string{"3", "9", "20", "100", "50000", "default"})
}

func TestExplainGivesTheWebACLsVerdict(t *testing.T) {
	s := onLoopback(t)
	lb, _, _ := s.newSite()
	abroad := wafRule("abroad", &types.RuleAction{Count: &types.CountAction{}},
		types.Statement{GeoMatchStatement: &types.GeoMatchStatement{CountryCodes: []types.CountryCode{"AQ"}}})
	abroad.RuleLabels = []types.Label{{Name: new("cold")}}
	s.protect(lb, abroad,
		wafRule("no-cold", block, types.Statement{LabelMatchStatement: &types.LabelMatchStatement{Scope: "LABEL", Key: new("cold")}}))

	e := s.explain(dataplane.Question{URL: site, Country: "aq"})
	assert.Equal(t, []any{e.Action, e.WebACL.TerminatingRule.Rule, len(e.WebACL.Matches), e.Response.Status},
		[]any{"block", "no-cold", 2, 403})
	assert.Equal(t, strings.Contains(strings.Join(e.WebACL.Labels, " "), ":webacl:guard:cold"), true)
	assert.Equal(t, e.Rule, nil)

	e = s.explain(dataplane.Question{URL: site})
	assert.Equal(t, []any{e.Action, len(e.WebACL.NotEvaluated)}, []any{"forward", 2})
}

func TestExplainCoversEveryKindOfLoadBalancer(t *testing.T) {
	s := onLoopback(t)
	s.newDatabase(ipA)
	s.newClassic("old", "i-1")
	assert.Equal(t, s.explain(dataplane.Question{URL: "tcp://" + database}).Forward.TargetGroups[0].Targets,
		[]dataplane.TargetState{{ID: ipA, Port: 8080, State: "healthy", Candidate: true}})
	assert.Equal(t, s.explain(dataplane.Question{URL: "tls://old.localhost:8"}).Forward.TargetGroups[0].Targets,
		[]dataplane.TargetState{{ID: "i-1", Port: 7000, State: "healthy", Candidate: true}})
}

func TestAdminRoutesRefuseBadInput(t *testing.T) {
	s := onLoopback(t)
	s.newClassic("web")
	for _, c := range []struct {
		method, route, body string
		status              int
		want                string
	}{
		{"POST", "explain", `{}`, 400, "is not like http://NAME.localhost/path"},
		{"POST", "explain", `{"url": "ftp://web.localhost"}`, 400, "with the scheme http"},
		{"POST", "explain", `{"uri": "web.localhost"}`, 400, "uri"},
		{"POST", "explain", `{"url": "web.localhost:65536"}`, 400, "is not a port"},
		{"POST", "explain", `{"url": "https://web.localhost:80"}`, 400, "does not end TLS"},
		{"POST", "explain", `{"url": "web.localhost", "headers": ["Host"]}`, 400, "is not like"},
		{"POST", "explain", `{"url": "web.localhost", "source_ip": "here"}`, 400, "is not an address"},
		{"POST", "explain", `{"url": "web.localhost", "country": "USA"}`, 400, "is not like US"},
		{"POST", "explain", `{"url": "web.localhost:81"}`, 404, "has no listener"},
		{"POST", "explain", `{"url": "other.localhost"}`, 404, "no load balancer is called"},
		{"POST", "explain?account=444455556666", `{"url": "web.localhost"}`, 404, "no load balancer is called"},
		{"PUT", "targets", `{"mappings": [{"id": "i-1", "address": "nowhere"}]}`, 400, "is not HOST:PORT"},
		{"PUT", "targets", `{"mappings": [{"id": "i-1", "address": "` + s.port + `"}]}`, 400, "own traffic port"},
		{"PUT", "targets", `{"health": [{"id": "i-1", "state": "poorly"}]}`, 400, "is not healthy, unhealthy or initial"},
	} {
		reply := s.admin(c.method, c.route, json.RawMessage(c.body))
		if reply.Code != c.status || !strings.Contains(reply.Body.String(), c.want) {
			t.Errorf("%s: got %d %s, want %d and %q", c.body, reply.Code, reply.Body, c.status, c.want)
		}
	}
}
