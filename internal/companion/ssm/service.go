// Package ssm emulates Parameter Store: an account's own parameters, and the public ones that hold image IDs.
package ssm

import (
	api "github.com/fakelb/fakelb/internal/api/ssmapi"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// Rules and Tables hold what the package's files declare.
var (
	Rules  rule.Catalog
	Tables store.Schema
)

// validationException is SSM's usual refusal, which its model leaves out.
const validationException = "ValidationException"

// Service implements api.Handler.
type Service struct{}

// Define returns the service.
func Define() service.Definition {
	tagged := resource.Tagged(parameters, func(p *parameter, c *call.Context) (string, resource.Tags) { return arnOf(c, p.Name), p.Tags })
	return service.Definition{API: api.Bind(&Service{}), Rules: &Rules, Tables: &Tables, Tagged: []resource.TagSource{tagged}, Companion: true}
}
