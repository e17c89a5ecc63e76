package ssm

import (
	"cmp"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	api "github.com/fakelb/fakelb/internal/api/ssmapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const (
	maxStandardValue, maxAdvancedValue = 4 << 10, 8 << 10
	maxLevels                          = 15
	nameCharacters                     = "abcdefghijklmnopqrstuvwxyz0123456789_.-/"
)

// parameters are found by ARN, and by name with or without its first slash.
var parameters = &resource.Kind[parameter]{
	Table: store.Regional[parameter](&Tables, "ssm/parameters").Called("parameter"),
	ID:    func(p *parameter) string { return p.Name }, NotFound: notFound,
	Key: func(c *call.Context, id string) string {
		return strings.TrimPrefix(strings.TrimPrefix(id, arnOf(c, "")), "/")
	},
}

var (
	notFound = Rules.AddFixed(rule.Rule{
		ID: "ssm.parameter.not-found", Code: api.ErrParameterNotFound, Evidence: rule.Documented,
		Message: "Parameter %s not found.",
		Source:  "https://docs.aws.amazon.com/systems-manager/latest/APIReference/API_GetParameter.html",
	})
	duplicate = Rules.Add(rule.Rule{
		ID: "ssm.parameter.duplicate", Code: api.ErrParameterAlreadyExists, Evidence: rule.Observed,
		Message: "The parameter already exists. To overwrite this value, set the overwrite option in the request to true.",
		Source:  "https://github.com/garystafford/emr-demo/issues/1",
	})
	tagsWithOverwrite = Rules.Add(rule.Rule{
		ID: "ssm.parameter.tags-with-overwrite", Code: validationException, Evidence: rule.Observed,
		Message: "Invalid request: tags and overwrite can't be used together. To create a parameter with tags, please remove overwrite " +
			"flag. To update tags for an existing parameter, please use AddTagsToResource or RemoveTagsFromResource.",
		Source: "https://github.com/hashicorp/terraform-provider-aws/issues/18550",
	})
	typeMissing = Rules.Add(rule.Rule{
		ID: "ssm.parameter.type-missing", Code: validationException, Evidence: rule.Documented,
		Message: "A parameter type is required when you create a parameter.",
		Source:  "https://docs.aws.amazon.com/systems-manager/latest/APIReference/API_PutParameter.html",
	})
	badName = Rules.Add(rule.Rule{
		ID: "ssm.parameter.name", Code: validationException, Evidence: rule.Observed,
		Message: `Parameter name: can't be prefixed with "ssm" (case-insensitive). If formed as a path, it can consist of sub-paths ` +
			"divided by slash symbol; each sub-path can be formed as a mix of letters, numbers and the following 3 symbols .-_",
		Source: "https://github.com/DefangLabs/defang/issues/348",
	})
	tooDeep = Rules.Add(rule.Rule{
		ID: "ssm.parameter.too-deep", Code: api.ErrHierarchyLevelLimitExceededException, Evidence: rule.Documented,
		Message: "A hierarchy can have a maximum of 15 levels.",
		Source:  "https://docs.aws.amazon.com/systems-manager/latest/APIReference/API_PutParameter.html",
	})
	tooLong = Rules.Add(rule.Rule{
		ID: "ssm.parameter.value-length", Code: validationException, Evidence: rule.Observed,
		Message: "Standard tier parameters support a maximum parameter value of 4096 characters. To create a larger parameter value, " +
			"upgrade the parameter to use the advanced-parameter tier. For more information, see " +
			"https://docs.aws.amazon.com/systems-manager/latest/userguide/parameter-store-advanced-parameters.html",
		Source: "https://github.com/hashicorp/terraform-provider-aws/issues/18521",
	})
	tooLongForAnyTier = Rules.Add(rule.Rule{
		ID: "ssm.parameter.advanced-value-length", Code: validationException, Evidence: rule.Documented,
		Message: "Advanced tier parameters support a maximum parameter value of 8192 characters.",
		Source:  "https://docs.aws.amazon.com/systems-manager/latest/APIReference/API_PutParameter.html",
	})
	downgrade = Rules.Add(rule.Rule{
		ID: "ssm.parameter.downgrade", Code: validationException, Evidence: rule.Documented,
		Message: "This parameter uses the advanced-parameter tier. You can't downgrade a parameter from the advanced-parameter tier to " +
			"the standard-parameter tier.",
		Source: "https://docs.aws.amazon.com/systems-manager/latest/APIReference/API_PutParameter.html",
	})
	patternMismatch = Rules.Add(rule.Rule{
		ID: "ssm.parameter.pattern", Code: api.ErrParameterPatternMismatchException, Evidence: rule.Documented,
		Message: "Parameter value, cannot be validated against allowedPattern: %s",
		Source:  "https://docs.aws.amazon.com/systems-manager/latest/APIReference/API_PutParameter.html",
	})
)

