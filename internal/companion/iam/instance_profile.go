package iam

import (
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/iamapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

var (
	profiles = &resource.Kind[profile]{
		Table: store.Global[profile](&Tables, "iam/instance-profiles").Called("instance profile"),
		ID:    func(p *profile) string { return p.Name }, Key: nameKey,
		NotFound: Rules.AddFixed(rule.Rule{
			ID: "iam.instance-profile.not-found", Code: api.ErrNoSuchEntity, Evidence: rule.Observed,
			Source:  "https://github.com/cloud-custodian/cloud-custodian/blob/df800e9/tests/data/placebo/test_force_delete_role/iam.DeleteInstanceProfile_2.json",
			Message: "Instance Profile %s cannot be found.",
		}),
		Duplicate: Rules.AddFixed(rule.Rule{
			ID: "iam.instance-profile.duplicate", Code: api.ErrEntityAlreadyExists, Evidence: rule.Observed,
			Source: "https://github.com/hashicorp/terraform/issues/4131", Message: "Instance Profile %s already exists.",
		}),
	}

	profilesByRole = store.NewIndex(profiles.Table, func(p *profile) []string { return []string{p.Role} })
)

var (
	profileHasRole = Rules.Add(rule.Rule{
		ID: "iam.instance-profile.has-role", Code: api.ErrDeleteConflict, Evidence: rule.Observed,
		Source:  "https://github.com/cloud-custodian/cloud-custodian/issues/6044",
		Message: "Cannot delete entity, must remove roles from instance profile first.",
	})
	secondRole = Rules.AddFixed(rule.Rule{
		ID: "iam.instance-profile.one-role", Code: api.ErrLimitExceeded, Evidence: rule.Documented,
		Source: reference + "AddRoleToInstanceProfile.html", Message: "Cannot exceed quota for InstanceSessionsPerInstanceProfile: 1",
	})
	roleNotInProfile = Rules.AddFixed(rule.Rule{
		ID: "iam.instance-profile.role-not-found", Code: api.ErrNoSuchEntity, Evidence: rule.Unverified,
		Message: "Role %s in Instance Profile %s cannot be found.",
	})
)

type profile struct {
	ID        string    `json:"id"`
	ARN       string    `json:"arn"`
	Name      string    `json:"name"`
	Path      string    `json:"path"`
	CreatedAt time.Time `json:"created_at"`
	// Role is a name, as the role itself spells it.
	Role string        `json:"role,omitzero"`
	Tags resource.Tags `json:"tags,omitzero"`
}

// summary is a profile as lists have it.
func (p *profile) summary(c *call.Context) api.InstanceProfile {
	d := api.InstanceProfile{
		InstanceProfileId: p.ID, Arn: p.ARN, InstanceProfileName: p.Name, Path: p.Path, CreateDate: p.CreatedAt, Roles: []api.Role{},
	}
	if r, ok := roles.Lookup(c, p.Role); ok {
		d.Roles = append(d.Roles, r.summary(c))
	}
	return d
}

func (p *profile) describe(c *call.Context) api.InstanceProfile {
	d := p.summary(c)
	d.Tags = tagging.List(p.Tags)
	return d
}

func (*Service) CreateInstanceProfile(c *call.Context, in *api.CreateInstanceProfileInput) (*api.CreateInstanceProfileOutput, error) {
	p := &profile{
		Name: in.InstanceProfileName, Path: opt.Or(in.Path, "/"), CreatedAt: createDate(c),
		Tags: tagging.Add(c, nil, in.Tags),
	}
	p.ARN = c.GlobalARN("iam", "instance-profile"+p.Path+p.Name)
	p.ID = newUniqueID(c, "AIPA", p.Name, p.ARN)
	return &api.CreateInstanceProfileOutput{InstanceProfile: p.describe(c)}, profiles.Create(c, p)
}

func (*Service) GetInstanceProfile(c *call.Context, in *api.GetInstanceProfileInput) (*api.GetInstanceProfileOutput, error) {
	p, err := profiles.Find(c, in.InstanceProfileName)
	if err != nil {
		return nil, err
	}
	return &api.GetInstanceProfileOutput{InstanceProfile: p.describe(c)}, nil
}

func (*Service) ListInstanceProfiles(c *call.Context, in *api.ListInstanceProfilesInput) (*api.ListInstanceProfilesOutput, error) {
	page := resource.PageAt(c, in.Marker, in.MaxItems)
	found, next := profiles.List(c, page, func(p *profile) bool { return isUnder(p.Path, in.PathPrefix) })
	return &api.ListInstanceProfilesOutput{InstanceProfiles: summaries(c, found), Marker: next, IsTruncated: new(next != nil)}, nil
}

func (*Service) ListInstanceProfilesForRole(
	c *call.Context, in *api.ListInstanceProfilesForRoleInput,
) (*api.ListInstanceProfilesForRoleOutput, error) {
	r, err := roles.Find(c, in.RoleName)
	if err != nil {
		return nil, err
	}
	found, next := resource.Cut(resource.PageAt(c, in.Marker, in.MaxItems), profilesByRole.Find(c.Tx, r.Name), profiles.ID)
	return &api.ListInstanceProfilesForRoleOutput{InstanceProfiles: summaries(c, found), Marker: next, IsTruncated: new(next != nil)}, nil
}

func summaries(c *call.Context, found []*profile) []api.InstanceProfile {
	return list.Map(found, func(p *profile) api.InstanceProfile { return p.summary(c) })
}

func (*Service) AddRoleToInstanceProfile(
	c *call.Context, in *api.AddRoleToInstanceProfileInput,
) (*api.AddRoleToInstanceProfileOutput, error) {
	r, err := roles.Find(c, in.RoleName)
	if err != nil {
		return nil, err
	}
	return &api.AddRoleToInstanceProfileOutput{}, profiles.Update(c, in.InstanceProfileName, func(p *profile) {
		if p.Role != "" {
			c.Refuse(secondRole)
		}
		p.Role = r.Name
	})
}

func (*Service) RemoveRoleFromInstanceProfile(
	c *call.Context, in *api.RemoveRoleFromInstanceProfileInput,
) (*api.RemoveRoleFromInstanceProfileOutput, error) {
	return &api.RemoveRoleFromInstanceProfileOutput{}, profiles.Update(c, in.InstanceProfileName, func(p *profile) {
		if !strings.EqualFold(p.Role, in.RoleName) {
			c.Refuse(roleNotInProfile, in.RoleName, p.Name)
		}
		p.Role = ""
	})
}

func (*Service) DeleteInstanceProfile(c *call.Context, in *api.DeleteInstanceProfileInput) (*api.DeleteInstanceProfileOutput, error) {
	return &api.DeleteInstanceProfileOutput{}, profiles.Delete(c, in.InstanceProfileName, func(p *profile) {
		if p.Role != "" {
			c.Refuse(profileHasRole)
		}
	})
}
