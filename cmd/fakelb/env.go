package main

import (
	"context"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/sandbox"
)

// failedForEval is what env prints when it fails. eval of nothing succeeds, and the script would go on with real keys.
const failedForEval = "false"

func (c cli) envCommand() *cobra.Command {
	var identity identityFlags
	cmd := &cobra.Command{
		Use: "env", Short: "Print the environment variables that point AWS clients at a running server", Args: exactly(),
		Long:    "Use them for the AWS CLI and the SDKs. Run Terraform with fakelb exec instead, which protects your real state.",
		Example: `  eval "$(fakelb env || echo false)"`,
		PreRunE: func(*cobra.Command, []string) error { return identity.check() },
	}
	endpoint := endpointFlag(cmd.Flags())
	identity.declare(cmd.Flags())
	asJSON := cmd.Flags().Bool("json", false, "print JSON, in which null means that the variable must be unset")
	cmd.RunE = c.action(func(ctx context.Context, _ []string) error {
		home, server := identity.named(), clientOf(*endpoint)
		if home.Account == "" || home.Region == "" {
			health, _ := healthOf(ctx, server) // the variables are also for a server yet to start
			home = withFixtures(home, health.Fixtures)
		}
		return c.printVariables(clientAt(server.Endpoint, home), *asJSON)
	})
	return cmd
}

func (c cli) printVariables(client sandbox.Client, asJSON bool) error {
	set, unset := client.Isolated()
	var script strings.Builder
	values := map[string]*string{}
	for _, name := range unset {
		script.WriteString("unset " + name + "\n")
		values[name] = nil
	}
	for _, v := range set {
		script.WriteString(exportLine(v))
		values[v.Name] = &v.Value
	}
	if asJSON {
		return c.printJSON(values)
	}
	_, err := fmt.Fprint(c.out, &script)
	return err
}

func exportLine(v sandbox.Variable) string {
	return "export " + v.Name + "=" + shellescape.Quote(v.Value) + "\n"
}
