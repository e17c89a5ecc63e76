package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/fakelb/fakelb/internal/aws/wire"
	"github.com/fakelb/fakelb/internal/script/fault"
)

const (
	// RequestTimeout is how long a client may take to send a request.
	RequestTimeout = 10 * time.Second
	// replyTimeout outlasts the longest scripted delay with its jitter.
	replyTimeout  = 2*fault.MaxDelay + time.Minute
	idleTimeout   = 5 * time.Minute
	shutdownGrace = 2 * time.Second
)

// Serve answers requests on l until ctx ends. Then it cuts scripted delays short and lets calls in progress finish.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	listening := &http.Server{
		Handler:      s,
		ReadTimeout:  RequestTimeout,
		WriteTimeout: replyTimeout,
		IdleTimeout:  idleTimeout,
		// A query may come in the URL as well as in the body.
		MaxHeaderBytes: wire.MaxBodyBytes,
		BaseContext:    func(net.Listener) context.Context { return ctx },
		ErrorLog:       slog.NewLogLogger(s.Log.Handler(), slog.LevelError),
	}
	stopped := make(chan error, 1)
	go func() { stopped <- listening.Serve(l) }()
	select {
	case err := <-stopped:
		return errors.Join(err, listening.Close())
	case <-ctx.Done():
	}

	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	err := listening.Shutdown(grace)
	if errors.Is(err, context.DeadlineExceeded) { // what is left are clients that never finished a request
		err = listening.Close()
	}
	<-stopped
	return err
}
