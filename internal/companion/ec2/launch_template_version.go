package ec2

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const latestVersion, defaultVersion = "$Latest", "$Default"

var (
	templateVersions        = store.Regional[templateVersion](&Tables, "ec2/launch-template-version").Called("launch template version")
	templateVersionsByToken = store.NewIndex(templateVersions, func(v *templateVersion) []string { return []string{v.ClientToken} })
)

var templateVersionFilters = filters{
	"create-time": "CreateTime", "is-default-version": "DefaultVersion",
}.under("LaunchTemplateData", filters{
	"ebs-optimized": "EbsOptimized", "iam-instance-profile": "IamInstanceProfile.Arn", "image-id": "ImageId",
	"instance-type": "InstanceType", "kernel-id": "KernelId", "ram-disk-id": "RamDiskId",
	"http-endpoint": "MetadataOptions.HttpEndpoint", "http-tokens": "MetadataOptions.HttpTokens",
	"host-resource-group-arn": "Placement.HostResourceGroupArn", "network-card-index": "NetworkInterfaces.NetworkCardIndex",
	"license-configuration-arn": "LicenseSpecifications.LicenseConfigurationArn",
}).and(notEmulated, "http-protocol-ipv4")

var (
	noSuchVersion = Rules.AddFixed(rule.Rule{
		ID: "ec2.launch-template.version-not-found", Code: "InvalidLaunchTemplateId.VersionNotFound", Evidence: rule.Observed,
		Message: "Could not find the specified version %s for the launch template with ID %s.",
		Source:  verifiedTests + "test_launch_templates.py",
	})
	keepsDefaultVersion = Rules.Add(rule.Rule{
		ID: "ec2.launch-template.default-version", Code: "OperationNotPermitted", Evidence: rule.Documented,
		Message: "The default version cannot be deleted. Either specify another version as default, or delete the launch template.",
		Source:  actions + "DeleteLaunchTemplateVersions.html",
	})
	malformedUserData = Rules.Add(rule.Rule{
		ID: "ec2.launch-template.user-data", Code: "InvalidUserData.Malformed", Evidence: rule.Observed,
		Message: "Invalid BASE64 encoding of user data.",
		Source:  "https://github.com/pulumi/pulumi-aws/issues/2284",
	})
)

// templateVersion never changes. As on AWS, what its data refers to is checked only at a launch.
type templateVersion struct {
	TemplateID  string                        `json:"template_id"`
	Number      int64                         `json:"number"`
	Description string                        `json:"description,omitzero"`
	CreatedAt   time.Time                     `json:"created_at"`
	Data        api.RequestLaunchTemplateData `json:"data"`
	ClientToken string                        `json:"client_token,omitzero"`
}

func (v *templateVersion) ShortName() string {
	return fmt.Sprint(v.Number, " of ", v.TemplateID)
}

// versionKey orders the versions of a template by number.
func versionKey(templateID string, number int64) string {
	return fmt.Sprintf("%s/%019d", templateID, number)
}

func (v *templateVersion) key() string { return versionKey(v.TemplateID, v.Number) }

// versions yields those of t from a number on.
func (t *launchTemplate) versions(c *call.Context, from int64) iter.Seq[*templateVersion] {
	return func(yield func(*templateVersion) bool) {
		for _, v := range templateVersions.From(c.Tx, versionKey(t.ID, from)) {
			if v.TemplateID != t.ID || !yield(v) {
				return
			}
		}
	}
}

// version returns the one that a number, $Latest or $Default names. No name stands for $Default.
func (t *launchTemplate) version(c *call.Context, name string) (*templateVersion, bool) {
	number, _ := strconv.ParseInt(name, 10, 64) // and no version is 0
	switch name {
	case latestVersion:
		number = t.Latest
	case defaultVersion, "":
		number = t.Default
	}
	return templateVersions.Get(c.Tx, versionKey(t.ID, number))
}

