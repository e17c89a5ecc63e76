package dataplane_test

import (
	"context"
	"net"
	"sync"
	"syscall"
)

// network connects only to the listeners that it opened, so that no test can reach anything else.
type network struct {
	// inMemory is for a synctest bubble, whose clock stands still while a goroutine waits on a socket.
	inMemory  bool
	listeners sync.Map // by address
	lastPort  int
}

func (n *network) listen() (l net.Listener, err error) {
	if n.lastPort++; n.inMemory {
		address := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: n.lastPort}
		l = &pipeListener{address: address, conns: make(chan net.Conn), closed: make(chan struct{})}
	} else if l, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return nil, err
	}
	n.listeners.Store(l.Addr().String(), l)
	return l, nil
}

// shut makes dials to l fail, even if another program takes its port.
func (n *network) shut(l net.Listener) {
	n.listeners.Delete(l.Addr().String())
}

func (n *network) dial(ctx context.Context, address string) (net.Conn, error) {
	switch l, _ := n.listeners.Load(address); l := l.(type) {
	case nil:
		return nil, syscall.ECONNREFUSED
	case *pipeListener:
		return l.dial(ctx)
	default:
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	}
}

type pipeListener struct {
	address net.Addr
	conns   chan net.Conn
	closed  chan struct{}
	closing sync.Once
}

func (l *pipeListener) dial(ctx context.Context) (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case l.conns <- far:
		return near, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case c := <-l.conns:
		return c, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	l.closing.Do(func() { close(l.closed) })
	return nil
}

func (l *pipeListener) Addr() net.Addr { return l.address }
