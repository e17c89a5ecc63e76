package ec2

import (
	"cmp"
	"encoding/base64"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
)

type metadataOptions struct {
	Endpoint api.InstanceMetadataEndpointState `json:"endpoint"`
	IPv6     api.InstanceMetadataProtocolState `json:"ipv6"`
	Tokens   api.HttpTokensState               `json:"tokens"`
	Tags     api.InstanceMetadataTagsState     `json:"tags"`
	HopLimit int32                             `json:"hop_limit"`
}

func defaultMetadataOptions() metadataOptions {
	return metadataOptions{
		Endpoint: api.InstanceMetadataEndpointStateEnabled, IPv6: api.InstanceMetadataProtocolStateDisabled,
		Tokens: api.HttpTokensStateOptional, Tags: api.InstanceMetadataTagsStateDisabled, HopLimit: 1,
	}
}

func (m metadataOptions) with(r api.InstanceMetadataOptionsRequest) metadataOptions {
	return metadataOptions{
		Endpoint: cmp.Or(r.HttpEndpoint, m.Endpoint), IPv6: cmp.Or(r.HttpProtocolIpv6, m.IPv6), Tokens: cmp.Or(r.HttpTokens, m.Tokens),
		Tags: cmp.Or(r.InstanceMetadataTags, m.Tags), HopLimit: opt.Or(r.HttpPutResponseHopLimit, m.HopLimit),
	}
}

func (m metadataOptions) describe() *api.InstanceMetadataOptionsResponse {
	return &api.InstanceMetadataOptionsResponse{
		HttpEndpoint: m.Endpoint, HttpProtocolIpv6: m.IPv6, HttpTokens: m.Tokens, InstanceMetadataTags: m.Tags,
		HttpPutResponseHopLimit: &m.HopLimit, State: api.InstanceMetadataOptionsStateApplied,
	}
}

func (*Service) ModifyInstanceMetadataOptions(
	c *call.Context, in *api.ModifyInstanceMetadataOptionsInput,
) (*api.ModifyInstanceMetadataOptionsOutput, error) {
	out := &api.ModifyInstanceMetadataOptionsOutput{InstanceId: &in.InstanceId}
	return out, instances.Update(c, in.InstanceId, func(i *instance) {
		i.Metadata = i.Metadata.with(api.InstanceMetadataOptionsRequest{
			HttpEndpoint: in.HttpEndpoint, HttpProtocolIpv6: in.HttpProtocolIpv6, HttpTokens: in.HttpTokens,
			InstanceMetadataTags: in.InstanceMetadataTags, HttpPutResponseHopLimit: in.HttpPutResponseHopLimit,
		})
		out.InstanceMetadataOptions = i.Metadata.describe()
	})
}

func (*Service) ModifyInstanceAttribute(c *call.Context, in *api.ModifyInstanceAttributeInput) (*api.ModifyInstanceAttributeOutput, error) {
	i, err := findLiveInstance(c, in.InstanceId)
	if err != nil {
		return nil, err
	}
	if in.Value != nil {
		return nil, c.Refuse(resource.NotEmulated, "an attribute given by Attribute and Value, and not as in InstanceType.Value")
	}
	if len(in.Groups) > 0 || in.SourceDestCheck != nil {
		primary, err := i.primaryInterface(c)
		if err != nil {
			return nil, err
		}
		interfaces.Change(c, primary, func(n *networkInterface) { n.modify(c, in.Groups, in.SourceDestCheck) })
	}
	instances.Change(c, i, func(i *instance) {
		assign(&i.StopProtected, in.DisableApiStop)
		assign(&i.TerminationProtected, in.DisableApiTermination)
		assign(&i.EBSOptimized, in.EbsOptimized)
		i.Type = opt.Or(opt.Value(in.InstanceType).Value, i.Type)
		i.ShutdownBehavior = opt.Or(opt.Value(in.InstanceInitiatedShutdownBehavior).Value, i.ShutdownBehavior)
		if in.UserData != nil {
			i.UserData = base64.StdEncoding.EncodeToString(in.UserData.Value)
		}
	})
	for _, v := range i.volumes(c) {
		for _, mapping := range in.BlockDeviceMappings {
			if wanted := opt.Value(mapping.Ebs).DeleteOnTermination; wanted != nil && opt.Value(mapping.DeviceName) == v.Device {
				volumes.Change(c, v, func(v *volume) { v.DeleteOnTermination = *wanted })
			}
		}
	}
	return &api.ModifyInstanceAttributeOutput{}, nil
}

