package dataplane_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	"go.uber.org/goleak"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// TestMain fails if any server, once closed, has left a goroutine behind.
func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m)
}

// stage is a server with a traffic port, SDK clients for it, and a network for back ends.
type stage struct {
	t       *testing.T
	ctx     context.Context
	server  *app.App
	close   func() error
	network *network
	// port is the address of the traffic port.
	port string

	account string
	elbv2   *elbv2.Client
	elb     *elb.Client
	waf     *wafv2.Client

	mu      sync.Mutex
	dialled []string
}

// onLoopback returns the stage of a parallel test.
func onLoopback(t *testing.T, options ...testkit.Option) *stage {
	t.Helper()
	t.Parallel()
	return newStage(t, &network{}, options...)
}

// inBubble runs a test in which time passes only while everything waits, and then at once.
func inBubble(t *testing.T, test func(*testing.T, *stage)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, func(t *testing.T) { test(t, newStage(t, &network{inMemory: true})) })
}

func newStage(t *testing.T, n *network, options ...testkit.Option) *stage {
	t.Helper()
	listener := testkit.OK(n.listen())(t)
	s := &stage{t: t, ctx: t.Context(), network: n, port: listener.Addr().String()}
	config := app.Config{Traffic: dataplane.Config{Listener: listener, Dialer: s.recordDial}}
	for _, option := range options {
		option(t, &config)
	}
	s.server = testkit.OK(app.New(config))(t)
	s.close = sync.OnceValue(s.server.Close)
	t.Cleanup(func() { assert.Equal(t, s.close(), nil) })
	s.signIn(testkit.Account)
	return s
}

// signIn makes the SDK clients act for an account.
func (s *stage) signIn(account string) {
	config := aws.Config{
		Region: testkit.Region, BaseEndpoint: new("http://fakelb.invalid"), HTTPClient: s,
		Retryer: func() aws.Retryer { return aws.NopRetryer{} },
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: account, SecretAccessKey: "test"}, nil
		}),
	}
	s.account = account
	s.elbv2, s.elb, s.waf = elbv2.NewFromConfig(config), elb.NewFromConfig(config), wafv2.NewFromConfig(config)
}

// Do gives an API call to the server without a socket.
func (s *stage) Do(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	s.server.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}

func (s *stage) recordDial(ctx context.Context, _, address string) (net.Conn, error) {
	s.mu.Lock()
	s.dialled = append(s.dialled, address)
	s.mu.Unlock()
	return s.network.dial(ctx, address)
}

// dials returns every address that the server has dialled, in order.
func (s *stage) dials() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.dialled)
}

// call runs an operation of a companion, which spares these tests its SDK. It takes and returns pointers to the API's types.
func (s *stage) call(service, operation string, input any) any {
	s.t.Helper()
	apis := s.server.APIs()
	op, _ := apis[slices.IndexFunc(apis, func(api *call.API) bool { return api.Name == service })].Operation(operation)
	return testkit.OK(s.server.Engine.Call(s.ctx, engine.Caller{Account: s.account, Region: testkit.Region}, op, input))(s.t).Output
}

// admin calls one of fakelb's own routes.
func (s *stage) admin(method, route string, body any) *httptest.ResponseRecorder {
	recorder, encoded := httptest.NewRecorder(), testkit.OK(json.Marshal(body))(s.t)
	s.server.ServeHTTP(recorder, httptest.NewRequest(method, "http://localhost/_fakelb/"+route, bytes.NewReader(encoded)))
	return recorder
}

func (s *stage) mergeTargets(entries targets.Entries) {
	s.t.Helper()
	if reply := s.admin(http.MethodPatch, "targets", entries); reply.Code != http.StatusOK {
		s.t.Fatal(reply.Body)
	}
}

func (s *stage) mapTarget(target, address string) {
	s.t.Helper()
	s.mergeTargets(targets.Entries{Mappings: []targets.Mapping{{Selector: testkit.OK(targets.ParseSelector(target))(s.t), Address: address}}})
}

// setHealth sets a target's health by hand, or with an empty state undoes that.
func (s *stage) setHealth(id string, state health.State) {
	s.t.Helper()
	s.mergeTargets(targets.Entries{Health: []targets.Override{{Selector: targets.Selector{ID: id}, Verdict: health.Verdict{State: state}}}})
}

func (s *stage) advance(by time.Duration) {
	s.t.Helper()
	assert.Equal(s.t, s.server.Engine.Store.AdvanceClock("", by), nil)
}

// await waits for read to return want. Between reads it moves the clock on by step, which brings probes due.
func (s *stage) await(want string, step time.Duration, read func() string) {
	s.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		got := read()
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("still %q, want %q", got, want)
		}
		s.advance(step)
	}
}

// listen returns a listener to which the target is mapped.
func (s *stage) listen(target string) net.Listener {
	s.t.Helper()
	l := testkit.OK(s.network.listen())(s.t)
	s.t.Cleanup(func() { l.Close() })
	s.mapTarget(target, l.Addr().String())
	return l
}

// backEnd serves HTTP/1 and HTTP/2 as the target, until stop is called.
func (s *stage) backEnd(target string, handler http.HandlerFunc) (stop func()) {
	s.t.Helper()
	l, backEnd := s.listen(target), &http.Server{Handler: handler, Protocols: new(http.Protocols)}
	backEnd.Protocols.SetHTTP1(true)
	backEnd.Protocols.SetUnencryptedHTTP2(true)
	go func() { _ = backEnd.Serve(l) }()
	stop = func() {
		s.network.shut(l)
		backEnd.Close()
	}
	s.t.Cleanup(stop)
	return stop
}

// secureBackEnd serves HTTPS as the target, with a certificate that nobody trusts.
func (s *stage) secureBackEnd(target string, handler http.HandlerFunc) {
	s.t.Helper()
	backEnd := &httptest.Server{Listener: s.listen(target), Config: &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)}}
	backEnd.StartTLS()
	s.t.Cleanup(backEnd.Close)
}

// namedBackEnds start a back end for each target, which answers with the target's ID.
func (s *stage) namedBackEnds(ids ...string) (stops []func()) {
	s.t.Helper()
	for _, id := range ids {
		stops = append(stops, s.backEnd(id, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, id) }))
	}
	return stops
}

// streamBackEnd gives each connection to the target to serve, and then closes it.
func (s *stage) streamBackEnd(target string, serve func(net.Conn)) {
	s.t.Helper()
	l := s.listen(target)
	go func() {
		for c, err := l.Accept(); err == nil; c, err = l.Accept() {
			go func() {
				defer c.Close()
				serve(c)
			}()
		}
	}()
}
