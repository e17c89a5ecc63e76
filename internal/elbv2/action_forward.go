package elbv2

import (
	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const (
	maxWeight = 999
	// week, in seconds, is the longest that stickiness or a session can last.
	week = 604800
)

var (
	groupMissing = Rules.Add(rule.Rule{
		ID: "elbv2.action.target-group-required", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "A target group ARN must be specified",
		Source:  "https://github.com/cloudposse/terraform-aws-alb/issues/134",
	})
	formsDiffer = Rules.Add(rule.Rule{
		ID: "elbv2.action.forward-forms", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "You can specify both a target group list and a top-level target group ARN only if the ARNs match",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/721ffb51/rules/elbv2/pf-elbv2-action-forward-tgarn-conflict/meta.yaml",
	})
	tooManyPerAction = Rules.Add(rule.Rule{
		ID: "elbv2.action.target-group-count", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "You cannot specify more than %d target groups per action",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-action-forward-tg-count-max/meta.yaml",
	})
	weightRange = Rules.Add(rule.Rule{
		ID: "elbv2.action.weight", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "The weight for each target group must be between 0 and 999, inclusive",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-action-forward-weight-required-multi/meta.yaml",
	})
	durationRange = Rules.Add(rule.Rule{
		ID: "elbv2.action.stickiness-duration", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Target group stickiness duration must be between 1 and 604800 seconds",
		Source:  "https://github.com/pulumi/pulumi-aws/issues/1824",
	})
	durationMissing = Rules.Add(rule.Rule{
		ID: "elbv2.action.stickiness-duration-required", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "You must provide a duration when enabling target group stickiness",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-action-forward-stickiness-duration-required/meta.yaml",
	})
	durationOnTLS = Rules.Add(rule.Rule{
		ID: "elbv2.action.stickiness-tls", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "Target group stickiness duration cannot be configured on load balancers of type 'network'",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-action-forward-stickiness-tls/meta.yaml",
	})
)

// newForward returns the long form of a forward action, whichever was sent.
// Nearly every action has these. Sharing them keeps thousands of rules within the processor's cache while they are listed.
var (
	soleWeight = new(int32(1))
	notSticky  = &api.TargetGroupStickinessConfig{Enabled: new(false)}
)

func (at ruleParents) newForward(c *call.Context, sent *api.Action) *api.ForwardActionConfig {
	config := opt.Value(sent.ForwardConfig)
	switch groups, groupARN := config.TargetGroups, opt.Value(sent.TargetGroupArn); {
	case len(groups) == 0 && groupARN == "":
		c.Refuse(groupMissing)
	case len(groups) == 0:
		config.TargetGroups = []api.TargetGroupTuple{{TargetGroupArn: &groupARN}}
	case groupARN != "" && (len(groups) > 1 || opt.Value(groups[0].TargetGroupArn) != groupARN):
		c.Refuse(formsDiffer) // with the rule off, the list wins
	case len(groups) > c.Limit(groupsPerAction):
		c.Refuse(tooManyPerAction, c.Limit(groupsPerAction))
	}
	isAlone := len(config.TargetGroups) == 1
	config.TargetGroups = list.Map(config.TargetGroups, func(t api.TargetGroupTuple) api.TargetGroupTuple {
		switch inRange := 0 <= opt.Value(t.Weight) && opt.Value(t.Weight) <= maxWeight; {
		case opt.Value(t.TargetGroupArn) == "":
			c.Refuse(groupMissing)
		case isAlone && !inRange: // in spite of these words, nothing shows that AWS refuses 0
			c.Refuse(weightRange.Worded("The weight for the target group must be between 1 and 999, inclusive"))
		case !isAlone && (t.Weight == nil || !inRange):
			c.Refuse(weightRange)
		case t.Weight == nil && at.lb.isApplication():
			t.Weight = soleWeight
		}
		if g, ok := targetGroups.Get(c.Tx, opt.Value(t.TargetGroupArn)); ok {
			t.TargetGroupArn = &g.ARN // the same text, held once
		}
		return t
	})
	config.TargetGroupStickinessConfig = at.newStickiness(c, opt.Value(config.TargetGroupStickinessConfig))
	return &config
}

func (at ruleParents) newStickiness(c *call.Context, config api.TargetGroupStickinessConfig) *api.TargetGroupStickinessConfig {
	enabled := opt.Value(config.Enabled)
	switch duration := config.DurationSeconds; {
	case duration == nil:
		if enabled && at.lb.isApplication() {
			c.Refuse(durationMissing)
		}
	case *duration < 1 || *duration > week:
		c.Refuse(durationRange)
	case enabled && at.listener.Protocol == api.ProtocolEnumTls: // the one case in which AWS was seen to say so
		c.Refuse(durationOnTLS)
	}
	switch {
	case at.lb.isGateway():
		return nil
	case !enabled && config.DurationSeconds == nil:
		return notSticky
	}
	config.Enabled = &enabled
	return &config
}

// targetGroupARNs returns the groups that stored actions forward to, each once.
func targetGroupARNs(actions []api.Action) []string {
	var groupARNs []string
	for _, a := range actions {
		for _, t := range opt.Value(a.ForwardConfig).TargetGroups {
			groupARNs = append(groupARNs, opt.Value(t.TargetGroupArn))
		}
	}
	return list.Distinct(groupARNs)
}
