package ec2

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const maxLaunch, maxLaunchAddresses = 1000, 4000

var launchTooLarge = Rules.AddFixed(rule.Rule{
	ID: "ec2.instance.limit", Code: "InstanceLimitExceeded", Evidence: rule.Own,
	Message: "You have requested more instances (%d) than one launch allows (%d).",
})

func (*Service) RunInstances(c *call.Context, in *api.RunInstancesInput) (*api.RunInstancesOutput, error) {
	launched := instances.where(c, "client-token", opt.Value(in.ClientToken))
	if len(launched) == 0 {
		checkEmulated(c, in)
		version, err := findLaunchVersion(c, in.LaunchTemplate)
		if version != nil {
			in = version.fill(in)
		}
		switch {
		case err != nil:
			return nil, err
		case in.MinCount < 1 || in.MinCount > in.MaxCount:
			return nil, c.Refuse(invalidValue, in.MinCount, "minCount", "It must be between 1 and maxCount.")
		case in.MinCount > maxLaunch:
			return nil, c.Refuse(launchTooLarge, in.MinCount, maxLaunch)
		}
		if int(min(in.MaxCount, maxLaunch))*furtherAddresses(in) > maxLaunchAddresses {
			return nil, c.Refuse(resource.NotEmulated, fmt.Sprint("a launch with more than ", maxLaunchAddresses, " secondary and IPv6 addresses"))
		}
		reservationID := cmp.Or(c.TakeAssigned("ReservationId"), newID("r-"))
		for index := range min(in.MaxCount, maxLaunch) {
			i := launch(c, in, reservationID, index)
			if c.Err() != nil {
				return nil, c.Err()
			}
			setTags(c, instances.resourceType, i.ID, tagsOf(c, i.ID).With(version.tags()))
			launched = append(launched, i)
		}
	}
	return &api.RunInstancesOutput{
		ReservationId: &launched[0].ReservationID, OwnerId: &c.Account, Groups: []api.GroupIdentifier{},
		Instances: list.Map(launched, func(i *instance) api.Instance { return i.describe(c) }),
	}, nil
}

// furtherAddresses counts those that each instance asks for by number. An interface has its own words for too many.
func furtherAddresses(in *api.RunInstancesInput) int {
	count := func(n *int32) int { return int(min(max(opt.Value(n), 0), maxAddresses)) }
	total := count(in.Ipv6AddressCount)
	for _, n := range in.NetworkInterfaces {
		total += count(n.SecondaryPrivateIpAddressCount) + count(n.Ipv6AddressCount)
	}
	return total
}

// checkEmulated refuses what a client would look for in vain in the instance. A template may have it, and keeps it to itself.
func checkEmulated(c *call.Context, in *api.RunInstancesInput) {
	for _, n := range in.NetworkInterfaces {
		checkNoPrefixes(c, len(n.Ipv4Prefixes)+len(n.Ipv6Prefixes), n.Ipv4PrefixCount, n.Ipv6PrefixCount)
	}
	if len(in.SecondaryInterfaces) > 0 {
		c.Refuse(resource.NotEmulated, "secondary networks")
	}
}

// findLaunchVersion returns nil for a launch without a template.
func findLaunchVersion(c *call.Context, wanted *api.LaunchTemplateSpecification) (*templateVersion, error) {
	if wanted == nil {
		return nil, nil
	}
	t, err := findTemplate(c, wanted.LaunchTemplateId, wanted.LaunchTemplateName)
	if err != nil {
		return nil, err
	}
	return t.findVersion(c, opt.Value(wanted.Version))
}

// fill returns a request that has the template's members where in has none. The tags and devices of both count.
func (v *templateVersion) fill(in *api.RunInstancesInput) *api.RunInstancesInput {
	base := convert[api.RunInstancesInput](v.Data)
	filled := overlay(base, *in)
	filled.TagSpecifications = slices.Concat(base.TagSpecifications, in.TagSpecifications)
	filled.BlockDeviceMappings = slices.Concat(base.BlockDeviceMappings, in.BlockDeviceMappings)
	filled.Placement = new(overlay(opt.Value(base.Placement), opt.Value(in.Placement)))
	filled.MetadataOptions = new(overlay(opt.Value(base.MetadataOptions), opt.Value(in.MetadataOptions)))
	return &filled
}

// tags returns those by which an instance names its template. A nil version has none.
func (v *templateVersion) tags() resource.Tags {
	if v == nil {
		return nil
	}
	return resource.Tags{"aws:ec2launchtemplate:id": v.TemplateID, "aws:ec2launchtemplate:version": strconv.FormatInt(v.Number, 10)}
}

