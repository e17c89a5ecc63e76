package pull

import (
	"fmt"
	"maps"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

const (
	groupsPerReport = 50
	// targetsPerCall keeps a call well within what one list of a file may hold.
	targetsPerCall = 1000
)

// copyGroups copies the target groups that are wanted and not copied yet.
func (e *elbv2Copier) copyGroups() {
	var found api.DescribeTargetGroupsOutput
	if e.Choice.isEverything() || len(e.usedGroups) > 0 {
		e.readList("target groups", &api.DescribeTargetGroupsInput{PageSize: new(elbPageSize)}, &found)
	}
	wanted := slices.DeleteFunc(found.TargetGroups, func(g api.TargetGroup) bool {
		arn := opt.Value(g.TargetGroupArn)
		return e.copiedGroups[arn] || e.usedGroups[arn] == nil && !e.Choice.isEverything()
	})
	wanted = inOrder(wanted, func(g api.TargetGroup) string { return opt.Value(g.TargetGroupName) })
	for i := range wanted {
		if i%groupsPerReport == 0 {
			e.progress("Reading target groups (%d of %d).", i+1, len(wanted))
		}
		e.copyGroup(&wanted[i])
	}

	for _, arn := range slices.Sorted(maps.Keys(e.usedGroups)) {
		switch guess := e.usedGroups[arn]; {
		case e.copiedGroups[arn]:
		case e.groupNames[guess.Name]:
			e.fail(fmt.Errorf("target group %s was replaced while it was being read: pull again", guess.Name))
		default:
			e.copiedGroups.add(arn)
			e.groupNames.add(guess.Name)
			e.leaveOut("Target group %s could not be read. An empty one stands in for it, with its listener's protocol and port.", guess.Name)
			e.add(targetGroups, fixture.Call{Heading: "A stand-in for target group " + guess.Name, Input: guess, ID: arn})
		}
	}
}

func (e *elbv2Copier) copyGroup(g *api.TargetGroup) {
	var (
		arn, name = opt.Value(g.TargetGroupArn), opt.Value(g.TargetGroupName)

		attributes api.DescribeTargetGroupAttributesOutput
		health     api.DescribeTargetHealthOutput
	)
	if !e.readPart("attributes", "target group "+name, &api.DescribeTargetGroupAttributesInput{TargetGroupArn: arn}, &attributes) ||
		!e.readPart("targets", "target group "+name, &api.DescribeTargetHealthInput{TargetGroupArn: arn}, &health) {
		return
	}
	e.copiedGroups.add(arn)
	e.groupNames.add(name)
	e.named.vpcs.add(opt.Value(g.VpcId))

	// All of the health check is written, since its defaults differ between the rule sets.
	in := &api.CreateTargetGroupInput{Name: name}
	e.alike(g, in)
	if matcher := opt.Value(g.Matcher); opt.Value(matcher.HttpCode)+opt.Value(matcher.GrpcCode) == "" {
		in.Matcher = nil
	}
	in.HealthCheckPath = nonEmpty(g.HealthCheckPath)
	e.tagLater(arn, &in.Tags)
	e.add(targetGroups, fixture.Call{Heading: "Target group " + name, Input: in, ID: arn})

	if changed := changedAttributes(attributes.Attributes, elbv2.DefaultGroupAttributes(g)); changed != nil {
		e.add(targetGroups, fixture.Call{Input: &api.ModifyTargetGroupAttributesInput{TargetGroupArn: arn, Attributes: changed}})
	}
	for some := range slices.Chunk(e.targetsOf(g, health.TargetHealthDescriptions), targetsPerCall) {
		call := fixture.Call{Input: &api.RegisterTargetsInput{TargetGroupArn: arn, Targets: some}}
		if isLate(g) {
			e.lateTargets = append(e.lateTargets, call)
		} else {
			e.add(targetGroups, call)
		}
	}
}

// isLate reports whether g's targets are resources of a later section.
func isLate(g *api.TargetGroup) bool {
	return g.TargetType == api.TargetTypeEnumLambda || g.TargetType == api.TargetTypeEnumAlb
}

// targetsOf returns the targets that are registered, and are not on their way out.
func (e *elbv2Copier) targetsOf(g *api.TargetGroup, described []api.TargetHealthDescription) (targets []api.TargetDescription) {
	for _, d := range described {
		health := opt.Value(d.TargetHealth)
		isLeaving := health.State == api.TargetHealthStateEnumDraining || health.Reason == api.TargetHealthReasonEnumTargetNotRegistered
		if d.Target == nil || isLeaving {
			continue
		}
		t := *d.Target
		if opt.Value(t.Port) == opt.Value(g.Port) {
			t.Port = nil
		}
		if isLate(g) && opt.Value(t.AvailabilityZone) == "all" {
			t.AvailabilityZone = nil
		}
		switch targets = append(targets, t); g.TargetType {
		case api.TargetTypeEnumLambda:
			e.named.functions.add(t.Id)
		case api.TargetTypeEnumAlb:
			e.targetBalancers.add(t.Id)
		case api.TargetTypeEnumInstance:
			e.named.instances.add(t.Id)
		}
	}
	return inOrder(targets, func(t api.TargetDescription) string { return fmt.Sprintf("%s %05d", t.Id, opt.Value(t.Port)) })
}
