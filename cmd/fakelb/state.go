package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/server/admin"
)

func (c cli) stateCommand() *cobra.Command {
	var toFixtures bool
	reset := c.clientCommand(func(ctx context.Context, r remote, _ []string) error {
		return r.printReplaced(r.Reset(ctx, toFixtures))
	},
		&cobra.Command{Use: "reset", Short: "Delete the resources", Args: exactly()})
	reset.Flags().BoolVar(&toFixtures, "fixtures", false, "read the server's fixture files again, and leave just their resources")

	state := &cobra.Command{Use: "state", Short: "Save, restore or clear state", Args: exactly(), RunE: needsSubcommand}
	state.AddCommand(
		c.clientCommand(exportState, &cobra.Command{
			Use: "export [FILE]", Short: "Write the state as JSON, to a file or to standard output", Args: atMost(1),
		}),
		c.clientCommand(importState, &cobra.Command{
			Use: "import FILE", Short: "Replace the state with an export: all of it or none", Long: "FILE is an export, or - for standard input.",
			Args: exactly("FILE"),
		}),
		reset,
	)
	return state
}

func exportState(ctx context.Context, r remote, args []string) error {
	if len(args) == 0 || args[0] == "-" {
		return r.export(ctx, r.out)
	}
	// So that Ctrl-C leaves no part of a file behind.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	return writePrivateFile(args[0], func(file io.Writer) error { return r.export(ctx, file) }) // it may hold OIDC client secrets
}

func (r remote) export(ctx context.Context, to io.Writer) error {
	damaged, err := r.Export(ctx, to)
	for _, account := range damaged {
		r.warn("the export lacks account " + account + ", which is damaged")
	}
	return err
}

func importState(ctx context.Context, r remote, args []string) error {
	export, err := r.open(args[0])
	if err != nil {
		return err
	}
	defer export.Close()
	return inFile(args[0], r.printReplaced(r.Import(ctx, export)))
}

func (r remote) printReplaced(done admin.Replaced, err error) error {
	if err != nil {
		return err
	}
	for _, account := range done.Skipped {
		r.warn("account " + account + " was left as it is, since the export lacks it")
	}
	whose := "all accounts"
	if done.Account != "" {
		whose = "account " + done.Account
	}
	return r.printLine(done, "The state was %s. That removed %s from %s.", done.Status, countOf(done.Removed, "resource"), whose)
}
