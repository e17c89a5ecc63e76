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
func SetTraceID(out http.Header, id string) {
	fields := strings.Split(out.Get("X-Amzn-Trace-Id"), ";")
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

// SetTLS tells a target the client's TLS version and cipher suite, if h asks for it.
func SetTLS(out http.Header, state *tls.ConnectionState, h view.Headers) {
	if state != nil && h.TLSVersion != "" {
		out.Set(h.TLSVersion, strings.Replace(tls.VersionName(state.Version), " ", "v", 1))
		out.Set(h.TLSCipherSuite, openSSLName(tls.CipherSuiteName(state.CipherSuite)))
	}
}

// openSSLName translates the standard name of an ECDHE suite. Those of TLS 1.3 are the same in both.
func openSSLName(suite string) string {
	if !strings.Contains(suite, "_WITH_") {
		return suite
	}
	return strings.NewReplacer(
		"TLS_", "", "_WITH_", "-", "AES_", "AES", "_CBC", "", "POLY1305_SHA256", "POLY1305", "_", "-",
	).Replace(suite)
}
