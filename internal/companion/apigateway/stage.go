package apigateway

import (
	"cmp"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/apigatewayapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/wafv2"
)

const (
	// stagesPart stands between an API's ARN and a stage's name.
	stagesPart = "/stages/"

	maxStageName      = 128
	smallestCacheSize = "0.5"
)

var (
	stages = &resource.Kind[stage]{
		Table:    store.Regional[stage](&Tables, "apigateway/stages").Called("stage"),
		ID:       func(s *stage) string { return childKey(s.APIID, s.Name) },
		NotFound: stageNotFound, OnRemove: func(c *call.Context, s *stage) { wafv2.EndAssociation(c, s.arn(c)) },
	}
	stagesByDeployment = store.NewIndex(stages.Table, (*stage).deploymentKeys)
)

var (
	stageNotFound = Rules.AddFixed(rule.Rule{
		ID: "apigateway.stage.not-found", Code: api.ErrNotFoundException, Evidence: rule.Observed,
		Source:  "https://github.com/cloud-custodian/cloud-custodian/blob/df800e9/tests/data/placebo/test_rest_stage_delete/apigateway.GetStage_1.json",
		Message: "Invalid stage identifier specified",
	})
	duplicateStage = Rules.AddFixed(rule.Rule{
		ID: "apigateway.stage.duplicate", Code: api.ErrConflictException, Evidence: rule.Unverified, Message: "Stage already exists",
	})
	badStageName = Rules.Add(rule.Rule{
		ID: "apigateway.stage.name", Code: api.ErrBadRequestException, Evidence: rule.Documented, Source: reference + "CreateStage.html",
		Message: "Stage names can only contain alphanumeric characters, hyphens, and underscores. Maximum length is 128 characters.",
	})
	unknownDeployment = Rules.Add(rule.Rule{
		ID: "apigateway.stage.deployment", Code: api.ErrBadRequestException, Evidence: rule.Observed,
		Source: snapshots + "test_apigateway_canary.snapshot.json", Message: "Deployment id does not exist",
	})
)

type stage struct {
	APIID        string        `json:"api_id"`
	Name         string        `json:"name"`
	DeploymentID string        `json:"deployment_id"`
	Description  string        `json:"description,omitzero"`
	CreatedAt    time.Time     `json:"created_at"`
	UpdatedAt    time.Time     `json:"updated_at"`
	Tags         resource.Tags `json:"tags,omitzero"`

	AccessLog            api.AccessLogSettings        `json:"access_log,omitzero"`
	Cached               bool                         `json:"cached,omitzero"`
	CacheSize            api.CacheClusterSize         `json:"cache_size,omitzero"`
	Canary               *api.CanarySettings          `json:"canary,omitzero"`
	ClientCertificateID  string                       `json:"client_certificate_id,omitzero"`
	DocumentationVersion string                       `json:"documentation_version,omitzero"`
	MethodSettings       map[string]api.MethodSetting `json:"method_settings,omitzero"`
	Tracing              bool                         `json:"tracing,omitzero"`
	Variables            map[string]string            `json:"variables,omitzero"`
}

func (*Service) CreateStage(c *call.Context, in *api.CreateStageInput) (*api.CreateStageOutput, error) {
	if stages.Has(c, keyIn(c, in.RestApiId, in.StageName)) {
		return nil, c.Refuse(duplicateStage)
	}
	s := &stage{
		APIID: in.RestApiId, Name: in.StageName, DeploymentID: in.DeploymentId, Description: opt.Value(in.Description),
		Tags: tagging.Merge(c, nil, in.Tags), Cached: opt.Value(in.CacheClusterEnabled), CacheSize: in.CacheClusterSize,
		Canary: in.CanarySettings, DocumentationVersion: opt.Value(in.DocumentationVersion), Tracing: opt.Value(in.TracingEnabled),
		Variables: in.Variables, CreatedAt: resource.AssignedTime(c, "createdDate"),
	}
	resource.AgreeID(c, s.Name, s.arn(c))
	s.save(c)
	return new(api.CreateStageOutput(s.describe(c))), nil
}

func (*Service) UpdateStage(c *call.Context, in *api.UpdateStageInput) (*api.UpdateStageOutput, error) {
	s, err := stages.Edit(c, keyIn(c, in.RestApiId, in.StageName))
	if err != nil {
		return nil, err
	}
	applyPatches(c, in.PatchOperations, s.patch)
	s.save(c)
	return new(api.UpdateStageOutput(s.describe(c))), nil
}

func (*Service) GetStage(c *call.Context, in *api.GetStageInput) (*api.GetStageOutput, error) {
	s, err := stages.Find(c, keyIn(c, in.RestApiId, in.StageName))
	if err != nil {
		return nil, err
	}
	return new(api.GetStageOutput(s.describe(c))), nil
}

