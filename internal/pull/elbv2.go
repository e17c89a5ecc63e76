package pull

import (
	"slices"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

var elbv2Reads = []string{
	"elbv2.DescribeAccountLimits", "elbv2.DescribeCapacityReservation", "elbv2.DescribeListenerAttributes",
	"elbv2.DescribeListenerCertificates", "elbv2.DescribeListeners", "elbv2.DescribeLoadBalancerAttributes",
	"elbv2.DescribeLoadBalancers", "elbv2.DescribeRules", "elbv2.DescribeTags", "elbv2.DescribeTargetGroupAttributes",
	"elbv2.DescribeTargetGroups", "elbv2.DescribeTargetHealth", "elbv2.DescribeTrustStoreRevocations", "elbv2.DescribeTrustStores",
	"elbv2.GetTrustStoreCaCertificatesBundle", "elbv2.GetTrustStoreRevocationContent",
}

// elbv2Copier copies Application, Network and Gateway Load Balancers. It reads a resource before those that it names,
// so that only a deletion, and no creation, can leave a name without its resource.
type elbv2Copier struct {
	*copier

	// usedGroups holds a guess at each target group that an action names, for the case that it cannot be read.
	usedGroups map[string]*api.CreateTargetGroupInput
	// These hold ARNs.
	copiedGroups, usedTrustStores, targetBalancers set
	// groupNames are those of copiedGroups.
	groupNames set
	// lateTargets register functions and load balancers, which must be there first.
	lateTargets []fixture.Call

	// tags holds those that have been read, by ARN. The rest are read last, in batches, and then go into the inputs.
	tags       map[string][]api.Tag
	tagsOfCall map[string]*[]api.Tag
	// defaultRules holds ARNs. Such a rule comes with its listener, and so gets its tags from a call of their own.
	defaultRules []string
}

func (c *copier) copyELBv2() {
	e := &elbv2Copier{
		copier: c, usedGroups: map[string]*api.CreateTargetGroupInput{}, tags: map[string][]api.Tag{}, tagsOfCall: map[string]*[]api.Tag{},
	}
	all := e.listBalancers()
	e.copyBalancers(e.chosen(all))
	e.copyGroups()

	// A chosen Network Load Balancer may have for its target an Application Load Balancer that is not chosen.
	behind := slices.DeleteFunc(all, func(lb api.LoadBalancer) bool {
		return !e.targetBalancers[opt.Value(lb.LoadBalancerArn)] || c.named.balancers[opt.Value(lb.LoadBalancerArn)]
	})
	if len(behind) > 0 {
		e.copyBalancers(behind)
		e.copyGroups()
	}
	e.copyTrustStores()
	c.addUnder(balancers, "Functions and load balancers as targets", e.lateTargets)
	e.copyTags()

	var limits api.DescribeAccountLimitsOutput
	c.read(&api.DescribeAccountLimitsInput{PageSize: new(elbPageSize)}, &limits)
	for _, limit := range limits.Limits {
		c.copyQuota(&elbv2.Rules, opt.Value(limit.Name), opt.Value(limit.Max))
	}
}

// tagLater notes where the tags of a resource are to go.
func (e *elbv2Copier) tagLater(arn string, to *[]api.Tag) {
	e.tagsOfCall[arn] = to
}

func (e *elbv2Copier) copyTags() {
	var wanted set
	wanted.add(e.defaultRules...)
	for arn := range e.tagsOfCall {
		wanted.add(arn)
	}
	e.readTags(wanted.sorted())
	for arn, to := range e.tagsOfCall {
		*to = e.tags[arn]
	}
	var calls []fixture.Call
	for _, arn := range e.defaultRules {
		if tags := e.tags[arn]; tags != nil {
			calls = append(calls, fixture.Call{Input: &api.AddTagsInput{ResourceArns: []string{arn}, Tags: tags}})
		}
	}
	e.addUnder(balancers, "The tags of default rules", calls)
}

func (e *elbv2Copier) readTags(arns []string) {
	arns = slices.DeleteFunc(arns, func(arn string) bool {
		_, read := e.tags[arn]
		return read
	})
	e.readTagsInBatches("load balancers, listeners, rules, target groups and trust stores", arns, func(batch []string) bool {
		var found api.DescribeTagsOutput
		ok := e.read(&api.DescribeTagsInput{ResourceArns: batch}, &found)
		for _, d := range found.TagDescriptions {
			e.tags[opt.Value(d.ResourceArn)] = inOrder(d.Tags, func(t api.Tag) string { return t.Key })
		}
		return ok
	})
}

// attribute is one on the wire, under any of the API's three names for it.
type attribute interface {
	api.LoadBalancerAttribute | api.ListenerAttribute | api.TargetGroupAttribute
}

// changedAttributes returns, in order, the attributes that have no default or differ from it.
func changedAttributes[A attribute](all []A, defaults map[string]string) []A {
	type keyValue struct{ Key, Value *string }
	all = slices.DeleteFunc(all, func(a A) bool {
		usual, known := defaults[opt.Value(keyValue(a).Key)]
		return known && usual == opt.Value(keyValue(a).Value)
	})
	return inOrder(all, func(a A) string { return opt.Value(keyValue(a).Key) })
}
