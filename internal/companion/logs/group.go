package logs

import (
	"cmp"
	"slices"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/logsapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const defaultPageSize = 50

// groups are found by name or by ARN.
var groups = &resource.Kind[group]{
	Table: store.Regional[group](&Tables, "logs/groups").Called("log group"), ID: func(g *group) string { return g.Name }, Key: nameIn,
	NotFound: notFound, Duplicate: duplicate,
	OnRemove: func(c *call.Context, g *group) { neighbour.Retire(c, arnOf(c, g.Name)) },
}

var (
	notFound = Rules.AddFixed(rule.Rule{
		ID: "logs.group.not-found", Code: api.ErrResourceNotFoundException, Evidence: rule.Observed,
		Message: "The specified log group does not exist.",
		Source:  "https://github.com/localstack/localstack/blob/8b9a79f05/tests/aws/services/logs/test_logs_events.snapshot.json",
	})
	duplicate = Rules.AddFixed(rule.Rule{
		ID: "logs.group.duplicate", Code: api.ErrResourceAlreadyExistsException, Evidence: rule.Observed,
		Message: "The specified log group already exists",
		Source:  "https://github.com/localstack/localstack/blob/8b9a79f05/tests/aws/services/logs/test_logs_groups.snapshot.json",
	})
	protected = Rules.Add(rule.Rule{
		ID: "logs.group.protected", Code: api.ErrValidationException, Evidence: rule.Unverified,
		Message: "The log group %s cannot be deleted while deletion protection is enabled.",
	})
	prefixAndPattern = Rules.Add(rule.Rule{
		ID: "logs.group.prefix-and-pattern", Code: api.ErrInvalidParameterException, Evidence: rule.Observed,
		Message: "LogGroup name prefix and LogGroup name pattern are mutually exclusive parameters.",
		Source:  "https://github.com/localstack/localstack/blob/8b9a79f05/tests/aws/services/logs/test_logs_groups.snapshot.json",
	})
	badRetention = Rules.Add(rule.Rule{
		ID: "logs.group.retention", Code: api.ErrInvalidParameterException, Evidence: rule.Documented,
		Message: "Invalid retention value. Valid values are: %v",
		Source:  "https://docs.aws.amazon.com/AmazonCloudWatchLogs/latest/APIReference/API_PutRetentionPolicy.html",
	})
)

type group struct {
	Name          string            `json:"name"`
	Class         api.LogGroupClass `json:"class"`
	CreatedAt     time.Time         `json:"created_at"`
	RetentionDays int32             `json:"retention_days,omitzero"`
	KMSKeyID      string            `json:"kms_key_id,omitzero"`
	Protected     bool              `json:"protected,omitzero"`
	Tags          resource.Tags     `json:"tags,omitzero"`
	Policy        *policy           `json:"policy,omitzero"`
}

func arnOf(c *call.Context, name string) string {
	return c.ARN("logs", "log-group:"+name)
}

// nameIn returns the name in an identifier, which is a name or an ARN.
func nameIn(c *call.Context, identifier string) string {
	return strings.TrimPrefix(identifier, arnOf(c, ""))
}

// withoutStreams drops the ":*" with which one of a log group's two ARNs stands for its streams too.
func withoutStreams(arn string) string {
	return strings.TrimSuffix(arn, ":*")
}

func (*Service) CreateLogGroup(c *call.Context, in *api.CreateLogGroupInput) (*api.CreateLogGroupOutput, error) {
	resource.AgreeID(c, in.LogGroupName, arnOf(c, in.LogGroupName), arnOf(c, in.LogGroupName)+":*")
	return &api.CreateLogGroupOutput{}, groups.Create(c, &group{
		Name: in.LogGroupName, Class: cmp.Or(in.LogGroupClass, api.LogGroupClassStandard), CreatedAt: resource.AssignedTime(c, "creationTime"),
		KMSKeyID: opt.Value(in.KmsKeyId), Protected: opt.Value(in.DeletionProtectionEnabled), Tags: in.Tags,
	})
}

func (*Service) DeleteLogGroup(c *call.Context, in *api.DeleteLogGroupInput) (*api.DeleteLogGroupOutput, error) {
	return &api.DeleteLogGroupOutput{}, groups.Delete(c, in.LogGroupName, func(g *group) {
		if g.Protected {
			c.Refuse(protected, g.Name)
		}
	})
}

func (*Service) DescribeLogGroups(c *call.Context, in *api.DescribeLogGroupsInput) (*api.DescribeLogGroupsOutput, error) {
	if opt.Value(in.LogGroupNamePrefix) != "" && opt.Value(in.LogGroupNamePattern) != "" {
		c.Refuse(prefixAndPattern)
	}
	page := resource.PageAt(c, in.NextToken, new(opt.Or(in.Limit, defaultPageSize)))
	named := list.Set(list.Map(in.LogGroupIdentifiers, func(identifier string) string { return nameIn(c, identifier) }))
	listed, next := groups.ListUnder(c, page, opt.Value(in.LogGroupNamePrefix), func(g *group) bool {
		return (len(named) == 0 || named[g.Name]) && strings.Contains(g.Name, opt.Value(in.LogGroupNamePattern)) &&
			cmp.Or(in.LogGroupClass, g.Class) == g.Class
	})
	out := &api.DescribeLogGroupsOutput{LogGroups: []api.LogGroup{}, NextToken: next}
	for _, g := range listed {
		out.LogGroups = append(out.LogGroups, api.LogGroup{
			LogGroupName: &g.Name, LogGroupArn: new(arnOf(c, g.Name)), Arn: new(arnOf(c, g.Name) + ":*"), LogGroupClass: g.Class,
			CreationTime: new(g.CreatedAt.UnixMilli()), RetentionInDays: opt.NonZero(g.RetentionDays), KmsKeyId: opt.NonZero(g.KMSKeyID),
			DeletionProtectionEnabled: &g.Protected, MetricFilterCount: new(int32(0)), StoredBytes: new(int64(0)),
		})
	}
	return out, nil
}

func (*Service) PutRetentionPolicy(c *call.Context, in *api.PutRetentionPolicyInput) (*api.PutRetentionPolicyOutput, error) {
	allowed := []int32{1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653}
	if !slices.Contains(allowed, in.RetentionInDays) {
		c.Refuse(badRetention, allowed)
	}
	return &api.PutRetentionPolicyOutput{}, groups.Update(c, in.LogGroupName, func(g *group) { g.RetentionDays = in.RetentionInDays })
}

func (*Service) DeleteRetentionPolicy(c *call.Context, in *api.DeleteRetentionPolicyInput) (*api.DeleteRetentionPolicyOutput, error) {
	return &api.DeleteRetentionPolicyOutput{}, groups.Update(c, in.LogGroupName, func(g *group) { g.RetentionDays = 0 })
}

func (*Service) PutLogGroupDeletionProtection(
	c *call.Context, in *api.PutLogGroupDeletionProtectionInput,
) (*api.PutLogGroupDeletionProtectionOutput, error) {
	err := groups.Update(c, in.LogGroupIdentifier, func(g *group) { g.Protected = in.DeletionProtectionEnabled })
	return &api.PutLogGroupDeletionProtectionOutput{}, err
}
