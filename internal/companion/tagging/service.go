// Package tagging emulates the search of the Resource Groups Tagging API, across all of fakelb's services.
package tagging

import (
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/taggingapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const largestPage = 100

// Rules holds what the package's files declare.
var Rules rule.Catalog

var (
	arnsWithOthers = Rules.Add(rule.Rule{
		ID: "tagging.arn-list.alone", Code: api.ErrInvalidParameterException, Evidence: rule.Documented,
		Message: "ResourceARNList cannot be specified together with ResourceTypeFilters, TagFilters or pagination parameters.",
		Source:  "https://docs.aws.amazon.com/resourcegroupstagging/latest/APIReference/API_GetResources.html",
	})
	pageSize = Rules.Add(rule.Rule{
		ID: "tagging.page-size", Code: api.ErrInvalidParameterException, Evidence: rule.Documented,
		Message: "ResourcesPerPage must be between 1 and 100.",
		Source:  "https://docs.aws.amazon.com/resourcegroupstagging/latest/APIReference/API_GetResources.html",
	})
	paging = resource.Paging{Size: largestPage, Prefix: "from:", Invalid: Rules.AddFixed(rule.Rule{
		ID: "tagging.pagination-token", Code: api.ErrInvalidParameterException, Evidence: rule.Unverified,
		Message: "The pagination token '%.100s' is invalid.",
	})}
	tagging = resource.Tagging[api.Tag]{Join: func(key, value string) api.Tag { return api.Tag{Key: key, Value: value} }}
)

// Service implements api.Handler.
type Service struct {
	sources []resource.TagSource
}

// Define returns the service, which searches the others.
func Define(others []service.Definition) service.Definition {
	s := new(Service)
	for _, d := range others {
		s.sources = append(s.sources, d.Tagged...)
	}
	return service.Definition{API: api.Bind(s), Rules: &Rules, Companion: true}
}

type tagged struct {
	arn  string
	tags resource.Tags
}

func (s *Service) GetResources(c *call.Context, in *api.GetResourcesInput) (*api.GetResourcesOutput, error) {
	checkSearch(c, in)
	page := paging.At(c, in.PaginationToken, in.ResourcesPerPage)
	types := list.Set(list.Map(in.ResourceTypeFilters, strings.ToLower))
	var found []tagged
	for _, source := range call.UntilRefused(c, s.sources) {
		source(c, page, func(arn string, tags resource.Tags) bool {
			wanted := len(tags) > 0 && arn >= page.From && isWanted(in, types, arn, tags)
			if wanted {
				found = append(found, tagged{arn, tags})
			}
			return wanted
		})
	}
	found, next := resource.Cut(page, found, func(t tagged) string { return t.arn })
	return &api.GetResourcesOutput{
		PaginationToken: new(opt.Value(next)), // which is empty, not absent, on the last page
		ResourceTagMappingList: list.Map(found, func(t tagged) api.ResourceTagMapping {
			return api.ResourceTagMapping{ResourceARN: &t.arn, Tags: tagging.List(t.tags)}
		}),
	}, nil
}

func checkSearch(c *call.Context, in *api.GetResourcesInput) {
	paged := in.ResourcesPerPage != nil || in.TagsPerPage != nil || opt.Value(in.PaginationToken) != ""
	if len(in.ResourceARNList) > 0 && (paged || len(in.ResourceTypeFilters) > 0 || len(in.TagFilters) > 0) {
		c.Refuse(arnsWithOthers)
	}
	if size := opt.Or(in.ResourcesPerPage, 1); size < 1 || size > largestPage {
		c.Refuse(pageSize)
	}
	if len(in.ResourceTypeFilters) > maxTypeFilters {
		c.Refuse(tooManyTypes)
	}
	if opt.Value(in.IncludeComplianceDetails) || opt.Value(in.ExcludeCompliantResources) {
		c.Refuse(resource.NotEmulated, "tag policies")
	}
}

// isWanted asks for every tag filter, and for any one of a filter's values, of the types and of the ARNs.
func isWanted(in *api.GetResourcesInput, types map[string]bool, arn string, tags resource.Tags) bool {
	for _, filter := range in.TagFilters {
		value, has := tags[opt.Value(filter.Key)]
		if filter.Key != nil && (!has || len(filter.Values) > 0 && !slices.Contains(filter.Values, value)) {
			return false
		}
	}
	if len(in.ResourceARNList) > 0 && !slices.Contains(in.ResourceARNList, arn) {
		return false
	}
	return len(types) == 0 || slices.ContainsFunc(typesOf(arn), func(t string) bool { return types[strings.ToLower(t)] })
}
