package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/base/version"
	"github.com/fakelb/fakelb/internal/server/admin"
)

const defaultAddress = "127.0.0.1:4566"

func (c cli) serveCommand() *cobra.Command {
	f := &serverFlags{Listen: defaultAddress, LogLevel: slog.LevelInfo}
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the server (the default command)", Args: exactly(),
		Long:    "It prints the environment variables that AWS clients need, and runs until you press Ctrl-C or it gets SIGTERM.",
		PreRunE: func(*cobra.Command, []string) error { return f.check() },
		RunE:    c.action(func(ctx context.Context, _ []string) error { return c.serve(ctx, f) }),
	}
	f.declare(cmd.Flags())
	return cmd
}

func (c cli) serve(ctx context.Context, f *serverFlags) error {
	cfg, err := f.config(c) // which may wait for standard input, so signals are not caught yet
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	// From here on nothing may wait for a reader, not even the last error.
	out, log := newLogWriter(c.out, f.logHandler), newLogWriter(c.err, f.logHandler)
	defer out.flush()
	defer log.flush()
	c.out, c.err = out, log

	l, err := listen(ctx, f, cfg, log)
	if err != nil {
		return c.report(err)
	}
	fmt.Fprint(c.out, banner(f, l))
	if err := l.serve(ctx); err != nil {
		return c.report(err)
	}
	return nil
}

// banner is valid shell, so that it can be pasted whole.
func banner(f *serverFlags, l *listening) string {
	endpoint, state := localURL(l.api.Addr().String()), "state in "+f.Data
	if f.Memory {
		state = "state in memory"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "# fakelb %s is listening on %s, with %s rules and %s.\n", version.String(), l.api.Addr(), f.Rules, state)
	fmt.Fprintf(&b, "# Console: %s/_fakelb/\n", endpoint)
	if l.traffic != nil {
		fmt.Fprintf(&b, "# Traffic: %s\n", localURL(l.traffic.Addr().String()))
	}
	for _, v := range clientAt(endpoint, withFixtures(admin.Home{}, l.server.Admin.Health().Fixtures)).Basic() {
		b.WriteString(exportLine(v))
	}
	return b.String()
}
