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

	"github.com/fakelb/fakelb/internal/dataplane/http1"
	"github.com/fakelb/fakelb/internal/dataplane/idle"
	"github.com/fakelb/fakelb/internal/service/view"
	"github.com/fakelb/fakelb/internal/store"
)

// connInfo is what is known of a client's connection. It is settled before the first request that it applies to.
type connInfo struct {
	watched       *idle.Conn
	client, local netip.AddrPort
	// opened has every account's time, since the connection's account is not known yet.
	opened store.Clocks
	// balancer is set by CONNECT or by a TLS server name, and port by CONNECT alone. Otherwise each request says.
	balancer *view.Ref
	port     int32
	tls      *session
}

// conn is one layer of a client's connection. It can also give a status line an unusual phrase, which net/http cannot.
type conn struct {
	net.Conn
	*connInfo
	source io.Reader
	// requests is the source of a layer that the HTTP server reads HTTP/1 from, and otherwise nil.
	requests *http1.Reader
	phrase   atomic.Pointer[string]
}

// newConn returns a layer over inner that reads from source, which may have bytes of inner in a buffer.
func newConn(inner net.Conn, source io.Reader, e *connInfo) *conn {
	return &conn{Conn: inner, source: source, connInfo: e}
}

func (c *conn) Read(p []byte) (int, error) {
	return c.source.Read(p)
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

func followState(c net.Conn, state http.ConnState) {
	if c, isHTTP1 := c.(*conn); isHTTP1 && state == http.StateIdle {
		c.requests.Next()
	} else if isHTTP1 && state == http.StateHijacked {
		c.requests.Release()
	}
}
