package routing_test

import (
	"testing"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func rewriteURL(regex, replace string) api.RuleTransform {
	return api.RuleTransform{UrlRewriteConfig: &api.UrlRewriteConfig{Rewrites: []api.RewriteConfig{{Regex: regex, Replace: replace}}}}
}

func rewriteHost(regex, replace string) api.RuleTransform {
	rewrites := []api.RewriteConfig{{Regex: regex, Replace: replace}}
	return api.RuleTransform{HostHeaderRewriteConfig: &api.HostHeaderRewriteConfig{Rewrites: rewrites}}
}

func TestTransforms(t *testing.T) {
	for name, c := range map[string]struct {
		transform api.RuleTransform
		uri, want string
	}{
		"a path becomes a query":   {rewriteURL(`^/dp/(\w+)$`, "/item?id=$1"), "/dp/42", "example.com:8080/item?id=42"},
		"no match changes nothing": {rewriteURL(`^/dp/(\w+)$`, "/item"), "/other", "example.com:8080/other"},
		"the query is seen":        {rewriteURL(`^/api/(.*)$`, "/$1"), "/api/a?b=c", "example.com:8080/a?b=c"},
		"only the first match":     {rewriteURL(`a`, "b"), "/a/a", "example.com:8080/b/a"},
		"a letter after a group":   {rewriteURL(`^/(.)(.)`, "/$1x${2}0"), "/ab", "example.com:8080/axb0"},
		"a dollar that is text":    {rewriteURL(`^/schema`, "/$metadata"), "/schema", "example.com:8080/$metadata"},
		"a host keeps its port":    {rewriteHost(`^EXAMPLE\.(.*)$`, "internal.$1"), "/", "internal.com:8080/"},
		"a host gets a port":       {rewriteHost(`.*`, "internal:81"), "/", "internal:81/"},
		"not a path":               {rewriteURL(`^/`, ""), "/a", `the URL rewrite gives "a", which is not a path`},
		"no path at all":           {rewriteURL(`.*`, ""), "/a", `the URL rewrite gives "", which is not a path`},
		"not a host":               {rewriteHost(`.*`, "a/b"), "/", `the host header rewrite gives "a/b", which is not a host`},
	} {
		t.Run(name, func(t *testing.T) {
			r, transforming := get(c.uri, "Host: example.com:8080"), rule(1)
			transforming.Transforms = []api.RuleTransform{c.transform}
			if d := route(r, transforming); d.Forward != nil {
				assert.Equal(t, d.Forward.Request.Host+d.Forward.Request.URI(), c.want)
			} else {
				assert.Equal(t, []any{d.Reply.Status, d.Reply.Reason}, []any{500, c.want})
			}
			assert.Equal(t, r.Host+r.URI(), "example.com:8080"+c.uri)
		})
	}
}
