package main

import (
	"context"
	"slices"

	"github.com/fakelb/fakelb/internal/sandbox/terraform"
	"github.com/fakelb/fakelb/internal/script/fault"
)

// runAsShim is the program when a command under exec starts it as terraform or tofu.
func (c cli) runAsShim(ctx context.Context, args []string) error {
	run, err := terraform.Prepare(ctx, args)
	if err != nil {
		return err
	}
	if !run.RealWaits && !faultsAreArmed(ctx, run.Accounts) {
		run.SkipWaits()
	}
	status := c.runInForeground(run.Cmd)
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
	list, err := clientOf("").Faults(ctx)
	return err != nil || slices.ContainsFunc(list.Faults, func(f fault.Status) bool {
		if len(accounts) == 0 {
			return !f.UsedUp
		}
		// On a shared server, it may be others who have used up a fault for all.
		return (!f.UsedUp || f.Match.Owner() == "") && slices.ContainsFunc(accounts, f.Match.AllowsAccount)
	})
}
