package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/base/version"
	"github.com/fakelb/fakelb/internal/store"
)

func (c cli) versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print the version", Args: exactly()}
	asJSON := cmd.Flags().Bool("json", false, "print JSON, which includes the database format version")
	cmd.RunE = c.action(func(context.Context, []string) error {
		if *asJSON {
			return c.printJSON(struct {
				Version       string `json:"version"`
				FormatVersion int    `json:"format_version"`
			}{version.String(), store.FormatVersion})
		}
		_, err := fmt.Fprintln(c.out, "fakelb", version.String())
		return err
	})
	return cmd
}
