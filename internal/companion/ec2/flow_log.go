package ec2

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const defaultLogFormat = "${version} ${account-id} ${interface-id} ${srcaddr} ${dstaddr} ${srcport} ${dstport} ${protocol} " +
	"${packets} ${bytes} ${start} ${end} ${action} ${log-status}"

var flowLogs = newTable[flowLog]("flow log",
	naming{resourceType: "vpc-flow-log", noun: "flow log", prefix: "fl-", notFoundCode: "InvalidFlowLogId.NotFound"},
	filters{
		"flow-log-id": "FlowLogId", "resource-id": "ResourceId", "traffic-type": "TrafficType", "log-group-name": "LogGroupName",
		"log-destination-type": "LogDestinationType", "deliver-log-status": "DeliverLogsStatus",
	})

var (
	duplicateFlowLog = Rules.Add(rule.Rule{
		ID: "ec2.vpc-flow-log.duplicate", Code: "FlowLogAlreadyExists", Evidence: rule.Documented,
		Message: "There is an existing Flow Log with the same configuration and log destination.",
		Source:  errorCodes,
	})
	noLogDestination = Rules.Add(rule.Rule{
		ID: "ec2.vpc-flow-log.no-destination", Code: "InvalidParameter", Evidence: rule.Observed,
		Message: "LogDestination can't be empty if LogGroupName is not provided.",
		Source:  snapshots,
	})
	twoLogDestinations = Rules.Add(rule.Rule{
		ID: "ec2.vpc-flow-log.two-destinations", Code: "InvalidParameter", Evidence: rule.Observed,
		Message: "Please only provide LogGroupName or only provide LogDestination.",
		Source:  snapshots,
	})
	logGroupOfOtherType = Rules.Add(rule.Rule{
		ID: "ec2.vpc-flow-log.destination-type", Code: "InvalidParameter", Evidence: rule.Observed,
		Message: "LogDestination type must be cloud-watch-logs if LogGroupName is provided.",
		Source:  snapshots,
	})
)

// flowLog delivers nothing, and its destination is taken as given.
type flowLog struct {
	ID              string                         `json:"id"`
	ResourceID      string                         `json:"resource_id"`
	Traffic         api.TrafficType                `json:"traffic,omitzero"`
	DestinationType api.LogDestinationType         `json:"destination_type"`
	Destination     string                         `json:"destination,omitzero"`
	LogGroup        string                         `json:"log_group,omitzero"`
	Role            string                         `json:"role,omitzero"`
	OtherRole       string                         `json:"other_role,omitzero"` // in the destination's account
	Format          string                         `json:"format"`
	Interval        int32                          `json:"interval"`
	Files           *api.DestinationOptionsRequest `json:"files,omitzero"`
	CreatedAt       time.Time                      `json:"created_at"`
	ClientToken     string                         `json:"client_token,omitzero"`
}

func (l *flowLog) id() string { return l.ID }

func (l *flowLog) keys() keys {
	return keys{"flow-log-id": {l.ID}, "resource-id": {l.ResourceID}, "effect": {l.effect()}, "client-token": {l.ClientToken}}
}

// effect is what no two flow logs may share.
func (l *flowLog) effect() string {
	return derivedID("", l.ResourceID, l.Destination, l.LogGroup, l.Format, fmt.Sprint(l.Traffic, l.Interval, opt.Value(l.Files).FileFormat))
}

func (*Service) CreateFlowLogs(c *call.Context, in *api.CreateFlowLogsInput) (*api.CreateFlowLogsOutput, error) {
	made := flowLogs.where(c, "client-token", opt.Value(in.ClientToken))
	if len(made) == 0 {
		settings := parseFlowLog(c, in)
		for _, id := range call.UntilRefused(c, list.Distinct(in.ResourceIds)) {
			if t := tableOf(id, vpcs.anyTable, subnets.anyTable, interfaces.anyTable, natGateways.anyTable); t != nil {
				t.checkReference(c, id)
			}
			l := settings
			l.ID, l.ResourceID = flowLogs.claimID(c), id
			if flowLogs.count(c, "effect", l.effect()) > 0 {
				c.Refuse(duplicateFlowLog)
			}
			flowLogs.create(c, &l, in.TagSpecifications)
			made = append(made, &l)
		}
	}
	return &api.CreateFlowLogsOutput{
		FlowLogIds: list.Map(made, flowLogs.ID), Unsuccessful: []api.UnsuccessfulItem{}, ClientToken: in.ClientToken,
	}, nil
}

