//go:build e2e && unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// marker needs no provider, so these tests take no time.
const marker = `
variable "made_by" { default = "sandbox" }
resource "terraform_data" "marker" { input = "${var.made_by} in ${terraform.workspace}" }
output "marker" { value = terraform_data.marker.output }
`

// eachProgram runs a test on an empty workspace for Terraform and for OpenTofu. Its scripts call the program $TF.
func eachProgram(t *testing.T, test func(*testing.T, *workspace)) {
	t.Parallel()
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			w := copyWorkspace(t, "", serve(t).URL)
			w.env, w.execFlags = []string{"TF=" + program}, []string{"--memory"}
			test(t, w)
		})
	}
}

func (w *workspace) outside(script string) string {
	w.t.Helper()
	return w.run("sh", "-ec", script)
}

func (w *workspace) inside(script string) string {
	w.t.Helper()
	return w.run(binary, w.sandboxed("sh", "-ec", script)...)
}

func (w *workspace) fails(want string, command ...string) {
	w.t.Helper()
	stdout, stderr, err := w.try(command[0], command[1:]...)
	if err == nil {
		w.t.Fatalf("%v succeeded:\n%s", command, stdout)
	}
	assert.Contains(w.t, stderr, want)
}

func (w *workspace) failsInside(want, script string) {
	w.t.Helper()
	w.fails(want, append([]string{binary}, w.sandboxed("sh", "-ec", script)...)...)
}

const (
	applyForReal = "$TF init; $TF apply -auto-approve -var made_by=real"
	apply        = "$TF apply -auto-approve"
	freshlyMade  = "Resources: 1 added, 0 changed, 0 destroyed"
)

func TestEveryBackendGivesWayToTheSandboxs(t *testing.T) {
	eachProgram(t, func(t *testing.T, w *workspace) {
		backend := newHTTPBackend(t)
		blocks := map[string]string{
			"none":  "",
			"local": `backend "local" { path = "prod.tfstate" }`,
			"http":  `backend "http" { address = "` + backend.url + `" }`,
			"s3":    `backend "s3" {}`,
			"cloud": "cloud {\nhostname = \"" + strings.TrimPrefix(backend.url, "http://") + "\"\norganization = \"shop\"\n" +
				"workspaces { name = \"prod\" }\n}",
		}
		for name, block := range blocks {
			w.write(name+"/main.tf", marker)
			w.write(name+"/zzzz_override.tf", "terraform {\n"+block+"\n}")
		}
		w.write("Makefile", "deploy:\n\tcd $(DIR) && $(TF) init -migrate-state -force-copy -backend-config=key=prod\n"+
			"\t$(TF) -chdir=$(DIR) apply -auto-approve\n")
		w.outside("for dir in none local http; do (cd $dir; " + applyForReal + "); done")
		defer w.freeze(backend.String)()

		for name := range blocks {
			assert.Contains(t, w.run(binary, w.sandboxed("make", "DIR="+name)...), freshlyMade)
			w.inside("cd " + name + "; $TF plan -detailed-exitcode; $TF state rm terraform_data.marker")
		}
		assert.Contains(t, w.outside("mkdir .fakelb; git init -q .fakelb/repository; "+
			"git --git-dir .fakelb/repository/.git check-ignore none/.fakelb/data"), "data")
	})
}

func TestAnInitOutsideServesTheSandboxToo(t *testing.T) {
	eachProgram(t, func(t *testing.T, w *workspace) {
		w.write("module/main.tf", marker)
		w.outside("tar -C module -czf module.tar.gz main.tf")
		w.write("main.tf", `module "packed" { source = "`+filepath.Join(w.dir, "module.tar.gz")+`" }
output "marker" { value = module.packed.marker }`)
		w.outside("$TF init; $TF workspace new prod; " + apply + "; rm module.tar.gz")
		defer w.freeze()()

		assert.Contains(t, w.inside(apply), freshlyMade)
		assert.Contains(t, w.inside("$TF init; $TF output marker"), "sandbox in prod")
		assert.Contains(t, w.inside("$TF workspace select staging; "+apply), "sandbox in staging")
	})
}

