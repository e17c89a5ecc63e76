package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/server/admin"
)

func (c cli) clockCommand() *cobra.Command {
	var by time.Duration
	clock := c.clientCommand(showClock, &cobra.Command{Use: "clock", Short: "Show the server's clock, or move it forward", Args: exactly()})
	clock.AddCommand(
		c.clientCommand(showClock, &cobra.Command{Use: "show", Short: "Print the server's time, and how far it is ahead", Args: exactly()}),
		c.clientCommand(func(ctx context.Context, r remote, _ []string) error { return r.printClock(r.AdvanceClock(ctx, by)) }, &cobra.Command{
			Use: "advance DURATION", Short: "Move the server's clock forward, so that a test need not wait", Args: exactly("DURATION"),
			Long: "DURATION is written like 90s, 5m or 72h. The clock cannot be moved back.",
			PreRunE: func(_ *cobra.Command, args []string) (err error) {
				if by, err = time.ParseDuration(args[0]); err != nil {
					return fmt.Errorf("%q is not a duration such as 90s or 5m", args[0])
				}
				return nil
			},
		}),
	)
	return clock
}

func showClock(ctx context.Context, r remote, _ []string) error {
	return r.printClock(r.Clock(ctx))
}

func (r remote) printClock(clock admin.Clock, err error) error {
	if err != nil {
		return err
	}
	return r.printLine(clock, "%s (%s ahead)", clock.Now.Format(time.RFC3339), clock.Offset)
}
