package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// childMark, as its first argument, makes the test binary the command that exec runs.
const childMark = "as-child"

func child(t *testing.T, args ...string) []string {
	return append([]string{testkit.OK(os.Executable())(t), childMark}, args...)
}

// actAsChild takes each step in turn. A number is its exit status, a form an unsigned AWS call, and an
// unknown word a command of fakelb.
func actAsChild(steps []string) int {
	terminated := make(chan os.Signal, 1)
	signal.Notify(terminated, syscall.SIGTERM)
	for _, step := range steps {
		switch status, err := strconv.Atoi(step); {
		case err == nil:
			return status
		case step == "environment":
			fmt.Println(strings.Join(os.Environ(), "\n"))
		case step == "profiles":
			for _, name := range []string{"AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"} {
				text, _ := os.ReadFile(os.Getenv(name))
				fmt.Println(string(text))
			}
		case strings.HasPrefix(step, "Version="):
			if reply, err := http.Post(os.Getenv("AWS_ENDPOINT_URL"), "application/x-www-form-urlencoded", strings.NewReader(step)); err == nil {
				_ = reply.Body.Close()
			}
		case step == "cloudformation":
			scope := "key/20250101/us-east-1/cloudformation/aws4_request"
			if reply, err := http.Get(os.Getenv("AWS_ENDPOINT_URL") + "/?Action=CreateStack&X-Amz-Credential=" + scope); err == nil {
				_ = reply.Body.Close()
			}
		case step == "echo":
			_, _ = io.Copy(os.Stdout, os.Stdin)
		case step == "await-sigterm":
			fmt.Println("waiting")
			<-terminated
		case step == "die":
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			<-terminated
		default:
			if status := (cli{out: os.Stdout, err: os.Stderr}).run(context.Background(), strings.Fields(step)); status != 0 {
				return int(status)
			}
		}
	}
	return 0
}

func TestExecRunsACommandAgainstAServerOfItsOwn(t *testing.T) {
	args := append([]string{"exec", "--memory", "--rules", "current", "--"}, child(t, "echo", "health", "7")...)
	r := fakelbReading(t, "from standard input", args...)
	if r.status != 7 || r.err != "" || !strings.HasPrefix(r.out, "from standard inputok: fakelb") {
		t.Errorf("got %+v", r)
	}
	assert.Contains(t, r.out, "with current rules")
}

func TestExecKeepsStateFromOneCommandToTheNext(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, want := range []string{"(1h0m0s ahead)", "(2h0m0s ahead)"} {
		// Without "--", what follows the command is its own all the same.
		fakelb(t, append([]string{"exec"}, child(t, "clock advance 1h", "--version")...)...).prints(want)
	}
}

func TestExecOfWhatCannotBeRun(t *testing.T) {
	fakelb(t, "exec", "--memory", "--", "no-such-program").fails(exitNotFound, "no-such-program")
}

// setUsersOwn gives the test the variables of someone who works with real AWS.
func setUsersOwn(t *testing.T) {
	for _, name := range []string{"AWS_PROFILE", "AWS_ACCESS_KEY_ID", "AWS_SESSION_TOKEN", "AWS_CONFIG_FILE", "AWS_ENDPOINT_URL_EC2"} {
		t.Setenv(name, "users-own")
	}
	t.Setenv("AWS_DEFAULT_REGION", "eu-west-1")
}

func TestExecHidesTheUsersOwnSetUp(t *testing.T) {
	setUsersOwn(t)
	t.Setenv("AWS_ENDPOINT_URL", "users-own")
	t.Setenv("NO_PROXY", "users-own,.amazonaws.com")
	assert.Lacks(t, fakelb(t, append([]string{"exec", "--memory", "--"}, child(t, "environment")...)...).prints(
		"AWS_ENDPOINT_URL=http://127.0.0.1:", "AWS_ACCESS_KEY_ID=test", "AWS_REGION=eu-west-1", "AWS_EC2_METADATA_DISABLED=true",
		"HTTPS_PROXY=http://fakelb:", "NO_PROXY=localhost,",
	), "users-own", "VCR_MODE", "AWS_SECRET_ACCESS_KEY=test")
}

// execs runs the test's child under exec.
func execs(t *testing.T, flags string, steps ...string) result {
	return fakelb(t, slices.Concat([]string{"exec"}, strings.Fields(flags), []string{"--"}, child(t, steps...))...)
}

const shop = "../../fixtures/shop.yaml"

