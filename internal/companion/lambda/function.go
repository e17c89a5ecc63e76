package lambda

import (
	"cmp"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/lambdaapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const (
	maxName = 64

	defaultTimeoutSeconds = 3
	defaultMemoryMB       = 128
	defaultStorageMB      = 512
)

var functions = &resource.Kind[function]{
	Table: store.Regional[function](&Tables, "lambda/functions").Called("function"),
	ID:    func(f *function) string { return f.ARN }, NotFound: notFound,
	Key: func(_ *call.Context, arn string) string { return nameIn(arn) }, Exact: true,
	OnRemove: func(c *call.Context, f *function) {
		aliases.Remove(c, f.aliases(c)...)
		all := versions.AllUnder(c, f.prefix(), nil)
		versions.Remove(c, all...)
		neighbour.Retire(c, f.ARN)
	},
}

var (
	notFound = Rules.AddFixed(rule.Rule{
		ID: "lambda.function.not-found", Code: api.ErrResourceNotFoundException, Evidence: rule.Observed,
		Source: snapshots + "test_lambda.snapshot.json", Message: "Function not found: %s",
	})
	duplicate = Rules.AddFixed(rule.Rule{
		ID: "lambda.function.duplicate", Code: api.ErrResourceConflictException, Evidence: rule.Observed,
		Source: "https://github.com/hashicorp/terraform/issues/15929", Message: "Function already exist: %s",
	})
	invalidName = Rules.AddFixed(rule.Rule{
		ID: "lambda.function.name", Code: awserr.ValidationException, Evidence: rule.Documented, Source: reference + "CreateFunction.html",
		Message: "The function name '%s' must have at most 64 characters, no qualifier, and no other account or Region.",
	})
)

// function has what all its versions share. Its code and configuration are those of the version $LATEST.
type function struct {
	ARN         string `json:"arn"`
	Concurrency *int32 `json:"reserved_concurrency,omitzero"`
	// LastVersion counts all the versions that were ever published. LastPublished is the fingerprint of $LATEST at that time.
	LastVersion   int           `json:"last_version,omitzero"`
	LastPublished string        `json:"last_published,omitzero"`
	Tags          resource.Tags `json:"tags,omitzero"`
}

// prefix starts the keys of the function's versions and aliases.
func (f *function) prefix() string {
	return nameIn(f.ARN) + ":"
}

func findFunction(c *call.Context, name string) (*function, error) {
	return functions.Find(c, addressOf(c, name, nil).functionARN)
}

func (s *Service) CreateFunction(c *call.Context, in *api.CreateFunctionInput) (*api.CreateFunctionOutput, error) {
	a := addressOf(c, in.FunctionName, nil)
	name := nameIn(a.functionARN)
	if len(name) > maxName || a.arn() != c.ARN("lambda", "function:"+name) {
		return nil, c.Refuse(invalidName, in.FunctionName)
	}
	if functions.Has(c, a.functionARN) {
		return nil, c.Refuse(duplicate, name)
	}
	resource.AgreeID(c, name, a.functionARN)
	if in.CodeSigningConfigArn != nil {
		c.Refuse(resource.NotEmulated, "code signing")
	}
	checkPublishTo(c, in.PublishTo)
	f := &function{ARN: a.functionARN, Tags: tagging.Merge(c, nil, in.Tags)}
	v := &version{
		target: target{ARN: a.qualifiedARN()},
		Code:   code{PackageType: cmp.Or(in.PackageType, api.PackageTypeZip), Architecture: api.ArchitectureX8664},
		Settings: settings{
			TimeoutSeconds: defaultTimeoutSeconds, MemoryMB: defaultMemoryMB, StorageMB: defaultStorageMB,
			Tracing: api.TracingModePassThrough, SnapStart: api.SnapStartApplyOnNone, Tenancy: in.TenancyConfig,
		},
	}
	s.upload(c, &v.Code, in.Code, in.Architectures)
	s.configure(c, v, &api.UpdateFunctionConfigurationInput{
		CapacityProviderConfig: in.CapacityProviderConfig, DeadLetterConfig: in.DeadLetterConfig, Description: in.Description,
		DurableConfig: in.DurableConfig, Environment: in.Environment, EphemeralStorage: in.EphemeralStorage,
		FileSystemConfigs: in.FileSystemConfigs, Handler: in.Handler, ImageConfig: in.ImageConfig, KMSKeyArn: in.KMSKeyArn, Layers: in.Layers,
		LoggingConfig: cmp.Or(in.LoggingConfig, &api.LoggingConfig{}), MemorySize: in.MemorySize, Role: &in.Role, Runtime: in.Runtime,
		SnapStart: in.SnapStart, Timeout: in.Timeout, TracingConfig: in.TracingConfig, VpcConfig: in.VpcConfig,
		AcceleratorConfig: in.AcceleratorConfig, RuntimeConfig: in.RuntimeConfig,
	})
	functions.Save(c, f)
	v.save(c, nil)
	if opt.Value(in.Publish) {
		v = f.publish(c, v, nil)
	}
	return (*api.CreateFunctionOutput)(v.describe(f.ARN)), nil
}

func (*Service) GetFunction(c *call.Context, in *api.GetFunctionInput) (*api.GetFunctionOutput, error) {
	a := addressOf(c, in.FunctionName, in.Qualifier)
	v, err := a.version(c)
	if err != nil {
		return nil, err
	}
	out := &api.GetFunctionOutput{Configuration: v.describe(a.arn()), Code: v.Code.location()}
	if f, ok := functions.Lookup(c, a.functionARN); ok {
		if len(f.Tags) > 0 {
			out.Tags = f.Tags
		}
		if f.Concurrency != nil {
			out.Concurrency = &api.Concurrency{ReservedConcurrentExecutions: f.Concurrency}
		}
	}
	return out, nil
}

func (*Service) GetFunctionConfiguration(
	c *call.Context, in *api.GetFunctionConfigurationInput,
) (*api.GetFunctionConfigurationOutput, error) {
	a := addressOf(c, in.FunctionName, in.Qualifier)
	v, err := a.version(c)
	if err != nil {
		return nil, err
	}
	return (*api.GetFunctionConfigurationOutput)(v.describe(a.arn())), nil
}

func (*Service) GetFunctionCodeSigningConfig(
	c *call.Context, in *api.GetFunctionCodeSigningConfigInput,
) (*api.GetFunctionCodeSigningConfigOutput, error) {
	f, err := findFunction(c, in.FunctionName)
	if err != nil {
		return nil, err
	}
	return &api.GetFunctionCodeSigningConfigOutput{FunctionName: nameIn(f.ARN)}, nil
}

func (*Service) ListFunctions(c *call.Context, in *api.ListFunctionsInput) (*api.ListFunctionsOutput, error) {
	if in.MasterRegion != nil {
		c.Refuse(resource.NotEmulated, "Lambda@Edge")
	}
	all := in.FunctionVersion == api.FunctionVersionAll
	found, next := versions.List(c, resource.PageAt(c, in.Marker, in.MaxItems), func(v *version) bool { return all || v.isLatest() })
	return &api.ListFunctionsOutput{NextMarker: next, Functions: list.Map(found, func(v *version) api.FunctionConfiguration {
		if all {
			return *v.describe(v.ARN)
		}
		return *v.describe(strings.TrimSuffix(v.ARN, ":"+latest))
	})}, nil
}

func (*Service) DeleteFunction(c *call.Context, in *api.DeleteFunctionInput) (*api.DeleteFunctionOutput, error) {
	a := addressOf(c, in.FunctionName, in.Qualifier)
	f, err := functions.Find(c, a.functionARN)
	switch {
	case err != nil:
	case a.qualifier == "":
		functions.Remove(c, f)
	default:
		f.deleteVersion(c, a)
	}
	return &api.DeleteFunctionOutput{}, err
}
