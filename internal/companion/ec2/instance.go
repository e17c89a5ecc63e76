package ec2

import (
	"cmp"
	"slices"
	"time"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
)

var instances = newTable[instance](
	naming{resourceType: "instance", noun: "instance", prefix: "i-", notFoundCode: "InvalidInstanceID.NotFound", trustable: true},
	filters{
		"instance-id": "InstanceId", "instance-type": "InstanceType", "image-id": "ImageId", "architecture": "Architecture",
		"instance-state-name": "State.Name", "instance-state-code": "State.Code", "key-name": "KeyName", "client-token": "ClientToken",
		"vpc-id": "VpcId", "subnet-id": "SubnetId", "availability-zone": "Placement.AvailabilityZone",
		"private-ip-address": "PrivateIpAddress", "private-dns-name": "PrivateDnsName", "ip-address": "PublicIpAddress",
		"instance.group-id": "SecurityGroups.GroupId", "instance.group-name": "SecurityGroups.GroupName",
		"network-interface.network-interface-id": "NetworkInterfaces.NetworkInterfaceId",
	})

var (
	wrongState = refusal("instance.state", "IncorrectInstanceState", "The instance '%s' is not in a valid state for this operation.")
	protected  = refusal("instance.protected", "OperationNotPermitted",
		"The instance '%s' may not be %s. Modify its '%s' instance attribute and try again.")
)

// instance is an instance. Until it is terminated, it has at least one network interface.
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

	StopProtected        bool `json:"stop_protected,omitzero"`
	TerminationProtected bool `json:"termination_protected,omitzero"`
}

func (i instance) id() string { return i.ID }
func (i instance) keys() keys { return keys{"instance-id": {i.ID}, "client-token": {i.ClientToken}} }

func findLiveInstance(c *call.Context, id string) (*instance, error) {
	i, err := instances.Find(c, id)
	if err == nil && i.State == api.InstanceStateNameTerminated {
		return nil, c.Refuse(wrongState, id)
	}
	return i, err
}

// interfaces starts with the primary one.
func (i *instance) interfaces(c *call.Context) []*networkInterface {
	held := interfaces.where(c, "holder", i.ID)
	slices.SortFunc(held, func(a, b *networkInterface) int { return cmp.Compare(a.DeviceIndex, b.DeviceIndex) })
	return held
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
	case i.State == api.InstanceStateNameTerminated:
		c.Refuse(wrongState, i.ID)
	case to == api.InstanceStateNameStopped && i.StopProtected:
		c.Refuse(protected, i.ID, to, "disableApiStop")
	case to == api.InstanceStateNameTerminated && i.TerminationProtected:
		c.Refuse(protected, i.ID, to, "disableApiTermination")
	case to == api.InstanceStateNameTerminated:
		i.release(c)
	}
	i.State = to
}

func (i *instance) release(c *call.Context) {
	volumes.Remove(c, i.volumes(c)...)
	for _, n := range i.interfaces(c) {
		if n.OutlivesHolder {
			interfaces.Change(c, n, func(n *networkInterface) { n.Holder, n.DeviceIndex = "", 0 })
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
	page, next := describe(c, instances, query{in.InstanceIds, in.Filters, in.MaxResults, in.NextToken}, (*instance).describe)
	out, position := &api.DescribeInstancesOutput{Reservations: []api.Reservation{}, NextToken: next}, map[string]int{}
	for _, d := range page {
		i, _ := instances.Get(c.Tx, *d.InstanceId)
		if _, seen := position[i.ReservationID]; !seen {
			position[i.ReservationID] = len(out.Reservations)
			out.Reservations = append(out.Reservations, api.Reservation{ReservationId: &i.ReservationID, OwnerId: &c.Account})
		}
		r := &out.Reservations[position[i.ReservationID]]
		r.Instances = append(r.Instances, d)
	}
	return out, nil
}

func (i *instance) describe(c *call.Context) api.Instance {
	d := api.Instance{
		InstanceId: &i.ID, State: describeState(i.State), ImageId: &i.ImageID, InstanceType: &i.Type, Architecture: i.Architecture,
		Placement: &api.Placement{AvailabilityZone: &i.Zone, Tenancy: i.Tenancy, GroupName: new("")}, LaunchTime: &i.LaunchedAt,
		KeyName: opt.NonZero(i.KeyName), ClientToken: &i.ClientToken, EbsOptimized: &i.EBSOptimized, MetadataOptions: i.Metadata.describe(),
		Monitoring: i.describeMonitoring(), VirtualizationType: api.VirtualizationTypeHvm,
		RootDeviceName: new(rootDevice), RootDeviceType: api.DeviceTypeEbs,
		BlockDeviceMappings: list.Map(i.volumes(c), (*volume).describeMapping),
		NetworkInterfaces:   list.Map(i.interfaces(c), func(n *networkInterface) api.InstanceNetworkInterface { return n.describeInInstance(c) }),
		SecurityGroups:      []api.GroupIdentifier{}, Tags: describeTags(c, i.ID),
	}
	if i.ProfileARN != "" {
		d.IamInstanceProfile = &api.IamInstanceProfile{Arn: &i.ProfileARN}
	}
	if len(d.NetworkInterfaces) > 0 {
		n := d.NetworkInterfaces[0]
		d.VpcId, d.SubnetId, d.SecurityGroups, d.SourceDestCheck = n.VpcId, n.SubnetId, n.Groups, n.SourceDestCheck
		d.PrivateIpAddress, d.PrivateDnsName, d.PublicIpAddress = n.PrivateIpAddress, n.PrivateDnsName, opt.Value(n.Association).PublicIp
	}
	return d
}

func (n *networkInterface) describeInInstance(c *call.Context) api.InstanceNetworkInterface {
	whole := n.describe(c)
	d := api.InstanceNetworkInterface{
		NetworkInterfaceId: &n.ID, OwnerId: &c.Account, InterfaceType: &n.Type, Description: &n.Description, Status: whole.Status,
		VpcId: whole.VpcId, SubnetId: &n.SubnetID, Groups: whole.Groups, SourceDestCheck: whole.SourceDestCheck,
		PrivateIpAddress: whole.PrivateIpAddress, PrivateDnsName: whole.PrivateDnsName,
		Attachment: &api.InstanceNetworkInterfaceAttachment{
			AttachmentId: whole.Attachment.AttachmentId, Status: whole.Attachment.Status,
			DeviceIndex: &n.DeviceIndex, DeleteOnTermination: whole.Attachment.DeleteOnTermination,
		},
	}
	if whole.Association != nil {
		d.Association = &api.InstanceNetworkInterfaceAssociation{PublicIp: whole.Association.PublicIp}
	}
	d.PrivateIpAddresses = list.Map(whole.PrivateIpAddresses, func(a api.NetworkInterfacePrivateIpAddress) api.InstancePrivateIpAddress {
		return api.InstancePrivateIpAddress{
			Primary: a.Primary, PrivateIpAddress: a.PrivateIpAddress, PrivateDnsName: a.PrivateDnsName, Association: d.Association,
		}
	})
	return d
}
