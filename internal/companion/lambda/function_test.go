package lambda_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	sdk "github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"github.com/fakelb/fakelb/internal/api/lambdaapi"
	"github.com/fakelb/fakelb/internal/companion/lambda"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
	"github.com/fakelb/fakelb/internal/testkit/drift"
)

func TestMain(m *testing.M) {
	os.Exit(testkit.Main(m, &lambda.Rules, "ZipFile", "S3Key", "RevisionId", "PublishVersion.CodeSha256", "TagResource.Resource"))
}

const (
	web   = "arn:aws:lambda:us-east-1:111122223333:function:web"
	layer = "arn:aws:lambda:us-east-1:111122223333:layer:a:1"
)

type (
	creation = sdk.CreateFunctionInput
	update   = sdk.UpdateFunctionConfigurationInput
)

type account struct {
	*sdk.Client
	t      *testing.T
	server *testkit.Server
}

// start makes the function "web".
func start(t *testing.T, options ...testkit.Option) *account {
	t.Parallel()
	a := &account{t: t, server: testkit.New(t, options...)}
	a.Client = sdk.NewFromConfig(a.server.Config())
	assert.NoError(t, a.create(func(in *creation) { in.FunctionName = new("web") }))
	return a
}

func (a *account) create(change func(*creation)) error {
	in := &creation{
		FunctionName: new("other"), Role: new("arn:aws:iam::111122223333:role/web"), Runtime: "python3.13", Handler: new("index.handler"),
		Code: &types.FunctionCode{ZipFile: testkit.EmptyZip()},
	}
	change(in)
	return testkit.Err(a.CreateFunction(a.t.Context(), in))
}

func (a *account) configure(in update) error {
	in.FunctionName = new("web")
	return testkit.Err(a.UpdateFunctionConfiguration(a.t.Context(), &in))
}

func (a *account) get(name string) *sdk.GetFunctionOutput {
	a.t.Helper()
	return testkit.OK(a.GetFunction(a.t.Context(), &sdk.GetFunctionInput{FunctionName: &name}))(a.t)
}

func (a *account) remove(name string) error {
	return testkit.Err(a.DeleteFunction(a.t.Context(), &sdk.DeleteFunctionInput{FunctionName: &name}))
}

func variables(name, value string) *types.Environment {
	return &types.Environment{Variables: map[string]string{name: value}}
}

func TestANewFunctionHasTheDefaults(t *testing.T) {
	a := start(t, testkit.OnDisk)
	a.server.Restart()
	sum := sha256.Sum256(testkit.EmptyZip())
	for _, name := range []string{"web", web, "111122223333:function:web"} {
		got := a.get(name).Configuration
		assert.Equal(t, got, &types.FunctionConfiguration{
			FunctionArn: new(web), FunctionName: new("web"), Version: new("$LATEST"), State: "Active", LastUpdateStatus: "Successful",
			Role: new("arn:aws:iam::111122223333:role/web"), Runtime: "python3.13", Handler: new("index.handler"), Description: new(""),
			PackageType: "Zip", Architectures: []types.Architecture{"x86_64"},
			CodeSize: 22, CodeSha256: new(base64.StdEncoding.EncodeToString(sum[:])),
			Timeout: new(int32(3)), MemorySize: new(int32(128)), EphemeralStorage: &types.EphemeralStorage{Size: new(int32(512))},
			LoggingConfig: &types.LoggingConfig{LogFormat: "Text", LogGroup: new("/aws/lambda/web")},
			TracingConfig: &types.TracingConfigResponse{Mode: "PassThrough"},
			SnapStart:     &types.SnapStartResponse{ApplyOn: "None", OptimizationStatus: "Off"},
			LastModified:  got.LastModified, RevisionId: got.RevisionId,
		})
	}
	testkit.Refused(t, a.remove(strings.Replace(web, "us-east-1", "eu-west-1", 1)), "lambda.function.not-found", "eu-west-1")
	assert.NoError(t, a.remove("web"))
	testkit.Refused(t, a.remove("web"), "lambda.function.not-found", "Function not found: "+web)
}

