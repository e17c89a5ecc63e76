// Package decision is the one evaluation behind both explanations and real traffic: the load balancer's own limits,
// then the web ACL, then the listener's rules.
package decision

import (
	"context"
	"net/http"

	"github.com/fakelb/fakelb/internal/dataplane/http1"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/dataplane/token"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
)

// Maker makes decisions. It holds only caches, and is safe for concurrent use.
type Maker struct {
	Keyring token.Keyring
	routing.Router
}

// Request is a request in the forms that the load balancer, its rules and its web ACL take.
type Request struct {
	routing.Request
	// Head is nil unless the request came over HTTP/1.
	Head *http1.Head
	// Inspected needs only what Request lacks: the order of headers, the body, and facts about the client.
	Inspected waf.Request
}

// Decision is all that is decided before a target is chosen.
type Decision struct {
	routing.Decision
	// Verdict is nil if no web ACL saw the request.
	Verdict *waf.Verdict
	// Closes ends the connections to the client and to the target with this request.
	Closes bool
}

// Decide changes nothing but rates, and r, which it completes. Only the fetching of a token's keys uses ctx.
func (m *Maker) Decide(ctx context.Context, to *lookup.Destination, r *Request, rates waf.Rates) (d Decision) {
	checkSecurityGroups(&d, to, r.Client.Addr())
	if d.Reply = screen(&d, to.Listener, r); d.Reply != nil {
		return d
	}
	if to.WebACL != nil {
		seen := &r.Inspected
		seen.Method, seen.Path, seen.Query = r.Method, r.Path, r.Query
		seen.Client, seen.TLS, seen.Time = r.Client.Addr(), r.TLS, to.Snapshot.Now
		d.Verdict = new(waf.Evaluate(to.WebACL, to.Snapshot.WAF, seen, rates))
		if d.Verdict.Response != nil {
			d.Reply = blocked(d.Verdict)
			return d
		}
	}
	r.Tokens = token.Validator{Ctx: ctx, Keyring: &m.Keyring, Account: to.Balancer.Account, Now: to.Snapshot.Now}
	earlier := d.Doubts
	d.Decision = m.Route(to.Rules(), &r.Request)
	d.Doubts = append(earlier, d.Doubts...)
	if d.Forward != nil && d.Forward.Sticky > 0 && !to.Protocol.IsHTTP() {
		d.Doubts.Add("group-stickiness", "fakelb sends each connection by the weights")
	}
	return d
}

func blocked(v *waf.Verdict) *routing.Reply {
	reply := &routing.Reply{Status: v.Response.Status, Header: http.Header{}, Body: v.Response.Body, Reason: "the web ACL's default action"}
	if v.TerminatingRule != nil {
		reply.Reason = "web ACL rule " + v.TerminatingRule.String()
	}
	for _, h := range v.Response.Headers {
		reply.Header.Add(h.Name, h.Value)
	}
	return reply
}
