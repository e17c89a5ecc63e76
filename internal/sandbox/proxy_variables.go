package sandbox

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/sandbox/proxy"
)

// proxyVariables make the server the proxy for plain HTTP. SDKs put an account or a bucket before the endpoint's host,
// even before an address, and no resolver knows such a name, whereas a request to a proxy needs none.
//
// Only the upper-case variable is set, which curl, wget and git ignore. A proxy of the user's own stays in place.
func (c Client) proxyVariables() []Variable {
	switch endpoint, err := url.Parse(c.Endpoint); {
	case err != nil:
		return nil
	case os.Getenv("http_proxy") != "" || os.Getenv("HTTP_PROXY") != "" && !proxyIsAServer():
		return bypass(endpoint.Hostname())
	case endpoint.Scheme != "http":
		return nil
	default:
		return slices.Concat([]Variable{{"HTTP_PROXY", c.Endpoint}}, bypass("localhost", "127.0.0.1", endpoint.Hostname()), s3Endpoints(endpoint))
	}
}

// bypass adds hosts to those that are exempt from a proxy, which Python's clients would use even for loopback.
func bypass(hosts ...string) []Variable {
	exempt := cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY"))
	if exempt != "*" {
		before := strings.FieldsFunc(exempt, func(r rune) bool { return r == ',' })
		exempt = strings.Join(list.Distinct(append(before, hosts...)), ",")
	}
	return []Variable{{"NO_PROXY", exempt}, {"no_proxy", exempt}}
}

// s3Endpoints are for a server that has a name. To exempt that from a proxy exempts ACCOUNT.NAME and BUCKET.NAME too.
func s3Endpoints(endpoint *url.URL) []Variable {
	if address, err := netip.ParseAddr(endpoint.Hostname()); err == nil && address.Is4() {
		return nil
	}
	const alias = "http://" + proxy.Alias
	s3 := alias
	if endpoint.Hostname() == "localhost" { // under an address, most clients put the bucket in the path, and need no proxy
		s3 = "http://" + net.JoinHostPort("127.0.0.1", cmp.Or(endpoint.Port(), "80"))
	}
	return []Variable{{"AWS_ENDPOINT_URL_S3", s3}, {"AWS_ENDPOINT_URL_S3_CONTROL", alias}}
}

// proxyIsAServer reports whether this process's HTTP_PROXY comes from proxyVariables.
func proxyIsAServer() bool {
	return os.Getenv("HTTP_PROXY") == os.Getenv("AWS_ENDPOINT_URL")
}

// UnsetServerProxy keeps this process from sending what is meant for other hosts to a server, which passes nothing on.
func UnsetServerProxy() {
	if proxyIsAServer() {
		_ = os.Unsetenv("HTTP_PROXY")                                  // it fails only for a name that is none
		if os.Getenv("AWS_ENDPOINT_URL_S3") == "http://"+proxy.Alias { // which only that proxy knows
			_ = os.Unsetenv("AWS_ENDPOINT_URL_S3")
		}
	}
}
