package elbv2

import (
	"cmp"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	strictOnly        = []rule.Set{rule.Strict}
	standardAndStrict = []rule.Set{rule.Standard, rule.Strict}
)

// The limits that AWS put on the health checks of Network Load Balancers until November 2022.
// Sending a fixed value unchanged was always accepted, and Terraform does so on every modify.
var (
	nlbInterval = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.nlb-interval", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Quoted, Only: strictOnly,
		Message: "Health check interval '%d' not supported for target groups with the %s protocol. " +
			"Must be one of the following values '[10, 30]'.",
		Source: "https://github.com/cloud-barista/cb-spider/blob/10f49586/cloud-control-manager/cloud-driver/drivers/aws/resources/NLBHandler.go",
	})
	nlbIntervalChange = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.nlb-interval-change", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Documented, Only: strictOnly,
		Message: "You cannot change the health check interval for a target group with the %s protocol",
		Source:  "https://github.com/awsdocs/elb-network-load-balancers-user-guide/blob/5e1d498/doc_source/target-group-health-checks.md",
	})
	nlbProtocolChange = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.nlb-protocol-change", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Observed, Only: standardAndStrict,
		Message: "You cannot change the health check protocol for a target group with the %s protocol",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/2977",
	})
	nlbTimeout = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.nlb-timeout", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Observed, Only: strictOnly,
		Message: "Custom health check timeouts are not supported for health checks for target groups with the %s protocol",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/2708",
	})
	nlbThresholds = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.nlb-thresholds", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Documented, Only: strictOnly,
		Message: "Health check healthy threshold and unhealthy threshold must be the same for target groups with the %s protocol",
		Source:  "https://github.com/awsdocs/elb-network-load-balancers-user-guide/blob/5e1d498/doc_source/target-group-health-checks.md",
	})
	nlbMatcher = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.nlb-matcher", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Observed, Only: standardAndStrict,
		Message: "Custom health check matchers are not supported for health checks for target groups with the %s protocol",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/2708",
	})
)

// hadFixedChecks reports whether those limits covered g. QUIC came after them.
func (g *targetGroup) hadFixedChecks() bool {
	return g.isNetwork() && !isQUIC(g.Protocol)
}

func (g *targetGroup) refuseOddInterval(c *call.Context, change *checkChange) {
	interval := opt.Or(change.HealthCheckIntervalSeconds, g.HealthCheck.Interval)
	if g.hadFixedChecks() && interval != 10 && interval != 30 {
		c.Refuse(nlbInterval, interval, g.Protocol)
	}
}

func (g *targetGroup) refuseFrozenSettings(c *call.Context, change *checkChange) {
	if !g.hadFixedChecks() {
		return
	}
	h := &g.HealthCheck
	if cmp.Or(change.HealthCheckProtocol, h.Protocol) != h.Protocol {
		c.Refuse(nlbProtocolChange, g.Protocol)
	}
	if opt.Or(change.HealthCheckIntervalSeconds, h.Interval) != h.Interval {
		c.Refuse(nlbIntervalChange, g.Protocol)
	}
}

func (g *targetGroup) refuseCustomTiming(c *call.Context, change *checkChange, before *healthCheck) {
	if !g.hadFixedChecks() {
		return
	}
	if g.HealthCheck.Timeout != before.Timeout {
		c.Refuse(nlbTimeout, g.Protocol)
	}
	// What AWS did when one threshold was left out is unknown.
	healthy, unhealthy := change.HealthyThresholdCount, change.UnhealthyThresholdCount
	if healthy == nil || unhealthy == nil || *healthy == before.HealthyThreshold && *unhealthy == before.UnhealthyThreshold {
		return
	}
	if *healthy != *unhealthy {
		c.Refuse(nlbThresholds, g.Protocol)
	}
}

func (g *targetGroup) refuseCustomMatcher(c *call.Context, codes string) {
	if g.hadFixedChecks() && codes != layer4Matcher {
		c.Refuse(nlbMatcher, g.Protocol)
	}
}
