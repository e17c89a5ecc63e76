package dataplane

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/fakelb/fakelb/internal/dataplane/idle"
	"github.com/fakelb/fakelb/internal/dataplane/topology"
)

const (
	// headTimeout bounds the wait for a connection's first byte, for a TLS handshake, and for a request's head.
	headTimeout = 30 * time.Second
	// maxHead is above a load balancer's own limits, so that it is they that answer a head that is merely too long.
	maxHead = 128 << 10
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
	*Plane
	listener     net.Listener
	server       *http.Server
	queue        *connQueue
	certificates certificates

	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
	// serving is shared by the handlers in progress, which http.Server.Close does not wait for.
	serving sync.RWMutex
}

// Serve takes traffic on listener until the port is closed.
func (p *Plane) Serve(listener net.Listener) *Port {
	port := &Port{Plane: p, listener: listener}
	port.ctx, port.stop = context.WithCancel(context.Background())
	port.queue = &connQueue{Listener: listener, conns: make(chan net.Conn), closed: port.ctx.Done()}
	port.server = &http.Server{
		Handler:                      http.HandlerFunc(port.serveHTTP),
		ReadHeaderTimeout:            headTimeout,
		MaxHeaderBytes:               maxHead,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     slog.NewLogLogger(p.Log.Handler(), slog.LevelDebug),
		BaseContext:                  func(net.Listener) context.Context { return port.ctx },
		ConnContext:                  withConn,
		ConnState:                    recordWhenIdle,
	}
	port.workers.Go(func() { _ = port.server.Serve(port.queue) }) // it fails only by being closed
	port.workers.Go(port.accept)
	return port
}

// Close ends every connection and waits for the work on them.
func (p *Port) Close() error {
	p.stop()
	err := errors.Join(p.listener.Close(), p.server.Close())
	p.workers.Wait()
	p.serving.Lock()
	defer p.serving.Unlock()
	return err
}

func (p *Port) accept() {
	for {
		raw, err := p.listener.Accept()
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
	c := newConn(watched, buffered, &entrance{watched: watched, opened: p.Config.Clocks()})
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

// serveConn treats c as a connection to l, and takes charge of it.
func (p *Port) serveConn(c *conn, l *topology.Listener) {
	c.balancer, c.port = &l.Balancer, l.Port
	switch {
	case l.IsTLS():
		p.serveTLS(c, l)
	case l.IsHTTP():
		p.handOver(c)
	default:
		p.serveStream(c, l)
	}
}

// serveTLS ends TLS for l. If l is nil, the client's server name says which load balancer it wants.
func (p *Port) serveTLS(c *conn, l *topology.Listener) {
	secured := tls.Server(c, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (_ *tls.Config, err error) {
		if l == nil {
			if l, err = p.find(p.ctx, hello.ServerName, topology.PortChoice{Port: 443, OrDefault: true, TLS: true}); err != nil {
				return nil, err
			}
			if c.balancer = &l.Balancer; !l.IsTLS() {
				return nil, notTLS(l)
			}
		}
		certificate, err := p.certificates.get(l.Balancer)
		return &tls.Config{Certificates: certificate, NextProtos: l.ALPN}, err
	}})
	handshake, cancel := context.WithTimeout(p.ctx, headTimeout)
	defer cancel()
	if err := secured.HandshakeContext(handshake); err != nil {
		p.Log.Info("traffic refused", "reason", err)
		secured.Close()
		return
	}
	c.tls = new(secured.ConnectionState())
	switch {
	case !l.IsHTTP():
		p.serveStream(newConn(secured, secured, c.entrance), l)
	case c.tls.NegotiatedProtocol == "h2":
		p.queue.push(secured) // the HTTP server speaks HTTP/2 only on a bare *tls.Conn
	default:
		p.handOver(newConn(secured, secured, c.entrance))
	}
}

func (p *Port) find(ctx context.Context, host string, choice topology.PortChoice) (*topology.Listener, error) {
	b, err := p.Config.Find(ctx, "", host)
	if err != nil {
		return nil, err
	}
	return p.Config.Listener(ctx, b, choice)
}

// handOver gives an HTTP/1 connection to the HTTP server.
func (p *Port) handOver(c *conn) {
	c.head.start()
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
