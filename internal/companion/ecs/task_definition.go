package ecs

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ecsapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const maxDefinitionSize = 64 << 10

var (
	// definitions are found by ARN and as FAMILY:REVISION. None is ever removed, and only a fixture can skip a revision.
	definitions = &resource.Kind[taskDefinition]{
		Table:    store.Regional[taskDefinition](&Tables, "ecs/task-definitions").Called("task definition"),
		ID:       func(d *taskDefinition) string { return d.ARN },
		NotFound: definitionNotFound,
		Key: func(c *call.Context, id string) string {
			family, revision, _ := strings.Cut(pathOf(c, "task-definition", id), ":")
			return definitionKey(family, revision)
		},
	}
	definitionsByFamily = store.NewIndex(definitions.Table, func(d *taskDefinition) []string { return []string{d.Family} })
)

var (
	definitionNotFound = Rules.AddFixed(rule.Rule{
		ID: "ecs.task-definition.not-found", Code: api.ErrClientException, Evidence: rule.Unverified,
		Message: "Unable to describe task definition.",
	})
	revisionMissing = Rules.AddFixed(rule.Rule{
		ID: "ecs.task-definition.revision-missing", Code: api.ErrInvalidParameterException, Evidence: rule.Documented,
		Source: reference + "DeregisterTaskDefinition.html", Message: "Revision is missing",
	})
	definitionTooLarge = Rules.Add(rule.Rule{
		ID: "ecs.task-definition.size", Code: api.ErrClientException, Evidence: rule.Unverified,
		Message: "Actual length: '%d'. Max allowed length is '%d' bytes.",
	})
	fargateNetworkMode = Rules.Add(rule.Rule{
		ID: "ecs.task-definition.fargate-network-mode", Code: api.ErrClientException, Evidence: rule.Documented,
		Source: reference + "RegisterTaskDefinition.html", Message: "Fargate only supports network mode 'awsvpc'.",
	})
)

type taskDefinition struct {
	identity
	Family   string `json:"family"`
	Revision int32  `json:"revision"`
	// Document has all that the fields above do not say. The journal leaves out its containers' "environment", by that name.
	Document api.TaskDefinition `json:"document"`
}

func (d *taskDefinition) ShortName() string {
	return fmt.Sprint(d.Family, ":", d.Revision)
}

// definitionKey orders by family, and then by the revision's number.
func definitionKey(family, revision string) string {
	return fmt.Sprintf("%s %10s", family, revision)
}

func (d *taskDefinition) isAWSVPC() bool {
	return d.Document.NetworkMode == api.NetworkModeAwsvpc
}

// lookUpDefinition also takes a family alone, for its latest active revision.
func lookUpDefinition(c *call.Context, id string) (*taskDefinition, bool) {
	family := pathOf(c, "task-definition", id)
	if d := lastRevision(c, family); d != nil && !d.Inactive {
		return d, true
	}
	if active := definitions.AllUnder(c, family+" ", func(d *taskDefinition) bool { return !d.Inactive }); len(active) > 0 {
		return active[len(active)-1], true
	}
	return definitions.Lookup(c, id)
}

// lastRevision is nil for a new family. Its number is at least the count of the revisions, so the search starts there.
func lastRevision(c *call.Context, family string) (last *taskDefinition) {
	for _, d := range definitions.From(c.Tx, definitionKey(family, strconv.Itoa(definitionsByFamily.Count(c.Tx, family)))) {
		if d.Family != family {
			break
		}
		last = d
	}
	return last
}

// newRevision takes a fixture's id as an ARN or as FAMILY:REVISION.
func newRevision(c *call.Context, family string) int {
	pattern := regexp.QuoteMeta(strings.ToValidUTF8(family, "")) + ":[1-9][0-9]{0,8}"
	form := resource.IDForm{Before: c.ARN("ecs", "task-definition/"), Pattern: pattern}
	if wanted := definitions.ClaimID(c, form); wanted != "" {
		revision, _ := strconv.Atoi(wanted[strings.LastIndexByte(wanted, ':')+1:])
		return revision
	}
	if last := lastRevision(c, family); last != nil {
		return int(last.Revision) + 1
	}
	return 1
}

