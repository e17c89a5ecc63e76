package server_test

import (
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// logBuffer keeps what a server logs.
type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) asText(_ testing.TB, c *app.Config) {
	c.Logger = slog.New(slog.NewTextHandler(l, nil))
}

func (l *logBuffer) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func (l *logBuffer) lines() []string {
	return strings.Split(strings.TrimSpace(l.String()), "\n")
}

func TestEachCallHasOneLine(t *testing.T) {
	var log logBuffer
	u := newUser(t, log.asText)
	u.must(u.createClassic("web"))
	assert.Equal(t, outcome(u.describeClassics("api")), "LoadBalancerNotFound")
	u.arm("{name: outage, error: {code: InternalFailure}}")
	assert.Equal(t, outcome(u.describeClassics()), "InternalFailure")

	lines := log.lines()
	if len(lines) != 3 {
		t.Fatalf("want three lines:\n%s", &log)
	}
	assert.Contains(t, lines[0], "level=INFO msg=call operation=elb.CreateLoadBalancer account=111122223333 region=us-east-1 status=200 took=")
	assert.Contains(t, lines[1], "level=INFO", "status=400", "code=LoadBalancerNotFound", "rule=elb.load-balancer.not-found")
	assert.Contains(t, lines[2], "level=INFO", "status=500", "fault=outage")
	assert.Lacks(t, log.String(), "hint=")
}

func TestAClientsTextCannotForgeOrFloodALine(t *testing.T) {
	var log logBuffer
	u := newUser(t, log.asText)
	const forgery = "x\nlevel=ERROR msg=forged \x1b[2J"
	u.send(http.MethodPost, "/", "Version=2012-06-01&Action="+url.QueryEscape(forgery))
	u.send(http.MethodPost, "/", describeClassics+"&LoadBalancerNames.member.1="+url.QueryEscape(forgery))
	u.send(http.MethodPost, "/", "Version=2012-06-01&Action="+strings.Repeat("long", 100_000))
	u.send(http.MethodPost, "/", describeClassics+"&LoadBalancerNames.member.1="+strings.Repeat("long", 100_000))

	assert.Equal(t, len(log.lines()), 4)
	assert.Lacks(t, log.String(), "\x1b", strings.Repeat("long", 1000))
}