// launch stores an instance even if it refuses the call. Whatever it has made by then is attached to that.
func launch(c *call.Context, in *api.RunInstancesInput, reservationID string, index int32) *instance {
	if in.ImageId == nil {
		c.Refuse(missingParameter, "ImageId")
	}
	checkKeyName(c, opt.Value(in.KeyName))
	image := findImage(c, opt.Value(in.ImageId))
	i := &instance{
		ID: instances.claimID(c), ReservationID: reservationID, State: api.InstanceStateNameRunning,
		LaunchedAt: resource.AssignedTime(c, "LaunchTime"), RootDevice: image.RootDevice,
		ImageID: image.ID, Architecture: image.Architecture, Type: opt.Or(in.InstanceType, "m1.small"),
		ClientToken: opt.Value(in.ClientToken), Tenancy: cmp.Or(opt.Value(in.Placement).Tenancy, api.TenancyDefault),
		KeyName: opt.Value(in.KeyName), ProfileARN: profileARN(c, opt.Value(in.IamInstanceProfile)), UserData: opt.Value(in.UserData),
		ShutdownBehavior: string(cmp.Or(in.InstanceInitiatedShutdownBehavior, api.ShutdownBehaviorStop)),
		Metadata:         defaultMetadataOptions().with(opt.Value(in.MetadataOptions)),
		Monitored:        opt.Value(in.Monitoring).Enabled, EBSOptimized: opt.Value(in.EbsOptimized),
		StopProtected: opt.Value(in.DisableApiStop), TerminationProtected: opt.Value(in.DisableApiTermination),
		LaunchIndex: index, Spot: newSpotRequest(opt.Value(in.InstanceMarketOptions)),
	}
	i.CPUCredits = cmp.Or(opt.Value(in.CreditSpecification).CpuCredits, defaultCredits(i.Type))
	i.takeAssigned(c)
	wanted := in.NetworkInterfaces
	if len(wanted) == 0 {
		wanted = []interfaceRequest{{}}
	}
	for _, specification := range wanted {
		i.attach(c, in, specification)
	}
	if held := i.interfaces(c); len(held) > 0 {
		s, _ := subnets.Lookup(c, held[0].SubnetID)
		i.Options = newInstanceOptions(in, opt.Value(s))
	}
	i.createVolumes(c, in)
	instances.create(c, i, in.TagSpecifications)
	return i
}

// takeAssigned gives a new instance what a fixture assigns to it. That includes what would come from an image which is gone.
func (i *instance) takeAssigned(c *call.Context) {
	i.RootDevice = cmp.Or(c.TakeAssigned("RootDeviceName"), i.RootDevice)
	i.Architecture = cmp.Or(api.ArchitectureValues(c.TakeAssigned("Architecture")), i.Architecture)
	index, _ := resource.AssignedCount(c, "AmiLaunchIndex")
	i.LaunchIndex = cmp.Or(index, i.LaunchIndex)
	i.ClientToken = cmp.Or(c.TakeAssigned("ClientToken"), i.ClientToken)
	if i.Spot.ID != "" {
		i.Spot.ID = cmp.Or(instances.freeKey(c, "spot-instance-request-id", "sir-", c.TakeAssigned("SpotInstanceRequestId")), i.Spot.ID)
	}
}

// attach gives i an interface that exists, or a new one. What wanted leaves out comes from the rest of the request.
func (i *instance) attach(c *call.Context, in *api.RunInstancesInput, wanted interfaceRequest) {
	n := launchInterface(c, in, wanted)
	if c.Err() != nil {
		return
	}
	n.Holder, n.DeviceIndex = i.ID, opt.Value(wanted.DeviceIndex)
	n.OutlivesHolder = !opt.Or(wanted.DeleteOnTermination, opt.Value(wanted.NetworkInterfaceId) == "")
	n.assignAttachmentID(c, c.TakeAssigned(n.ID+".AttachmentId"))
	i.VPCID, i.Zone = n.VPCID, n.Zone
	interfaces.create(c, n, in.TagSpecifications)
}

// launchInterface returns an interface that is yet to be stored, or nil if it refuses the call.
func launchInterface(c *call.Context, in *api.RunInstancesInput, wanted interfaceRequest) *networkInterface {
	if id := opt.Value(wanted.NetworkInterfaceId); id != "" {
		n, err := interfaces.Edit(c, id)
		if err == nil {
			n.checkUnused(c)
		}
		return n
	}
	s := launchSubnet(c, opt.Value(cmp.Or(wanted.SubnetId, in.SubnetId)), opt.Value(in.Placement))
	if opt.Value(wanted.DeviceIndex) == 0 {
		wanted = overlay(interfaceRequest{
			PrivateIpAddress: in.PrivateIpAddress, Ipv6Addresses: in.Ipv6Addresses, Ipv6AddressCount: in.Ipv6AddressCount,
			PrimaryIpv6: in.EnablePrimaryIpv6,
		}, wanted)
	}
	n := s.newInterface(c, wanted)
	n.Type = cmp.Or(opt.Value(wanted.InterfaceType), n.Type)
	n.Description, n.AutomaticAddress = opt.Value(wanted.Description), opt.Or(wanted.AssociatePublicIpAddress, s.MapPublicIP)
	named := list.Map(in.SecurityGroups, func(name string) string { return namedGroupID(c, s.VPCID, name) })
	n.setGroups(c, slices.Concat(wanted.Groups, in.SecurityGroupIds, named))
	if opt.Value(wanted.DeviceIndex) == 0 {
		n.takeAssigned(c, "")
	}
	return n
}

// launchSubnet returns the subnet that a request gives, or else the default one of its zone.
func launchSubnet(c *call.Context, id string, place api.Placement) *subnet {
	if id != "" {
		return subnetOrTrusted(c, id)
	}
	zone := chooseZone(c, opt.Value(place.AvailabilityZone), opt.Value(place.AvailabilityZoneId))
	for _, s := range subnets.where(c, "vpc-id", vpcOrDefault(c, nil)) {
		if s.Default && s.Zone == zone {
			return s
		}
	}
	c.Refuse(missingParameter, "subnetId")
	return &subnet{}
}
