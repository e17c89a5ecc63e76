package targets

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/pires/go-proxyproto"

	"github.com/fakelb/fakelb/internal/dataplane/idle"
)

const (
	connectTimeout   = 10 * time.Second
	maxResponseHeads = 32 << 10
)

var errLoop = errors.New("that is fakelb's own traffic port, so every request would come back for ever")

// Link says how to reach one port of a target.
type Link struct {
	Target Selector
	// Preamble, if not nil, is sent before all else.
	Preamble *proxyproto.Header
	TLS      bool
	// ALPN holds the protocols to offer over TLS.
	ALPN []string
	// HTTP2 is for DialHTTP, which otherwise speaks HTTP/1.1.
	HTTP2       bool
	IdleTimeout time.Duration
}

// Dial connects to the address that a target is mapped to. The connection lasts no longer than ctx.
func (t *Table) Dial(ctx context.Context, link Link) (net.Conn, error) {
	address, mapped := t.Address(link.Target)
	if !mapped {
		return nil, fmt.Errorf("target %s is not mapped: say where it listens with --target %[1]s=HOST:PORT", link.Target)
	}
	conn, err := t.open(ctx, address, link)
	if err != nil {
		return nil, fmt.Errorf("target %s at %s: %w", link.Target, address, err)
	}
	return conn, nil
}

func (t *Table) open(ctx context.Context, address string, link Link) (net.Conn, error) {
	dial := t.Dialer
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	connecting, cancel := context.WithTimeout(ctx, min(connectTimeout, link.IdleTimeout))
	defer cancel()
	raw, err := dial(connecting, "tcp", address)
	if err != nil {
		return nil, err
	}
	var conn net.Conn = idle.Watch(ctx, raw, link.IdleTimeout)
	if t.leadsBack(raw) {
		err = errLoop
	}
	if err == nil && link.Preamble != nil {
		_, err = link.Preamble.WriteTo(conn)
	}
	if err == nil && link.TLS {
		// A load balancer does not verify the certificates of its targets.
		secured := tls.Client(conn, &tls.Config{InsecureSkipVerify: true, NextProtos: link.ALPN})
		conn, err = secured, secured.HandshakeContext(connecting)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// DialHTTP is Dial for requests, which go to the target whatever their URL's host.
func (t *Table) DialHTTP(ctx context.Context, link Link) (*http.ClientConn, error) {
	protocols := new(http.Protocols)
	protocols.SetHTTP1(!link.HTTP2)
	protocols.SetHTTP2(link.HTTP2)
	protocols.SetUnencryptedHTTP2(link.HTTP2)
	if link.HTTP2 {
		link.ALPN = []string{"h2"}
	}
	dial := func(context.Context, string, string) (net.Conn, error) { return t.Dial(ctx, link) }
	transport := &http.Transport{
		DialContext: dial, DialTLSContext: dial, Protocols: protocols,
		DisableCompression: true, MaxResponseHeaderBytes: maxResponseHeads,
	}
	return transport.NewClientConn(ctx, link.Scheme(), "target:0")
}

// Scheme returns the scheme that requests over the link must have.
func (l Link) Scheme() string {
	if l.TLS {
		return "https"
	}
	return "http"
}

func (t *Table) checkAddress(address string) error {
	host, port, err := splitPort(address)
	if err != nil {
		return err
	}
	ip := net.ParseIP(host)
	if strings.EqualFold(host, "localhost") {
		ip = net.IPv4(127, 0, 0, 1)
	}
	if t.isOwn(&net.TCPAddr{IP: ip, Port: int(port)}, false) {
		return fmt.Errorf("%s: %w", address, errLoop)
	}
	return nil
}

// leadsBack catches the names and addresses of the traffic port that checkAddress cannot know for such.
func (t *Table) leadsBack(conn net.Conn) bool {
	local, isTCP := conn.LocalAddr().(*net.TCPAddr)
	remote, alsoTCP := conn.RemoteAddr().(*net.TCPAddr)
	return isTCP && alsoTCP && t.isOwn(remote, local.IP.Equal(remote.IP))
}

func (t *Table) isOwn(a *net.TCPAddr, onThisHost bool) bool {
	own, ok := t.Own.(*net.TCPAddr)
	return ok && a.Port == own.Port && (a.IP.Equal(own.IP) || own.IP.IsUnspecified() && (onThisHost || a.IP.IsLoopback()))
}
