// Package proxy is the HTTP proxy that leads AWS's host names to fakelb, for clients that ignore AWS_ENDPOINT_URL.
// Requests for other hosts go on as they would have without it.
package proxy

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"
)

const (
	connectTimeout = 30 * time.Second
	headerTimeout  = time.Minute
)

// Config says where requests go.
type Config struct {
	// Endpoint is the server. Traffic is its port for load balancers' traffic, or nil.
	Endpoint, Traffic *url.URL
	// Onward returns the proxy through which another host is reached, or nil for none.
	Onward func(*url.URL) (*url.URL, error)
}

// UsersProxy is the Config.Onward of this process's environment.
func UsersProxy() func(*url.URL) (*url.URL, error) {
	own := httpproxy.FromEnvironment()
	all := cmp.Or(os.Getenv("ALL_PROXY"), os.Getenv("all_proxy"))
	own.HTTPProxy, own.HTTPSProxy = cmp.Or(own.HTTPProxy, all), cmp.Or(own.HTTPSProxy, all)
	return own.ProxyFunc()
}

// Proxy listens on loopback, and serves only those who have its URL.
type Proxy struct {
	// URL holds a password that was made for this proxy.
	URL *url.URL

	config    Config
	authority *authority
	transport *http.Transport
	// front takes the clients' connections, and inner those of their tunnels that end here.
	front, inner *http.Server
	tunnels      *handover
	// lifetime ends with Close.
	lifetime context.Context
	stop     context.CancelFunc
	serving  sync.WaitGroup
}

// Start returns a proxy that serves until it is closed.
func Start(cfg Config) (*Proxy, error) {
	ca, err := newAuthority()
	if err != nil {
		return nil, err
	}
	l, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Proxy{
		URL:    &url.URL{Scheme: "http", Host: l.Addr().String(), User: url.UserPassword("fakelb", rand.Text())},
		config: cfg, authority: ca, tunnels: newHandover(l.Addr()), lifetime: ctx, stop: stop,
	}
	p.transport = &http.Transport{
		Proxy:       func(r *http.Request) (*url.URL, error) { return p.nextHop(r.URL) },
		DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext, DisableCompression: true, MaxIdleConnsPerHost: 32,
		IdleConnTimeout: time.Minute,
	}
	p.front, p.inner = p.serve(l, p.serveClient), p.serve(p.tunnels, p.toFakelb)
	return p, nil
}

func (p *Proxy) serve(l net.Listener, handler http.HandlerFunc) *http.Server {
	s := &http.Server{
		Handler: handler, ReadHeaderTimeout: headerTimeout, ErrorLog: silent(),
		BaseContext: func(net.Listener) context.Context { return p.lifetime },
	}
	p.serving.Go(func() { _ = s.Serve(l) }) // it ends with Close
	return s
}

// silent keeps out of the command's output what its client reports anyway.
func silent() *log.Logger {
	return log.New(io.Discard, "", 0)
}

// Certificate returns, in PEM, the authority that signs the proxy's certificates for AWS's names.
func (p *Proxy) Certificate() []byte {
	return p.authority.pem()
}

// Close ends every connection.
func (p *Proxy) Close() error {
	p.stop()
	err := errors.Join(p.front.Close(), p.inner.Close())
	p.serving.Wait()
	p.transport.CloseIdleConnections()
	return err
}

func (p *Proxy) serveClient(w http.ResponseWriter, r *http.Request) {
	switch {
	case subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(basicAuthorization(p.URL.User))) != 1:
		w.Header().Set("Proxy-Authenticate", `Basic realm="fakelb exec"`)
		http.Error(w, "This proxy serves only the command that fakelb exec runs.", http.StatusProxyAuthRequired)
	case r.Method == http.MethodConnect:
		p.tunnel(w, r)
	case !r.URL.IsAbs():
		http.Error(w, "This is a proxy, so a request needs a whole URL.", http.StatusBadRequest)
	case isAWS(r.URL.Hostname()) || p.isEndpoint(r.URL):
		p.toFakelb(w, r)
	default:
		p.forward(w, r, func(out *httputil.ProxyRequest) {
			for _, name := range [...]string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
				out.Out.Header[name] = r.Header[name] // which ReverseProxy has dropped
			}
		})
	}
}

// toFakelb sends a request to the server, under the server's own name. An upstream emulator gets the old one back.
func (p *Proxy) toFakelb(w http.ResponseWriter, r *http.Request) {
	p.forward(w, r, func(out *httputil.ProxyRequest) {
		out.SetURL(p.config.Endpoint)
		out.Out.Header.Set("X-Forwarded-Host", r.Host)
	})
}

func (p *Proxy) forward(w http.ResponseWriter, r *http.Request, rewrite func(*httputil.ProxyRequest)) {
	proxy := httputil.ReverseProxy{
		Transport: p.transport, ErrorLog: silent(), FlushInterval: -1,
		Rewrite: func(out *httputil.ProxyRequest) {
			rewrite(out)
			out.Out.URL.RawQuery = r.URL.RawQuery
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			if errors.Is(err, io.EOF) { // a scripted disconnect stays one
				panic(http.ErrAbortHandler)
			}
			cannotReach(w, err)
		},
	}
	proxy.ServeHTTP(w, r)
}

func cannotReach(w http.ResponseWriter, err error) {
	http.Error(w, "fakelb exec: "+err.Error(), http.StatusBadGateway)
}
