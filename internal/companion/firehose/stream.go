package firehose

import (
	"cmp"
	"strconv"
	"time"

	api "github.com/fakelb/fakelb/internal/api/firehoseapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

var streams = &resource.Kind[stream]{
	Table: store.Regional[stream](&Tables, "firehose/streams").Called("delivery stream"),
	ID:    func(s *stream) string { return s.Name }, NotFound: notFound,
	// AWS's message names the account too.
	Malformed: func(c *call.Context, name string) { c.Refuse(notFound, name+" under account "+c.Account) },
	OnRemove:  func(c *call.Context, s *stream) { neighbour.Retire(c, arnOf(c, s.Name)) },
}

// paging goes on after a name that the client gives.
var paging = resource.Paging{Size: 10, LastKey: true}

var (
	notFound = Rules.AddFixed(rule.Rule{
		ID: "firehose.stream.not-found", Code: api.ErrResourceNotFoundException, Evidence: rule.Documented,
		Source: reference + "DescribeDeliveryStream.html", Message: "Firehose %s not found.",
	})
	duplicate = Rules.AddFixed(rule.Rule{
		ID: "firehose.stream.duplicate", Code: api.ErrResourceInUseException, Evidence: rule.Documented,
		Source: reference + "CreateDeliveryStream.html", Message: "Firehose %s under accountId %s already exists",
	})
	wrongSource = Rules.Add(rule.Rule{
		ID: "firehose.stream.source", Code: api.ErrInvalidArgumentException, Evidence: rule.Documented,
		Source:  reference + "CreateDeliveryStream.html",
		Message: "KinesisStreamSourceConfiguration is required for, and only applicable to, the type KinesisStreamAsSource.",
	})
)

type stream struct {
	Name      string        `json:"name"`
	CreatedAt time.Time     `json:"created_at"`
	UpdatedAt time.Time     `json:"updated_at,omitzero"`
	Version   int           `json:"version"`
	Tags      resource.Tags `json:"tags,omitzero"`

	// Kinesis is nil for a stream that clients put records into.
	Kinesis     *api.KinesisStreamSourceConfiguration           `json:"kinesis_source,omitzero"`
	DirectPut   *api.DirectPutSourceConfiguration               `json:"direct_put_source,omitzero"`
	Encryption  *api.DeliveryStreamEncryptionConfigurationInput `json:"encryption,omitzero"`
	Destination destination                                     `json:"destination"`
}

func arnOf(c *call.Context, name string) string {
	return c.ARN("firehose", "deliverystream/"+name)
}

func (*Service) CreateDeliveryStream(c *call.Context, in *api.CreateDeliveryStreamInput) (*api.CreateDeliveryStreamOutput, error) {
	resource.AgreeID(c, in.DeliveryStreamName, arnOf(c, in.DeliveryStreamName))
	s := &stream{
		Name: in.DeliveryStreamName, Version: 1, Kinesis: kinesisSource(c, in), DirectPut: in.DirectPutSourceConfiguration,
		CreatedAt: resource.AssignedTime(c, "CreateTimestamp"), Tags: tagging.Add(c, nil, in.Tags),
	}
	s.Destination.update(c, firstDestination(in))
	if sent := in.DeliveryStreamEncryptionConfigurationInput; sent != nil {
		s.encrypt(c, sent)
	}
	if streams.Has(c, s.Name) {
		return nil, c.Refuse(duplicate, s.Name, c.Account)
	}
	streams.Save(c, s)
	return &api.CreateDeliveryStreamOutput{DeliveryStreamARN: new(arnOf(c, s.Name))}, nil
}

// kinesisSource is nil unless the type or the configuration of a new stream asks for Kinesis.
func kinesisSource(c *call.Context, in *api.CreateDeliveryStreamInput) *api.KinesisStreamSourceConfiguration {
	fromKinesis := in.DeliveryStreamType == api.DeliveryStreamTypeKinesisStreamAsSource
	direct := cmp.Or(in.DeliveryStreamType, api.DeliveryStreamTypeDirectPut) == api.DeliveryStreamTypeDirectPut
	if !direct && !fromKinesis || in.MSKSourceConfiguration != nil || in.DatabaseSourceConfiguration != nil {
		c.Refuse(resource.NotEmulated, "streams that read from MSK or from a database")
	}
	if fromKinesis != (in.KinesisStreamSourceConfiguration != nil) {
		c.Refuse(wrongSource)
		return new(opt.Value(in.KinesisStreamSourceConfiguration))
	}
	return in.KinesisStreamSourceConfiguration
}

func (*Service) DescribeDeliveryStream(c *call.Context, in *api.DescribeDeliveryStreamInput) (*api.DescribeDeliveryStreamOutput, error) {
	s, err := streams.Find(c, in.DeliveryStreamName)
	if err != nil {
		return nil, err
	}
	destinations := []api.DestinationDescription{}
	if opt.Value(in.ExclusiveStartDestinationId) < destinationID {
		destinations = append(destinations, s.Destination.describe())
	}
	return &api.DescribeDeliveryStreamOutput{DeliveryStreamDescription: api.DeliveryStreamDescription{
		DeliveryStreamName: s.Name, DeliveryStreamARN: arnOf(c, s.Name), DeliveryStreamStatus: api.DeliveryStreamStatusActive,
		DeliveryStreamType: s.kind(), VersionId: strconv.Itoa(s.Version), Source: s.describeSource(), Destinations: destinations,
		CreateTimestamp: &s.CreatedAt, LastUpdateTimestamp: opt.NonZero(s.UpdatedAt),
		DeliveryStreamEncryptionConfiguration: s.describeEncryption(),
	}}, nil
}

func (*Service) ListDeliveryStreams(c *call.Context, in *api.ListDeliveryStreamsInput) (*api.ListDeliveryStreamsOutput, error) {
	listed, next := streams.List(c, paging.At(c, in.ExclusiveStartDeliveryStreamName, in.Limit), func(s *stream) bool {
		return cmp.Or(in.DeliveryStreamType, s.kind()) == s.kind()
	})
	return &api.ListDeliveryStreamsOutput{DeliveryStreamNames: list.Map(listed, streams.ID), HasMoreDeliveryStreams: next != nil}, nil
}

func (*Service) DeleteDeliveryStream(c *call.Context, in *api.DeleteDeliveryStreamInput) (*api.DeleteDeliveryStreamOutput, error) {
	return &api.DeleteDeliveryStreamOutput{}, streams.Delete(c, in.DeliveryStreamName, nil)
}

func (s *stream) isDirectPut() bool {
	return s.Kinesis == nil
}

func (s *stream) kind() api.DeliveryStreamType {
	if s.isDirectPut() {
		return api.DeliveryStreamTypeDirectPut
	}
	return api.DeliveryStreamTypeKinesisStreamAsSource
}

func (s *stream) describeSource() *api.SourceDescription {
	switch {
	case s.Kinesis != nil:
		return &api.SourceDescription{KinesisStreamSourceDescription: &api.KinesisStreamSourceDescription{
			KinesisStreamARN: &s.Kinesis.KinesisStreamARN, RoleARN: &s.Kinesis.RoleARN, DeliveryStartTimestamp: &s.CreatedAt,
		}}
	case s.DirectPut != nil:
		return &api.SourceDescription{
			DirectPutSourceDescription: &api.DirectPutSourceDescription{ThroughputHintInMBs: &s.DirectPut.ThroughputHintInMBs},
		}
	default:
		return nil
	}
}
