package firehose_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/firehose"
	"github.com/aws/aws-sdk-go-v2/service/firehose/types"

	api "github.com/fakelb/fakelb/internal/api/firehoseapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/companion/firehose"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
	"github.com/fakelb/fakelb/internal/testkit/drift"
)

func TestMain(m *testing.M) {
	os.Exit(testkit.Main(m, &firehose.Rules, "CurrentDeliveryStreamVersionId"))
}

const (
	name   = "waf"
	role   = "arn:aws:iam::111122223333:role/firehose"
	bucket = "arn:aws:s3:::logs"
)

type (
	creation = sdk.CreateDeliveryStreamInput
	update   = sdk.UpdateDestinationInput
)

type user struct {
	*sdk.Client
	*testkit.Server
	t *testing.T
}

func start(t *testing.T, options ...testkit.Option) user {
	t.Parallel()
	server := testkit.New(t, options...)
	return user{sdk.NewFromConfig(server.Config()), server, t}
}

func toBucket() *types.S3DestinationConfiguration {
	return &types.S3DestinationConfiguration{RoleARN: new(role), BucketARN: new(bucket)}
}

func fromKinesis() creation {
	return creation{
		DeliveryStreamType: "KinesisStreamAsSource", ExtendedS3DestinationConfiguration: toExtended(),
		KinesisStreamSourceConfiguration: &types.KinesisStreamSourceConfiguration{
			KinesisStreamARN: new("arn:aws:kinesis:us-east-1:111122223333:stream/in"), RoleARN: new(role),
		},
	}
}

func toExtended() *types.ExtendedS3DestinationConfiguration {
	return &types.ExtendedS3DestinationConfiguration{RoleARN: new(role), BucketARN: new(bucket), Prefix: new("waf/")}
}

func (u user) create(in creation) error {
	in.DeliveryStreamName = cmp.Or(in.DeliveryStreamName, new(name))
	return testkit.Err(u.CreateDeliveryStream(u.t.Context(), &in))
}

func (u user) describe() *types.DeliveryStreamDescription {
	in := &sdk.DescribeDeliveryStreamInput{DeliveryStreamName: new(name)}
	return testkit.OK(u.DescribeDeliveryStream(u.t.Context(), in))(u.t).DeliveryStreamDescription
}

// update quotes the current version and destination, unless in has others.
func (u user) update(in update) error {
	s := u.describe()
	in.DeliveryStreamName, in.DestinationId = s.DeliveryStreamName, cmp.Or(in.DestinationId, s.Destinations[0].DestinationId)
	in.CurrentDeliveryStreamVersionId = cmp.Or(in.CurrentDeliveryStreamVersionId, s.VersionId)
	return testkit.Err(u.UpdateDestination(u.t.Context(), &in))
}

func TestLifeOfAStream(t *testing.T) {
	u := start(t, testkit.OnDisk)
	assert.NoError(t, u.create(creation{ExtendedS3DestinationConfiguration: toExtended()}))
	testkit.Refused(t, u.create(fromKinesis()), "firehose.stream.duplicate", "ResourceInUseException")
	want := &types.ExtendedS3DestinationDescription{
		RoleARN: new(role), BucketARN: new(bucket), Prefix: new("waf/"), CompressionFormat: "UNCOMPRESSED", S3BackupMode: "Disabled",
		BufferingHints:           &types.BufferingHints{SizeInMBs: new(int32(5)), IntervalInSeconds: new(int32(300))},
		EncryptionConfiguration:  &types.EncryptionConfiguration{NoEncryptionConfig: "NoEncryption"},
		CloudWatchLoggingOptions: &types.CloudWatchLoggingOptions{Enabled: new(false)},
	}
	s := u.describe()
	assert.Equal(t, fmt.Sprintln(*s.DeliveryStreamARN, s.DeliveryStreamStatus, s.DeliveryStreamType, *s.VersionId),
		"arn:aws:firehose:us-east-1:111122223333:deliverystream/waf ACTIVE DirectPut 1\n")
	assert.Equal(t, s.Destinations[0].ExtendedS3DestinationDescription, want)
	assert.Equal(t, s.Destinations[0].S3DestinationDescription.Prefix, want.Prefix)

	assert.NoError(t, u.update(update{ExtendedS3DestinationUpdate: &types.ExtendedS3DestinationUpdate{FileExtension: new(".gz")}}))
	assert.NoError(t, u.update(update{ExtendedS3DestinationUpdate: &types.ExtendedS3DestinationUpdate{
		CompressionFormat: "GZIP", BufferingHints: &types.BufferingHints{IntervalInSeconds: new(int32(0))},
	}}))
	u.Restart()
	want.FileExtension, want.CompressionFormat, want.BufferingHints.IntervalInSeconds = new(".gz"), "GZIP", new(int32(0))
	assert.Equal(t, u.describe().Destinations[0].ExtendedS3DestinationDescription, want)
	assert.Equal(t, *u.describe().VersionId, "3")

	remove := &sdk.DeleteDeliveryStreamInput{DeliveryStreamName: new(name)}
	testkit.OK(u.DeleteDeliveryStream(t.Context(), remove))(t)
	testkit.Refused(t, testkit.Err(u.DeleteDeliveryStream(t.Context(), remove)), "firehose.stream.not-found",
		"ResourceNotFoundException: Firehose waf under account 111122223333 not found.")
}

