package ssm_test

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/api/ssmapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/companion/ssm"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
	"github.com/fakelb/fakelb/internal/testkit/drift"
)

func TestMain(m *testing.M) {
	// The audit cannot address ListTagsForResource, so TestTagsAreKeptWithOverwrite stands in for it.
	os.Exit(testkit.Main(m, &ssm.Rules, "PutParameter.Tags"))
}

type user struct {
	*sdk.Client
	*testkit.Server
	t *testing.T
}

// start makes a parameter of each name, which is also its value.
func start(t *testing.T, names ...string) user {
	s := testkit.New(t)
	u := user{sdk.NewFromConfig(s.Config()), s, t}
	for _, name := range names {
		assert.NoError(t, u.put(name, name, nil))
	}
	return u
}

func (u user) put(name, value string, change func(*sdk.PutParameterInput)) error {
	in := &sdk.PutParameterInput{Name: &name, Value: &value, Type: types.ParameterTypeString}
	if change != nil {
		change(in)
	}
	return testkit.Err(u.PutParameter(u.t.Context(), in))
}

func (u user) get(name string, decrypt bool) (*sdk.GetParameterOutput, error) {
	return u.GetParameter(u.t.Context(), &sdk.GetParameterInput{Name: &name, WithDecryption: &decrypt})
}

func TestPublicParametersNameImagesThatExist(t *testing.T) {
	s := testkit.New(t, testkit.KnownReferences)
	u := user{sdk.NewFromConfig(s.Config()), s, t}
	for name, want := range map[string]ec2api.ArchitectureValues{
		"/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64":    "x86_64",
		"/aws/service/ecs/optimized-ami/amazon-linux-2/arm64/recommended/image_id": "arm64",
	} {
		in := &ec2api.DescribeImagesInput{ImageIds: []string{*testkit.OK(u.get(name, false))(t).Parameter.Value}}
		assert.Equal(t, testkit.OK(s.EC2().Do("DescribeImages", in))(t).(*ec2api.DescribeImagesOutput).Images[0].Architecture, want)
	}
	testkit.Refused(t, testkit.Err(u.get("/aws/service/global-infrastructure/version", false)), "request.not-emulated", "public parameters")
}

func TestAParameterIsOverwrittenAndDeleted(t *testing.T) {
	u := start(t)
	assert.NoError(t, u.put("/app/port", "80", func(in *sdk.PutParameterInput) { in.Description = new("Port") }))
	assert.NoError(t, u.put("/app/port", "81", func(in *sdk.PutParameterInput) { in.Overwrite, in.Type = new(true), "" }))
	for _, name := range []string{"/app/port", "/app/port:2", "arn:aws:ssm:us-east-1:111122223333:parameter/app/port"} {
		p := testkit.OK(u.get(name, false))(t).Parameter
		assert.Equal(t, []any{*p.Name, *p.Value, p.Version, p.Type}, []any{"/app/port", "81", int64(2), types.ParameterTypeString})
	}
	testkit.Refused(t, testkit.Err(u.get("/app/port:1", false)), "request.not-emulated", "earlier versions")
	d := testkit.OK(u.DescribeParameters(t.Context(), nil))(t).Parameters[0]
	assert.Equal(t, []string{*d.Description, *d.DataType, string(d.Tier)}, []string{"Port", "text", "Standard"})

	several := testkit.OK(u.GetParameters(t.Context(), &sdk.GetParametersInput{Names: []string{"/app/port", "other"}}))(t)
	assert.Equal(t, append(several.InvalidParameters, *several.Parameters[0].Value), []string{"other", "81"})

	testkit.OK(u.DeleteParameter(t.Context(), &sdk.DeleteParameterInput{Name: new("/app/port")}))(t)
	testkit.Refused(t, testkit.Err(u.get("/app/port", false)), "ssm.parameter.not-found", "ParameterNotFound")
}

func TestAValueIsShownOnlyToWhoeverAsksForIt(t *testing.T) {
	u := start(t)
	assert.NoError(t, u.put("password", "hunter2", func(in *sdk.PutParameterInput) { in.Type = types.ParameterTypeSecureString }))
	assert.NoError(t, u.put("password", "hunter3", func(in *sdk.PutParameterInput) { in.Type, in.Overwrite = "", new(true) }))
	assert.Equal(t, *testkit.OK(u.get("password", true))(t).Parameter.Value, "hunter3")
	assert.Lacks(t, *testkit.OK(u.get("password", false))(t).Parameter.Value, "hunter")

	calls := string(testkit.OK(json.Marshal(u.Running().Journal.List(journal.Filter{}).Calls))(t))
	assert.Contains(t, calls, `"Value":"(redacted)"`, "alias/aws/ssm")
	assert.Lacks(t, calls, "hunter")
}

