package iam

import (
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/iamapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const defaultSessionSeconds = 3600

var roles = &resource.Kind[role]{
	Table: store.Global[role](&Tables, "iam/roles").Called("role"), ID: func(r *role) string { return r.Name }, Key: nameKey,
	NotFound: Rules.AddFixed(rule.Rule{
		ID: "iam.role.not-found", Code: api.ErrNoSuchEntity, Evidence: rule.Observed,
		Source:  "https://github.com/cloud-custodian/cloud-custodian/blob/df800e9/tests/data/placebo/test_aws_lambda_check_permission_deleted_role/iam.GetRole_1.json",
		Message: "The role with name %s cannot be found.",
	}),
	Duplicate: Rules.AddFixed(rule.Rule{
		ID: "iam.role.duplicate", Code: api.ErrEntityAlreadyExists, Evidence: rule.Observed,
		Source: "https://github.com/terraform-aws-modules/terraform-aws-ecs/issues/363", Message: "Role with name %s already exists.",
	}),
	OnRemove: func(c *call.Context, r *role) { neighbour.Retire(c, r.ARN) },
}

var (
	roleInProfile = Rules.Add(rule.Rule{
		ID: "iam.role.in-instance-profile", Code: api.ErrDeleteConflict, Evidence: rule.Observed,
		Source:  "https://github.com/cloud-custodian/cloud-custodian/issues/6340",
		Message: "Cannot delete entity, must remove roles from instance profile first.",
	})
	roleHasAttached = Rules.Add(rule.Rule{
		ID: "iam.role.has-attached-policies", Code: api.ErrDeleteConflict, Evidence: rule.Observed,
		Source:  "https://github.com/cloud-custodian/cloud-custodian/issues/4078",
		Message: "Cannot delete entity, must detach all policies first.",
	})
	roleHasInline = Rules.Add(rule.Rule{
		ID: "iam.role.has-inline-policies", Code: api.ErrDeleteConflict, Evidence: rule.Observed,
		Source: "https://github.com/cloud-custodian/cloud-custodian/issues/6109", Message: "Cannot delete entity, must delete policies first.",
	})
)

type role struct {
	ARN               string    `json:"arn"`
	Name              string    `json:"name"`
	Path              string    `json:"path"`
	Description       string    `json:"description,omitzero"`
	TrustPolicy       string    `json:"trust_policy"`
	MaxSessionSeconds int32     `json:"max_session_seconds"`
	MaxSigninSeconds  int32     `json:"max_signin_seconds,omitzero"`
	CreatedAt         time.Time `json:"created_at"`
	// Inline holds documents by name. Attached and Boundary are the ARNs of managed policies.
	Inline   map[string]string `json:"inline_policies,omitzero"`
	Attached []string          `json:"attached_policies,omitzero"`
	Boundary string            `json:"permissions_boundary,omitzero"`
	Tags     resource.Tags     `json:"tags,omitzero"`
}

// summary is a role as lists have it.
func (r *role) summary(c *call.Context) api.Role {
	return api.Role{
		Arn: r.ARN, RoleId: neighbour.RoleID(c.Account, r.Name), RoleName: r.Name, Path: r.Path, CreateDate: r.CreatedAt,
		Description: opt.NonZero(r.Description), AssumeRolePolicyDocument: new(encoded(r.TrustPolicy)),
		MaxSessionDuration: &r.MaxSessionSeconds, MaxSigninSessionDuration: opt.NonZero(r.MaxSigninSeconds),
	}
}

func (r *role) describe(c *call.Context) api.Role {
	d := r.summary(c)
	d.Tags, d.RoleLastUsed = tagsIfAny(r.Tags), &api.RoleLastUsed{}
	if r.Boundary != "" {
		// AWS's replies have "Policy", which is not the model's value.
		d.PermissionsBoundary = &api.AttachedPermissionsBoundary{PermissionsBoundaryArn: &r.Boundary, PermissionsBoundaryType: "Policy"}
	}
	return d
}

func (*Service) CreateRole(c *call.Context, in *api.CreateRoleInput) (*api.CreateRoleOutput, error) {
	checkTrust(c, in.AssumeRolePolicyDocument)
	r := &role{
		Name: in.RoleName, Path: opt.Or(in.Path, "/"), Description: opt.Value(in.Description), TrustPolicy: in.AssumeRolePolicyDocument,
		MaxSessionSeconds: opt.Or(in.MaxSessionDuration, defaultSessionSeconds), MaxSigninSeconds: opt.Value(in.MaxSigninSessionDuration),
		CreatedAt: createDate(c), Tags: tagging.Add(c, nil, in.Tags),
	}
	r.ARN = c.GlobalARN("iam", "role"+r.Path+r.Name)
	resource.AgreeID(c, r.Name, r.ARN)
	if in.PermissionsBoundary != nil {
		r.Boundary = attachable(c, *in.PermissionsBoundary)
	}
	return &api.CreateRoleOutput{Role: r.describe(c)}, roles.Create(c, r)
}

// createDate is to the second, as IAM's dates are.
func createDate(c *call.Context) time.Time {
	return resource.AssignedTime(c, "CreateDate").Truncate(time.Second)
}

func (*Service) GetRole(c *call.Context, in *api.GetRoleInput) (*api.GetRoleOutput, error) {
	r, err := roles.Find(c, in.RoleName)
	if err != nil {
		return nil, err
	}
	return &api.GetRoleOutput{Role: r.describe(c)}, nil
}

func (*Service) ListRoles(c *call.Context, in *api.ListRolesInput) (*api.ListRolesOutput, error) {
	found, next := roles.List(c, resource.PageAt(c, in.Marker, in.MaxItems), func(r *role) bool { return isUnder(r.Path, in.PathPrefix) })
	return &api.ListRolesOutput{
		Roles: list.Map(found, func(r *role) api.Role { return r.summary(c) }), Marker: next, IsTruncated: new(next != nil),
	}, nil
}

func isUnder(path string, prefix *string) bool {
	return strings.HasPrefix(path, opt.Value(prefix))
}

func (*Service) UpdateRole(c *call.Context, in *api.UpdateRoleInput) (*api.UpdateRoleOutput, error) {
	return &api.UpdateRoleOutput{}, roles.Update(c, in.RoleName, func(r *role) {
		r.Description, r.MaxSessionSeconds = opt.Or(in.Description, r.Description), opt.Or(in.MaxSessionDuration, r.MaxSessionSeconds)
		if r.MaxSigninSeconds = opt.Or(in.MaxSigninSessionDuration, r.MaxSigninSeconds); opt.Value(in.ResetMaxSigninSessionDuration) {
			r.MaxSigninSeconds = 0
		}
	})
}

func (*Service) UpdateRoleDescription(c *call.Context, in *api.UpdateRoleDescriptionInput) (*api.UpdateRoleDescriptionOutput, error) {
	out := new(api.UpdateRoleDescriptionOutput)
	return out, roles.Update(c, in.RoleName, func(r *role) {
		r.Description = in.Description
		out.Role = new(r.describe(c))
	})
}

func (*Service) UpdateAssumeRolePolicy(c *call.Context, in *api.UpdateAssumeRolePolicyInput) (*api.UpdateAssumeRolePolicyOutput, error) {
	checkTrust(c, in.PolicyDocument)
	return &api.UpdateAssumeRolePolicyOutput{}, roles.Update(c, in.RoleName, func(r *role) { r.TrustPolicy = in.PolicyDocument })
}

func (*Service) DeleteRole(c *call.Context, in *api.DeleteRoleInput) (*api.DeleteRoleOutput, error) {
	return &api.DeleteRoleOutput{}, roles.Delete(c, in.RoleName, func(r *role) {
		if profilesByRole.Count(c.Tx, r.Name) > 0 {
			c.Refuse(roleInProfile)
		}
		if len(r.Attached) > 0 {
			c.Refuse(roleHasAttached)
		}
		if len(r.Inline) > 0 {
			c.Refuse(roleHasInline)
		}
	})
}
