package terraform

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/fakelb/fakelb/internal/aws/id"
)

// A saved plan names its backend, and applying it goes there whatever the folder says. So plans must not cross the
// sandbox's edge either way. The sandbox keeps its own, and the file that was asked for only says where.
const standInPrefix = "This plan was made under fakelb exec, and can be used only there. It is kept in "

// divertPlan makes a plan command save its plan in the sandbox. finish writes the stand-in, if a plan was saved.
func (f folder) divertPlan(line *commandLine) (finish func() error) {
	wanted, kept := "", ownPlans+"/"+id.Hex(16)
	for _, out := range line.find("out") {
		wanted, out.value = out.value, kept
	}
	return func() error {
		if !exists(f.path(kept)) {
			return nil
		}
		return os.WriteFile(f.path(wanted), []byte(standInPrefix+kept+"\n"), 0o666)
	}
}

// findPlans puts each plan in the place of its stand-in, and refuses to apply any other.
func (f folder) findPlans(line *commandLine) error {
	switch line.name {
	case "plan":
		return os.MkdirAll(f.path(ownPlans), 0o700)
	case "apply", "destroy", "show", "graph":
	default:
		return nil
	}
	for _, a := range line.find(operand, "plan") {
		if kept, ok := readStandIn(f.path(a.value)); ok {
			a.value = kept
		}
		applies := line.name == "apply" || line.name == "destroy"
		if applies && a.value != "--" && filepath.Dir(f.path(a.value)) != f.path(ownPlans) {
			return fmt.Errorf("%s is not a plan that was made under fakelb exec, so applying it could write to your real state; plan again here",
				a.value)
		}
	}
	return nil
}

func readStandIn(path string) (kept string, ok bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // reading a pipe would empty it
		return "", false
	}
	file, err := os.Open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 256)) // what cannot be read is no stand-in
	return strings.CutPrefix(strings.TrimSpace(string(start)), standInPrefix)
}
