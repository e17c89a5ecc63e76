package pull

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

const autoScalingTag = "aws:autoscaling:groupName"

// instanceFacts holds what other calls than DescribeInstances tell of the instances that are copied.
type instanceFacts struct {
	volumes map[string]ec2api.Volume
	spot    map[string]ec2api.SpotInstanceRequest
	// credits is nil if they could not be read.
	credits map[string]string
}

// copyInstances never reads user data, which often holds secrets.
func (n *networkCopier) copyInstances() {
	var out ec2api.DescribeInstancesOutput
	n.read(&ec2api.DescribeInstancesInput{MaxResults: new(ec2Page)}, &out)
	var chosen []*ec2api.Instance
	reservations := map[string]string{}
	for _, r := range out.Reservations {
		for j := range r.Instances {
			if i := &r.Instances[j]; n.wantsInstance(i) {
				chosen, reservations[opt.Value(i.InstanceId)] = append(chosen, i), opt.Value(r.ReservationId)
			}
		}
	}
	if len(chosen) == 0 {
		return
	}
	n.progress("Reading %d instances.", len(chosen))
	n.copyImages(chosen)
	n.copyLaunchTemplates(chosen)
	facts := n.readInstanceFacts(chosen)
	for _, i := range chosen {
		n.copyInstance(i, reservations[opt.Value(i.InstanceId)], facts)
	}
}

func (n *networkCopier) wantsInstance(i *ec2api.Instance) bool {
	if state := opt.Value(i.State).Name; state == ec2api.InstanceStateNameTerminated || state == ec2api.InstanceStateNameShuttingDown {
		return false
	}
	for _, e := range i.NetworkInterfaces {
		// One that outlives its instance is a resource of its own, which names the instance.
		isOwn := n.covers(e.VpcId) && !opt.Or(opt.Value(e.Attachment).DeleteOnTermination, true)
		if isOwn || n.wanted[opt.Value(e.NetworkInterfaceId)] {
			return true
		}
	}
	return n.Choice.isEverything() || n.named.instances[opt.Value(i.InstanceId)]
}

func instanceTag(i *ec2api.Instance, key string) string {
	for _, t := range i.Tags {
		if opt.Value(t.Key) == key {
			return opt.Value(t.Value)
		}
	}
	return ""
}

func (n *networkCopier) readInstanceFacts(instances []*ec2api.Instance) instanceFacts {
	var ids, spotIDs set
	for _, i := range instances {
		ids.add(opt.Value(i.InstanceId))
		spotIDs.add(opt.Value(i.SpotInstanceRequestId))
	}
	facts := instanceFacts{volumes: map[string]ec2api.Volume{}, spot: map[string]ec2api.SpotInstanceRequest{}}
	for _, filters := range ec2Filters("attachment.instance-id", ids) {
		var out ec2api.DescribeVolumesOutput
		n.read(&ec2api.DescribeVolumesInput{Filters: filters}, &out)
		for _, v := range out.Volumes {
			facts.volumes[opt.Value(v.VolumeId)] = v
		}
	}
	for _, filters := range ec2Filters("spot-instance-request-id", spotIDs) {
		var out ec2api.DescribeSpotInstanceRequestsOutput
		n.read(&ec2api.DescribeSpotInstanceRequestsInput{Filters: filters}, &out)
		for _, r := range out.SpotInstanceRequests {
			facts.spot[opt.Value(r.SpotInstanceRequestId)] = r
		}
	}
	// Without IDs, of which AWS may refuse some, this lists at least the instances whose credits are unlimited.
	var out ec2api.DescribeInstanceCreditSpecificationsOutput
	if n.read(&ec2api.DescribeInstanceCreditSpecificationsInput{MaxResults: new(ec2Page)}, &out) {
		facts.credits = map[string]string{}
		for _, s := range out.InstanceCreditSpecifications {
			facts.credits[opt.Value(s.InstanceId)] = opt.Value(s.CpuCredits)
		}
	}
	return facts
}

