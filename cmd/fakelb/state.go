package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/server/admin"
)

func (c cli) stateCommand() *cobra.Command {
	var toFixtures bool
	reset := c.clientCommand(func(ctx context.Context, r remote, _ []string) error {
		return r.printReplaced(r.Reset(ctx, toFixtures))
	},
		&cobra.Command{Use: "reset", Short: "Delete all resources, of one account or of all accounts", Args: exactly()})
	reset.Flags().BoolVar(&toFixtures, "fixtures", false, "then read the server's fixture files again, and create their resources")

	state := &cobra.Command{Use: "state", Short: "Export, import or reset the server's resources", Args: exactly(), RunE: needsSubcommand}
	state.AddCommand(
		c.clientCommand(exportState, &cobra.Command{
			Use: "export [FILE]", Short: "Save the resources as JSON, to a file or to standard output", Args: atMost(1),
		}),
		c.clientCommand(importState, &cobra.Command{
			Use: "import FILE", Short: "Replace the resources with those in an export", Args: exactly("FILE"),
			Long: "FILE is the output of fakelb state export, or - for standard input. If the import fails, nothing changes.",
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
	return replaceFile(args[0], 0o600, func(file io.Writer) error { return r.export(ctx, file) }) // it may hold OIDC client secrets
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
	for _, w := range done.Waived {
		r.warn(quoteControls(fmt.Sprintf("%s: waived %s for %s, at %s: %s",
			w.File, w.Rule, countOf(w.Calls, "call"), strings.Join(w.At, ", "), w.Message)))
	}
	whose := "all accounts"
	if done.Account != "" {
		whose = "account " + done.Account
	}
	return r.printLine(done, "The state was %s. That removed %s from %s.", done.Status, countOf(done.Removed, "resource"), whose)
}
