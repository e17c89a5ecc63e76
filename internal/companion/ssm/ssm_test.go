package ssm_test

import (
	"os"
	"testing"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/api/ssmapi"
	"github.com/fakelb/fakelb/internal/companion/ssm"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/testkit"
)

func TestMain(m *testing.M) {
	os.Exit(testkit.Main(m, &ssm.Rules))
}

func get(name string) (*ssmapi.GetParameterOutput, error) {
	c := &call.Context{Settings: new(call.Settings), Region: testkit.Region}
	return (&ssm.Service{}).GetParameter(c, &ssmapi.GetParameterInput{Name: name})
}

func TestPublicParametersNameImagesThatExist(t *testing.T) {
	ec2 := testkit.New(t, testkit.KnownReferences).EC2()
	for name, want := range map[string]ec2api.ArchitectureValues{
		"/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64":    "x86_64",
		"/aws/service/ecs/optimized-ami/amazon-linux-2/arm64/recommended/image_id": "arm64",
	} {
		in := &ec2api.DescribeImagesInput{ImageIds: []string{*testkit.OK(get(name))(t).Parameter.Value}}
		if got := testkit.OK(ec2.Do("DescribeImages", in))(t).(*ec2api.DescribeImagesOutput).Images[0].Architecture; got != want {
			t.Errorf("%s names an image for %s", name, got)
		}
	}
}

func TestOtherParametersDoNotExist(t *testing.T) {
	testkit.Failed(t, testkit.Err(get("/app/image_id")), "ssm.parameter.not-found")
}
