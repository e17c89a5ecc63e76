package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// serveSite starts a server with the load balancer web.localhost.
func serveSite(t *testing.T) {
	t.Helper()
	serve(t, "--memory", "--fixtures", "testdata/site.yaml")
}

func TestExplainFollowsARequestToItsTargets(t *testing.T) {
	serveSite(t)
	fakelb(t, "targets", "health", "10.0.1.6", "unhealthy").prints()
	const want = `Load balancer    web (application) in us-east-1, account 000000000000
Listener         HTTP:80
Web ACL          guard: ALLOW by its default action
Rule 10          skipped: source 127.0.0.1 does not match 192.0.2.0/24
Rule default     matches
Action           forward
  as             shop.test/cart?id=1
Target group     blue, 75% of the traffic
  target         10.0.1.5:8080 is healthy
  target         10.0.1.6:8080 is unhealthy, gets no traffic
Target group     green, 25% of the traffic
  target         none is registered
`
	if got := fakelb(t, "explain", "web.localhost/cart?id=1", "-H", "Host: shop.test").prints(); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	if got := decode[dataplane.Explanation](t, fakelb(t, "explain", "web.localhost", "--json").prints()); got.Action != "forward" {
		t.Errorf("got the action %q", got.Action)
	}
}

func TestExplainTakesTheRequestAsCurlDoes(t *testing.T) {
	serveSite(t)
	const blocked = "Web ACL guard: BLOCK by rule no-spam matched no-spam: BLOCK label awswaf:000000000000:webacl:guard:spam"
	fakelb(t, "explain", "web.localhost", "-d", "spam").prints(blocked, "Action block status 403")
	fakelb(t, "explain", "web.localhost", "-d", "@"+tempFile(t, "body", "spam")).prints(blocked)
	fakelbReading(t, "spam", "explain", "web.localhost", "-d", "@-").prints(blocked)
	fakelb(t, "explain", "web.localhost", "-H", "User-Agent:").prints("BLOCK by rule no-robots")
	fakelb(t, "explain", "web.localhost", "-X", "TRACE").prints("Action refuse status 405")

	office := fakelb(t, "explain", "web.localhost", "--source-ip", "192.0.2.7").prints("Rule 10 matches Action fixed-response status 200")
	assert.Contains(t, office, `"hello\noffice"`)

	fakelb(t, "explain", "other.localhost").fails(exitFailure, `no load balancer is called "other.localhost"`)
	fakelb(t, "explain", "web.localhost", "-d", "@"+t.TempDir()+"/absent").fails(exitFailure, "absent")
}

func TestExplainSendsACertificateWithoutItsKey(t *testing.T) {
	var asked []byte
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked, _ = io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"action": "refuse", "response": {"reason": "revoked"}, "not_evaluated": [{"what": "this", "reason": "that"}]}`)
	}))
	defer server.Close()
	body, key := testkit.Certificate(t, "client.test")
	explain := func(file string) result {
		return fakelb(t, "explain", "https://web.localhost", "--endpoint", server.URL, "--ja3", "3", "--ja4", "4", "--cert", tempFile(t, "client.pem", file))
	}
	explain(key+body).prints("Not evaluated this: that", "status none, since the TLS handshake fails reason revoked")
	assert.Contains(t, string(asked), "BEGIN CERTIFICATE", `"ja3":"3","ja4":"4"`)
	assert.Lacks(t, string(asked), "PRIVATE")
	explain(key).fails(exitFailure, "holds no certificate")
}

func TestTargetsAreMappedAndJudgedByHand(t *testing.T) {
	serve(t, "--memory") // with no target registered, nothing is probed
	fakelb(t, "targets", "map", "i-1=one.invalid:81", "10.0.1.5:80=two.invalid:82").prints()
	fakelb(t, "targets", "health", "i-1", "unhealthy", "--group", "blue", "--reason", "Target.Timeout", "--account", "111122223333").prints()
	fakelb(t, "targets").prints("TARGET ACCOUNT GROUP SETTING 10.0.1.5:80 any any listens at two.invalid:82 " +
		"i-1 any any listens at one.invalid:81 i-1 111122223333 blue is unhealthy Target.Timeout")

	fakelb(t, "targets", "map", "i-2").fails(exitFailure, "is not ID[:PORT]=HOST:PORT")
	fakelb(t, "targets", "health", "i-1", "unhealthy", "--reason", "Tired").fails(exitFailure, "Target.Timeout")
	fakelb(t, "targets", "health", "i-1", "tired").fails(exitUsage, "unhealthy")

	fakelb(t, "targets", "unmap", "i-1", "10.0.1.5:80").prints()
	fakelb(t, "targets", "health", "i-1", "auto", "--group", "blue", "--account", "111122223333").prints()
	if left := fakelb(t, "targets").prints(); strings.Count(left, "\n") != 1 {
		t.Errorf("entries are left:\n%s", left)
	}
}