func (*Service) DescribeInstanceAttribute(
	c *call.Context, in *api.DescribeInstanceAttributeInput,
) (*api.DescribeInstanceAttributeOutput, error) {
	i, err := instances.Find(c, in.InstanceId)
	if err != nil {
		return nil, err
	}
	out := &api.DescribeInstanceAttributeOutput{InstanceId: &i.ID}
	switch in.Attribute {
	case "instanceType":
		out.InstanceType = &api.AttributeValue{Value: &i.Type}
	case "instanceInitiatedShutdownBehavior":
		out.InstanceInitiatedShutdownBehavior = &api.AttributeValue{Value: &i.ShutdownBehavior}
	case "userData":
		out.UserData = &api.AttributeValue{Value: opt.NonZero(i.UserData)}
	case "rootDeviceName":
		out.RootDeviceName = &api.AttributeValue{Value: new(i.root())}
	case "disableApiStop":
		out.DisableApiStop = flagValue(i.StopProtected)
	case "disableApiTermination":
		out.DisableApiTermination = flagValue(i.TerminationProtected)
	case "ebsOptimized":
		out.EbsOptimized = flagValue(i.EBSOptimized)
	case "sourceDestCheck":
		out.SourceDestCheck = flagValue(opt.Value(i.describe(c).SourceDestCheck))
	case "groupSet":
		out.Groups = i.describe(c).SecurityGroups
	case "blockDeviceMapping":
		out.BlockDeviceMappings = i.describe(c).BlockDeviceMappings
	case "kernel", "ramdisk", "productCodes", "sriovNetSupport", "enaSupport", "enclaveOptions":
		return nil, c.Refuse(resource.NotEmulated, "the instance attribute "+in.Attribute)
	default:
		return nil, c.Refuse(invalidValue, in.Attribute, "attribute", "Unknown attribute.")
	}
	return out, nil
}

// GetInstanceUefiData has none to give. Terraform asks with an image's ID whenever it looks one up, and expects the refusal.
func (*Service) GetInstanceUefiData(c *call.Context, in *api.GetInstanceUefiDataInput) (*api.GetInstanceUefiDataOutput, error) {
	_, err := instances.Find(c, in.InstanceId)
	return &api.GetInstanceUefiDataOutput{InstanceId: &in.InstanceId}, err
}

func (*Service) MonitorInstances(c *call.Context, in *api.MonitorInstancesInput) (*api.MonitorInstancesOutput, error) {
	states, err := setMonitored(c, in.InstanceIds, true)
	return &api.MonitorInstancesOutput{InstanceMonitorings: states}, err
}

func (*Service) UnmonitorInstances(c *call.Context, in *api.UnmonitorInstancesInput) (*api.UnmonitorInstancesOutput, error) {
	states, err := setMonitored(c, in.InstanceIds, false)
	return &api.UnmonitorInstancesOutput{InstanceMonitorings: states}, err
}

func setMonitored(c *call.Context, ids []string, monitored bool) ([]api.InstanceMonitoring, error) {
	states := []api.InstanceMonitoring{}
	err := updateInstances(c, ids, func(i *instance) {
		i.Monitored = monitored
		states = append(states, api.InstanceMonitoring{InstanceId: &i.ID, Monitoring: i.describeMonitoring()})
	})
	return states, err
}

func (i *instance) describeMonitoring() *api.Monitoring {
	if i.Monitored {
		return &api.Monitoring{State: api.MonitoringStateEnabled}
	}
	return &api.Monitoring{State: api.MonitoringStateDisabled}
}
