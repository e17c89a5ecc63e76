package elbv2

import (
	"iter"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

var (
	incompatibleProtocols = Rules.Add(rule.Rule{
		ID: "elbv2.attachment.protocol", Code: api.ErrIncompatibleProtocols, Evidence: rule.Quoted,
		Message: "The listener and the following target groups have incompatible protocols: %s",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/721ffb51/rules/elbv2/pf-elbv2-listener-alb-target-tg-listener-protocol/meta.yaml",
	})
	versionNeedsHTTPS = Rules.Add(rule.Rule{
		ID: "elbv2.attachment.protocol-version", Code: api.ErrInvalidLoadBalancerAction, Evidence: rule.Quoted,
		Message: "Listener protocol 'HTTP' is not supported with a target group with the protocol-version '%s'",
		Source:  "https://github.com/aws/copilot-cli/issues/4551",
	})
	groupShared = Rules.Add(rule.Rule{
		ID: "elbv2.attachment.other-load-balancer", Code: api.ErrTargetGroupAssociationLimit, Evidence: rule.Observed,
		Message: "The following target groups cannot be associated with more than one load balancer: %s",
		Inputs:  []string{"DefaultActions.TargetGroupArn,Actions.TargetGroupArn"},
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/22005",
	})
	groupInOtherVPC = Rules.Add(rule.Rule{
		ID: "elbv2.attachment.other-vpc", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Quoted,
		Message: "The following target groups are in a different VPC than load balancer '%s': %s",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-listener-tg-vpc-match/meta.yaml",
	})
	groupNeedsIPv6 = Rules.Add(rule.Rule{
		ID: "elbv2.attachment.ipv6", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Quoted,
		Message: "You cannot associate an IPv6 target group with a load balancer that has an 'ipv4' IP address type",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/elbv2/pf-elbv2-tg-ipv6-with-ipv4-lb/meta.yaml",
	})
	addressTypesDiffer = Rules.Add(rule.Rule{
		ID: "elbv2.attachment.address-types", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "The IP address types of the target groups for a single action must be the same",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-action-forward-same-ip-type/meta.yaml",
	})
	groupStickinessMissing = Rules.Add(rule.Rule{
		ID: "elbv2.attachment.group-stickiness", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Documented,
		Message: "You must enable group stickiness on a rule if you enabled target stickiness on one of its target groups",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/application/rule-action-types.html",
	})
	tooManyAttached = Rules.Add(rule.Rule{
		ID: "elbv2.attachment.quota", Code: api.ErrTooManyUniqueTargetGroupsPerLoadBalancer, Evidence: rule.Quoted,
		Message: "You have reached the maximum number of unique target groups " +
			"that you can associate with a load balancer of type 'application': [%d]",
		Source: "https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/3767",
	})
)

// Both tallies count the rules of a load balancer that forward to a group.
var (
	groupsByLoadBalancer = store.NewTally(listenerRules.Table, func(r *listenerRule) []store.Share {
		return list.Map(targetGroupARNs(r.Actions), func(groupARN string) store.Share {
			return store.Share{Owner: r.LoadBalancerARN, Item: groupARN, Amount: 1}
		})
	})
	loadBalancersByGroup = store.NewTally(listenerRules.Table, func(r *listenerRule) []store.Share {
		return list.Map(targetGroupARNs(r.Actions), func(groupARN string) store.Share {
			return store.Share{Owner: groupARN, Item: r.LoadBalancerARN, Amount: 1}
		})
	})
)

// targetGroups yields the groups that any rule of lb forwards to, with their ARNs, from first on.
func (lb *loadBalancer) targetGroups(c *call.Context, first string) iter.Seq2[string, *targetGroup] {
	return func(yield func(string, *targetGroup) bool) {
		for groupARN := range groupsByLoadBalancer.Items(c.Tx, lb.ARN, first) {
			// A group may have been deleted with groupInUse off.
			if g, ok := targetGroups.Get(c.Tx, groupARN); ok && !yield(groupARN, g) {
				return
			}
		}
	}
}

// checkTargetGroups refuses stored actions that forward to a group which the listener cannot have.
func (s *Service) checkTargetGroups(c *call.Context, at ruleParents, actions []api.Action) {
	var groups []*targetGroup
	for _, groupARN := range targetGroupARNs(actions) {
		g, err := groupsQuotingARN.FindReferenced(c, groupARN)
		if err != nil {
			return
		}
		groups = append(groups, g)
	}
	if named := arnsWhere(groups, func(g *targetGroup) bool { return !reaches(at.listener.Protocol, g) }); named != "" {
		c.Refuse(incompatibleProtocols, named)
	}
	if named := arnsWhere(groups, func(g *targetGroup) bool { return s.isInOtherVPC(c, at.lb, g) }); named != "" {
		c.Refuse(groupInOtherVPC, at.lb.ARN, named)
	}
	for _, g := range groups {
		at.checkTargetGroup(c, g)
		if g.IPAddressType != groups[0].IPAddressType {
			c.Refuse(addressTypesDiffer)
		}
	}
	isSticky := func(g *targetGroup) bool { return g.Attributes.enabled(stickinessEnabled) }
	if at.lb.isApplication() && slices.ContainsFunc(actions, splitsWithoutStickiness) && slices.ContainsFunc(groups, isSticky) {
		c.Refuse(groupStickinessMissing)
	}
	usedElsewhere := func(g *targetGroup) bool {
		lb, inUse := g.loadBalancer(c)
		return inUse && lb.ARN != at.lb.ARN
	}
	if named := arnsWhere(groups, usedElsewhere); named != "" {
		c.Refuse(groupShared, named)
	}
}

func arnsWhere(groups []*targetGroup, match func(*targetGroup) bool) string {
	var groupARNs []string
	for _, g := range groups {
		if match(g) {
			groupARNs = append(groupARNs, g.ARN)
		}
	}
	return strings.Join(groupARNs, ", ")
}

func (s *Service) isInOtherVPC(c *call.Context, lb *loadBalancer, g *targetGroup) bool {
	if g.isLambda() || !lb.isOutside(g.VPCID) {
		return false
	}
	vpc, _ := s.Network.VPC(c, g.VPCID)
	return !vpc.Trusted
}

func (at ruleParents) checkTargetGroup(c *call.Context, g *targetGroup) {
	if g.isLambda() {
		return
	}
	if at.listener.Protocol == api.ProtocolEnumHttp && g.ProtocolVersion != http1 {
		c.Refuse(versionNeedsHTTPS, g.ProtocolVersion)
	}
	g.checkAddressType(c, at.lb)
}

func (g *targetGroup) checkAddressType(c *call.Context, lb *loadBalancer) {
	if g.IPAddressType == api.TargetGroupIpAddressTypeEnumIpv6 && !lb.isDualStack() {
		c.Refuse(groupNeedsIPv6)
	}
}

// saveRule stores r. The groups that it brings into use count against quotas from then on, and get their first checks.
func (at ruleParents) saveRule(c *call.Context, r *listenerRule) {
	if c.Err() != nil {
		return
	}
	fresh := slices.DeleteFunc(targetGroupARNs(r.Actions), func(groupARN string) bool { return loadBalancersByGroup.Len(c.Tx, groupARN) > 0 })
	listenerRules.Save(c, r)
	if len(fresh) == 0 {
		return
	}
	if limit := c.Limit(groupsPerALB); at.lb.isApplication() && groupsByLoadBalancer.Len(c.Tx, at.lb.ARN) > limit {
		c.Refuse(tooManyAttached, limit)
	}
	var arriving []*target
	for _, groupARN := range fresh {
		arriving = append(arriving, registeredTargets(c, groupARN)...)
	}
	at.lb.checkTargetQuotas(c, arriving)
	for _, t := range arriving {
		if g, ok := targetGroups.Get(c.Tx, t.GroupARN); ok && c.Settings.AWSTiming {
			g.startChecks(c, *t)
		}
	}
}