func TestNoArgumentLeadsToTheRealState(t *testing.T) {
	eachProgram(t, func(t *testing.T, w *workspace) {
		w.write("main.tf", marker)
		w.outside(applyForReal + "; $TF plan -destroy -out real.plan")
		check := w.freeze()

		assert.Contains(t, w.inside(apply+" -state terraform.tfstate"), freshlyMade)
		w.failsInside("is not a plan that was made under fakelb exec", "$TF apply real.plan")
		path := strings.TrimSpace(w.outside("command -v $TF"))
		for _, unshimmed := range []string{path, "TF_CLI_ARGS= " + path, "TF_DATA_DIR=.terraform " + path} {
			w.failsInside("run-terraform-by-name-from-PATH", unshimmed+" destroy -auto-approve")
		}
		w.inside("$TF version; $TF fmt -check -list=false || true; $TF validate")
		assert.Contains(t, w.run(binary, w.sandboxed(path, "destroy", "-auto-approve")...), "Resources: 1 destroyed")
		check()

		w.inside("$TF plan -out=plan; mv plan sandbox.plan")
		w.fails("plan", "sh", "-c", "$TF apply sandbox.plan")
		assert.Contains(t, w.inside("$TF show -json sandbox.plan"), `"actions":["create"]`)
		assert.Contains(t, w.inside("$TF apply sandbox.plan; rm sandbox.plan"), freshlyMade)
		check()
	})
}

func TestTheSandboxsStateCanStartAsACopy(t *testing.T) {
	eachProgram(t, func(t *testing.T, w *workspace) {
		w.write("main.tf", marker)
		w.write("other/main.tf", marker)
		w.outside(applyForReal + "; $TF state pull >prod.tfstate")
		defer w.freeze()()

		w.execFlags = []string{"--memory", "--terraform-state", "prod.tfstate"}
		for range 2 { // each exec starts from the copy again
			assert.Contains(t, w.inside(apply+"; $TF plan -detailed-exitcode"), "0 added, 1 changed")
		}
		assert.Contains(t, w.inside("$TF init; $TF workspace select prod; "+apply), "0 added, 1 changed")
		assert.Contains(t, w.inside("$TF init; $TF -chdir=other apply -auto-approve"), freshlyMade)
	})
}

func TestCommandsInOneFolderCanOverlap(t *testing.T) {
	eachProgram(t, func(t *testing.T, w *workspace) {
		w.write("main.tf", marker)
		w.outside(applyForReal)
		defer w.freeze()()
		got := w.inside(apply + " >/dev/null; for i in 1 2 3; do (for j in 1 2 3; do $TF output marker; done) & done; wait")
		if strings.Count(got, "sandbox in default") != 9 {
			t.Errorf("got:\n%s", got)
		}
	})
}

// startSlowApply starts exec in a process group of its own, and returns once Terraform is halfway through an apply.
func (w *workspace) startSlowApply() *exec.Cmd {
	w.write("slow.tf", `resource "terraform_data" "slow" {
  count = var.made_by == "sandbox" ? 1 : 0
  provisioner "local-exec" { command = "touch .fakelb/halfway; exec sleep 60" }
}`)
	cmd := exec.CommandContext(w.t.Context(), binary, w.sandboxed("sh", "-c", apply)...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = w.dir, append(w.environment(), "TMPDIR="+w.t.TempDir()), &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
	w.await(".fakelb/halfway", true)
	return cmd
}

func (w *workspace) await(name string, there bool) {
	w.t.Helper()
	for range 600 {
		if _, err := os.Stat(filepath.Join(w.dir, name)); (err == nil) == there {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	w.t.Fatalf("waited in vain on %s", name)
}

const overrideFile = "zzz_fakelb_override.tf"

func TestWhenExecIsKilledTerraformStopsAndLeavesNothing(t *testing.T) {
	eachProgram(t, func(t *testing.T, w *workspace) {
		w.write("main.tf", marker)
		w.outside(applyForReal)
		state := w.read("terraform.tfstate")
		testkit.OK(0, w.startSlowApply().Process.Kill())(t)

		w.await(overrideFile, false)
		assert.Contains(t, w.read("terraform.tfstate"), state)
		w.outside("$TF plan -detailed-exitcode -var made_by=real")
	})
}

func TestWhenEverythingIsKilledARealRunFailsUntilTheOverrideIsGone(t *testing.T) {
	eachProgram(t, func(t *testing.T, w *workspace) {
		w.write("main.tf", marker)
		w.outside(applyForReal)
		state := w.read("terraform.tfstate")
		testkit.OK(0, syscall.Kill(-w.startSlowApply().Process.Pid, syscall.SIGKILL))(t)

		w.fails("Backend initialization required", "sh", "-c", apply)
		for _, flag := range []string{"-reconfigure", "-force-copy"} {
			w.fails("delete-"+overrideFile, "sh", "-c", "$TF init "+flag)
		}
		assert.Contains(t, w.read("terraform.tfstate"), state)

		w.inside("$TF validate") // any command tidies up
		w.outside("$TF plan -detailed-exitcode -var made_by=real")
	})
}
