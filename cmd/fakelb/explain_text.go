package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
)

// report is text in two columns: what a line is about, and what there is to say.
type report struct {
	strings.Builder
}

func (r *report) line(heading, format string, args ...any) {
	fmt.Fprintf(r, "%-17s%s\n", heading, quoteControls(fmt.Sprintf(format, args...)))
}

func writeExplanation(w io.Writer, x *dataplane.Explanation) error {
	var r report
	b := x.LoadBalancer
	r.line("Load balancer", "%s (%s) in %s, account %s", b.Name, b.Kind, b.Region, b.Account)
	r.line("Listener", "%s:%d", x.Listener.Protocol, x.Listener.Port)
	if x.WebACL != nil {
		r.inspection(x.WebACL)
	}
	for _, rule := range x.SkippedRules {
		r.line("Rule "+rule.Priority, "skipped: %s", rule.Reason)
	}
	if x.Rule != nil {
		r.line("Rule "+x.Rule.Priority, "matches")
	}
	for _, note := range x.Notes {
		r.line("  note", "%s", note)
	}
	for _, d := range x.NotEvaluated {
		r.line("Not evaluated", "%s: %s", d.What, d.Reason)
	}
	r.line("Action", "%s", x.Action)
	if x.Response != nil {
		r.response(x.Response)
	}
	if x.Forward != nil {
		r.forwarding(x.Forward)
	}
	_, err := io.WriteString(w, r.String())
	return err
}

func (r *report) inspection(acl *dataplane.Inspection) {
	by := "its default action"
	if acl.TerminatingRule != nil {
		by = "rule " + acl.TerminatingRule.String()
	}
	if len(acl.NotEvaluated) > 0 {
		by += ", unless AWS judges otherwise what was not evaluated"
	}
	r.line("Web ACL", "%s: %s by %s", acl.Name, acl.Action, by)
	for _, match := range acl.Matches {
		action := string(match.Action)
		if match.OverriddenAction != "" {
			action += " in place of " + string(match.OverriddenAction)
		}
		r.line("  matched", "%s: %s", match.RuleRef, action)
	}
	for _, label := range acl.Labels {
		r.line("  label", "%s", label)
	}
	for _, h := range acl.InsertHeaders {
		r.line("  adds", "%s: %s", h.Name, h.Value)
	}
	for _, unjudged := range acl.NotEvaluated {
		r.line("  not evaluated", "%s: %s", unjudged.RuleRef, unjudged.Reason)
	}
}

func (r *report) response(response *dataplane.Response) {
	if response.Status == 0 {
		r.line("  status", "none, since the TLS handshake fails")
	} else {
		r.line("  status", "%d", response.Status)
	}
	if response.Reason != "" {
		r.line("  reason", "%s", response.Reason)
	}
	for _, h := range response.Headers {
		r.line("  header", "%s: %s", h.Name, h.Value)
	}
	if isStockPage := strings.HasPrefix(response.Body, "<html>\r\n<head><title>"); response.Body != "" && !isStockPage {
		r.line("  body", "%s", response.Body)
	}
}

func (r *report) forwarding(f *dataplane.Forwarding) {
	if f.URI != "" {
		r.line("  as", "%s%s", f.Host, f.URI)
	}
	total := 0
	for _, g := range f.TargetGroups {
		total += g.Weight
	}
	for _, g := range f.TargetGroups {
		r.line("Target group", "%s, %.4g%% of the traffic", g.Name, 100*float64(g.Weight)/float64(max(total, 1)))
		if len(g.Targets) == 0 {
			r.line("  target", "none is registered")
		}
		for _, t := range g.Targets {
			facts := t.State
			if !t.Candidate {
				facts += ", gets no traffic"
			}
			if t.Address != "" {
				facts += ", mapped to " + t.Address
			}
			r.line("  target", "%s is %s", targets.Selector{ID: t.ID, Port: t.Port}, facts)
		}
	}
}
