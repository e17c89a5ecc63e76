// Package logs emulates CloudWatch Logs' log groups, as destinations for WAF's logs. They hold no events.
package logs

import (
	"cmp"
	"slices"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/logsapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/page"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/service/tag"
	"github.com/fakelb/fakelb/internal/store"
)

const defaultPageSize = 50

// Rules and Tables hold what the package's files declare.
var (
	Rules  rule.Catalog
	Tables store.Schema
)

var groups = store.Regional[group](&Tables, "logs/groups")

var (
	notFound = Rules.AddFixed(rule.Rule{
		ID: "logs.group.not-found", Code: api.ErrResourceNotFoundException, Evidence: rule.Documented,
		Message: "The specified log group does not exist.",
	})
	duplicate = Rules.AddFixed(rule.Rule{
		ID: "logs.group.duplicate", Code: api.ErrResourceAlreadyExistsException, Evidence: rule.Documented,
		Message: "The specified log group already exists",
	})
	protected = Rules.Add(rule.Rule{
		ID: "logs.group.protected", Code: api.ErrValidationException, Evidence: rule.Unverified,
		Message: "The log group %s cannot be deleted while deletion protection is enabled.",
	})
	badRetention = Rules.Add(rule.Rule{
		ID: "logs.group.retention", Code: api.ErrInvalidParameterException, Evidence: rule.Documented,
		Message: "Invalid retention value. Valid values are: %v",
	})
)

// Service implements api.Handler.
type Service struct{}

// Define returns the service.
func Define() service.Definition {
	return service.Definition{API: api.Bind(&Service{}), Rules: &Rules, Tables: &Tables, Companion: true}
}

type group struct {
	Name          string            `json:"name"`
	Class         api.LogGroupClass `json:"class"`
	CreatedAt     time.Time         `json:"created_at"`
	RetentionDays int32             `json:"retention_days,omitzero"`
	KMSKeyID      string            `json:"kms_key_id,omitzero"`
	Protected     bool              `json:"protected,omitzero"`
	Tags          tag.Set           `json:"tags,omitzero"`
}

func arnOf(c *call.Context, name string) string {
	return c.ARN("logs", "log-group:"+name)
}

// nameIn returns the name in an identifier, which is a name or an ARN.
func nameIn(c *call.Context, identifier string) string {
	return strings.TrimPrefix(identifier, arnOf(c, ""))
}

func find(c *call.Context, identifier string) (*group, error) {
	if g, ok := groups.Get(c.Tx, nameIn(c, identifier)); ok {
		return g, nil
	}
	return nil, notFound.Err()
}

// HasGroup reports whether an ARN, with or without its final ":*", is that of a log group.
func HasGroup(c *call.Context, arn string) bool {
	_, err := find(c, strings.TrimSuffix(arn, ":*"))
	return err == nil
}

// update stores what change makes of a copy of a group.
func update(c *call.Context, identifier string, change func(*group)) error {
	g, err := find(c, identifier)
	if err != nil {
		return err
	}
	g = store.Clone(g)
	change(g)
	groups.Put(c.Tx, g.Name, g)
	return nil
}

func (*Service) CreateLogGroup(c *call.Context, in *api.CreateLogGroupInput) (*api.CreateLogGroupOutput, error) {
	if _, taken := groups.Get(c.Tx, in.LogGroupName); taken {
		return nil, duplicate.Err()
	}
	groups.Put(c.Tx, in.LogGroupName, &group{
		Name: in.LogGroupName, Class: cmp.Or(in.LogGroupClass, api.LogGroupClassStandard), CreatedAt: c.Now,
		KMSKeyID: opt.Value(in.KmsKeyId), Protected: opt.Value(in.DeletionProtectionEnabled), Tags: in.Tags,
	})
	return &api.CreateLogGroupOutput{}, nil
}

func (*Service) DeleteLogGroup(c *call.Context, in *api.DeleteLogGroupInput) (*api.DeleteLogGroupOutput, error) {
	g, err := find(c, in.LogGroupName)
	if err != nil {
		return nil, err
	}
	if g.Protected {
		c.Refuse(protected, g.Name)
	}
	groups.Delete(c.Tx, g.Name)
	return &api.DeleteLogGroupOutput{}, nil
}

func (*Service) DescribeLogGroups(c *call.Context, in *api.DescribeLogGroupsInput) (*api.DescribeLogGroupsOutput, error) {
	var matches []*group
	prefix := opt.Value(in.LogGroupNamePrefix)
	for name, g := range groups.From(c.Tx, prefix) {
		if !strings.HasPrefix(name, prefix) {
			break
		}
		named := len(in.LogGroupIdentifiers) == 0 ||
			slices.ContainsFunc(in.LogGroupIdentifiers, func(identifier string) bool { return nameIn(c, identifier) == name })
		if named && strings.Contains(name, opt.Value(in.LogGroupNamePattern)) && cmp.Or(in.LogGroupClass, g.Class) == g.Class {
			matches = append(matches, g)
		}
	}
	listed, next := page.List(c, matches, func(g *group) string { return g.Name }, in.NextToken, new(opt.Or(in.Limit, defaultPageSize)))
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
	return &api.PutRetentionPolicyOutput{}, update(c, in.LogGroupName, func(g *group) { g.RetentionDays = in.RetentionInDays })
}

func (*Service) DeleteRetentionPolicy(c *call.Context, in *api.DeleteRetentionPolicyInput) (*api.DeleteRetentionPolicyOutput, error) {
	return &api.DeleteRetentionPolicyOutput{}, update(c, in.LogGroupName, func(g *group) { g.RetentionDays = 0 })
}

func (*Service) PutLogGroupDeletionProtection(
	c *call.Context, in *api.PutLogGroupDeletionProtectionInput,
) (*api.PutLogGroupDeletionProtectionOutput, error) {
	err := update(c, in.LogGroupIdentifier, func(g *group) { g.Protected = in.DeletionProtectionEnabled })
	return &api.PutLogGroupDeletionProtectionOutput{}, err
}
