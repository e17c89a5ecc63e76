package pull

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/api/apigatewayapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

var stageReads = []string{"apigateway.GetRestApi", "apigateway.GetStages"}

func (c *copier) copyStages() {
	var apis set
	for _, stageARN := range c.named.stages.sorted() {
		if rest, ok := c.own(stageARN, "apigateway", "/restapis/"); ok {
			apiID, _, _ := strings.Cut(rest, "/")
			apis.add(apiID)
		} else {
			c.trust(stageARN, isElsewhere)
		}
	}
	for _, apiID := range apis.sorted() {
		c.copyRESTAPI(apiID)
	}
}

// copyRESTAPI copies all of its stages, since a web ACL would be refused for one that it lacked.
func (c *copier) copyRESTAPI(apiID string) {
	var a apigatewayapi.GetRestApiOutput
	var stages apigatewayapi.GetStagesOutput
	if !c.read(&apigatewayapi.GetRestApiInput{RestApiId: apiID}, &a) || !c.read(&apigatewayapi.GetStagesInput{RestApiId: apiID}, &stages) {
		c.trust("The REST API "+apiID, isUnreadable)
		return
	}
	in := new(apigatewayapi.CreateRestApiInput)
	c.alike(a, in)
	if in.Tags = tagsIfAny(a.Tags); a.Policy != nil {
		_ = json.Unmarshal([]byte(`"`+*a.Policy+`"`), in.Policy) // it comes as the inside of a JSON string, or else stays as it is
	}
	assigned := assignedTimes(map[string]*time.Time{"createdDate": a.CreatedDate})
	if a.RootResourceId != nil {
		assigned["rootResourceId"] = *a.RootResourceId
	}
	c.add(neighbours, fixture.Call{Heading: "REST API " + in.Name, Input: in, ID: apiID, Assigned: assigned})

	var deployed set
	for _, s := range inOrder(stages.Item, func(s apigatewayapi.Stage) string { return opt.Value(s.StageName) }) {
		s.Variables, s.CanarySettings, s.Tags = nil, nil, tagsIfAny(s.Tags)
		stage := &apigatewayapi.CreateStageInput{RestApiId: apiID}
		c.alike(s, stage)
		if stage.DeploymentId = cmp.Or(stage.DeploymentId, "none"); !deployed[stage.DeploymentId] {
			deployed.add(stage.DeploymentId)
			c.add(neighbours, fixture.Call{Input: &apigatewayapi.CreateDeploymentInput{RestApiId: apiID}, ID: stage.DeploymentId})
		}
		c.add(neighbours, fixture.Call{Input: stage, Assigned: assignedTimes(map[string]*time.Time{"createdDate": s.CreatedDate})})
	}
	c.leaveOut("The resources and methods of REST APIs, and the variables, canaries, logs and method settings of their stages.")
}