func parseFlowLog(c *call.Context, in *api.CreateFlowLogsInput) flowLog {
	l := flowLog{
		Traffic: in.TrafficType, DestinationType: cmp.Or(in.LogDestinationType, api.LogDestinationTypeCloudWatchLogs),
		Destination: opt.Value(in.LogDestination), LogGroup: opt.Value(in.LogGroupName), Role: opt.Value(in.DeliverLogsPermissionArn),
		OtherRole: opt.Value(in.DeliverCrossAccountRole), Format: cmp.Or(opt.Value(in.LogFormat), defaultLogFormat),
		Interval: opt.Or(in.MaxAggregationInterval, 600), Files: in.DestinationOptions, CreatedAt: resource.AssignedTime(c, "CreationTime"),
		ClientToken: opt.Value(in.ClientToken),
	}
	switch {
	case l.Destination == "" && l.LogGroup == "":
		c.Refuse(noLogDestination)
	case l.Destination != "" && l.LogGroup != "":
		c.Refuse(twoLogDestinations)
	case l.LogGroup != "" && l.DestinationType != api.LogDestinationTypeCloudWatchLogs:
		c.Refuse(logGroupOfOtherType)
	}
	if l.DestinationType == api.LogDestinationTypeCloudWatchLogs && l.Role == "" {
		c.Refuse(incomplete, "DeliverLogsPermissionArn")
	}
	if l.Interval != 60 && l.Interval != 600 {
		c.Refuse(notAllowed, l.Interval, "MaxAggregationInterval", "Valid values are 60 and 600.")
	}
	if _, group, ok := strings.Cut(l.Destination, ":log-group:"); ok {
		l.LogGroup = cmp.Or(l.LogGroup, strings.TrimSuffix(group, ":*"))
	}
	return l
}

func (*Service) DeleteFlowLogs(c *call.Context, in *api.DeleteFlowLogsInput) (*api.DeleteFlowLogsOutput, error) {
	found, err := flowLogs.FindAll(c, in.FlowLogIds)
	flowLogs.Remove(c, found...)
	return &api.DeleteFlowLogsOutput{Unsuccessful: []api.UnsuccessfulItem{}}, err
}

// DescribeFlowLogs leaves out an ID that it does not know. Terraform expects no error for one.
func (*Service) DescribeFlowLogs(c *call.Context, in *api.DescribeFlowLogsInput) (*api.DescribeFlowLogsOutput, error) {
	q := query{nil, narrowed(in.Filter, "flow-log-id", in.FlowLogIds), in.MaxResults, in.NextToken}
	page, next := describe(c, flowLogs, q, (*flowLog).describe)
	return &api.DescribeFlowLogsOutput{FlowLogs: page, NextToken: next}, nil
}

func (l *flowLog) describe(c *call.Context) api.FlowLog {
	return api.FlowLog{
		FlowLogId: &l.ID, ResourceId: &l.ResourceID, TrafficType: l.Traffic, FlowLogStatus: new("ACTIVE"), DeliverLogsStatus: new("SUCCESS"),
		LogDestinationType: l.DestinationType, LogDestination: opt.NonZero(l.Destination), LogGroupName: opt.NonZero(l.LogGroup),
		DeliverLogsPermissionArn: opt.NonZero(l.Role), DeliverCrossAccountRole: opt.NonZero(l.OtherRole), LogFormat: &l.Format,
		MaxAggregationInterval: &l.Interval, DestinationOptions: (*api.DestinationOptionsResponse)(l.Files), CreationTime: &l.CreatedAt,
		Tags: describeTags(c, l.ID),
	}
}
