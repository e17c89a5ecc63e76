package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/suggest"
)

// These are cobra's MinimumNArgs, MaximumNArgs and ExactArgs, with errors that name what is missing or left over.

func atLeast(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return fmt.Errorf("%s needs %s", cmd.Name(), names[len(args)])
		}
		return nil
	}
}

func atMost(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) <= n:
			return nil
		case cmd.HasSubCommands():
			return suggest.Unknown("command", args[0], subcommands(cmd))
		default:
			return fmt.Errorf("unexpected argument %q", args[n])
		}
	}
}

func exactly(names ...string) cobra.PositionalArgs {
	return cobra.MatchAll(atLeast(names...), atMost(len(names)))
}

// needsSubcommand is the RunE of a command that does nothing by itself.
func needsSubcommand(cmd *cobra.Command, _ []string) error {
	return fmt.Errorf("%s needs one of %s", cmd.Name(), strings.Join(subcommands(cmd), ", "))
}

func subcommands(cmd *cobra.Command) []string {
	return list.Map(cmd.Commands(), (*cobra.Command).Name)
}