func TestAnHTTPEndpointForgetsItsKey(t *testing.T) {
	u := start(t)
	assert.NoError(t, u.create(creation{HttpEndpointDestinationConfiguration: &types.HttpEndpointDestinationConfiguration{
		EndpointConfiguration: &types.HttpEndpointConfiguration{Url: new("https://example.com"), AccessKey: new("hunter2")},
		S3Configuration:       toBucket(),
	}}))
	assert.NoError(t, u.update(update{HttpEndpointDestinationUpdate: &types.HttpEndpointDestinationUpdate{S3BackupMode: "AllData"}}))
	d := u.describe().Destinations[0].HttpEndpointDestinationDescription
	assert.Equal(t,
		fmt.Sprintln(*d.EndpointConfiguration.Url, d.S3BackupMode, *d.RetryOptions.DurationInSeconds, *d.S3DestinationDescription.BucketARN),
		"https://example.com AllData 300 arn:aws:s3:::logs\n")
	assert.Lacks(t, string(testkit.OK(json.Marshal([]any{u.State(), u.Running().Journal.List(journal.Filter{}).Calls}))(t)), "hunter2")

	toS3 := &types.ExtendedS3DestinationUpdate{BucketARN: new(bucket)}
	testkit.Refused(t, u.update(update{ExtendedS3DestinationUpdate: toS3}), "firehose.destination.incomplete", "RoleARN")
	toS3.RoleARN = new(role)
	assert.NoError(t, u.update(update{ExtendedS3DestinationUpdate: toS3}))
	assert.Equal(t, u.describe().Destinations[0].HttpEndpointDestinationDescription, nil)
}

func TestRefusals(t *testing.T) {
	u := start(t)
	splunk := &types.SplunkDestinationConfiguration{
		HECEndpoint: new("https://example.com"), HECEndpointType: "Raw", S3Configuration: toBucket(),
	}
	testkit.Refused(t, u.create(creation{SplunkDestinationConfiguration: splunk}), "request.not-emulated", "destinations other than")
	testkit.Refused(t, u.create(creation{DeliveryStreamType: "MSKAsSource"}), "request.not-emulated", "MSK")
	sourceless := creation{DeliveryStreamName: new("new"), DeliveryStreamType: "KinesisStreamAsSource", S3DestinationConfiguration: toBucket()}
	testkit.Refused(t, u.create(sourceless), "firehose.stream.source", "required")
	testkit.Refused(t, u.create(creation{}), "firehose.destination.one", "Exactly one")

	assert.NoError(t, u.create(fromKinesis()))
	change := &types.ExtendedS3DestinationUpdate{}
	testkit.Refused(t, u.update(update{ExtendedS3DestinationUpdate: change, CurrentDeliveryStreamVersionId: new("7")}),
		"firehose.stream.version", "ConcurrentModificationException")
	testkit.Refused(t, u.update(update{ExtendedS3DestinationUpdate: change, DestinationId: new("other")}),
		"firehose.destination.not-found", "other")
	_, err := u.StartDeliveryStreamEncryption(t.Context(), &sdk.StartDeliveryStreamEncryptionInput{DeliveryStreamName: new(name)})
	testkit.Refused(t, err, "firehose.encryption.source", "DirectPut")
}

