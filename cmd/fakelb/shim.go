package main

import (
	"context"
	"os"
	"slices"

	"github.com/fakelb/fakelb/internal/sandbox/terraform"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/server/admin"
)

// runAsShim is the program when a command under exec starts it as terraform or tofu.
func runAsShim(c *console, args []string) error {
	run, err := terraform.Prepare(c.ctx, args)
	if err != nil {
		return err
	}
	if !run.RealWaits && !faultsAreArmed(c.ctx, run.Accounts) {
		run.SkipWaits()
	}
	status := runInForeground(c, run.Cmd)
	if err := run.Close(); err != nil {
		return err
	}
	return status
}

// faultsAreArmed reports whether a fault may hit one of accounts, or any if there are none. A provider that skipped its
// waits would then poll without pause. It is asked for each run of Terraform, since a script may arm faults in between.
func faultsAreArmed(ctx context.Context, accounts []string) bool {
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	list, err := get[admin.FaultList](ctx, clientOf(os.Getenv("AWS_ENDPOINT_URL")), "faults", nil)
	return err != nil || slices.ContainsFunc(list.Faults, func(f fault.Status) bool {
		return !f.UsedUp && (len(accounts) == 0 || slices.ContainsFunc(accounts, f.Match.AllowsAccount))
	})
}
