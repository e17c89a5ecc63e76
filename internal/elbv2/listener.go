package elbv2

import (
	"cmp"
	"fmt"
	"reflect"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

var (
	listenersNotFound = Rules.AddFixed(rule.Rule{
		ID: "elbv2.listener.not-found", Code: api.ErrListenerNotFound, Evidence: rule.Observed,
		Message: "One or more listeners not found",
		Source:  "https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/1157",
	})
	duplicateListener = Rules.Add(rule.Rule{
		ID: "elbv2.listener.duplicate", Code: api.ErrDuplicateListener, Evidence: rule.Observed,
		Message: "A listener already exists on this port for this load balancer '%s'",
		Inputs:  []string{"LoadBalancerArn"},
		Source:  "https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/1870",
	})
	portInUse = Rules.Add(rule.Rule{
		ID: "elbv2.listener.port-in-use", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Listener port '%d' is already in use",
		Source:  "https://github.com/hashicorp/terraform/issues/26407",
	})
	portIsTarget = Rules.Add(rule.Rule{
		ID: "elbv2.listener.port-is-target", Code: api.ErrResourceInUse, Evidence: rule.Observed,
		Message: "Listener port '%d' is in use by registered target '%s' and cannot be removed.",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/34860",
	})
	tooManyListeners = Rules.Add(rule.Rule{
		ID: "elbv2.listener.quota", Code: api.ErrTooManyListeners, Evidence: rule.Documented,
		Message: "The maximum number of listeners on load balancer '%s' has been reached",
		Inputs:  []string{"LoadBalancerArn"},
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#TooManyListenersException",
	})
)

var (
	listenerForm = arnForm{noun: "listener", prefix: "listener", typed: true, ids: 2}
	listeners    = &resource.Kind[listener]{
		Table: store.Regional[listener](&Tables, "elbv2/listeners").Called("listener"), ID: (*listener).arn,
		NotFound: listenersNotFound, Malformed: listenerForm.check, OnRemove: releaseListener,
	}

	listenersByLoadBalancer = store.NewIndex(listeners.Table, func(l *listener) []string { return []string{l.LoadBalancerARN} })
	listenersByPort         = store.NewIndex(listeners.Table, func(l *listener) []string {
		return []string{portTerm(l.LoadBalancerARN, l.Port)}
	})
)

// listener holds all of a listener but its default actions, which are those of its default rule.
type listener struct {
	identity
	LoadBalancerARN string `json:"load_balancer_arn"`
	DefaultRuleARN  string `json:"default_rule_arn"`
	// The listener of a Gateway Load Balancer has neither a protocol nor a port.
	Protocol api.ProtocolEnum `json:"protocol,omitzero"`
	Port     int32            `json:"port,omitzero"`
	tlsSettings
	// Certificates are those that were added beside the default.
	Certificates []string   `json:"certificates,omitzero"`
	Attributes   attributes `json:"attributes,omitzero"`
}

func (lb *loadBalancer) listeners(c *call.Context) []*listener {
	return listenersByLoadBalancer.Find(c.Tx, lb.ARN)
}

func (lb *loadBalancer) listenerOn(c *call.Context, port int32) (*listener, bool) {
	return listenersByPort.First(c.Tx, portTerm(lb.ARN, port))
}

func portTerm(loadBalancerARN string, port int32) string {
	return fmt.Sprintf("%s %05d", loadBalancerARN, port)
}

func (l *listener) loadBalancer(c *call.Context) (*loadBalancer, error) {
	return loadBalancers.Find(c, l.LoadBalancerARN)
}

func (l *listener) defaultActions(c *call.Context) []api.Action {
	if r, ok := listenerRules.Get(c.Tx, l.DefaultRuleARN); ok {
		return r.Actions
	}
	return nil
}

func (s *Service) CreateListener(c *call.Context, in *api.CreateListenerInput) (*api.CreateListenerOutput, error) {
	lb, err := loadBalancers.FindReferenced(c, in.LoadBalancerArn)
	if err != nil {
		return nil, err
	}
	l := &listener{LoadBalancerARN: lb.ARN, Protocol: in.Protocol, Port: opt.Value(in.Port)}
	existing, exists := lb.listenerOn(c, l.Port)
	mayRepeat := !resource.HasWishes(c)
	ownARN := cmp.Or(listenerForm.claimBelow(c, &lb.identity, listeners.Has), listenerForm.newARN(c, lb.path()))
	if l.ARN = ownARN; exists {
		l.ARN = existing.ARN // so that a repeat does not count against the listener that it repeats
	}
	l.checkProtocol(c, lb)
	s.changeTLS(c, lb, l, tlsChange{in.Certificates, in.SslPolicy, in.AlpnPolicy, in.MutualAuthentication})
	l.Attributes = listenerAttributes.complete(l, nil)
	l.Tags = tagging.Add(c, nil, in.Tags)

	at := ruleParents{lb, l}
	actions := s.checkedActions(c, at, in.DefaultActions, nil)
	if exists {
		if mayRepeat && existing.Protocol == l.Protocol && reflect.DeepEqual(existing.tlsSettings, l.tlsSettings) &&
			reflect.DeepEqual(existing.defaultActions(c), actions) {
			return &api.CreateListenerOutput{Listeners: []api.Listener{existing.describe(c)}}, nil
		}
		c.Refuse(duplicateListener, lb.ARN)
		l.ARN = ownARN
	}
	l.checkQuota(c, lb)

	defaultRule := at.newRule(l.chooseDefaultRuleARN(c), defaultPriority)
	l.DefaultRuleARN, defaultRule.Actions = defaultRule.ARN, actions
	l.save(c)
	at.saveRule(c, defaultRule)
	if lb.isApplication() && len(lb.Zones) > 2 && listenersByLoadBalancer.Count(c.Tx, lb.ARN) == 1 {
		s.hold(c, lb) // no interface is spare any more
	}
	return &api.CreateListenerOutput{Listeners: []api.Listener{l.describe(c)}}, nil
}

func (l *listener) checkQuota(c *call.Context, lb *loadBalancer) {
	quota := listenersPerNLB
	if lb.isApplication() {
		quota = listenersPerALB
	}
	if !lb.isGateway() && listenersByLoadBalancer.Count(c.Tx, l.LoadBalancerARN) >= c.Limit(quota) {
		c.Refuse(tooManyListeners, lb.ARN)
	}
}

func (s *Service) ModifyListener(c *call.Context, in *api.ModifyListenerInput) (*api.ModifyListenerOutput, error) {
	before, err := listeners.Find(c, in.ListenerArn)
	if err != nil {
		return nil, err
	}
	lb, err := before.loadBalancer(c)
	if err != nil {
		return nil, err
	}
	c.Tolerate(func(c *call.Context) { s.recheckListener(c, lb, before) })
	l := store.Clone(before)
	l.Protocol, l.Port = cmp.Or(in.Protocol, l.Protocol), opt.Or(in.Port, l.Port)
	l.checkProtocol(c, lb)
	if l.Port != before.Port {
		if _, taken := lb.listenerOn(c, l.Port); taken {
			c.Refuse(portInUse, l.Port)
		}
		before.refuseIfTarget(c)
	}
	if isSecure(before.Protocol) && !isSecure(l.Protocol) {
		l.tlsSettings, l.Certificates = tlsSettings{}, nil
	}
	s.changeTLS(c, lb, l, tlsChange{in.Certificates, in.SslPolicy, in.AlpnPolicy, in.MutualAuthentication})
	l.Attributes = listenerAttributes.carry(before, l, l.Attributes)
	l.save(c)

	at := ruleParents{lb, l}
	if in.DefaultActions != nil {
		defaultRule, err := listenerRules.Edit(c, l.DefaultRuleARN)
		if err != nil {
			return nil, err
		}
		defaultRule.Actions = s.checkedActions(c, at, in.DefaultActions, defaultRule.Actions)
		at.saveRule(c, defaultRule)
	}
	if l.Protocol != before.Protocol {
		for _, r := range l.rules(c) {
			at.checkActionsFit(c, r.Actions)
			s.checkTargetGroups(c, at, r.Actions)
		}
	}
	return &api.ModifyListenerOutput{Listeners: []api.Listener{l.describe(c)}}, nil
}

// recheckListener checks a stored listener as if all of it were sent again.
func (s *Service) recheckListener(c *call.Context, lb *loadBalancer, l *listener) {
	d := l.describe(c)
	l.checkProtocol(c, lb)
	s.changeTLS(c, lb, new(*l), tlsChange{d.Certificates, d.SslPolicy, d.AlpnPolicy, d.MutualAuthentication})
	s.newActions(c, ruleParents{lb, l}, l.defaultActions(c), nil)
}

func (s *Service) DeleteListener(c *call.Context, in *api.DeleteListenerInput) (*api.DeleteListenerOutput, error) {
	return &api.DeleteListenerOutput{}, listeners.Delete(c, in.ListenerArn, func(l *listener) { l.refuseIfTarget(c) })
}

// refuseIfTarget keeps a port open while a Network Load Balancer sends traffic to it.
func (l *listener) refuseIfTarget(c *call.Context) {
	for _, t := range targetsByID.Find(c.Tx, l.LoadBalancerARN) {
		if t.Port == l.Port && t.isRegistered() {
			c.Refuse(portIsTarget, l.Port, l.LoadBalancerARN)
		}
	}
}

// save stores l and marks its certificates as in use.
func (l *listener) save(c *call.Context) {
	listeners.Save(c, l)
	inUse := l.Certificates
	if l.DefaultCertificate != "" {
		inUse = append([]string{l.DefaultCertificate}, inUse...)
	}
	certificate.Use(c, l.ARN, l.LoadBalancerARN, list.Distinct(inUse))
}

// releaseListener removes the rules of a listener that is gone, and frees its certificates.
func releaseListener(c *call.Context, l *listener) {
	listenerRules.Remove(c, l.rules(c)...)
	certificate.Use(c, l.ARN, l.LoadBalancerARN, nil)
}

func (s *Service) DescribeListeners(c *call.Context, in *api.DescribeListenersInput) (*api.DescribeListenersOutput, error) {
	found, next, err := pageOfListeners(c, in)
	described := list.Map(found, func(l *listener) api.Listener { return l.describe(c) })
	return &api.DescribeListenersOutput{Listeners: described, NextMarker: next}, err
}

func pageOfListeners(c *call.Context, in *api.DescribeListenersInput) (found []*listener, next *string, err error) {
	switch {
	case in.LoadBalancerArn == nil && len(in.ListenerArns) == 0:
		return nil, nil, c.Refuse(noSelector, "listener ARNs or a load balancer ARN")
	case in.LoadBalancerArn == nil:
		named, err := listeners.FindAll(c, in.ListenerArns)
		byPort := func(l *listener) string { return fmt.Sprintf("%05d %s", l.Port, l.ARN) }
		found, next = resource.Cut(resource.PageAt(c, in.Marker, in.PageSize), named, byPort)
		return found, next, err
	case len(in.ListenerArns) > 0:
		c.Refuse(mixedSelectors, "Listener ARNs and a load balancer ARN")
	}
	lb, err := loadBalancers.Find(c, *in.LoadBalancerArn)
	if err != nil {
		return nil, nil, err
	}
	page := resource.PageAt(c, in.Marker, in.PageSize)
	found, next = resource.Take(page, listenersByPort.From(c.Tx, lb.ARN+" ", page.From))
	return found, next, nil
}

func (l *listener) describe(c *call.Context) api.Listener {
	d := api.Listener{
		ListenerArn:          &l.ARN,
		LoadBalancerArn:      &l.LoadBalancerARN,
		Protocol:             l.Protocol,
		Port:                 opt.NonZero(l.Port),
		SslPolicy:            opt.NonZero(l.SSLPolicy),
		MutualAuthentication: l.MutualAuthentication,
		DefaultActions:       describeActions(l.defaultActions(c)),
	}
	if l.DefaultCertificate != "" {
		d.Certificates = []api.Certificate{{CertificateArn: &l.DefaultCertificate}}
	}
	if l.ALPNPolicy != "" {
		d.AlpnPolicy = append([]string{l.ALPNPolicy}, l.OtherALPNPolicies...)
	}
	return d
}
