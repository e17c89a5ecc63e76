package iam

import (
	"maps"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/iamapi"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// maxInlineSize is for all of a role's inline policies together.
const maxInlineSize = 10240

var (
	inlineNotFound = Rules.AddFixed(rule.Rule{
		ID: "iam.role-policy.not-found", Code: api.ErrNoSuchEntity, Evidence: rule.Documented, Source: reference + "GetRolePolicy.html",
		Message: "The role policy with name %s cannot be found.",
	})
	inlineTooLarge = Rules.Add(rule.Rule{
		ID: "iam.role-policy.size", Code: api.ErrLimitExceeded, Evidence: rule.Quoted,
		Source: "https://github.com/aws-amplify/amplify-backend/issues/2615", Message: "Maximum policy size of %d bytes exceeded for role %s",
	})
)

func (*Service) PutRolePolicy(c *call.Context, in *api.PutRolePolicyInput) (*api.PutRolePolicyOutput, error) {
	resource.AgreeID(c, in.PolicyName)
	checkPermissions(c, in.PolicyDocument)
	return &api.PutRolePolicyOutput{}, roles.Update(c, in.RoleName, func(r *role) {
		if r.Inline == nil {
			r.Inline = map[string]string{}
		}
		r.Inline[in.PolicyName] = in.PolicyDocument
		size := 0
		for _, document := range r.Inline {
			size += sizeOf(document)
		}
		if size > maxInlineSize {
			c.Refuse(inlineTooLarge, maxInlineSize, r.Name)
		}
	})
}

func (r *role) inlinePolicy(c *call.Context, name string) string {
	document, ok := r.Inline[name]
	if !ok {
		c.Refuse(inlineNotFound, name)
	}
	return document
}

func (*Service) GetRolePolicy(c *call.Context, in *api.GetRolePolicyInput) (*api.GetRolePolicyOutput, error) {
	r, err := roles.Find(c, in.RoleName)
	if err != nil {
		return nil, err
	}
	document := r.inlinePolicy(c, in.PolicyName)
	return &api.GetRolePolicyOutput{RoleName: r.Name, PolicyName: in.PolicyName, PolicyDocument: encoded(document)}, nil
}

func (*Service) ListRolePolicies(c *call.Context, in *api.ListRolePoliciesInput) (*api.ListRolePoliciesOutput, error) {
	r, err := roles.Find(c, in.RoleName)
	if err != nil {
		return nil, err
	}
	page := resource.PageAt(c, in.Marker, in.MaxItems)
	names, next := resource.Cut(page, slices.Collect(maps.Keys(r.Inline)), func(name string) string { return name })
	return &api.ListRolePoliciesOutput{PolicyNames: names, Marker: next, IsTruncated: new(next != nil)}, nil
}

func (*Service) DeleteRolePolicy(c *call.Context, in *api.DeleteRolePolicyInput) (*api.DeleteRolePolicyOutput, error) {
	return &api.DeleteRolePolicyOutput{}, roles.Update(c, in.RoleName, func(r *role) {
		r.inlinePolicy(c, in.PolicyName)
		delete(r.Inline, in.PolicyName)
	})
}
