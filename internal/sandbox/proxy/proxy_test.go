package proxy_test

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sts"
	"go.uber.org/goleak"

	"github.com/fakelb/fakelb/internal/sandbox/proxy"
	"github.com/fakelb/fakelb/internal/testkit"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m)
}

// echo answers with its name and with what it was asked for.
func echo(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, name, r.RequestURI, r.Header.Get("X-Forwarded-Host"), r.Header.Get("Proxy-Authorization"))
	}
}

func listen(t *testing.T, handler http.Handler) *url.URL {
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	return testkit.OK(url.Parse(s.URL))(t)
}

// nextProxy stands for the user's proxy, or for the traffic port. Each of its tunnels leads to behind.
func nextProxy(t *testing.T, name string, behind net.Addr) *url.URL {
	return listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			echo(name)(w, r)
			return
		}
		if r.Header.Get("Proxy-Authorization") != "Basic YWRhOnB3" {
			http.Error(w, "", http.StatusProxyAuthRequired)
			return
		}
		far := testkit.OK(new(net.Dialer).DialContext(r.Context(), "tcp", behind.String()))(t)
		near, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near); far.Close() }()
		_, _ = io.Copy(near, far)
		near.Close()
	}))
}

// start returns a proxy, and a client of it that also trusts these certificates.
func start(t *testing.T, cfg proxy.Config, trusted ...*x509.Certificate) (*proxy.Proxy, *http.Client) {
	if cfg.Onward == nil {
		cfg.Onward = func(u *url.URL) (*url.URL, error) { return nil, fmt.Errorf("%s would be reached", u.Host) }
	}
	p := testkit.OK(proxy.Start(cfg))(t)
	t.Cleanup(func() { _ = p.Close() })
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(p.Certificate())
	for _, certificate := range trusted {
		roots.AddCert(certificate)
	}
	return p, &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(p.URL), TLSClientConfig: &tls.Config{RootCAs: roots}}}
}

func wantReply(t *testing.T, client *http.Client, address, want string) {
	t.Helper()
	var got string
	reply, err := client.Do(testkit.OK(http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil))(t))
	if err != nil {
		got = err.Error()
	} else {
		defer reply.Body.Close()
		got = strings.Join(strings.Fields(string(testkit.OK(io.ReadAll(reply.Body))(t))), " ")
	}
	if !strings.HasSuffix(got, want) {
		t.Errorf("%s: got %q, want %q", address, got, want)
	}
}

func TestAnSDKWithoutAnEndpointReachesFakelb(t *testing.T) {
	server := testkit.New(t)
	_, client := start(t, proxy.Config{Endpoint: testkit.OK(url.Parse(server.URL))(t)})
	for _, region := range []string{"us-east-1", "cn-north-1", "us-gov-west-1", "us-iso-east-1", "us-isob-east-1", "eusc-de-east-1"} {
		config := server.ConfigFor(testkit.Account, region)
		config.BaseEndpoint, config.HTTPClient = nil, client
		if got := testkit.OK(sts.NewFromConfig(config).GetCallerIdentity(t.Context(), nil))(t); *got.Account != testkit.Account {
			t.Errorf("%s: got %s", region, *got.Arn)
		}
	}
}

func TestEachHostGoesItsWay(t *testing.T) {
	site := httptest.NewTLSServer(echo("site")) // whose certificate is also for example.com
	t.Cleanup(site.Close)
	endpoint, plain := listen(t, echo("fakelb")), listen(t, echo("plain"))
	users, traffic := nextProxy(t, "user's proxy", site.Listener.Addr()), nextProxy(t, "traffic", nil)
	users.User = url.UserPassword("ada", "pw")
	t.Setenv("HTTP_PROXY", users.String())
	t.Setenv("HTTPS_PROXY", users.String())
	t.Setenv("http_proxy", users.String())
	t.Setenv("https_proxy", users.String())
	t.Setenv("NO_PROXY", ".amazonaws.com.cn")
	t.Setenv("no_proxy", ".amazonaws.com.cn")

	_, client := start(t, proxy.Config{Endpoint: endpoint, Traffic: traffic, Onward: proxy.UsersProxy()}, site.Certificate())
	for address, want := range map[string]string{
		"https://logs.s3.amazonaws.com/a//b%2Fc?uploads&x=1;y": "fakelb /a//b%2Fc?uploads&x=1;y logs.s3.amazonaws.com",
		"http://EC2.us-east-1.amazonaws.com./":                 "fakelb / EC2.us-east-1.amazonaws.com.",
		"https://ec2.us-east-1.api.aws/":                       "fakelb / ec2.us-east-1.api.aws",
		"http://000000000000." + endpoint.Host + "/tags":       "fakelb /tags 000000000000." + endpoint.Host,
		"http://" + proxy.Alias + "/":                          "fakelb / " + proxy.Alias,
		"http://web-1.us-east-1.elb.amazonaws.com/":            "traffic http://web-1.us-east-1.elb.amazonaws.com/",

		"https://example.com/registry":           "site /registry",
		"http://example.com/registry":            "user's proxy http://example.com/registry Basic YWRhOnB3",
		"http://amazonaws.com.example.com/":      "user's proxy http://amazonaws.com.example.com/ Basic YWRhOnB3",
		"http://notamazonaws.com/":               "user's proxy http://notamazonaws.com/ Basic YWRhOnB3",
		"http://checkip.amazonaws.com/":          "user's proxy http://checkip.amazonaws.com/ Basic YWRhOnB3",
		site.URL + "/direct":                     "site /direct",
		plain.String() + "/direct?unparsed=%zz;": "plain /direct?unparsed=%zz;",
	} {
		wantReply(t, client, address, want)
	}
}

func TestALoadBalancersNameNeverLeadsOutside(t *testing.T) {
	_, client := start(t, proxy.Config{Endpoint: listen(t, echo("fakelb"))})
	wantReply(t, client, "http://web-1.us-east-1.elb.amazonaws.com/", "unless exec has --traffic")
	wantReply(t, client, "https://db-1.elb.us-east-1.amazonaws.com/", "Bad Gateway")
}

func TestAConnectionThatFakelbDropsIsDroppedForTheClient(t *testing.T) {
	dropping := listen(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	_, client := start(t, proxy.Config{Endpoint: dropping})
	wantReply(t, client, "https://ec2.us-east-1.amazonaws.com/", "EOF")
}

func TestTheProxyServesNoOneElseAndEndsWithTheCommand(t *testing.T) {
	endpoint := listen(t, echo("fakelb"))
	p, client := start(t, proxy.Config{Endpoint: endpoint})
	for _, user := range []*url.Userinfo{nil, url.UserPassword("fakelb", "guess")} {
		stranger := &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: p.URL.Host, User: user})}}
		wantReply(t, stranger, endpoint.String(), "serves only the command that fakelb exec runs.")
		wantReply(t, stranger, "https://ec2.us-east-1.amazonaws.com/", "Proxy Authentication Required")
	}

	wantReply(t, client, "https://ec2.us-east-1.amazonaws.com/", "fakelb / ec2.us-east-1.amazonaws.com")
	if err := p.Close(); err != nil {
		t.Fatal(err)
	}
	if conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", p.URL.Host); err == nil {
		conn.Close()
		t.Error("the proxy still listens")
	}
}
