//go:build unix

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// recorder stands in for Terraform, and prints what it was given. What the real one makes of that is tested in e2e/.
const recorder = `#!/bin/sh
case "$*" in *-backend-config=path=*) mkdir data && exec touch data/terraform.tfstate ;; esac
echo "args: $* ; TF_CLI_ARGS=$TF_CLI_ARGS ; TF_CLI_ARGS_init=$TF_CLI_ARGS_init ; data: $TF_DATA_DIR ; VCR_MODE=$VCR_MODE ;"
echo "key: $AWS_ACCESS_KEY_ID ; files:" *
`

// withRecorder puts the recorder on the PATH and returns it, and makes a configuration's folder the current one.
func withRecorder(t *testing.T) string {
	program := tempFile(t, "terraform", recorder)
	assert.NoError(t, os.Chmod(program, 0o700))
	t.Setenv("PATH", filepath.Dir(program)+":"+os.Getenv("PATH"))
	t.Chdir(filepath.Dir(tempFile(t, "main.tf", "")))
	return program
}

func script(t *testing.T, flags, text string) result {
	return fakelb(t, slices.Concat([]string{"exec"}, strings.Fields(flags), []string{"--", "sh", "-c", text})...)
}

func TestTheShimTurnsEveryArgumentAwayFromTheUsersState(t *testing.T) {
	withRecorder(t)
	for command, want := range map[string]string{
		"terraform plan -var 'a=-state x'":                           "args: plan -var=a=-state x ; TF_CLI_ARGS= ;",
		"terraform '' apply --state prod.tfstate -backup=-":          "apply -state=.fakelb/prod.tfstate -backup=- ;",
		"terraform apply -state-out=.fakelb/own.tfstate":             "apply -state-out=.fakelb/own.tfstate ;",
		"terraform state rm a.b":                                     "state rm -backup=.fakelb/terraform.tfstate.backup a.b ;",
		"terraform init -backend-config path=x -force-copy -upgrade": "args: init -backend=false -upgrade ;",
		"terraform fmt -check":                                       "args: fmt -check ;",

		`TF_CLI_ARGS_init="-backend-config='key=a b' -plugin-dir='c d'" terraform init`: "TF_CLI_ARGS_init='-plugin-dir=c d' ;",
		`TF_CLI_ARGS="$TF_CLI_ARGS -state=terraform.tfstate" terraform output`:          "TF_CLI_ARGS=-state=.fakelb/terraform.tfstate ;",
		"AWS_PROFILE=prod terraform plan":                                               "key: ;",
	} {
		script(t, "--memory", command).prints(want)
	}
}

func TestTheOverrideFileComesLastAndLastsForOneCommand(t *testing.T) {
	withRecorder(t)
	script(t, "--memory", "terraform plan; echo after: *").
		prints("data: .fakelb/data ;", "files: main.tf zzz_fakelb_override.tf after: main.tf")
	assert.Lacks(t, script(t, "--memory", "terraform fmt").prints(), "override")

	assert.NoError(t, os.WriteFile("zzzz_override.tf", nil, 0o600))
	script(t, "--memory", "terraform plan").prints("zzzz_override.tf_zzz_fakelb_override.tf")
	if files := testkit.OK(filepath.Glob("*fakelb*.tf"))(t); len(files) > 0 {
		t.Errorf("found %v", files)
	}
}

func TestEveryTerraformThatExecCanSeeGetsAShim(t *testing.T) {
	nested := testkit.OK(binary())(t)
	program := withRecorder(t)
	const covered = "data: .fakelb/data ;"
	fakelb(t, "exec", "--memory", "--", program, "plan").prints(covered)
	script(t, "--memory", `"$(command -v terraform)" plan`).prints(covered)
	script(t, "--memory", nested+" exec --memory -- terraform plan").prints(covered)
	t.Setenv("TF_ACC_TERRAFORM_PATH", program)
	script(t, "--memory", `"$TF_ACC_TERRAFORM_PATH" plan`).prints(covered)

	script(t, "--memory", program+" plan").prints("TF_CLI_ARGS=-under-fakelb-exec", "data: /dev/null/under-fakelb-exec")
	script(t, "--memory", "env -i PATH=\"$PATH\" terraform plan").fails(exitFailure, "whose variables were removed")

	assert.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\nexec terraform \"$@\""), 0o700))
	script(t, "--memory", "terraform version").fails(exitFailure, "keeps running itself")
}

func TestTheShimRefusesWhatItCannotMakeSafe(t *testing.T) {
	withRecorder(t)
	assert.NoError(t, os.WriteFile("tfplan", []byte("PK"), 0o600))
	for command, want := range map[string]string{
		"terraform apply -auto-approve tfplan":     "tfplan is not a plan that was made under fakelb exec",
		"TF_CLI_ARGS_apply=tfplan terraform apply": "tfplan is not a plan",
		"terraform -chdir=absent apply":            "no such file or directory",
		"mkdir empty; cd empty; terraform apply":   "there are no configuration files",
	} {
		r := script(t, "--memory", command)
		if r.fails(exitFailure, want); r.out != "" {
			t.Errorf("%s ran: %s", command, r.out)
		}
	}
}

func TestTheProviderSkipsItsWaitsUnlessItWouldHaveToPoll(t *testing.T) {
	withRecorder(t)
	const skips, waits = "VCR_MODE=REPLAY_ONLY ;", "VCR_MODE= ;"
	for flags, want := range map[string]string{"": skips, "--real-waits": waits, "--timing aws": waits, "--faults aws-throttling": waits} {
		script(t, "--memory "+flags, `terraform plan; echo "script: $VCR_MODE."`).prints(want, "script: .")
	}

	shared := "--endpoint " + serve(t, "--memory").url
	fakelb(t, "faults", "set", "--account", otherAccount, "aws-throttling").prints()
	script(t, shared, "terraform plan").prints(skips)
	script(t, shared+" --account "+otherAccount, "terraform plan").prints(waits)
	script(t, "--endpoint "+serve(t, "--memory", "--timing", "aws").url, "terraform plan").prints(waits)
}
