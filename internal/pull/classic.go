package pull

import (
	"fmt"
	"reflect"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/elb"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

var classicReads = []string{
	"elb.DescribeAccountLimits", "elb.DescribeLoadBalancerAttributes", "elb.DescribeLoadBalancerPolicies", "elb.DescribeLoadBalancers",
	"elb.DescribeTags",
}

func (c *copier) copyClassic() {
	var found api.DescribeLoadBalancersOutput
	c.readList("Classic Load Balancers", &api.DescribeLoadBalancersInput{PageSize: new(elbPageSize)}, &found)
	nameOf := func(lb api.LoadBalancerDescription) string { return opt.Value(lb.LoadBalancerName) }
	chosen := slices.DeleteFunc(inOrder(found.LoadBalancerDescriptions, nameOf), func(lb api.LoadBalancerDescription) bool {
		return !c.Choice.picksName(nameOf(lb))
	})
	tags := c.readClassicTags(list.Map(chosen, nameOf))
	chosen = slices.DeleteFunc(chosen, func(lb api.LoadBalancerDescription) bool {
		values := map[string]string{}
		for _, t := range tags[nameOf(lb)] {
			values[t.Key] = opt.Value(t.Value)
		}
		return !c.Choice.picksTags(values)
	})
	for i, lb := range chosen {
		c.progress("Reading Classic Load Balancer %s (%d of %d).", nameOf(lb), i+1, len(chosen))
		c.copyClassicBalancer(&lb, tags[nameOf(lb)])
	}

	var limits api.DescribeAccountLimitsOutput
	c.read(&api.DescribeAccountLimitsInput{PageSize: new(elbPageSize)}, &limits)
	for _, limit := range limits.Limits {
		c.copyQuota(&elb.Rules, opt.Value(limit.Name), opt.Value(limit.Max))
	}
}

func (c *copier) readClassicTags(names []string) map[string][]api.Tag {
	tags := map[string][]api.Tag{}
	c.readTagsInBatches("Classic Load Balancers", names, func(batch []string) bool {
		var found api.DescribeTagsOutput
		ok := c.read(&api.DescribeTagsInput{LoadBalancerNames: batch}, &found)
		for _, d := range found.TagDescriptions {
			tags[opt.Value(d.LoadBalancerName)] = inOrder(d.Tags, func(t api.Tag) string { return t.Key })
		}
		return ok
	})
	return tags
}

func (c *copier) copyClassicBalancer(lb *api.LoadBalancerDescription, tags []api.Tag) {
	var (
		name  = opt.Value(lb.LoadBalancerName)
		title = "Classic Load Balancer " + name

		attributes api.DescribeLoadBalancerAttributesOutput
		policies   api.DescribeLoadBalancerPoliciesOutput
	)
	if !c.readPart("attributes", title, &api.DescribeLoadBalancerAttributesInput{LoadBalancerName: name}, &attributes) {
		return
	}
	if len(opt.Value(lb.Policies).OtherPolicies) > 0 { // the description has all of a cookie's policy
		c.readPart("policies", title, &api.DescribeLoadBalancerPoliciesInput{LoadBalancerName: &name}, &policies)
	}
	lb.ListenerDescriptions = inOrder(lb.ListenerDescriptions, func(l api.ListenerDescription) string {
		return fmt.Sprintf("%05d", opt.Value(l.Listener).LoadBalancerPort)
	})

	creation := c.classicCreationOf(lb, tags)
	creation.Heading = title
	c.add(balancers, creation)
	inputs := classicPoliciesOf(lb, policies.PolicyDescriptions)
	if opt.Value(lb.HealthCheck).Target != "" {
		inputs = append(inputs, &api.ConfigureHealthCheckInput{LoadBalancerName: name, HealthCheck: *lb.HealthCheck})
	}
	if changed := c.changedClassicAttributes(opt.Value(attributes.LoadBalancerAttributes)); !reflect.ValueOf(changed).IsZero() {
		inputs = append(inputs, &api.ModifyLoadBalancerAttributesInput{LoadBalancerName: name, LoadBalancerAttributes: changed})
	}
	idOf := func(i api.Instance) string { return opt.Value(i.InstanceId) }
	for some := range slices.Chunk(inOrder(lb.Instances, idOf), targetsPerCall) {
		c.named.instances.add(list.Map(some, idOf)...)
		inputs = append(inputs, &api.RegisterInstancesWithLoadBalancerInput{LoadBalancerName: name, Instances: some})
	}
	for _, input := range inputs {
		c.add(balancers, fixture.Call{Input: input})
	}
}

func (c *copier) classicCreationOf(lb *api.LoadBalancerDescription, tags []api.Tag) fixture.Call {
	in := &api.CreateLoadBalancerInput{
		LoadBalancerName: opt.Value(lb.LoadBalancerName), Scheme: lb.Scheme, Tags: tags,
		Subnets: sortedTexts(lb.Subnets), SecurityGroups: sortedTexts(lb.SecurityGroups),
	}
	source := opt.Value(lb.SourceSecurityGroup)
	assigned := assignedOf("DNSName", opt.Value(lb.DNSName), "CanonicalHostedZoneNameID", opt.Value(lb.CanonicalHostedZoneNameID),
		"CreatedTime", elbTime(lb.CreatedTime), "VPCId", opt.Value(lb.VPCId), "SourceSecurityGroup.GroupName", opt.Value(source.GroupName))
	if owner := opt.Value(source.OwnerAlias); owner != "" && owner != c.account {
		assigned["SourceSecurityGroup.OwnerAlias"] = owner
	}
	if in.Subnets == nil {
		in.AvailabilityZones = sortedTexts(lb.AvailabilityZones)
	}
	for _, d := range lb.ListenerDescriptions {
		l := opt.Value(d.Listener)
		if l.SSLCertificateId = nonEmpty(l.SSLCertificateId); l.SSLCertificateId != nil {
			c.named.certificates.add(*l.SSLCertificateId)
			assigned["Policies"] = "none" // in place of today's default, which the source may lack
		}
		in.Listeners = append(in.Listeners, l)
	}
	c.named.vpcs.add(opt.Value(lb.VPCId))
	c.named.subnets.add(lb.Subnets...)
	c.named.securityGroups.add(lb.SecurityGroups...)
	c.named.dnsNames.add(opt.Value(lb.DNSName))
	return fixture.Call{Input: in, Assigned: assigned}
}

// changedClassicAttributes returns the groups of attributes that differ from those of a new load balancer.
func (c *copier) changedClassicAttributes(a api.LoadBalancerAttributes) (changed api.LoadBalancerAttributes) {
	usual := elb.DefaultAttributes()
	if !reflect.DeepEqual(a.CrossZoneLoadBalancing, usual.CrossZoneLoadBalancing) {
		changed.CrossZoneLoadBalancing = a.CrossZoneLoadBalancing
	}
	if !reflect.DeepEqual(a.ConnectionSettings, usual.ConnectionSettings) {
		changed.ConnectionSettings = a.ConnectionSettings
	}
	if !reflect.DeepEqual(a.ConnectionDraining, usual.ConnectionDraining) {
		changed.ConnectionDraining = a.ConnectionDraining
	}
	if log := a.AccessLog; log != nil && *log != (api.AccessLog{}) {
		log.S3BucketName = nonEmpty(log.S3BucketName)
		changed.AccessLog = log
		c.named.buckets.add(opt.Value(log.S3BucketName))
	}
	for _, extra := range inOrder(a.AdditionalAttributes, func(a api.AdditionalAttribute) string { return opt.Value(a.Key) }) {
		if !reflect.DeepEqual(extra, usual.AdditionalAttributes[0]) {
			changed.AdditionalAttributes = append(changed.AdditionalAttributes, extra)
		}
	}
	return changed
}
