package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/base/version"
	"github.com/fakelb/fakelb/internal/sandbox/terraform"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// binary builds the real command, for the first test that needs a process.
var binary func() (string, error)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == childMark {
		os.Exit(actAsChild(os.Args[2:]))
	}
	if terraform.IsProgram(os.Args[0]) { // the shims of an exec in this process lead here
		main()
	}
	usersOwn := regexp.MustCompile(`(?i)^(AWS_|FAKELB_|TF_|VCR_|\w+_PROXY$)`)
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); usersOwn.MatchString(name) {
			_ = os.Unsetenv(name)
		}
	}
	_, _ = os.Setenv("AWS_CONFIG_FILE", os.DevNull), os.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	dir, err := os.MkdirTemp("", "fakelb-test")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	binary = sync.OnceValues(func() (string, error) { return testkit.Build(dir) })
	m.Run()
}

// result is how a command ended.
type result struct {
	t        *testing.T
	command  string
	status   exitStatus
	out, err string
}

func fakelb(t *testing.T, args ...string) result {
	return fakelbReading(t, "", args...)
}

func fakelbReading(t *testing.T, stdin string, args ...string) result {
	var out, err strings.Builder
	status := cli{in: strings.NewReader(stdin), out: &out, err: &lockedWriter{to: &err}}.run(t.Context(), args)
	return result{t, strings.Join(args, " "), status, out.String(), err.String()}
}

// lockedWriter lets the server's log and a command's errors share a buffer, as they share a file.
type lockedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *lockedWriter) Write(b []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(b)
}

// prints fails the test unless the command succeeded and printed each of parts, however its columns are spaced.
func (r result) prints(parts ...string) string {
	r.t.Helper()
	if r.status != 0 {
		r.t.Fatalf("fakelb %s: exit status %d: %s", r.command, r.status, r.err)
	}
	assert.Contains(r.t, strings.Join(strings.Fields(r.out), " "), parts...)
	return r.out
}

// fails fails the test unless the command ended with this status and said each of parts.
func (r result) fails(status exitStatus, parts ...string) {
	r.t.Helper()
	if r.status != status {
		r.t.Errorf("fakelb %s: got exit status %d, want %d: %s", r.command, r.status, status, r.err)
	}
	assert.Contains(r.t, r.err, parts...)
}

func decode[T any](t *testing.T, document string) (v T) {
	t.Helper()
	assert.NoError(t, json.Unmarshal([]byte(document), &v))
	return v
}

func tempFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	assert.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// background is a command that runs in the test's process until it is stopped.
type background struct {
	t     *testing.T
	lines *bufio.Scanner
	stop  func() result
}

func startCommand(t *testing.T, args ...string) *background {
	ctx, cancel := context.WithCancel(t.Context())
	reader, writer := io.Pipe()
	ended := make(chan result, 1)
	go func() {
		var err strings.Builder
		status := cli{out: writer, err: &err}.run(ctx, args)
		_ = writer.Close()
		ended <- result{t: t, command: strings.Join(args, " "), status: status, err: err.String()}
	}()
	b := &background{t, bufio.NewScanner(reader), sync.OnceValue(func() result {
		cancel()
		_, _ = io.Copy(io.Discard, reader)
		return <-ended
	})}
	t.Cleanup(func() { b.stop() })
	return b
}

// readTo returns the command's output up to the first line that holds part.
func (b *background) readTo(part string) (text string) {
	b.t.Helper()
	for b.lines.Scan() {
		if text += b.lines.Text() + "\n"; strings.Contains(b.lines.Text(), part) {
			return text
		}
	}
	b.t.Fatalf("the command ended before %q: %s%s", part, text, b.stop().err)
	return ""
}

// serving is `fakelb serve` on a free port. The test's other commands find it through AWS_ENDPOINT_URL.
type serving struct {
	*background
	banner, url string
}

func serve(t *testing.T, flags ...string) *serving {
	t.Helper()
	const export = "export AWS_ENDPOINT_URL="
	s := &serving{background: startCommand(t, append([]string{"--listen", "127.0.0.1:0"}, flags...)...)}
	s.banner = s.readTo(export)
	_, s.url, _ = strings.Cut(strings.TrimSpace(s.banner), export)
	t.Setenv("AWS_ENDPOINT_URL", s.url)
	return s
}