func TestParametersAreFoundByPathAndFilter(t *testing.T) {
	u := start(t, "/app/a", "/app/b", "/app/db/host", "/apple", "top")
	byPath := func(path string, recursive bool) (names []string) {
		in := &sdk.GetParametersByPathInput{Path: &path, Recursive: &recursive, MaxResults: new(int32(1))}
		for pages := sdk.NewGetParametersByPathPaginator(u.Client, in); pages.HasMorePages(); {
			names = append(names, *testkit.OK(pages.NextPage(t.Context()))(t).Parameters[0].Name)
		}
		return names
	}
	assert.Equal(t, byPath("/app", false), []string{"/app/a", "/app/b"})
	assert.Equal(t, byPath("/app/", true), []string{"/app/a", "/app/b", "/app/db/host"})
	assert.Equal(t, byPath("/", false), []string{"/apple", "top"})

	describe := func(key, option, value string) (*sdk.DescribeParametersOutput, error) {
		filter := types.ParameterStringFilter{Key: &key, Option: &option, Values: []string{value}}
		return u.DescribeParameters(t.Context(), &sdk.DescribeParametersInput{ParameterFilters: []types.ParameterStringFilter{filter}})
	}
	for want, filter := range map[string][3]string{
		"/app/a": {"Name", "Equals", "/app/a"}, "/app/db/host": {"Name", "Contains", "db"}, "/apple": {"Name", "BeginsWith", "/appl"},
		"": {"Type", "Equals", "StringList"},
	} {
		found := testkit.OK(describe(filter[0], filter[1], filter[2]))(t).Parameters
		assert.Equal(t, strings.Join(list.Map(found, func(p types.ParameterMetadata) string { return *p.Name }), " "), want)
	}
	testkit.Refused(t, testkit.Err(describe("Path", "OneLevel", "/app")), "request.not-emulated", "Path OneLevel")
	err := testkit.Err(u.DescribeParameters(t.Context(), &sdk.DescribeParametersInput{NextToken: new("made up")}))
	testkit.Refused(t, err, "ssm.next-token", "InvalidNextToken")
}

func TestBadParametersAreRefused(t *testing.T) {
	u, long := start(t, "taken"), strings.Repeat("x", 4097)
	assert.NoError(t, u.put("large", long, func(in *sdk.PutParameterInput) { in.Tier = types.ParameterTierIntelligentTiering }))
	for rule, change := range map[string]func(*sdk.PutParameterInput){
		"duplicate":             func(in *sdk.PutParameterInput) { in.Name = new("/taken") },
		"tags-with-overwrite":   func(in *sdk.PutParameterInput) { in.Overwrite, in.Tags = new(true), manyTags(1) },
		"type-missing":          func(in *sdk.PutParameterInput) { in.Type = "" },
		"too-deep":              func(in *sdk.PutParameterInput) { in.Name = new(strings.Repeat("/a", 16)) },
		"value-length":          func(in *sdk.PutParameterInput) { in.Value = &long },
		"advanced-value-length": func(in *sdk.PutParameterInput) { in.Value, in.Tier = new(long+long), "Advanced" },
		"downgrade":             func(in *sdk.PutParameterInput) { in.Name, in.Overwrite, in.Tier = new("large"), new(true), "Standard" },
		"pattern":               func(in *sdk.PutParameterInput) { in.AllowedPattern = new(`^\d+$`) },
	} {
		testkit.Refused(t, u.put("new", "value", change), "ssm.parameter."+rule, "")
	}
	for _, name := range []string{"/", "/AWS/x", "ssm-x", "a b", "a/b"} {
		testkit.Refused(t, u.put(name, "value", nil), "ssm.parameter.name", "ValidationException")
	}
	testkit.Refused(t, testkit.Err(u.get("a b", false)), "ssm.parameter.name", "ValidationException")
}

func manyTags(n int) (tags []types.Tag) {
	for i := range n {
		tags = append(tags, types.Tag{Key: new(strconv.Itoa(i)), Value: new("value")})
	}
	return tags
}

func TestTagsAreKeptWithOverwrite(t *testing.T) {
	s := testkit.New(t, testkit.Disable("ssm.parameter.tags-with-overwrite"))
	u := user{sdk.NewFromConfig(s.Config()), s, t}
	assert.NoError(t, u.put("port", "80", func(in *sdk.PutParameterInput) { in.Overwrite, in.Tags = new(true), manyTags(2) }))
	in := &sdk.ListTagsForResourceInput{ResourceType: "Parameter", ResourceId: new("port")}
	assert.Equal(t, len(testkit.OK(u.ListTagsForResource(t.Context(), in))(t).TagList), 2)
}

func TestTags(t *testing.T) {
	u, ctx := start(t, "port"), t.Context()
	add := func(name string, n int) error {
		return testkit.Err(u.AddTagsToResource(ctx, &sdk.AddTagsToResourceInput{ResourceType: "Parameter", ResourceId: &name, Tags: manyTags(n)}))
	}
	assert.NoError(t, add("port", 2))
	testkit.Refused(t, add("port", 51), "ssm.tag.too-many", "TooManyTagsError")
	testkit.Refused(t, add("other", 1), "ssm.tag.resource-id", "InvalidResourceId")
	testkit.OK(u.RemoveTagsFromResource(ctx, &sdk.RemoveTagsFromResourceInput{
		ResourceType: "Parameter", ResourceId: new("port"), TagKeys: []string{"0"},
	}))(t)
	in := &sdk.ListTagsForResourceInput{ResourceType: "Parameter", ResourceId: new("port")}
	tags := testkit.OK(u.ListTagsForResource(ctx, in))(t).TagList
	assert.Equal(t, list.Map(tags, func(tag types.Tag) string { return *tag.Key }), []string{"1"})
}

func TestTypesHaveAllThatTheSDKHas(t *testing.T) {
	assert.Equal(t, drift.Members[*sdk.Client, ssmapi.Handler](), nil)
}
