package elbv2

import (
	"cmp"
	"math"
	"regexp"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const trafficPort = "traffic-port"

var (
	checkDisabled = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.check-disabled", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Quoted,
		Message: "Health check enabled must be true for target groups with target type '%s'",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/721ffb51/rules/elbv2/pf-elbv2-tg-hc-enabled-required/meta.yaml",
	})
	checkProtocol = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.check-protocol", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "Health check protocol '%s' must be one of '%s'",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-tg-hc-protocol-unsupported/meta.yaml",
	})
	pathOnTCP = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.tcp-check-path", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Quoted,
		Message: "Health check paths are not supported for TCP health checks",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/332df49e/rules/elbv2/pf-elbv2-tcp-health-check-path/meta.yaml",
	})
	layer7Incomplete = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.check-incomplete", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Path and return code are required for layer 7 health checks.",
		Source:  "https://github.com/ansible-collections/community.aws/issues/2462",
	})
	checkPath = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.check-path", Code: awserr.ValidationError, Evidence: rule.Unverified,
		Message: "Health check path '%s' must begin with a '/' character " +
			"and can only contain printable ASCII characters, without spaces",
	})
	checkPort = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.check-port", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "Health check port '%s' must be within '1-65535' or 'traffic-port'",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/elbv2/pf-elbv2-tg-hc-port-format/meta.yaml",
	})
	intervalTooShort = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.check-interval", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Health check interval must be greater than the timeout.",
		Source:  "https://github.com/terraform-linters/tflint-ruleset-aws/issues/404",
	})
	timeoutNotBelow = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.check-timeout", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Health check timeout '%d' must be smaller than the interval '%d'",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/2366",
	})
	timeoutAbove = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.check-timeout-above-interval", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "Health check timeout '%d' must be smaller than or equal to the interval '%d'",
		Source:  "https://github.com/cloudposse/terraform-aws-nlb/pull/54",
	})
)

var validCheckPath = regexp.MustCompile(`^/[!-~]*$`)

// healthCheck is how a group's targets are checked. Unless a rule is off, a TCP check has no path and no matcher,
// and that of a Lambda function no protocol and no port.
type healthCheck struct {
	Enabled  bool             `json:"enabled"`
	Protocol api.ProtocolEnum `json:"protocol,omitzero"`
	Port     string           `json:"port,omitzero"`
	Path     string           `json:"path,omitzero"`
	// Matcher holds gRPC codes if the group's protocol version is gRPC, and otherwise HTTP codes.
	Matcher string `json:"matcher,omitzero"`
	// StrayMatcher holds codes of the other family that were sent in their place. It only reads back.
	StrayMatcher       string `json:"stray_matcher,omitzero"`
	Interval           int32  `json:"interval_seconds"`
	Timeout            int32  `json:"timeout_seconds"`
	HealthyThreshold   int32  `json:"healthy_threshold"`
	UnhealthyThreshold int32  `json:"unhealthy_threshold"`
}

// checkChange is the members of a request that concern the health check. On create, it changes the defaults.
type checkChange = api.ModifyTargetGroupInput

func (g *targetGroup) setFirstHealthCheck(c *call.Context, in *api.CreateTargetGroupInput) {
	change := &checkChange{
		HealthCheckEnabled:         in.HealthCheckEnabled,
		HealthCheckProtocol:        in.HealthCheckProtocol,
		HealthCheckPort:            in.HealthCheckPort,
		HealthCheckPath:            in.HealthCheckPath,
		HealthCheckIntervalSeconds: in.HealthCheckIntervalSeconds,
		HealthCheckTimeoutSeconds:  in.HealthCheckTimeoutSeconds,
		HealthyThresholdCount:      in.HealthyThresholdCount,
		UnhealthyThresholdCount:    in.UnhealthyThresholdCount,
		Matcher:                    in.Matcher,
	}
	g.HealthCheck = g.defaultHealthCheck(c, in.HealthCheckProtocol)
	g.checkCheckProtocol(c, change)
	g.refuseOddInterval(c, change)
	g.changeHealthCheck(c, change)
}

func (s *Service) ModifyTargetGroup(c *call.Context, in *api.ModifyTargetGroupInput) (*api.ModifyTargetGroupOutput, error) {
	var out api.ModifyTargetGroupOutput
	return &out, targetGroups.Update(c, in.TargetGroupArn, func(g *targetGroup) {
		if in.HealthCheckProtocol != g.HealthCheck.Protocol {
			g.checkCheckProtocol(c, in)
		}
		g.refuseFrozenSettings(c, in)
		g.changeHealthCheck(c, in)
		out.TargetGroups = []api.TargetGroup{g.describe(c)}
	})
}