func (n *networkCopier) copyInstance(i *ec2api.Instance, reservationID string, facts instanceFacts) {
	id, in := opt.Value(i.InstanceId), n.launchInput(i)
	assigned := map[string]string{
		"ReservationId": reservationID, "LaunchTime": timeText(i.LaunchTime), "ClientToken": opt.Value(i.ClientToken),
		"RootDeviceName": opt.Value(i.RootDeviceName), "Architecture": string(i.Architecture),
	}
	if index := opt.Value(i.AmiLaunchIndex); index > 0 {
		assigned["AmiLaunchIndex"] = strconv.Itoa(int(index))
	}
	if instanceType := opt.Value(i.InstanceType); facts.credits != nil && strings.HasPrefix(instanceType, "t") {
		in.CreditSpecification = &ec2api.CreditSpecificationRequest{CpuCredits: cmp.Or(facts.credits[id], "standard")}
	}
	if i.InstanceLifecycle == ec2api.InstanceLifecycleTypeSpot {
		r := facts.spot[opt.Value(i.SpotInstanceRequestId)]
		assigned["SpotInstanceRequestId"] = opt.Value(i.SpotInstanceRequestId)
		in.InstanceMarketOptions = &ec2api.InstanceMarketOptionsRequest{MarketType: ec2api.MarketTypeSpot, SpotOptions: &ec2api.SpotMarketOptions{
			MaxPrice: r.SpotPrice, SpotInstanceType: r.Type, ValidUntil: r.ValidUntil, InstanceInterruptionBehavior: r.InstanceInterruptionBehavior,
		}}
	}
	n.attachInterfaces(i, in, assigned)
	n.attachVolumes(i, in, assigned, facts.volumes)
	n.readInstanceAttributes(i, in)
	if state := opt.Value(i.State).Name; state == ec2api.InstanceStateNameStopped || state == ec2api.InstanceStateNameStopping {
		n.change(stoppedInstancePart, id, &ec2api.StopInstancesInput{InstanceIds: []string{id}})
		if protection := attributeUnless(in.DisableApiStop, false); protection != nil {
			n.change(stoppedInstancePart, id, &ec2api.ModifyInstanceAttributeInput{InstanceId: id, DisableApiStop: protection})
			in.DisableApiStop = nil
		}
	}
	n.create(instancesPart, id, in, assigned)
}

// launchInput holds the settings that an instance's description has, less those at their defaults.
func (n *networkCopier) launchInput(i *ec2api.Instance) *ec2api.RunInstancesInput {
	in := &ec2api.RunInstancesInput{
		ImageId: i.ImageId, InstanceType: i.InstanceType, MinCount: 1, MaxCount: 1, KeyName: nonEmpty(i.KeyName),
		EbsOptimized: flagUnless(i.EbsOptimized, false), CpuOptions: (*ec2api.CpuOptionsRequest)(i.CpuOptions),
		TagSpecifications: ec2Tags("instance", i.Tags),
	}
	n.alike(i.MetadataOptions, &in.MetadataOptions)
	n.alike(i.PrivateDnsNameOptions, &in.PrivateDnsNameOptions)
	if arn := opt.Value(i.IamInstanceProfile).Arn; arn != nil {
		in.IamInstanceProfile = &ec2api.IamInstanceProfileSpecification{Arn: arn}
	}
	if state := opt.Value(i.Monitoring).State; state == ec2api.MonitoringStateEnabled || state == ec2api.MonitoringStatePending {
		in.Monitoring = &ec2api.RunInstancesMonitoringEnabled{Enabled: true}
	}
	place := opt.Value(i.Placement)
	place.AvailabilityZone, place.AvailabilityZoneId, place.GroupName = nil, nil, nonEmpty(place.GroupName)
	if place != (ec2api.Placement{Tenancy: ec2api.TenancyDefault}) {
		in.Placement = &place
	}
	if opt.Value(opt.Value(i.HibernationOptions).Configured) {
		n.alike(i.HibernationOptions, &in.HibernationOptions)
	}
	if opt.Value(opt.Value(i.EnclaveOptions).Enabled) {
		n.alike(i.EnclaveOptions, &in.EnclaveOptions)
	}
	if opt.Value(i.MaintenanceOptions).AutoRecovery != ec2api.InstanceAutoRecoveryStateDefault {
		n.alike(i.MaintenanceOptions, &in.MaintenanceOptions)
	}
	if opt.Value(i.NetworkPerformanceOptions).BandwidthWeighting != ec2api.InstanceBandwidthWeightingDefault {
		n.alike(i.NetworkPerformanceOptions, &in.NetworkPerformanceOptions)
	}
	if opt.Value(i.CapacityReservationSpecification).CapacityReservationPreference != ec2api.CapacityReservationPreferenceOpen {
		n.alike(i.CapacityReservationSpecification, &in.CapacityReservationSpecification)
	}
	return in
}

