package apigateway

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/apigatewayapi"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const maxCompressionSize = 10 << 20

var restAPIs = &resource.Kind[restAPI]{
	Table: store.Regional[restAPI](&Tables, "apigateway/rest-apis").Called("REST API"),
	ID:    func(a *restAPI) string { return a.ID }, NotFound: apiNotFound,
	// AWS's message names the account too.
	Malformed: func(c *call.Context, apiID string) { c.Refuse(apiNotFound, c.Account+":"+apiID) },
	OnRemove: func(c *call.Context, a *restAPI) {
		stages.Remove(c, childrenOf(c, stages, a.ID)...)
		deployments.Remove(c, childrenOf(c, deployments, a.ID)...)
		resources.Remove(c, childrenOf(c, resources, a.ID)...)
		neighbour.Retire(c, apiARN(c, a.ID))
	},
}

var (
	apiNotFound = Rules.AddFixed(rule.Rule{
		ID: "apigateway.rest-api.not-found", Code: api.ErrNotFoundException, Evidence: rule.Observed,
		Source: snapshots + "test_apigateway_api.snapshot.json", Message: "Invalid API identifier specified %.200s",
	})
	compressionSize = Rules.Add(rule.Rule{
		ID: "apigateway.rest-api.compression-size", Code: api.ErrBadRequestException, Evidence: rule.Observed,
		Source: snapshots + "test_apigateway_api.snapshot.json", Message: "Invalid minimum compression size, must be between 0 and 10485760",
	})
)

type restAPI struct {
	ID          string        `json:"id"`
	RootID      string        `json:"root_resource_id"`
	Name        string        `json:"name"`
	Description string        `json:"description,omitzero"`
	Version     string        `json:"version,omitzero"`
	CreatedAt   time.Time     `json:"created_at"`
	Tags        resource.Tags `json:"tags,omitzero"`

	KeySource          api.ApiKeySourceType      `json:"key_source"`
	BinaryMediaTypes   []string                  `json:"binary_media_types,omitzero"`
	CompressionSize    *int32                    `json:"minimum_compression_size,omitzero"`
	Endpoint           api.EndpointConfiguration `json:"endpoint"`
	NoDefaultEndpoint  bool                      `json:"no_default_endpoint,omitzero"`
	EndpointAccessMode api.EndpointAccessMode    `json:"endpoint_access_mode,omitzero"`
	SecurityPolicy     api.SecurityPolicy        `json:"security_policy,omitzero"`
	Policy             string                    `json:"policy,omitzero"`
}

// apiARN names no account.
func apiARN(c *call.Context, apiID string) string {
	return "arn:" + regions.Partition(c.Region) + ":apigateway:" + c.Region + "::/restapis/" + apiID
}

func newAPIID(c *call.Context) string {
	start := apiARN(c, "")
	wanted := resource.IDForm{Before: start}.Claim(c, func(arn string) bool { return restAPIs.Has(c, strings.TrimPrefix(arn, start)) })
	return cmp.Or(strings.TrimPrefix(wanted, start), id.Hex(10))
}

func newRootID(c *call.Context) string {
	assigned := c.TakeAssigned("rootResourceId")
	if len(assigned) > 64 || strings.Trim(strings.ToLower(assigned), "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		c.RejectAssigned("rootResourceId", assigned, "must be up to 64 letters, digits and hyphens")
	}
	return cmp.Or(assigned, id.Hex(10))
}

func (*Service) CreateRestApi(c *call.Context, in *api.CreateRestApiInput) (*api.CreateRestApiOutput, error) {
	if opt.Value(in.CloneFrom) != "" {
		return nil, c.Refuse(resource.NotEmulated, "cloning a REST API")
	}
	a := &restAPI{
		ID: newAPIID(c), RootID: newRootID(c), Name: in.Name, Description: opt.Value(in.Description), Version: opt.Value(in.Version),
		CreatedAt: resource.AssignedTime(c, "createdDate"),
		Tags:      tagging.Merge(c, nil, in.Tags), KeySource: cmp.Or(in.ApiKeySource, api.ApiKeySourceTypeHeader),
		BinaryMediaTypes: in.BinaryMediaTypes, CompressionSize: in.MinimumCompressionSize, Endpoint: opt.Value(in.EndpointConfiguration),
		NoDefaultEndpoint: opt.Value(in.DisableExecuteApiEndpoint), EndpointAccessMode: in.EndpointAccessMode,
		SecurityPolicy: in.SecurityPolicy, Policy: opt.Value(in.Policy),
	}
	if len(a.Endpoint.Types) == 0 {
		a.Endpoint.Types = []api.EndpointType{api.EndpointTypeEdge}
	}
	if a.Endpoint.Types[0] == api.EndpointTypePrivate {
		a.Endpoint.IpAddressType = cmp.Or(a.Endpoint.IpAddressType, api.IpAddressTypeDualstack)
	}
	a.Endpoint.IpAddressType = cmp.Or(a.Endpoint.IpAddressType, api.IpAddressTypeIpv4)
	a.save(c)
	resources.Save(c, a.emptyRoot())
	return new(api.CreateRestApiOutput(a.describe())), nil
}

