package dataplane_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/dataplane/proxy"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// reply is a response that has been read.
type reply struct {
	*http.Response
	body string
}

// summary is the status, with the reason for an error of the load balancer's, or else the body.
func (r reply) summary() string {
	if reason := r.Header.Get(proxy.ReasonHeader); reason != "" {
		return fmt.Sprint(r.StatusCode, " ", reason)
	}
	return strings.TrimSpace(fmt.Sprint(r.StatusCode, " ", r.body))
}

// doubts returns what the reply names as not evaluated.
func (r reply) doubts() string {
	return r.Header.Get(proxy.NotEvaluatedHeader)
}

// cookies returns a Cookie header of all that the reply sets.
func (r reply) cookies() string {
	var pairs []string
	for _, c := range r.Cookies() {
		pairs = append(pairs, c.Name+"="+c.Value)
	}
	return "Cookie: " + strings.Join(pairs, "; ")
}

// direct returns a transport for which every name resolves to the traffic port.
func (s *stage) direct() *http.Transport {
	transport := &http.Transport{
		DialContext:     func(ctx context.Context, _, _ string) (net.Conn, error) { return s.network.dial(ctx, s.port) },
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, ForceAttemptHTTP2: true, DisableCompression: true,
	}
	s.t.Cleanup(transport.CloseIdleConnections)
	return transport
}

// proxied returns a transport that takes the traffic port for a proxy.
func (s *stage) proxied() *http.Transport {
	transport := s.direct()
	transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: s.port})
	return transport
}

// get sends a request by way of the proxy. Headers are as in "Name: value".
func (s *stage) get(url string, headers ...string) reply {
	s.t.Helper()
	return s.send(s.proxied(), http.MethodGet, url, "", headers...)
}

func (s *stage) send(transport *http.Transport, method, url, body string, headers ...string) reply {
	s.t.Helper()
	r := testkit.OK(http.NewRequestWithContext(s.ctx, method, url, strings.NewReader(body)))(s.t)
	for _, line := range headers {
		name, value, _ := strings.Cut(line, ": ")
		r.Header.Add(name, value)
	}
	r.Host = r.Header.Get("Host")
	response, err := transport.RoundTrip(r)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	return reply{response, string(testkit.OK(io.ReadAll(response.Body))(s.t))}
}

// tally counts the bodies of n replies.
func (s *stage) tally(n int, url string, headers ...string) map[string]int {
	s.t.Helper()
	counts := map[string]int{}
	for range n {
		counts[s.get(url, headers...).body]++
	}
	return counts
}

// wire is a connection on which a test writes bytes itself.
type wire struct {
	net.Conn
	s      *stage
	reader *bufio.Reader
}

func (s *stage) newWire(c net.Conn) *wire {
	s.t.Cleanup(func() { c.Close() })
	_ = c.SetDeadline(time.Now().Add(8 * time.Minute)) // beyond every idle timeout
	return &wire{c, s, bufio.NewReader(c)}
}

func (s *stage) open() *wire {
	s.t.Helper()
	return s.newWire(testkit.OK(s.network.dial(s.ctx, s.port))(s.t))
}

// connect opens a tunnel to a listener.
func (s *stage) connect(authority string) *wire {
	s.t.Helper()
	w := s.open()
	w.write("CONNECT " + authority + " HTTP/1.1\r\nHost: " + authority + "\r\n\r\n")
	assert.Equal(s.t, w.line()+w.line(), "HTTP/1.1 200 Connection established")
	return w
}

func (w *wire) secure(serverName string, protocols ...string) *wire {
	return w.s.newWire(tls.Client(w.Conn, &tls.Config{InsecureSkipVerify: true, ServerName: serverName, NextProtos: protocols}))
}

func (w *wire) write(text string) {
	w.s.t.Helper()
	testkit.OK(io.WriteString(w, text))(w.s.t)
}

// line returns the next line, or "closed".
func (w *wire) line() string {
	line, err := w.reader.ReadString('\n')
	if err != nil {
		return "closed"
	}
	return strings.TrimSpace(line)
}

// say writes a line and returns the answer.
func (w *wire) say(line string) string {
	_, _ = io.WriteString(w, line+"\n") // a closed connection shows in the answer
	return w.line()
}

// request writes the lines of a request's head, and reads the reply.
func (w *wire) request(lines ...string) reply {
	w.s.t.Helper()
	_, _ = io.WriteString(w, strings.Join(lines, "\r\n")+"\r\n\r\n") // a refusal may come before all is written
	return w.reply()
}

func (w *wire) reply() reply {
	w.s.t.Helper()
	response, err := http.ReadResponse(w.reader, nil)
	if err != nil {
		w.s.t.Fatal(err)
	}
	defer response.Body.Close()
	return reply{response, string(testkit.OK(io.ReadAll(response.Body))(w.s.t))}
}

// mirror is a back end that answers with the request as it got it.
func mirror(w http.ResponseWriter, r *http.Request) {
	dump, _ := httputil.DumpRequest(r, true)
	_, _ = w.Write(dump)
}

// mirrored returns the request that mirror got.
func (s *stage) mirrored(r reply) *http.Request {
	s.t.Helper()
	request, err := http.ReadRequest(bufio.NewReader(strings.NewReader(r.body)))
	if err != nil {
		s.t.Fatalf("%s: %v", r.summary(), err)
	}
	return request
}

// echo is a back end that repeats each line after a prefix.
func echo(prefix string) func(net.Conn) {
	return func(c net.Conn) {
		for lines := bufio.NewScanner(c); lines.Scan(); {
			fmt.Fprintln(c, prefix+lines.Text())
		}
	}
}

// rawMirror is a back end that answers with the head of each request exactly as it came, and reads no body.
func rawMirror(c net.Conn) {
	var head []byte
	for lines := bufio.NewScanner(c); lines.Scan(); {
		if head = fmt.Appendln(head, lines.Text()); lines.Text() == "" {
			fmt.Fprintf(c, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s", len(head), head)
			_, _ = io.Copy(io.Discard, c)
		}
	}
}
