package dataplane_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// ban is a web ACL that blocks the tests' own address in every state that it is ever in.
type ban struct {
	*stage
	acl   *types.WebACLSummary
	set   *types.IPSetSummary
	moves int
}

func (s *stage) newBan() *ban {
	s.t.Helper()
	lb, b := s.newALB(), &ban{stage: s}
	s.newListener(lb, 80, respond("200", "in"))
	b.acl = s.protect(lb, b.newRule())
	return b
}

// newRule returns a rule that blocks the address by way of a new IP set.
func (b *ban) newRule() types.Rule {
	b.t.Helper()
	b.moves++
	b.set = testkit.OK(b.waf.CreateIPSet(b.ctx, &wafv2.CreateIPSetInput{
		Name: new(fmt.Sprint("banned-", b.moves)), Scope: types.ScopeRegional, IPAddressVersion: "IPV4", Addresses: []string{"127.0.0.1/32"},
	}))(b.t).Summary
	return wafRule("banned", block, types.Statement{IPSetReferenceStatement: &types.IPSetReferenceStatement{ARN: b.set.ARN}})
}

// move points the web ACL at a new IP set, and then empties and deletes the old one.
func (b *ban) move() {
	b.t.Helper()
	old := b.set
	b.acl.LockToken = testkit.OK(b.waf.UpdateWebACL(b.ctx, &wafv2.UpdateWebACLInput{
		Name: b.acl.Name, Id: b.acl.Id, LockToken: b.acl.LockToken, Scope: types.ScopeRegional, VisibilityConfig: sampledAs("guard"),
		DefaultAction: &types.DefaultAction{Allow: &types.AllowAction{}}, Rules: []types.Rule{b.newRule()},
	}))(b.t).NextLockToken
	emptied := testkit.OK(b.waf.UpdateIPSet(b.ctx, &wafv2.UpdateIPSetInput{
		Name: old.Name, Id: old.Id, LockToken: old.LockToken, Scope: types.ScopeRegional, Addresses: []string{},
	}))(b.t)
	testkit.OK(b.waf.DeleteIPSet(b.ctx, &wafv2.DeleteIPSetInput{
		Name: old.Name, Id: old.Id, LockToken: emptied.NextLockToken, Scope: types.ScopeRegional,
	}))(b.t)
}

// hold sends the head of a request, and returns once the web ACL is waiting for its body.
func (w *wire) hold() (finish func() reply) {
	w.s.t.Helper()
	interim := w.request("POST / HTTP/1.1", "Host: web.localhost", "Expect: 100-continue", "Content-Length: 1")
	assert.Equal(w.s.t, interim.StatusCode, http.StatusContinue)
	return func() reply {
		w.write("x")
		return w.reply()
	}
}

func TestARequestSeesTheIPSetsOfItsWebACL(t *testing.T) {
	b := onLoopback(t).newBan()
	finish := b.open().hold()
	b.move()
	assert.Equal(t, finish().summary(), "403 web ACL rule banned")
}

func TestNoRequestSlipsThroughWhileIPSetsChange(t *testing.T) {
	b := onLoopback(t).newBan()
	var clients sync.WaitGroup
	moved := make(chan struct{})
	for range 4 {
		w := b.open()
		clients.Go(func() {
			for done := false; !done; {
				// Holding each request widens the gap in which a change could come between two reads.
				assert.Equal(t, w.hold()().summary(), "403 web ACL rule banned")
				select {
				case <-moved:
					done = true
				default:
				}
			}
		})
	}
	defer clients.Wait()
	defer close(moved)
	for range 40 {
		b.move()
	}
}

func TestARequestSeesOneStateAndTheNextOnItsConnectionAnother(t *testing.T) {
	s := onLoopback(t)
	s.namedBackEnds(ipA)
	lb, group := s.newALB(), s.newGroup("web", "HTTP", ipA)
	s.forwardAll(lb, 80, group)
	s.protect(lb)

	w := s.connect("web.localhost:80")
	finish := w.hold()
	s.deregister(group, ipA)
	assert.Equal(t, finish().summary(), "200 "+ipA)
	assert.Equal(t, w.hold()().StatusCode, http.StatusServiceUnavailable)
}
