package apigateway

import (
	"cmp"
	"time"

	api "github.com/fakelb/fakelb/internal/api/apigatewayapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

var deployments = &resource.Kind[deployment]{
	Table: store.Regional[deployment](&Tables, "apigateway/deployments").Called("deployment"), NotFound: deploymentNotFound,
	ID: func(d *deployment) string { return childKey(d.APIID, d.ID) },
}

var (
	deploymentNotFound = Rules.AddFixed(rule.Rule{
		ID: "apigateway.deployment.not-found", Code: api.ErrNotFoundException, Evidence: rule.Unverified,
		Message: "Invalid Deployment identifier specified",
	})
	noMethods = Rules.Add(rule.Rule{
		ID: "apigateway.deployment.no-methods", Code: api.ErrBadRequestException, Evidence: rule.Observed,
		Source: "https://github.com/Clarifai/lambdafai/issues/57", Message: "The REST API doesn't contain any methods",
	})
	noIntegration = Rules.Add(rule.Rule{
		ID: "apigateway.deployment.no-integration", Code: api.ErrBadRequestException, Evidence: rule.Observed,
		Source: "https://github.com/hashicorp/terraform-provider-aws/issues/21210", Message: "No integration defined for method",
	})
	deploymentInUse = Rules.Add(rule.Rule{
		ID: "apigateway.deployment.in-use", Code: api.ErrBadRequestException, Evidence: rule.Observed,
		Source:  snapshots + "test_apigateway_common.snapshot.json",
		Message: "Active stages pointing to this deployment must be moved or deleted",
	})
)

// deployment holds no snapshot of its API, since nothing is served from it.
type deployment struct {
	APIID       string    `json:"api_id"`
	ID          string    `json:"id"`
	Description string    `json:"description,omitzero"`
	CreatedAt   time.Time `json:"created_at"`
}

func (*Service) CreateDeployment(c *call.Context, in *api.CreateDeploymentInput) (*api.CreateDeploymentOutput, error) {
	a, err := restAPIs.Find(c, in.RestApiId)
	if err != nil {
		return nil, err
	}
	if !c.Existing() { // an old deployment says nothing of the methods that the API has now
		checkDeployable(c, a)
	}
	d := &deployment{
		APIID: a.ID, ID: newChildID(c, deployments, a.ID), Description: opt.Value(in.Description),
		CreatedAt: resource.AssignedTime(c, "createdDate"),
	}
	deployments.Save(c, d)
	if opt.Value(in.StageName) != "" {
		d.putOnStage(c, in)
	}
	return new(api.CreateDeploymentOutput(d.describe())), nil
}

func checkDeployable(c *call.Context, a *restAPI) {
	var methods int
	for _, r := range childrenOf(c, resources, a.ID) {
		methods += len(r.Methods)
		for _, m := range r.Methods {
			if m.MethodIntegration == nil {
				c.Refuse(noIntegration)
			}
		}
	}
	if methods == 0 {
		c.Refuse(noMethods)
	}
}

// putOnStage creates the stage that a request names, or changes it.
func (d *deployment) putOnStage(c *call.Context, in *api.CreateDeploymentInput) {
	s := &stage{APIID: d.APIID, Name: *in.StageName, DeploymentID: d.ID, CreatedAt: c.Now}
	if old, ok := stages.Lookup(c, stages.ID(s)); ok {
		s = store.Clone(old)
	}
	if canary := in.CanarySettings; canary != nil {
		s.Canary = &api.CanarySettings{
			DeploymentId: &d.ID, PercentTraffic: canary.PercentTraffic, StageVariableOverrides: canary.StageVariableOverrides,
			UseStageCache: canary.UseStageCache,
		}
	} else {
		s.DeploymentID = d.ID
	}
	s.Description, s.Tracing = opt.Or(in.StageDescription, s.Description), opt.Or(in.TracingEnabled, s.Tracing)
	s.Cached, s.CacheSize = opt.Or(in.CacheClusterEnabled, s.Cached), cmp.Or(in.CacheClusterSize, s.CacheSize)
	if in.Variables != nil {
		s.Variables = in.Variables
	}
	s.save(c)
}

func (*Service) UpdateDeployment(c *call.Context, in *api.UpdateDeploymentInput) (*api.UpdateDeploymentOutput, error) {
	d, err := deployments.Edit(c, keyIn(c, in.RestApiId, in.DeploymentId))
	if err != nil {
		return nil, err
	}
	applyPatches(c, in.PatchOperations, func(p *patch) {
		if !p.is("/description") {
			p.refusePath()
		}
		d.Description = p.value
	})
	deployments.Save(c, d)
	return new(api.UpdateDeploymentOutput(d.describe())), nil
}

func (*Service) GetDeployment(c *call.Context, in *api.GetDeploymentInput) (*api.GetDeploymentOutput, error) {
	d, err := deployments.Find(c, keyIn(c, in.RestApiId, in.DeploymentId))
	if err != nil {
		return nil, err
	}
	if len(in.Embed) > 0 {
		return nil, c.Refuse(resource.NotEmulated, "the summary of a deployment")
	}
	return new(api.GetDeploymentOutput(d.describe())), nil
}

func (*Service) GetDeployments(c *call.Context, in *api.GetDeploymentsInput) (*api.GetDeploymentsOutput, error) {
	listed, next := deployments.ListUnder(c, paging.At(c, in.Position, in.Limit), keyIn(c, in.RestApiId, ""), nil)
	return &api.GetDeploymentsOutput{Items: list.Map(listed, (*deployment).describe), Position: next}, nil
}

func (*Service) DeleteDeployment(c *call.Context, in *api.DeleteDeploymentInput) (*api.DeleteDeploymentOutput, error) {
	return &api.DeleteDeploymentOutput{}, deployments.Delete(c, keyIn(c, in.RestApiId, in.DeploymentId), func(d *deployment) {
		if stagesByDeployment.Lingers(c.Tx, deployments.ID(d)) {
			c.Refuse(deploymentInUse)
		}
	})
}

func (d *deployment) describe() api.Deployment {
	return api.Deployment{Id: &d.ID, Description: opt.NonZero(d.Description), CreatedDate: &d.CreatedAt}
}
