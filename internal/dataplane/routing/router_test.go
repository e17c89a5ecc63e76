package routing_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/dataplane/doubt"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// get returns a request to a listener on port 80. Headers are as in "Name: value".
func get(uri string, headers ...string) *routing.Request {
	r := &routing.Request{
		Method: http.MethodGet, Host: "example.com", Header: http.Header{}, Port: 80,
		Client: netip.MustParseAddrPort("192.0.2.7:4711"),
	}
	r.Path, r.Query, _ = strings.Cut(uri, "?")
	for _, line := range headers {
		if name, value, _ := strings.Cut(line, ": "); name == "Host" {
			r.Host = value
		} else {
			r.Header.Add(name, value)
		}
	}
	return r
}

func forwardTo(arn string) api.Action {
	return api.Action{Type: api.ActionTypeEnumForward, TargetGroupArn: &arn}
}

func rule(priority int32, conditions ...api.RuleCondition) elbv2.RuleView {
	return elbv2.RuleView{Priority: priority, Conditions: conditions, Actions: []api.Action{forwardTo(fmt.Sprint("group ", priority))}}
}

func route(r *routing.Request, rules ...elbv2.RuleView) routing.Decision {
	return new(routing.Router).Route(slices.Values(rules), r)
}

// missed returns the priority of each rule that is passed over, and why.
func missed(r *routing.Request, rules ...elbv2.RuleView) (all []string) {
	for _, miss := range new(routing.Router).Missed(slices.Values(rules), r) {
		all = append(all, fmt.Sprint(miss.Rule.Priority, ": ", miss.Reason))
	}
	return all
}

func TestTheFirstRuleThatMatchesWins(t *testing.T) {
	r, rules := get("/api/users"), []elbv2.RuleView{
		rule(3, paths("/img/*", "/css/*")), rule(9, paths("/api/*"), hosts("api.example.com")),
		rule(20, paths("/api/*")), rule(100, paths("/*")), rule(0),
	}
	assert.Equal(t, route(r, rules...).Forward.Groups, []routing.Share{{ARN: "group 20", Weight: 1}})
	assert.Equal(t, missed(r, rules...), []string{
		`3: path "/api/users" does not match "/img/*" or "/css/*"`,
		`9: host "example.com" does not match "api.example.com"`,
	})
}

func TestARegexThatCannotBeRunIsInDoubt(t *testing.T) {
	byRegex := paths()
	byRegex.PathPatternConfig.RegexValues = []string{`^/b`, `a\Z`}
	rewriting := rule(3)
	rewriting.Transforms = []api.RuleTransform{rewriteURL(`\h`, "")}
	ruledOut := rule(2, byRegex, hosts("other.example.com"))
	assert.Equal(t, route(get("/a"), rule(1, byRegex), ruledOut, rewriting).Doubts, doubt.List{
		{What: "listener-rule-1", Reason: `the regex a\Z cannot be run by fakelb, so the rule was passed over`},
		{What: "listener-rule-3", Reason: `the regex \h cannot be run by fakelb, so it rewrote nothing`},
	})
}

func TestTheRegexWorkOfOneRequestIsBounded(t *testing.T) {
	rules := []elbv2.RuleView{rule(1, pathRegex(`[ab]{1,1000}c`)), rule(2, pathRegex(`^/a+c$`))}
	assert.Equal(t, route(get("/aac"), rules...).Rule.Priority, 1)

	d := route(get("/"+strings.Repeat("a", 8000)+"c"), rules...)
	assert.Equal(t, d.Rule.Priority, 2)
	assert.Equal(t, d.Doubts, doubt.List{
		{What: "listener-rule-1", Reason: `the regex [ab]{1,1000}c would take too long on this request, so the rule was passed over`},
	})
}

func TestRulesThatNeverAnswerGive503(t *testing.T) {
	assert.Equal(t, route(get("/")).Reply.Status, 503)
	assert.Equal(t, route(get("/"), elbv2.RuleView{}).Reply.Status, 503)
}

func TestForwardCarriesWeightsAndStickiness(t *testing.T) {
	d := act(get("/"), api.Action{Type: api.ActionTypeEnumForward, ForwardConfig: &api.ForwardActionConfig{
		TargetGroups: []api.TargetGroupTuple{
			{TargetGroupArn: new("blue"), Weight: new(int32(9))},
			{TargetGroupArn: new("green"), Weight: new(int32(0))},
		},
		TargetGroupStickinessConfig: &api.TargetGroupStickinessConfig{Enabled: new(true), DurationSeconds: new(int32(60))},
	}})
	assert.Equal(t, d.Forward.Groups, []routing.Share{{ARN: "blue", Weight: 9}, {ARN: "green"}})
	assert.Equal(t, d.Forward.Sticky, time.Minute)
}
