package ssm

import (
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ssmapi"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
)

const publicPrefix = "/aws/service/"

func isPublic(name string) bool {
	return strings.HasPrefix(name, publicPrefix)
}

// publicParameter makes one up from its name, which says what the image is like.
func publicParameter(c *call.Context, name string) *api.Parameter {
	if !strings.HasPrefix(name, publicPrefix+"ami-") && !strings.HasSuffix(name, "/image_id") && !strings.HasSuffix(name, "/ami-id") {
		c.Refuse(resource.NotEmulated, "public parameters that hold no image ID, such as "+name)
	}
	return &api.Parameter{
		Name: &name, Value: new(ec2.ImageLike(c, name)), Type: api.ParameterTypeString, DataType: new("text"), Version: new(int64(1)),
		ARN: new("arn:" + regions.Partition(c.Region) + ":ssm:" + c.Region + "::parameter" + name),
	}
}
