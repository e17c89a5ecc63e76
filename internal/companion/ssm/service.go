// Package ssm answers for the public parameters through which configurations find a machine image.
package ssm

import (
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ssmapi"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// Rules holds the package's one rule.
var Rules rule.Catalog

var notFound = Rules.AddFixed(rule.Rule{
	ID: "ssm.parameter.not-found", Code: api.ErrParameterNotFound, Evidence: rule.Documented,
	Message: "Parameter %s not found. fakelb has only the public parameters that hold image IDs; " +
		"start it with --upstream URL to pass such calls to another emulator",
})

// Service implements api.Handler.
type Service struct{}

// Define returns the service.
func Define() service.Definition {
	return service.Definition{API: api.Bind(&Service{}), Rules: &Rules, Companion: true}
}

func (*Service) GetParameter(c *call.Context, in *api.GetParameterInput) (*api.GetParameterOutput, error) {
	if !holdsImageID(in.Name) {
		return nil, c.Refuse(notFound, in.Name)
	}
	return &api.GetParameterOutput{Parameter: &api.Parameter{
		Name: &in.Name, Value: new(ec2.ImageLike(c.Region, in.Name)), Type: api.ParameterTypeString, DataType: new("text"),
		Version: new(int64(1)),
		ARN:     new("arn:" + regions.Partition(c.Region) + ":ssm:" + c.Region + "::parameter" + in.Name),
	}}, nil
}

func holdsImageID(name string) bool {
	path, public := strings.CutPrefix(name, "/aws/service/")
	return public && (strings.HasPrefix(path, "ami-") || strings.HasSuffix(path, "/image_id") || strings.HasSuffix(path, "/ami-id"))
}
