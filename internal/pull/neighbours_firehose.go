package pull

import (
	"cmp"
	"time"

	"github.com/fakelb/fakelb/internal/api/firehoseapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

var firehoseReads = []string{"firehose.DescribeDeliveryStream", "firehose.ListTagsForDeliveryStream"}

func (c *copier) copyStream(streamARN, name string) {
	var described firehoseapi.DescribeDeliveryStreamOutput
	if !c.read(&firehoseapi.DescribeDeliveryStreamInput{DeliveryStreamName: name}, &described) {
		c.trust(streamARN, isUnreadable)
		return
	}
	d := described.DeliveryStreamDescription
	in := &firehoseapi.CreateDeliveryStreamInput{DeliveryStreamName: name}
	isDirect := d.DeliveryStreamType == firehoseapi.DeliveryStreamTypeDirectPut
	if !isDirect || len(d.Destinations) != 1 || !c.setDestination(in, d.Destinations[0]) {
		c.trust(streamARN, "has a source or a destination that fakelb lacks")
		return
	}
	if e := opt.Value(d.DeliveryStreamEncryptionConfiguration); e.Status == firehoseapi.DeliveryStreamEncryptionStatusEnabled {
		in.DeliveryStreamEncryptionConfigurationInput = &firehoseapi.DeliveryStreamEncryptionConfigurationInput{
			KeyType: cmp.Or(e.KeyType, firehoseapi.KeyTypeAwsOwnedCmk), KeyARN: e.KeyARN,
		}
	}
	var listed firehoseapi.ListTagsForDeliveryStreamOutput
	c.readTags(streamARN, &firehoseapi.ListTagsForDeliveryStreamInput{DeliveryStreamName: name}, &listed)
	in.Tags = inOrder(listed.Tags, func(t firehoseapi.Tag) string { return t.Key })
	c.add(neighbours, fixture.Call{
		Heading: "Firehose stream " + name, Input: in, Assigned: assignedTimes(map[string]*time.Time{"CreateTimestamp": d.CreateTimestamp}),
	})
}

// setDestination reports whether fakelb has that kind.
func (c *copier) setDestination(in *firehoseapi.CreateDeliveryStreamInput, d firehoseapi.DestinationDescription) bool {
	if s3 := d.ExtendedS3DestinationDescription; s3 != nil {
		c.alike(s3, &in.ExtendedS3DestinationConfiguration)
		c.alike(s3.S3BackupDescription, &in.ExtendedS3DestinationConfiguration.S3BackupConfiguration)
		return true
	}
	http := d.HttpEndpointDestinationDescription
	if http == nil {
		return false
	}
	c.alike(http, &in.HttpEndpointDestinationConfiguration)
	to := in.HttpEndpointDestinationConfiguration
	c.alike(http.S3DestinationDescription, &to.S3Configuration)
	to.EndpointConfiguration.Url = "https://" + placeholder + ".invalid"
	if to.RequestConfiguration != nil {
		to.RequestConfiguration.CommonAttributes = nil
	}
	c.leaveOut("The URL, key and attributes of the endpoint of the stream %s, which may hold secrets.", in.DeliveryStreamName)
	return true
}
