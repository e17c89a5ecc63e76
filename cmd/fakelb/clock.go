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
	clock := c.clientCommand(showClock, &cobra.Command{Use: "clock", Short: "Show or advance the server's clock", Args: exactly()})
	clock.AddCommand(
		c.clientCommand(showClock, &cobra.Command{Use: "show", Short: "Print the server's time", Args: exactly()}),
		c.clientCommand(func(ctx context.Context, r remote, _ []string) error { return r.printClock(r.AdvanceClock(ctx, by)) }, &cobra.Command{
			Use: "advance DURATION", Short: "Move the server's clock forward", Long: "DURATION is how far, such as 90s or 5m.",
			Args: exactly("DURATION"),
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
