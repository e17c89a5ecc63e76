package dataplane_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// numberedConnections starts a back end that answers each request with the number of its connection, and hangs up
// on a request for /hang-up. It returns the count of those.
func (s *stage) numberedConnections(target string) *atomic.Int32 {
	var connections, hangUps atomic.Int32
	s.streamBackEnd(target, func(c net.Conn) {
		number, requests := int32(0), bufio.NewReader(c)
		for r, err := http.ReadRequest(requests); err == nil; r, err = http.ReadRequest(requests) {
			if r.URL.Path == "/hang-up" {
				hangUps.Add(1)
				return
			}
			if number == 0 && !strings.HasPrefix(r.UserAgent(), "ELB-HealthChecker") {
				number = connections.Add(1)
			}
			fmt.Fprintf(c, "HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\n%d", number)
		}
	})
	return &hangUps
}

func TestAConnectionToATargetIsKeptUntilTheIdleTimeout(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stage) {
		s.numberedConnections(ipA)
		s.newSite(ipA)
		assert.Equal(t, s.tally(3, site), map[string]int{"1": 3})
		time.Sleep(59 * time.Second)
		assert.Equal(t, s.get(site).body, "1")
		time.Sleep(61 * time.Second)
		assert.Equal(t, s.get(site).body, "2")

		assert.Equal(t, s.get(site, "Content_length: 0").body, "2") // which is ambiguous, and so ends the connection
		assert.Equal(t, s.get(site).body, "3")
	})
}

func TestARequestIsNeverSentTwice(t *testing.T) {
	s := onLoopback(t)
	hangUps := s.numberedConnections(ipA)
	s.newSite(ipA)
	assert.Equal(t, []int{s.get(site).StatusCode, s.get(site + "/hang-up").StatusCode, s.get(site).StatusCode}, []int{200, 502, 200})
	assert.Equal(t, hangUps.Load(), 1)
}

func TestAConnectionThatItsTargetClosedIsNotUsed(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stage) {
		s.streamBackEnd(ipA, func(c net.Conn) {
			if _, err := http.ReadRequest(bufio.NewReader(c)); err == nil {
				fmt.Fprint(c, "HTTP/1.1 200 Fine\r\nContent-Length: 0\r\n\r\n")
				time.Sleep(time.Second)
			}
		})
		s.newSite(ipA)
		for range 2 {
			assert.Equal(t, s.get(site).Status, "200 Fine")
			time.Sleep(2 * time.Second)
		}
	})
}

func TestClientsSideBySideShareConnectionsAndGetTheirOwnReplies(t *testing.T) {
	s := onLoopback(t)
	s.backEnd(ipA, returnBody)
	s.newSite(ipA)
	const clients = 8
	var all sync.WaitGroup
	for client := range clients {
		transport := s.proxied()
		all.Go(func() {
			for i := range 25 {
				body := fmt.Sprint(client, "/", i)
				assert.Equal(t, s.send(transport, http.MethodPost, site, body).summary(), "200 "+body)
			}
		})
	}
	all.Wait()
	if dials := len(s.dials()); dials > 3*clients {
		t.Errorf("%d connections for %d clients", dials, clients)
	}
}

func TestATargetCanReplyWhileItsClientIsStillSending(t *testing.T) {
	s := onLoopback(t)
	s.backEnd(ipA, func(w http.ResponseWriter, r *http.Request) {
		controller := http.NewResponseController(w)
		_ = controller.EnableFullDuplex()
		_ = controller.Flush()
		returnBody(w, r)
	})
	s.newSite(ipA)
	w := s.open()
	w.write("POST / HTTP/1.1\r\nHost: web.localhost\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nearly\r\n")
	_, _ = w.reader.Peek(1)
	w.write("4\r\nlate\r\n0\r\n\r\n")
	assert.Equal(t, w.reply().summary(), "200 earlylate")
}

func TestAConnectionOutlastsABodyThatNoTargetWaitedFor(t *testing.T) {
	s := onLoopback(t)
	s.newSite(ipA)
	const head = "POST / HTTP/1.1\r\nHost: web.localhost\r\nContent-Length: 4\r\n\r\n"
	w := s.open()
	w.write(head + "body")
	assert.Equal(t, w.reply().StatusCode, 502)

	s.streamBackEnd(ipA, rawMirror)
	for range 2 {
		w.write(head + "bo")
		assert.Equal(t, w.reply().StatusCode, 200)
		w.write("dy")
	}
}