func (t *launchTemplate) findVersion(c *call.Context, name string) (*templateVersion, error) {
	if v, ok := t.version(c, name); ok {
		return v, nil
	}
	return nil, c.Refuse(noSuchVersion, name, t.ID)
}

// addVersion stores v as the next version. The caller stores t.
func (t *launchTemplate) addVersion(c *call.Context, v *templateVersion) {
	// AWS passes over spaces, and so takes some plain sentences for base64.
	if _, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(opt.Value(v.Data.UserData), " ", "")); err != nil {
		c.Refuse(malformedUserData)
	}
	number, _ := resource.AssignedCount(c, "VersionNumber")
	wanted := int64(number)
	if wanted != 0 && wanted <= t.Issued {
		c.RejectAssigned("VersionNumber", strconv.FormatInt(wanted, 10), "must be above those that the template has had")
	}
	t.Issued = max(t.Issued+1, wanted)
	t.Latest, v.Number, v.TemplateID, v.CreatedAt = t.Issued, t.Issued, t.ID, resource.AssignedTime(c, "CreateTime")
	templateVersions.Put(c.Tx, v.key(), v)
}

func (*Service) CreateLaunchTemplateVersion(
	c *call.Context, in *api.CreateLaunchTemplateVersionInput,
) (*api.CreateLaunchTemplateVersionOutput, error) {
	t, err := findTemplate(c, in.LaunchTemplateId, in.LaunchTemplateName)
	if err != nil {
		return nil, err
	}
	v, repeated := templateVersionsByToken.First(c.Tx, opt.Value(in.ClientToken))
	if !repeated || v.ClientToken == "" || v.TemplateID != t.ID {
		v = &templateVersion{Description: opt.Value(in.VersionDescription), Data: in.LaunchTemplateData, ClientToken: opt.Value(in.ClientToken)}
		if opt.Value(in.SourceVersion) != "" {
			source, err := t.findVersion(c, *in.SourceVersion)
			if err != nil {
				return nil, err
			}
			v.Data = overlay(source.Data, v.Data)
		}
		launchTemplates.Change(c, t, func(t *launchTemplate) { t.addVersion(c, v) })
	}
	return &api.CreateLaunchTemplateVersionOutput{LaunchTemplateVersion: new(v.describe(c, t))}, nil
}

func (*Service) DeleteLaunchTemplateVersions(
	c *call.Context, in *api.DeleteLaunchTemplateVersionsInput,
) (*api.DeleteLaunchTemplateVersionsOutput, error) {
	t, err := findTemplate(c, in.LaunchTemplateId, in.LaunchTemplateName)
	if err != nil {
		return nil, err
	}
	out := &api.DeleteLaunchTemplateVersionsOutput{
		SuccessfullyDeletedLaunchTemplateVersions:   []api.DeleteLaunchTemplateVersionsResponseSuccessItem{},
		UnsuccessfullyDeletedLaunchTemplateVersions: []api.DeleteLaunchTemplateVersionsResponseErrorItem{},
	}
	for _, name := range call.UntilRefused(c, list.Distinct(in.Versions)) {
		switch v, ok := t.version(c, name); {
		case !ok:
			out.UnsuccessfullyDeletedLaunchTemplateVersions = append(out.UnsuccessfullyDeletedLaunchTemplateVersions,
				api.DeleteLaunchTemplateVersionsResponseErrorItem{
					LaunchTemplateId: &t.ID, LaunchTemplateName: &t.Name, VersionNumber: new(parseVersion(c, "version", &name, 0)),
					ResponseError: &api.ResponseError{
						Code: api.LaunchTemplateErrorCodeLaunchTemplateVersionDoesNotExist, Message: new("The launch template version does not exist."),
					},
				})
		case v.Number == t.Default:
			c.Refuse(keepsDefaultVersion)
			fallthrough
		default:
			templateVersions.Delete(c.Tx, v.key())
			out.SuccessfullyDeletedLaunchTemplateVersions = append(out.SuccessfullyDeletedLaunchTemplateVersions,
				api.DeleteLaunchTemplateVersionsResponseSuccessItem{LaunchTemplateId: &t.ID, LaunchTemplateName: &t.Name, VersionNumber: &v.Number})
		}
	}
	launchTemplates.Change(c, t, func(t *launchTemplate) {
		for v := range t.versions(c, 0) {
			t.Latest = v.Number
		}
	})
	return out, nil
}

