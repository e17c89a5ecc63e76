package dataplane

import (
	"cmp"
	"context"
	"crypto/x509"
	"maps"
	"slices"
	"strconv"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/dataplane/clientcert"
	"github.com/fakelb/fakelb/internal/dataplane/decision"
	"github.com/fakelb/fakelb/internal/dataplane/doubt"
	"github.com/fakelb/fakelb/internal/dataplane/lambda"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/service/view"
)

// Explain says what would become of a request, to a load balancer of one account or, if account is empty, of any.
// It sends nothing to a target and changes nothing: the request counts towards no rate and is never sampled.
func (p *Plane) Explain(ctx context.Context, account string, q *Question) (*Explanation, error) {
	u, err := q.parseURL()
	if err != nil {
		return nil, err
	}
	r, err := q.request(u)
	if err != nil {
		return nil, err
	}
	chain, err := q.chain()
	if err != nil {
		return nil, err
	}
	choice, err := lookup.PortOf(u, r.TLS)
	if err != nil {
		return nil, err
	}
	to, err := p.Reader.Find(ctx, account, u.Hostname(), choice.Direct(p.Targets.Own))
	if err != nil {
		return nil, err
	}
	if r.TLS && to.Protocol == "HTTP" {
		return nil, to.NotTLS()
	}
	r.Port = to.Port
	if !to.Protocol.IsHTTP() {
		r.Head = nil
	}
	doubts, refusal := handshake(to, chain)
	if refusal != nil {
		return explain(to, &decision.Decision{Decision: routing.Decision{Reply: refusal}}), nil
	}
	d := p.decisions.Decide(ctx, to, r, p.Recorder.Peek())
	d.Doubts = append(doubts, d.Doubts...)
	e := explain(to, &d)
	if d.Rule != nil && to.Balancer.Kind != view.Classic {
		for _, miss := range p.decisions.Missed(to.Rules(), &r.Request) {
			e.SkippedRules = append(e.SkippedRules, ruleRef(&miss.Rule, miss.Reason))
		}
		e.Rule = new(ruleRef(d.Rule, ""))
	}
	if d.Forward != nil {
		err = p.explainForward(e, to, d.Forward)
	}
	return e, err
}

// handshake judges the client's certificates. A question without any is taken to be about the rules behind the handshake.
func handshake(to *lookup.Destination, chain []*x509.Certificate) (doubts doubt.List, refusal *routing.Reply) {
	if chain == nil && to.ClientAuth != nil && to.ClientAuth.Verifies {
		doubts.Add(clientcert.Name, "the listener refuses a client without a trusted certificate, and explain was given none")
		return doubts, nil
	}
	doubts, err := clientcert.Verify(to.ClientAuth, chain, to.Snapshot.Now)
	if err != nil {
		refusal = &routing.Reply{Reason: err.Error()}
	}
	return doubts, refusal
}

func explain(to *lookup.Destination, d *decision.Decision) *Explanation {
	e := &Explanation{
		LoadBalancer: to.Balancer, Listener: ListenerRef{to.ARN, string(to.Protocol), to.Port},
		Action: cmp.Or(string(d.Action), ActionRefuse), Notes: d.Notes, NotEvaluated: d.Doubts,
	}
	if d.Verdict != nil {
		e.WebACL = &Inspection{to.WebACL.Name, to.WebACL.ARN, *d.Verdict}
		if d.Verdict.Response != nil {
			e.Action = ActionBlock
		}
	}
	if reply := d.Reply; reply != nil {
		e.Response = &Response{waf.Response{Status: reply.Status, Body: reply.Body}, reply.Reason}
		for _, name := range slices.Sorted(maps.Keys(reply.Header)) {
			e.Response.Headers = append(e.Response.Headers, waf.Header{Name: name, Value: reply.Header.Get(name)})
		}
	}
	return e
}

func ruleRef(rule *elbv2.RuleView, reason string) RuleRef {
	if rule.Priority == 0 {
		return RuleRef{rule.ARN, "default", reason}
	}
	return RuleRef{rule.ARN, strconv.Itoa(int(rule.Priority)), reason}
}

func (p *Plane) explainForward(e *Explanation, to *lookup.Destination, f *routing.Forward) error {
	forwarding := &Forwarding{TargetGroups: []GroupShare{}}
	if to.Protocol.IsHTTP() {
		forwarding.Host, forwarding.URI = routing.TargetHost(&f.Request, to.Headers), f.Request.URI()
	}
	for _, share := range f.Groups {
		g, err := to.Snapshot.Group(to.Listener, share.ARN)
		if err != nil {
			return err
		}
		if decision.NoteUnheeded(&e.NotEvaluated, g); g.Function.Denied {
			e.Notes = append(e.Notes, "what goes to "+g.Name+" gets 502: "+lambda.ErrDenied.Error())
		}
		group := GroupShare{Name: g.Name, ARN: g.ARN, Weight: share.Weight, Targets: []TargetState{}}
		candidates := list.Set(g.Candidates())
		for _, t := range g.Targets {
			address, _ := p.Targets.Address(targets.Selector{Account: to.Balancer.Account, ID: t.ID, Port: t.Port})
			group.Targets = append(group.Targets, TargetState{t.ID, t.Port, string(t.State), candidates[t], address})
		}
		forwarding.TargetGroups = append(forwarding.TargetGroups, group)
	}
	e.Forward = forwarding
	return nil
}