func TestExecAndTheBannerFollowTheFixturesUnlessTheUserChooses(t *testing.T) {
	fixture := tempFile(t, "fixture.yaml", `{account: "`+otherAccount+`", region: eu-west-2}`)
	flags := "--memory --fixtures ../../fixtures/network.yaml --fixtures " + fixture
	execs(t, flags, "environment").prints("AWS_ACCESS_KEY_ID="+otherAccount, "AWS_REGION=eu-west-2")
	execs(t, flags+" --account "+testkit.Account+" --region local", "environment").
		prints("AWS_ACCESS_KEY_ID="+testkit.Account, "AWS_REGION=local")
	execs(t, flags+" --account 000000000000", "environment").prints("AWS_REGION=us-east-1")

	s := serve(t, strings.Fields(flags)...)
	assert.Contains(t, s.banner, "export AWS_ACCESS_KEY_ID="+otherAccount, "export AWS_REGION=eu-west-2")
	fakelb(t, "env").prints("export AWS_ACCESS_KEY_ID="+otherAccount, "export AWS_REGION=eu-west-2")
	execs(t, "--endpoint "+s.url, "environment").prints("AWS_ACCESS_KEY_ID="+otherAccount, "AWS_ENDPOINT_URL="+s.url)
}

func TestExecGivesEachProfileItsRegionAndMadeUpKeys(t *testing.T) {
	t.Setenv("AWS_CONFIG_FILE", tempFile(t, "config", "\ufeff[profile prod]\r\nregion = eu-west-1\r\ncredential_process = real-program\r\n"+
		"s3 =\r\n  endpoint_url = https://real\r\n"+
		"[profile admin]\r\nrole_arn = arn:aws:iam::"+otherAccount+":role/real\r\n[sso-session real]\r\n"))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", tempFile(t, "credentials", "[old]\naws_access_key_id = real\naws_secret_access_key = real\n"))

	assert.Lacks(t, execs(t, "--memory --profile prod="+testkit.Account+" --profile ci=777777777777", "profiles").prints(
		"[profile prod] region = eu-west-1", "[default] region = us-east-1", "[prod] aws_access_key_id = "+testkit.Account,
		"[admin] aws_access_key_id = "+otherAccount, "[old] aws_access_key_id = test", "[ci] aws_access_key_id = 777777777777",
	), "real")
	// The variable would outrank the region of prod.
	assert.Lacks(t, execs(t, "--memory", "environment").prints(), "AWS_REGION=")
	execs(t, "--memory --region us-east-1", "environment").prints("AWS_REGION=us-east-1")

	t.Setenv("AWS_PROFILE", "prod")
	execs(t, "--memory --profile prod="+testkit.Account, "environment").prints("AWS_ACCESS_KEY_ID="+testkit.Account, "AWS_REGION=eu-west-1")
}

func TestExecSaysHowTheRunMayDifferFromOneOnAWS(t *testing.T) {
	const (
		group   = "Version=2015-12-01&Action=CreateTargetGroup&Name=db&Protocol=TCP&Port=80&VpcId="
		lacking = "Version=2016-11-15&Action=DescribeTransitGateways"
	)
	steps := []string{group + "vpc-1&HealthCheckProtocol=HTTP&Matcher.HttpCode=200", group + "vpc-\x1b", lacking, lacking, "3"}
	want := []string{
		"fakelb: today's AWS would accept the elbv2.CreateTargetGroup that the rule " + matcherRule +
			" refused; --rules current turns it off\n",
		"to another emulator: ec2.DescribeTransitGateways\n", `taken on trust, so not checked as AWS would: "vpc-\x1b"` + "\n",
	}
	execs(t, "--memory", steps...).fails(3, want...)
	execs(t, "--memory --rules strict", group+"vpc-1&HealthCheckIntervalSeconds=15").fails(0, "--rules standard turns it off")
	execs(t, "--memory --fixtures "+shop, lacking).fails(0, "no call went to the fixtures, which are in account "+testkit.Account)

	s := serve(t, "--memory")
	execs(t, "--memory --upstream "+s.url, "cloudformation").fails(0, "makes fakelb's load balancers and web ACLs: cloudformation\n")
	execs(t, "--endpoint "+s.url, steps...).fails(3, want...)
	// Neither earlier calls nor those of other accounts are this command's.
	for flags, step := range map[string]string{"": "health", "--account " + otherAccount: lacking} {
		if r := execs(t, "--endpoint "+s.url+" "+flags, step); r.status != 0 || r.err != "" {
			t.Errorf("got %+v", r)
		}
	}
}

func TestExecRunsNothingWithoutItsServerOrItsState(t *testing.T) {
	s := serve(t, "--memory")
	s.stop()
	for flags, want := range map[string]string{
		"--endpoint " + s.url: "no fakelb answers at",
		"--memory --terraform-state " + tempFile(t, "prod.tfstate", ""): "is not a Terraform state",
	} {
		r := execs(t, flags, "environment")
		if r.fails(exitFailure, want); r.out != "" {
			t.Errorf("the command ran with %s", flags)
		}
	}
}
