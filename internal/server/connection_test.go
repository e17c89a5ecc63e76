package server_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/aws/wire"
	"github.com/fakelb/fakelb/internal/server"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// pipeServer is a server that listens on in-memory connections, so that a synctest bubble's clock governs its timeouts.
type pipeServer struct {
	t        *testing.T
	incoming chan net.Conn
	closed   chan struct{}
	close    sync.Once
	stop     func() error
}

func (p *pipeServer) Accept() (net.Conn, error) {
	select {
	case conn := <-p.incoming:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipeServer) Close() error {
	p.close.Do(func() { close(p.closed) })
	return nil
}

func (p *pipeServer) Addr() net.Addr { return &net.TCPAddr{} }

// overPipes runs a test in a bubble, against a server with these faults.
func overPipes(t *testing.T, test func(*testing.T, *pipeServer), faults ...string) {
	synctest.Test(t, func(t *testing.T) {
		s := testkit.OK(app.New(app.Config{Faults: []app.File{{Data: []byte(script(faults...))}}}))(t)
		p := &pipeServer{t: t, incoming: make(chan net.Conn), closed: make(chan struct{})}
		ctx, cancel := context.WithCancel(t.Context())
		served := make(chan error)
		go func() { served <- s.Serve(ctx, p) }()
		p.stop = sync.OnceValue(func() error { cancel(); return <-served })
		test(t, p)
		if err := p.stop(); err != nil {
			t.Error(err)
		}
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
}

// open connects, and sends request for as long as the server takes it.
func (p *pipeServer) open(request ...io.Reader) net.Conn {
	client, conn := net.Pipe()
	p.incoming <- conn
	p.t.Cleanup(func() { _ = client.Close() })
	go func() { _, _ = io.Copy(client, io.MultiReader(request...)) }()
	return client
}

// head returns the start of a request, such as "POST /", whose body has this length, or chunks if it is negative.
func head(target string, length int, headers ...string) io.Reader {
	framing := fmt.Sprint("Content-Length: ", length)
	if length < 0 {
		framing = "Transfer-Encoding: chunked"
	}
	return strings.NewReader(target + " HTTP/1.1\r\nHost: fakelb\r\n" + strings.Join(append(headers, framing), "\r\n") + "\r\n\r\n")
}

func (p *pipeServer) post(body string, headers ...string) net.Conn {
	return p.open(head("POST /", len(body), headers...), strings.NewReader(body))
}

func (p *pipeServer) answer(conn net.Conn) reply {
	p.t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		p.t.Fatal(err)
	}
	defer response.Body.Close()
	return reply{response.StatusCode, response.Header, string(testkit.OK(io.ReadAll(response.Body))(p.t))}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(b []byte) (int, error) { return f(b) }

// filler is 100 MB that take no memory.
func filler() (io.Reader, int) {
	const size = 100 << 20
	return io.LimitReader(readerFunc(func(b []byte) (int, error) { return len(b), nil }), size), size
}

// pause holds up a request that is sent by way of it.
func pause(d time.Duration) io.Reader {
	return readerFunc(func([]byte) (int, error) { time.Sleep(d); return 0, io.EOF })
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestOutsizedInputIsRefusedInBoundedMemory(t *testing.T) {
	const levels = 100_000
	waf := "X-Amz-Target: " + wafTarget + "CheckCapacity"
	for name, tc := range map[string]struct {
		send   func(*pipeServer) net.Conn
		status int
		want   string
	}{
		"100 MB": {func(p *pipeServer) net.Conn {
			body, size := filler()
			return p.open(head("POST /", size), body)
		}, 400, "<Code>ValidationError</Code><Message>A request"},
		"100 MB in a chunk": {func(p *pipeServer) net.Conn {
			body, size := filler()
			return p.open(head("POST /", -1, waf), strings.NewReader(fmt.Sprintf("%x\r\n", size)), body)
		}, 400, `"ValidationException","message":"A request's body may have at most 4194304 bytes`},
		"100 MB of script": {func(p *pipeServer) net.Conn {
			body, size := filler()
			return p.open(head("PUT /_fakelb/faults", size), body)
		}, 413, "larger than 4194304 bytes"},
		"an import past its limit": {func(p *pipeServer) net.Conn {
			return p.open(head("PUT /_fakelb/state", int(store.MaxImportBytes)+1))
		}, 413, "larger than 8589934592 bytes"},
		"an index of two billion": {func(p *pipeServer) net.Conn {
			return p.post(describeClassics + "&LoadBalancerNames.member.2000000000=web")
		}, 400, "at most 20000"},
		"an index of two billion for EC2": {func(p *pipeServer) net.Conn {
			return p.post("Action=DescribeVpcs&Version=2016-11-15&Filter.2000000000.Name=vpc-id")
		}, 400, "at most 20000"},
		"100,000 levels of statements": {func(p *pipeServer) net.Conn {
			statement := strings.Repeat(`{"NotStatement":{"Statement":`, levels/2) + "{}" + strings.Repeat("}}", levels/2)
			return p.post(`{"Rules":[{"Statement":`+statement+"}]}", waf)
		}, 400, "at most 500"},
		"100,000 levels of lists": {func(p *pipeServer) net.Conn {
			return p.post(`{"Rules":`+strings.Repeat("[", levels), waf)
		}, 400, "at most 500"},
		"100,000 levels of a parameter": {func(p *pipeServer) net.Conn {
			return p.post(describeClassics + "&LoadBalancerNames" + strings.Repeat(".member.1", levels) + "=web")
		}, 400, "MalformedInput"},
		"100,000 levels of script": {func(p *pipeServer) net.Conn {
			return p.open(head("PUT /_fakelb/faults", levels), strings.NewReader(strings.Repeat("[", levels)))
		}, 400, "max depth"},
	} {
		t.Run(name, func(t *testing.T) {
			overPipes(t, func(t *testing.T, p *pipeServer) {
				var r reply
				start := time.Now()
				if allocated := allocatedBy(func() { r = p.answer(tc.send(p)) }); allocated > 8*wire.MaxBodyBytes {
					t.Errorf("the refusal took %d bytes", allocated)
				}
				assert.Equal(t, time.Since(start), 0) // by the bubble's clock: it waited for nothing
				assert.Equal(t, r.status, tc.status)
				assert.Contains(t, r.body, tc.want)
				assert.Equal(t, p.answer(p.post(describeClassics)).status, http.StatusOK)
			})
		})
	}
}

func TestAClientThatNeverFinishesIsLetGo(t *testing.T) {
	for name, tc := range map[string]struct {
		request func() []io.Reader
		after   time.Duration
		want    string
	}{
		"silent": {func() []io.Reader { return nil }, server.RequestTimeout, ""},
		"in headers": {func() []io.Reader {
			return []io.Reader{strings.NewReader("POST / HTTP/1.1\r\nHost: fakelb\r\n")}
		}, server.RequestTimeout, ""},
		"in the body": {func() []io.Reader {
			return []io.Reader{head("POST /", 100), pause(server.RequestTimeout / 2), strings.NewReader("Action=")}
		}, server.RequestTimeout, "did not arrive whole and in time"},
		"in an import": {func() []io.Reader { return []io.Reader{head("PUT /_fakelb/state", 100)} }, admin.TransferTimeout, "400 Bad Request"},
	} {
		t.Run(name, func(t *testing.T) {
			overPipes(t, func(t *testing.T, p *pipeServer) {
				start, conn := time.Now(), p.open(tc.request()...)
				assert.Equal(t, p.answer(p.post(describeClassics)).status, http.StatusOK)
				assert.Contains(t, string(testkit.OK(io.ReadAll(conn))(t)), tc.want)
				assert.Equal(t, time.Since(start).Truncate(time.Second), tc.after)
			})
		})
	}
}

func TestAnImportMayTakeLongerThanACall(t *testing.T) {
	overPipes(t, func(t *testing.T, p *pipeServer) {
		const export = `{"format": "fakelb-state", "version": 1, "clock_offset": "0s", "accounts": {}}`
		conn := p.open(head("PUT /_fakelb/state", len(export)), pause(6*server.RequestTimeout), strings.NewReader(export))
		assert.Contains(t, p.answer(conn).body, "imported")
	})
}

func TestAnImportThatKeepsArrivingHasNoDeadline(t *testing.T) {
	overPipes(t, func(t *testing.T, p *pipeServer) {
		const export, steps = `{"format": "fakelb-state", "version": 1, "clock_offset": "0s", "accounts": {}}`, 6
		space := strings.Repeat(" ", 4<<20)
		request := []io.Reader{head("PUT /_fakelb/state", steps*len(space)+len(export))}
		for range steps {
			request = append(request, pause(admin.TransferTimeout-time.Second), strings.NewReader(space))
		}
		assert.Contains(t, p.answer(p.open(append(request, strings.NewReader(export))...)).body, "imported")
	})
}

func TestTheLongestDelayIsServedInFull(t *testing.T) {
	overPipes(t, func(t *testing.T, p *pipeServer) {
		start := time.Now()
		assert.Equal(t, p.answer(p.post(describeClassics)).status, http.StatusOK)
		if took := time.Since(start); took <= 10*time.Minute || took >= 20*time.Minute {
			t.Errorf("the reply took %v", took)
		}
	}, "{delay: 10m, jitter: 10m}")
}

func TestAShutdownAnswersDelayedCallsAndWaitsForNoOne(t *testing.T) {
	overPipes(t, func(t *testing.T, p *pipeServer) {
		start, delayed := time.Now(), p.post(describeClassics)
		p.open(strings.NewReader("POST / HTTP/1.1\r\n"))
		synctest.Wait()
		stopped := make(chan error)
		go func() { stopped <- p.stop() }()

		assert.Equal(t, p.answer(delayed).status, http.StatusOK)
		if err := <-stopped; err != nil || time.Since(start) >= server.RequestTimeout {
			t.Errorf("stopped after %v with %v", time.Since(start), err)
		}
	}, "{delay: 10m}")
}
