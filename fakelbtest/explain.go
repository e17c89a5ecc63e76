package fakelbtest

import (
	"context"

	"github.com/fakelb/fakelb/internal/dataplane"
)

// Request is a request for [Server.Explain].
type Request struct {
	// URL has the load balancer's DNS name or NAME.localhost, and the listener's port. Its scheme is http, https, tcp or tls.
	URL string `json:"url"`
	// Method defaults to GET.
	Method string `json:"method,omitzero"`
	// Headers are lines such as "Host: example.com", in order. There is no User-Agent unless one is given.
	Headers []string `json:"headers,omitzero"`
	Body    string   `json:"body,omitzero"`
	// SourceIP defaults to 127.0.0.1.
	SourceIP string `json:"source_ip,omitzero"`
	// Country and ASN say where the client is, for the web ACL. Country is as in "US" or "US-OR".
	Country string `json:"country,omitzero"`
	ASN     *int64 `json:"asn,omitzero"`
	// JA3 and JA4 are the fingerprints of a TLS client, for the web ACL.
	JA3 string `json:"ja3,omitzero"`
	JA4 string `json:"ja4,omitzero"`
	// ClientCertificate is the chain that a TLS client presents, as PEM, with its own certificate first.
	ClientCertificate string `json:"client_certificate,omitzero"`
}

// Explanation says what would become of a request. Exactly one of Response and Forward is set.
type Explanation struct {
	// Action is the type of the rule's last action to run, such as "forward". It is "block" if the web ACL stops the
	// request, and "refuse" if the load balancer does not take it at all.
	Action string `json:"action"`
	// WebACL is nil if none saw the request.
	WebACL *Verdict `json:"web_acl,omitzero"`
	// Rule is nil if the request did not get as far as the rules, and on a Classic Load Balancer.
	Rule *ListenerRule `json:"rule,omitzero"`
	// SkippedRules came before Rule and did not match.
	SkippedRules []ListenerRule `json:"skipped_rules,omitzero"`
	// Notes name the authentication actions that were passed over, and any function that cannot be invoked.
	Notes []string `json:"notes,omitzero"`
	// NotEvaluated is what only AWS could judge, apart from the web ACL's rules, which WebACL lists.
	NotEvaluated []Doubt     `json:"not_evaluated,omitzero"`
	Response     *Response   `json:"response,omitzero"`
	Forward      *Forwarding `json:"forward,omitzero"`
}

// Doubt is one thing that AWS might have decided otherwise.
type Doubt struct {
	// What is a name such as "mutual-tls", as in the header X-Fakelb-Not-Evaluated.
	What   string `json:"what"`
	Reason string `json:"reason"`
}

// Verdict is what a web ACL made of a request.
type Verdict struct {
	// Name and ARN are the web ACL's.
	Name string `json:"name"`
	ARN  string `json:"arn"`
	// Action holds provided that none of the rules in NotEvaluated matches.
	Action string `json:"action"`
	// TerminatingRule is the rule that decided, or nil if the default action did.
	TerminatingRule *WebACLRule `json:"terminating_rule,omitzero"`
	// Matches are the rules that matched, in the order of evaluation.
	Matches []WebACLRule `json:"matches,omitzero"`
	// NotEvaluated are the rules that were reached, but of which only AWS could say whether they match.
	NotEvaluated []WebACLRule `json:"not_evaluated,omitzero"`
	Labels       []string     `json:"labels,omitzero"`
	// InsertHeaders are added to an allowed request.
	InsertHeaders []Header `json:"insert_headers,omitzero"`
}

// WebACLRule is a rule that a [Verdict] mentions.
type WebACLRule struct {
	// Rule is the name of the web ACL's own rule, and GroupRule that of the rule in the group which it refers to.
	Rule      string `json:"rule"`
	GroupRule string `json:"group_rule,omitzero"`
	// Action is what a match did, or would have done.
	Action string `json:"action,omitzero"`
	// Reason says why the rule was not evaluated.
	Reason string `json:"reason,omitzero"`
}

// ListenerRule is a rule of a listener.
type ListenerRule struct {
	ARN string `json:"arn"`
	// Priority is a number or "default".
	Priority string `json:"priority"`
	// Reason says why the rule was skipped.
	Reason string `json:"reason,omitzero"`
}

// Response is a reply that the load balancer would give itself. Its status is 0 if the TLS handshake would fail.
type Response struct {
	Status  int      `json:"status"`
	Headers []Header `json:"headers,omitzero"`
	Body    string   `json:"body,omitzero"`
	Reason  string   `json:"reason,omitzero"`
}

// Header is an HTTP header.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Forwarding is where a request would go.
type Forwarding struct {
	// Host and URI are those that a target would get. They are empty if the listener only passes bytes.
	Host         string        `json:"host,omitzero"`
	URI          string        `json:"uri,omitzero"`
	TargetGroups []TargetGroup `json:"target_groups"`
}

// TargetGroup is a group with its share of the traffic. A Classic Load Balancer is its own group.
type TargetGroup struct {
	Name    string   `json:"name"`
	ARN     string   `json:"arn"`
	Weight  int      `json:"weight"`
	Targets []Target `json:"targets"`
}

// Target is a registered target.
type Target struct {
	ID    string `json:"id"`
	Port  int32  `json:"port,omitzero"`
	State string `json:"state"`
	// Candidate says that AWS could choose the target.
	Candidate bool `json:"candidate"`
	// Address is where the target is mapped to.
	Address string `json:"address,omitzero"`
}

// Explain is `fakelb explain`: it says what a load balancer and its web ACL would do with a request, and sends none.
func (s *Server) Explain(r Request) (*Explanation, error) {
	explanation, err := s.admin.Explain(context.Background(), convert[dataplane.Question](r))
	if err != nil {
		return nil, err
	}
	return convert[*Explanation](explanation), nil
}
