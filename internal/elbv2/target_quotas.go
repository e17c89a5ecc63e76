package elbv2

import (
	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

var (
	tooManyInGroup = Rules.Add(rule.Rule{
		ID: "elbv2.target.group-quota", Code: api.ErrTooManyTargets, Evidence: rule.Documented,
		Message: "You have reached the maximum number of targets that you can register with target group '%s': [%d]",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_RegisterTargets.html",
	})
	tooManyFunctions = Rules.Add(rule.Rule{
		ID: "elbv2.target.function-count", Code: api.ErrTooManyTargets, Evidence: rule.Quoted,
		Message: "Up to '1' Lambda function target(s) can be registered, but '%d' were specified",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-tg-lambda-single-target/meta.yaml",
	})
	tooManyTargets = Rules.Add(rule.Rule{
		ID: "elbv2.target.load-balancer-quota", Code: api.ErrTooManyTargets, Evidence: rule.Observed,
		Message: "The maximum number of targets per load balancer '%d' has been reached on load balancer '%s'",
		Source:  "https://github.com/kubernetes/kubernetes/issues/86441",
	})
	tooManyInZone = Rules.Add(rule.Rule{
		ID: "elbv2.target.zone-quota", Code: api.ErrTooManyTargets, Evidence: rule.Documented,
		Message: "The maximum number of targets per Availability Zone '%d' has been reached on load balancer '%s'",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_RegisterTargets.html",
	})
	tooManyRegistrations = Rules.Add(rule.Rule{
		ID: "elbv2.target.registration-quota", Code: api.ErrTooManyRegistrationsForTargetId, Evidence: rule.Documented,
		Message: "You have reached the maximum number of times that target '%s' can be registered with a load balancer: [%d]",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_RegisterTargets.html",
	})
)

// registeredByZone counts the registered targets of each group. Those that are not known to be in one zone are under "".
var registeredByZone = store.NewTally(targets.Table, func(t *target) []store.Share {
	switch {
	case !t.isRegistered():
		return nil
	case t.hasZone():
		return []store.Share{{Owner: t.GroupARN, Item: t.Zone, Amount: 1}}
	default:
		return []store.Share{{Owner: t.GroupARN, Amount: 1}}
	}
})

func (g *targetGroup) checkTargetQuota(c *call.Context) {
	count, limit := 0, c.Limit(targetsPerGroup)
	for _, n := range registeredByZone.Items(c.Tx, g.ARN, "") {
		count += n
	}
	if g.isLambda() || g.isOfBalancer() {
		count, limit = len(list.Set(list.Map(registeredTargets(c, g.ARN), func(t *target) string { return t.ID }))), 1
	}
	switch {
	case count <= limit:
	case g.isLambda():
		c.Refuse(tooManyFunctions, count)
	case g.isOfBalancer():
		c.Refuse(tooManyInGroup.Worded("Up to '1' Application Load Balancer target(s) can be registered, but '%d' were specified"), count)
	default:
		c.Refuse(tooManyInGroup, g.ARN, limit)
	}
}

// checkTargetQuotas counts the targets of all the groups that lb forwards to, among which are those just arriving.
func (lb *loadBalancer) checkTargetQuotas(c *call.Context, arriving []*target) {
	switch {
	case len(arriving) == 0:
	case lb.isApplication():
		lb.limitRegistrations(c, arriving)
		lb.limitTargets(c, tooManyTargets, targetsPerALB, lb.countTargets)
	case lb.isNetwork():
		lb.limitTargets(c, tooManyTargets, targetsPerNLB, lb.countTargets)
		lb.limitTargets(c, tooManyInZone, targetsPerNLBZone, lb.countInFullestZone)
	default:
		lb.limitTargets(c, tooManyInZone, targetsPerGWLBZone, lb.countInFullestZone)
	}
}

// limitTargets visits lb's groups only if the whole region has more targets than the quota allows.
func (lb *loadBalancer) limitTargets(c *call.Context, r *rule.Rule, q *rule.Quota, count func(*call.Context) int) {
	if limit := c.Limit(q); targets.Len(c.Tx) > limit && count(c) > limit {
		c.Refuse(r, limit, lb.ARN)
	}
}

func (lb *loadBalancer) countTargets(c *call.Context) (count int) {
	for _, n := range lb.targetsByZone(c) {
		count += n
	}
	return count
}

// countInFullestZone counts only the targets that are known to be in one zone.
func (lb *loadBalancer) countInFullestZone(c *call.Context) (count int) {
	for zone, n := range lb.targetsByZone(c) {
		if zone != "" {
			count = max(count, n)
		}
	}
	return count
}

func (lb *loadBalancer) targetsByZone(c *call.Context) map[string]int {
	counts := map[string]int{}
	for groupARN := range groupsByLoadBalancer.Items(c.Tx, lb.ARN, "") {
		for zone, n := range registeredByZone.Items(c.Tx, groupARN, "") {
			counts[zone] += n
		}
	}
	return counts
}

// limitRegistrations visits those of a target only if the whole region has more of them than the quota allows.
func (lb *loadBalancer) limitRegistrations(c *call.Context, arriving []*target) {
	limit := c.Limit(registrationsPerALB)
	isBehind := func(t *target) bool {
		return t.isRegistered() && groupsByLoadBalancer.Total(c.Tx, lb.ARN, t.GroupARN) > 0
	}
	for _, targetID := range call.UntilRefused(c, list.Distinct(list.Map(arriving, func(t *target) string { return t.ID }))) {
		if targetsByID.Count(c.Tx, targetID) > limit && list.Count(targetsByID.Find(c.Tx, targetID), isBehind) > limit {
			c.Refuse(tooManyRegistrations, targetID, limit)
		}
	}
}
