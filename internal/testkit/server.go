// Package testkit helps fakelb's own tests drive a server through the real SDK.
package testkit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/server"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// The account and region of Server.Config.
const (
	Account = "111122223333"
	Region  = "us-east-1"
)

// Server is a fakelb on loopback that lives as long as a test. Whatever it logs as an error fails the test.
type Server struct {
	URL string

	t       testing.TB
	config  app.Config
	client  *http.Client
	running atomic.Pointer[app.App]
}

// Option changes how a Server is set up.
type Option func(testing.TB, *app.Config)

// OnDisk gives the server a database, so that it can Restart.
func OnDisk(t testing.TB, c *app.Config) { c.Data = filepath.Join(t.TempDir(), "fakelb.db") }

// CurrentRules is --rules current.
func CurrentRules(_ testing.TB, c *app.Config) { c.Settings.Policy.Set = rule.Current }

// StrictRules is --rules strict.
func StrictRules(_ testing.TB, c *app.Config) { c.Settings.Policy.Set = rule.Strict }

// KnownReferences is --references known.
func KnownReferences(_ testing.TB, c *app.Config) { c.Settings.KnownReferences = true }

// AWSTiming is --timing aws.
func AWSTiming(_ testing.TB, c *app.Config) { c.Settings.AWSTiming = true }

// Quota is --quota name=limit.
func Quota(name string, limit int) Option {
	return func(_ testing.TB, c *app.Config) {
		if c.Settings.Policy.Quotas == nil {
			c.Settings.Policy.Quotas = map[string]int{}
		}
		c.Settings.Policy.Quotas[name] = limit
	}
}

// Disable is --disable-rule id.
func Disable(id string) Option {
	return func(_ testing.TB, c *app.Config) {
		c.Settings.Policy.Disabled = append(c.Settings.Policy.Disabled, id)
	}
}

// New starts a server.
func New(t testing.TB, options ...Option) *Server {
	t.Helper()
	s := &Server{t: t}
	s.config.Logger = slog.New(slog.NewTextHandler(failWriter{t}, &slog.HandlerOptions{Level: slog.LevelError}))
	s.config.OnRefusal = s.onRefusal
	for _, option := range options {
		option(t, &s.config)
	}
	s.start()
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.running.Load().ServeHTTP(w, r)
		tripped.Store(w.Header().Get(server.RuleHeader), true)
	}))
	s.URL, s.client = listener.URL, listener.Client()
	t.Cleanup(func() {
		listener.Close()
		s.stop()
	})
	return s
}

// Config returns the SDK configuration for Account and Region. Its clients never retry.
func (s *Server) Config() aws.Config {
	return s.ConfigFor(Account, Region)
}

// ConfigFor is Config for another account or region.
func (s *Server) ConfigFor(account, region string) aws.Config {
	return aws.Config{
		Region:       region,
		BaseEndpoint: &s.URL,
		HTTPClient:   s.client,
		Retryer:      func() aws.Retryer { return aws.NopRetryer{} },
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: account, SecretAccessKey: "test"}, nil
		}),
	}
}

// WithKeys returns config with the keys that STS has given.
func WithKeys(config aws.Config, keys *ststypes.Credentials) aws.Config {
	config.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
		return aws.Credentials{AccessKeyID: *keys.AccessKeyId, SecretAccessKey: *keys.SecretAccessKey, SessionToken: *keys.SessionToken}, nil
	})
	return config
}

// Running returns the server itself. Restart replaces it.
func (s *Server) Running() *app.App {
	return s.running.Load()
}

// Restart closes the database and opens it again, at the same URL.
func (s *Server) Restart() {
	s.t.Helper()
	s.stop()
	s.start()
}

// Advance moves the server's clock forward.
func (s *Server) Advance(by time.Duration) {
	s.t.Helper()
	if err := s.Running().Engine.Store.AdvanceClock("", by); err != nil {
		s.t.Fatal(err)
	}
}

// Export returns the text of an export of all accounts.
func (s *Server) Export() []byte {
	s.t.Helper()
	export := OK(s.Running().Engine.Store.PrepareExport(""))(s.t)
	text := make([]byte, export.Len())
	OK(io.ReadFull(export.Reader(), text))(s.t)
	return text
}

// State returns every record, for a test to compare with an earlier State.
func (s *Server) State() (state *store.Export) {
	s.t.Helper()
	var compact bytes.Buffer
	if err := errors.Join(json.Compact(&compact, s.Export()), json.Unmarshal(compact.Bytes(), &state)); err != nil {
		s.t.Fatal(err)
	}
	return state
}

func (s *Server) start() {
	s.t.Helper()
	s.running.Store(OK(app.New(s.config))(s.t))
}

func (s *Server) stop() {
	if err := s.Running().Close(); err != nil {
		s.t.Error(err)
	}
}

type failWriter struct {
	t testing.TB
}

func (w failWriter) Write(line []byte) (int, error) {
	w.t.Errorf("the server logged: %s", line)
	return len(line), nil
}
