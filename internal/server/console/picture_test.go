package console_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/server/console"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
)

func fixture(text string) testkit.Option {
	return func(_ testing.TB, c *app.Config) {
		c.Fixtures = append(c.Fixtures, app.File{Name: "fixture.yaml", Data: []byte(text)})
	}
}

// shop is the shop's fixture with more calls, which can use what it saves.
func shop(t *testing.T, calls ...string) testkit.Option {
	text := testkit.OK(os.ReadFile("../../../fixtures/shop.yaml"))(t)
	for _, call := range calls {
		text = fmt.Appendf(text, "  - %s\n", call)
	}
	return fixture(string(text))
}

// repeat returns n calls, with each # replaced by the call's number, from 1.
func repeat(n int, call string) (calls []string) {
	for i := range n {
		calls = append(calls, strings.ReplaceAll(call, "#", fmt.Sprint(i+1)))
	}
	return calls
}

func draw(t *testing.T, s *testkit.Server, query string) (p console.Picture) {
	t.Helper()
	status, _, body := send(t, s, http.MethodGet, "/console/picture?"+query, "")
	if err := json.Unmarshal([]byte(body), &p); err != nil || status != http.StatusOK {
		t.Fatalf("got %d %s (%v)", status, body, err)
	}
	return p
}

// shows compares a value with how fmt prints it.
func shows(t *testing.T, what string, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("%s:\n got %s\nwant %s", what, text, want)
	}
}

func names(p console.Picture) (names []string) {
	for _, b := range p.Balancers {
		names = append(names, b.Name)
	}
	return names
}

func TestAShopIsDrawnFromWebACLToTargets(t *testing.T) {
	s := testkit.New(t, shop(t))
	send(t, s, http.MethodPut, "/targets", `{"health": [
		{"id": "10.0.2.22", "state": "unhealthy", "reason": "Target.Timeout", "description": "Request timed out"},
		{"id": "i-0c4f1e7a92b35d601", "state": "unhealthy"}]}`)
	p := draw(t, s, "")
	if len(p.Balancers) != 2 {
		t.Fatalf("got %v", names(p))
	}

	alb := p.Balancers[0]
	shows(t, "the load balancer", []any{alb.Name, alb.Kind, alb.State, alb.Scheme}, "[shop application active internet-facing]")
	shows(t, "its web ACL", alb.WebACL,
		"&{shop-edge {[{aws-common group} {rate-limit block} {aws-sql-injection count} {far-away captcha}] 0} allow}")
	shows(t, "its first listener", alb.Listeners.Items[0],
		"{HTTP:80  {[] 0} {0 [] [{redirect 301 [https://#{host}:443/#{path}?#{query}]}] []}}")
	https := alb.Listeners.Items[1]
	shows(t, "its rules", append(https.Rules.Items, https.Default), "["+
		"{10 [{path [/api/* /graphql]}] [] [{api-blue 90} {api-green 10}]} "+
		"{20 [{header X-Canary [always]}] [] [{api-green 100}]} "+
		"{100 [{host [old.example.com]} {method [POST PUT]}] [{respond 410 [<h1>We have moved</h1>]}] []} "+
		"{0 [] [] [{storefront 100}]}]")
	shows(t, "its groups", len(alb.Groups), "3")
	shows(t, "its first group", alb.Groups[0], "{api-blue [HTTP:8080 ip check /healthz] true map[healthy:2 unhealthy:1] {["+
		"{10.0.2.22:8080 unhealthy Target.Timeout Request timed out false} "+
		"{10.0.1.21:8080 healthy   true} {10.0.2.21:8080 healthy   true}] 0}}")

	classic := p.Balancers[1]
	shows(t, "the Classic one", []any{classic.Name, classic.Kind, classic.Scheme}, "[warehouse classic internal]")
	shows(t, "its listeners", classic.Listeners.Items, "[{HTTP:80  {[] 0} {0 [] [{connect to [HTTP:8080]}] [{instances 100}]}}]")
	instances := classic.Groups[0].Targets.Items
	shows(t, "its instances", []any{instances[0].State, instances[0].Code, instances[1]},
		"[OutOfService Instance {i-07d2a9be514c8f3e2 InService   true}]")
}

