package main

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/server/journal"
)

// listening is a server that has its ports and its state, and is yet to serve.
type listening struct {
	server       *app.App
	api, traffic net.Listener // traffic is nil without --traffic
	log          *logWriter
}

// listen takes the ports before it opens the database, so that a second server fails without creating one.
func (c cli) listen(ctx context.Context, f *serverFlags, onCall func(journal.Entry)) (*listening, error) {
	cfg, err := f.config(c)
	if err != nil {
		return nil, err
	}
	l := listening{log: newLogWriter(c.err)}
	cfg.Logger, cfg.OnCall = f.logger(l.log), onCall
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
	if l.server, err = app.New(cfg); err != nil {
		return nil, errors.Join(err, l.api.Close())
	}
	return &l, nil
}

// serve answers requests until ctx ends, and then closes the database.
func (l *listening) serve(ctx context.Context) error {
	defer l.log.flush()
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
