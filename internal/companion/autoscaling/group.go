package autoscaling

import (
	"cmp"
	"slices"
	"time"

	api "github.com/fakelb/fakelb/internal/api/autoscalingapi"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

var groups = &resource.Kind[group]{
	Table: store.Regional[group](&Tables, "autoscaling/groups").Called("Auto Scaling group"),
	ID:    func(g *group) string { return g.Name }, NotFound: groupNotFound,
}

var (
	groupNotFound = Rules.AddFixed(rule.Rule{
		ID: "autoscaling.group.not-found", Code: awserr.ValidationError, Evidence: rule.Documented,
		Source:  "https://github.com/getmoto/moto/blob/0af643a5d/tests/test_autoscaling/test_autoscaling.py",
		Message: "AutoScalingGroup name not found - AutoScalingGroup '%s' not found",
	})
	duplicateGroup = Rules.AddFixed(rule.Rule{
		ID: "autoscaling.group.duplicate", Code: api.ErrAlreadyExists, Evidence: rule.Documented,
		Source:  reference + "CreateAutoScalingGroup.html",
		Message: "AutoScalingGroup by this name already exists - A group with the name %s already exists",
	})
	groupInUse = Rules.Add(rule.Rule{
		ID: "autoscaling.group.has-instances", Code: api.ErrResourceInUse, Evidence: rule.Documented,
		Source:  reference + "DeleteAutoScalingGroup.html",
		Message: "You cannot delete an AutoScalingGroup while there are instances or pending Spot instance request(s) still in the group.",
	})
	groupProtected = Rules.Add(rule.Rule{
		ID: "autoscaling.group.deletion-protection", Code: awserr.ValidationError, Evidence: rule.Documented,
		Source:  reference + "CreateAutoScalingGroup.html",
		Message: "The Auto Scaling group cannot be deleted while its deletion protection is '%s'.",
	})
	sizesReversed = Rules.Add(rule.Rule{
		ID: "autoscaling.group.min-above-max", Code: awserr.ValidationError, Evidence: rule.Documented,
		Source: reference + "CreateAutoScalingGroup.html", Message: "Max bound, %d, must be greater than or equal to min bound, %d",
	})
	desiredOutOfRange = Rules.Add(rule.Rule{
		ID: "autoscaling.group.desired-capacity", Code: awserr.ValidationError, Evidence: rule.Observed,
		Source:  "https://github.com/banzaicloud/pipeline/issues/3017",
		Message: "Desired capacity:%d must be between the specified min size:%d and max size:%d",
	})
)

type group struct {
	Name      string    `json:"name"`
	ARN       string    `json:"arn"`
	CreatedAt time.Time `json:"created_at"`

	MinSize int32 `json:"min_size"`
	MaxSize int32 `json:"max_size"`
	Desired int32 `json:"desired"`
	// A group has either a Template or a Mixed policy.
	Template *api.LaunchTemplateSpecification `json:"template,omitzero"`
	Mixed    *api.MixedInstancesPolicy        `json:"mixed,omitzero"`
	placement
	Settings settings `json:"settings"`

	TargetGroups  []string `json:"target_groups,omitzero"`
	LoadBalancers []string `json:"load_balancers,omitzero"`
	LatticeGroups []string `json:"lattice_groups,omitzero"`

	Tags resource.Tags `json:"tags,omitzero"`
	// Propagated has the keys of the tags that new instances get.
	Propagated map[string]bool `json:"propagated,omitzero"`
	Metrics    []string        `json:"metrics,omitzero"`
	Suspended  []string        `json:"suspended,omitzero"`

	// Both are oldest first.
	Instances  []instance `json:"instances,omitzero"`
	Activities []activity `json:"activities,omitzero"`
}

func (s *Service) CreateAutoScalingGroup(c *call.Context, in *api.CreateAutoScalingGroupInput) (*api.CreateAutoScalingGroupOutput, error) {
	switch {
	case c.Settings.IsUpstream("ec2"):
		c.Refuse(resource.NotEmulated, "Auto Scaling while the upstream emulator answers EC2 and holds the launch templates")
	case in.InstanceId != nil:
		c.Refuse(resource.NotEmulated, "a group that is made from an instance")
	case len(in.LifecycleHookSpecificationList) > 0:
		c.Refuse(resource.NotEmulated, "lifecycle hooks")
	case in.Operator != nil:
		c.Refuse(resource.NotEmulated, "the Operator of a group")
	case groups.Has(c, in.AutoScalingGroupName):
		c.Refuse(duplicateGroup, in.AutoScalingGroupName)
	}
	g := &group{
		Name: in.AutoScalingGroupName, ARN: newARN(c, in.AutoScalingGroupName), CreatedAt: resource.AssignedTime(c, "CreatedTime"),
		Settings: defaultSettings(c),
	}
	g.addTags(c, in.Tags)
	s.configure(c, g, asUpdate(in))
	named := slices.Concat(sourcesOf(classic, in.LoadBalancerNames), sourcesOf(targetGroup, in.TargetGroupARNs))
	s.attach(c, g, append(named, typed(c, in.TrafficSources)...))
	s.settle(c, g)
	groups.Save(c, g)
	return &api.CreateAutoScalingGroupOutput{}, nil
}

// newARN need not ask whether a fixture's is taken, since it ends in the name.
func newARN(c *call.Context, name string) string {
	if c.Fixture != nil && c.Fixture.ID == name {
		c.TakeID()
	}
	form := resource.IDForm{Before: c.ARN("autoscaling", "autoScalingGroup:"), After: ":autoScalingGroupName/" + name}
	return cmp.Or(form.Claim(c, func(string) bool { return false }), form.Before+id.UUID()+form.After)
}

// asUpdate returns the part of a new group's request that an update can also send.
func asUpdate(in *api.CreateAutoScalingGroupInput) *api.UpdateAutoScalingGroupInput {
	return &api.UpdateAutoScalingGroupInput{
		MinSize: &in.MinSize, MaxSize: &in.MaxSize, DesiredCapacity: in.DesiredCapacity, DesiredCapacityType: in.DesiredCapacityType,
		LaunchTemplate: in.LaunchTemplate, MixedInstancesPolicy: in.MixedInstancesPolicy, LaunchConfigurationName: in.LaunchConfigurationName,
		VPCZoneIdentifier: in.VPCZoneIdentifier, AvailabilityZones: in.AvailabilityZones, AvailabilityZoneIds: in.AvailabilityZoneIds,
		HealthCheckType: in.HealthCheckType, HealthCheckGracePeriod: in.HealthCheckGracePeriod, DefaultCooldown: in.DefaultCooldown,
		DefaultInstanceWarmup: in.DefaultInstanceWarmup, MaxInstanceLifetime: in.MaxInstanceLifetime, PlacementGroup: in.PlacementGroup,
		TerminationPolicies: in.TerminationPolicies, NewInstancesProtectedFromScaleIn: in.NewInstancesProtectedFromScaleIn,
		CapacityRebalance: in.CapacityRebalance, Context: in.Context, ServiceLinkedRoleARN: in.ServiceLinkedRoleARN,
		DeletionProtection: in.DeletionProtection, InstanceMaintenancePolicy: in.InstanceMaintenancePolicy,
		AvailabilityZoneDistribution: in.AvailabilityZoneDistribution, AvailabilityZoneImpairmentPolicy: in.AvailabilityZoneImpairmentPolicy,
		CapacityReservationSpecification: in.CapacityReservationSpecification, InstanceLifecyclePolicy: in.InstanceLifecyclePolicy,
	}
}

func (s *Service) configure(c *call.Context, g *group, in *api.UpdateAutoScalingGroupInput) {
	g.resize(c, opt.Or(in.MinSize, g.MinSize), opt.Or(in.MaxSize, g.MaxSize), in.DesiredCapacity)
	g.Settings.merge(c, in)
	if in.LaunchConfigurationName != nil {
		c.Refuse(resource.NotEmulated, "launch configurations")
	}
	s.place(c, g, in)
	g.setTemplate(c, in.LaunchTemplate, in.MixedInstancesPolicy)
}

// resize moves the desired capacity within the new bounds, unless the request gives one.
func (g *group) resize(c *call.Context, minSize, maxSize int32, desired *int32) {
	g.MinSize, g.MaxSize, g.Desired = minSize, maxSize, opt.Or(desired, min(max(g.Desired, minSize), maxSize))
	switch {
	case min(minSize, g.Desired) < 0:
		c.Refuse(invalidValue, min(minSize, g.Desired), "the size of a group")
	case maxSize < minSize:
		c.Refuse(sizesReversed, maxSize, minSize)
	case g.Desired < minSize || g.Desired > maxSize:
		c.Refuse(desiredOutOfRange, g.Desired, minSize, maxSize)
	}
}

// update changes a group, which then launches and terminates what it needs to.
func (s *Service) update(c *call.Context, name string, change func(*group)) error {
	return groups.Update(c, name, func(g *group) {
		change(g)
		s.settle(c, g)
	})
}

func (s *Service) UpdateAutoScalingGroup(c *call.Context, in *api.UpdateAutoScalingGroupInput) (*api.UpdateAutoScalingGroupOutput, error) {
	return &api.UpdateAutoScalingGroupOutput{}, s.update(c, in.AutoScalingGroupName, func(g *group) { s.configure(c, g, in) })
}

func (s *Service) SetDesiredCapacity(c *call.Context, in *api.SetDesiredCapacityInput) (*api.SetDesiredCapacityOutput, error) {
	err := s.update(c, in.AutoScalingGroupName, func(g *group) { g.resize(c, g.MinSize, g.MaxSize, &in.DesiredCapacity) })
	return &api.SetDesiredCapacityOutput{}, err
}

func (s *Service) DeleteAutoScalingGroup(c *call.Context, in *api.DeleteAutoScalingGroupInput) (*api.DeleteAutoScalingGroupOutput, error) {
	return &api.DeleteAutoScalingGroupOutput{}, groups.Delete(c, in.AutoScalingGroupName, func(g *group) {
		switch force, level := opt.Value(in.ForceDelete), g.Settings.DeletionProtection; {
		case level == api.DeletionProtectionPreventAllDeletion, level == api.DeletionProtectionPreventForceDeletion && force:
			c.Refuse(groupProtected, level)
		case len(g.Instances) > 0 && !force:
			c.Refuse(groupInUse)
		}
		s.dispose(c, g, g.Instances)
	})
}

func (*Service) DescribeAutoScalingGroups(
	c *call.Context, in *api.DescribeAutoScalingGroupsInput,
) (*api.DescribeAutoScalingGroupsOutput, error) {
	checkLength(c, "group names", in.AutoScalingGroupNames, maxPage)
	at, matches := pageAt(c, in.NextToken, in.MaxRecords, maxPage/2), groupFilter(c, in.Filters)
	var page []*group
	var out api.DescribeAutoScalingGroupsOutput
	if len(in.AutoScalingGroupNames) == 0 {
		page, out.NextToken = groups.List(c, at, matches)
	} else {
		for _, name := range call.UntilRefused(c, list.Distinct(in.AutoScalingGroupNames)) {
			if g, found := groups.Lookup(c, name); found && matches(g) {
				page = append(page, g)
			}
		}
		page, out.NextToken = resource.Cut(at, page, groups.ID)
	}
	out.AutoScalingGroups = list.Map(page, func(g *group) api.AutoScalingGroup { return g.describe(c, opt.Or(in.IncludeInstances, true)) })
	return &out, nil
}

func (g *group) describe(c *call.Context, withInstances bool) api.AutoScalingGroup {
	d := g.Settings.describe()
	d.AutoScalingGroupName, d.AutoScalingGroupARN, d.CreatedTime = g.Name, &g.ARN, g.CreatedAt
	d.MinSize, d.MaxSize, d.DesiredCapacity = g.MinSize, g.MaxSize, g.Desired
	d.LaunchTemplate, d.MixedInstancesPolicy = g.Template, g.Mixed
	d.AvailabilityZones, d.VPCZoneIdentifier = g.zones(), new(g.subnetList())
	d.TargetGroupARNs, d.LoadBalancerNames = opt.List(g.TargetGroups), opt.List(g.LoadBalancers)
	d.TrafficSources = list.Map(g.sources(), source.describe)
	d.Tags = g.describeTags()
	d.EnabledMetrics, d.SuspendedProcesses = list.Map(g.Metrics, describeMetric), list.Map(g.Suspended, describeProcess)
	if withInstances {
		d.Instances = list.Map(g.Instances, func(i instance) api.Instance { return i.describe(c) })
	}
	return d
}
