package ecs_test

import (
	"encoding/json"
	"path"
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func (u *user) definition(id string) (*sdk.DescribeTaskDefinitionOutput, error) {
	return u.DescribeTaskDefinition(u.t.Context(), &sdk.DescribeTaskDefinitionInput{TaskDefinition: &id})
}

func (u *user) deregister(id string) error {
	return testkit.Err(u.DeregisterTaskDefinition(u.t.Context(), &sdk.DeregisterTaskDefinitionInput{TaskDefinition: &id}))
}

func TestAContainerGetsDefaultsAndItsEnvironmentIsSecret(t *testing.T) {
	u := start(t, testkit.OnDisk)
	environment := []types.KeyValuePair{{Name: new("PASSWORD"), Value: new("hunter2")}}
	testkit.OK(u.register("web", func(in *sdk.RegisterTaskDefinitionInput) {
		in.ContainerDefinitions[0].Environment = environment
		in.ContainerDefinitions[0].HealthCheck = &types.HealthCheck{Command: []string{"CMD", "true"}}
	}))(t)
	assert.NoError(t, u.deregister("web:2"))
	calls := string(testkit.OK(json.Marshal(u.Running().Journal.List(journal.Filter{}).Calls))(t))
	assert.Contains(t, calls, `"environment":"(redacted)"`)
	assert.Lacks(t, calls, "hunter2")

	u.Restart()
	assert.Equal(t, testkit.OK(u.definition("web:2"))(t).TaskDefinition.ContainerDefinitions, []types.ContainerDefinition{{
		Name: new("app"), Image: new("nginx"), Essential: new(true), Environment: environment,
		PortMappings: []types.PortMapping{{ContainerPort: new(int32(8080)), HostPort: new(int32(8080)), Protocol: "tcp"}},
		HealthCheck: &types.HealthCheck{
			Command: []string{"CMD", "true"}, Interval: new(int32(30)), Timeout: new(int32(5)), Retries: new(int32(3)),
		},
		MountPoints: []types.MountPoint{}, VolumesFrom: []types.VolumeFrom{}, SystemControls: []types.SystemControl{},
	}})
}

func TestRevisionsCountUpAndAreNeverReused(t *testing.T) {
	u := start(t)
	for range 9 {
		testkit.OK(u.register("web", nil))(t)
	}
	assert.NoError(t, u.deregister("web:10"))
	assert.Equal(t, testkit.OK(u.definition("web"))(t).TaskDefinition.Revision, 9)
	assert.Equal(t, testkit.OK(u.definition("web:10"))(t).TaskDefinition.Status, "INACTIVE")
	assert.Equal(t, testkit.OK(u.register("web", nil))(t).TaskDefinition.Revision, 11)

	listed := func(in sdk.ListTaskDefinitionsInput) string {
		var arns []string
		in.MaxResults = new(int32(4))
		for pages := sdk.NewListTaskDefinitionsPaginator(u, &in); pages.HasMorePages(); {
			arns = append(arns, testkit.OK(pages.NextPage(t.Context()))(t).TaskDefinitionArns...)
		}
		return strings.ReplaceAll(strings.Join(list.Map(arns, path.Base), " "), "web", "")
	}
	assert.Equal(t, listed(sdk.ListTaskDefinitionsInput{FamilyPrefix: new("web")}), ":1 :2 :3 :4 :5 :6 :7 :8 :9 :11")
	assert.Equal(t, listed(sdk.ListTaskDefinitionsInput{Sort: "DESC"}), ":11 :9 :8 :7 :6 :5 :4 :3 :2 :1 bridged:1")
	assert.Equal(t, listed(sdk.ListTaskDefinitionsInput{Status: "INACTIVE"}), ":10")

	testkit.Refused(t, u.deregister("web"), "ecs.task-definition.revision-missing", "")
	testkit.Refused(t, testkit.Err(u.definition("web:12")), "ecs.task-definition.not-found", "ClientException")
}

func TestBadTaskDefinitionsAreRefused(t *testing.T) {
	u := start(t)
	type input = sdk.RegisterTaskDefinitionInput
	for rule, change := range map[string]func(*input){
		"ecs.container.required":   func(in *input) { in.ContainerDefinitions = []types.ContainerDefinition{} },
		"ecs.container.incomplete": func(in *input) { in.ContainerDefinitions[0].Image = nil },
		"ecs.container.host-port":  func(in *input) { in.ContainerDefinitions[0].PortMappings[0].HostPort = new(int32(80)) },
		"ecs.task-definition.size": func(in *input) { in.ContainerDefinitions[0].User = new(strings.Repeat("x", 64<<10)) },
		"ecs.task-definition.fargate-network-mode": func(in *input) {
			in.NetworkMode, in.RequiresCompatibilities = "host", []types.Compatibility{"FARGATE"}
		},
	} {
		testkit.Refused(t, testkit.Err(u.register("web", change)), rule, "ClientException")
	}
}
