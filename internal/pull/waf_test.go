package pull_test

import (
	"bytes"
	_ "embed"
	"io"
	"net/http"
	"regexp"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
	"github.com/fakelb/fakelb/internal/pull"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

//go:embed testdata/waf.yaml
var wafFixture string

func withWAF(t *testing.T) *testkit.Server {
	t.Parallel()
	return testkit.New(t, withFixture(wafFixture))
}

func TestWAFReadsBackTheSame(t *testing.T) {
	source := withWAF(t)
	copied, pulled := copyOf(t, source, pull.Choice{})
	assert.Equal(t, pulled.Incomplete, false)
	assert.Equal(t, pulled.Sensitive, []string{
		"The file holds WAF's CAPTCHA API keys, as the pages that use them do.",
		"The value of x-origin-verify in rule cdn of web ACL main may be a secret.",
	})

	lockToken, all := regexp.MustCompile(`"LockToken":"[^"]*"`), ""
	same := func(operation, input string) {
		t.Helper()
		read := func(s *testkit.Server) string {
			return lockToken.ReplaceAllString(testkit.OK(s.CallJSON("wafv2."+operation, input))(t), "")
		}
		assert.Equal(t, read(copied), read(source))
		all += read(copied)
	}
	for _, input := range []string{`{"Scope": "REGIONAL"}`, `{"Scope": "CLOUDFRONT"}`, `{"Scope": "REGIONAL", "LogScope": "SECURITY_LAKE"}`} {
		for _, kind := range []string{"WebACLs", "RuleGroups", "IPSets", "RegexPatternSets", "APIKeys", "LoggingConfigurations"} {
			same("List"+kind, input)
		}
	}
	getters := map[string]string{"webacl": "GetWebACL", "rulegroup": "GetRuleGroup", "ipset": "GetIPSet", "regexpatternset": "GetRegexPatternSet"}
	for _, m := range regexp.MustCompile(`"ARN":("[^"]*?/(\w+)/(\w+)/([\w-]+)")`).FindAllStringSubmatch(all, -1) {
		same(getters[m[2]], `{"ARN": `+m[1]+`, "Scope": "REGIONAL", "Name": "`+m[3]+`", "Id": "`+m[4]+`"}`)
		same("ListTagsForResource", `{"ResourceARN": `+m[1]+`}`)
		for _, kind := range map[string][]string{"main": {"APPLICATION_LOAD_BALANCER", "APPSYNC"}, "edge": {"AMPLIFY"}}[m[3]] {
			same("ListResourcesForWebACL", `{"WebACLArn": `+m[1]+`, "ResourceType": "`+kind+`"}`)
		}
		if m[2] == "rulegroup" {
			same("GetPermissionPolicy", `{"ResourceArn": `+m[1]+`}`)
		}
	}
	assert.Contains(t, all, `"Capacity":1234`, "sdk.example.com", `"RetrofittedByFirewallManager":true`, `"ManagedByFirewallManager":true`,
		`"APIKey":"QUJD+/=="`, "2024-05-01T12:00:00.5Z", `"Version":2`, "captcha.example.com", "apis/a", "apps/a", "app/blog", "logs-lake")
}

func TestAChoiceTakesTheWebACLAndWhatItNames(t *testing.T) {
	source := withWAF(t)
	_, pulled := copyOf(t, source, pull.Choice{Names: []string{"shop"}})
	assert.Contains(t, string(pulled.File), "Name: main", "Name: central", "Name: office", "# Left out: The association of the web ACL main with")
	assert.Lacks(t, string(pulled.File), "Name: blog", "Name: edge", "Name: unused", "CreateAPIKey")

	_, pulled = copyOf(t, source, pull.Choice{Tags: map[string]string{"team": "cdn"}})
	assert.Contains(t, string(pulled.File), "Name: edge", "apps/a")
	assert.Lacks(t, string(pulled.File), "Name: main", "Name: central", "CreateLoadBalancer")
}

func TestAHarshSourceGivesTheSameFile(t *testing.T) {
	source := withWAF(t)
	want := pullFrom(t, source, pull.Choice{})
	testkit.OK(admin.Client{Endpoint: source.URL}.ReplaceFaults(t.Context(), []byte(`
seed: 1
faults:
  - {probability: 0.04, disconnect: true}
  - {probability: 0.04, truncate: true}
  - {probability: 0.04, error: {code: ServiceUnavailable}}
  - {match: {operation: GetWebACL}, times: 1, error: {code: ThrottlingException}}
  - {page_size: 1}
`)))(t)
	assert.Equal(t, pullFrom(t, source, pull.Choice{}), want)
}

func TestAssociationsAreFoundFromTheLoadBalancersIfNeedBe(t *testing.T) {
	source := withWAF(t)
	script := "faults: [{match: {operation: ListResourcesForWebACL}, error: {code: AccessDeniedException}}]"
	testkit.OK(admin.Client{Endpoint: source.URL}.ReplaceFaults(t.Context(), []byte(script)))(t)
	pulled := pullFrom(t, source, pull.Choice{})
	assert.Equal(t, pulled.Denied, []string{"wafv2:ListResourcesForWebACL"})
	assert.Equal(t, bytes.Count(pulled.File, []byte("call: wafv2.AssociateWebACL")), 2)
}

// newerAWS gives every byte match a member that fakelb's model lacks.
type newerAWS struct{}

func (newerAWS) Do(r *http.Request) (*http.Response, error) {
	reply, err := http.DefaultClient.Do(r)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	body = bytes.ReplaceAll(body, []byte(`"ByteMatchStatement":{`), []byte(`"ByteMatchStatement":{"Fuzziness":1,`))
	return &http.Response{StatusCode: reply.StatusCode, Header: reply.Header, Body: io.NopCloser(bytes.NewReader(body))}, err
}

func TestExplainNamesWhatACopyCannotJudge(t *testing.T) {
	config := withWAF(t).Config()
	config.HTTPClient = newerAWS{}
	pulled := testkit.OK(pull.Run(t.Context(), pull.Options{Config: config, APIs: app.APIs(), Progress: func(string) {}}))(t)
	assert.Contains(t, string(pulled.File), "members that fakelb does not know: Fuzziness.")

	copied := admin.Client{Endpoint: testkit.New(t, testkit.KnownReferences, withFixture(string(pulled.File))).URL}
	question := dataplane.Question{URL: "http://shop-1.us-east-1.elb.amazonaws.com/", SourceIP: "192.0.2.9"}
	verdict := testkit.OK(copied.Explain(t.Context(), question))(t).WebACL.Verdict
	assert.Equal(t, *verdict.TerminatingRule, waf.RuleRef{Rule: "last", GroupRule: "office"})
	doubts := list.Set(list.Map(verdict.NotEvaluated, func(u waf.Unjudged) string { return u.String() }))
	for _, name := range []string{"main", "newer", "sql/SQLi_NEWER", "shield"} {
		if !doubts[name] {
			t.Errorf("%s is not among %v", name, verdict.NotEvaluated)
		}
	}
}
