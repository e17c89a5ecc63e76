package routing

import (
	"fmt"
	"iter"
	"time"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/dataplane/doubt"
	"github.com/fakelb/fakelb/internal/elbv2"
)

// Router applies rules to requests. It holds only a cache, and its zero value is ready for concurrent use.
type Router struct {
	regexes regexCache
}

// Decision is what a listener does with a request, and why. Exactly one of Reply and Forward is set.
type Decision struct {
	// Rule is the first that matched. It is nil only among rules that lack a default one.
	Rule *elbv2.RuleView
	// Action is the type of the action that ended the rule's work.
	Action api.ActionTypeEnum
	// Notes name the authentication actions that were passed over.
	Notes   []string
	Doubts  doubt.List
	Reply   *Reply
	Forward *Forward
}

// Miss is a rule that did not match.
type Miss struct {
	Rule elbv2.RuleView
	// Reason describes the first of its conditions that does not hold.
	Reason string
}

// Forward is where a request goes on to.
type Forward struct {
	Groups []Share
	// Sticky is how long a client stays with the group that it was first sent to, or 0.
	Sticky time.Duration
	// Request is the request after the rule's transforms.
	Request Request
}

// Share is a target group and its weight.
type Share struct {
	ARN    string
	Weight int
}

// evaluation is one request on its way through the rules.
type evaluation struct {
	*Request
	// hosts is the Host header without its port and with it. Both it and path are as conditions see them.
	hosts [2]string
	path  [1]string

	regexes    *regexCache
	regexSteps int
}

func (rt *Router) evaluate(r *Request) *evaluation {
	return &evaluation{
		Request: r, regexes: &rt.regexes,
		hosts: [...]string{withoutControls(r.hostName()), withoutControls(r.Host)}, path: [...]string{withoutControls(normalPath(r.Path))},
	}
}

// Route runs the actions of the first rule that matches a request.
func (rt *Router) Route(rules iter.Seq[elbv2.RuleView], r *Request) Decision {
	var d Decision
	e := rt.evaluate(r)
	for rule := range rules {
		failed, undecided := e.firstFailure(rule.Conditions)
		if undecided != nil {
			d.Doubts.Add(ruleName(rule.Priority), "%s, so the rule was passed over", undecided)
		} else if failed == nil {
			d.Rule = new(rule)
			e.act(&d)
			break
		}
	}
	if d.Reply == nil && d.Forward == nil {
		d.Reply = Error(StatusNoTargets, "no action answers or forwards the request")
	}
	return d
}

// Missed returns the rules that Route passes over for a request. Only an explanation needs them.
func (rt *Router) Missed(rules iter.Seq[elbv2.RuleView], r *Request) (missed []Miss) {
	e := rt.evaluate(r)
	for rule := range rules {
		if failed, undecided := e.firstFailure(rule.Conditions); undecided != nil {
			missed = append(missed, Miss{rule, undecided.Error()})
		} else if failed != nil {
			missed = append(missed, Miss{rule, e.failure(failed)})
		} else {
			break
		}
	}
	return missed
}

// firstFailure returns the first condition that does not hold. If none is known not to, it says why one could not be judged.
func (e *evaluation) firstFailure(conditions []api.RuleCondition) (_ *api.RuleCondition, undecided error) {
	for i := range conditions {
		if holds, err := e.holds(&conditions[i]); err != nil {
			undecided = err
		} else if !holds {
			return &conditions[i], nil
		}
	}
	return nil, undecided
}

// ruleName is what doubts about a rule go by.
func ruleName(priority int32) string {
	return fmt.Sprint("listener-rule-", priority)
}
