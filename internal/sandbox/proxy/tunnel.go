package proxy

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync"

	socks "golang.org/x/net/proxy"
)

// tunnel answers CONNECT. A tunnel to AWS ends here, and any other is passed on unread.
func (p *Proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	target := &url.URL{Scheme: "https", Host: r.URL.Host}
	if isAWS(target.Hostname()) {
		if client, err := accept(w); err == nil {
			p.tunnels.give(p.authority.serveAs(canonical(target.Hostname()), target.Port(), client))
		}
		return
	}
	far, err := p.dial(r.Context(), target)
	if err != nil {
		cannotReach(w, err)
		return
	}
	defer far.Close()
	client, err := accept(w)
	if err != nil {
		return
	}
	defer client.Close()
	// The tunnel outlives its request, whose context also ends when the client has only finished sending.
	defer context.AfterFunc(p.lifetime, func() { _, _ = client.Close(), far.Close() })()
	var both sync.WaitGroup
	both.Go(func() { pour(far, client) })
	pour(client, far)
	both.Wait()
}

// accept tells the client that its tunnel is open, and returns its connection.
func accept(w http.ResponseWriter) (*stream, error) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return nil, err
	}
	_, _ = io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n") // a failure recurs at the next read
	return &stream{conn, io.MultiReader(io.LimitReader(buffered, int64(buffered.Reader.Buffered())), conn)}, nil
}

// stream is a connection of which some bytes have been read ahead.
type stream struct {
	net.Conn
	unread io.Reader
}

func (s *stream) Read(b []byte) (int, error) {
	return s.unread.Read(b)
}

// pour copies one direction of a tunnel, and passes its end on.
func pour(to, from *stream) {
	_, err := io.Copy(to, from)
	if half, ok := to.Conn.(interface{ CloseWrite() error }); !ok || err != nil || half.CloseWrite() != nil {
		_ = to.Close()
	}
}

// dial connects to target, through the next proxy if there is one.
func (p *Proxy) dial(ctx context.Context, target *url.URL) (*stream, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	hop, err := p.nextHop(target)
	if err != nil {
		return nil, err
	}
	var dialer socks.Dialer = new(net.Dialer)
	switch {
	case hop == nil:
	case hop.Scheme == "http" || hop.Scheme == "https":
		return connectThrough(ctx, hop, target.Host)
	default:
		if dialer, err = socks.FromURL(hop, dialer); err != nil {
			return nil, err
		}
	}
	conn, err := dialer.(socks.ContextDialer).DialContext(ctx, "tcp", target.Host)
	return &stream{conn, conn}, err
}

// connectThrough asks an HTTP proxy for a tunnel.
func connectThrough(ctx context.Context, hop *url.URL, address string) (_ *stream, err error) {
	dial, port := new(net.Dialer).DialContext, "80"
	if hop.Scheme == "https" {
		dial, port = new(tls.Dialer).DialContext, "443"
	}
	conn, err := dial(ctx, "tcp", net.JoinHostPort(hop.Hostname(), cmp.Or(hop.Port(), port)))
	if err != nil {
		return nil, err
	}
	keep := context.AfterFunc(ctx, func() { _ = conn.Close() }) // the caller ends ctx, so this also tidies up after an error

	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if hop.User != nil {
		request.Header.Set("Proxy-Authorization", basicAuthorization(hop.User))
	}
	if err := request.Write(conn); err != nil {
		return nil, err
	}
	unread := bufio.NewReader(conn)
	reply, err := http.ReadResponse(unread, request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return nil, err
	}
	if reply.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the proxy at %s answered %s", hop.Host, reply.Status)
	}
	keep()
	return &stream{conn, unread}, nil
}

func basicAuthorization(user *url.Userinfo) string {
	password, _ := user.Password()
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))
}
