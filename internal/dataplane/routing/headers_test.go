package routing_test

import (
	"crypto/tls"
	"net/http"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/service/view"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestForwardedHeaders(t *testing.T) {
	relayed := get("/", "X-Forwarded-For: 10.0.0.1", "X-Forwarded-For: 10.0.0.2", "X-Forwarded-Proto: https", "X-Forwarded-Port: 1")
	for _, c := range []struct {
		request *routing.Request
		headers view.Headers
		want    []string
	}{
		{get("/"), view.Headers{}, []string{"192.0.2.7"}},
		{relayed, view.Headers{}, []string{"10.0.0.1, 10.0.0.2, 192.0.2.7"}},
		{get("/"), view.Headers{ClientPort: true}, []string{"192.0.2.7:4711"}},
		{from("2001:db8::1"), view.Headers{ClientPort: true}, []string{"[2001:db8::1]:4711"}},
		{relayed, view.Headers{ForwardedFor: view.Preserve, ClientPort: true}, []string{"10.0.0.1", "10.0.0.2"}},
		{get("/"), view.Headers{ForwardedFor: view.Preserve}, nil},
		{relayed, view.Headers{ForwardedFor: view.Remove}, nil},
	} {
		out := c.request.Header.Clone()
		routing.SetForwarded(out, c.request, c.headers)
		assert.Equal(t, out["X-Forwarded-For"], c.want)
		assert.Equal(t, append(out["X-Forwarded-Proto"], out["X-Forwarded-Port"]...), []string{"http", "80"})
	}
}

func TestTargetHost(t *testing.T) {
	preserve := view.Headers{PreserveHost: true}
	for _, c := range []struct {
		host    string
		port    int32
		headers view.Headers
		want    string
	}{
		{"Example.com:8080", 80, view.Headers{}, "example.com"},
		{"example.com:443", 443, view.Headers{}, "example.com"},
		{"example.com", 8080, view.Headers{}, "example.com:8080"},
		{"example.com:81", 8080, view.Headers{}, "example.com:81"},
		{"Example.com:8080", 80, preserve, "Example.com:8080"},
	} {
		assert.Equal(t, routing.TargetHost(&routing.Request{Host: c.host, Port: c.port}, c.headers), c.want)
	}
}

func TestTraceID(t *testing.T) {
	for sent, want := range map[string]string{
		"":                         "Root=own",
		"Root=theirs;Sampled=1":    "Self=own;Root=theirs;Sampled=1",
		"Self=earlier;Root=theirs": "Self=own;Root=theirs",
		"CalledFrom=app":           "Root=own;CalledFrom=app",
	} {
		out := http.Header{"X-Amzn-Trace-Id": {sent}}
		routing.SetTraceID(out, get("/"), "own")
		assert.Equal(t, out.Get("X-Amzn-Trace-Id"), want)
		routing.SetTraceID(out, get("/", "Cookie: "+strings.Repeat("a", 7<<10)), "new")
		assert.Equal(t, out.Get("X-Amzn-Trace-Id"), "Root=new")
	}
}

func TestInvalidHeadersAreDroppedOnRequest(t *testing.T) {
	out := http.Header{"X-Fine-1": {"a"}, "X_Underscore": {"b"}}
	routing.DropInvalid(out, view.Headers{})
	assert.Equal(t, len(out), 2)
	routing.DropInvalid(out, view.Headers{DropInvalid: true})
	assert.Equal(t, out, http.Header{"X-Fine-1": {"a"}})
}

func TestTLSHeaders(t *testing.T) {
	named := view.Headers{TLSVersion: "X-Amzn-Tls-Version", TLSCipherSuite: "Cipher"}
	for suite, want := range map[uint16]string{
		tls.TLS_AES_128_GCM_SHA256:                        "TLS_AES_128_GCM_SHA256",
		tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256:       "ECDHE-ECDSA-AES128-GCM-SHA256",
		tls.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA:          "ECDHE-ECDSA-AES256-SHA",
		tls.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256: "ECDHE-ECDSA-CHACHA20-POLY1305",
		tls.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256:         "ECDHE-RSA-AES128-SHA256",
		tls.TLS_RSA_WITH_AES_256_GCM_SHA384:               "AES256-GCM-SHA384",
		tls.TLS_RSA_WITH_3DES_EDE_CBC_SHA:                 "DES-CBC3-SHA",
	} {
		out, state := http.Header{}, &tls.ConnectionState{Version: tls.VersionTLS12, CipherSuite: suite}
		routing.SetTLS(out, state, view.Headers{})
		assert.Equal(t, out, http.Header{})
		routing.SetTLS(out, state, named)
		assert.Equal(t, out, http.Header{"X-Amzn-Tls-Version": {"TLSv1.2"}, "Cipher": {want}})
	}
}
