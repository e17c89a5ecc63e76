// Package rule declares the reasons for which a service refuses a call.
//
// Each rule is declared once, beside its check. That declaration feeds the refusal, the X-Fakelb-Rule header,
// the log, the metrics, `fakelb rules` and the rule reference in the docs.
package rule

import (
	"fmt"

	"github.com/fakelb/fakelb/internal/base/list"
	awserr "github.com/fakelb/fakelb/internal/errors"
)

// Set is an edition of AWS's rules.
type Set string

const (
	// Standard is Current plus two refusals that AWS dropped in November 2022: on the target groups of Network Load
	// Balancers, a custom matcher and a change of the health check's protocol.
	Standard Set = "standard"
	// Strict is Current plus all the health check limits and defaults that those groups had until then.
	Strict Set = "strict"
	// Current is AWS as it is today.
	Current Set = "current"
)

// Sets returns every Set, the default first.
func Sets() []Set {
	return []Set{Standard, Strict, Current}
}

// Names returns sets as text.
func Names(sets []Set) []string {
	return list.Map(sets, func(s Set) string { return string(s) })
}

// Evidence grades a rule by its weakest part: the condition, the code or the message.
type Evidence string

const (
	// Observed means that a public source quotes AWS giving this code and this message.
	Observed Evidence = "observed"
	// Quoted means that a public source quotes AWS giving this message, but not its code.
	Quoted Evidence = "quoted"
	// Documented means that AWS's docs, or a public test or report, establish the refusal, but not its words.
	Documented Evidence = "documented"
	// Unverified means recollection, inference or a second-hand source.
	Unverified Evidence = "unverified"
	// Own is for a refusal that makes no claim about AWS: a limit or a gap of fakelb's.
	Own Evidence = "own"
)

// Rule is one reason to refuse a call.
type Rule struct {
	// ID is "service.resource.what". Users pass it to --disable-rule, so it never changes.
	ID   string
	Code awserr.Code
	// Message is a format for fmt.Sprintf.
	Message string
	// Inputs, if set, makes Message what a fault script's error of this Code says. Each entry finds one argument: it is
	// "account", or paths in the call's input, with commas between them, of which the first that has a value counts.
	Inputs   []string
	Evidence Evidence
	// Source is the public address of the evidence. Only a rule that is Unverified or Own may lack one.
	Source string
	// Only names the sets that have the rule. It is empty for a rule of all.
	Only []Set
	// Details, if set, derives further members of the error's body from the message's arguments.
	Details func(args []any) []awserr.Detail

	fixed bool
}

// Refusal returns the error with which r refuses a call. It is for code that has no call.Context to Refuse with.
func (r *Rule) Refusal(args ...any) *awserr.Error {
	refusal := &awserr.Error{Code: r.Code, Message: fmt.Sprintf(r.Message, args...), Rule: r.ID}
	if r.Details != nil {
		refusal.Details = r.Details(args)
	}
	return refusal
}

// IsFixed reports whether a call cannot go on without r.
func (r *Rule) IsFixed() bool {
	return r.fixed
}

// Worded returns r with another Message, for an input to which AWS answers in other words. It is still the same rule.
func (r *Rule) Worded(message string) *Rule {
	worded := *r
	worded.Message = message
	return &worded
}

// Quota is a limit that --quota or a fixture can change.
type Quota struct {
	Name    string
	Default int
}
