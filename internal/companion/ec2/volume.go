package ec2

import (
	"cmp"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
)

const defaultVolumeSize = 8

var volumes = newTable[volume](
	naming{resourceType: "volume", noun: "volume", prefix: "vol-", notFoundCode: "InvalidVolume.NotFound"},
	filters{"volume-id": "VolumeId", "attachment.instance-id": "Attachments.InstanceId", "attachment.device": "Attachments.Device"})

// volume is there so that an instance reads back as it was launched. It always goes with its instance.
type volume struct {
	ID         string         `json:"id"`
	InstanceID string         `json:"instance_id"`
	Zone       string         `json:"zone"`
	Device     string         `json:"device"`
	Type       api.VolumeType `json:"type"`
	Size       int32          `json:"size"`
	IOPS       int32          `json:"iops,omitzero"`
	Throughput int32          `json:"throughput,omitzero"`
	Encrypted  bool           `json:"encrypted,omitzero"`
	KMSKeyID   string         `json:"kms_key_id,omitzero"`

	DeleteOnTermination bool `json:"delete_on_termination,omitzero"`
}

func (v volume) id() string { return v.ID }
func (v volume) keys() keys { return keys{"attachment.instance-id": {v.InstanceID}} }

// createVolumes gives an instance a root volume, and any others that its request maps.
func (i *instance) createVolumes(c *call.Context, in *api.RunInstancesInput) {
	devices := map[string]api.EbsBlockDevice{rootDevice: {}}
	for _, mapping := range in.BlockDeviceMappings {
		if mapping.Ebs != nil {
			devices[opt.Value(mapping.DeviceName)] = *mapping.Ebs
		}
	}
	for device, ebs := range devices {
		volumes.create(c, &volume{
			ID: newID(volumes.prefix), InstanceID: i.ID, Zone: i.Zone, Device: device,
			Type: cmp.Or(ebs.VolumeType, api.VolumeTypeGp3), Size: opt.Or(ebs.VolumeSize, defaultVolumeSize),
			IOPS: opt.Value(ebs.Iops), Throughput: opt.Value(ebs.Throughput),
			Encrypted: opt.Value(ebs.Encrypted), KMSKeyID: opt.Value(ebs.KmsKeyId), DeleteOnTermination: opt.Or(ebs.DeleteOnTermination, true),
		}, in.TagSpecifications)
	}
}

func (i *instance) volumes(c *call.Context) []*volume {
	return volumes.where(c, "attachment.instance-id", i.ID)
}

func (*Service) DescribeVolumes(c *call.Context, in *api.DescribeVolumesInput) (*api.DescribeVolumesOutput, error) {
	page, next := describe(c, volumes, query{in.VolumeIds, in.Filters, in.MaxResults, in.NextToken}, (*volume).describe)
	return &api.DescribeVolumesOutput{Volumes: page, NextToken: next}, nil
}

func (v *volume) describe(c *call.Context) api.Volume {
	return api.Volume{
		VolumeId: &v.ID, AvailabilityZone: &v.Zone, State: api.VolumeStateInUse, VolumeType: v.Type, Size: &v.Size,
		Iops: opt.NonZero(v.IOPS), Throughput: opt.NonZero(v.Throughput), Encrypted: &v.Encrypted, KmsKeyId: opt.NonZero(v.KMSKeyID),
		Attachments: []api.VolumeAttachment{{
			VolumeId: &v.ID, InstanceId: &v.InstanceID, Device: &v.Device, State: api.VolumeAttachmentStateAttached,
			DeleteOnTermination: &v.DeleteOnTermination,
		}},
		Tags: describeTags(c, v.ID),
	}
}

func (v *volume) describeMapping() api.InstanceBlockDeviceMapping {
	return api.InstanceBlockDeviceMapping{DeviceName: &v.Device, Ebs: &api.EbsInstanceBlockDevice{
		VolumeId: &v.ID, Status: api.AttachmentStatusAttached, DeleteOnTermination: &v.DeleteOnTermination,
	}}
}