func (*Service) RegisterTaskDefinition(c *call.Context, in *api.RegisterTaskDefinitionInput) (*api.RegisterTaskDefinitionOutput, error) {
	checkName(c, "family", in.Family)
	if containers, _ := json.Marshal(in.ContainerDefinitions); len(containers) > maxDefinitionSize {
		c.Refuse(definitionTooLarge, len(containers), maxDefinitionSize)
	}
	if slices.Contains(in.RequiresCompatibilities, api.CompatibilityFargate) && in.NetworkMode != api.NetworkModeAwsvpc {
		c.Refuse(fargateNetworkMode)
	}
	if in.TrustedExecutionConfiguration != nil {
		c.Refuse(resource.NotEmulated, "trustedExecutionConfiguration")
	}
	revision := newRevision(c, in.Family)
	d := &taskDefinition{
		identity: identity{ARN: c.ARN("ecs", "task-definition/"+in.Family+":"+strconv.Itoa(revision)), Tags: tagging.Add(c, nil, in.Tags)},
		Family:   in.Family, Revision: int32(revision),
		Document: api.TaskDefinition{
			ContainerDefinitions: newContainers(c, in.ContainerDefinitions, in.NetworkMode), Volumes: opt.List(in.Volumes),
			NetworkMode: in.NetworkMode, PidMode: in.PidMode, IpcMode: in.IpcMode, ProxyConfiguration: in.ProxyConfiguration,
			Cpu: in.Cpu, Memory: in.Memory, EphemeralStorage: in.EphemeralStorage, InferenceAccelerators: in.InferenceAccelerators,
			TaskRoleArn: in.TaskRoleArn, ExecutionRoleArn: in.ExecutionRoleArn, EnableFaultInjection: in.EnableFaultInjection,
			RequiresCompatibilities: in.RequiresCompatibilities, Compatibilities: compatibilities(in), RuntimePlatform: in.RuntimePlatform,
			PlacementConstraints: opt.List(in.PlacementConstraints), RegisteredAt: new(resource.AssignedTime(c, "registeredAt")),
		},
	}
	definitions.Save(c, d)
	return &api.RegisterTaskDefinitionOutput{TaskDefinition: d.describe(), Tags: tagging.List(d.Tags)}, nil
}

func compatibilities(in *api.RegisterTaskDefinitionInput) []api.Compatibility {
	usual := []api.Compatibility{api.CompatibilityEc2}
	switch {
	case in.NetworkMode != api.NetworkModeAwsvpc:
		usual = append(usual, api.CompatibilityExternal)
	case in.Cpu != nil && in.Memory != nil:
		usual = append(usual, api.CompatibilityFargate)
	}
	return list.Distinct(append(usual, in.RequiresCompatibilities...))
}

func (*Service) DeregisterTaskDefinition(
	c *call.Context, in *api.DeregisterTaskDefinitionInput,
) (*api.DeregisterTaskDefinitionOutput, error) {
	if !strings.Contains(pathOf(c, "task-definition", in.TaskDefinition), ":") {
		c.Refuse(revisionMissing)
	}
	var out api.DeregisterTaskDefinitionOutput
	return &out, definitions.Update(c, in.TaskDefinition, func(d *taskDefinition) {
		if !d.Inactive {
			d.deactivate()
			d.Document.DeregisteredAt = new(c.Now)
		}
		out.TaskDefinition = d.describe()
	})
}

func (*Service) DescribeTaskDefinition(c *call.Context, in *api.DescribeTaskDefinitionInput) (*api.DescribeTaskDefinitionOutput, error) {
	d, found := lookUpDefinition(c, in.TaskDefinition)
	if !found {
		return nil, c.Refuse(definitionNotFound)
	}
	out := &api.DescribeTaskDefinitionOutput{TaskDefinition: d.describe(), Tags: []api.Tag{}}
	if slices.Contains(in.Include, api.TaskDefinitionFieldTags) {
		out.Tags = tagging.List(d.Tags)
	}
	return out, nil
}

func (*Service) ListTaskDefinitions(c *call.Context, in *api.ListTaskDefinitionsInput) (*api.ListTaskDefinitionsOutput, error) {
	at, prefix := pageAt(c, in.NextToken, in.MaxResults, maxPage), ""
	if family := opt.Value(in.FamilyPrefix); family != "" { // despite its name, it is a whole family
		prefix = family + " "
	}
	hasStatus := func(d *taskDefinition) bool {
		return *d.status() == string(in.Status) || in.Status == "" && !d.Inactive
	}
	var page []*taskDefinition
	var next *string
	if in.Sort == api.SortOrderDesc {
		all := definitions.AllUnder(c, prefix, hasStatus)
		page, next = resource.Cut(at, all, (*taskDefinition).descendingKey)
	} else {
		page, next = definitions.ListUnder(c, at, prefix, hasStatus)
	}
	arns := list.Map(page, func(d *taskDefinition) string { return d.ARN })
	return &api.ListTaskDefinitionsOutput{TaskDefinitionArns: arns, NextToken: next}, nil
}

// descendingKey mirrors each character of the key, which is all ASCII.
func (d *taskDefinition) descendingKey() string {
	return strings.Map(func(r rune) rune { return '~' + ' ' - r }, definitionKey(d.Family, strconv.Itoa(int(d.Revision))))
}

func (d *taskDefinition) describe() *api.TaskDefinition {
	described := d.Document
	described.TaskDefinitionArn, described.Family, described.Revision = &d.ARN, &d.Family, &d.Revision
	described.Status = api.TaskDefinitionStatus(*d.status())
	return &described
}
