package ec2

import (
	"cmp"
	"slices"
	"time"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var instances = newTable[instance]("instance",
	naming{
		resourceType: "instance", noun: "instance", prefix: "i-", notFoundCode: "InvalidInstanceID.NotFound", trustable: true,
		quotedIn: "https://github.com/hashicorp/terraform/issues/30144",
	},
	instanceFilters())

var (
	wrongState = Rules.Add(rule.Rule{
		ID: "ec2.instance.state", Code: "IncorrectInstanceState", Evidence: rule.Observed,
		Message: "The instance '%s' is not in a state from which it can be %s.",
		Source:  "https://github.com/canonical/ubuntu-pro-client/pull/1697",
	})
	protected = Rules.Add(rule.Rule{
		ID: "ec2.instance.protected", Code: "OperationNotPermitted", Evidence: rule.Observed,
		Message: "The instance '%s' may not be %s. Modify its '%s' instance attribute and try again.",
		Source:  "https://github.com/rebuy-de/aws-nuke/issues/279",
	})
)

// instance is an instance. It loses its network interfaces when it is terminated.
type instance struct {
	ID            string                `json:"id"`
	ReservationID string                `json:"reservation_id"`
	State         api.InstanceStateName `json:"state"`
	// VPCID is empty in a subnet that is taken on trust.
	VPCID        string                 `json:"vpc_id,omitzero"`
	Zone         string                 `json:"zone"`
	ImageID      string                 `json:"image_id"`
	Architecture api.ArchitectureValues `json:"architecture"`
	Type         string                 `json:"type"`
	LaunchedAt   time.Time              `json:"launched_at"`
	ClientToken  string                 `json:"client_token,omitzero"`

	// These only have to read back as they were given.
	Tenancy          api.Tenancy     `json:"tenancy"`
	KeyName          string          `json:"key_name,omitzero"`
	ProfileARN       string          `json:"profile_arn,omitzero"`
	UserData         string          `json:"user_data,omitzero"` // in base64
	CPUCredits       string          `json:"cpu_credits"`
	ShutdownBehavior string          `json:"shutdown_behavior"`
	Metadata         metadataOptions `json:"metadata"`
	Monitored        bool            `json:"monitored,omitzero"`
	EBSOptimized     bool            `json:"ebs_optimized,omitzero"`
	LaunchIndex      int32           `json:"launch_index,omitzero"`
	Options          instanceOptions `json:"options,omitzero"`
	Spot             spotRequest     `json:"spot,omitzero"`
	// These are empty unless a fixture chose them.
	RootDevice           string `json:"root_device,omitzero"`
	ProfileAssociationID string `json:"profile_association_id,omitzero"`

	StopProtected        bool `json:"stop_protected,omitzero"`
	TerminationProtected bool `json:"termination_protected,omitzero"`
}

func (i *instance) id() string { return i.ID }

func (i *instance) keys() keys {
	return keys{
		"instance-id": {i.ID}, "client-token": {i.ClientToken}, "spot-instance-request-id": {i.Spot.ID},
		"profile-association": {i.profileAssociationID()},
	}
}

// root returns the name of the root device.
func (i *instance) root() string {
	return cmp.Or(i.RootDevice, rootDevice)
}

func findLiveInstance(c *call.Context, id string) (*instance, error) {
	i, err := instances.Find(c, id)
	if err == nil && i.State == api.InstanceStateNameTerminated {
		c.Refuse(wrongState, id, "modified")
	}
	return i, err
}

// interfaces starts with the primary one.
func (i *instance) interfaces(c *call.Context) []*networkInterface {
	held := interfaces.where(c, "holder", i.ID)
	slices.SortFunc(held, func(a, b *networkInterface) int { return cmp.Compare(a.DeviceIndex, b.DeviceIndex) })
	return held
}

// primaryInterface refuses the call for an instance that has lost its interfaces.
func (i *instance) primaryInterface(c *call.Context) (*networkInterface, error) {
	if held := i.interfaces(c); len(held) > 0 {
		return held[0], nil
	}
	return nil, c.Refuse(interfaces.NotFound, "eth0 of "+i.ID)
}

func (*Service) StartInstances(c *call.Context, in *api.StartInstancesInput) (*api.StartInstancesOutput, error) {
	changes, err := changeStates(c, in.InstanceIds, api.InstanceStateNameRunning)
	return &api.StartInstancesOutput{StartingInstances: changes}, err
}

func (*Service) StopInstances(c *call.Context, in *api.StopInstancesInput) (*api.StopInstancesOutput, error) {
	changes, err := changeStates(c, in.InstanceIds, api.InstanceStateNameStopped)
	return &api.StopInstancesOutput{StoppingInstances: changes}, err
}

func (*Service) TerminateInstances(c *call.Context, in *api.TerminateInstancesInput) (*api.TerminateInstancesOutput, error) {
	changes, err := changeStates(c, in.InstanceIds, api.InstanceStateNameTerminated)
	return &api.TerminateInstancesOutput{TerminatingInstances: changes}, err
}

func changeStates(c *call.Context, ids []string, to api.InstanceStateName) (changes []api.InstanceStateChange, err error) {
	err = updateInstances(c, ids, func(i *instance) {
		changes = append(changes, api.InstanceStateChange{
			InstanceId: &i.ID, PreviousState: describeState(i.State), CurrentState: describeState(to),
		})
		i.changeState(c, to)
	})
	return changes, err
}

func updateInstances(c *call.Context, ids []string, change func(*instance)) error {
	for _, id := range ids {
		if err := instances.Update(c, id, change); err != nil {
			return err
		}
	}
	return nil
}

func (i *instance) changeState(c *call.Context, to api.InstanceStateName) {
	switch {
	case i.State == to:
	case i.State == api.InstanceStateNameTerminated && to == api.InstanceStateNameRunning:
		c.Refuse(wrongState, i.ID, "started")
	case i.State == api.InstanceStateNameTerminated:
		c.Refuse(wrongState, i.ID, to)
	case to == api.InstanceStateNameTerminated && i.TerminationProtected:
		c.Refuse(protected, i.ID, to, "disableApiTermination")
	case to != api.InstanceStateNameRunning && i.StopProtected:
		c.Refuse(protected, i.ID, to, "disableApiStop")
	}
	if i.State = to; to == api.InstanceStateNameTerminated {
		i.release(c)
	}
}

func (i *instance) release(c *call.Context) {
	for _, v := range i.volumes(c) {
		if v.DeleteOnTermination {
			volumes.Remove(c, v)
		} else {
			v.detach(c)
		}
	}
	for _, n := range i.interfaces(c) {
		if n.OutlivesHolder {
			n.detach(c)
		} else {
			interfaces.Remove(c, n)
		}
	}
}

func describeState(name api.InstanceStateName) *api.InstanceState {
	codes := map[api.InstanceStateName]int32{
		api.InstanceStateNameRunning: 16, api.InstanceStateNameTerminated: 48, api.InstanceStateNameStopped: 80,
	}
	return &api.InstanceState{Name: name, Code: new(codes[name])}
}

func (*Service) DescribeInstances(c *call.Context, in *api.DescribeInstancesInput) (*api.DescribeInstancesOutput, error) {
	page, next := describe(c, instances, query{in.InstanceIds, in.Filters, in.MaxResults, in.NextToken}, (*instance).view)
	out, position := &api.DescribeInstancesOutput{Reservations: []api.Reservation{}, NextToken: next}, map[string]int{}
	for _, v := range page {
		id := v.ReservationID
		if _, seen := position[id]; !seen {
			position[id] = len(out.Reservations)
			out.Reservations = append(out.Reservations, api.Reservation{ReservationId: &id, OwnerId: &c.Account})
		}
		r := &out.Reservations[position[id]]
		r.Instances = append(r.Instances, v.Instance)
	}
	return out, nil
}

func (i *instance) describe(c *call.Context) api.Instance {
	return i.view(c).Instance
}

func (i *instance) view(c *call.Context) instanceView {
	held := list.Map(i.interfaces(c), func(n *networkInterface) api.NetworkInterface { return n.describe(c) })
	d := api.Instance{
		InstanceId: &i.ID, State: describeState(i.State), ImageId: &i.ImageID, InstanceType: &i.Type, Architecture: i.Architecture,
		Placement:  &api.Placement{AvailabilityZone: &i.Zone, AvailabilityZoneId: new(zoneID(c, i.Zone)), Tenancy: i.Tenancy},
		LaunchTime: &i.LaunchedAt, AmiLaunchIndex: &i.LaunchIndex, KeyName: opt.NonZero(i.KeyName), ClientToken: &i.ClientToken,
		EbsOptimized: &i.EBSOptimized, MetadataOptions: i.Metadata.describe(), Monitoring: i.describeMonitoring(),
		VirtualizationType: api.VirtualizationTypeHvm, Hypervisor: api.HypervisorTypeXen, EnaSupport: new(true), PlatformDetails: new(linux),
		UsageOperation: new(linuxUsage), RootDeviceName: new(i.root()), RootDeviceType: api.DeviceTypeEbs,
		BlockDeviceMappings: list.Map(i.volumes(c), (*volume).describeMapping), NetworkInterfaces: list.Map(held, describeInInstance),
		SecurityGroups: []api.GroupIdentifier{}, PublicDnsName: new(""), Tags: describeTags(c, i.ID),
	}
	i.Options.describeIn(&d)
	if i.ProfileARN != "" {
		d.IamInstanceProfile = &api.IamInstanceProfile{Arn: &i.ProfileARN}
	}
	if i.Spot.ID != "" {
		d.InstanceLifecycle, d.SpotInstanceRequestId = api.InstanceLifecycleTypeSpot, &i.Spot.ID
	}
	if len(held) > 0 {
		n := held[0]
		d.VpcId, d.SubnetId, d.SecurityGroups, d.SourceDestCheck = n.VpcId, n.SubnetId, n.Groups, n.SourceDestCheck
		d.PrivateIpAddress, d.PrivateDnsName, d.Ipv6Address = n.PrivateIpAddress, n.PrivateDnsName, n.Ipv6Address
		d.PublicIpAddress, d.PublicDnsName = opt.Value(n.Association).PublicIp, cmp.Or(n.PublicDnsName, d.PublicDnsName)
	}
	return instanceView{Instance: d, Interfaces: held, OwnerID: c.Account, ReservationID: i.ReservationID}
}

// describeInInstance cuts the description of an attached interface down to what an instance has of it.
func describeInInstance(n api.NetworkInterface) api.InstanceNetworkInterface {
	association := func(a *api.NetworkInterfaceAssociation) *api.InstanceNetworkInterfaceAssociation {
		if a == nil {
			return nil
		}
		return &api.InstanceNetworkInterfaceAssociation{PublicIp: a.PublicIp, PublicDnsName: a.PublicDnsName, IpOwnerId: a.IpOwnerId}
	}
	return api.InstanceNetworkInterface{
		NetworkInterfaceId: n.NetworkInterfaceId, OwnerId: n.OwnerId, InterfaceType: n.InterfaceType, Description: n.Description,
		Status: n.Status, VpcId: n.VpcId, SubnetId: n.SubnetId, Groups: n.Groups, SourceDestCheck: n.SourceDestCheck, MacAddress: n.MacAddress,
		PrivateIpAddress: n.PrivateIpAddress, PrivateDnsName: n.PrivateDnsName, Association: association(n.Association),
		Attachment: &api.InstanceNetworkInterfaceAttachment{
			AttachmentId: n.Attachment.AttachmentId, Status: n.Attachment.Status,
			DeviceIndex: n.Attachment.DeviceIndex, DeleteOnTermination: n.Attachment.DeleteOnTermination,
		},
		Ipv6Addresses: list.Map(n.Ipv6Addresses, func(a api.NetworkInterfaceIpv6Address) api.InstanceIpv6Address {
			return api.InstanceIpv6Address(a)
		}),
		PrivateIpAddresses: list.Map(n.PrivateIpAddresses, func(a api.NetworkInterfacePrivateIpAddress) api.InstancePrivateIpAddress {
			return api.InstancePrivateIpAddress{
				Primary: a.Primary, PrivateIpAddress: a.PrivateIpAddress, PrivateDnsName: a.PrivateDnsName, Association: association(a.Association),
			}
		}),
	}
}
