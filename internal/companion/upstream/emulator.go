// Package upstream puts another emulator in the place of fakelb's own companion services. It forwards their calls,
// and asks it for the facts that load balancers are checked against.
package upstream

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const (
	connectTimeout = 2 * time.Second
	// idleTimeout is below the time for which servers commonly keep a connection, so that none is used as it closes.
	idleTimeout = time.Second
)

// Rules and Tables hold what the package's files declare.
var (
	Rules  rule.Catalog
	Tables store.Schema
)

// These have status 400, and codes that no client knows: on anything that looks transient, they retry for minutes.
var (
	unavailable = Rules.AddFixed(rule.Rule{
		ID: "upstream.unavailable", Code: "UpstreamUnavailable", Evidence: rule.Unverified,
		Message: "fakelb cannot reach its upstream emulator at %s: %s",
	})
	unhelpful = Rules.AddFixed(rule.Rule{
		ID: "upstream.look-up", Code: "UpstreamLookUpFailed", Evidence: rule.Unverified,
		Message: "fakelb asked its upstream emulator at %s for %s, and got %.300s",
	})
)

// Emulator is the other emulator. It is a network.Directory and a certificate.Directory.
type Emulator struct {
	// Directory keeps what load balancers hold, and answers for what the emulator lacks: fixtures and trusted IDs.
	ec2.Directory

	url       *url.URL
	transport *http.Transport
	// via marks the requests that this server forwards, so that it knows one that comes back.
	via string
}

// New returns the emulator at a URL, which need not be up yet.
func New(at *url.URL) *Emulator {
	return &Emulator{url: at, via: "1.1 fakelb-" + id.Hex(8), transport: &http.Transport{
		DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext, TLSHandshakeTimeout: connectTimeout,
		DisableCompression: true, MaxIdleConnsPerHost: 32, IdleConnTimeout: idleTimeout,
	}}
}

// Replaces reports whether an emulator takes the place of a service. One that keeps some calls for itself stays.
func Replaces(d service.Definition) bool {
	return d.Companion && d.KeepsFromUpstream == nil
}

// Close lets go of the connections.
func (e *Emulator) Close() {
	e.transport.CloseIdleConnections()
}

// Forward streams r to the emulator and its reply to w, and calls answered in between. Host is the client's, since
// signatures and S3's bucket names rest on it. If Forward returns an error, it has written nothing.
func (e *Emulator) Forward(w http.ResponseWriter, r *http.Request, answered func(status int)) (failure error) {
	if slices.ContainsFunc(r.Header.Values("Via"), func(hops string) bool { return strings.Contains(hops, e.via) }) {
		return unavailable.Refusal(e.name(), "that address leads back to fakelb itself")
	}
	proxy := httputil.ReverseProxy{
		Transport: e.transport,
		Rewrite: func(p *httputil.ProxyRequest) {
			p.SetURL(e.url)
			p.Out.Host, p.Out.URL.RawQuery = cmp.Or(r.Header.Get("X-Forwarded-Host"), r.Host), r.URL.RawQuery
			p.Out.Header.Add("Via", e.via)
		},
		ModifyResponse: func(reply *http.Response) error {
			answered(reply.StatusCode)
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) { failure = e.unreachable(err) },
		// A reply that breaks off does so for the client too, which says it all.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	proxy.ServeHTTP(w, r)
	return failure
}

// name is the URL without any password.
func (e *Emulator) name() string {
	return e.url.Scheme + "://" + e.url.Host
}

// unreachable words the common causes itself, because SDKs retry any error whose text has Go's words for them.
func (e *Emulator) unreachable(err error) error {
	cause := err.Error()
	switch failed, ok := errors.AsType[*net.OpError](err); {
	case errors.Is(err, syscall.ECONNREFUSED):
		cause = "nothing is listening there"
	case errors.Is(err, context.DeadlineExceeded), ok && failed.Timeout():
		cause = "it did not answer in time"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), ok && failed.Op != "dial":
		cause = "it hung up"
	}
	return unavailable.Refusal(e.name(), cause)
}