func TestRulesInWords(t *testing.T) {
	const (
		anyPath = "Conditions: [{Field: path-pattern, Values: [/*]}], "
		respond = ", Actions: [{Type: fixed-response, FixedResponseConfig: {StatusCode: '204', ContentType: text/plain}}]"
		toBlue  = "{Type: forward, Order: 2, TargetGroupArn: '${blue}'}"
	)
	for _, c := range []struct{ name, input, want string }{
		{"a regex", "Conditions: [{Field: path-pattern, PathPatternConfig: {RegexValues: [^/v1]}}]" + respond,
			"[{path regex [^/v1]}] [{respond 204 []}] []"},
		{"a query and a source", `Conditions: [
			{Field: query-string, QueryStringConfig: {Values: [{Key: v, Value: '2'}, {Value: beta}]}},
			{Field: source-ip, SourceIpConfig: {Values: [192.0.2.0/24]}}]` + respond,
			"[{query [v=2 *=beta]} {source [192.0.2.0/24]}] [{respond 204 []}] []"},
		{"rewrites", anyPath + `Actions: [` + toBlue + `], Transforms: [
			{Type: host-header-rewrite, HostHeaderRewriteConfig: {Rewrites: [{Regex: ^www, Replace: api}]}},
			{Type: url-rewrite, UrlRewriteConfig: {Rewrites: [{Regex: ^/v1, Replace: /v2}]}}]`,
			"[{path [/*]}] [{rewrite host [^www → api]} {rewrite URL [^/v1 → /v2]}] [{api-blue 100}]"},
		{"a group with no weight", anyPath + `Actions: [{Type: forward, ForwardConfig: {TargetGroups: [
			{TargetGroupArn: '${blue}', Weight: 0}, {TargetGroupArn: '${green}', Weight: 5}]}}]`,
			"[{path [/*]}] [] [{api-blue 0} {api-green 100}]"},
		{"a sign-in, without its secret", anyPath + `Actions: [` + toBlue + `, {Type: authenticate-oidc, Order: 1, AuthenticateOidcConfig: {
			Issuer: 'https://id.example.com', AuthorizationEndpoint: 'https://id.example.com/a', TokenEndpoint: 'https://id.example.com/t',
			UserInfoEndpoint: 'https://id.example.com/u', ClientId: shop, ClientSecret: hunter2}}]`,
			"[{path [/*]}] [{sign in [https://id.example.com]}] [{api-blue 100}]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			input := strings.Join(strings.Fields(c.input), " ")
			s := testkit.New(t, shop(t, "{call: elbv2.CreateRule, input: {ListenerArn: '${https}', Priority: 1, "+input+"}}"))
			shows(t, "the rule", draw(t, s, "").Balancers[0].Listeners.Items[1].Rules.Items[0], "{1 "+c.want+"}")
		})
	}
}

func TestNetworkAndGatewayLoadBalancers(t *testing.T) {
	const (
		group    = "{call: elbv2.CreateTargetGroup, save: {g: TargetGroups.0.TargetGroupArn}, input: {VpcId: vpc-0a1b2c3d, %s}}"
		balancer = "{call: elbv2.CreateLoadBalancer, save: {b: LoadBalancers.0.LoadBalancerArn}, input: {Subnets: [subnet-0000000a], %s}}"
		listener = "{call: elbv2.CreateListener, input: {LoadBalancerArn: '${b}', " +
			"DefaultActions: [{Type: forward, TargetGroupArn: '${g}'}], %s}}"
	)
	p := draw(t, testkit.New(t, shop(t,
		fmt.Sprintf(group, "Name: to-shop, Protocol: TCP, Port: 80, TargetType: alb"),
		"{call: elbv2.RegisterTargets, input: {TargetGroupArn: '${g}', Targets: [{Id: '${shop}'}]}}",
		fmt.Sprintf(balancer, "Name: front, Type: network"), fmt.Sprintf(listener, "Protocol: TCP, Port: 80"),
		fmt.Sprintf(group, "Name: firewalls, Protocol: GENEVE, Port: 6081"),
		fmt.Sprintf(balancer, "Name: inspection, Type: gateway"), fmt.Sprintf(listener, ""),
	)), "")
	shows(t, "the load balancers", names(p), "[front inspection shop warehouse]")
	shows(t, "the network one's listeners", p.Balancers[0].Listeners.Items, "[{TCP:80  {[] 0} {0 [] [] [{to-shop 100}]}}]")
	shows(t, "its target", p.Balancers[0].Groups[0].Targets.Items[0].ID, "shop:80")
	shows(t, "the gateway's listeners", p.Balancers[1].Listeners.Items, "[{All traffic  {[] 0} {0 [] [] [{firewalls 100}]}}]")
}

func TestWhatBelongsToNoLoadBalancer(t *testing.T) {
	const acl = "{call: wafv2.CreateWebACL, input: {DefaultAction: {Block: {}}, VisibilityConfig: *visible, "
	s := testkit.New(t, shop(t,
		"{call: elbv2.CreateTargetGroup, input: {Name: resize, TargetType: lambda}, save: {g: TargetGroups.0.TargetGroupArn}}",
		"{call: elbv2.RegisterTargets, input: {TargetGroupArn: '${g}', Targets: [{Id: 'arn:aws:lambda:us-east-1:111122223333:function:f'}]}}",
		acl+"Name: spare, Scope: REGIONAL}}", acl+"Name: cdn, Scope: CLOUDFRONT}}"))
	p := draw(t, s, "")
	shows(t, "web ACLs", p.UnattachedWebACLs, "{[{spare {[] 0} block} {cdn {[] 0} block}] 0}")
	shows(t, "groups", len(p.UnattachedGroups.Items), "1")
	g := p.UnattachedGroups.Items[0]
	shows(t, "the group", []any{g.Name, g.Facts, g.Checked, g.Targets.Items[0].ID}, "[resize [lambda] false f]")

	p = draw(t, s, "find=CDN")
	shows(t, "a search", []any{names(p), p.UnattachedGroups, p.UnattachedWebACLs}, "[[] {[] 0} {[{cdn {[] 0} block}] 0}]")
}

