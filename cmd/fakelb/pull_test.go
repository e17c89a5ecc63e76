package main

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"

	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const production = `
account: "111122223333"
region: eu-west-1
existing: true
vpcs: [{id: vpc-0a, cidr: 10.0.0.0/16, subnets: [{id: subnet-0a, zone: eu-west-1a, cidr: 10.0.1.0/24}]}]
calls:
  - call: elbv2.CreateLoadBalancer
    input: {Name: edge, Type: network, Subnets: [subnet-0a], Tags: [{Key: team, Value: "a=1,b"}]}
  - call: wafv2.CreateWebACL
    input:
      Name: site
      Scope: REGIONAL
      DefaultAction: {Allow: {}}
      VisibilityConfig: {MetricName: site, SampledRequestsEnabled: true, CloudWatchMetricsEnabled: true}
`

// pullFromURL sets all that a pull needs, so that it asks no host but url.
func pullFromURL(t *testing.T, url string) {
	t.Setenv("AWS_ENDPOINT_URL", url)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_ACCESS_KEY_ID", testkit.Account)
	t.Setenv("AWS_SECRET_ACCESS_KEY", "test")
	t.Setenv("AWS_DEFAULT_REGION", "eu-west-1")
}

func serveProduction(t *testing.T) {
	pullFromURL(t, serve(t, "--memory", "--fixtures", tempFile(t, "production.yaml", production)).url)
}

func setFault(t *testing.T, fault string) {
	fakelbReading(t, "faults: ["+fault+"]", "faults", "set", "-").prints()
}

func textOf(t *testing.T, path string) string {
	return string(testkit.OK(os.ReadFile(path))(t))
}

func TestPullOnlyReadsAndStaysWithinItsPolicy(t *testing.T) {
	serveProduction(t)
	dir := t.TempDir()
	path, usual := filepath.Join(dir, "my prod.yaml"), filepath.Join(dir, "usual")
	fakelb(t, "pull", path).fails(0,
		"Reading account 111122223333 in eu-west-1 from http://127.0.0.1:", "Copied 1 load balancer, 0 listeners", "and 1 web ACL",
		"--fixtures '"+path+"' --terraform-state")
	assert.Equal(t, fakelb(t, "pull").prints(), textOf(t, path))
	assert.NoError(t, os.WriteFile(usual, nil, 0o666))
	assert.Equal(t, usualMode(path), usualMode(usual))
	assert.Equal(t, len(testkit.OK(os.ReadDir(dir))(t)), 2)

	policy := decode[struct{ Statement []struct{ Action []string } }](t, fakelb(t, "pull", "--policy").prints())
	fakelb(t, "pull", "--help").prints(policy.Statement[0].Action...)
	for _, call := range decode[admin.CallList](t, fakelb(t, "calls", "--json").prints()).Calls {
		action := strings.NewReplacer("elbv2", "elasticloadbalancing", "elb", "elasticloadbalancing").Replace(call.Service) + ":" + call.Operation
		reads := slices.ContainsFunc([]string{":Describe", ":List", ":Get"}, func(verb string) bool { return strings.Contains(action, verb) })
		if !reads || len(call.Changes) > 0 || !slices.Contains(policy.Statement[0].Action, action) {
			t.Errorf("the pull called %s", action)
		}
	}
}

func TestPullChooses(t *testing.T) {
	serveProduction(t)
	assert.Lacks(t, fakelb(t, "pull", "--tag", "team=a=1,b").prints("Name: edge"), "CreateWebACL")
	assert.Lacks(t, fakelb(t, "pull", "--name", "s*").prints("Name: site"), "CreateLoadBalancer")
	fakelb(t, "pull", "--name", "edge", "--name", "egde").fails(exitFailure, `has a name that matches "egde"`)
	fakelb(t, "pull", "--name", "site", "--tag", "team=a=1,b").fails(exitFailure, "with such a name has every tag")
	for args, want := range map[string]string{
		"--name [a": "a glob", "--name=": "a glob", "--tag team": "KEY=VALUE", "--tag a=1 --tag a=2": "two values", "--profile=": "empty",
	} {
		fakelb(t, append([]string{"pull"}, strings.Fields(args)...)...).fails(exitUsage, want)
	}
}

func TestPullSaysWhatItCouldNotRead(t *testing.T) {
	serveProduction(t)
	path := tempFile(t, "prod.yaml", "earlier")

	setFault(t, "{match: {operation: DescribeLoadBalancers}, error: {code: AccessDenied}}")
	fakelb(t, "pull", path).fails(exitFailure, "A pull needs elasticloadbalancing:DescribeLoadBalancers")
	setFault(t, "{match: {service: ec2}, error: {code: RequestExpired}}")
	fakelb(t, "pull", path).fails(exitFailure, "credentials have expired")
	assert.Equal(t, textOf(t, path), "earlier")

	setFault(t, "{match: {operation: GetWebACL}, error: {code: AccessDeniedException}}")
	fakelb(t, "pull", path).fails(exitIncomplete, "Denied: wafv2:GetWebACL", "regional/webacl/site/", "--policy")
	assert.Contains(t, textOf(t, path), "# It is INCOMPLETE", "# Denied: wafv2:GetWebACL", "Name: edge")

	setFault(t, "{match: {operation: ListAPIKeys}, error: {code: ValidationException}}")
	fakelb(t, "pull", path).fails(exitIncomplete, "wafv2.ListAPIKeys reads, which has failed")
	setFault(t, "{match: {operation: ListAPIKeys}, error: {code: UnknownOperationException}}")
	fakelb(t, "pull", path).fails(0, "wafv2.ListAPIKeys reads, which the source does not offer")
}

