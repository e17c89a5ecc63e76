package elbv2

import (
	"cmp"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const (
	http1 = "HTTP1"
	http2 = "HTTP2"
	grpc  = "GRPC"

	genevePort = 6081
)

var (
	groupsNotFound = Rules.AddFixed(rule.Rule{
		ID: "elbv2.target-group.not-found", Code: api.ErrTargetGroupNotFound, Evidence: rule.Observed,
		Message: "One or more target groups not found",
		Source:  "https://github.com/aws-samples/service-screener-v2/issues/212",
	})
	groupNotFound = Rules.AddFixed(rule.Rule{
		ID: "elbv2.target-group.arn-not-found", Code: api.ErrTargetGroupNotFound, Evidence: rule.Quoted,
		Message: "Target groups '%s' not found",
		Source:  "https://github.com/aws/copilot-cli/issues/3833",
	})
	duplicateGroup = Rules.AddFixed(rule.Rule{
		ID: "elbv2.target-group.duplicate", Code: api.ErrDuplicateTargetGroupName, Evidence: rule.Observed,
		Message: "A target group with the same name '%s' exists, but with different settings",
		Inputs:  []string{"Name"},
		Source:  "https://github.com/terraform-aws-modules/terraform-aws-alb/issues/164",
	})
	groupInUse = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.in-use", Code: api.ErrResourceInUse, Evidence: rule.Observed,
		Message: "Target group '%s' is currently in use by a listener or a rule",
		Inputs:  []string{"TargetGroupArn"},
		Source:  "https://github.com/cloudposse/terraform-aws-alb-ingress/issues/24",
	})
	tooManyGroups = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.quota", Code: api.ErrTooManyTargetGroups, Evidence: rule.Documented,
		Message: "The maximum number of target groups has been reached",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_CreateTargetGroup.html",
	})
)

var (
	groupForm    = arnForm{noun: "target group", prefix: "targetgroup", ids: 1}
	targetGroups = &resource.Kind[targetGroup]{
		Table: store.Regional[targetGroup](&Tables, "elbv2/target-groups").Called("target group"), ID: (*targetGroup).arn,
		NotFound: groupsNotFound, Malformed: groupForm.check,
	}

	// groupsQuotingARN is targetGroups for the calls whose refusal quotes the ARN.
	groupsQuotingARN = &resource.Kind[targetGroup]{Table: targetGroups.Table, NotFound: groupNotFound, Malformed: groupForm.check}

	groupsByName = store.NewIndex(targetGroups.Table, func(g *targetGroup) []string { return []string{g.Name} })
	geneveGroups = store.NewIndex(targetGroups.Table, func(g *targetGroup) []string {
		if g.isGateway() {
			return []string{string(g.Protocol)}
		}
		return nil
	})
)

type targetGroup struct {
	identity
	groupSettings
	HealthCheck healthCheck `json:"health_check"`
	Attributes  attributes  `json:"attributes"`
	// HidesAddressType is true of a GENEVE group that was created without one, and so is described without one.
	HidesAddressType bool `json:"hides_address_type,omitzero"`
	// ChoseFailoverCount tells a DNS failover count that was set to 1 from the default.
	ChoseFailoverCount bool `json:"chose_failover_count,omitzero"`
}

// groupSettings are what cannot change, and what a repeated create must agree with.
// Unless a rule is off, a group of type lambda has only a name, a target type and an address type.
type groupSettings struct {
	Name            string                           `json:"name"`
	TargetType      api.TargetTypeEnum               `json:"target_type"`
	IPAddressType   api.TargetGroupIpAddressTypeEnum `json:"ip_address_type"`
	Protocol        api.ProtocolEnum                 `json:"protocol,omitzero"`
	ProtocolVersion string                           `json:"protocol_version,omitzero"`
	Port            int32                            `json:"port,omitzero"`
	ControlPort     int32                            `json:"control_port,omitzero"`
	VPCID           string                           `json:"vpc_id,omitzero"`
}

