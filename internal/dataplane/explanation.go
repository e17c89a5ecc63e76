package dataplane

import (
	"github.com/fakelb/fakelb/internal/dataplane/doubt"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
	"github.com/fakelb/fakelb/internal/service/view"
)

// Question is a request to explain. It and Explanation are the JSON of the admin route.
type Question struct {
	// URL names the load balancer and the listener. Its scheme is http, https, tcp or tls.
	URL    string `json:"url"`
	Method string `json:"method,omitzero"`
	// Headers are lines such as "Host: example.com", in order.
	Headers  []string `json:"headers,omitzero"`
	Body     string   `json:"body,omitzero"`
	SourceIP string   `json:"source_ip,omitzero"`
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
	LoadBalancer view.Ref    `json:"load_balancer"`
	Listener     ListenerRef `json:"listener"`
	WebACL       *Inspection `json:"web_acl,omitzero"`
	// SkippedRules came before Rule and did not match.
	SkippedRules []RuleRef `json:"skipped_rules,omitzero"`
	// Rule is nil if the request did not get as far as the rules, and on a Classic Load Balancer.
	Rule *RuleRef `json:"rule,omitzero"`
	// Action is the type of the rule's last action to run, or ActionBlock or ActionRefuse.
	Action string   `json:"action"`
	Notes  []string `json:"notes,omitzero"`
	// NotEvaluated is what only AWS could judge, apart from the web ACL's rules, which WebACL lists.
	NotEvaluated doubt.List  `json:"not_evaluated,omitzero"`
	Response     *Response   `json:"response,omitzero"`
	Forward      *Forwarding `json:"forward,omitzero"`
}

// The actions that are not a rule's.
const (
	// ActionBlock is the web ACL's, whether it blocks or challenges.
	ActionBlock = "block"
	// ActionRefuse is the load balancer's, for a request that it does not take at all.
	ActionRefuse = "refuse"
)

// ListenerRef identifies a listener.
type ListenerRef struct {
	ARN      string `json:"arn,omitzero"`
	Protocol string `json:"protocol"`
	Port     int32  `json:"port"`
}

// Inspection is a web ACL and its verdict.
type Inspection struct {
	Name string `json:"name"`
	ARN  string `json:"arn"`
	waf.Verdict
}

// RuleRef identifies a listener's rule.
type RuleRef struct {
	ARN string `json:"arn"`
	// Priority is a number or "default".
	Priority string `json:"priority"`
	// Reason says why a rule was skipped.
	Reason string `json:"reason,omitzero"`
}

// Response is a reply that the load balancer would give itself. Its status is 0 if the TLS handshake would fail.
type Response struct {
	waf.Response
	Reason string `json:"reason,omitzero"`
}

// Forwarding is where a request would go.
type Forwarding struct {
	// Host and URI are those that a target would get. They are empty if the listener only passes bytes.
	Host         string       `json:"host,omitzero"`
	URI          string       `json:"uri,omitzero"`
	TargetGroups []GroupShare `json:"target_groups"`
}

// GroupShare is a target group with its weight. A Classic Load Balancer is its own group.
type GroupShare struct {
	Name    string        `json:"name"`
	ARN     string        `json:"arn"`
	Weight  int           `json:"weight"`
	Targets []TargetState `json:"targets"`
}

// TargetState is a registered target.
type TargetState struct {
	ID    string `json:"id"`
	Port  int32  `json:"port,omitzero"`
	State string `json:"state"`
	// Candidate says that AWS could choose the target.
	Candidate bool `json:"candidate"`
	// Address is where the target is mapped to.
	Address string `json:"address,omitzero"`
}