// defaultHealthCheck returns what AWS fills in around a protocol, which is itself optional.
func (g *targetGroup) defaultHealthCheck(c *call.Context, protocol api.ProtocolEnum) healthCheck {
	h := healthCheck{
		Enabled: true, Protocol: cmp.Or(protocol, api.ProtocolEnumTcp), Port: trafficPort, Path: "/", Matcher: layer4Matcher,
		Interval: 30, Timeout: 5, HealthyThreshold: 5, UnhealthyThreshold: 2,
	}
	if g.isHTTP() {
		h.Protocol = cmp.Or(protocol, g.Protocol)
	} else if g.isOfBalancer() {
		h.Protocol = cmp.Or(protocol, api.ProtocolEnumHttp)
	}
	switch {
	case g.isLambda():
		h.Enabled, h.Protocol, h.Port, h.Matcher, h.Interval, h.Timeout = false, "", "", "200", 35, 30
	case g.isGRPC():
		h.Path, h.Matcher = "/AWS.ALB/healthcheck", "12"
	case g.isHTTP():
		h.Matcher = "200"
	case g.isGateway():
		h.Port, h.Interval = "80", 10
	case h.Protocol == api.ProtocolEnumHttp:
		h.Timeout = 6
	default:
		h.Timeout = 10
	}
	if h.Protocol == api.ProtocolEnumTcp {
		h.Path, h.Matcher = "", ""
	}
	if c.Strict() && g.hadFixedChecks() {
		h.HealthyThreshold, h.UnhealthyThreshold = 3, 3
	}
	return h
}

func (g *targetGroup) checkCheckProtocol(c *call.Context, change *checkChange) {
	switch p := change.HealthCheckProtocol; {
	case g.isLambda() && p != "":
		c.Refuse(lambdaSetting, "Health check protocol")
	case p == "", isHTTP(p):
	case (g.isHTTP() || g.isOfBalancer()) && p == api.ProtocolEnumTcp:
		c.Refuse(checkProtocol, p, "HTTP, HTTPS")
	case p != api.ProtocolEnumTcp:
		c.Refuse(checkProtocol, p, "HTTP, HTTPS, TCP")
	}
}

// changeHealthCheck applies a change to g.HealthCheck, and checks what then differs.
func (g *targetGroup) changeHealthCheck(c *call.Context, change *checkChange) {
	before, h := g.HealthCheck, &g.HealthCheck
	h.Protocol = cmp.Or(change.HealthCheckProtocol, h.Protocol)
	if h.Protocol == api.ProtocolEnumTcp && before.Protocol != h.Protocol {
		h.Path, h.Matcher, h.StrayMatcher = "", "", ""
	}
	h.Enabled = opt.Or(change.HealthCheckEnabled, h.Enabled)
	h.Path = opt.Or(change.HealthCheckPath, h.Path)
	h.Interval = opt.Or(change.HealthCheckIntervalSeconds, h.Interval)
	h.Timeout = opt.Or(change.HealthCheckTimeoutSeconds, h.Timeout)
	h.HealthyThreshold = opt.Or(change.HealthyThresholdCount, h.HealthyThreshold)
	h.UnhealthyThreshold = opt.Or(change.UnhealthyThresholdCount, h.UnhealthyThreshold)
	if !g.isLambda() {
		h.Port = opt.Or(change.HealthCheckPort, h.Port)
	}

	if !h.Enabled && before.Enabled && !g.isLambda() {
		c.Refuse(checkDisabled, g.TargetType)
	}
	if h.Port != before.Port && h.Port != trafficPort && !within(h.Port, 1, math.MaxUint16) {
		c.Refuse(checkPort, h.Port)
	}
	if h.Protocol != before.Protocol || h.Path != before.Path {
		g.checkCheckPath(c, change)
	}
	g.refuseCustomTiming(c, change, &before)
	g.checkTiming(c, change, &before)
	g.changeMatcher(c, change.Matcher)
}

func (g *targetGroup) checkCheckPath(c *call.Context, change *checkChange) {
	switch h := &g.HealthCheck; {
	case h.Protocol == api.ProtocolEnumTcp:
		if change.HealthCheckPath != nil {
			c.Refuse(pathOnTCP)
		}
	case h.Path == "" || h.Matcher == "" && change.Matcher == nil: // it was a TCP check, and modify has no defaults
		c.Refuse(layer7Incomplete)
	case !validCheckPath.MatchString(h.Path):
		c.Refuse(checkPath, h.Path)
	}
}

func (g *targetGroup) checkTiming(c *call.Context, change *checkChange, before *healthCheck) {
	h, sent := &g.HealthCheck, change.HealthCheckTimeoutSeconds != nil
	retimed := h.Enabled != before.Enabled || h.Interval != before.Interval || h.Timeout != before.Timeout
	switch {
	case h.Timeout < h.Interval, !retimed:
	case !g.isHTTP() && sent && h.Timeout > h.Interval:
		c.Refuse(timeoutAbove, h.Timeout, h.Interval)
	case g.isNetwork(), g.isGateway(): // the two may be equal, and whether a default timeout counts is unknown
	case g.isLambda() && !h.Enabled:
	case sent:
		c.Refuse(timeoutNotBelow, h.Timeout, h.Interval)
	default:
		c.Refuse(intervalTooShort)
	}
}