// Every group is of exactly one of these four kinds.

func (g *targetGroup) isLambda() bool  { return g.TargetType == api.TargetTypeEnumLambda }
func (g *targetGroup) isHTTP() bool    { return !g.isLambda() && isHTTP(g.Protocol) }
func (g *targetGroup) isGateway() bool { return !g.isLambda() && g.Protocol == api.ProtocolEnumGeneve }
func (g *targetGroup) isNetwork() bool { return !g.isLambda() && !g.isHTTP() && !g.isGateway() }

func (g *targetGroup) isGRPC() bool       { return g.isHTTP() && g.ProtocolVersion == grpc }
func (g *targetGroup) isUDP() bool        { return g.isNetwork() && isUDP(g.Protocol) }
func (g *targetGroup) isOfBalancer() bool { return g.TargetType == api.TargetTypeEnumAlb }

func (s *Service) CreateTargetGroup(c *call.Context, in *api.CreateTargetGroupInput) (*api.CreateTargetGroupOutput, error) {
	mayRepeat := !resource.HasWishes(c)
	g := newTargetGroup(c, in)
	s.checkGroupSettings(c, g, in)
	g.setFirstHealthCheck(c, in)
	g.Tags = tagging.Add(c, nil, in.Tags)
	g.Attributes = s.defaultAttributes(g)

	switch existing, exists := groupsByName.First(c.Tx, g.Name); {
	case !exists:
		g.checkQuotas(c)
		targetGroups.Save(c, g)
	case mayRepeat && existing.groupSettings == g.groupSettings:
		g = existing
	default:
		return nil, c.Refuse(duplicateGroup, g.Name)
	}
	created := g.describe(c)
	created.LoadBalancerArns = nil // this reply alone lacks the member
	return &api.CreateTargetGroupOutput{TargetGroups: []api.TargetGroup{created}}, nil
}

func newTargetGroup(c *call.Context, in *api.CreateTargetGroupInput) *targetGroup {
	g := &targetGroup{groupSettings: groupSettings{
		Name:          in.Name,
		TargetType:    cmp.Or(in.TargetType, api.TargetTypeEnumInstance),
		IPAddressType: cmp.Or(in.IpAddressType, api.TargetGroupIpAddressTypeEnumIpv4),
		Protocol:      in.Protocol,
		Port:          opt.Value(in.Port),
		ControlPort:   opt.Value(in.TargetControlPort),
		VPCID:         opt.Value(in.VpcId),
	}}
	if !g.isLambda() {
		g.ProtocolVersion = strings.ToUpper(opt.Value(in.ProtocolVersion))
	}
	if g.isHTTP() {
		g.ProtocolVersion = cmp.Or(g.ProtocolVersion, http1)
	}
	if g.isGateway() {
		g.HidesAddressType = in.IpAddressType == ""
		g.ARN = groupForm.arnUpToID(c, g.Name) + "00" + id.Hex(16)
	} else {
		g.ARN = groupForm.newARN(c, g.Name)
	}
	g.ARN = cmp.Or(groupForm.claim(c, g.Name, targetGroups.Has), g.ARN)
	return g
}

func (g *targetGroup) checkQuotas(c *call.Context) {
	if targetGroups.Len(c.Tx) >= c.Limit(targetGroupQuota) ||
		g.isGateway() && geneveGroups.Count(c.Tx, string(g.Protocol)) >= c.Limit(geneveGroupQuota) {
		c.Refuse(tooManyGroups)
	}
}

