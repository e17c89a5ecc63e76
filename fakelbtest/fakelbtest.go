// Package fakelbtest runs fakelb inside a Go test.
//
//	func TestDeploy(t *testing.T) {
//		lb := fakelbtest.New(t)
//		client := elasticloadbalancingv2.NewFromConfig(lb.Config())
//		...
//	}
//
// Servers share nothing, so tests may run in parallel.
package fakelbtest

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/aws/credential"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/sandbox"
	"github.com/fakelb/fakelb/internal/server/admin"
)

// The account and region of [Server.Config].
const (
	Account = accounts.Default
	Region  = regions.Default
)

// Server is a fakelb on a free loopback port. Its methods are safe for concurrent use.
type Server struct {
	// URL is the endpoint, for every AWS service and for the routes under /_fakelb.
	URL string
	// TrafficURL is where the load balancers take traffic. It is empty without [WithTraffic].
	TrafficURL string

	t      testing.TB // nil after Start
	server *app.App
	admin  admin.Client
	client *http.Client
	close  func() error
}

// New starts a server that stops when t ends. It logs its warnings and errors to t.
func New(t testing.TB, options ...Option) *Server {
	t.Helper()
	log := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	s, err := Start(append([]Option{WithLogger(log)}, options...)...)
	if err != nil {
		t.Fatalf("fakelbtest: %v", err)
	}
	s.t = t
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Errorf("fakelbtest: %v", err)
		}
	})
	return s
}

// Start is [New] for code that has no test at hand, such as TestMain. The caller closes the server.
func Start(options ...Option) (*Server, error) {
	var set settings
	for _, option := range options {
		if err := option(&set); err != nil {
			return nil, err
		}
	}
	api, err := listen()
	if err != nil {
		return nil, err
	}
	s := &Server{URL: urlOf(api), client: clientOf(api.Addr().String())}
	if set.traffic {
		if set.Traffic.Listener, err = listen(); err != nil {
			return nil, errors.Join(err, api.Close())
		}
		s.TrafficURL = urlOf(set.Traffic.Listener)
	}
	if s.server, err = app.New(set.Config); err != nil {
		return nil, errors.Join(err, api.Close())
	}

	s.admin = admin.Client{Endpoint: s.URL, HTTP: &http.Client{Transport: inProcess{s.server}}}
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- s.server.Serve(ctx, api) }()
	s.close = sync.OnceValue(func() error {
		s.client.CloseIdleConnections()
		stop()
		return errors.Join(<-served, s.server.Close())
	})
	return s, nil
}

func listen() (net.Listener, error) {
	return new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
}

// clientOf returns a client that also reaches the server as ACCOUNT.ADDRESS and BUCKET.ADDRESS, which S3's clients make up.
func clientOf(address string) *http.Client {
	return &http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, network, to string) (net.Conn, error) {
		if strings.HasSuffix(to, "."+address) {
			to = address
		}
		return new(net.Dialer).DialContext(ctx, network, to)
	}}}
}

func urlOf(l net.Listener) string {
	return "http://" + l.Addr().String()
}

// Close stops the server, and with it every goroutine that it started. Further calls do nothing.
func (s *Server) Close() error {
	return s.close()
}

// Config returns the SDK's configuration for [Account] and [Region], with the SDK's usual retryer.
// It reads nothing from the environment or from the user's profile.
func (s *Server) Config() aws.Config {
	return s.ConfigFor(Account, Region)
}

// ConfigFor is [Server.Config] for another account, of 12 digits, or another region.
func (s *Server) ConfigFor(account, region string) aws.Config {
	return aws.Config{
		Region:       region,
		BaseEndpoint: aws.String(s.URL),
		HTTPClient:   s.client,
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: account, SecretAccessKey: credential.Secret, Source: "fakelbtest"}, nil
		}),
	}
}

// Environ returns an environment for exec.Cmd in which AWS clients use the server, as after `fakelb env`.
func (s *Server) Environ() []string {
	return s.environment().Environ()
}

// Setenv makes that environment the process's own until t ends, for code under test that loads its configuration
// itself. Like t.Setenv, it cannot be used in parallel tests.
//
// The environment's HTTP_PROXY leads S3 Control's calls to the server, for child processes and for the Terraform provider.
// Package net/http does not see it, so the SDK's own client for S3 Control needs [Server.Config].
func (s *Server) Setenv(t testing.TB) {
	t.Helper()
	// net/http reads the variables once, and must not keep as its proxy a server that ends with the test.
	_, _ = http.ProxyFromEnvironment(&http.Request{URL: new(url.URL)})
	set, unset := s.environment().Isolated()
	for _, v := range set {
		t.Setenv(v.Name, v.Value)
	}
	for _, name := range unset {
		t.Setenv(name, "") // so that it is restored
		if err := os.Unsetenv(name); err != nil {
			t.Fatalf("fakelbtest: %v", err)
		}
	}
}

func (s *Server) environment() sandbox.Client {
	return sandbox.Client{Endpoint: s.URL, Key: Account, Region: Region}
}