// parameter holds the latest version alone.
type parameter struct {
	Name           string            `json:"name"`
	Type           api.ParameterType `json:"type"`
	Value          string            `json:"value" secret:"true"`
	DataType       string            `json:"data_type"`
	Tier           api.ParameterTier `json:"tier"`
	Version        int64             `json:"version"`
	ModifiedAt     time.Time         `json:"modified_at"`
	Description    string            `json:"description,omitzero"`
	AllowedPattern string            `json:"allowed_pattern,omitzero"`
	KeyID          string            `json:"key_id,omitzero"`
	Tags           resource.Tags     `json:"tags,omitzero"`
}

func arnOf(c *call.Context, name string) string {
	return c.ARN("ssm", "parameter/"+strings.TrimPrefix(name, "/"))
}

func (*Service) PutParameter(c *call.Context, in *api.PutParameterInput) (*api.PutParameterOutput, error) {
	p := parameter{Name: strings.TrimSpace(in.Name), DataType: "text", Tier: api.ParameterTierStandard}
	checkName(c, p.Name)
	resource.AgreeID(c, p.Name, arnOf(c, p.Name))
	if opt.Value(in.Overwrite) && len(in.Tags) > 0 {
		c.Refuse(tagsWithOverwrite)
	}
	if in.Policies != nil {
		c.Refuse(resource.NotEmulated, "parameter policies")
	}
	if current, exists := parameters.Lookup(c, p.Name); exists {
		if p = *current; !opt.Value(in.Overwrite) {
			c.Refuse(duplicate)
		}
	}
	if p.Type = cmp.Or(in.Type, p.Type); p.Type == "" {
		c.Refuse(typeMissing)
		p.Type = api.ParameterTypeString
	}
	if p.KeyID = ""; p.Type == api.ParameterTypeSecureString {
		p.KeyID = opt.Or(in.KeyId, "alias/aws/ssm")
	}
	p.Value, p.Version, p.Tags = in.Value, p.Version+1, tagging.Add(c, p.Tags, in.Tags)
	p.ModifiedAt = resource.AssignedTime(c, "LastModifiedDate")
	p.DataType, p.Description = opt.Or(in.DataType, p.DataType), opt.Or(in.Description, p.Description)
	p.AllowedPattern = opt.Or(in.AllowedPattern, p.AllowedPattern)
	p.setTier(c, in.Tier)
	// The pattern is in Java's syntax, so one that Go cannot read may be valid.
	if pattern, err := regexp.Compile(p.AllowedPattern); err == nil && c.Err() == nil && !pattern.MatchString(p.Value) {
		c.Refuse(patternMismatch, p.AllowedPattern)
	}
	parameters.Save(c, &p)
	return &api.PutParameterOutput{Tier: p.Tier, Version: &p.Version}, nil
}

func checkName(c *call.Context, name string) {
	path, isPath := strings.CutPrefix(strings.ToLower(name), "/")
	reserved := strings.HasPrefix(path, "aws") || strings.HasPrefix(path, "ssm")
	if path == "" || reserved || strings.Trim(path, nameCharacters) != "" || !isPath && strings.Contains(path, "/") {
		c.Refuse(badName)
	}
	if strings.Count(name, "/") > maxLevels {
		c.Refuse(tooDeep)
	}
}

func (p *parameter) setTier(c *call.Context, sent api.ParameterTier) {
	length := utf8.RuneCountInString(p.Value)
	switch {
	case sent == api.ParameterTierStandard && p.Tier == api.ParameterTierAdvanced:
		c.Refuse(downgrade)
		p.Tier = sent
	case sent == api.ParameterTierAdvanced, sent == api.ParameterTierIntelligentTiering && length > maxStandardValue:
		p.Tier = api.ParameterTierAdvanced
	}
	switch {
	case p.Tier == api.ParameterTierStandard && length > maxStandardValue:
		c.Refuse(tooLong)
	case length > maxAdvancedValue:
		c.Refuse(tooLongForAnyTier)
	}
}

func (*Service) DeleteParameter(c *call.Context, in *api.DeleteParameterInput) (*api.DeleteParameterOutput, error) {
	return &api.DeleteParameterOutput{}, parameters.Delete(c, in.Name, nil)
}