func (s *Service) DeleteTargetGroup(c *call.Context, in *api.DeleteTargetGroupInput) (*api.DeleteTargetGroupOutput, error) {
	g, ok := targetGroups.Get(c.Tx, in.TargetGroupArn)
	if !ok {
		groupForm.check(c, in.TargetGroupArn)
		return &api.DeleteTargetGroupOutput{}, nil
	}
	if rulesByGroup.Lingers(c.Tx, g.ARN) {
		c.Refuse(groupInUse, g.ARN)
	}
	targets.Remove(c, targetsByGroup.Find(c.Tx, g.ARN)...)
	targetGroups.Remove(c, g)
	return &api.DeleteTargetGroupOutput{}, nil
}

func (s *Service) DescribeTargetGroups(c *call.Context, in *api.DescribeTargetGroupsInput) (*api.DescribeTargetGroupsOutput, error) {
	found, next, err := pageOfTargetGroups(c, in)
	described := list.Map(found, func(g *targetGroup) api.TargetGroup { return g.describe(c) })
	return &api.DescribeTargetGroupsOutput{TargetGroups: described, NextMarker: next}, err
}

func pageOfTargetGroups(c *call.Context, in *api.DescribeTargetGroupsInput) (found []*targetGroup, next *string, err error) {
	byLoadBalancer, byName, byARN := in.LoadBalancerArn != nil, len(in.Names) > 0, len(in.TargetGroupArns) > 0
	if byLoadBalancer && (byName || byARN) || byName && byARN {
		c.Refuse(mixedSelectors, "A load balancer ARN, target group names and target group ARNs")
	}
	var lb *loadBalancer
	switch {
	case byARN:
		limitNamed(c, groupForm.noun, in.TargetGroupArns)
		found, err = targetGroups.FindAll(c, in.TargetGroupArns)
	case byName:
		found, err = findNamed(c, targetGroups, groupsByName, in.Names)
	case byLoadBalancer:
		lb, err = loadBalancers.Find(c, *in.LoadBalancerArn)
	}
	switch page := resource.PageAt(c, in.Marker, in.PageSize); {
	case byARN || byName:
		found, next = resource.Cut(page, found, targetGroups.ID)
	case lb != nil:
		found, next = resource.Take(page, lb.targetGroups(c, page.From))
	case !byLoadBalancer:
		found, next = targetGroups.List(c, page, nil)
	}
	return found, next, err
}

// loadBalancer returns the load balancer that forwards to g. There is at most one, unless a rule is off.
func (g *targetGroup) loadBalancer(c *call.Context) (*loadBalancer, bool) {
	r, used := rulesByGroup.First(c.Tx, g.ARN)
	if !used {
		return nil, false
	}
	return loadBalancers.Get(c.Tx, r.LoadBalancerARN)
}

func (g *targetGroup) describe(c *call.Context) api.TargetGroup {
	h := &g.HealthCheck
	d := api.TargetGroup{
		TargetGroupArn:    &g.ARN,
		TargetGroupName:   &g.Name,
		TargetType:        g.TargetType,
		IpAddressType:     g.IPAddressType,
		Protocol:          g.Protocol,
		ProtocolVersion:   opt.NonZeroField(&g.ProtocolVersion),
		Port:              opt.NonZeroField(&g.Port),
		TargetControlPort: opt.NonZeroField(&g.ControlPort),
		VpcId:             opt.NonZeroField(&g.VPCID),
		LoadBalancerArns:  loadBalancersByGroup.Names(c.Tx, g.ARN),

		HealthCheckEnabled:         &h.Enabled,
		HealthCheckProtocol:        h.Protocol,
		HealthCheckPort:            opt.NonZeroField(&h.Port),
		HealthCheckPath:            opt.NonZeroField(&h.Path),
		HealthCheckIntervalSeconds: &h.Interval,
		HealthCheckTimeoutSeconds:  &h.Timeout,
		HealthyThresholdCount:      &h.HealthyThreshold,
		UnhealthyThresholdCount:    &h.UnhealthyThreshold,
		Matcher:                    g.describeMatcher(),
	}
	if g.HidesAddressType {
		d.IpAddressType = ""
	}
	return d
}
