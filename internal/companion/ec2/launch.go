package ec2

import (
	"cmp"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
)

const maxLaunch = 1000

var launchTooLarge = refusal("instance.limit", "InstanceLimitExceeded",
	"You have requested more instances (%d) than one launch allows (%d).")

func (*Service) RunInstances(c *call.Context, in *api.RunInstancesInput) (*api.RunInstancesOutput, error) {
	launched := instances.where(c, "client-token", opt.Value(in.ClientToken))
	if len(launched) == 0 {
		switch {
		case in.ImageId == nil:
			return nil, c.Refuse(missingParameter, "ImageId")
		case in.MinCount < 1 || in.MinCount > in.MaxCount:
			return nil, c.Refuse(invalidValue, in.MinCount, "minCount", "It must be between 1 and maxCount.")
		case in.MinCount > maxLaunch:
			return nil, c.Refuse(launchTooLarge, in.MinCount, maxLaunch)
		}
		reservationID := newID("r-")
		for range min(in.MaxCount, maxLaunch) {
			if launched = append(launched, launch(c, in, reservationID)); c.Err() != nil {
				return nil, c.Err()
			}
		}
	}
	return &api.RunInstancesOutput{
		ReservationId: &launched[0].ReservationID, OwnerId: &c.Account, Groups: []api.GroupIdentifier{},
		Instances: list.Map(launched, func(i *instance) api.Instance { return i.describe(c) }),
	}, nil
}

func launch(c *call.Context, in *api.RunInstancesInput, reservationID string) *instance {
	i := &instance{
		ID: instances.claimID(c), ReservationID: reservationID, State: api.InstanceStateNameRunning, LaunchedAt: c.Now,
		ImageID: *in.ImageId, Architecture: findImage(c, *in.ImageId).Architecture, Type: opt.Or(in.InstanceType, "m1.small"),
		ClientToken: opt.Value(in.ClientToken), Tenancy: cmp.Or(opt.Value(in.Placement).Tenancy, api.TenancyDefault),
		KeyName: opt.Value(in.KeyName), ProfileARN: profileARN(c, opt.Value(in.IamInstanceProfile)), UserData: opt.Value(in.UserData),
		ShutdownBehavior: string(cmp.Or(in.InstanceInitiatedShutdownBehavior, api.ShutdownBehaviorStop)),
		Metadata:         defaultMetadataOptions().with(opt.Value(in.MetadataOptions)),
		Monitored:        opt.Value(in.Monitoring).Enabled, EBSOptimized: opt.Value(in.EbsOptimized),
		StopProtected: opt.Value(in.DisableApiStop), TerminationProtected: opt.Value(in.DisableApiTermination),
	}
	i.CPUCredits = cmp.Or(opt.Value(in.CreditSpecification).CpuCredits, defaultCredits(i.Type))
	wanted := in.NetworkInterfaces
	if len(wanted) == 0 {
		wanted = []api.InstanceNetworkInterfaceSpecification{{}}
	}
	for _, specification := range wanted {
		i.attach(c, in, specification)
	}
	i.createVolumes(c, in)
	instances.create(c, i, in.TagSpecifications)
	return i
}

func profileARN(c *call.Context, profile api.IamInstanceProfileSpecification) string {
	if name := opt.Value(profile.Name); name != "" {
		return c.GlobalARN("iam", "instance-profile/"+name)
	}
	return opt.Value(profile.Arn)
}

// attach gives i an interface that exists, or a new one. What wanted leaves out comes from the rest of the request.
func (i *instance) attach(c *call.Context, in *api.RunInstancesInput, wanted api.InstanceNetworkInterfaceSpecification) {
	id := opt.Value(wanted.NetworkInterfaceId)
	if id == "" {
		id = createLaunchInterface(c, in, wanted)
	}
	// A failure has refused the call, which RunInstances looks at after each instance.
	_ = interfaces.Update(c, id, func(n *networkInterface) {
		n.checkUnused(c)
		n.Holder, n.DeviceIndex = i.ID, opt.Value(wanted.DeviceIndex)
		n.OutlivesHolder = !opt.Or(wanted.DeleteOnTermination, wanted.NetworkInterfaceId == nil)
		i.VPCID, i.Zone = n.VPCID, n.Zone
	})
}

func createLaunchInterface(c *call.Context, in *api.RunInstancesInput, wanted api.InstanceNetworkInterfaceSpecification) (id string) {
	s := launchSubnet(c, opt.Value(cmp.Or(wanted.SubnetId, in.SubnetId)), opt.Value(opt.Value(in.Placement).AvailabilityZone))
	n := s.newInterface(c, wantedAddress(cmp.Or(wanted.PrivateIpAddress, in.PrivateIpAddress), wanted.PrivateIpAddresses))
	n.Description, n.AutomaticAddress = opt.Value(wanted.Description), opt.Or(wanted.AssociatePublicIpAddress, s.MapPublicIP)
	named := list.Map(in.SecurityGroups, func(name string) string { return namedGroupID(c, s.VPCID, name) })
	n.setGroups(c, slices.Concat(wanted.Groups, in.SecurityGroupIds, named))
	interfaces.create(c, n, in.TagSpecifications)
	return n.ID
}

// launchSubnet returns the subnet that a request gives, or else the default one of its zone.
func launchSubnet(c *call.Context, id, zone string) *subnet {
	if id != "" {
		return subnetOrTrusted(c, id)
	}
	zone = chooseZone(c, zone, "")
	for _, s := range subnets.where(c, "vpc-id", vpcOrDefault(c, nil)) {
		if s.Default && s.Zone == zone {
			return s
		}
	}
	c.Refuse(missingParameter, "subnetId")
	return &subnet{}
}