func (*Service) UpdateRestApi(c *call.Context, in *api.UpdateRestApiInput) (*api.UpdateRestApiOutput, error) {
	a, err := restAPIs.Edit(c, in.RestApiId)
	if err != nil {
		return nil, err
	}
	applyPatches(c, in.PatchOperations, a.patch)
	a.save(c)
	return new(api.UpdateRestApiOutput(a.describe())), nil
}

func (*Service) GetRestApi(c *call.Context, in *api.GetRestApiInput) (*api.GetRestApiOutput, error) {
	a, err := restAPIs.Find(c, in.RestApiId)
	if err != nil {
		return nil, err
	}
	return new(api.GetRestApiOutput(a.describe())), nil
}

func (*Service) GetRestApis(c *call.Context, in *api.GetRestApisInput) (*api.GetRestApisOutput, error) {
	listed, next := restAPIs.List(c, paging.At(c, in.Position, in.Limit), nil)
	return &api.GetRestApisOutput{Items: list.Map(listed, (*restAPI).describe), Position: next}, nil
}

func (*Service) DeleteRestApi(c *call.Context, in *api.DeleteRestApiInput) (*api.DeleteRestApiOutput, error) {
	return &api.DeleteRestApiOutput{}, restAPIs.Delete(c, in.RestApiId, nil)
}

func (a *restAPI) emptyRoot() *pathResource {
	return &pathResource{APIID: a.ID, ID: a.RootID, Path: "/"}
}

func (a *restAPI) save(c *call.Context) {
	if size := opt.Value(a.CompressionSize); size < 0 || size > maxCompressionSize {
		c.Refuse(compressionSize)
	}
	restAPIs.Save(c, a)
}

func (a *restAPI) patch(p *patch) {
	switch {
	case p.is("/name"):
		a.Name = p.value
	case p.is("/description"):
		a.Description = p.value
	case p.is("/version"):
		a.Version = p.value
	case p.is("/policy"):
		a.Policy = p.value
	case p.is("/apiKeySource"):
		a.KeySource = choice[api.ApiKeySourceType](p)
	case p.is("/securityPolicy"):
		a.SecurityPolicy = choice[api.SecurityPolicy](p)
	case p.is("/endpointAccessMode"):
		a.EndpointAccessMode = choice[api.EndpointAccessMode](p)
	case p.is("/disableExecuteApiEndpoint"):
		a.NoDefaultEndpoint = p.flag()
	case p.is("/minimumCompressionSize"):
		a.CompressionSize = p.integer()
	case p.isUnder("/binaryMediaTypes"):
		a.BinaryMediaTypes = p.editList(a.BinaryMediaTypes)
	case p.is("/endpointConfiguration/vpcEndpointIds"):
		a.Endpoint.VpcEndpointIds = p.editList(a.Endpoint.VpcEndpointIds)
	case p.is("/endpointConfiguration/ipAddressType"):
		a.Endpoint.IpAddressType = choice[api.IpAddressType](p)
	case p.isUnder("/endpointConfiguration/types") && p.value != "":
		a.Endpoint.Types = []api.EndpointType{choice[api.EndpointType](p)}
	default:
		p.refusePath()
	}
}

func (a *restAPI) describe() api.RestApi {
	return api.RestApi{
		Id: &a.ID, RootResourceId: &a.RootID, Name: &a.Name, Description: opt.NonZero(a.Description), Version: opt.NonZero(a.Version),
		CreatedDate: &a.CreatedAt, Tags: a.Tags, ApiKeySource: a.KeySource, BinaryMediaTypes: a.BinaryMediaTypes,
		MinimumCompressionSize: a.CompressionSize, EndpointConfiguration: &a.Endpoint, DisableExecuteApiEndpoint: &a.NoDefaultEndpoint,
		EndpointAccessMode: a.EndpointAccessMode, SecurityPolicy: a.SecurityPolicy, Policy: opt.NonZero(escaped(a.Policy)),
		ApiStatus: api.ApiStatusAvailable,
	}
}

// escaped returns a policy as API Gateway gives it back: as the inside of a JSON string.
func escaped(policy string) string {
	quoted, _ := json.Marshal(policy) // cannot fail for a string
	return string(quoted[1 : len(quoted)-1])
}
