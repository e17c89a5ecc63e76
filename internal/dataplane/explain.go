package dataplane

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/dataplane/decision"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/service/view"
)

// Explain says what would become of a request, to a load balancer of one account or, if account is empty, of any.
// It contacts nothing and changes nothing: the request counts towards no rate and is never sampled.
func (p *Plane) Explain(ctx context.Context, account string, q *Question) (*Explanation, error) {
	u, err := q.parseURL()
	if err != nil {
		return nil, err
	}
	r, err := q.request(u)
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
	d := p.decisions.Decide(to, r, p.Recorder.Peek())
	e := explain(to, &d)
	if d.Rule != nil && to.Balancer.Kind != view.Classic {
		for _, miss := range p.decisions.Missed(to.Rules(), &r.Request) {
			e.SkippedRules = append(e.SkippedRules, ruleRef(&miss.Rule, miss.Reason))
		}
		e.Rule = new(ruleRef(d.Rule, ""))
	}
	if d.Forward != nil {
		e.Forward, err = p.explainForward(to, d.Forward)
	}
	return e, err
}

func (q *Question) parseURL() (*url.URL, error) {
	address := q.URL
	if before, _, ok := strings.Cut(address, "://"); !ok || strings.Contains(before, "/") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || !slices.Contains([]string{"http", "https", "tcp", "tls"}, u.Scheme) {
		return nil, fmt.Errorf("url %.100q is not like http://NAME.localhost/path, with the scheme http, https, tcp or tls", q.URL)
	}
	return u, nil
}

func (q *Question) request(u *url.URL) (*decision.Request, error) {
	client, err := netip.ParseAddr(cmp.Or(q.SourceIP, "127.0.0.1"))
	if err != nil {
		return nil, fmt.Errorf("source IP %.60q is not an address", q.SourceIP)
	}
	r := &decision.Request{Request: routing.Request{
		Method: cmp.Or(q.Method, http.MethodGet), Path: cmp.Or(u.RawPath, u.EscapedPath(), "/"), Query: u.RawQuery,
		Header: http.Header{}, Client: netip.AddrPortFrom(client.Unmap(), 0), TLS: u.Scheme == "https" || u.Scheme == "tls",
	}}
	var sent []waf.Header
	for _, line := range q.Headers {
		name, value, ok := strings.Cut(line, ":")
		if !ok || name == "" || strings.ContainsAny(name, " \t") {
			return nil, fmt.Errorf("header %.100q is not like \"Name: value\"", line)
		}
		sent = append(sent, waf.Header{Name: name, Value: strings.TrimSpace(value)})
		r.Header.Add(name, strings.TrimSpace(value))
	}
	r.Host = r.Header.Get("Host")
	r.Header.Del("Host")
	if r.Host == "" {
		r.Host = u.Host
		sent = slices.Insert(sent, 0, waf.Header{Name: "Host", Value: u.Host})
	}
	country, region, _ := strings.Cut(strings.ToUpper(q.Country), "-")
	if q.Country != "" && len(country) != 2 {
		return nil, fmt.Errorf("country %.20q is not like US or US-OR", q.Country)
	}
	r.Inspected = waf.Request{
		HTTPVersion: "HTTP/1.1", Headers: sent, Body: []byte(q.Body), Country: country, Region: region, ASN: q.ASN,
	}
	return r, nil
}

func explain(to *lookup.Destination, d *decision.Decision) *Explanation {
	e := &Explanation{
		LoadBalancer: to.Balancer, Listener: ListenerRef{to.ARN, string(to.Protocol), to.Port},
		Action: cmp.Or(string(d.Action), ActionRefuse), Notes: d.Notes,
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

func (p *Plane) explainForward(to *lookup.Destination, f *routing.Forward) (*Forwarding, error) {
	forwarding := &Forwarding{TargetGroups: []GroupShare{}}
	if to.Protocol.IsHTTP() {
		forwarding.Host, forwarding.URI = routing.TargetHost(&f.Request, to.Headers), f.Request.URI()
	}
	for _, share := range f.Groups {
		g, err := to.Snapshot.Group(to.Listener, share.ARN)
		if err != nil {
			return nil, err
		}
		group := GroupShare{Name: g.Name, ARN: g.ARN, Weight: share.Weight, Targets: []TargetState{}}
		candidates := g.Candidates()
		for _, t := range g.Targets {
			address, _ := p.Targets.Address(targets.Selector{Account: to.Balancer.Account, ID: t.ID, Port: t.Port})
			group.Targets = append(group.Targets, TargetState{t.ID, t.Port, string(t.State), slices.Contains(candidates, t), address})
		}
		forwarding.TargetGroups = append(forwarding.TargetGroups, group)
	}
	return forwarding, nil
}
