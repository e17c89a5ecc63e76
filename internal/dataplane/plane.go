// Package dataplane is the data plane. It explains what a load balancer would do with a request, and does it.
//
// It reads the configuration only through the services' Describe operations. They know it only as a health.Source
// and as the record of what web ACLs have seen.
package dataplane

import (
	"log/slog"
	"net"
	"net/http"

	"github.com/fakelb/fakelb/internal/dataplane/probe"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/dataplane/topology"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
)

// Plane holds what explanations and real traffic share.
type Plane struct {
	Config   *topology.Reader
	Targets  *targets.Table
	Recorder *waf.Recorder
	Log      *slog.Logger

	router   routing.Router
	firewall waf.Evaluator
	spreader spreader

	prober   *probe.Prober
	listener net.Listener
	port     *Port // nil unless there is a listener
}

// Reset forgets the traffic and the hand-set health of one account, or of all if account is empty.
// The mappings stay, since they describe the user's machine rather than the account.
func (p *Plane) Reset(account string) {
	p.Targets.ClearHealth(account)
	p.Recorder.Reset(account)
	p.spreader.reset(account)
	p.prober.Reset(account)
}

// request is a request in the two forms that rules and web ACLs take.
type request struct {
	routing.Request
	// inspected needs only what Request lacks: the order of headers, the body, and facts about the client.
	inspected waf.Request
}

// decision is all that is decided before a target is chosen.
type decision struct {
	routing.Decision
	// verdict is nil if no web ACL saw the request.
	verdict *waf.Verdict
}

// decide is the one evaluation behind both explanations and real traffic, which differ only in whether rates count.
func (p *Plane) decide(l *topology.Listener, r *request, rates waf.Rates) decision {
	var d decision
	if d.Reply = screen(l, &r.Request); d.Reply != nil {
		return d
	}
	if l.WebACL != nil {
		seen := &r.inspected
		seen.Method, seen.Path, seen.Query = r.Method, r.Path, r.Query
		seen.Client, seen.TLS, seen.Time = r.Client.Addr(), r.TLS, p.Config.Now(l)
		d.verdict = new(p.firewall.Evaluate(l.WebACL.WebACL, l.WebACL, seen, rates))
		if d.verdict.Response != nil {
			d.Reply = blocked(d.verdict)
			return d
		}
	}
	d.Decision = p.router.Route(l.Rules, &r.Request)
	return d
}

func screen(l *topology.Listener, r *routing.Request) *routing.Reply {
	switch {
	case l.IsTLS() && !r.TLS:
		return routing.Error(http.StatusBadRequest, "the request is not encrypted, and the listener is "+l.Protocol)
	case !l.IsHTTP():
		return nil
	case l.Balancer.Kind == topology.Classic:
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