func (*Service) GetStages(c *call.Context, in *api.GetStagesInput) (*api.GetStagesOutput, error) {
	listed := stages.AllUnder(c, keyIn(c, in.RestApiId, ""), func(s *stage) bool {
		return opt.Or(in.DeploymentId, s.DeploymentID) == s.DeploymentID
	})
	return &api.GetStagesOutput{Item: list.Map(listed, func(s *stage) api.Stage { return s.describe(c) })}, nil
}

func (*Service) DeleteStage(c *call.Context, in *api.DeleteStageInput) (*api.DeleteStageOutput, error) {
	return &api.DeleteStageOutput{}, stages.Delete(c, keyIn(c, in.RestApiId, in.StageName), nil)
}

func (s *stage) arn(c *call.Context) string {
	return apiARN(c, s.APIID) + stagesPart + s.Name
}

// deploymentKeys returns those of the deployments that a stage serves.
func (s *stage) deploymentKeys() []string {
	keys := []string{childKey(s.APIID, s.DeploymentID)}
	if canary := opt.Value(opt.Value(s.Canary).DeploymentId); canary != "" && canary != s.DeploymentID {
		keys = append(keys, childKey(s.APIID, canary))
	}
	return keys
}

func (s *stage) save(c *call.Context) {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	if s.Name == "" || len(s.Name) > maxStageName || strings.Trim(s.Name, allowed) != "" {
		c.Refuse(badStageName)
	}
	for _, key := range s.deploymentKeys() {
		if !deployments.Has(c, key) {
			c.Refuse(unknownDeployment)
		}
	}
	if s.Cached {
		s.CacheSize = cmp.Or(s.CacheSize, smallestCacheSize)
	}
	s.UpdatedAt = c.Now
	stages.Save(c, s)
}

func (s *stage) patch(p *patch) {
	switch {
	case p.is("/deploymentId"):
		s.DeploymentID = p.value
	case p.is("/description"):
		s.Description = p.value
	case p.is("/cacheClusterEnabled"):
		s.Cached = p.flag()
	case p.is("/cacheClusterSize"):
		s.CacheSize = choice[api.CacheClusterSize](p)
	case p.is("/clientCertificateId"):
		s.ClientCertificateID = p.value
	case p.is("/documentationVersion"):
		s.DocumentationVersion = p.value
	case p.is("/tracingEnabled"):
		s.Tracing = p.flag()
	case p.isUnder("/variables"):
		s.Variables = editMap(p, s.Variables, p.value)
	case p.is("/accessLogSettings") && p.removes:
		s.AccessLog = api.AccessLogSettings{}
	case p.is("/accessLogSettings/destinationArn"):
		s.AccessLog.DestinationArn = p.text()
	case p.is("/accessLogSettings/format"):
		s.AccessLog.Format = p.text()
	case p.is("/canarySettings") && p.removes:
		s.Canary = nil
	case p.isUnder("/canarySettings"):
		s.Canary = cmp.Or(s.Canary, &api.CanarySettings{})
		patchCanary(s.Canary, p)
	default:
		s.patchMethodSettings(p)
	}
}

func patchCanary(canary *api.CanarySettings, p *patch) {
	switch {
	case p.is("/canarySettings/deploymentId"):
		canary.DeploymentId = p.text()
	case p.is("/canarySettings/percentTraffic"):
		canary.PercentTraffic = p.number()
	case p.is("/canarySettings/useStageCache"):
		canary.UseStageCache = new(p.flag())
	case p.isUnder("/canarySettings/stageVariableOverrides"):
		canary.StageVariableOverrides = editMap(p, canary.StageVariableOverrides, p.value)
	default:
		p.refusePath()
	}
}

func (s *stage) describe(c *call.Context) api.Stage {
	described := api.Stage{
		StageName: &s.Name, DeploymentId: &s.DeploymentID, Description: opt.NonZero(s.Description), Tags: s.Tags,
		CreatedDate: &s.CreatedAt, LastUpdatedDate: &s.UpdatedAt, WebAclArn: opt.NonZero(wafv2.WebACLARNOf(c, s.arn(c))),
		AccessLogSettings: opt.NonZero(s.AccessLog), CanarySettings: s.Canary, ClientCertificateId: opt.NonZero(s.ClientCertificateID),
		CacheClusterEnabled: &s.Cached, CacheClusterSize: s.CacheSize, CacheClusterStatus: api.CacheClusterStatusNotAvailable,
		DocumentationVersion: opt.NonZero(s.DocumentationVersion), TracingEnabled: &s.Tracing, Variables: s.Variables,
		MethodSettings: s.MethodSettings,
	}
	if s.Cached {
		described.CacheClusterStatus = api.CacheClusterStatusAvailable
	}
	if s.MethodSettings == nil {
		described.MethodSettings = map[string]api.MethodSetting{}
	}
	return described
}
