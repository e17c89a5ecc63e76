package waf

// Action is what a rule does with a request that it matches.
type Action string

// The actions, spelled as in AWS's logs. All but Count end the evaluation.
const (
	Allow     Action = "ALLOW"
	Block     Action = "BLOCK"
	Count     Action = "COUNT"
	Captcha   Action = "CAPTCHA"
	Challenge Action = "CHALLENGE"
	Monetize  Action = "MONETIZE"
)

// Verdict is what a web ACL does with a request, and why.
type Verdict struct {
	// Action is never Count. It holds provided that the rules in NotEvaluated match just if they are in Matches too.
	Action Action `json:"action"`
	// TerminatingRule is the rule that decided, or nil if the default action did.
	TerminatingRule *RuleRef `json:"terminating_rule,omitempty"`
	// Matches are the rules that matched, in the order of evaluation.
	Matches []Match `json:"matches,omitempty"`
	// NotEvaluated are the rules that were reached, but of which only AWS could say whether they match.
	// One that is also in Matches was taken to match, as the best guess.
	NotEvaluated []Unjudged `json:"not_evaluated,omitempty"`
	// Labels are fully qualified, in the order in which they were added.
	Labels []string `json:"labels,omitempty"`
	// InsertHeaders are to be set on an allowed request before it is forwarded.
	InsertHeaders []Header `json:"insert_headers,omitempty"`
	// Response is to be sent in place of forwarding the request. It is nil exactly if Action is Allow.
	Response *Response `json:"response,omitempty"`
}

// RuleRef names a rule of a web ACL, or a rule within one of the web ACL's groups.
type RuleRef struct {
	Rule      string `json:"rule"`                 // the web ACL's own rule
	GroupRule string `json:"group_rule,omitempty"` // the rule within the group that Rule refers to
}

// String returns "rule", or "rule/group rule".
func (r RuleRef) String() string {
	if r.GroupRule == "" {
		return r.Rule
	}
	return r.Rule + "/" + r.GroupRule
}

// Match is a rule that matched.
type Match struct {
	RuleRef
	// Group is the name of the rule's group, if any. For a managed group it is "vendor#name".
	Group  string `json:"group,omitempty"`
	Action Action `json:"action"`
	// OverriddenAction is the rule's own action, if the web ACL put Action in its place.
	OverriddenAction Action `json:"overridden_action,omitempty"`
	// SampledAs are the metric names under which GetSampledRequests finds such a request.
	SampledAs []string `json:"sampled_as,omitempty"`
}

// Unjudged is a rule that was not evaluated.
type Unjudged struct {
	RuleRef
	// Action is what a match would have done. It is empty if the entry stands for a whole group.
	Action Action `json:"action,omitempty"`
	Reason string `json:"reason"`
}

// Response is the reply to a request that is not allowed.
type Response struct {
	Status  int      `json:"status"`
	Headers []Header `json:"headers,omitempty"` // with Content-Type, if there is a body
	Body    string   `json:"body,omitempty"`
}
