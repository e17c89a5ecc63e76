package routing

import (
	"cmp"
	"crypto/tls"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// SetForwarded sets the X-Forwarded headers of a request on its way to a target. A Classic Load Balancer has no attributes.
func SetForwarded(out http.Header, r *Request, attributes Attributes) {
	out.Set("X-Forwarded-Proto", r.scheme())
	out.Set("X-Forwarded-Port", r.port())
	switch attributes["routing.http.xff_header_processing.mode"] {
	case "preserve":
	case "remove":
		out.Del("X-Forwarded-For")
	default:
		client := r.Client.Addr().String()
		if attributes.On("routing.http.xff_client_port.enabled") {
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

// TargetHost returns the Host header that an Application Load Balancer sends on.
func TargetHost(r *Request, attributes Attributes) string {
	if attributes.On("routing.http.preserve_host_header.enabled") {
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

// DropInvalid removes the headers whose names have other than letters, digits and hyphens, if the attributes ask for it.
func DropInvalid(out http.Header, attributes Attributes) {
	if attributes.On("routing.http.drop_invalid_header_fields.enabled") {
		maps.DeleteFunc(out, func(name string, _ []string) bool {
			return strings.ContainsFunc(name, func(c rune) bool { return !isAlphanumeric(c) && c != '-' })
		})
	}
}

// SetTLS tells a target the client's TLS version and cipher suite, if the attributes ask for it.
func SetTLS(out http.Header, state *tls.ConnectionState, attributes Attributes) {
	if state == nil || !attributes.On("routing.http.x_amzn_tls_version_and_cipher_suite.enabled") {
		return
	}
	set := func(attribute, name, value string) {
		out.Set(cmp.Or(attributes["routing.http.request."+attribute+".header_name"], name), value)
	}
	set("x_amzn_tls_version", "X-Amzn-Tls-Version", strings.Replace(tls.VersionName(state.Version), " ", "v", 1))
	set("x_amzn_tls_cipher_suite", "X-Amzn-Tls-Cipher-Suite", openSSLName(tls.CipherSuiteName(state.CipherSuite)))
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

// SetResponseHeaders sets the headers that a listener's attributes add to every reply.
func SetResponseHeaders(out http.Header, attributes Attributes) {
	for key, value := range attributes {
		if name, ok := strings.CutPrefix(key, "routing.http.response."); ok && value != "" {
			if name, ok := strings.CutSuffix(name, ".header_value"); ok {
				out.Set(strings.ReplaceAll(name, "_", "-"), value)
			}
		}
	}
}
