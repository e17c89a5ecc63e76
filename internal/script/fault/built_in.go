package fault

import (
	"strings"

	"github.com/fakelb/fakelb/fixtures"
)

// BuiltIn returns the text of the built-in script of this name.
func BuiltIn(name string) ([]byte, bool) {
	script, err := fixtures.Faults.ReadFile("faults/" + name + ".yaml")
	return script, err == nil
}

// BuiltInNames returns the names of the built-in scripts, in order.
func BuiltInNames() []string {
	files, _ := fixtures.Faults.ReadDir("faults") // embedded, so it is there
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.TrimSuffix(file.Name(), ".yaml")
	}
	return names
}
