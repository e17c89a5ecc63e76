package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	bolt "go.etcd.io/bbolt"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// createWithMatcher makes the call that today's AWS accepts and the default rules refuse.
func createWithMatcher(t *testing.T, endpoint string) error {
	in := groupInput("matcher")
	in.HealthCheckProtocol, in.Matcher = types.ProtocolEnumHttp, &types.Matcher{HttpCode: new("200")}
	return testkit.Err(sdkFor(endpoint, testkit.Account).CreateTargetGroup(t.Context(), in))
}

const matcherRule = "elbv2.target-group.nlb-matcher"

func TestByDefaultTheRulesAreStandardAndTheStateIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	s := serve(t)
	assert.Contains(t, s.banner, "with standard rules and state in fakelb.db", "# Console: "+s.url+"/_fakelb/",
		"export AWS_REGION=us-east-1\n")
	assert.NoError(t, createGroup(t, s.url, "web"))
	testkit.Refused(t, createWithMatcher(t, s.url), matcherRule, "Custom health check matchers are not supported")
	s.stop().fails(0,
		"level=INFO msg=call operation=elbv2.CreateTargetGroup", "level=WARN",
		"rule="+matcherRule+` hint="AWS lifted this rule in November 2022; --rules current accepts the call"`)

	serve(t)
	fakelb(t, "state", "export").prints("targetgroup/web/")
}

func TestWithMemoryNothingIsWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	s := serve(t, "--memory")
	assert.NoError(t, createGroup(t, s.url, "web"))
	if files := testkit.OK(os.ReadDir("."))(t); len(files) > 0 {
		t.Errorf("found %v", files)
	}
}

func TestEachFlagIsAlsoAVariable(t *testing.T) {
	create := func(t *testing.T, s *serving) error { return createGroup(t, s.url, "web") }
	matcher := func(t *testing.T, s *serving) error { return createWithMatcher(t, s.url) }
	for _, tc := range []struct {
		flag, value string
		call        func(*testing.T, *serving) error
		refusal     string
	}{
		{"rules", "current", matcher, ""},
		{"disable-rule", "elb.tag.duplicate-key," + matcherRule, matcher, ""},
		{"quota", "trust-stores=1,target-groups=0", create, "TooManyTargetGroups"},
		{"references", "known", create, "vpc-1"},
		{"faults", "aws-throttling," + tempFile(t, "faults.yaml", "faults: [{error: {code: Scripted}}]"), create, "Scripted"},
		{"fixtures", tempFile(t, "fixture.yaml", `{account: "111122223333", calls: [
			{call: elbv2.CreateTargetGroup, input: {Name: web, TargetType: lambda}}]}`), create, "DuplicateTargetGroupName"},
	} {
		check := func(t *testing.T, s *serving) {
			if err := tc.call(t, s); (err == nil) != (tc.refusal == "") || err != nil && !strings.Contains(err.Error(), tc.refusal) {
				t.Errorf("got %v, want the refusal %q", err, tc.refusal)
			}
		}
		t.Run("--"+tc.flag, func(t *testing.T) { check(t, serve(t, "--memory", "--"+tc.flag, tc.value)) })
		variable := "FAKELB_" + strings.ToUpper(strings.ReplaceAll(tc.flag, "-", "_"))
		t.Run(variable, func(t *testing.T) {
			t.Setenv("FAKELB_MEMORY", "true")
			t.Setenv(variable, tc.value)
			check(t, serve(t))
		})
	}
}

func TestAFlagBeatsAVariableAndAnEmptyVariableIsNone(t *testing.T) {
	t.Setenv("FAKELB_RULES", "strict")
	for _, name := range []string{"FAKELB_MEMORY", "FAKELB_TIMING", "FAKELB_LOG_LEVEL", "FAKELB_QUOTA", "FAKELB_FIXTURES"} {
		t.Setenv(name, "")
	}
	assert.Contains(t, serve(t, "--memory", "--rules", "current").banner, "with current rules and state in memory")
}

func TestAFlagBeatsTheVariableOfAConflictingOne(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("FAKELB_MEMORY", "true")
	t.Setenv("FAKELB_DATA", "variable.db")
	assert.Contains(t, serve(t).banner, "state in memory")
	assert.Contains(t, serve(t, "--data", "flag.db").banner, "state in flag.db")
}

func TestAFixtureThatNoLongerFitsSaysHowToGetOut(t *testing.T) {
	t.Chdir(t.TempDir())
	fixture := func(cidr string) string { return tempFile(t, "fixture.yaml", "vpcs: [{id: vpc-0abc, cidr: "+cidr+"}]") }
	serve(t, "--fixtures", fixture("10.0.0.0/16")).stop()
	fakelb(t, "--listen", "127.0.0.1:0", "--fixtures", fixture("10.1.0.0/16")).
		fails(exitFailure, "line 1", "no longer fit the state that is stored in fakelb.db", "delete that file or pass --memory")
	r := fakelb(t, "--listen", "127.0.0.1:0", "--fixtures", fixture("10.1.0.0/99"))
	r.fails(exitFailure, "line 1")
	assert.Lacks(t, r.err, "no longer fit")
}

func TestTheLogsLevelAndFormat(t *testing.T) {
	s := serve(t, "--memory", "--log-level", "warn", "--log-format", "json")
	assert.NoError(t, createGroup(t, s.url, "web"))
	testkit.Refused(t, createWithMatcher(t, s.url), matcherRule, "")
	if line := decode[struct{ Level, Rule string }](t, s.stop().err); line.Level != "WARN" || line.Rule != matcherRule {
		t.Errorf("got %+v", line)
	}
}

