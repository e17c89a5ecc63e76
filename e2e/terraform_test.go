//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
)

// workspace is a copy of a Terraform configuration, on which Terraform runs under exec.
// $TERRAFORM names the program (terraform, or tofu) and $PROVIDER_VERSION pins the AWS provider.
type workspace struct {
	client
	source string // all of the configuration
	// execFlags are those of each exec.
	execFlags []string
}

// newWorkspace returns one that is initialised, and uses the server at endpoint.
func newWorkspace(t *testing.T, configuration, endpoint string) *workspace {
	t.Helper()
	w := copyWorkspace(t, configuration, endpoint)
	w.execFlags = []string{"--endpoint", endpoint}
	w.pinProvider(os.Getenv("PROVIDER_VERSION"))
	w.terraform("init")
	return w
}

// copyWorkspace only copies. Outside exec, its commands use the server at endpoint.
func copyWorkspace(t *testing.T, configuration, endpoint string) *workspace {
	t.Helper()
	w := &workspace{client: client{t: t, dir: t.TempDir(), endpoint: endpoint}}
	for _, file := range testkit.OK(filepath.Glob(filepath.Join(configuration, "*.tf")))(t) {
		text := string(testkit.OK(os.ReadFile(file))(t))
		w.source += text
		w.write(filepath.Base(file), text)
	}
	if strings.Contains(w.source, "var.tls_dir") {
		w.writeCertificates()
	}
	return w
}

func (w *workspace) pinProvider(version string) {
	if version != "" {
		w.write("version_override.tf", fmt.Sprintf(`terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = %q }
  }
}`, version))
	}
}

func (w *workspace) read(name string) string {
	w.t.Helper()
	return string(testkit.OK(os.ReadFile(filepath.Join(w.dir, name)))(w.t))
}

func (w *workspace) write(name, text string) {
	w.t.Helper()
	path := filepath.Join(w.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		w.t.Fatal(err)
	}
}

func (w *workspace) writeCertificates() {
	if err := os.Mkdir(filepath.Join(w.dir, "tls"), 0o700); err != nil {
		w.t.Fatal(err)
	}
	for _, host := range []string{"www", "api"} {
		w.run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "90", "-subj", "/CN="+host+".example.com",
			"-addext", "subjectAltName=DNS:"+host+".example.com", "-keyout", "tls/"+host+".key", "-out", "tls/"+host+".crt")
	}
}

func terraformProgram() string {
	return cmp.Or(os.Getenv("TERRAFORM"), "terraform")
}

// sandboxed returns fakelb's arguments for running a command under exec.
func (w *workspace) sandboxed(program string, args ...string) []string {
	return slices.Concat([]string{"exec"}, w.execFlags, []string{"--", program}, args)
}

// refused runs a command of Terraform's that must fail with these words.
func (w *workspace) refused(want string, args ...string) {
	w.t.Helper()
	_, stderr, err := w.try(binary, w.sandboxed(terraformProgram(), args...)...)
	if err == nil || !strings.Contains(strings.Join(strings.Fields(stderr), " "), want) {
		w.t.Fatalf("terraform %v gave %v, want %q:\n%s", args, err, want, stderr)
	}
}

// terraform runs a command that must succeed, with every check block holding.
func (w *workspace) terraform(args ...string) string {
	w.t.Helper()
	stdout := w.run(binary, w.sandboxed(terraformProgram(), args...)...)
	if strings.Contains(stdout, "Check block assertion failed") {
		w.t.Fatalf("terraform %v:\n%s", args, stdout)
	}
	return stdout
}

func (w *workspace) apply(args ...string) string {
	w.t.Helper()
	return w.terraform(append([]string{"apply", "-auto-approve", "-parallelism=30"}, args...)...)
}

func (w *workspace) requireEmptyPlan(args ...string) {
	w.t.Helper()
	w.terraform(append([]string{"plan", "-detailed-exitcode"}, args...)...)
}

func (w *workspace) destroy(args ...string) {
	w.t.Helper()
	w.terraform(append([]string{"destroy", "-auto-approve", "-parallelism=30"}, args...)...)
}

// output decodes the output of this name into v.
func (w *workspace) output(name string, v any) {
	w.t.Helper()
	if err := json.Unmarshal([]byte(w.terraform("output", "-json", name)), v); err != nil {
		w.t.Fatal(err)
	}
}

// directive returns the rest of the configuration's comment line that starts with "# name: ", if it has one.
func (w *workspace) directive(name string) string {
	if match := regexp.MustCompile(`(?m)^# ` + name + `: (\d.*)$`).FindStringSubmatch(w.source); match != nil {
		return match[1]
	}
	return ""
}

// reimport forgets the resources of the output "imports", a map from address to ID, and imports them again.
func (w *workspace) reimport(args ...string) {
	w.t.Helper()
	var ids map[string]string
	w.output("imports", &ids)
	var blocks strings.Builder
	for address, id := range ids {
		fmt.Fprintf(&blocks, "import {\nto = %s\nid = %q\n}\n", address, id)
	}
	w.terraform(append([]string{"state", "rm"}, slices.Sorted(maps.Keys(ids))...)...)
	w.write("imports.tf", blocks.String())
	want := fmt.Sprintf("%d imported, 0 added, %s, 0 destroyed", len(ids), cmp.Or(w.directive("import"), "0 changed"))
	if stdout := w.apply(args...); !strings.Contains(stdout, "Resources: "+want) {
		w.t.Fatalf("want %s:\n%s", want, stdout)
	}
	w.write("imports.tf", "")
}
