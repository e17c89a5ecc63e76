package tagging_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	sdk "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi/types"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	waftypes "github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/api/taggingapi"
	"github.com/fakelb/fakelb/internal/companion/tagging"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
	"github.com/fakelb/fakelb/internal/testkit/drift"
)

func TestMain(m *testing.M) {
	os.Exit(testkit.Main(m, &tagging.Rules))
}

// cluster makes five resources whose tag Name is their name, and one with no tags.
func cluster(t *testing.T) *testkit.Server {
	s, ctx := testkit.New(t), t.Context()
	v2 := elbv2.NewFromConfig(s.Config())
	tags := func(name, cluster string) []elbv2types.Tag {
		return []elbv2types.Tag{{Key: new("Name"), Value: &name}, {Key: new("cluster"), Value: &cluster}}
	}
	for name, tags := range map[string][]elbv2types.Tag{"blue": tags("blue", "a"), "green": tags("green", "b"), "bare": nil} {
		testkit.OK(v2.CreateTargetGroup(ctx, &elbv2.CreateTargetGroupInput{Name: &name, TargetType: "lambda", Tags: tags}))(t)
	}
	testkit.OK(v2.CreateLoadBalancer(ctx, &elbv2.CreateLoadBalancerInput{
		Name: new("alb"), Subnets: []string{"subnet-1", "subnet-2"}, Tags: tags("alb", "a"),
	}))(t)
	testkit.OK(elb.NewFromConfig(s.Config()).CreateLoadBalancer(ctx, &elb.CreateLoadBalancerInput{
		LoadBalancerName: new("classic"), Subnets: []string{"subnet-1"}, Tags: []elbtypes.Tag{{Key: new("Name"), Value: new("classic")}},
		Listeners: []elbtypes.Listener{{Protocol: new("TCP"), LoadBalancerPort: 80, InstancePort: new(int32(80))}},
	}))(t)
	testkit.OK(wafv2.NewFromConfig(s.Config()).CreateIPSet(ctx, &wafv2.CreateIPSetInput{
		Name: new("set"), Scope: "REGIONAL", IPAddressVersion: "IPV4", Addresses: []string{},
		Tags: []waftypes.Tag{{Key: new("Name"), Value: new("set")}},
	}))(t)
	return s
}

func names(t *testing.T, client *sdk.Client, in sdk.GetResourcesInput) string {
	var found []string
	for pages := sdk.NewGetResourcesPaginator(client, &in); pages.HasMorePages(); {
		for _, r := range testkit.OK(pages.NextPage(t.Context()))(t).ResourceTagMappingList {
			found = append(found, *r.Tags[0].Value)
		}
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

func TestResourcesAreFoundByTagAndType(t *testing.T) {
	s := cluster(t)
	client := sdk.NewFromConfig(s.Config())
	inCluster := func(values ...string) []types.TagFilter {
		return []types.TagFilter{{Key: new("cluster"), Values: values}}
	}
	ofType := func(filters ...string) sdk.GetResourcesInput {
		return sdk.GetResourcesInput{ResourceTypeFilters: filters}
	}
	for want, in := range map[string]sdk.GetResourcesInput{
		"alb blue classic green set": {ResourcesPerPage: new(int32(2))},
		"alb blue green":             {TagFilters: inCluster()},
		"alb blue":                   {TagFilters: inCluster("a", "c")},
		"blue":                       {TagFilters: inCluster("a"), ResourceTypeFilters: []string{"elasticloadbalancing:targetgroup"}},
		"green":                      {TagFilters: append(inCluster(), types.TagFilter{Key: new("Name"), Values: []string{"green", "set"}})},
		"alb blue classic green":     ofType("elasticloadbalancing"),
		"alb classic":                ofType("elasticloadbalancing:loadbalancer"),
		"alb set":                    ofType("elasticloadbalancing:loadbalancer/app", "wafv2:ipset"),
		"":                           ofType("elasticloadbalancing:loadbalancer/net", "elasticloadbalancing:listener"),
		"classic":                    {ResourceARNList: []string{"arn:aws:elasticloadbalancing:us-east-1:111122223333:loadbalancer/classic"}},
	} {
		assert.Equal(t, names(t, client, in), want)
	}
	assert.Equal(t, names(t, sdk.NewFromConfig(s.ConfigFor(testkit.Account, "eu-west-1")), sdk.GetResourcesInput{}), "")
}

func TestBadSearchesAreRefused(t *testing.T) {
	client := sdk.NewFromConfig(testkit.New(t).Config())
	for rule, in := range map[string]sdk.GetResourcesInput{
		"tagging.arn-list.alone":        {ResourceARNList: []string{"arn"}, ResourceTypeFilters: []string{"ec2"}},
		"tagging.page-size":             {ResourcesPerPage: new(int32(101))},
		"tagging.pagination-token":      {PaginationToken: new("made up")},
		"tagging.type-filters.too-many": {ResourceTypeFilters: slices.Repeat([]string{"ec2"}, 101)},
	} {
		testkit.Refused(t, testkit.Err(client.GetResources(t.Context(), &in)), rule, "InvalidParameterException")
	}
	err := testkit.Err(client.GetResources(t.Context(), &sdk.GetResourcesInput{IncludeComplianceDetails: new(true)}))
	testkit.Refused(t, err, "request.not-emulated", "NotEmulated: fakelb does not emulate tag policies.")
}

func TestTypesHaveAllThatTheSDKHas(t *testing.T) {
	assert.Equal(t, drift.Members[*sdk.Client, taggingapi.Handler](), nil)
}
