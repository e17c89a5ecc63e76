package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const otherAccount = "444455556666"

func TestTheServerIsFoundByFlagThenByVariables(t *testing.T) {
	strict, current := serve(t, "--memory", "--rules", "strict"), serve(t, "--memory", "--rules", "current")
	t.Setenv("FAKELB_LISTEN", strings.Replace(strict.url, "http://127.0.0.1", "0.0.0.0", 1))
	fakelb(t, "health", "--endpoint", strict.url+"/").prints("ok: fakelb", "with strict rules")
	fakelb(t, "health", "--json").prints(`"rules": "current"`)
	current.stop()
	t.Setenv("AWS_ENDPOINT_URL", "")
	fakelb(t, "health").prints("with strict rules")
}

func TestACommandSaysWhenWhatAnswersIsNotFakelb(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"no fakelb answers at":         func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"404 Not Found; is it fakelb?": http.NotFound,
		"is it fakelb?":                func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) },
	} {
		stranger := httptest.NewServer(handler)
		for _, command := range []string{"health", "calls", "clock", "faults verify", "state export", "state reset"} {
			r := fakelb(t, append(strings.Fields(command), "--endpoint", stranger.URL)...)
			if r.fails(exitFailure, want); r.out != "" {
				t.Errorf("%s printed %q", command, r.out)
			}
		}
		stranger.Close()
	}
}

func TestFaultsAreSetListedVerifiedAndCleared(t *testing.T) {
	s := serve(t, "--memory")
	script := tempFile(t, "faults.yaml", "faults: [{name: busy, times: 2, delay: 1ms, error: {code: Throttling}}]")
	fakelb(t, "faults", "set", script).prints("NAME EFFECT MATCHED HITS STATE busy error+delay 0 0 2 to go")
	testkit.Refused(t, createGroup(t, s.url, "web"), "", "Throttling")
	fakelb(t, "faults", "verify").fails(exitFailure, `"busy" fired 1 of 2 times`)
	testkit.Refused(t, createGroup(t, s.url, "web"), "", "Throttling")
	fakelb(t, "faults", "verify").prints("busy error+delay 2 2 used up")

	fakelbReading(t, "faults: [{dely: 1s}]", "faults", "set", "-").fails(exitFailure, `line 1: unknown key "dely"`)
	fakelb(t, "faults", "set", "--append", "flaky-network").prints("busy", "connection-lost disconnect 0 0 armed")
	fakelb(t, "faults", "set", "--account", otherAccount, script).prints("2 to go")
	fakelb(t, "faults", "clear", "--account", otherAccount).prints("No faults are armed.")
	if first := decode[admin.FaultList](t, fakelb(t, "faults", "list", "--json").prints()).Faults[0]; first.Hits != 2 {
		t.Errorf("got %+v", first)
	}
	fakelb(t, "faults", "clear").prints("No faults are armed.")
}

func TestVerifyingNothingFails(t *testing.T) {
	serve(t, "--memory")
	fakelb(t, "faults", "verify").fails(exitFailure, "no faults are armed")
	fakelb(t, "faults", "set", "aws-throttling").fails(0)
	fakelb(t, "faults", "verify", "--account", otherAccount).fails(exitFailure, "armed for account "+otherAccount, "--all-accounts")
}

func TestAMisspeltErrorCodeGetsAHint(t *testing.T) {
	const hint = `did you mean "Throttling"?`
	script := tempFile(t, "faults.yaml", "faults: [{error: {code: Throtling}}]")
	fakelb(t, "faults", "check", script).fails(0, hint)
	serve(t, "--memory", "--faults", script).stop().fails(0, "level=WARN", "did you mean")
	serve(t, "--memory")
	fakelb(t, "faults", "set", script).fails(0, hint)
}

func TestACommandActsOnTheAccountOfTheKey(t *testing.T) {
	s := serve(t, "--memory")
	assert.NoError(t, createGroup(t, s.url, "mine"))
	assert.NoError(t, testkit.Err(sdkFor(s.url, otherAccount).CreateTargetGroup(t.Context(), groupInput("theirs"))))
	fakelbReading(t, "faults: [{name: theirs, pass: true}]", "faults", "set", "--account", otherAccount, "-").prints()

	t.Setenv("AWS_ACCESS_KEY_ID", testkit.Account)
	assert.Lacks(t, fakelbReading(t, "faults: [{name: mine, pass: true}]", "faults", "set", "-").prints("mine"), "theirs")
	assert.Lacks(t, fakelb(t, "calls").prints("targetgroup/mine/", "trusted vpc-1"), "theirs")
	fakelb(t, "clock", "advance", "1h").prints("(1h0m0s ahead)")
	export := fakelb(t, "state", "export").prints(`"account": "` + testkit.Account)
	fakelb(t, "state", "reset").prints("That removed 1 resource from account " + testkit.Account)
	fakelbReading(t, export, "state", "import", "--all-accounts", "-").prints("That removed 0 resources from account " + testkit.Account)

	fakelb(t, "clock", "--account", otherAccount).prints("(0s ahead)")
	fakelb(t, "faults", "list", "--all-accounts").prints("mine", "theirs")
	fakelb(t, "state", "reset", "--all-accounts").prints("That removed 2 resources from all accounts")
}