func TestClockAdvanceSkipsAWSsTiming(t *testing.T) {
	client := sdkFor(serve(t, "--memory", "--timing", "aws").url, testkit.Account)
	assert.NoError(t, testkit.Err(client.CreateLoadBalancer(t.Context(),
		&elbv2.CreateLoadBalancerInput{Name: new("web"), Subnets: []string{"subnet-1", "subnet-2"}})))
	for _, want := range []types.LoadBalancerStateEnum{"provisioning", "active"} {
		if got := testkit.OK(client.DescribeLoadBalancers(t.Context(), nil))(t).LoadBalancers[0].State.Code; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		fakelb(t, "clock", "advance", "10m").prints("0m0s ahead")
	}
	fakelb(t, "clock", "--json").prints(`"offset": "20m0s"`)
	fakelb(t, "clock", "advance", "--", "-1s").fails(exitFailure, "only moves forward")
}

func TestAStartThatFailsSaysWhy(t *testing.T) {
	t.Chdir(t.TempDir())
	taken := strings.TrimPrefix(serve(t, "--memory").url, "http://")
	t.Setenv("FAKELB_LISTEN", "127.0.0.1:0")
	for want, args := range map[string][]string{
		"pass another --listen address":                           {"--listen", taken},
		"pass another --traffic address":                          {"--traffic", taken},
		"throttling is neither a file nor a built-in script (aws": {"--faults", "throttling"},
		`bad.yaml: line 2: unknown key "dely"`:                    {"--faults", tempFile(t, "bad.yaml", "faults:\n- dely: 1s")},
		`bad.yaml: line 1: unknown key "vpc"`:                     {"--memory", "--fixtures", tempFile(t, "bad.yaml", "vpc: []")},
		`line 1: key "account" is empty`:                          {"--memory", "--fixtures", tempFile(t, "bad.yaml", "account:\nvpcs: []")},
		"open absent.yaml":                                        {"--fixtures", "absent.yaml"},
		"a directory, where --data needs a file":                  {"--data", "."},
	} {
		fakelb(t, args...).fails(exitFailure, want)
	}
	if files := testkit.OK(os.ReadDir("."))(t); len(files) > 0 {
		t.Errorf("found %v", files)
	}
}

func TestADatabaseThatCannotBeUsedIsLeftAsItIs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	refuses := func(want string) {
		t.Helper()
		before := testkit.OK(os.ReadFile(path))(t)
		fakelb(t, "--listen", "127.0.0.1:0", "--data", path).fails(exitFailure, "fakelb: "+path+": "+want)
		if !bytes.Equal(before, testkit.OK(os.ReadFile(path))(t)) {
			t.Errorf("the file was changed after %q", want)
		}
	}
	s := serve(t, "--data", path)
	assert.NoError(t, createGroup(t, s.url, "web"))
	refuses("the file is in use by another process")
	s.stop()
	sound := testkit.OK(os.ReadFile(path))(t)

	db := testkit.OK(bolt.Open(path, 0o600, nil))(t)
	assert.NoError(t, db.Update(func(tx *bolt.Tx) error {
		return tx.Bucket([]byte("fakelb")).Put([]byte("format_version"), []byte("99"))
	}))
	assert.NoError(t, db.Close())
	refuses("written by a newer fakelb; upgrade to read it")

	assert.NoError(t, os.WriteFile(path, bytes.ReplaceAll(sound, []byte(`"offset":"0s"`), []byte(`"offset":"1s"`)), 0o600))
	refuses("the database is damaged")
	assert.NoError(t, os.WriteFile(path, sound[:3*os.Getpagesize()], 0o600))
	refuses("the database is damaged")
	assert.NoError(t, os.WriteFile(path, []byte("Dear diary"), 0o600))
	refuses("not a fakelb database")
}

func TestADamagedAccountIsReportedAndStopsNoOther(t *testing.T) {
	path, export := filepath.Join(t.TempDir(), "state.db"), filepath.Join(t.TempDir(), "state.json")
	s := serve(t, "--data", path, "--fixtures", shop)
	testkit.OK(sdkFor(s.url, otherAccount).CreateTargetGroup(t.Context(), groupInput("sound")))(t)
	s.stop()
	spoilt := bytes.ReplaceAll(testkit.OK(os.ReadFile(path))(t), []byte(`"name":"api-blue"`), []byte(`"name":"api-glue"`))
	assert.NoError(t, os.WriteFile(path, spoilt, 0o600))

	s = serve(t, "--data", path, "--fixtures", shop)
	advice := "fakelb state reset --account " + testkit.Account
	health := fakelb(t, "health")
	health.prints("degraded")
	assert.Contains(t, health.err, advice)

	assert.Contains(t, fakelb(t, "state", "export", export).err, "the export lacks account "+testkit.Account)
	assert.Contains(t, string(testkit.OK(os.ReadFile(export))(t)), `"sound"`)
	assert.Contains(t, fakelb(t, "state", "import", export).err, "account "+testkit.Account+" was left as it is")

	fakelb(t, "state", "reset", "--account", testkit.Account).prints()
	fakelb(t, "health").prints("ok:")
	assert.NoError(t, createGroup(t, s.url, "afresh"))
	assert.Contains(t, s.stop().err, advice)
}
