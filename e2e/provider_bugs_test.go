//go:build e2e && unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// install returns the environment that has one provider and, if a second version is given, that Terraform. The tests
// call it before t.Parallel, so that no two install at once.
func install(t *testing.T, versions ...string) []string {
	t.Helper()
	const script = `eval "$(../scripts/clients.sh --only "$@")" &&
		printf '%s\n' "PATH=$0:$PATH" "TF_CLI_CONFIG_FILE=$TF_CLI_CONFIG_FILE" "PROVIDER_VERSION=$PROVIDER_VERSION"`
	bin := t.TempDir()
	assert.NoError(t, os.Symlink(binary, filepath.Join(bin, "fakelb")))
	cmd := exec.CommandContext(t.Context(), "bash", append([]string{"-c", script, bin}, versions...)...)
	cmd.Stderr = t.Output()
	return strings.Split(strings.TrimSpace(string(testkit.OK(cmd.Output())(t))), "\n")
}

// replay runs a test on a copy of a folder of examples/provider-bugs, with these versions and with no network.
func replay(t *testing.T, folder string, versions []string, test func(*workspace)) {
	env := install(t, versions...)
	t.Parallel()
	if !offline(t) {
		return
	}
	folder = filepath.Join("../examples/provider-bugs", folder)
	w := copyWorkspace(t, folder, serve(t).URL)
	w.env, w.execFlags = env, []string{"--memory"}
	assert.NoError(t, os.Symlink(testkit.OK(filepath.Abs(folder+"/reproduce.sh"))(t), filepath.Join(w.dir, "reproduce.sh")))
	test(w)
}

const reproduce = "./reproduce.sh"

func TestProviderBugNLBHealthCheck(t *testing.T) {
	replay(t, "nlb-health-check", []string{"1.60.0", "0.11.14"}, func(w *workspace) {
		w.failsInside("Error modifying Target Group: InvalidConfigurationRequest: You cannot change the health check protocol", reproduce)
		w.failsInside("Error creating LB Target Group: InvalidConfigurationRequest: Custom health check matchers are not supported",
			"terraform apply -auto-approve -var check=HTTPS -var matcher=200,202")

		w.execFlags = append(w.execFlags, "--rules", "current")
		assert.Contains(t, w.inside(reproduce), "Resources: 0 added, 1 changed, 0 destroyed")
	})
}

func TestProviderBugNLBHealthCheckMended(t *testing.T) {
	replay(t, "nlb-health-check", []string{"4.45.0"}, func(w *workspace) {
		assert.Contains(t, w.inside(reproduce), `"TCP" -> "HTTPS" # forces replacement`, "Resources: 1 added, 0 changed, 1 destroyed")
	})
}

func TestProviderBugRuleActionOverride(t *testing.T) {
	replay(t, "rule-action-override", []string{"4.45.0", "1.3.9"}, func(w *workspace) {
		w.failsInside("Provider produced inconsistent final plan", reproduce)
	})
}

func TestProviderBugRuleActionOverrideMended(t *testing.T) {
	replay(t, "rule-action-override", []string{"4.45.0"}, func(w *workspace) {
		assert.Contains(t, w.inside(reproduce), "Resources: 0 added, 1 changed, 0 destroyed")
	})
}

func TestProviderBugUnknownForwardBlock(t *testing.T) {
	replay(t, "unknown-forward-block", []string{"6.46.0"}, func(w *workspace) {
		w.failsInside("panic: value is not known", reproduce)
		w.fails("run this under fakelb exec", reproduce)
	})
}

func TestProviderBugNoisyPlan(t *testing.T) {
	replay(t, "noisy-plan", []string{"6.46.0"}, func(w *workspace) {
		_, second, _ := strings.Cut(w.inside(reproduce), "Apply complete!")
		plan, journal, _ := strings.Cut(second, "Apply complete!")
		assert.Equal(t, submatches(`([-+] rule) \{\s+[-+] name += ("\w+")`, plan), []string{`+ rule "common"`, `+ rule "geo"`, `- rule "common"`})
		assert.Equal(t, submatches(`(?m)^ +(\S+): (.*) -> `, journal), []string{"rules[geo] (none)"})
	})
}

// submatches returns the groups of each match, joined by spaces, in sorted order.
func submatches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, strings.Join(match[1:], " "))
	}
	slices.Sort(found)
	return found
}

// These are the steps of docs/provider-bugs.md whose outcome is not left to a race.
func TestProviderBugLockToken(t *testing.T) {
	reported, mended := install(t, "6.27.0"), install(t, "6.46.0")
	t.Parallel()
	const ok, refused = "ok", "WAFOptimisticLockException"
	for _, step := range []struct {
		env             []string
		faults, verdict string
		writes          []string
	}{
		{reported, "slow-reads", "FAIL", []string{refused, ok, ok}},
		{mended, "slow-reads", "PASS", []string{ok, ok, ok, ok}},
		{mended, "another-writer", "FAIL", []string{refused, ok, ok}},
	} {
		stdout, stderr, _ := providerTestExample(t, step.env...).try("go", "test", "-count=1", "-v",
			"-run", "RuleGroupAssociations", "-faults=testdata/"+step.faults+".yaml")
		assert.Contains(t, stdout+stderr, "--- "+step.verdict+": TestAccRuleGroupAssociations")
		assert.Equal(t, submatches(`UpdateWebACL with the token \w+: (\w+)`, stdout), step.writes)
	}
}

func TestTheOldestTerraformKeepsEachWorkspaceApart(t *testing.T) {
	env := append(install(t, "1.60.0", "0.11.14"), "TF=terraform")
	t.Parallel()
	w := copyWorkspace(t, "", serve(t).URL)
	w.env, w.execFlags = env, []string{"--memory"}
	w.write("main.tf", `variable "made_by" { default = "sandbox" }
output "marker" { value = "${var.made_by} in ${terraform.workspace}" }`)
	w.outside(applyForReal)
	defer w.freeze()()

	w.inside("$TF init; " + apply + "; $TF workspace new staging; " + apply)
	const both = "$TF workspace select staging; $TF output marker; TF_WORKSPACE=default $TF output marker"
	assert.Contains(t, w.inside(both), "sandbox in staging", "sandbox in default")

	w.execFlags = append(w.execFlags, "--terraform-state", "terraform.tfstate")
	assert.Contains(t, w.inside("$TF output marker"), "real in default")
}
