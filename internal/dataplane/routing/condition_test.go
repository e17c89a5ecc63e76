package routing_test

import (
	"cmp"
	"net/netip"
	"strings"
	"testing"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func paths(values ...string) api.RuleCondition {
	return api.RuleCondition{Field: new("path-pattern"), PathPatternConfig: &api.PathPatternConditionConfig{Values: values}}
}

func pathRegex(expression string) api.RuleCondition {
	return api.RuleCondition{Field: new("path-pattern"), PathPatternConfig: &api.PathPatternConditionConfig{RegexValues: []string{expression}}}
}

func hosts(values ...string) api.RuleCondition {
	return api.RuleCondition{Field: new("host-header"), HostHeaderConfig: &api.HostHeaderConditionConfig{Values: values}}
}

func hostRegex(expression string) api.RuleCondition {
	return api.RuleCondition{Field: new("host-header"), HostHeaderConfig: &api.HostHeaderConditionConfig{RegexValues: []string{expression}}}
}

func header(name string, values ...string) api.RuleCondition {
	config := &api.HttpHeaderConditionConfig{HttpHeaderName: &name, Values: values}
	return api.RuleCondition{Field: new("http-header"), HttpHeaderConfig: config}
}

func methods(values ...string) api.RuleCondition {
	return api.RuleCondition{Field: new("http-request-method"), HttpRequestMethodConfig: &api.HttpRequestMethodConditionConfig{Values: values}}
}

func query(key, value string) api.RuleCondition {
	pairs := []api.QueryStringKeyValuePair{{Key: &key, Value: &value}}
	return api.RuleCondition{Field: new("query-string"), QueryStringConfig: &api.QueryStringConditionConfig{Values: pairs}}
}

func sources(blocks ...string) api.RuleCondition {
	return api.RuleCondition{Field: new("source-ip"), SourceIpConfig: &api.SourceIpConditionConfig{Values: blocks}}
}

func from(address string) *routing.Request {
	r := get("/")
	r.Client = netip.AddrPortFrom(netip.MustParseAddr(address), 4711)
	return r
}

func TestConditions(t *testing.T) {
	ipv6 := api.RuleCondition{Field: new("source-ip"), SourceIpConfig: &api.SourceIpConditionConfig{IpAddressType: "ipv6"}}
	for name, c := range map[string]struct {
		condition api.RuleCondition
		request   *routing.Request
		// miss is the reason why the condition does not hold, or empty if it does.
		miss string
	}{
		"a star spans slashes":            {paths("/img/*"), get("/img/a/b.png"), ""},
		"a star may be empty":             {paths("/img/*"), get("/img/"), ""},
		"a star needs its slash":          {paths("/img/*"), get("/img"), `path "/img" does not match "/img/*"`},
		"a question mark is one":          {paths("/v?"), get("/v2"), ""},
		"a question mark is not two":      {paths("/v?"), get("/v22"), `path "/v22" does not match "/v?"`},
		"a dot is a dot":                  {paths("/a.b"), get("/axb"), `path "/axb" does not match "/a.b"`},
		"a path has case":                 {paths("/admin"), get("/Admin"), `path "/Admin" does not match "/admin"`},
		"a path has no query":             {paths("/a"), get("/a?b=c"), ""},
		"dot segments are resolved":       {paths("/admin/"), get("/public/../../admin/."), ""},
		"unreserved escapes are decoded":  {paths("/admin"), get("/x/%2e%2E/%61dmi%6e"), ""},
		"an escaped slash stays":          {paths("/a/b"), get("/a%2Fb"), `path "/a%2Fb" does not match "/a/b"`},
		"a bad escape stays":              {paths("/%zz%4"), get("/%zz%4"), ""},
		"a regex is not anchored":         {pathRegex(`v\d+`), get("/api/v12/users"), ""},
		"a regex may anchor itself":       {pathRegex(`^/v\d+`), get("/api/v1"), `path "/api/v1" does not match the regex ^/v\d+`},
		"an invalid regex never holds":    {pathRegex(`(`), get("/("), `the regex ( cannot be run by fakelb`},
		"a host has no case or port":      {hosts("*.example.com"), get("/", "Host: A.b.Example.com:8080"), ""},
		"a subdomain is not its parent":   {hosts("*.example.com"), get("/"), `host "example.com" does not match "*.example.com"`},
		"a host regex has no case":        {hostRegex(`^api\.`), get("/", "Host: API.example.com"), ""},
		"a host regex may name the port":  {hostRegex(`^a\.test:8443$`), get("/", "Host: a.test:8443"), ""},
		"a host regex may omit the port":  {hostRegex(`^a\.test$`), get("/", "Host: a.test:8443"), ""},
		"an IPv6 host keeps its colons":   {hosts("[::1]"), get("/", "Host: [::1]:80"), ""},
		"any occurrence of a header":      {header("x-env", "CANARY*"), get("/", "X-Env: prod", "X-Env: canary-2"), ""},
		"an absent header":                {header("x-env", "*"), get("/"), "there is no header X-Env"},
		"control characters are left out": {header("x-env", "ab"), get("/", "X-Env: a\tb"), ""},
		"any of the methods":              {methods("POST", "GET"), get("/"), ""},
		"a method has case":               {methods("get"), get("/"), "method GET does not match get"},
		"a pair of the query":             {query("ver*", "V1"), get("/?a=b&Version=v1"), ""},
		"key and value of one pair":       {query("a", "2"), get("/?a=1&b=2"), `query "a=1&b=2" does not match "a=2"`},
		"a value under any key":           {query("", "on"), get("/?debug=on"), ""},
		"a value is decoded":              {query("q", "a b"), get("/?q=a%20b"), ""},
		"an escaped star is a star":       {query("q", `a\*`), get("/?q=a*"), ""},
		"an escaped star is no wildcard":  {query("q", `a\*`), get("/?q=ab"), `query "q=ab" does not match "q=a\\*"`},
		"no query has no pair":            {query("", "*"), get("/"), `query "" does not match "*=*"`},
		"a source in a block":             {sources("10.0.0.0/8", "192.0.2.0/24"), get("/"), ""},
		"an IPv6 source":                  {sources("2001:db8::/32"), from("2001:db8::1"), ""},
		"an IPv4 source of a dual socket": {sources("192.0.2.0/24"), from("::ffff:192.0.2.1"), ""},
		"a source is never forwarded": {
			sources("10.0.0.0/8"), get("/", "X-Forwarded-For: 10.0.0.1"), "source 192.0.2.7 does not match 10.0.0.0/8",
		},
		"a source of the version":       {ipv6, from("2001:db8::1"), ""},
		"a source of the other version": {ipv6, get("/"), "source 192.0.2.7 is not ipv6"},
		"a field that AWS lacks":        {api.RuleCondition{Field: new("cookie")}, get("/"), `"cookie" is not a field`},
	} {
		t.Run(name, func(t *testing.T) {
			miss := strings.TrimPrefix(cmp.Or(missed(c.request, rule(1, c.condition), rule(0))...), "1: ")
			assert.Equal(t, miss, c.miss)
		})
	}
}

func TestMatchingDoesNotAlterThePath(t *testing.T) {
	d := route(get("/x/../%61?q"), rule(1, paths("/a")))
	assert.Equal(t, d.Forward.Request.URI(), "/x/../%61?q")
}
