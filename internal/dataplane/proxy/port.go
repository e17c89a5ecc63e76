// Package proxy carries real traffic: it takes connections on the traffic port, and acts on the decision about each request.
package proxy

import (
	"bufio"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/fakelb/fakelb/internal/dataplane/decision"
	"github.com/fakelb/fakelb/internal/dataplane/http1"
	"github.com/fakelb/fakelb/internal/dataplane/idle"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
)

const (
	// headTimeout bounds the wait for a connection's first byte, for a TLS handshake, and for a request's head.
	headTimeout = 30 * time.Second
	// acceptPause lets a shortage of file descriptors pass.
	acceptPause = 50 * time.Millisecond
	// tlsRecord is the first byte of a TLS connection, and of no HTTP request.
	tlsRecord = 0x16
)

// Port takes the traffic of every load balancer on one listener.
//
// A connection goes to the HTTP server, either at once or after TLS. A CONNECT takes it back out, and then it is
// treated as if it had been made to the listener that it named: it may reach the HTTP server a second time.
type Port struct {
	Listener  net.Listener
	Reader    *lookup.Reader
	Decisions *decision.Maker
	Targets   *targets.Table
	Recorder  *waf.Recorder
	Log       *slog.Logger

	spreader     spreader
	server       *http.Server
	queue        *connQueue
	certificates *certificates
	connections  *targets.Pool
	buffers      bufferPool

	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
	// serving is shared by the handlers in progress, which http.Server.Close does not wait for.
	serving sync.RWMutex
}

// Start takes traffic until the port is closed. The exported fields must be set by then.
func (p *Port) Start() {
	p.ctx, p.stop = context.WithCancel(context.Background())
	p.certificates, p.connections = newCertificates(), targets.NewPool(p.ctx, p.Targets)
	p.queue = &connQueue{Listener: p.Listener, conns: make(chan net.Conn), closed: p.ctx.Done()}
	p.server = &http.Server{
		Handler:                      http.HandlerFunc(p.serveHTTP),
		ReadHeaderTimeout:            headTimeout,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     slog.NewLogLogger(p.Log.Handler(), slog.LevelDebug),
		BaseContext:                  func(net.Listener) context.Context { return p.ctx },
		ConnContext:                  withConn,
		ConnState:                    followState,
	}
	p.workers.Go(func() { _ = p.server.Serve(p.queue) }) // it fails only by being closed
	p.workers.Go(p.accept)
}

// Close ends every connection and waits for the work on them.
func (p *Port) Close() error {
	p.stop()
	err := errors.Join(p.Listener.Close(), p.server.Close())
	p.workers.Wait()
	p.serving.Lock()
	defer p.serving.Unlock()
	return err
}

// Reset forgets whose turn it is in one account, or in all if account is empty.
func (p *Port) Reset(account string) {
	p.spreader.reset(account)
}

func (p *Port) accept() {
	for {
		raw, err := p.Listener.Accept()
		switch {
		case err == nil:
			p.workers.Go(func() { p.admit(raw) })
		case errors.Is(err, net.ErrClosed) || p.ctx.Err() != nil:
			return
		default:
			p.Log.Warn("accepting traffic", "error", err)
			time.Sleep(acceptPause)
		}
	}
}

func (p *Port) admit(raw net.Conn) {
	watched := idle.Watch(p.ctx, raw, headTimeout)
	buffered := bufio.NewReader(watched)
	c := newConn(watched, buffered, &connInfo{
		watched: watched, client: addressOf(raw.RemoteAddr()), local: addressOf(raw.LocalAddr()), opened: p.Reader.Engine.Store.Clocks(),
	})
	first, err := buffered.Peek(1)
	switch {
	case err != nil:
		c.Close()
	case first[0] == tlsRecord:
		p.serveTLS(c, nil)
	default:
		p.handOver(c)
	}
}

// serveConn takes charge of c, as a connection to a listener.
func (p *Port) serveConn(c *conn, to *lookup.Destination) {
	c.balancer, c.port = &to.Balancer, to.Port
	switch {
	case to.Protocol.IsTLS():
		p.serveTLS(c, to)
	case to.Protocol.IsHTTP():
		p.handOver(c)
	default:
		p.serveStream(c, to)
	}
}

// handOver gives an HTTP/1 connection to the HTTP server.
func (p *Port) handOver(c *conn) {
	c.requests = http1.NewReader(c.source)
	c.source = c.requests
	p.queue.push(c)
}

// connQueue is a listener that yields the connections which are pushed.
type connQueue struct {
	net.Listener // for its address
	conns        chan net.Conn
	closed       <-chan struct{}
}

func (q *connQueue) push(c net.Conn) {
	select {
	case q.conns <- c:
	case <-q.closed:
		c.Close()
	}
}

func (q *connQueue) Accept() (net.Conn, error) {
	select {
	case c := <-q.conns:
		return c, nil
	case <-q.closed:
		return nil, net.ErrClosed
	}
}

func (q *connQueue) Close() error { return nil }
