package elbv2

import (
	"cmp"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/page"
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
		ID: "elbv2.target-group.not-found", Code: api.ErrTargetGroupNotFound, Evidence: rule.Documented,
		Message: "One or more target groups not found",
	})
	groupNotFound = Rules.AddFixed(rule.Rule{
		ID: "elbv2.target-group.arn-not-found", Code: api.ErrTargetGroupNotFound, Evidence: rule.Documented,
		Message: "Target groups '%s' not found",
	})
	duplicateGroup = Rules.AddFixed(rule.Rule{
		ID: "elbv2.target-group.duplicate", Code: api.ErrDuplicateTargetGroupName, Evidence: rule.Observed,
		Message: "A target group with the same name '%s' exists, but with different settings",
	})
	groupInUse = Rules.AddFixed(rule.Rule{
		ID: "elbv2.target-group.in-use", Code: api.ErrResourceInUse, Evidence: rule.Observed,
		Message: "Target group '%s' is currently in use by a listener or a rule",
	})
	tooManyGroups = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.quota", Code: api.ErrTooManyTargetGroups, Evidence: rule.Documented,
		Message: "The maximum number of target groups has been reached",
	})
)

var (
	targetGroups = newKind[targetGroup](
		"elbv2/target-groups", arnForm{noun: "target group", prefix: "targetgroup", ids: 1}, groupsNotFound)

	groupsByName = store.NewIndex(targetGroups.Table, func(g *targetGroup) []string { return []string{g.Name} })
	geneveGroups = store.NewIndex(targetGroups.Table, func(g *targetGroup) []string {
		if g.isGateway() {
			return []string{string(g.Protocol)}
		}
		return nil
	})
)

type targetGroup struct {
	resource
	groupSettings
	HealthCheck healthCheck `json:"health_check"`
	Attributes  attributes  `json:"attributes"`
}

// groupSettings are what cannot change, and what a repeated create must agree with.
// A group of type lambda has only a name, a target type and an address type.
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
func (g *targetGroup) isHTTP() bool    { return isHTTP(g.Protocol) }
func (g *targetGroup) isGateway() bool { return g.Protocol == api.ProtocolEnumGeneve }
func (g *targetGroup) isNetwork() bool { return !g.isLambda() && !g.isHTTP() && !g.isGateway() }

func (s *Service) CreateTargetGroup(c *call.Context, in *api.CreateTargetGroupInput) (*api.CreateTargetGroupOutput, error) {
	g := newTargetGroup(c, in)
	s.checkGroupSettings(c, g, in)
	g.setFirstHealthCheck(c, in)
	g.Tags = newTags(c, in.Tags)
	g.Attributes = groupAttributes.complete(g, nil)

	switch existing, exists := groupsByName.First(c.Tx, g.Name); {
	case !exists:
		g.checkQuotas(c)
		targetGroups.save(c, g)
	case existing.groupSettings == g.groupSettings:
		g = existing
	default:
		return nil, duplicateGroup.Err(g.Name)
	}
	return &api.CreateTargetGroupOutput{TargetGroups: []api.TargetGroup{g.describe(c)}}, nil
}

func newTargetGroup(c *call.Context, in *api.CreateTargetGroupInput) *targetGroup {
	g := &targetGroup{groupSettings: groupSettings{
		Name:          in.Name,
		TargetType:    cmp.Or(in.TargetType, api.TargetTypeEnumInstance),
		IPAddressType: cmp.Or(in.IpAddressType, api.TargetGroupIpAddressTypeEnumIpv4),
	}}
	if !g.isLambda() {
		g.Protocol, g.Port, g.VPCID = in.Protocol, opt.Value(in.Port), opt.Value(in.VpcId)
	}
	if g.isHTTP() {
		g.ProtocolVersion = cmp.Or(strings.ToUpper(opt.Value(in.ProtocolVersion)), http1)
		g.ControlPort = opt.Value(in.TargetControlPort)
	}
	if g.isGateway() {
		g.ARN = c.ARN(arnService, targetGroups.prefix+"/"+g.Name+"/00"+id.Hex(16))
	} else {
		g.ARN = targetGroups.newARN(c, g.Name)
	}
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
		return &api.DeleteTargetGroupOutput{}, targetGroups.malformed(c, in.TargetGroupArn)
	}
	if len(rulesByGroup.Lingering(c.Tx, g.ARN)) > 0 {
		return nil, groupInUse.Err(g.ARN)
	}
	deleteTargets(c, targetsByGroup.Find(c.Tx, g.ARN))
	targetGroups.Delete(c.Tx, g.ARN)
	return &api.DeleteTargetGroupOutput{}, nil
}