func TestCreateRefusals(t *testing.T) {
	a := start(t, testkit.KnownReferences)
	node := testkit.OK(iam.NewFromConfig(a.server.Config()).CreateRole(t.Context(), &iam.CreateRoleInput{
		RoleName: new("node"), AssumeRolePolicyDocument: new(`{"Statement": {"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}}}`),
	}))(t).Role.Arn
	for _, tt := range []struct {
		change     func(*creation)
		rule, want string
	}{
		{func(in *creation) { in.FunctionName = new(web) }, "function.duplicate", "ResourceConflictException: Function already exist: web"},
		{func(in *creation) { in.FunctionName = new("other:live") }, "function.name", "ValidationException"},
		{func(in *creation) { in.Role = node }, "function.role", "cannot be assumed by Lambda"},
		{func(in *creation) { in.Handler = nil }, "function.runtime-and-handler", "mandatory"},
		{func(in *creation) { in.Layers = slices.Repeat([]string{layer}, 6) }, "function.layers", "5"},
		{func(in *creation) { in.VpcConfig = &types.VpcConfig{SubnetIds: []string{"subnet-1"}} }, "function.subnet", "'subnet-1'"},
		{func(in *creation) { in.Environment = variables("AWS_REGION", "x") }, "environment.reserved", "request: AWS_REGION"},
		{func(in *creation) { in.Environment = variables("KEY", strings.Repeat("x", 4096)) }, "environment.size", "4KB"},
		{func(in *creation) { in.PackageType = "Image" }, "code.source", "Please provide a source"},
		{func(in *creation) { in.Code.ZipFile = []byte("text") }, "code.zip", "Could not unzip"},
		{func(in *creation) { in.Code = &types.FunctionCode{S3Bucket: new("none"), S3Key: new("a.zip")} }, "code.object-not-found", "NoSuchKey"},
	} {
		testkit.Refused(t, a.create(tt.change), "lambda."+tt.rule, tt.want)
	}
}

func TestAnUpdateKeepsWhatItLeavesOutAndClearsWhatIsEmpty(t *testing.T) {
	a := start(t)
	vpc := a.server.EC2().VPC("10.0.0.0/16")
	assert.NoError(t, a.configure(update{
		Environment: variables("KEY", "v"), Timeout: new(int32(9)), Layers: []string{layer},
		VpcConfig: &types.VpcConfig{SubnetIds: []string{a.server.EC2().Subnet(vpc, "a", "10.0.1.0/24")}},
	}))
	assert.NoError(t, a.configure(update{LoggingConfig: &types.LoggingConfig{LogFormat: "JSON"}}))
	got := a.get("web").Configuration
	assert.Equal(t, []any{got.Environment.Variables["KEY"], *got.Timeout, len(got.Layers), *got.VpcConfig.VpcId}, []any{"v", int32(9), 1, vpc})
	assert.Equal(t, got.LoggingConfig.SystemLogLevel, "INFO")

	cleared := update{Environment: &types.Environment{}, Layers: []string{}, VpcConfig: &types.VpcConfig{}, RevisionId: got.RevisionId}
	assert.NoError(t, a.configure(cleared))
	got = a.get("web").Configuration
	assert.Equal(t, got.Environment == nil && got.Layers == nil && got.VpcConfig == nil, true)
	testkit.Refused(t, a.configure(cleared), "lambda.revision.stale", "PreconditionFailedException")
}

func TestVariablesAndCodeStayOutOfTheJournal(t *testing.T) {
	a := start(t)
	assert.NoError(t, a.configure(update{Environment: variables("PASSWORD", "hunter1")}))
	assert.NoError(t, a.configure(update{Environment: variables("PASSWORD", "hunter2")}))
	assert.Contains(t, fmt.Sprint(a.configure(update{Environment: variables("bad name", "hunter3")})), "ValidationException")
	a.publish()
	assert.NoError(t, a.remove("web"))
	calls := string(testkit.OK(json.Marshal(a.server.Running().Journal.List(journal.Filter{}).Calls))(t))
	assert.Contains(t, calls, `"Variables":"(redacted)"`)
	assert.Lacks(t, calls, "hunter", base64.StdEncoding.EncodeToString(testkit.EmptyZip()))
}

func TestTagsAndConcurrency(t *testing.T) {
	a, ctx := start(t), t.Context()
	tag := func(arn string, count int) error {
		tags := map[string]string{}
		for i := range count {
			tags[fmt.Sprint(i)] = "v"
		}
		return testkit.Err(a.TagResource(ctx, &sdk.TagResourceInput{Resource: &arn, Tags: tags}))
	}
	testkit.Refused(t, tag(web, 51), "lambda.tag.too-many", "InvalidParameterValueException")
	testkit.Refused(t, tag(web+":1", 1), "lambda.tag.qualified", "specify a function ARN")
	assert.NoError(t, tag(web, 3))
	testkit.OK(a.UntagResource(ctx, &sdk.UntagResourceInput{Resource: new(web), TagKeys: []string{"0", "1"}}))(t)
	reserve := &sdk.PutFunctionConcurrencyInput{FunctionName: new(web), ReservedConcurrentExecutions: new(int32(0))}
	testkit.OK(a.PutFunctionConcurrency(ctx, reserve))(t)
	assert.Equal(t, a.get("web").Tags, map[string]string{"2": "v"})
	assert.Equal(t, a.get("web").Concurrency, &types.Concurrency{ReservedConcurrentExecutions: new(int32(0))})
}

func TestTypesHaveAllThatTheSDKHas(t *testing.T) {
	assert.Equal(t, drift.Members[*sdk.Client, lambdaapi.Handler](), nil)
}
