//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
)

// TestScenarios takes each configuration under scenarios/ through its whole life.
func TestScenarios(t *testing.T) {
	t.Parallel()
	for _, entry := range testkit.OK(os.ReadDir("scenarios"))(t) {
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			if ignoresEndpointVariable(os.Getenv("PROVIDER_VERSION")) && !offline(t) {
				return
			}
			runScenario(t, entry.Name())
		})
	}
}

func ignoresEndpointVariable(providerVersion string) bool {
	var major, minor int
	_, err := fmt.Sscanf(providerVersion, "%d.%d", &major, &minor)
	return err == nil && (major < 5 || major == 5 && minor < 35)
}

// runScenario applies step 1 and then step 2, each with an empty plan after it, plans on a pulled copy, imports, and destroys.
// Comments in the configuration can give the server flags, in place of those passed, and the counts to expect:
//
//	# flags: --rules current
//	# step 2: 1 added, 2 changed, 0 destroyed
//	# import: 1 changed
func runScenario(t *testing.T, name string, flags ...string) *testkit.Process {
	t.Helper()
	dir := filepath.Join("scenarios", name)
	for line := range strings.Lines(string(testkit.OK(os.ReadFile(filepath.Join(dir, "main.tf")))(t))) {
		if own, ok := strings.CutPrefix(line, "# flags: "); ok {
			flags = strings.Fields(own)
		}
	}
	server := serve(t, flags...)
	w := newWorkspace(t, dir, server.URL)

	w.apply("-var", "step=1")
	w.requireEmptyPlan("-var", "step=1")
	if stdout := w.apply("-var", "step=2"); !strings.Contains(stdout, "Resources: "+w.directive("step 2")) {
		t.Fatalf("want %s:\n%s", w.directive("step 2"), stdout)
	}
	w.requireEmptyPlan("-var", "step=2")
	if !slices.Contains(flags, "--faults") {
		w.requireCopyToPlanEmpty(flags, "-var", "step=2")
	}
	if strings.Contains(w.source, `output "imports"`) {
		w.reimport("-var", "step=2")
	}
	w.destroy("-var", "step=2")
	return server
}