func TestAResetReadsTheFixtureFilesAgain(t *testing.T) {
	groupFixture := func(name string) string {
		return "calls: [{call: elbv2.CreateTargetGroup, input: {Name: " + name + ", TargetType: lambda}}]"
	}
	path := tempFile(t, "fixture.yaml", groupFixture("old"))
	serve(t, "--memory", "--fixtures", path)
	assert.NoError(t, os.WriteFile(path, []byte(groupFixture("new")), 0o600))
	fakelb(t, "state", "reset", "--fixtures").prints()
	export := fakelb(t, "state", "export").prints("targetgroup/new/")
	assert.Lacks(t, export, "targetgroup/old/")

	assert.NoError(t, os.WriteFile(path, []byte(groupFixture("-bad-")), 0o600))
	fakelb(t, "state", "reset", "--fixtures").fails(exitFailure, "fixture.yaml: line 1")
	if fakelb(t, "state", "export").prints() != export {
		t.Error("a reset that failed changed the state")
	}
}

func TestAFilesEscapeBytesDoNotReachTheTerminal(t *testing.T) {
	for _, args := range [][]string{
		{"faults", "check", tempFile(t, "bad.yaml", `faults: [{times: "\e[2J"}]`)},
		{"--memory", "--listen", "127.0.0.1:0", "--fixtures",
			tempFile(t, "bad.yaml", `calls: [{call: elbv2.CreateTargetGroup, input: {Name: "\e[2J", TargetType: lambda}}]`)},
		{"faults", "check", "\x1b[2J"},
	} {
		r := fakelb(t, args...)
		r.fails(exitFailure, `\x1b[2J`)
		assert.Lacks(t, r.err, "\x1b")
	}
}

func TestFaultsCheckNeedsNoServer(t *testing.T) {
	fakelb(t, "faults", "check", "aws-throttling").prints("The script is valid.")
	fakelbReading(t, "faults: [{delay: 1500ms}]", "faults", "check", "--json", "-").prints(`"delay": "1.5s"`, `"name": "fault-1"`)
	fakelb(t, "faults", "check", tempFile(t, "bad.yaml", "faults:\n- match: {service: elv2}\n  pass: true")).
		fails(exitFailure, `bad.yaml: line 2: unknown service "elv2"; the nearest is "elbv2"`)
	fakelbReading(t, strings.Repeat("#", 5<<20), "faults", "check", "-").fails(exitFailure, "larger than 4194304 bytes")
}

func TestCallsShowsWhatChangedAndWhatFailed(t *testing.T) {
	s := serve(t, "--memory")
	client := sdkFor(s.url, testkit.Account)
	arn := testkit.OK(client.CreateTargetGroup(t.Context(), groupInput("web")))(t).TargetGroups[0].TargetGroupArn
	testkit.OK(client.ModifyTargetGroup(t.Context(), &elbv2.ModifyTargetGroupInput{TargetGroupArn: arn, HealthCheckPort: new("81")}))(t)
	testkit.Refused(t, createWithMatcher(t, s.url), matcherRule, "")
	fakelbReading(t, `faults: [{name: "\e[2J", disconnect: true}]`, "faults", "set", "-").prints(`"\x1b[2J"`)
	if createGroup(t, s.url, "lost") == nil {
		t.Error("the fault did not fire")
	}

	assert.Lacks(t, fakelb(t, "calls").prints(
		"111122223333 us-east-1 elbv2.CreateTargetGroup ok created elbv2/target-groups "+*arn,
		`updated elbv2/target-groups `+*arn+` health_check.port: "traffic-port" -> "81"`,
		"[rule "+matcherRule+"]", `no reply [fault \x1b[2J]`,
	), "\x1b", "(none)")
	fakelb(t, "calls", "--changes").prints(`name: (none) -> "web"`)
	for flags, want := range map[string]int{
		"": 4, "--errors": 2, "--since 3": 1, "--operation ModifyTargetGroup": 1, "--service elb": 0, "--account " + otherAccount: 0,
	} {
		if got := decode[admin.CallList](t, fakelb(t, strings.Fields("calls --json "+flags)...).prints()).Calls; len(got) != want {
			t.Errorf("%s: got %d calls, want %d", flags, len(got), want)
		}
	}
}

func TestCallsFollowShowsEachCallOnce(t *testing.T) {
	s := serve(t, "--memory")
	follower := startCommand(t, "calls", "--follow", "--json")
	for i, name := range []string{"first", "second"} {
		assert.NoError(t, createGroup(t, s.url, name))
		if entry := decode[journal.Entry](t, follower.readTo(name)); entry.ID != int64(i+1) {
			t.Errorf("got call %d for %s", entry.ID, name)
		}
	}
	follower.stop().fails(0)
}

func TestStateIsExportedResetAndImported(t *testing.T) {
	s := serve(t, "--memory", "--fixtures", "../../fixtures/network.yaml")
	assert.NoError(t, createGroup(t, s.url, "web"))
	path := filepath.Join(t.TempDir(), "state.json")
	fakelb(t, "state", "export", path).prints()
	export := string(testkit.OK(os.ReadFile(path))(t))

	fakelb(t, "state", "reset", "--account", testkit.Account).prints("The state was reset.")
	assert.Lacks(t, fakelb(t, "state", "export").prints("subnet-0000000a"), "targetgroup/web")
	fakelb(t, "state", "reset").prints()
	fakelb(t, "state", "export").prints(`"accounts": {}`)
	fakelb(t, "state", "reset", "--fixtures", "--json").prints(`"status": "reset"`)
	fakelb(t, "state", "export").prints("subnet-0000000a")

	fakelb(t, "state", "import", path).prints("The state was imported.")
	fakelbReading(t, "{\n,}", "state", "import", "-").fails(exitFailure, "not a valid fakelb export: line 2")
	if got := fakelb(t, "state", "export").prints(); got != export {
		t.Errorf("got:\n%s\nwant:\n%s", got, export)
	}
}