func TestPullChecksItsSetUpBeforeItReads(t *testing.T) {
	var calls atomic.Int32
	source := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	defer source.Close()
	pullFromURL(t, source.URL)
	dir := t.TempDir()
	fakelb(t, "pull", filepath.Join(dir, "absent", "prod.yaml")).fails(exitFailure, "cannot write", "no such file")
	fakelb(t, "pull", dir).fails(exitFailure, "is a directory")
	fakelb(t, "pull", "--region", "host.invalid/").fails(exitFailure, "is not a region")
	fakelb(t, "pull", "--profile", "absent").fails(exitFailure, "reading the AWS configuration", "absent")
	fakelb(t, "pull", "--policy").prints(`"Version": "2012-10-17"`)

	t.Setenv("AWS_CONFIG_FILE", tempFile(t, "config", "[profile tool]\ncredential_process = echo SecretAccessKey=hunter2"))
	got := fakelb(t, "pull", "--profile", "tool")
	got.fails(exitFailure, "credential_process is not valid")
	assert.Lacks(t, got.err, "hunter2")

	t.Setenv("AWS_ACCESS_KEY_ID", "")
	fakelb(t, "pull").fails(exitFailure, "no AWS credentials were found")
	t.Setenv("AWS_ENDPOINT_URL", "localhost")
	fakelb(t, "pull").fails(exitFailure, "must be a URL")
	t.Setenv("AWS_DEFAULT_REGION", "")
	fakelb(t, "pull").fails(exitFailure, "no region is set")
	assert.Equal(t, calls.Load(), 0)
}

func TestPullAssumesARoleWithAnMFACode(t *testing.T) {
	serveProduction(t)
	t.Setenv("AWS_CONFIG_FILE", tempFile(t, "config", `
[profile me]
aws_access_key_id = 444455556666
aws_secret_access_key = test
[profile prod]
source_profile = me
role_arn = arn:aws:iam::111122223333:role/reader
mfa_serial = arn:aws:iam::444455556666:mfa/me
`))
	got := fakelbReading(t, "123456\n", "pull", "--profile", "prod")
	got.prints("Name: edge")
	assert.Contains(t, got.err, "Enter MFA code for arn:aws:iam::444455556666:mfa/me: ", "assumed-role/reader/")
	assert.Lacks(t, got.out, "assumed-role")
	fakelb(t, "pull", "--profile", "prod").fails(exitFailure, "needs an MFA code")
}

func TestPullSignsInWithSSO(t *testing.T) {
	serveProduction(t)
	portal := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"roleCredentials": {"accessKeyId": %q, "secretAccessKey": "test", "expiration": 9999999999999}}`, testkit.Account)
	}))
	defer portal.Close()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("USERPROFILE", os.Getenv("HOME"))
	t.Setenv("AWS_ENDPOINT_URL_SSO", portal.URL)
	t.Setenv("AWS_CONFIG_FILE", tempFile(t, "config", `
[profile prod]
sso_session = work
sso_account_id = 111122223333
sso_role_name = reader
[sso-session work]
sso_region = eu-west-1
sso_start_url = https://portal.invalid
`))
	fakelb(t, "pull", "--profile", "prod").fails(exitFailure, "run `aws sso login`")

	token := testkit.OK(ssocreds.StandardCachedTokenFilepath("work"))(t)
	assert.NoError(t, os.MkdirAll(filepath.Dir(token), 0o700))
	assert.NoError(t, os.WriteFile(token, []byte(`{"accessToken": "test", "expiresAt": "2200-01-01T00:00:00Z"}`), 0o600))
	fakelb(t, "pull", "--profile", "prod").prints("Name: edge")
}

func TestPullTrustsItsCABundleAndFollowsNoRedirect(t *testing.T) {
	var calls atomic.Int32
	source := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, fmt.Sprint("/", calls.Add(1)), http.StatusTemporaryRedirect)
	}))
	defer source.Close()
	pullFromURL(t, source.URL)
	bundle := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: source.Certificate().Raw})
	t.Setenv("AWS_CA_BUNDLE", tempFile(t, "bundle.pem", string(bundle)))
	fakelb(t, "pull").fails(exitFailure, "a redirect with status 307")
	assert.Equal(t, calls.Load(), 1)
}

func TestAnInterruptedPullLeavesItsFile(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	source := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { interrupt() }))
	defer source.Close()
	pullFromURL(t, source.URL)
	path := tempFile(t, "prod.yaml", "earlier")
	assert.Equal(t, cli{out: io.Discard, err: io.Discard}.run(ctx, []string{"pull", path}), exitFailure)
	assert.Equal(t, textOf(t, path), "earlier")
	assert.Equal(t, len(testkit.OK(os.ReadDir(filepath.Dir(path)))(t)), 1)
}
