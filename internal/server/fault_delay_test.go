package server_test

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const longDelay = "{delay: 10m}"

// admin calls a route under /_fakelb that must succeed.
func (p *pipeServer) admin(method, route, body string) string {
	p.t.Helper()
	r := p.answer(p.open(head(method+" /_fakelb/"+route, len(body)), strings.NewReader(body)))
	assert.Equal(p.t, r.status, http.StatusOK)
	return r.body
}

// createHeld returns once the call has got as far as it can.
func (p *pipeServer) createHeld(account string) net.Conn {
	defer synctest.Wait()
	return p.post("Version=2015-12-01&Action=CreateTargetGroup&Name=web&TargetType=lambda",
		"Authorization: AWS4-HMAC-SHA256 Credential="+account+"/20260101/us-east-1/elasticloadbalancing/aws4_request")
}

// wantCall fails the test unless the journal has one call of an account, which created something, in this state.
func (p *pipeServer) wantCall(account string, held bool, took time.Duration) journal.Entry {
	p.t.Helper()
	synctest.Wait()
	calls := decode[admin.CallList](p.t, p.admin(http.MethodGet, "calls?account="+account, "")).Calls
	if len(calls) != 1 {
		p.t.Fatalf("got %d calls", len(calls))
	}
	got := calls[0]
	assert.Equal(p.t, fmt.Sprint(got.Status, len(got.Changes) > 0, got.Held, got.DurationMS),
		fmt.Sprint(http.StatusOK, true, held, float64(took.Milliseconds())))
	return got
}

func TestADelayedCallIsInTheJournalOnceItHasWritten(t *testing.T) {
	overPipes(t, func(t *testing.T, p *pipeServer) {
		conn := p.createHeld(testkit.Account)
		first := p.wantCall(testkit.Account, true, 0)
		p.admin(http.MethodDelete, "state", "") // which leaves faults and the journal alone
		assert.Equal(t, p.answer(conn).status, http.StatusOK)
		assert.Equal(t, p.wantCall(testkit.Account, false, 10*time.Minute).ID, first.ID)
	}, longDelay)
}

func TestDisarmingAFaultReleasesTheRepliesThatItHolds(t *testing.T) {
	overPipes(t, func(t *testing.T, p *pipeServer) {
		const third = "777788889999"
		p.admin(http.MethodPut, "faults?account="+testkit.Account, script(longDelay))
		p.admin(http.MethodPut, "faults?account="+otherAccount, script(longDelay))
		mine, theirs, shared := p.createHeld(testkit.Account), p.createHeld(otherAccount), p.createHeld(third)

		time.Sleep(time.Second)
		p.admin(http.MethodDelete, "faults?account="+testkit.Account, "")
		p.admin(http.MethodPost, "faults?account="+otherAccount, script("{pass: true}"))
		assert.Equal(t, p.answer(mine).status, http.StatusOK)
		p.wantCall(testkit.Account, false, time.Second)
		p.wantCall(otherAccount, true, 0)

		p.admin(http.MethodPut, "faults?account="+otherAccount, script("{pass: true}"))
		assert.Equal(t, p.answer(theirs).status, http.StatusOK)
		p.wantCall(third, true, 0)

		p.admin(http.MethodDelete, "faults", "")
		assert.Equal(t, p.answer(shared).status, http.StatusOK)
		p.wantCall(third, false, time.Second)
	}, longDelay)
}

func TestAClientThatLeavesEndsItsDelay(t *testing.T) {
	overPipes(t, func(t *testing.T, p *pipeServer) {
		conn := p.createHeld(testkit.Account)
		time.Sleep(time.Minute)
		assert.NoError(t, conn.Close())
		p.wantCall(testkit.Account, false, time.Minute)
	}, longDelay)
}