func TestEncryption(t *testing.T) {
	u := start(t)
	key := &types.DeliveryStreamEncryptionConfigurationInput{KeyType: "CUSTOMER_MANAGED_CMK"}
	in := creation{ExtendedS3DestinationConfiguration: toExtended(), DeliveryStreamEncryptionConfigurationInput: key}
	testkit.Refused(t, u.create(in), "firehose.encryption.key", "KeyARN")
	key.KeyARN = new("arn:aws:kms:us-east-1:111122223333:key/k")
	assert.NoError(t, u.create(in))
	want := func(state types.DeliveryStreamEncryptionConfiguration) {
		t.Helper()
		assert.Equal(t, *u.describe().DeliveryStreamEncryptionConfiguration, state)
	}
	want(types.DeliveryStreamEncryptionConfiguration{Status: "ENABLED", KeyType: key.KeyType, KeyARN: key.KeyARN})
	testkit.OK(u.StopDeliveryStreamEncryption(t.Context(), &sdk.StopDeliveryStreamEncryptionInput{DeliveryStreamName: new(name)}))(t)
	want(types.DeliveryStreamEncryptionConfiguration{Status: "DISABLED"})
	testkit.OK(u.StartDeliveryStreamEncryption(t.Context(), &sdk.StartDeliveryStreamEncryptionInput{DeliveryStreamName: new(name)}))(t)
	want(types.DeliveryStreamEncryptionConfiguration{Status: "ENABLED", KeyType: "AWS_OWNED_CMK"})
}

func TestStreamsAreListedByTypeInPages(t *testing.T) {
	u := start(t)
	assert.NoError(t, u.create(fromKinesis()))
	for _, name := range []string{"c", "a", "b"} {
		assert.NoError(t, u.create(creation{DeliveryStreamName: &name, ExtendedS3DestinationConfiguration: toExtended()}))
	}
	page := func(after *string) string {
		in := &sdk.ListDeliveryStreamsInput{DeliveryStreamType: "DirectPut", Limit: new(int32(2)), ExclusiveStartDeliveryStreamName: after}
		out := testkit.OK(u.ListDeliveryStreams(t.Context(), in))(t)
		return fmt.Sprint(out.DeliveryStreamNames, *out.HasMoreDeliveryStreams)
	}
	assert.Equal(t, page(nil), "[a b] true")
	assert.Equal(t, page(new("b")), "[c] false")
}

func TestTags(t *testing.T) {
	u, ctx := start(t), t.Context()
	tags := func(keys string) []types.Tag {
		return list.Map(strings.Fields(keys), func(key string) types.Tag { return types.Tag{Key: &key, Value: new("v")} })
	}
	tag := func(keys string) error {
		return testkit.Err(u.TagDeliveryStream(ctx, &sdk.TagDeliveryStreamInput{DeliveryStreamName: new(name), Tags: tags(keys)}))
	}
	assert.NoError(t, u.create(creation{ExtendedS3DestinationConfiguration: toExtended(), Tags: tags("a b")}))
	assert.NoError(t, tag("c d e"))
	testkit.Refused(t, tag("aws:a"), "firehose.tag.reserved", "aws:a")
	var fifty strings.Builder
	for i := range 50 {
		fmt.Fprintln(&fifty, i)
	}
	testkit.Refused(t, tag(fifty.String()), "firehose.tag.too-many", "50")

	testkit.OK(u.UntagDeliveryStream(ctx, &sdk.UntagDeliveryStreamInput{DeliveryStreamName: new(name), TagKeys: []string{"c"}}))(t)
	page := testkit.OK(u.ListTagsForDeliveryStream(ctx, &sdk.ListTagsForDeliveryStreamInput{
		DeliveryStreamName: new(name), ExclusiveStartTagKey: new("a"), Limit: new(int32(2)),
	}))(t)
	assert.Equal(t, page.Tags, tags("b d"))
	assert.Equal(t, *page.HasMoreTags, true)
}

func TestTypesHaveTheSDKsMembers(t *testing.T) {
	leftOut := regexp.MustCompile(`(?i)\.(Amazon|Elasticsearch|Iceberg|Redshift|Snowflake|Splunk|(MSK|Database)Source|FailureDescription)`)
	assert.Equal(t, slices.DeleteFunc(drift.Members[*sdk.Client, api.Handler](), leftOut.MatchString), []string{})
}
