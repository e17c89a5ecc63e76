package proxy

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync/atomic"

	"github.com/fakelb/fakelb/internal/dataplane/idle"
	"github.com/fakelb/fakelb/internal/service/view"
	"github.com/fakelb/fakelb/internal/store"
)

// connInfo is what is known of a client's connection. It is settled before the first request that it applies to.
type connInfo struct {
	watched *idle.Conn
	// opened has every account's time, since the connection's account is not known yet.
	opened store.Clocks
	// balancer is set by CONNECT or by a TLS server name, and port by CONNECT alone. Otherwise each request says.
	balancer *view.Ref
	port     int32
	tls      *tls.ConnectionState
}

// conn is one layer of a client's connection. It also does the two things that net/http has no way to:
// see a request's head as it was sent, and give a status line an unusual phrase.
type conn struct {
	net.Conn
	*connInfo
	source io.Reader
	head   headRecorder
	phrase atomic.Pointer[string]
}

// newConn returns a layer over inner that reads from source, which may have bytes of inner in a buffer.
func newConn(inner net.Conn, source io.Reader, e *connInfo) *conn {
	return &conn{Conn: inner, source: source, connInfo: e}
}

func (c *conn) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	c.head.record(p[:n])
	return n, err
}

func (c *conn) Write(p []byte) (int, error) {
	const beforePhrase = len("HTTP/1.1 200 ")
	phrase := c.phrase.Swap(nil)
	if phrase == nil {
		return c.Conn.Write(p)
	}
	end := bytes.IndexByte(p, '\r')
	if end < beforePhrase {
		return c.Conn.Write(p)
	}
	if _, err := c.Conn.Write(slices.Concat(p[:beforePhrase], []byte(*phrase), p[end:])); err != nil {
		return 0, err
	}
	return len(p), nil
}

// CloseWrite ends the sending direction.
func (c *conn) CloseWrite() error {
	return idle.CloseWrite(c.Conn)
}

func (c *conn) client() netip.AddrPort { return addressOf(c.RemoteAddr()) }

func (c *conn) local() netip.AddrPort { return addressOf(c.LocalAddr()) }

func addressOf(a net.Addr) netip.AddrPort {
	address, _ := netip.ParseAddrPort(a.String())
	return address
}

type connKey struct{}

func withConn(ctx context.Context, c net.Conn) context.Context {
	if secured, ok := c.(*tls.Conn); ok {
		c = secured.NetConn()
	}
	return context.WithValue(ctx, connKey{}, c)
}

func connOf(r *http.Request) *conn {
	return r.Context().Value(connKey{}).(*conn)
}

func recordWhenIdle(c net.Conn, state http.ConnState) {
	if http1, ok := c.(*conn); ok && state == http.StateIdle {
		http1.head.start()
	}
}
