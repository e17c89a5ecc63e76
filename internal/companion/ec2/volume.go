package ec2

import (
	"cmp"
	"slices"
	"time"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const defaultVolumeSize = 8

var volumes = newTable[volume]("volume",
	naming{
		resourceType: "volume", noun: "volume", prefix: "vol-", notFoundCode: "InvalidVolume.NotFound",
		notFoundMessage: "The volume '%s' does not exist.", quotedIn: recordings + "test_ebs_force_delete",
	},
	filters{
		"volume-id": "VolumeId", "volume-type": "VolumeType", "size": "Size", "status": "State", "encrypted": "Encrypted",
		"availability-zone": "AvailabilityZone", "availability-zone-id": "AvailabilityZoneId", "create-time": "CreateTime",
		"snapshot-id": "SnapshotId", "multi-attach-enabled": "MultiAttachEnabled", "operator.principal": matchesNothing,
	}.prefixed("attachment.", "Attachments", filters{
		"instance-id": "InstanceId", "device": "Device", "status": "State", "delete-on-termination": "DeleteOnTermination",
	}).and(notEmulated, "attachment.attach-time").and(alwaysFalse, "fast-restored", "operator.managed"))

var modificationFilters = filters{
	"volume-id": "VolumeId", "modification-state": "ModificationState", "target-iops": "TargetIops", "target-size": "TargetSize",
	"target-volume-type": "TargetVolumeType",
}.and(notEmulated, "original-iops", "original-size", "original-volume-type", "originalMultiAttachEnabled", "targetMultiAttachEnabled",
	"start-time")

var (
	volumeInUse = Rules.Add(rule.Rule{
		ID: "ec2.volume.in-use", Code: "VolumeInUse", Evidence: rule.Documented,
		Message: "Volume %s is currently attached to %s",
		Source:  actions + "DeleteVolume.html",
	})
	volumeDetached = Rules.Add(rule.Rule{
		ID: "ec2.volume.not-attached", Code: "IncorrectState", Evidence: rule.Observed,
		Message: "Volume '%s' is in the 'available' state.",
		Source:  "https://github.com/kubernetes-sigs/aws-ebs-csi-driver/issues/1801",
	})
	volumeInOtherZone = Rules.Add(rule.Rule{
		ID: "ec2.volume.zone", Code: "InvalidVolume.ZoneMismatch", Evidence: rule.Documented,
		Message: "The volume '%s' is not in the same availability zone as instance '%s'",
		Source:  errorCodes,
	})
)

// volume holds no data. It is there so that an instance reads back as it was launched.
type volume struct {
	ID string `json:"id"`
	// InstanceID and Device are empty while the volume is not attached.
	InstanceID string         `json:"instance_id"`
	Device     string         `json:"device"`
	Zone       string         `json:"zone"`
	Type       api.VolumeType `json:"type"`
	Size       int32          `json:"size"`
	IOPS       int32          `json:"iops,omitzero"`
	Throughput int32          `json:"throughput,omitzero"`
	Encrypted  bool           `json:"encrypted,omitzero"`
	KMSKeyID   string         `json:"kms_key_id,omitzero"`
	SnapshotID string         `json:"snapshot_id,omitzero"`
	// CreatedAt is zero for a volume that is still with the instance that it came with.
	CreatedAt time.Time `json:"created_at,omitzero"`

	DeleteOnTermination bool   `json:"delete_on_termination,omitzero"`
	Modified            bool   `json:"modified,omitzero"`
	ClientToken         string `json:"client_token,omitzero"`
}

func (v *volume) id() string { return v.ID }

func (v *volume) keys() keys {
	return keys{"attachment.instance-id": {v.InstanceID}, "client-token": {v.ClientToken}}
}

func newVolume(zone string, ebs api.EbsBlockDevice) *volume {
	return &volume{
		ID: newID(volumes.prefix), Zone: zone, Type: cmp.Or(ebs.VolumeType, api.VolumeTypeGp3), Size: opt.Or(ebs.VolumeSize, defaultVolumeSize),
		IOPS: opt.Value(ebs.Iops), Throughput: opt.Value(ebs.Throughput), Encrypted: opt.Value(ebs.Encrypted),
		KMSKeyID: opt.Value(ebs.KmsKeyId), SnapshotID: opt.Value(ebs.SnapshotId),
	}
}

// createVolumes gives an instance a root volume, and any others that its request maps.
func (i *instance) createVolumes(c *call.Context, in *api.RunInstancesInput) {
	devices := map[string]api.EbsBlockDevice{i.root(): {}}
	for _, mapping := range in.BlockDeviceMappings {
		if mapping.Ebs != nil {
			devices[opt.Value(mapping.DeviceName)] = *mapping.Ebs
		}
	}
	for device, ebs := range devices {
		v := newVolume(i.Zone, ebs)
		v.InstanceID, v.Device, v.DeleteOnTermination = i.ID, device, opt.Or(ebs.DeleteOnTermination, true)
		v.ID = cmp.Or(volumes.assignedID(c, device+".VolumeId"), v.ID)
		if c.Fixture != nil && c.Fixture.Assigned[device+".CreateTime"] != "" {
			v.CreatedAt = resource.AssignedTime(c, device+".CreateTime")
		}
		volumes.create(c, v, in.TagSpecifications)
	}
}

func (i *instance) volumes(c *call.Context) []*volume {
	return volumes.where(c, "attachment.instance-id", i.ID)
}

func (*Service) CreateVolume(c *call.Context, in *api.CreateVolumeInput) (*api.CreateVolumeOutput, error) {
	v, ok := volumes.repeated(c, in.ClientToken)
	if !ok {
		switch {
		case in.AvailabilityZone == nil && in.AvailabilityZoneId == nil:
			c.Refuse(incomplete, "availabilityZone")
		case in.Size == nil && in.SnapshotId == nil:
			c.Refuse(incomplete, "size/snapshot")
		}
		if opt.Value(in.MultiAttachEnabled) {
			c.Refuse(resource.NotEmulated, "volumes that attach to several instances")
		}
		v = newVolume(chooseZone(c, opt.Value(in.AvailabilityZone), opt.Value(in.AvailabilityZoneId)), api.EbsBlockDevice{
			VolumeType: cmp.Or(in.VolumeType, api.VolumeTypeGp2), VolumeSize: in.Size, Iops: in.Iops, Throughput: in.Throughput,
			Encrypted: in.Encrypted, KmsKeyId: in.KmsKeyId, SnapshotId: in.SnapshotId,
		})
		v.ID, v.CreatedAt, v.ClientToken = volumes.claimID(c), resource.AssignedTime(c, "CreateTime"), opt.Value(in.ClientToken)
		volumes.create(c, v, in.TagSpecifications)
	}
	return new(api.CreateVolumeOutput(v.describe(c))), nil
}

func (v *volume) checkUnused(c *call.Context) {
	if v.InstanceID != "" {
		c.Refuse(volumeInUse, v.ID, v.InstanceID)
	}
}

func (*Service) DeleteVolume(c *call.Context, in *api.DeleteVolumeInput) (*api.DeleteVolumeOutput, error) {
	return &api.DeleteVolumeOutput{}, volumes.Delete(c, in.VolumeId, func(v *volume) { v.checkUnused(c) })
}

func (*Service) AttachVolume(c *call.Context, in *api.AttachVolumeInput) (*api.AttachVolumeOutput, error) {
	i, err := findLiveInstance(c, in.InstanceId)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(i.volumes(c), func(v *volume) bool { return v.Device == in.Device }) {
		c.Refuse(notAllowed, in.Device, "unixDevice", "The attachment point is already in use.")
	}
	out := &api.AttachVolumeOutput{}
	return out, volumes.Update(c, in.VolumeId, func(v *volume) {
		if v.checkUnused(c); i.VPCID != "" && v.Zone != i.Zone {
			c.Refuse(volumeInOtherZone, v.ID, i.ID)
		}
		v.InstanceID, v.Device = i.ID, in.Device
		*out = api.AttachVolumeOutput(v.describeAttachment(api.VolumeAttachmentStateAttached))
	})
}

func (*Service) DetachVolume(c *call.Context, in *api.DetachVolumeInput) (*api.DetachVolumeOutput, error) {
	v, err := volumes.Find(c, in.VolumeId)
	if err != nil {
		return nil, err
	}
	if v.InstanceID == "" {
		c.Refuse(volumeDetached, v.ID)
	}
	v.detach(c)
	return new(api.DetachVolumeOutput(v.describeAttachment(api.VolumeAttachmentStateDetached))), nil
}

func (v *volume) detach(c *call.Context) {
	volumes.Change(c, v, func(v *volume) {
		v.CreatedAt, v.InstanceID, v.Device, v.DeleteOnTermination = v.createdAt(c), "", "", false
	})
}

func (v *volume) createdAt(c *call.Context) time.Time {
	if i, ok := instances.Lookup(c, v.InstanceID); ok && v.CreatedAt.IsZero() {
		return i.LaunchedAt
	}
	return v.CreatedAt
}

func (*Service) ModifyVolume(c *call.Context, in *api.ModifyVolumeInput) (*api.ModifyVolumeOutput, error) {
	out := &api.ModifyVolumeOutput{}
	return out, volumes.Update(c, in.VolumeId, func(v *volume) {
		if opt.Or(in.Size, v.Size) < v.Size {
			c.Refuse(notAllowed, *in.Size, "size", "New size cannot be smaller than existing size.")
		}
		v.Type, v.Size, v.Modified = cmp.Or(in.VolumeType, v.Type), opt.Or(in.Size, v.Size), true
		v.IOPS, v.Throughput = opt.Or(in.Iops, v.IOPS), opt.Or(in.Throughput, v.Throughput)
		out.VolumeModification = new(v.describeModification(c))
	})
}

func (*Service) DescribeVolumesModifications(
	c *call.Context, in *api.DescribeVolumesModificationsInput,
) (*api.DescribeVolumesModificationsOutput, error) {
	asked := narrowed(in.Filters, "modification-state", []string{string(api.VolumeModificationStateCompleted)})
	q := query{in.VolumeIds, asked, in.MaxResults, in.NextToken}
	page, next := describeBy(c, volumes, modificationFilters, q, (*volume).describeModification)
	return &api.DescribeVolumesModificationsOutput{VolumesModifications: page, NextToken: next}, nil
}

// describeModification is empty for a volume that has had none.
func (v *volume) describeModification(*call.Context) api.VolumeModification {
	if !v.Modified {
		return api.VolumeModification{}
	}
	return api.VolumeModification{
		VolumeId: &v.ID, ModificationState: api.VolumeModificationStateCompleted, TargetVolumeType: v.Type, TargetSize: &v.Size,
		TargetIops: opt.NonZero(v.IOPS), TargetThroughput: opt.NonZero(v.Throughput),
	}
}

func (*Service) DescribeVolumes(c *call.Context, in *api.DescribeVolumesInput) (*api.DescribeVolumesOutput, error) {
	page, next := describe(c, volumes, query{in.VolumeIds, in.Filters, in.MaxResults, in.NextToken}, (*volume).describe)
	return &api.DescribeVolumesOutput{Volumes: page, NextToken: next}, nil
}

func (v *volume) describe(c *call.Context) api.Volume {
	d := api.Volume{
		VolumeId: &v.ID, AvailabilityZone: &v.Zone, AvailabilityZoneId: new(zoneID(c, v.Zone)), State: api.VolumeStateAvailable,
		VolumeType: v.Type, Size: &v.Size, Iops: opt.NonZero(v.IOPS), Throughput: opt.NonZero(v.Throughput), Encrypted: &v.Encrypted,
		KmsKeyId: opt.NonZero(v.KMSKeyID), SnapshotId: &v.SnapshotID, MultiAttachEnabled: new(false), CreateTime: new(v.createdAt(c)),
		Attachments: []api.VolumeAttachment{}, Tags: describeTags(c, v.ID),
	}
	if v.InstanceID != "" {
		d.State, d.Attachments = api.VolumeStateInUse, append(d.Attachments, v.describeAttachment(api.VolumeAttachmentStateAttached))
	}
	return d
}

func (v *volume) describeAttachment(state api.VolumeAttachmentState) api.VolumeAttachment {
	return api.VolumeAttachment{
		VolumeId: &v.ID, InstanceId: &v.InstanceID, Device: &v.Device, State: state, DeleteOnTermination: &v.DeleteOnTermination,
	}
}

func (v *volume) describeMapping() api.InstanceBlockDeviceMapping {
	return api.InstanceBlockDeviceMapping{DeviceName: &v.Device, Ebs: &api.EbsInstanceBlockDevice{
		VolumeId: &v.ID, Status: api.AttachmentStatusAttached, DeleteOnTermination: &v.DeleteOnTermination,
	}}
}
