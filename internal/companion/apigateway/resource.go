package apigateway

import (
	"maps"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/apigatewayapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const maxPathLength = 2048

var (
	resources = &resource.Kind[pathResource]{
		Table: store.Regional[pathResource](&Tables, "apigateway/resources").Called("resource"), NotFound: resourceNotFound,
		ID: func(r *pathResource) string { return childKey(r.APIID, r.ID) },
	}
	resourcesByPath = store.NewIndex(resources.Table, func(r *pathResource) []string { return []string{r.APIID + r.Path} })
	resourcesByAPI  = store.NewIndex(resources.Table, func(r *pathResource) []string { return []string{r.APIID} })
	resourcesOfAPI  = Rules.AddQuota("apigateway-resources-of-rest-api", 300)
)

var (
	resourceNotFound = Rules.AddFixed(rule.Rule{
		ID: "apigateway.resource.not-found", Code: api.ErrNotFoundException, Evidence: rule.Observed,
		Source: snapshots + "test_apigateway_api.snapshot.json", Message: "Invalid Resource identifier specified",
	})
	duplicateResource = Rules.AddFixed(rule.Rule{
		ID: "apigateway.resource.duplicate", Code: api.ErrConflictException, Evidence: rule.Observed,
		Source: snapshots + "test_apigateway_api.snapshot.json", Message: "Another resource with the same parent already has this name: %s",
	})
	badPathPart = Rules.AddFixed(rule.Rule{
		ID: "apigateway.resource.path-part", Code: api.ErrBadRequestException, Evidence: rule.Unverified,
		Message: "Resource's path part only allow a-zA-Z0-9._-: or a valid greedy path variable and curly braces at the beginning and the end.",
	})
	pathTooLong = Rules.AddFixed(rule.Rule{
		ID: "apigateway.resource.path-length", Code: api.ErrBadRequestException, Evidence: rule.Own,
		Message: "A resource's path can have at most %d characters.",
	})
	tooManyResources = Rules.Add(rule.Rule{
		ID: "apigateway.resource.too-many", Code: api.ErrLimitExceededException, Evidence: rule.Unverified,
		Message: "Maximum number of Resources for this API has been reached.",
	})
	rootMoved = Rules.AddFixed(rule.Rule{
		ID: "apigateway.resource.move-root", Code: api.ErrBadRequestException, Evidence: rule.Observed,
		Source: snapshots + "test_apigateway_api.snapshot.json", Message: "Root resource cannot update its %s.",
	})
	rootDeleted = Rules.AddFixed(rule.Rule{
		ID: "apigateway.resource.delete-root", Code: api.ErrBadRequestException, Evidence: rule.Unverified,
		Message: "The root resource cannot be deleted.",
	})
	cyclicResource = Rules.AddFixed(rule.Rule{
		ID: "apigateway.resource.cycle", Code: api.ErrBadRequestException, Evidence: rule.Observed,
		Source: snapshots + "test_apigateway_api.snapshot.json", Message: "Resources cannot be cyclical.",
	})
)

// pathResource is what API Gateway calls a resource: a path, with its methods.
type pathResource struct {
	APIID    string                `json:"api_id"`
	ID       string                `json:"id"`
	ParentID string                `json:"parent_id,omitzero"`
	Path     string                `json:"path"`
	Methods  map[string]api.Method `json:"methods,omitzero"`
}

func (r *pathResource) ShortName() string {
	return r.Path
}

func (*Service) CreateResource(c *call.Context, in *api.CreateResourceInput) (*api.CreateResourceOutput, error) {
	parent, err := resources.Find(c, keyIn(c, in.RestApiId, in.ParentId))
	if err != nil {
		return nil, err
	}
	return new(api.CreateResourceOutput(parent.addChild(c, in.PathPart).describe(false))), nil
}

func (*Service) UpdateResource(c *call.Context, in *api.UpdateResourceInput) (*api.UpdateResourceOutput, error) {
	r, err := resources.Edit(c, keyIn(c, in.RestApiId, in.ResourceId))
	if err != nil {
		return nil, err
	}
	parentID, part := r.ParentID, r.part()
	applyPatches(c, in.PatchOperations, func(p *patch) {
		switch {
		case p.is("/parentId"):
			parentID = p.value
		case p.is("/pathPart"):
			part = p.value
		default:
			p.refusePath()
		}
		if r.ParentID == "" {
			c.Refuse(rootMoved, strings.TrimPrefix(p.path, "/"))
		}
	})
	if parentID != r.ParentID || part != r.part() {
		r.move(c, parentID, part)
	}
	return new(api.UpdateResourceOutput(r.describe(false))), nil
}

func (*Service) GetResource(c *call.Context, in *api.GetResourceInput) (*api.GetResourceOutput, error) {
	r, err := resources.Find(c, keyIn(c, in.RestApiId, in.ResourceId))
	if err != nil {
		return nil, err
	}
	return new(api.GetResourceOutput(r.describe(slices.Contains(in.Embed, "methods")))), nil
}

func (*Service) GetResources(c *call.Context, in *api.GetResourcesInput) (*api.GetResourcesOutput, error) {
	listed, next := resources.ListUnder(c, paging.At(c, in.Position, in.Limit), keyIn(c, in.RestApiId, ""), nil)
	embed := slices.Contains(in.Embed, "methods")
	items := list.Map(listed, func(r *pathResource) api.Resource { return r.describe(embed) })
	return &api.GetResourcesOutput{Items: items, Position: next}, nil
}

func (*Service) DeleteResource(c *call.Context, in *api.DeleteResourceInput) (*api.DeleteResourceOutput, error) {
	return &api.DeleteResourceOutput{}, resources.Delete(c, keyIn(c, in.RestApiId, in.ResourceId), func(r *pathResource) {
		if r.ParentID == "" {
			c.Refuse(rootDeleted)
		}
		resources.Remove(c, r.descendants(c)...)
	})
}

func (r *pathResource) addChild(c *call.Context, part string) *pathResource {
	child := &pathResource{APIID: r.APIID, ID: newChildID(c, resources, r.APIID), ParentID: r.ID, Path: r.claimPath(c, part)}
	if child.save(c); resourcesByAPI.Count(c.Tx, r.APIID) > c.Limit(resourcesOfAPI) {
		c.Refuse(tooManyResources)
	}
	return child
}

// claimPath returns the path of a child that r is about to get.
func (r *pathResource) claimPath(c *call.Context, part string) string {
	if part == "" || strings.ContainsAny(part, "/ ") {
		c.Refuse(badPathPart)
	}
	if _, taken := r.child(c, part); taken {
		c.Refuse(duplicateResource, part)
	}
	return r.childPath(part)
}

func (r *pathResource) child(c *call.Context, part string) (*pathResource, bool) {
	return resourcesByPath.First(c.Tx, r.APIID+r.childPath(part))
}

func (r *pathResource) childPath(part string) string {
	return strings.TrimSuffix(r.Path, "/") + "/" + part
}

// move takes a copy of a resource, with all below it, to another path.
func (r *pathResource) move(c *call.Context, parentID, part string) {
	parent, err := resources.Find(c, childKey(r.APIID, parentID))
	if err != nil {
		return
	}
	if strings.HasPrefix(parent.childPath(""), r.childPath("")) {
		c.Refuse(cyclicResource)
	}
	path := parent.claimPath(c, part)
	for _, below := range call.UntilRefused(c, r.descendants(c)) {
		moved := *below
		moved.Path = path + strings.TrimPrefix(below.Path, r.Path)
		moved.save(c)
	}
	r.ParentID, r.Path = parentID, path
	r.save(c)
}

func (r *pathResource) save(c *call.Context) {
	if len(r.Path) > maxPathLength {
		c.Refuse(pathTooLong, maxPathLength)
	}
	resources.Save(c, r)
}

// descendants of the root include the root itself.
func (r *pathResource) descendants(c *call.Context) []*pathResource {
	return slices.Collect(resourcesByPath.WithPrefix(c.Tx, r.APIID+r.childPath("")))
}

func (r *pathResource) part() string {
	return r.Path[strings.LastIndexByte(r.Path, '/')+1:]
}

// describe only names the methods, unless they are to be embedded.
func (r *pathResource) describe(embed bool) api.Resource {
	described := api.Resource{Id: &r.ID, ParentId: opt.NonZero(r.ParentID), Path: &r.Path, PathPart: opt.NonZero(r.part())}
	if len(r.Methods) > 0 {
		described.ResourceMethods = maps.Clone(r.Methods)
	}
	if !embed {
		for verb := range r.Methods {
			described.ResourceMethods[verb] = api.Method{}
		}
	}
	return described
}
