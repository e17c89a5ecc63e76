package lambda

import (
	api "github.com/fakelb/fakelb/internal/api/lambdaapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

var aliases = &resource.Kind[alias]{
	Table: store.Regional[alias](&Tables, "lambda/aliases").Called("alias"), ID: func(a *alias) string { return a.ARN },
	Key: func(_ *call.Context, arn string) string { return nameIn(arn) + ":" + qualifierIn(arn) }, Exact: true,
	NotFound: Rules.AddFixed(rule.Rule{
		ID: "lambda.alias.not-found", Code: api.ErrResourceNotFoundException, Evidence: rule.Observed,
		Source: snapshots + "test_lambda_api.snapshot.json", Message: "Cannot find alias arn: %s",
	}),
	Duplicate: Rules.AddFixed(rule.Rule{
		ID: "lambda.alias.duplicate", Code: api.ErrResourceConflictException, Evidence: rule.Observed,
		Source: snapshots + "test_lambda_api.snapshot.json", Message: "Alias already exists: %s",
	}),
}

var (
	tooManyWeights = Rules.Add(rule.Rule{
		ID: "lambda.alias.weights", Code: api.ErrInvalidParameterValueException, Evidence: rule.Observed,
		Source: snapshots + "test_lambda_api.snapshot.json", Message: "Number of items in AdditionalVersionWeights cannot be greater than 1",
	})
	versionRepeated = Rules.Add(rule.Rule{
		ID: "lambda.alias.repeated-version", Code: api.ErrInvalidParameterValueException, Evidence: rule.Observed,
		Source:  snapshots + "test_lambda_api.snapshot.json",
		Message: "Invalid function version %[1]s. Function version %[1]s is already included in routing configuration.",
	})
	weightedLatest = Rules.Add(rule.Rule{
		ID: "lambda.alias.latest", Code: api.ErrInvalidParameterValueException, Evidence: rule.Observed,
		Source: snapshots + "test_lambda_api.snapshot.json", Message: "$LATEST is not supported for an alias pointing to more than 1 version",
	})
)

type alias struct {
	target
	Version     string `json:"version"`
	Description string `json:"description,omitzero"`
	// Weights holds the share of a second version.
	Weights map[string]float64 `json:"weights,omitempty"`
}

func (f *function) aliases(c *call.Context) []*alias {
	return aliases.AllUnder(c, f.prefix(), nil)
}

func aliasARN(c *call.Context, functionName, name string) string {
	return addressOf(c, functionName, &name).arn()
}

func (a *alias) uses(version string) bool {
	_, weighted := a.Weights[version]
	return weighted || a.Version == version
}

func (a *alias) route(c *call.Context, version string, routing *api.AliasRoutingConfiguration) {
	if a.Version = version; routing != nil {
		a.Weights = routing.AdditionalVersionWeights
	}
	if len(a.Weights) > 1 {
		c.Refuse(tooManyWeights)
	}
	if _, repeated := a.Weights[version]; repeated {
		c.Refuse(versionRepeated, version)
	}
	if len(a.Weights) > 0 && version == latest {
		c.Refuse(weightedLatest)
	}
	to := addressOf(c, a.ARN, nil)
	mustExist := func(version string) {
		if to.qualifier = version; !versions.Has(c, to.arn()) {
			c.Refuse(notFound, to.arn())
		}
	}
	mustExist(version)
	for second := range a.Weights {
		mustExist(second)
	}
}

func (a *alias) describe() api.AliasConfiguration {
	d := api.AliasConfiguration{
		AliasArn: &a.ARN, Name: new(qualifierIn(a.ARN)), FunctionVersion: &a.Version, Description: &a.Description, RevisionId: &a.RevisionID,
	}
	if len(a.Weights) > 0 {
		d.RoutingConfig = &api.AliasRoutingConfiguration{AdditionalVersionWeights: a.Weights}
	}
	return d
}

func (*Service) CreateAlias(c *call.Context, in *api.CreateAliasInput) (*api.CreateAliasOutput, error) {
	a := &alias{target: target{ARN: aliasARN(c, in.FunctionName, in.Name)}, Description: opt.Value(in.Description)}
	resource.AgreeID(c, in.Name, a.ARN)
	a.route(c, in.FunctionVersion, in.RoutingConfig)
	a.revise(c, nil)
	return new(api.CreateAliasOutput(a.describe())), aliases.Create(c, a)
}

func (*Service) GetAlias(c *call.Context, in *api.GetAliasInput) (*api.GetAliasOutput, error) {
	a, err := aliases.Find(c, aliasARN(c, in.FunctionName, in.Name))
	if err != nil {
		return nil, err
	}
	return new(api.GetAliasOutput(a.describe())), nil
}

func (*Service) ListAliases(c *call.Context, in *api.ListAliasesInput) (*api.ListAliasesOutput, error) {
	f, err := findFunction(c, in.FunctionName)
	if err != nil {
		return nil, err
	}
	found, next := aliases.ListUnder(c, resource.PageAt(c, in.Marker, in.MaxItems), f.prefix(), func(a *alias) bool {
		return in.FunctionVersion == nil || a.uses(*in.FunctionVersion)
	})
	return &api.ListAliasesOutput{Aliases: list.Map(found, (*alias).describe), NextMarker: next}, nil
}

func (*Service) UpdateAlias(c *call.Context, in *api.UpdateAliasInput) (*api.UpdateAliasOutput, error) {
	out := new(api.UpdateAliasOutput)
	return out, aliases.Update(c, aliasARN(c, in.FunctionName, in.Name), func(a *alias) {
		a.revise(c, in.RevisionId)
		a.route(c, opt.Or(in.FunctionVersion, a.Version), in.RoutingConfig)
		a.Description = opt.Or(in.Description, a.Description)
		*out = api.UpdateAliasOutput(a.describe())
	})
}

// DeleteAlias succeeds for an alias that does not exist.
func (*Service) DeleteAlias(c *call.Context, in *api.DeleteAliasInput) (*api.DeleteAliasOutput, error) {
	_, err := findFunction(c, in.FunctionName)
	if a, ok := aliases.Lookup(c, aliasARN(c, in.FunctionName, in.Name)); ok {
		aliases.Remove(c, a)
	}
	return &api.DeleteAliasOutput{}, err
}
