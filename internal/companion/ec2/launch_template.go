package ec2

import (
	"slices"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var launchTemplates = newTable[launchTemplate]("launch template",
	naming{
		resourceType: "launch-template", noun: "launch template", prefix: "lt-", notFoundCode: "InvalidLaunchTemplateId.NotFound",
		notFoundMessage: "The specified launch template, with template ID %s, does not exist.",
		quotedIn:        verifiedTests + "test_launch_templates.py",
	},
	filters{"launch-template-name": "LaunchTemplateName", "create-time": "CreateTime"})

var (
	noSuchTemplateName = Rules.AddFixed(rule.Rule{
		ID: "ec2.launch-template.name-not-found", Code: "InvalidLaunchTemplateName.NotFoundException", Evidence: rule.Observed,
		Message: "The specified launch template, with template name %s, does not exist.",
		Source:  verifiedTests + "test_launch_templates.py",
	})
	noSuchTemplateNames = Rules.AddFixed(rule.Rule{
		ID: "ec2.launch-template.names-not-found", Code: "InvalidLaunchTemplateName.NotFoundException", Evidence: rule.Observed,
		Message: "At least one of the launch templates specified in the request does not exist.",
		Source:  verifiedTests + "test_launch_templates.py",
	})
	duplicateTemplate = Rules.Add(rule.Rule{
		ID: "ec2.launch-template.duplicate", Code: "InvalidLaunchTemplateName.AlreadyExistsException", Evidence: rule.Observed,
		Message: "Launch template name already in use.",
		Source:  verifiedTests + "test_launch_templates.py",
	})
	malformedTemplateName = Rules.Add(rule.Rule{
		ID: "ec2.launch-template.name", Code: "InvalidLaunchTemplateName.MalformedException", Evidence: rule.Documented,
		Message: "A launch template name must be between 3 and 128 characters, and may contain letters, numbers, and the following " +
			"characters: - ( ) . / _.",
		Source: errorCodes,
	})
	templateIDAndName = Rules.Add(rule.Rule{
		ID: "ec2.launch-template.id-and-name", Code: "InvalidParameterCombination", Evidence: rule.Observed,
		Message: "Either provide launch template ID or launch template name to %s the template.",
		Source:  verifiedTests + "test_launch_templates.py",
	})
)

type launchTemplate struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"created_at"`
	Default   int64     `json:"default"`
	// Latest is the highest version that exists, and Issued the highest that ever did, since no number is used twice.
	Latest      int64  `json:"latest"`
	Issued      int64  `json:"issued"`
	ClientToken string `json:"client_token,omitzero"`
}

func (t *launchTemplate) id() string { return t.ID }

func (t *launchTemplate) keys() keys {
	return keys{"launch-template-name": {t.Name}, "client-token": {t.ClientToken}}
}

func isTemplateName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-()./_"
	return len(name) >= 3 && len(name) <= 128 && strings.Trim(strings.ToLower(name), allowed) == ""
}

func checkIDOrName(c *call.Context, id, name *string, purpose string) {
	if opt.Value(id) != "" && opt.Value(name) != "" {
		c.Refuse(templateIDAndName, purpose)
	}
}

// findTemplate returns the template that a request gives by ID, or else by name.
func findTemplate(c *call.Context, id, name *string) (*launchTemplate, error) {
	checkIDOrName(c, id, name, "use")
	switch {
	case opt.Value(id) != "":
		return launchTemplates.Find(c, *id)
	case opt.Value(name) == "":
		return nil, c.Refuse(missingParameter, "launchTemplateName or launchTemplateId")
	}
	if t, ok := launchTemplates.first(c, "launch-template-name", *name); ok {
		return t, nil
	}
	return nil, c.Refuse(noSuchTemplateName, *name)
}

func (*Service) CreateLaunchTemplate(c *call.Context, in *api.CreateLaunchTemplateInput) (*api.CreateLaunchTemplateOutput, error) {
	t, ok := launchTemplates.repeated(c, in.ClientToken)
	if !ok {
		if !isTemplateName(in.LaunchTemplateName) {
			c.Refuse(malformedTemplateName)
		}
		if _, taken := launchTemplates.first(c, "launch-template-name", in.LaunchTemplateName); taken {
			c.Refuse(duplicateTemplate)
		}
		t = &launchTemplate{
			ID: launchTemplates.claimID(c), Name: in.LaunchTemplateName, ClientToken: opt.Value(in.ClientToken),
		}
		first := &templateVersion{Description: opt.Value(in.VersionDescription), Data: in.LaunchTemplateData}
		t.addVersion(c, first)
		t.Default, t.CreatedAt = first.Number, first.CreatedAt
		launchTemplates.create(c, t, in.TagSpecifications)
	}
	return &api.CreateLaunchTemplateOutput{LaunchTemplate: new(t.describe(c))}, nil
}

func (*Service) ModifyLaunchTemplate(c *call.Context, in *api.ModifyLaunchTemplateInput) (*api.ModifyLaunchTemplateOutput, error) {
	checkIDOrName(c, in.LaunchTemplateId, in.LaunchTemplateName, "modify")
	t, err := findTemplate(c, in.LaunchTemplateId, in.LaunchTemplateName)
	if err != nil {
		return nil, err
	}
	v, err := t.findVersion(c, opt.Value(in.DefaultVersion))
	if err != nil {
		return nil, err
	}
	out := &api.ModifyLaunchTemplateOutput{}
	launchTemplates.Change(c, t, func(t *launchTemplate) {
		t.Default = v.Number
		out.LaunchTemplate = new(t.describe(c))
	})
	return out, nil
}

func (*Service) DeleteLaunchTemplate(c *call.Context, in *api.DeleteLaunchTemplateInput) (*api.DeleteLaunchTemplateOutput, error) {
	t, err := findTemplate(c, in.LaunchTemplateId, in.LaunchTemplateName)
	if err != nil {
		return nil, err
	}
	out := &api.DeleteLaunchTemplateOutput{LaunchTemplate: new(t.describe(c))}
	for _, v := range slices.Collect(t.versions(c, 0)) {
		templateVersions.Delete(c.Tx, v.key())
	}
	launchTemplates.Remove(c, t)
	return out, nil
}

func (*Service) DescribeLaunchTemplates(c *call.Context, in *api.DescribeLaunchTemplatesInput) (*api.DescribeLaunchTemplatesOutput, error) {
	q := query{slices.Clone(in.LaunchTemplateIds), in.Filters, in.MaxResults, in.NextToken}
	for _, name := range in.LaunchTemplateNames {
		t, ok := launchTemplates.first(c, "launch-template-name", name)
		if !ok {
			return nil, c.Refuse(noSuchTemplateNames)
		}
		q.ids = append(q.ids, t.ID)
	}
	page, next := describe(c, launchTemplates, q, (*launchTemplate).describe)
	return &api.DescribeLaunchTemplatesOutput{LaunchTemplates: page, NextToken: next}, nil
}

func (t *launchTemplate) describe(c *call.Context) api.LaunchTemplate {
	return api.LaunchTemplate{
		LaunchTemplateId: &t.ID, LaunchTemplateName: &t.Name, CreateTime: &t.CreatedAt, CreatedBy: new(c.GlobalARN("iam", "root")),
		DefaultVersionNumber: &t.Default, LatestVersionNumber: &t.Latest, Tags: describeTags(c, t.ID),
	}
}
