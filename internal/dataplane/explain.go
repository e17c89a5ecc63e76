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
	"strings"

	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/dataplane/topology"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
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
	host, choice, err := parseAuthority(u, r.TLS)
	if err != nil {
		return nil, err
	}
	b, err := p.Config.Find(ctx, account, host)
	if err != nil {
		return nil, err
	}
	l, err := p.Config.Listener(ctx, b, p.direct(choice))
	if err != nil {
		return nil, err
	}
	if r.TLS && l.Protocol == "HTTP" {
		return nil, notTLS(l)
	}
	r.Port = l.Port
	d := p.decide(l, r, p.Recorder.Peek())
	e := explain(l, &d)
	if d.Forward != nil {
		e.Forward, err = p.explainForward(ctx, l, d.Forward)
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

func (q *Question) request(u *url.URL) (*request, error) {
	client, err := netip.ParseAddr(cmp.Or(q.SourceIP, "127.0.0.1"))
	if err != nil {
		return nil, fmt.Errorf("source IP %.60q is not an address", q.SourceIP)
	}
	r := &request{Request: routing.Request{
		Method: cmp.Or(q.Method, http.MethodGet), Path: cmp.Or(u.RawPath, u.EscapedPath(), "/"), Query: u.RawQuery,
		Header: http.Header{}, Client: netip.AddrPortFrom(client.Unmap(), 0), TLS: u.Scheme == "https" || u.Scheme == "tls",
	}}
	var sent head
	for _, line := range q.Headers {
		name, value, ok := strings.Cut(line, ":")
		if !ok || name == "" || strings.ContainsAny(name, " \t") {
			return nil, fmt.Errorf("header %.100q is not like \"Name: value\"", line)
		}
		sent = append(sent, waf.Header{Name: name, Value: strings.TrimSpace(value)})
		r.Header.Add(name, strings.TrimSpace(value))
	}
	r.Header.Del("Host")
	if r.Host = sent.host(); r.Host == "" {
		r.Host = u.Host
		sent = slices.Insert(sent, 0, waf.Header{Name: "Host", Value: u.Host})
	}
	country, region, _ := strings.Cut(strings.ToUpper(q.Country), "-")
	if q.Country != "" && len(country) != 2 {
		return nil, fmt.Errorf("country %.20q is not like US or US-OR", q.Country)
	}
	r.inspected = waf.Request{
		HTTPVersion: "HTTP/1.1", Headers: sent, Body: []byte(q.Body), Country: country, Region: region, ASN: q.ASN,
	}
	return r, nil
}

func explain(l *topology.Listener, d *decision) *Explanation {
	e := &Explanation{
		LoadBalancer: l.Balancer, Listener: ListenerRef{l.ARN, l.Protocol, l.Port},
		Action: cmp.Or(string(d.Action), ActionRefuse), Notes: d.Notes,
	}
	if d.verdict != nil {
		e.WebACL = &Inspection{l.WebACL.Name, l.WebACL.ARN, *d.verdict}
		if d.verdict.Response != nil {
			e.Action = ActionBlock
		}
	}
	for _, miss := range d.Missed {
		e.SkippedRules = append(e.SkippedRules, ruleRef(miss.Rule, miss.Reason()))
	}
	if d.Rule != nil && l.Balancer.Kind != topology.Classic {
		e.Rule = new(ruleRef(d.Rule, ""))
	}
	if reply := d.Reply; reply != nil {
		e.Response = &Response{waf.Response{Status: reply.Status, Body: reply.Body}, reply.Reason}
		for _, name := range slices.Sorted(maps.Keys(reply.Header)) {
			e.Response.Headers = append(e.Response.Headers, waf.Header{Name: name, Value: reply.Header.Get(name)})
		}
	}
	return e
}

func ruleRef(rule *elbv2api.Rule, reason string) RuleRef {
	return RuleRef{opt.Value(rule.RuleArn), opt.Value(rule.Priority), reason}
}

func (p *Plane) explainForward(ctx context.Context, l *topology.Listener, f *routing.Forward) (*Forwarding, error) {
	forwarding := &Forwarding{TargetGroups: []GroupShare{}}
	if l.IsHTTP() {
		forwarding.Host, forwarding.URI = targetHost(l, &f.Request), f.Request.URI()
	}
	for _, share := range f.Groups {
		g, err := p.Config.Group(ctx, l, share.ARN)
		if err != nil {
			return nil, err
		}
		group := GroupShare{Name: g.Name, ARN: g.ARN, Weight: share.Weight, Targets: []TargetState{}}
		candidates := g.Candidates()
		for _, t := range g.Targets {
			address, _ := p.Targets.Address(selector(l, t))
			group.Targets = append(group.Targets, TargetState{t.ID, t.Port, string(t.State), slices.Contains(candidates, t), address})
		}
		forwarding.TargetGroups = append(forwarding.TargetGroups, group)
	}
	return forwarding, nil
}
