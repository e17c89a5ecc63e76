// Package decision is the one evaluation behind both explanations and real traffic: the load balancer's own limits,
// then the web ACL, then the listener's rules.
package decision

import (
	"net/http"

	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
	"github.com/fakelb/fakelb/internal/service/view"
)

// Maker makes decisions. It holds only caches, and its zero value is ready for concurrent use.
type Maker struct {
	routing.Router
}

// Request is a request in the two forms that rules and web ACLs take.
type Request struct {
	routing.Request
	// Inspected needs only what Request lacks: the order of headers, the body, and facts about the client.
	Inspected waf.Request
}

// Decision is all that is decided before a target is chosen.
type Decision struct {
	routing.Decision
	// Verdict is nil if no web ACL saw the request.
	Verdict *waf.Verdict
}

// Decide changes nothing but rates, and r.Inspected, which it completes.
func (m *Maker) Decide(to *lookup.Destination, r *Request, rates waf.Rates) Decision {
	var d Decision
	if d.Reply = screen(to.Listener, &r.Request); d.Reply != nil {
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
	d.Decision = m.Route(to.Rules(), &r.Request)
	return d
}

func screen(l *view.Listener, r *routing.Request) *routing.Reply {
	switch {
	case l.Protocol.IsTLS() && !r.TLS:
		return routing.Error(http.StatusBadRequest, "the request is not encrypted, and the listener is "+string(l.Protocol))
	case !l.Protocol.IsHTTP():
		return nil
	case l.Balancer.Kind == view.Classic:
		return routing.ScreenClassic(r)
	default:
		return routing.Screen(r)
	}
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
