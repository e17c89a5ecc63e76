package ec2

import (
	"cmp"
	"errors"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
)

// This file is what Auto Scaling and ECS ask of EC2. Nothing here refuses their call, since each has its own words for
// a failure. An error from Launch or CreateTaskInterface is EC2's refusal, and means that nothing has changed.

// The errors of FindTemplate.
var (
	ErrNoTemplate = errors.New("the launch template does not exist")
	ErrNoVersion  = errors.New("the launch template version does not exist")
)

// Template is one version of a launch template.
type Template struct {
	ID, Name string
	Version  int64
	// These are empty if the version leaves them out.
	ImageID, InstanceType string

	version *templateVersion
}

// FindTemplate looks a template up by ID, or else by name. The version is a number, $Latest, or $Default, which "" stands for.
func FindTemplate(c *call.Context, id, name, version string) (Template, error) {
	t, ok := launchTemplates.Lookup(c, id)
	if id == "" {
		t, ok = launchTemplates.first(c, "launch-template-name", name)
	}
	if !ok {
		return Template{}, ErrNoTemplate
	}
	v, ok := t.version(c, version)
	if !ok {
		return Template{}, ErrNoVersion
	}
	return Template{
		ID: t.ID, Name: t.Name, Version: v.Number, ImageID: opt.Value(v.Data.ImageId), InstanceType: opt.Value(v.Data.InstanceType), version: v,
	}, nil
}

// LaunchRequest asks for one instance.
type LaunchRequest struct {
	// Template comes from FindTemplate. Without one, ImageID is needed.
	Template Template
	// SubnetID takes the place of the template's. Without either, the instance is in the default subnet of Zone.
	SubnetID, Zone string
	// These take the place of the template's, if they are given.
	ImageID, InstanceType string
	GroupIDs              []string
	// Tags go over the template's, and may start with "aws:".
	Tags resource.Tags
}

// Instance holds the facts about an instance.
type Instance struct {
	ID, Type, Zone string
}

// Launch starts an instance.
func Launch(c *call.Context, r LaunchRequest) (Instance, error) {
	in := &api.RunInstancesInput{
		ImageId: opt.NonZero(r.ImageID), InstanceType: opt.NonZero(r.InstanceType), SecurityGroupIds: r.GroupIDs,
		SubnetId: opt.NonZero(r.SubnetID), Placement: &api.Placement{AvailabilityZone: opt.NonZero(r.Zone)},
	}
	if r.Template.version != nil {
		in = r.Template.version.fill(in)
	}
	for i := range in.NetworkInterfaces {
		in.NetworkInterfaces[i].SubnetId = cmp.Or(in.SubnetId, in.NetworkInterfaces[i].SubnetId)
	}
	var i *instance
	if err := attempt(c, func(c *call.Context) { i = launch(c, in, newID("r-"), 0) }); err != nil {
		i.discard(c, in)
		return Instance{}, err
	}
	setTags(c, instances.resourceType, i.ID, tagsOf(c, i.ID).With(r.Template.version.tags()).With(r.Tags))
	return Instance{ID: i.ID, Type: i.Type, Zone: i.Zone}, nil
}

// discard undoes a launch that failed. It leaves no tombstone, since nobody has seen the instance's ID.
func (i *instance) discard(c *call.Context, in *api.RunInstancesInput) {
	for _, n := range i.interfaces(c) {
		if slices.ContainsFunc(in.NetworkInterfaces, func(w interfaceRequest) bool { return opt.Value(w.NetworkInterfaceId) == n.ID }) {
			n.detach(c)
		} else {
			interfaces.Remove(c, n)
		}
	}
	volumes.Remove(c, i.volumes(c)...)
	instances.Table.Delete(c.Tx, i.ID)
	resourceTags.Delete(c.Tx, i.ID)
}

// attempt runs EC2's part of another service's call, and returns its refusal in place of making it that call's.
func attempt(c *call.Context, run func(*call.Context)) error {
	own := *c
	own.Fixture = nil
	run(&own)
	for _, id := range slices.Clone(own.Trusted()) {
		c.Trust(id)
	}
	return own.Err()
}

// Terminate ends instances, whatever protects them. It passes over those that are gone.
func Terminate(c *call.Context, ids ...string) {
	for _, id := range ids {
		if i, ok := instances.Lookup(c, id); ok && i.State != api.InstanceStateNameTerminated {
			i.release(c)
			instances.Change(c, i, func(i *instance) { i.State = api.InstanceStateNameTerminated })
		}
	}
}

// IsRunning reports whether an instance exists, and is neither stopped nor terminated.
func IsRunning(c *call.Context, id string) bool {
	i, ok := instances.Lookup(c, id)
	return ok && i.State == api.InstanceStateNameRunning
}

// TaskInterfaceRequest asks for the network interface of an ECS task.
type TaskInterfaceRequest struct {
	// Description is the ARN of the task's attachment.
	Description string
	SubnetID    string
	// Without GroupIDs, the interface has its VPC's default group.
	GroupIDs []string
	Public   bool
}

// TaskInterface holds the facts about such an interface. In a subnet that is taken on trust, it has no address.
type TaskInterface struct {
	ID, Zone                 string
	IPv4Address, IPv6Address string
}

// CreateTaskInterface makes an interface that keeps its subnet and groups in use, and that users can neither change nor delete.
func CreateTaskInterface(c *call.Context, r TaskInterfaceRequest) (TaskInterface, error) {
	var n *networkInterface
	if err := attempt(c, func(c *call.Context) {
		n = subnetOrTrusted(c, r.SubnetID).newInterface(c, interfaceRequest{})
		n.setGroups(c, r.GroupIDs)
	}); err != nil {
		return TaskInterface{}, err
	}
	n.Description, n.Holder, n.Requester, n.AutomaticAddress = r.Description, "ecs-task/"+n.ID, "amazon-ecs", r.Public
	interfaces.Save(c, n)
	return TaskInterface{ID: n.ID, Zone: n.Zone, IPv4Address: n.PrivateAddress, IPv6Address: cmp.Or(n.IPv6Addresses...)}, nil
}

// DeleteTaskInterface removes what CreateTaskInterface made.
func DeleteTaskInterface(c *call.Context, id string) {
	interfaces.Remove(c, interfaces.where(c, "holder", "ecs-task/"+id)...)
}
