package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/store"
)

// healthTimeout is how long a question that any live server answers at once may take.
const healthTimeout = 3 * time.Second

func (c cli) healthCommand() *cobra.Command {
	return c.clientCommand(showHealth, &cobra.Command{
		Use: "health", Short: "Check that the server is running", Args: exactly(),
		Long: "The exit code is 0 if the server answers within 3 seconds, and 1 if it does not.",
	})
}

func showHealth(ctx context.Context, r remote, _ []string) error {
	health, err := healthOf(ctx, r.Client)
	if err != nil {
		return err
	}
	for _, account := range health.DamagedAccounts {
		r.warn(store.DamageAdvice(account))
	}
	return r.printLine(health, "%s: fakelb %s with %s rules", health.Status, health.Version, health.Rules)
}

func healthOf(ctx context.Context, server admin.Client) (admin.Health, error) {
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	return server.Health(ctx)
}