func TestAccountsAndRegionsAreApart(t *testing.T) {
	const group = "\ncalls: [{call: elbv2.CreateTargetGroup, input: {Name: resize, TargetType: lambda}}]"
	s := testkit.New(t, shop(t),
		fixture("account: '111122223333'\nregion: us-west-2"+group), fixture("account: '444455556666'\nregion: eu-west-1"+group))
	before, calls := s.State(), s.Running().Journal.List(journal.Filter{}).Calls
	for query, want := range map[string]string{
		"":                     "[111122223333 us-east-1 [us-east-1 us-west-2] 2 0]",
		"region=us-west-2":     "[111122223333 us-west-2 [us-east-1 us-west-2] 0 1]",
		"region=eu-west-1":     "[111122223333 eu-west-1 [us-east-1 us-west-2] 0 0]",
		"account=444455556666": "[444455556666 eu-west-1 [eu-west-1] 0 1]",
		"account=777788889999": "[777788889999  [] 0 0]",
	} {
		p := draw(t, s, query)
		shows(t, query, []any{p.Account, p.Region, p.Regions, p.Found, len(p.UnattachedGroups.Items)}, want)
		shows(t, "the accounts", p.Accounts, "{[111122223333 444455556666] 0}")
	}
	if !reflect.DeepEqual(s.State(), before) || len(s.Running().Journal.List(journal.Filter{}).Calls) != len(calls) {
		t.Error("drawing changed the state or the journal")
	}
}

func TestPagesAndSearch(t *testing.T) {
	s := testkit.New(t, testkit.Quota("classic-load-balancers", 1000), shop(t, repeat(450, `{call: elb.CreateLoadBalancer, input: `+
		`{LoadBalancerName: Old-#, AvailabilityZones: [us-east-1a], Listeners: [{Protocol: TCP, LoadBalancerPort: 80, InstancePort: 80}]}}`)...))
	for query, want := range map[string]string{
		"":                        "[452 1 46 10 Old-1]",
		"page=-1":                 "[452 1 46 10 Old-1]",
		"page=46":                 "[452 46 46 2 shop]",
		"page=4000000":            "[452 46 46 2 shop]",
		"find=oLD-45":             "[2 1 1 2 Old-45]",
		"find=internal-warehouse": "[1 1 1 1 warehouse]",
	} {
		p := draw(t, s, query)
		shows(t, query, []any{p.Found, p.Page, p.Pages, len(p.Balancers), p.Balancers[0].Name}, want)
	}
}

func TestLongListsAreCutAndCounted(t *testing.T) {
	calls := repeat(110, "{call: elbv2.CreateRule, input: {ListenerArn: '${https}', Priority: 20#, "+
		"Conditions: [{Field: path-pattern, Values: [/#]}], Actions: [{Type: forward, TargetGroupArn: '${blue}'}]}}")
	calls = append(calls, repeat(30,
		"{call: elbv2.RegisterTargets, input: {TargetGroupArn: '${blue}', Targets: [{Id: 10.0.2.99, Port: #}]}}")...)
	calls = append(calls, repeat(20, "{call: elbv2.CreateTargetGroup, input: {Name: spare-#, TargetType: lambda}}")...)
	s := testkit.New(t, testkit.Quota("rules-per-application-load-balancer", 200), shop(t, calls...))
	send(t, s, http.MethodPut, "/targets", `{"health": [{"id": "10.0.2.99", "port": 30, "state": "unhealthy"}]}`)

	p := draw(t, s, "")
	rules, blue := p.Balancers[0].Listeners.Items[1].Rules, p.Balancers[0].Groups[0]
	shows(t, "rules", []int{len(rules.Items), rules.More}, "[100 13]")
	shows(t, "targets", []any{len(blue.Targets.Items), blue.Targets.More, blue.States, blue.Targets.Items[0].ID},
		"[8 25 map[healthy:32 unhealthy:1] 10.0.2.99:30]")
	shows(t, "unattached groups", []int{len(p.UnattachedGroups.Items), p.UnattachedGroups.More}, "[12 8]")

	alone := draw(t, s, "balancer="+p.Balancers[0].ARN)
	rules, blue = alone.Balancers[0].Listeners.Items[1].Rules, alone.Balancers[0].Groups[0]
	shows(t, "one alone", []any{names(alone), len(rules.Items), rules.More, len(blue.Targets.Items), blue.Targets.More}, "[[shop] 113 0 33 0]")

	rules = draw(t, s, "find=/110").Balancers[0].Listeners.Items[1].Rules
	shows(t, "the last rule, if it is looked for", []any{len(rules.Items), rules.More, rules.Items[99].Priority}, "[100 13 20110]")
	blue = draw(t, s, "find=10.0.2.99:9").Balancers[0].Groups[0]
	shows(t, "a late target, if it is looked for", []any{blue.Targets.More, blue.Targets.Items[7].ID}, "[25 10.0.2.99:9]")
}
