package elbv2

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// defaultPriority is that of a listener's default rule. Others start at 1.
const defaultPriority = 0

var (
	rulesNotFound = Rules.AddFixed(rule.Rule{
		ID: "elbv2.rule.not-found", Code: api.ErrRuleNotFound, Evidence: rule.Documented,
		Message: "One or more rules not found",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#RuleNotFoundException",
	})
	priorityInUse = Rules.Add(rule.Rule{
		ID: "elbv2.rule.priority-in-use", Code: api.ErrPriorityInUse, Evidence: rule.Observed,
		Message: "Priority '%d' is currently in use",
		Inputs:  []string{"Priority,RulePriorities.Priority"},
		Source:  "https://github.com/wellcomecollection/wellcomecollection.org/pull/6519",
	})
	defaultRuleFixed = Rules.AddFixed(rule.Rule{
		ID: "elbv2.rule.default", Code: api.ErrOperationNotPermitted, Evidence: rule.Observed,
		Message: "Default rule '%s' cannot be %s",
		Source:  "https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/37",
	})
	rulesNotSupported = Rules.Add(rule.Rule{
		ID: "elbv2.rule.load-balancer-type", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "Rules are only supported on Application Load Balancers and dual-stack Network Load Balancers",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2#Client.CreateRule",
	})
	tooManyRules = Rules.Add(rule.Rule{
		ID: "elbv2.rule.quota", Code: api.ErrTooManyRules, Evidence: rule.Documented,
		Message: "The maximum number of rules on load balancer %s has been reached",
		Source:  "https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/2011",
	})
	prioritiesIncomplete = Rules.AddFixed(rule.Rule{
		ID: "elbv2.rule.priorities", Code: awserr.ValidationError, Evidence: rule.Unverified,
		Message: "Each rule must be specified once, with an ARN and a priority",
	})
)

var (
	ruleForm      = arnForm{noun: "listener rule", prefix: "listener-rule", typed: true, ids: 3}
	listenerRules = &resource.Kind[listenerRule]{
		Table: store.Regional[listenerRule](&Tables, "elbv2/rules").Called("rule"), ID: (*listenerRule).arn,
		NotFound: rulesNotFound, Malformed: ruleForm.check,
	}

	rulesInOrder        = store.NewIndex(listenerRules.Table, func(r *listenerRule) []string { return []string{r.slot()} })
	rulesByLoadBalancer = store.NewIndex(listenerRules.Table, func(r *listenerRule) []string { return []string{r.LoadBalancerARN} })
	rulesByGroup        = store.NewIndex(listenerRules.Table, func(r *listenerRule) []string { return targetGroupARNs(r.Actions) })
)

// listenerRule is a rule of a listener. Package rule is about something else: the reasons for refusing a call.
type listenerRule struct {
	identity
	ListenerARN     string              `json:"listener_arn"`
	LoadBalancerARN string              `json:"load_balancer_arn"`
	Priority        int32               `json:"priority,omitzero"`
	Conditions      []api.RuleCondition `json:"conditions,omitzero"`
	Transforms      []api.RuleTransform `json:"transforms,omitzero"`
	Actions         []api.Action        `json:"actions"`
}

// slot is what no two rules may share. Of two that do, the one with the lower ARN is tried first.
func (r *listenerRule) slot() string {
	return r.ListenerARN + " " + r.rank()
}

// rank is the priority as text that sorts as rules are tried, the default one last.
func (r *listenerRule) rank() string {
	return fmt.Sprintf("%010d", cmp.Or(r.Priority, math.MaxInt32))
}

// rules returns those of l, in the order in which they are tried.
func (l *listener) rules(c *call.Context) []*listenerRule {
	return slices.Collect(rulesInOrder.WithPrefix(c.Tx, l.ARN+" "))
}

// ruleParents are the listener and the load balancer of a rule, which decide what it may do.
type ruleParents struct {
	lb       *loadBalancer
	listener *listener
}

func findRuleParents(c *call.Context, listenerARN string) (ruleParents, error) {
	l, err := listeners.FindReferenced(c, listenerARN)
	if err != nil {
		return ruleParents{}, err
	}
	lb, err := l.loadBalancer(c)
	return ruleParents{lb, l}, err
}

func (at ruleParents) newRule(arn string, priority int32) *listenerRule {
	return &listenerRule{
		identity:    identity{ARN: arn},
		ListenerARN: at.listener.ARN, LoadBalancerARN: at.lb.ARN, Priority: priority,
	}
}

func (s *Service) CreateRule(c *call.Context, in *api.CreateRuleInput) (*api.CreateRuleOutput, error) {
	at, err := findRuleParents(c, in.ListenerArn)
	if err != nil {
		return nil, err
	}
	if at.lb.isGateway() || at.lb.isNetwork() && !at.lb.isDualStack() {
		c.Refuse(rulesNotSupported)
	}
	arn := cmp.Or(ruleForm.claimBelow(c, &at.listener.identity, listenerRules.Has), ruleForm.newARN(c, at.listener.path()))
	r := at.newRule(arn, in.Priority)
	r.Conditions = at.newConditions(c, in.Conditions)
	r.Transforms = at.newTransforms(c, in.Transforms)
	r.Actions = s.checkedActions(c, at, in.Actions, nil)
	r.Tags = tagging.Add(c, nil, in.Tags)
	if rulesInOrder.Count(c.Tx, r.slot()) > 0 {
		c.Refuse(priorityInUse, r.Priority)
	}
	defaultRules := listenersByLoadBalancer.Count(c.Tx, at.lb.ARN)
	if at.lb.isApplication() && rulesByLoadBalancer.Count(c.Tx, at.lb.ARN)-defaultRules >= c.Limit(rulesPerALB) {
		c.Refuse(tooManyRules, at.lb.ARN)
	}
	at.saveRule(c, r)
	return &api.CreateRuleOutput{Rules: []api.Rule{r.describe()}}, nil
}