// sdkFor returns a client that never retries.
func sdkFor(endpoint, account string) *elbv2.Client {
	return elbv2.New(elbv2.Options{
		Region: testkit.Region, BaseEndpoint: &endpoint, Retryer: aws.NopRetryer{},
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: account, SecretAccessKey: "test"}, nil
		}),
	})
}

func groupInput(name string) *elbv2.CreateTargetGroupInput {
	return &elbv2.CreateTargetGroupInput{
		Name: &name, Protocol: types.ProtocolEnumTcp, Port: new(int32(80)), VpcId: new("vpc-1"), TargetType: types.TargetTypeEnumIp,
	}
}

func createGroup(t *testing.T, endpoint, name string) error {
	return testkit.Err(sdkFor(endpoint, testkit.Account).CreateTargetGroup(t.Context(), groupInput(name)))
}

func TestWrongUsageExitsWith2(t *testing.T) {
	for args, want := range map[string]string{
		"serv":                          `unknown command "serv"; the nearest is "serve"`,
		"--memry":                       "unknown flag: --memry",
		"--rules lax":                   "must be one of standard, strict, current",
		"--disable-rule elb.tag.quote":  `unknown rule "elb.tag.quote"; the nearest is`,
		"--disable-rule request.marker": "cannot be disabled",
		"--quota target-group=1":        `the nearest is "target-groups"`,
		"--quota target-groups=many":    "--quota",
		"--upstream moto":               "must be a URL",
		"--data=":                       "--data needs a file",
		"--listen=":                     "--listen needs an address",
		"exec":                          "exec needs COMMAND",
		"exec --memory --":              "exec needs COMMAND",
		"exec --endpoint= -- true":      "--endpoint must be a URL",
		"exec --endpoint http://127.0.0.1:1 --rules strict -- true": "--rules sets up a server",
		"exec --profile prod -- true":                               "must be NAME=ACCOUNT",
		"exec --terraform-state= -- true":                           "needs a file",
		"--allow-host http://fakelb.example.com":                    "--allow-host needs a name",
		"state reset --all-accounts --account 111122223333":         "none of the others can be",
		"env --region Europe":                                       "not a region",
		"env --account 12":                                          "not 12 digits",
		"state reset --account=":                                    "not 12 digits",
		"faults":                                                    "faults needs one of",
		"clock advance soon":                                        "is not a duration",
	} {
		// Should a mistake be let by, what it reaches is this test's own.
		t.Setenv("FAKELB_LISTEN", "no address")
		t.Chdir(t.TempDir())
		fakelb(t, strings.Fields(args)...).fails(exitUsage, want)
	}
}

func TestHelpAndVersionNeedNoServer(t *testing.T) {
	fakelb(t, "--help").prints("serve Run the server", "faults Inject errors")
	fakelb(t, "serve", "--help").prints("--listen ADDR", "127.0.0.1:4566", "$FAKELB_RULES", "eventual-consistency")
	fakelb(t, "version").prints("fakelb " + version.String())
	fakelb(t, "--version").prints(version.String())
	fakelb(t, "version", "--json").prints(fmt.Sprintf(`"format_version": %d`, store.FormatVersion))
}

func TestRules(t *testing.T) {
	fakelb(t, "rules").prints("ID CODE RULE SETS EVIDENCE MESSAGE", "request.marker ValidationError standard,strict,current unverified")
	fakelb(t, "rules", "request.marker").prints("Code ValidationError", "Can be disabled false")
	assert.Lacks(t, fakelb(t, "rules", "elb.").prints("elb.listener.duplicate"), "wafv2.")
	fakelb(t, "rules", "request.market").fails(exitFailure, `the nearest is "request.marker"`)
	if got := decode[admin.RuleList](t, fakelb(t, "rules", "--json").prints()).Rules; len(got) != len(app.Rules().IDs()) {
		t.Errorf("got %d rules", len(got))
	}
}
