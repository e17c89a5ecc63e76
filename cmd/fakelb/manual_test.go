package main

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestTheManualHasEveryCommandAndServerFlag(t *testing.T) {
	manual := string(testkit.OK(os.ReadFile("../../docs/cli.md"))(t))
	var check func(parent *cobra.Command)
	check = func(parent *cobra.Command) {
		for _, node := range parent.Commands() {
			assert.Contains(t, manual, "`"+strings.TrimPrefix(node.CommandPath(), "fakelb "))
			check(node)
		}
	}
	root := cli{}.rootCommand()
	check(root)
	root.Flags().VisitAll(func(flag *pflag.Flag) { assert.Contains(t, manual, "| `--"+flag.Name) })
}