// attachInterfaces copies an instance's own interfaces, and has its launch take them.
func (n *networkCopier) attachInterfaces(i *ec2api.Instance, in *ec2api.RunInstancesInput, assigned map[string]string) {
	byPlace := map[string]ec2api.InstanceNetworkInterfaceSpecification{}
	for _, own := range i.NetworkInterfaces {
		id, a := opt.Value(own.NetworkInterfaceId), opt.Value(own.Attachment)
		e := n.interfaces[id]
		if e == nil { // it is newer than the list of interfaces, or that was denied
			e = &ec2api.NetworkInterface{}
			n.alike(own, e)
		}
		if !isSettling(string(a.Status)) || n.copied[id] || opt.Value(a.DeviceIndex) > 0 && !n.isUsers(e) {
			continue
		}
		n.copyInterface(e)
		withPrefixed(assigned, id, map[string]string{"AttachmentId": opt.Value(a.AttachmentId)})
		byPlace[fmt.Sprintf("%03d %s", opt.Value(a.DeviceIndex), id)] = ec2api.InstanceNetworkInterfaceSpecification{
			NetworkInterfaceId: &id, DeviceIndex: a.DeviceIndex, DeleteOnTermination: a.DeleteOnTermination,
		}
	}
	for _, place := range slices.Sorted(maps.Keys(byPlace)) {
		in.NetworkInterfaces = append(in.NetworkInterfaces, byPlace[place])
	}
	if len(in.NetworkInterfaces) == 0 {
		in.SubnetId, in.PrivateIpAddress = i.SubnetId, i.PrivateIpAddress
	}
}

// attachVolumes has an instance's launch make its volumes.
func (n *networkCopier) attachVolumes(
	i *ec2api.Instance, in *ec2api.RunInstancesInput, assigned map[string]string, volumes map[string]ec2api.Volume,
) {
	byDevice := map[string]*ec2api.EbsBlockDevice{}
	for _, mapping := range i.BlockDeviceMappings {
		device, attached := opt.Value(mapping.DeviceName), opt.Value(mapping.Ebs)
		id := opt.Value(attached.VolumeId)
		v, known := volumes[id]
		switch {
		case id == "" || !isSettling(string(attached.Status)):
			continue
		case len(v.Attachments) > 1:
			n.leaveOut("The volume %s, since fakelb attaches none to several instances.", id)
			continue
		case !known:
			n.leaveOut("The size, type and tags of %s, which could not be read.", id)
		}
		byDevice[device] = &ec2api.EbsBlockDevice{
			VolumeType: v.VolumeType, VolumeSize: v.Size, Iops: v.Iops, Throughput: v.Throughput, Encrypted: flagUnless(v.Encrypted, false),
			KmsKeyId: nonEmpty(v.KmsKeyId), SnapshotId: nonEmpty(v.SnapshotId),
			DeleteOnTermination: flagUnless(attached.DeleteOnTermination, true),
		}
		withPrefixed(assigned, device, map[string]string{"VolumeId": id, "CreateTime": timeText(v.CreateTime)})
		n.tag(instancesPart, opt.Value(i.InstanceId)+" "+id, id, v.Tags)
	}
	for _, device := range slices.Sorted(maps.Keys(byDevice)) {
		in.BlockDeviceMappings = append(in.BlockDeviceMappings, ec2api.BlockDeviceMapping{DeviceName: &device, Ebs: byDevice[device]})
	}
}

// readInstanceAttributes takes a call for each. So it passes over the members of Auto Scaling groups, which may be
// thousands, and which no configuration manages one by one.
func (n *networkCopier) readInstanceAttributes(i *ec2api.Instance, in *ec2api.RunInstancesInput) {
	id := opt.Value(i.InstanceId)
	if group := instanceTag(i, autoScalingTag); group != "" {
		n.leaveOut("The Auto Scaling group %s, with its launch template. Its instances are copied as plain, unprotected ones.", group)
		return
	}
	read := func(name string) (out ec2api.DescribeInstanceAttributeOutput) {
		if !n.read(&ec2api.DescribeInstanceAttributeInput{InstanceId: id, Attribute: name}, &out) {
			n.leaveOut("The attribute %s of instances, which could not be read.", name)
		}
		return out
	}
	in.DisableApiStop = flagUnless(opt.Value(read("disableApiStop").DisableApiStop).Value, false)
	in.DisableApiTermination = flagUnless(opt.Value(read("disableApiTermination").DisableApiTermination).Value, false)
	behavior := opt.Value(read("instanceInitiatedShutdownBehavior").InstanceInitiatedShutdownBehavior).Value
	if opt.Value(behavior) == string(ec2api.ShutdownBehaviorTerminate) {
		in.InstanceInitiatedShutdownBehavior = ec2api.ShutdownBehaviorTerminate
	}
}