// parseVersion reads a parameter that holds a version's number.
func parseVersion(c *call.Context, parameter string, text *string, fallback int64) int64 {
	if text == nil {
		return fallback
	}
	number, err := strconv.ParseInt(*text, 10, 64)
	if err != nil || number < 0 {
		c.Refuse(invalidValue, *text, parameter, "Expected the number of a version.")
	}
	return number
}

func (*Service) DescribeLaunchTemplateVersions(
	c *call.Context, in *api.DescribeLaunchTemplateVersionsInput,
) (*api.DescribeLaunchTemplateVersionsOutput, error) {
	lowest, highest := parseVersion(c, "minVersion", in.MinVersion, 0), parseVersion(c, "maxVersion", in.MaxVersion, math.MaxInt64)
	templateVersionFilters.check(c, in.Filters)
	page, next := resource.Take(paging.At(c, in.NextToken, in.MaxResults), func(yield func(string, api.LaunchTemplateVersion) bool) {
		for _, t := range templatesAskedAbout(c, in) {
			for _, v := range t.selectVersions(c, in.Versions, lowest) {
				if v.Number > highest {
					break
				}
				if d := v.describe(c, t); templateVersionFilters.pass(in.Filters, d, nil) && !yield(v.key(), d) {
					return
				}
			}
		}
	})
	return &api.DescribeLaunchTemplateVersionsOutput{LaunchTemplateVersions: page, NextToken: next}, nil
}

// templatesAskedAbout returns the template that a request names. Without one, it may ask for $Latest and $Default of all.
func templatesAskedAbout(c *call.Context, in *api.DescribeLaunchTemplateVersionsInput) []*launchTemplate {
	isAlias := func(name string) bool { return name == latestVersion || name == defaultVersion }
	onlyAliases := len(in.Versions) > 0 && list.Count(in.Versions, isAlias) == len(in.Versions)
	if in.LaunchTemplateId == nil && in.LaunchTemplateName == nil && onlyAliases {
		return slices.Collect(launchTemplates.All(c.Tx))
	}
	if t, err := findTemplate(c, in.LaunchTemplateId, in.LaunchTemplateName); err == nil {
		return []*launchTemplate{t}
	}
	return nil
}

// selectVersions returns, in order and from a number on, the versions that are named, or all if none is.
func (t *launchTemplate) selectVersions(c *call.Context, names []string, from int64) (found []*templateVersion) {
	if len(names) == 0 {
		return slices.Collect(t.versions(c, from))
	}
	for _, name := range call.UntilRefused(c, list.Distinct(names)) {
		if v, err := t.findVersion(c, name); err == nil && v.Number >= from {
			found = append(found, v)
		}
	}
	slices.SortFunc(found, func(a, b *templateVersion) int { return cmp.Compare(a.Number, b.Number) })
	return slices.Compact(found)
}

func (v *templateVersion) describe(c *call.Context, t *launchTemplate) api.LaunchTemplateVersion {
	return api.LaunchTemplateVersion{
		LaunchTemplateId: &t.ID, LaunchTemplateName: &t.Name, VersionNumber: &v.Number, VersionDescription: opt.NonZero(v.Description),
		CreateTime: &v.CreatedAt, CreatedBy: new(c.GlobalARN("iam", "root")), DefaultVersion: new(v.Number == t.Default),
		LaunchTemplateData: new(convert[api.ResponseLaunchTemplateData](v.Data)),
	}
}
