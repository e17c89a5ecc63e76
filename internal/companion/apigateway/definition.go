package apigateway

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	api "github.com/fakelb/fakelb/internal/api/apigatewayapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// The YAML library takes quadratic time over the members of one object.
const (
	maxDefinitionBytes = 1 << 20
	maxObjectMembers   = 1000
)

var badDefinition = Rules.AddFixed(rule.Rule{
	ID: "apigateway.rest-api.definition", Code: api.ErrBadRequestException, Evidence: rule.Observed,
	Source: snapshots + "test_apigateway_import.snapshot.json", Message: "Invalid OpenAPI input.",
})

// definition is as much of an OpenAPI or Swagger document as a deployment needs.
type definition struct {
	Info struct {
		Title       string `yaml:"title"`
		Description string `yaml:"description"`
		Version     string `yaml:"version"`
	} `yaml:"info"`
	Paths map[string]pathItem `yaml:"paths"`
}

type pathItem struct {
	Get     *operation `yaml:"get"`
	Put     *operation `yaml:"put"`
	Post    *operation `yaml:"post"`
	Delete  *operation `yaml:"delete"`
	Patch   *operation `yaml:"patch"`
	Options *operation `yaml:"options"`
	Head    *operation `yaml:"head"`
	Any     *operation `yaml:"x-amazon-apigateway-any-method"`
}

type operation struct {
	Integration *struct {
		Type       string `yaml:"type"`
		HTTPMethod string `yaml:"httpMethod"`
		URI        string `yaml:"uri"`
	} `yaml:"x-amazon-apigateway-integration"`
}

// PutRestApi imports a definition's name, paths, methods and integrations, and warns that it leaves out the rest.
func (*Service) PutRestApi(c *call.Context, in *api.PutRestApiInput) (*api.PutRestApiOutput, error) {
	resource.AgreeID(c, in.RestApiId, apiARN(c, in.RestApiId))
	a, err := restAPIs.Edit(c, in.RestApiId)
	if err != nil {
		return nil, err
	}
	d, err := parseDefinition(c, in.Body)
	if err != nil {
		return nil, err
	}
	if in.Mode == api.PutModeOverwrite {
		a.Name, a.Description = cmp.Or(d.Info.Title, a.Name), d.Info.Description
		resources.Remove(c, childrenOf(c, resources, a.ID)...)
		resources.Save(c, a.emptyRoot())
	}
	a.Version = cmp.Or(d.Info.Version, a.Version)
	a.save(c)
	for _, path := range call.UntilRefused(c, slices.Sorted(maps.Keys(d.Paths))) {
		resources.Change(c, a.resourceAt(c, path), d.Paths[path].define)
	}
	out := api.PutRestApiOutput(a.describe())
	out.Warnings = []string{"fakelb imports only a definition's info, paths and methods, and each integration's type, httpMethod and uri"}
	return &out, nil
}

// parseDefinition reads JSON too, as the YAML that it is.
func parseDefinition(c *call.Context, body []byte) (*definition, error) {
	if len(body) > maxDefinitionBytes {
		return nil, c.Refuse(resource.NotEmulated, "definitions of more than 1 MiB")
	}
	var document yaml.Node
	if yaml.Unmarshal(body, &document) != nil {
		return nil, c.Refuse(badDefinition)
	}
	checkObjects(c, &document)
	var d definition
	if c.Err() != nil || document.Decode(&d) != nil || d.Paths == nil {
		return nil, c.Refuse(badDefinition)
	}
	return &d, nil
}

func checkObjects(c *call.Context, node *yaml.Node) {
	if node.Kind == yaml.MappingNode {
		var names []string
		for pair := range slices.Chunk(node.Content, 2) {
			names = append(names, pair[0].Value)
		}
		if len(names) > maxObjectMembers {
			c.Refuse(resource.NotEmulated, fmt.Sprintf("definitions with more than %d members in one object", maxObjectMembers))
		}
		if _, repeated := list.Repeated(names); repeated {
			c.Refuse(badDefinition)
		}
	}
	for _, child := range call.UntilRefused(c, node.Content) {
		checkObjects(c, child)
	}
}

// resourceAt creates those of a path's resources that are missing, and returns the last.
func (a *restAPI) resourceAt(c *call.Context, path string) *pathResource {
	r, _ := resources.Lookup(c, childKey(a.ID, a.RootID))
	for _, part := range call.UntilRefused(c, strings.FieldsFunc(path, func(r rune) bool { return r == '/' })) {
		child, ok := r.child(c, part)
		if !ok {
			child = r.addChild(c, part)
		}
		r = child
	}
	return r
}

func (item pathItem) define(r *pathResource) {
	for verb, op := range map[string]*operation{
		"GET": item.Get, "PUT": item.Put, "POST": item.Post, "DELETE": item.Delete,
		"PATCH": item.Patch, "OPTIONS": item.Options, "HEAD": item.Head, "ANY": item.Any,
	} {
		if op == nil {
			continue
		}
		m := api.Method{HttpMethod: &verb, AuthorizationType: new("NONE"), ApiKeyRequired: new(false)}
		if i := op.Integration; i != nil {
			m.MethodIntegration = newIntegration(&api.PutIntegrationInput{
				ResourceId: r.ID, Type: api.IntegrationType(strings.ToUpper(i.Type)),
				IntegrationHttpMethod: opt.NonZero(i.HTTPMethod), Uri: opt.NonZero(i.URI),
			})
		}
		r.setMethod(m)
	}
}
