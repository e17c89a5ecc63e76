package elbv2

import (
	"maps"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// The keys that more than the table refers to.
const (
	deregistrationDelay  = "deregistration_delay.timeout_seconds"
	stickinessEnabled    = "stickiness.enabled"
	stickinessType       = "stickiness.type"
	appCookieName        = "stickiness.app_cookie.cookie_name"
	crossZone            = "load_balancing.cross_zone.enabled"
	algorithm            = "load_balancing.algorithm.type"
	anomalyMitigation    = "load_balancing.algorithm.anomaly_mitigation"
	slowStart            = "slow_start.duration_seconds"
	multiValueHeaders    = "lambda.multi_value_headers.enabled"
	preserveClientIP     = "preserve_client_ip.enabled"
	unhealthyTermination = "target_health_state.unhealthy.connection_termination.enabled"
	unhealthyDraining    = "target_health_state.unhealthy.draining_interval_seconds"
	failoverCount        = "target_group_health.dns_failover.minimum_healthy_targets.count"
	failoverPercentage   = "target_group_health.dns_failover.minimum_healthy_targets.percentage"
	routingCount         = "target_group_health.unhealthy_state_routing.minimum_healthy_targets.count"
	routingPercentage    = "target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage"
	closeDeregistered    = "deregistration_delay.connection_termination.enabled"
	failoverOnRemoval    = "target_failover.on_deregistration"
	failoverOnUnhealthy  = "target_failover.on_unhealthy"
)

var (
	unknownGroupKey = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.attribute-unknown", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "Target group attribute key '%s' is not recognized",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/721ffb51/rules/elbv2/pf-elbv2-tg-attr-key-known/meta.yaml",
	})
	foreignGroupKey = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.attribute-unsupported", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Quoted,
		Message: "A target group with %s does not support the attribute %s",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-tg-attr-dereg-delay-lambda/meta.yaml",
	})
	repeatedGroupKey = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.attribute-repeated", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "Target group attribute keys must be unique: '[%s]'",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-tg-attr-duplicate-key/meta.yaml",
	})
	albTypeAttributes = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.alb-attributes", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Documented,
		Message: "The attributes of a target group with target type 'alb' cannot be modified",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/24743",
	})
)

var groupAttributes = func() attributeTable[targetGroup] {
	var (
		http, network   = (*targetGroup).isHTTP, (*targetGroup).isNetwork
		gateway, lambda = (*targetGroup).isGateway, (*targetGroup).isLambda
		udp, ofBalancer = (*targetGroup).isUDP, (*targetGroup).isOfBalancer
		addressed       = func(g *targetGroup) bool { return !g.isLambda() }
		zonal           = func(g *targetGroup) bool { return g.isHTTP() || g.isNetwork() }
		ofHosts         = func(g *targetGroup) bool { return g.isNetwork() && !g.isOfBalancer() }

		flag       = nonEmpty(notBoolean, boolean)
		number     = func(lowest, highest int) valueCheck { return nonEmpty(outOfRange, between(lowest, highest)) }
		choice     = func(choices ...string) valueCheck { return nonEmpty(notInList, oneOf(choices...)) }
		mitigation = nonEmpty(notInList, oneOfSaying("'KEY' must be one of [off, on]", "off", "on"))
		percentage = nonEmpty(outOfRange, checkPercentage).or("off")
	)
	return attributeTable[targetGroup]{
		{deregistrationDelay, addressed, "300", number(0, 3600)},
		{stickinessEnabled, addressed, "false", flag},
		{stickinessType, http, "lb_cookie", nonEmpty(unknownStickiness, nil)},
		{stickinessType, network, "source_ip", nonEmpty(unknownStickiness, nil)},
		{stickinessType, gateway, "source_ip_dest_ip_proto", choice("source_ip_dest_ip_proto", "source_ip_dest_ip")},

		{crossZone, zonal, "use_load_balancer_configuration", nonEmpty(crossZoneValue, checkCrossZone)},
		{failoverCount, zonal, "1", nonEmpty(healthyCount, positive("'off' or a positive integer")).or("off")},
		{failoverPercentage, zonal, "off", percentage},
		{routingCount, zonal, "1", nonEmpty(healthyCount, positive("a positive integer"))},
		{routingPercentage, zonal, "off", percentage},

		{algorithm, http, "round_robin", nonEmpty(unknownAlgorithm, checkAlgorithm)},
		{anomalyMitigation, http, "off", mitigation},
		{slowStart, http, "0", number(30, 900).or("0")},
		{"stickiness.lb_cookie.duration_seconds", http, "86400", number(1, week)},
		{"stickiness.app_cookie.duration_seconds", http, "86400", number(1, week)},
		{appCookieName, http, "", checkCookieName},
		{"waf.http2.traffic_inspection_behavior", http, unlisted, choice("inspect_immediately", "inspect_after_sufficient_data")},
		{"routing.http2.rst_stream_error_forwarding.enabled", http, unlisted, flag},

		{multiValueHeaders, lambda, "false", flag},

		{"proxy_protocol_v2.enabled", network, "false", flag},
		{preserveClientIP, (*targetGroup).hidesClientIP, "false", flag},
		{preserveClientIP, network, "true", flag},
		{closeDeregistered, udp, "true", flag},
		{closeDeregistered, network, "false", flag},
		{unhealthyTermination, ofHosts, "true", flag},
		{unhealthyTermination, ofBalancer, unlisted, flag},
		{unhealthyDraining, ofHosts, "0", number(0, 360000)},
		{unhealthyDraining, ofBalancer, unlisted, number(0, 360000)},

		{failoverOnRemoval, gateway, "no_rebalance", choice("rebalance", "no_rebalance")},
		{failoverOnUnhealthy, gateway, "no_rebalance", choice("rebalance", "no_rebalance")},
		{"send_tcp_reset.on_deregistration.enabled", gateway, "false", flag},
		{"send_tcp_reset.on_unhealthy.enabled", gateway, "false", flag},
	}
}()

