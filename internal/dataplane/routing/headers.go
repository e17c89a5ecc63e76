package routing

import (
	"cmp"
	"crypto/tls"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/service/view"
)

// SetForwarded sets the X-Forwarded headers of a request on its way to a target.
func SetForwarded(out http.Header, r *Request, h view.Headers) {
	out.Set("X-Forwarded-Proto", r.scheme())
	out.Set("X-Forwarded-Port", r.port())
	switch h.ForwardedFor {
	case view.Preserve:
	case view.Remove:
		out.Del("X-Forwarded-For")
	default:
		client := r.Client.Addr().String()
		if h.ClientPort {
			client = r.Client.String()
		}
		if earlier := forwardedFor(r.Header); earlier != "" {
			client = earlier + ", " + client
		}
		out.Set("X-Forwarded-For", client)
	}
}

func forwardedFor(h http.Header) string {
	return strings.Join(h["X-Forwarded-For"], ", ")
}

// TargetHost returns the Host header that a listener sends on.
func TargetHost(r *Request, h view.Headers) string {
	if h.PreserveHost {
		return r.Host
	}
	name, port := splitHost(strings.ToLower(r.Host))
	if r.Port == 80 || r.Port == 443 {
		return name
	}
	return name + cmp.Or(port, ":"+r.port())
}

// SetTraceID makes id the root of a new trace, or the load balancer's own hop in the client's.
func SetTraceID(out http.Header, r *Request, id string) {
	const maxHeadersToContinue = 7 << 10
	sent := out.Get("X-Amzn-Trace-Id")
	if _, total := r.headerSizes(); sent == "" || total > maxHeadersToContinue {
		out.Set("X-Amzn-Trace-Id", "Root="+id)
		return
	}
	fields := strings.Split(sent, ";")
	fields = slices.DeleteFunc(fields, func(field string) bool { return field == "" || strings.HasPrefix(field, "Self=") })
	own := "Root=" + id
	if slices.ContainsFunc(fields, func(field string) bool { return strings.HasPrefix(field, "Root=") }) {
		own = "Self=" + id
	}
	out.Set("X-Amzn-Trace-Id", strings.Join(slices.Insert(fields, 0, own), ";"))
}

// DropInvalid removes the headers whose names have other than letters, digits and hyphens, if h asks for it.
func DropInvalid(out http.Header, h view.Headers) {
	if h.DropInvalid {
		maps.DeleteFunc(out, func(name string, _ []string) bool {
			return strings.ContainsFunc(name, func(c rune) bool { return !isAlphanumeric(c) && c != '-' })
		})
	}
}

// SetTLS tells a target as much of the client's handshake as h asks for.
func SetTLS(out http.Header, state *tls.ConnectionState, h view.Headers) {
	if h.TLSVersion != "" {
		out.Set(h.TLSVersion, strings.TrimSuffix(strings.Replace(tls.VersionName(state.Version), " ", "v", 1), ".0"))
		out.Set(h.TLSCipherSuite, OpenSSLName(state.CipherSuite))
	}
	if h.TLSKeyExchange && state.CurveID != 0 {
		out.Set("X-Amzn-Tls-Kx", groupName(state.CurveID))
	}
}

// OpenSSLName returns the name that security policies have for a cipher suite. Those of TLS 1.3 keep their standard ones.
func OpenSSLName(suite uint16) string {
	exchange, cipher, isOld := strings.Cut(strings.TrimPrefix(tls.CipherSuiteName(suite), "TLS_"), "_WITH_")
	if !isOld {
		return tls.CipherSuiteName(suite)
	}
	for _, pair := range [...][2]string{
		{"3DES_EDE_CBC", "DES_CBC3"}, {"AES_", "AES"}, {"_CBC_", "_"}, {"RC4_128", "RC4"}, {"POLY1305_SHA256", "POLY1305"},
	} {
		cipher = strings.Replace(cipher, pair[0], pair[1], 1)
	}
	return strings.ReplaceAll(strings.TrimPrefix(exchange+"_"+cipher, "RSA_"), "_", "-")
}

// groupName returns the name in IANA's registry of supported groups.
func groupName(group tls.CurveID) string {
	if bits, ok := strings.CutPrefix(group.String(), "CurveP"); ok {
		return "secp" + bits + "r1"
	}
	if group == tls.X25519 {
		return "x25519"
	}
	return group.String()
}