// findChangeableRule returns a rule that is not a default rule. verb is what is about to be done to it.
func findChangeableRule(c *call.Context, ruleARN, verb string) (*listenerRule, error) {
	r, err := listenerRules.Find(c, ruleARN)
	if err == nil && r.Priority == defaultPriority {
		return nil, c.Refuse(defaultRuleFixed, r.ARN, verb)
	}
	return r, err
}

func (s *Service) ModifyRule(c *call.Context, in *api.ModifyRuleInput) (*api.ModifyRuleOutput, error) {
	r, err := findChangeableRule(c, in.RuleArn, "modified")
	if err != nil {
		return nil, err
	}
	at, err := findRuleParents(c, r.ListenerARN)
	if err != nil {
		return nil, err
	}
	r = store.Clone(r)
	if in.Conditions != nil && !reflect.DeepEqual(in.Conditions, r.Conditions) {
		r.Conditions = at.newConditions(c, in.Conditions)
	}
	reset := opt.Value(in.ResetTransforms)
	if reset && len(in.Transforms) > 0 {
		c.Refuse(transformsAndReset) // with the rule off, the new transforms win
	}
	if reset || in.Transforms != nil && !reflect.DeepEqual(in.Transforms, r.Transforms) {
		r.Transforms = at.newTransforms(c, in.Transforms)
	}
	if in.Actions != nil {
		c.Tolerate(func(c *call.Context) { s.newActions(c, at, r.Actions, nil) })
		r.Actions = s.checkedActions(c, at, in.Actions, r.Actions)
	}
	at.saveRule(c, r)
	return &api.ModifyRuleOutput{Rules: []api.Rule{r.describe()}}, nil
}

func (s *Service) DeleteRule(c *call.Context, in *api.DeleteRuleInput) (*api.DeleteRuleOutput, error) {
	r, err := findChangeableRule(c, in.RuleArn, "deleted")
	if err != nil {
		return nil, err
	}
	listenerRules.Remove(c, r)
	return &api.DeleteRuleOutput{}, nil
}

// SetRulePriorities moves every rule before it looks for clashes, so that rules can swap places.
func (s *Service) SetRulePriorities(c *call.Context, in *api.SetRulePrioritiesInput) (*api.SetRulePrioritiesOutput, error) {
	ruleARNs := list.Map(in.RulePriorities, func(p api.RulePriorityPair) string { return opt.Value(p.RuleArn) })
	if _, repeated := list.Repeated(ruleARNs); repeated {
		return nil, c.Refuse(prioritiesIncomplete)
	}
	moved := make([]*listenerRule, len(ruleARNs))
	for i, pair := range in.RulePriorities {
		if pair.RuleArn == nil || pair.Priority == nil {
			return nil, c.Refuse(prioritiesIncomplete)
		}
		r, err := findChangeableRule(c, *pair.RuleArn, "modified")
		if err != nil {
			return nil, err
		}
		moved[i] = new(*r) // which may share the rest, since that stays as it is
		moved[i].Priority = *pair.Priority
		listenerRules.Save(c, moved[i])
	}
	for _, r := range moved {
		if rulesInOrder.Count(c.Tx, r.slot()) > 1 {
			c.Refuse(priorityInUse, r.Priority)
		}
	}
	return &api.SetRulePrioritiesOutput{Rules: list.Map(moved, (*listenerRule).describe)}, nil
}

func (s *Service) DescribeRules(c *call.Context, in *api.DescribeRulesInput) (*api.DescribeRulesOutput, error) {
	found, next, err := pageOfRules(c, in)
	return &api.DescribeRulesOutput{Rules: list.Map(found, (*listenerRule).describe), NextMarker: next}, err
}

func pageOfRules(c *call.Context, in *api.DescribeRulesInput) (found []*listenerRule, next *string, err error) {
	switch {
	case in.ListenerArn == nil && len(in.RuleArns) == 0:
		return nil, nil, c.Refuse(noSelector, "listener rule ARNs or a listener ARN")
	case in.ListenerArn == nil:
		named, err := listenerRules.FindAll(c, in.RuleArns)
		found, next = resource.Cut(resource.PageAt(c, in.Marker, in.PageSize), named, func(r *listenerRule) string { return r.rank() + r.ARN })
		return found, next, err
	case len(in.RuleArns) > 0:
		c.Refuse(mixedSelectors, "Listener rule ARNs and a listener ARN")
	}
	at, err := findRuleParents(c, *in.ListenerArn)
	if err != nil {
		return nil, nil, err
	}
	if at.lb.isGateway() {
		return nil, nil, c.Refuse(listenersNotFound)
	}
	page := resource.PageAt(c, in.Marker, in.PageSize)
	found, next = resource.Take(page, rulesInOrder.From(c.Tx, at.listener.ARN+" ", page.From))
	return found, next, nil
}

func (r *listenerRule) describe() api.Rule {
	priority := "default"
	if r.Priority != defaultPriority {
		priority = strconv.Itoa(int(r.Priority))
	}
	return api.Rule{
		RuleArn:    &r.ARN,
		Priority:   &priority,
		IsDefault:  new(r.Priority == defaultPriority),
		Conditions: list.Map(r.Conditions, describeCondition),
		Transforms: opt.List(r.Transforms),
		Actions:    describeActions(r.Actions),
	}
}
