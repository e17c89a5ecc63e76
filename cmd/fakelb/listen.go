package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/fakelb/fakelb/internal/app"
)

// listening is a server that has its ports and its state, and is yet to serve.
type listening struct {
	server       *app.App
	api, traffic net.Listener // traffic is nil without --traffic
}

// listen takes the ports before it opens the database, so that a second server fails without creating one.
// The caller flushes log.
func listen(ctx context.Context, f *serverFlags, cfg app.Config, log *logWriter) (_ *listening, err error) {
	// A reader of the log that goes away, as `head` does, must not take the server with it. Ignoring the signal
	// would pass that on to exec's command.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	cfg.Logger, cfg.DroppedLogLines = slog.New(f.logHandler(log)), log.droppedLines
	slog.SetDefault(cfg.Logger) // net/http's client would write straight to standard error

	var l listening
	var ports net.ListenConfig
	if l.api, err = ports.Listen(ctx, "tcp", f.Listen); err != nil {
		return nil, fmt.Errorf("%w; pass another --listen address", err)
	}
	if f.Traffic != "" {
		if l.traffic, err = ports.Listen(ctx, "tcp", f.Traffic); err != nil {
			return nil, errors.Join(fmt.Errorf("%w; pass another --traffic address", err), l.api.Close())
		}
		cfg.Traffic.Listener = l.traffic
	}
	if l.server, err = newApp(cfg); err != nil {
		return nil, errors.Join(err, l.api.Close())
	}
	return &l, nil
}

// newApp collects garbage more often while it loads a large fixture file, whose syntax tree is many times its size.
func newApp(cfg app.Config) (*app.App, error) {
	const largeFile, loadingGCPercent = 1 << 20, 40
	if slices.ContainsFunc(cfg.Fixtures, func(f app.File) bool { return len(f.Data) > largeFile }) {
		defer debug.SetGCPercent(debug.SetGCPercent(loadingGCPercent))
	}
	return app.New(cfg)
}

// serve answers requests until ctx ends, and then closes the database.
func (l *listening) serve(ctx context.Context) error {
	defer returnMemoryWhenIdle(l.server.Engine.Store.Replacements)()
	return errors.Join(l.server.Serve(ctx, l.api), l.server.Close())
}

// localURL returns the URL at which a client on this machine reaches a listening address.
func localURL(address string) string {
	host, port, err := net.SplitHostPort(address)
	if err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	return "http://" + address
}