func (s *Service) DescribeTargetGroups(
	c *call.Context, in *api.DescribeTargetGroupsInput,
) (*api.DescribeTargetGroupsOutput, error) {
	var (
		out   api.DescribeTargetGroupsOutput
		found []*targetGroup
	)
	if in.LoadBalancerArn == nil && len(in.Names) == 0 && len(in.TargetGroupArns) == 0 {
		found, out.NextMarker = page.Table(c, targetGroups.Table, in.Marker, in.PageSize)
	} else {
		selected, err := selectTargetGroups(c, in)
		if err != nil {
			return nil, err
		}
		found, out.NextMarker = targetGroups.pageOf(c, selected, in.Marker, in.PageSize)
	}
	out.TargetGroups = list.Map(found, func(g *targetGroup) api.TargetGroup { return g.describe(c) })
	return &out, nil
}

func selectTargetGroups(c *call.Context, in *api.DescribeTargetGroupsInput) ([]*targetGroup, error) {
	byLoadBalancer, byName, byARN := in.LoadBalancerArn != nil, len(in.Names) > 0, len(in.TargetGroupArns) > 0
	if byLoadBalancer && (byName || byARN) || byName && byARN {
		c.Refuse(mixedSelectors, "A load balancer ARN, target group names and target group ARNs")
	}
	switch {
	case byARN:
		targetGroups.limitNamed(c, in.TargetGroupArns)
		return targetGroups.findAll(c, in.TargetGroupArns)
	case byName:
		return targetGroups.findNamed(c, groupsByName, in.Names)
	}
	lb, err := loadBalancers.find(c, *in.LoadBalancerArn)
	if err != nil {
		return nil, err
	}
	return targetGroups.findAll(c, lb.targetGroupARNs(c))
}

// findGroup is targetGroups.find for the calls whose refusal quotes the ARN.
func findGroup(c *call.Context, groupARN string) (*targetGroup, error) {
	if g, ok := targetGroups.Get(c.Tx, groupARN); ok {
		return g, nil
	}
	return nil, missingGroup(c, groupARN)
}

func missingGroup(c *call.Context, groupARN string) error {
	return cmp.Or(targetGroups.malformed(c, groupARN), groupNotFound.Err(groupARN))
}

// loadBalancer returns the load balancer that forwards to g. There is at most one.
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
		ProtocolVersion:   ifSet(&g.ProtocolVersion),
		Port:              ifSet(&g.Port),
		TargetControlPort: ifSet(&g.ControlPort),
		VpcId:             ifSet(&g.VPCID),
		LoadBalancerArns:  []string{},

		HealthCheckEnabled:         &h.Enabled,
		HealthCheckProtocol:        h.Protocol,
		HealthCheckPort:            ifSet(&h.Port),
		HealthCheckPath:            ifSet(&h.Path),
		HealthCheckIntervalSeconds: &h.Interval,
		HealthCheckTimeoutSeconds:  &h.Timeout,
		HealthyThresholdCount:      &h.HealthyThreshold,
		UnhealthyThresholdCount:    &h.UnhealthyThreshold,
		Matcher:                    g.describeMatcher(),
	}
	if r, used := rulesByGroup.First(c.Tx, g.ARN); used {
		d.LoadBalancerArns = []string{r.LoadBalancerARN}
	}
	return d
}

// ifSet is opt.NonZero for a field of a record. It allocates nothing, which tells on a page of 400.
func ifSet[T comparable](field *T) *T {
	var zero T
	if *field == zero {
		return nil
	}
	return field
}
