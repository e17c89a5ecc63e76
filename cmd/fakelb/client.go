package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/server/admin"
)

// remote is a command's link to a running server.
type remote struct {
	cli
	admin.Client
	asJSON bool
}

// clientCommand gives cmd the flags of every command that talks to a running server, and has it call run.
func (c cli) clientCommand(run func(ctx context.Context, r remote, args []string) error, cmd *cobra.Command) *cobra.Command {
	var account accountID
	endpoint := endpointFlag(cmd.Flags())
	cmd.Flags().Var(&account, "account", "act only on this AWS account (default: $AWS_ACCESS_KEY_ID if it has 12 digits, else all accounts)")
	allAccounts := cmd.Flags().Bool("all-accounts", false, "act on all accounts, even if $AWS_ACCESS_KEY_ID names one")
	asJSON := cmd.Flags().Bool("json", false, "print JSON instead of text")
	cmd.MarkFlagsMutuallyExclusive("account", "all-accounts")

	cmd.RunE = c.action(func(ctx context.Context, args []string) error {
		r := remote{c, clientOf(*endpoint), *asJSON}
		if !*allAccounts { // the caller's own, so that one test cannot hurt another
			r.Account = cmp.Or(string(account), accountOfKey())
		}
		return run(ctx, r, args)
	})
	return cmd
}

func endpointFlag(flags *pflag.FlagSet) *string {
	return flags.String("endpoint", "", "the server's `URL` (default: $AWS_ENDPOINT_URL, else $FAKELB_LISTEN, else http://"+defaultAddress+")")
}

// clientOf returns a client for all of a server's accounts. With no endpoint it falls back on where a server in this
// environment would listen, which is what the image's health check needs.
func clientOf(endpoint string) admin.Client {
	local := localURL(cmp.Or(os.Getenv("FAKELB_LISTEN"), defaultAddress))
	return admin.Client{Endpoint: strings.TrimSuffix(cmp.Or(endpoint, os.Getenv("AWS_ENDPOINT_URL"), local), "/")}
}

// accountOfKey returns the account that the environment's access key selects, or "".
func accountOfKey() string {
	if key := os.Getenv("AWS_ACCESS_KEY_ID"); accounts.IsID(key) {
		return key
	}
	return ""
}

// printLine prints a reply under --json, and otherwise one line about it.
func (r remote) printLine(reply any, format string, args ...any) error {
	if r.asJSON {
		return r.printJSON(reply)
	}
	_, err := fmt.Fprintf(r.out, format+"\n", args...)
	return err
}
