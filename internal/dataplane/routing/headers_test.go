package routing_test

import (
	"crypto/tls"
	"net/http"
	"testing"

	"github.com/fakelb/fakelb/internal/dataplane/routing"
)

func TestForwardedHeaders(t *testing.T) {
	const mode, clientPort = "routing.http.xff_header_processing.mode", "routing.http.xff_client_port.enabled"
	relayed := get("/", "X-Forwarded-For: 10.0.0.1", "X-Forwarded-For: 10.0.0.2", "X-Forwarded-Proto: https", "X-Forwarded-Port: 1")
	for _, c := range []struct {
		request    *routing.Request
		attributes routing.Attributes
		want       []string
	}{
		{get("/"), nil, []string{"192.0.2.7"}},
		{relayed, nil, []string{"10.0.0.1, 10.0.0.2, 192.0.2.7"}},
		{get("/"), routing.Attributes{clientPort: "true"}, []string{"192.0.2.7:4711"}},
		{from("2001:db8::1"), routing.Attributes{clientPort: "true"}, []string{"[2001:db8::1]:4711"}},
		{relayed, routing.Attributes{mode: "preserve", clientPort: "true"}, []string{"10.0.0.1", "10.0.0.2"}},
		{get("/"), routing.Attributes{mode: "preserve"}, nil},
		{relayed, routing.Attributes{mode: "remove"}, nil},
	} {
		out := c.request.Header.Clone()
		routing.SetForwarded(out, c.request, c.attributes)
		equal(t, out["X-Forwarded-For"], c.want)
		equal(t, append(out["X-Forwarded-Proto"], out["X-Forwarded-Port"]...), []string{"http", "80"})
	}
}

func TestTargetHost(t *testing.T) {
	preserve := routing.Attributes{"routing.http.preserve_host_header.enabled": "true"}
	for _, c := range []struct {
		host       string
		port       int32
		attributes routing.Attributes
		want       string
	}{
		{"Example.com:8080", 80, nil, "example.com"},
		{"example.com:443", 443, nil, "example.com"},
		{"example.com", 8080, nil, "example.com:8080"},
		{"example.com:81", 8080, nil, "example.com:81"},
		{"Example.com:8080", 80, preserve, "Example.com:8080"},
	} {
		equal(t, routing.TargetHost(&routing.Request{Host: c.host, Port: c.port}, c.attributes), c.want)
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
		routing.SetTraceID(out, "own")
		equal(t, out.Get("X-Amzn-Trace-Id"), want)
	}
}

func TestInvalidHeadersAreDroppedOnRequest(t *testing.T) {
	out := http.Header{"X-Fine-1": {"a"}, "X_Underscore": {"b"}}
	routing.DropInvalid(out, nil)
	equal(t, len(out), 2)
	routing.DropInvalid(out, routing.Attributes{"routing.http.drop_invalid_header_fields.enabled": "true"})
	equal(t, out, http.Header{"X-Fine-1": {"a"}})
}

func TestTLSHeaders(t *testing.T) {
	attributes := routing.Attributes{
		"routing.http.x_amzn_tls_version_and_cipher_suite.enabled": "true",
		"routing.http.request.x_amzn_tls_cipher_suite.header_name": "Cipher",
	}
	for suite, want := range map[uint16]string{
		tls.TLS_AES_128_GCM_SHA256:                        "TLS_AES_128_GCM_SHA256",
		tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256:       "ECDHE-ECDSA-AES128-GCM-SHA256",
		tls.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA:          "ECDHE-ECDSA-AES256-SHA",
		tls.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256: "ECDHE-ECDSA-CHACHA20-POLY1305",
	} {
		out, state := http.Header{}, &tls.ConnectionState{Version: tls.VersionTLS12, CipherSuite: suite}
		routing.SetTLS(out, state, nil)
		equal(t, out, http.Header{})
		routing.SetTLS(out, state, attributes)
		equal(t, out, http.Header{"X-Amzn-Tls-Version": {"TLSv1.2"}, "Cipher": {want}})
	}
}

func TestResponseHeaders(t *testing.T) {
	out := http.Header{"X-Frame-Options": {"SAMEORIGIN"}}
	routing.SetResponseHeaders(out, routing.Attributes{
		"routing.http.response.x_frame_options.header_value":         "DENY",
		"routing.http.response.content_security_policy.header_value": "",
		"routing.http.response.server.enabled":                       "true",
	})
	equal(t, out, http.Header{"X-Frame-Options": {"DENY"}})
}
