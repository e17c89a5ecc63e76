package probe

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pires/go-proxyproto"

	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/service/view"
)

// probe sends one probe to the target 10.0.1.5:80, which is really server.
func probe(t *testing.T, server *httptest.Server, check view.Check) string {
	t.Helper()
	var table targets.Table
	mapping := targets.Mapping{Selector: targets.Selector{ID: "10.0.1.5"}, Address: server.Listener.Addr().String()}
	if err := table.Merge("", targets.Entries{Mappings: []targets.Mapping{mapping}}); err != nil {
		t.Fatal(err)
	}
	check.Kind, check.Protocol = cmp.Or(check.Kind, view.Application), cmp.Or(check.Protocol, "HTTP")
	check.Codes, check.Timeout = cmp.Or(check.Codes, "200"), cmp.Or(check.Timeout, time.Minute)
	v := send(t.Context(), &table, targets.Selector{ID: "10.0.1.5", Port: 80}, check)
	return strings.TrimSpace(fmt.Sprint(v.State, " ", v.Reason, " ", v.Description))
}

// echoStatus answers with the status that is its path.
func echoStatus(w http.ResponseWriter, r *http.Request) {
	status, err := strconv.Atoi(r.URL.Path[1:])
	switch {
	case err != nil:
		<-r.Context().Done()
	case r.ProtoMajor == 2 && r.Header.Get("Content-Type") == "application/grpc":
		w.Header().Set(http.TrailerPrefix+"Grpc-Status", strconv.Itoa(status))
	default:
		w.Header().Set("Location", "/200")
		w.WriteHeader(status)
	}
}

func TestOutcomes(t *testing.T) {
	plain, proxied := httptest.NewUnstartedServer(http.HandlerFunc(echoStatus)), httptest.NewUnstartedServer(http.HandlerFunc(echoStatus))
	plain.Config.Protocols = new(http.Protocols)
	plain.Config.Protocols.SetHTTP1(true)
	plain.Config.Protocols.SetUnencryptedHTTP2(true)
	plain.Start()
	defer plain.Close()
	required := func(proxyproto.ConnPolicyOptions) (proxyproto.Policy, error) { return proxyproto.REQUIRE, nil }
	proxied.Listener = &proxyproto.Listener{Listener: proxied.Listener, ConnPolicy: required}
	proxied.Start()
	defer proxied.Close()
	secure := httptest.NewTLSServer(http.HandlerFunc(echoStatus))
	defer secure.Close()

	const (
		failed   = "unhealthy Target.FailedHealthChecks Health checks failed"
		mismatch = "unhealthy Target.ResponseCodeMismatch Health checks failed with these codes: "
	)
	for name, c := range map[string]struct {
		server *httptest.Server
		check  view.Check
		want   string
	}{
		"a code of the matcher":      {plain, view.Check{Path: "/204", Codes: "404,200-299"}, "healthy"},
		"another code":               {plain, view.Check{Path: "/500"}, mismatch + "[500]"},
		"a redirect is not followed": {plain, view.Check{Path: "/302"}, mismatch + "[302]"},
		"no reply":                   {plain, view.Check{Path: "/", Timeout: time.Millisecond}, "unhealthy Target.Timeout Request timed out"},
		"a network's only reason":    {plain, view.Check{Path: "/500", Kind: view.Network}, failed},
		"Classic has no reason":      {plain, view.Check{Path: "/204", Kind: view.Classic}, "unhealthy"},
		"TCP only connects":          {plain, view.Check{Protocol: "TCP"}, "healthy"},
		"any certificate will do":    {secure, view.Check{Protocol: "HTTPS", Path: "/200"}, "healthy"},
		"SSL shakes hands":           {secure, view.Check{Protocol: "SSL"}, "healthy"},
		"SSL needs a handshake":      {plain, view.Check{Protocol: "SSL"}, failed},
		"HTTP/2":                     {plain, view.Check{Version: "HTTP2", Path: "/200"}, "healthy"},
		"a gRPC code of the matcher": {plain, view.Check{Version: "GRPC", Path: "/12", Codes: "12"}, "healthy"},
		"another gRPC code":          {plain, view.Check{Version: "GRPC", Path: "/14", Codes: "12"}, mismatch + "[14]"},
		"a PROXY header comes first": {proxied, view.Check{Path: "/200", ProxyProtocol: 2}, "healthy"},
	} {
		if got := probe(t, c.server, c.check); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhatATargetSees(t *testing.T) {
	seen := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		seen <- fmt.Sprint(r.Method, " ", r.Host, r.RequestURI, " ", r.Header)
	}))
	defer server.Close()
	for kind, want := range map[view.Kind]string{
		view.Application: "GET 10.0.1.5:80/ping?deep map[Connection:[close] User-Agent:[ELB-HealthChecker/2.0]]",
		view.Classic:     "GET 10.0.1.5:80/ping?deep map[Accept:[*/*] Connection:[keep-alive] User-Agent:[ELB-HealthChecker/1.0]]",
	} {
		if outcome := probe(t, server, view.Check{Kind: kind, Path: "/ping?deep"}); outcome != "healthy" {
			t.Fatal(outcome)
		}
		if got := <-seen; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