// defaultAttributes returns those of a new group. They are most of its size, so groups of one kind share them.
func (s *Service) defaultAttributes(g *targetGroup) attributes {
	kind := groupSettings{TargetType: g.TargetType, Protocol: g.Protocol}
	defaults, ok := s.groupDefaults.Load(kind)
	if !ok {
		defaults, _ = s.groupDefaults.LoadOrStore(kind, groupAttributes.complete(&targetGroup{groupSettings: kind}, nil))
	}
	return defaults.(attributes)
}

func (g *targetGroup) hidesClientIP() bool {
	return g.TargetType == api.TargetTypeEnumIp && (g.Protocol == api.ProtocolEnumTcp || g.Protocol == api.ProtocolEnumTls)
}

func (s *Service) DescribeTargetGroupAttributes(
	c *call.Context, in *api.DescribeTargetGroupAttributesInput,
) (*api.DescribeTargetGroupAttributesOutput, error) {
	if !groupForm.fits(c, in.TargetGroupArn) {
		return nil, c.Refuse(notAnARN, in.TargetGroupArn)
	}
	g, err := targetGroups.Find(c, in.TargetGroupArn)
	if err != nil {
		return nil, err
	}
	described := describeAttributes[api.TargetGroupAttribute](groupAttributes, g, g.Attributes)
	return &api.DescribeTargetGroupAttributesOutput{Attributes: described}, nil
}

func (s *Service) ModifyTargetGroupAttributes(
	c *call.Context, in *api.ModifyTargetGroupAttributesInput,
) (*api.ModifyTargetGroupAttributesOutput, error) {
	var out api.ModifyTargetGroupAttributesOutput
	return &out, targetGroups.Update(c, in.TargetGroupArn, func(g *targetGroup) {
		settings := readSettings(c, repeatedGroupKey, in.Attributes)
		before := groupAttributes.complete(g, g.Attributes)
		var foreign []string
		g.Attributes = groupAttributes.merge(c, g, before, settings, func(key string) { foreign = append(foreign, key) })
		g.checkStickinessType(c) // AWS reports it before a key that the group lacks
		for _, key := range foreign {
			g.refuseKey(c, key)
		}
		if g.isOfBalancer() && !maps.Equal(g.Attributes, before) {
			c.Refuse(albTypeAttributes)
		}
		named := list.Set(list.Map(settings, func(s keyValue) string { return opt.Value(s.Key) }))
		g.ChoseFailoverCount = g.ChoseFailoverCount || named[failoverCount]
		g.checkAttributesTogether(c, named)
		g.checkThresholds(c, named)
		s.checkAttributesInUse(c, g, before)
		out.Attributes = describeAttributes[api.TargetGroupAttribute](groupAttributes, g, g.Attributes)
	})
}

func (g *targetGroup) refuseKey(c *call.Context, key string) {
	switch protocol := string(g.Protocol) + " protocol"; {
	case !groupAttributes.knows(key), strings.HasPrefix(key, "send_tcp_reset."):
		c.Refuse(unknownGroupKey, key)
	case g.isLambda():
		c.Refuse(foreignGroupKey, "target type 'lambda'", key)
	case key == multiValueHeaders:
		c.Refuse(foreignGroupKey, protocol, "lambda.headers.multiple_values.enabled") // AWS's inner name for it
	default:
		c.Refuse(foreignGroupKey, protocol, key)
	}
}
