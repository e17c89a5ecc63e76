package elbv2

import (
	"cmp"
	"strconv"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// layer4Matcher is the default of Network and Gateway Load Balancers.
const layer4Matcher = "200-399"

var (
	matcherEmpty = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.matcher-empty", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Health check matcher %s code cannot be empty",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/2351",
	})
	matcherRange = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.matcher-range", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Health check matcher %s code '%s' must be within '%d-%d' inclusive",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/blob/14f56e09/internal/service/elbv2/target_group_test.go",
	})
	matcherOnTCP = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.tcp-check-matcher", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Observed,
		Message: "Health check matchers are not supported for TCP health checks",
		Source:  "https://github.com/awsdocs/aws-cloudformation-user-guide/pull/186",
	})
	geneveMatcher = Rules.Add(rule.Rule{
		ID: "elbv2.target-group.geneve-matcher", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Quoted,
		Message: "Custom health check matchers are not supported for the requested target group",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/elbv2/pf-elbv2-tg-matcher-range-geneve/meta.yaml",
	})
)

// changeMatcher sets and checks the codes that count as healthy, if any were sent.
func (g *targetGroup) changeMatcher(c *call.Context, sent *api.Matcher) {
	if sent == nil {
		return
	}
	family, codes, stray, lowest, highest := "HTTP", opt.Value(sent.HttpCode), opt.Value(sent.GrpcCode), 200, 499
	switch {
	case g.isGRPC():
		family, codes, stray, lowest, highest = grpc, stray, codes, 0, 99
	case g.isNetwork():
		highest = 599
	}

	switch {
	case codes == "":
		c.Refuse(matcherEmpty, family)
		g.HealthCheck.StrayMatcher = stray
		return
	case codes == g.HealthCheck.Matcher:
		g.HealthCheck.StrayMatcher = ""
		return
	case g.HealthCheck.Protocol == api.ProtocolEnumTcp:
		c.Refuse(matcherOnTCP)
	case g.isGateway() && codes != layer4Matcher:
		c.Refuse(geneveMatcher)
	}
	g.refuseCustomMatcher(c, codes)
	if code, found := codeOutside(codes, lowest, highest); found {
		c.Refuse(matcherRange, family, code, lowest, highest)
	}
	g.HealthCheck.Matcher, g.HealthCheck.StrayMatcher = codes, ""
}

// codeOutside returns the first code of a list such as "200,300-399" that is not in a range, or an item that is malformed.
func codeOutside(codes string, lowest, highest int) (code string, found bool) {
	for item := range strings.SplitSeq(codes, ",") {
		from, to, isRange := strings.Cut(strings.TrimSpace(item), "-")
		switch first, _ := strconv.Atoi(from); {
		case !within(from, lowest, highest):
			return cmp.Or(from, item), true
		case isRange && !within(to, lowest, highest):
			return cmp.Or(to, item), true
		case isRange && !within(to, first, highest):
			return item, true
		}
	}
	return "", false
}

func (g *targetGroup) describeMatcher() *api.Matcher {
	switch own, stray := opt.NonZeroField(&g.HealthCheck.Matcher), opt.NonZeroField(&g.HealthCheck.StrayMatcher); {
	case own == nil && stray == nil:
		return nil
	case g.isGRPC():
		return &api.Matcher{GrpcCode: own, HttpCode: stray}
	default:
		return &api.Matcher{HttpCode: own, GrpcCode: stray}
	}
}
