//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
)

// Each command has a server of its own, so every step also shows that the state outlived a restart.
func TestTheNLBExampleRunsUnderExec(t *testing.T) {
	t.Parallel()
	w := copyWorkspace(t, "../examples/nlb", serve(t).URL) // exec replaces this endpoint
	w.pinProvider(os.Getenv("PROVIDER_VERSION"))
	groups := func() string {
		return strings.TrimSpace(w.run(binary, w.sandboxed("aws", "elbv2", "describe-target-groups", "--output", "text",
			"--query", "TargetGroups[].[TargetGroupName, Matcher.HttpCode, length(LoadBalancerArns)]")...))
	}

	w.terraform("init")
	if applied := w.apply(); !regexp.MustCompile(`dns_name = "app-\w+\.elb\.us-east-1\.amazonaws\.com"`).MatchString(applied) {
		t.Errorf("the output lacks the DNS name:\n%s", applied)
	}
	w.requireEmptyPlan()

	w.refused("InvalidConfigurationRequest", "apply", "-auto-approve", "-var", "matcher=200-299")
	if got := groups(); got != "app\t200-399\t1" {
		t.Errorf("after the refusal, the groups are %q", got)
	}

	w.destroy()
	if got := groups(); got != "" {
		t.Errorf("after destroy, the groups are %q", got)
	}
}

// providerTestExample returns a client in the example's folder. The example is a module of its own, which keeps
// Terraform's test framework out of fakelb's dependencies.
func providerTestExample(t *testing.T, env ...string) *client {
	c := &client{t: t, dir: "../examples/provider-test", endpoint: serve(t).URL, env: append(env,
		// With a path, the framework does not try to download Terraform.
		"TF_ACC=1", "TF_ACC_TERRAFORM_PATH="+testkit.OK(exec.LookPath(terraformProgram()))(t),
	)}
	// The client's environment leads nowhere but to the server, so the modules are fetched outside it.
	if output, err := exec.CommandContext(t.Context(), "go", "-C", c.dir, "mod", "download").CombinedOutput(); err != nil {
		t.Fatalf("go mod download: %v\n%s", err, output)
	}
	return c
}

func TestTheProviderTestExamplePasses(t *testing.T) {
	t.Parallel()
	stdout := providerTestExample(t).run("go", "test", "-count=1", "-v", "-run", "TestAccTargetGroup")
	if !strings.Contains(stdout, "--- PASS: TestAccTargetGroup") {
		t.Errorf("the test did not run:\n%s", stdout)
	}
}
