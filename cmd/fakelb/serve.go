package main

import (
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/fakelb/fakelb/internal/base/version"
	"github.com/fakelb/fakelb/internal/server/admin"
)

const defaultAddress = "127.0.0.1:4566"

type serveCommand struct {
	serverFlags
}

func newServeCommand() *serveCommand {
	return &serveCommand{serverFlags{Listen: defaultAddress, LogLevel: slog.LevelInfo}}
}

func (s *serveCommand) Run(c *console) error {
	ctx, stop := signal.NotifyContext(c.ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A reader of the log that goes away, as `head` does, must not take the server with it.
	signal.Ignore(syscall.SIGPIPE)
	l, err := s.listen(c, nil)
	if err != nil {
		return err
	}
	fmt.Fprint(c.out, s.banner(l))
	return l.serve(ctx)
}

// banner is valid shell, so that it can be pasted whole.
func (s *serveCommand) banner(l *listening) string {
	endpoint, state := localURL(l.api.Addr().String()), "state in "+s.Data
	if s.Memory {
		state = "state in memory"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "# fakelb %s is listening on %s, with %s rules and %s.\n", version.String(), l.api.Addr(), s.Rules, state)
	fmt.Fprintf(&b, "# Console: %s/_fakelb/\n", endpoint)
	if l.traffic != nil {
		fmt.Fprintf(&b, "# Traffic: %s\n", localURL(l.traffic.Addr().String()))
	}
	for _, v := range clientAt(endpoint, withFixtures(admin.Home{}, l.server.Admin.Health().Fixtures)).Basic() {
		b.WriteString(exportLine(v))
	}
	return b.String()
}
