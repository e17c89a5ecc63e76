// Package waf works out what a web ACL does with a request. It has no server, store or clock of its own.
//
// Some rules rest on data or detectors that only AWS has, and some take too much work. So a statement's answer may be
// unknown, or a guess, and its rule is then reported as not evaluated, never as passed. Evaluation goes on by the
// guess, or as if the rule had not matched.
package waf

import (
	"slices"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/wafv2"
	"github.com/fakelb/fakelb/internal/wafv2/pcre"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

// Resources gives what a web ACL refers to, by ARN. What it returns must never change afterwards.
type Resources interface {
	// RuleGroup returns nil if there is none.
	RuleGroup(arn string) *wafv2.RulesView
	// IPSet returns nil if there is none.
	IPSet(arn string) *wafv2.Networks
	RegexPatternSet(arn string) (patterns []*pcre.Pattern, ok bool)
}

// What is no rule goes by these names where it is not evaluated.
const (
	defaultActionName  = "Default_Action" // as in AWS's logs
	ddosProtectionName = "OnSourceDDoSProtectionConfig"
)

// Evaluate runs a request through a web ACL. It changes nothing but rates.
func Evaluate(acl *wafv2.WebACLView, resources Resources, req *Request, rates Rates) Verdict {
	return evaluateWithin(requestSteps, acl, resources, req, rates)
}

func evaluateWithin(steps int, acl *wafv2.WebACLView, resources Resources, req *Request, rates Rates) Verdict {
	ev := &evaluation{acl: acl, resources: resources, req: req, rates: rates, work: budget{total: steps}}
	if opt.Value(acl.DDoSProtectionConfig).ALBLowReputationMode == api.LowReputationModeAlwaysOn {
		ev.leaveUnjudged(RuleRef{Rule: ddosProtectionName}, Block, "only AWS knows which addresses have a low reputation")
	}
	own := &ruleSet{labelPrefix: labelPrefix(acl.ARN, "webacl", acl.Name), bodies: acl.CustomResponseBodies, reached: known(true)}
	ev.doubtUnknownMembers(acl.Name, &acl.RulesView)
	for _, rules := range [...][]statement.Prepared{acl.Before.Prepared(), acl.Prepared(), acl.After.Prepared()} {
		for i := range rules {
			if ev.runACLRule(own, &rules[i]); ev.verdict.Action != "" {
				return ev.finish()
			}
		}
	}
	if (acl.DefaultAction.Allow == nil) == (acl.DefaultAction.Block == nil) {
		ev.leaveUnjudged(RuleRef{Rule: defaultActionName}, "", flawed("not exactly one action").doubt)
	}
	ev.apply(effectOf(&api.RuleAction{Allow: acl.DefaultAction.Allow, Block: acl.DefaultAction.Block}), own.bodies)
	return ev.finish()
}

// evaluation is the state of one request's way through a web ACL.
type evaluation struct {
	acl       *wafv2.WebACLView
	resources Resources
	req       *Request
	rates     Rates

	verdict Verdict // its Action is empty until something decides
	labels  labelSet
	work    budget
	parsed  parsed
}

// ruleSet is a web ACL's own rules, or one use of a rule group.
type ruleSet struct {
	labelPrefix string
	bodies      map[string]api.CustomResponseBody
	// reached is unknown within a group whose scope-down statement is.
	reached answer

	// The rest is for groups alone.
	via       *statement.Prepared // the web ACL's rule that refers to the group
	name      string              // as in sampled requests
	overrides []api.RuleActionOverride
	excluded  []api.ExcludedRule
}

// inspection is one rule's look at the request.
type inspection struct {
	*evaluation
	set  *ruleSet
	ref  RuleRef
	rule *statement.Prepared // for a managed rule, the one that refers to its group
	// found are labels that the statements add. Only later rules see them.
	found labelSet
	// negations counts the Not statements around the one being evaluated.
	negations int
	// moot says that the statement being evaluated can no longer change the rule's answer.
	moot bool
	// noHeader is the doubt that a missing forwarded IP header casts on the rule's match.
	noHeader string
	// dispute says why the statement being evaluated can be read in another way, and otherReading asks for that one.
	dispute      string
	otherReading bool
}

func (ev *evaluation) inspect(set *ruleSet, r *statement.Prepared, name string) inspection {
	ref := RuleRef{Rule: name}
	if set.via != nil {
		ref = RuleRef{Rule: set.via.Name, GroupRule: name}
	}
	return inspection{evaluation: ev, set: set, ref: ref, rule: r}
}

func (ev *evaluation) runACLRule(own *ruleSet, r *statement.Prepared) {
	switch s := &r.Statement; {
	case s.RuleGroupReferenceStatement == nil && s.ManagedRuleGroupStatement == nil:
		ev.runRule(own, r)
	case r.Flaw != "":
		ev.skipGroup(r, "awswaf:", flawed(r.Flaw))
	case s.RuleGroupReferenceStatement != nil:
		ev.runGroup(r, s.RuleGroupReferenceStatement)
	default:
		ev.runManagedGroup(own, r, s.ManagedRuleGroupStatement)
	}
}

func (ev *evaluation) runGroup(via *statement.Prepared, s *api.RuleGroupReferenceStatement) {
	g := ev.resources.RuleGroup(s.ARN)
	if g == nil {
		ev.skipGroup(via, "awswaf:"+accountOf(s.ARN)+":rulegroup:", missing(s.ARN))
		return
	}
	set := &ruleSet{
		labelPrefix: labelPrefix(g.ARN, "rulegroup", g.Name), bodies: g.CustomResponseBodies, reached: known(true),
		via: via, name: g.Name, overrides: s.RuleActionOverrides, excluded: s.ExcludedRules,
	}
	ev.doubtUnknownMembers(via.Name, g)
	rules := g.Prepared()
	for i := range rules {
		if ev.runRule(set, &rules[i]) {
			return
		}
	}
}

func (ev *evaluation) doubtUnknownMembers(name string, of *wafv2.RulesView) {
	if of.UnknownMembers != "" {
		ev.leaveUnjudged(RuleRef{Rule: name}, "", "on AWS, "+of.Name+" also has "+of.UnknownMembers+", which fakelb does not know")
	}
}

// skipGroup reports a whole group as not evaluated. It might have added any label in its namespace.
func (ev *evaluation) skipGroup(via *statement.Prepared, namespace string, why answer) {
	ev.leaveUnjudged(RuleRef{Rule: via.Name}, "", why.doubt)
	ev.labels.suspect(notEvaluated(RuleRef{Rule: via.Name}), namespace)
}

// runRule reports whether the rule ends its rule set.
func (ev *evaluation) runRule(set *ruleSet, r *statement.Prepared) (ends bool) {
	in := ev.inspect(set, r, r.Name)
	matched := in.outermost()
	if ev.labels.merge(in.found); matched.no() {
		return false
	}
	labels := make([]string, len(r.RuleLabels))
	for i, l := range r.RuleLabels {
		labels[i] = set.labelPrefix + l.Name
	}
	return in.conclude(matched, effectOf(r.Action), labels, &r.VisibilityConfig)
}

// conclude acts on a rule's answer, and reports whether the rule ends its rule set.
func (in *inspection) conclude(matched answer, own effect, labels []string, visibility *api.VisibilityConfig) (ends bool) {
	if matched = in.set.reached.and(matched); matched.no() {
		return false
	}

	chosen, overridden := in.set.override(in.ref.GroupRule, own)
	unverified := chosen.wantsToken() && in.hasToken()
	ends = chosen.action != Count && !unverified
	if ends && in.set.countsOnly() {
		chosen, overridden = effect{action: Count, insert: in.set.via.OverrideAction.Count.CustomRequestHandling}, true
	}

	switch {
	case in.rule.Tied || in.set.via != nil && in.set.via.Tied:
		matched = matched.guessed(flawed("the priority of another").doubt)
	case chosen.action == Monetize:
		matched = matched.guessed("AWS describes Monetize only for CloudFront")
	}
	if !matched.taken() {
		in.leaveUnjudged(in.ref, chosen.action, matched.doubt)
		// Had the rule matched and decided, no later rule would be there to see its labels.
		if chosen.action == Count || unverified {
			in.addLabels(matched, labels)
		}
		return false
	}

	m := Match{RuleRef: in.ref, Group: in.set.name, Action: chosen.action, SampledAs: in.set.sampledAs(visibility)}
	bodies := in.set.bodies
	if overridden {
		m.OverriddenAction, bodies = own.action, in.acl.CustomResponseBodies
	}
	in.verdict.Matches = append(in.verdict.Matches, m)
	in.addLabels(matched, labels)
	if unverified {
		in.leaveUnjudged(in.ref, chosen.action, "the rule matched, but only AWS can tell whether the request's token is valid")
		chosen.action = Count
	} else if !matched.yes() {
		in.leaveUnjudged(in.ref, chosen.action, "taken to match, but "+matched.doubt)
	}
	if in.apply(chosen, bodies); chosen.action != Count {
		in.verdict.TerminatingRule = new(in.ref)
	}
	return ends
}

func (ev *evaluation) leaveUnjudged(ref RuleRef, action Action, reason string) {
	ev.verdict.NotEvaluated = append(ev.verdict.NotEvaluated, Unjudged{RuleRef: ref, Action: action, Reason: reason})
}

func (ev *evaluation) finish() Verdict {
	ev.verdict.Labels = namesOf(ev.labels.all)
	if ev.verdict.Action == Allow {
		ev.verdict.InsertHeaders = lastOfEachName(ev.verdict.InsertHeaders)
	} else {
		ev.verdict.InsertHeaders = nil
	}
	return ev.verdict
}

// override returns what the web ACL has a group's rule do.
func (s *ruleSet) override(ruleName string, own effect) (chosen effect, overridden bool) {
	if i := slices.IndexFunc(s.overrides, func(o api.RuleActionOverride) bool { return o.Name == ruleName }); i >= 0 {
		return effectOf(&s.overrides[i].ActionToUse), true
	}
	if slices.Contains(s.excluded, api.ExcludedRule{Name: ruleName}) {
		return effect{action: Count}, true
	}
	return own, false
}

// countsOnly reports whether the web ACL turns the result of the whole group into Count.
func (s *ruleSet) countsOnly() bool {
	return s.via != nil && opt.Value(s.via.OverrideAction).Count != nil
}

// sampledAs returns the metric names under which a match is sampled: the rule's, and that of the reference to its group.
func (s *ruleSet) sampledAs(own *api.VisibilityConfig) (names []string) {
	if s.via != nil && s.via.VisibilityConfig.SampledRequestsEnabled {
		names = append(names, s.via.VisibilityConfig.MetricName)
	}
	if own != nil && own.SampledRequestsEnabled {
		names = append(names, own.MetricName)
	}
	return slices.Compact(names)
}

func missing(arn string) answer { return unknown(arn + " is not in this account and region") }

func notEvaluated(ref RuleRef) answer {
	return unknown("it depends on a label of " + ref.String() + ", which was not evaluated")
}

func flawed(flaw string) answer { return unknown("AWS would refuse the rule, which has " + flaw) }
