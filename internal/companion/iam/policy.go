package iam

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	api "github.com/fakelb/fakelb/internal/api/iamapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// policies holds an account's own managed policies. Clients know them by ARN, but it is the name that must be unique.
var policies = &resource.Kind[policy]{
	Table: store.Global[policy](&Tables, "iam/policies").Called("policy"), ID: func(p *policy) string { return p.ARN },
	Key: func(c *call.Context, policyARN string) string { return nameKey(c, path.Base(policyARN)) }, Exact: true,
	NotFound: Rules.AddFixed(rule.Rule{
		ID: "iam.policy.not-found", Code: api.ErrNoSuchEntity, Evidence: rule.Observed, Source: snapshots + "test_iam.snapshot.json",
		Message: "Policy %s was not found.",
	}),
}

var (
	duplicatePolicy = Rules.AddFixed(rule.Rule{
		ID: "iam.policy.duplicate", Code: api.ErrEntityAlreadyExists, Evidence: rule.Observed,
		Source:  "https://github.com/konstructio/kubefirst/issues/855",
		Message: "A policy called %s already exists. Duplicate names are not allowed.",
	})
	policyInUse = Rules.Add(rule.Rule{
		ID: "iam.policy.attached", Code: api.ErrDeleteConflict, Evidence: rule.Documented,
		Source: "https://github.com/gruntwork-io/cloud-nuke/issues/972", Message: "Cannot delete a policy attached to entities.",
	})
	policyHasVersions = Rules.Add(rule.Rule{
		ID: "iam.policy.has-versions", Code: api.ErrDeleteConflict, Evidence: rule.Documented, Source: reference + "DeletePolicy.html",
		Message: "This policy has more than one version. Before you delete a policy, you must delete the policy's versions. " +
			"The default version is deleted with the policy.",
	})
)

type policy struct {
	ID          string    `json:"id"`
	ARN         string    `json:"arn"`
	Description string    `json:"description,omitzero"`
	CreatedAt   time.Time `json:"created_at"`
	// Versions has the oldest first. LastVersion counts all that it has ever had.
	Versions       []version     `json:"versions"`
	LastVersion    int           `json:"last_version"`
	DefaultVersion string        `json:"default_version"`
	Tags           resource.Tags `json:"tags,omitzero"`
}

// pathOfPolicy returns the path in a policy's ARN, or nothing if it is no such ARN.
func pathOfPolicy(policyARN string) string {
	parsed, _ := arn.Parse(policyARN)
	rest, ok := strings.CutPrefix(parsed.Resource, "policy/")
	if folders, name := path.Split(rest); ok && name != "" && parsed.Service == "iam" {
		return "/" + folders
	}
	return ""
}

// findPolicy finds AWS's policies too, which can be read and attached but not changed.
func findPolicy(c *call.Context, policyARN string) (*policy, error) {
	if isAWSPolicy(c, policyARN) {
		c.Trust(policyARN)
		return standInFor(policyARN), nil
	}
	return policies.Find(c, policyARN)
}

// summary is a policy as lists have it.
func (p *policy) summary(c *call.Context) api.Policy {
	return api.Policy{
		Arn: &p.ARN, PolicyId: &p.ID, PolicyName: new(path.Base(p.ARN)), Path: new(pathOfPolicy(p.ARN)), IsAttachable: new(true),
		DefaultVersionId: &p.DefaultVersion, CreateDate: &p.CreatedAt, UpdateDate: &p.Versions[len(p.Versions)-1].CreatedAt,
		AttachmentCount:               new(int32(rolesByPolicy.Count(c.Tx, p.ARN))),
		PermissionsBoundaryUsageCount: new(int32(rolesByBoundary.Count(c.Tx, p.ARN))),
	}
}

func (p *policy) describe(c *call.Context) *api.Policy {
	d := p.summary(c)
	d.Description, d.Tags = opt.NonZero(p.Description), tagging.List(p.Tags)
	return &d
}

// isUsed reports whether a role has the policy in the given way, or in either if that is empty.
func (p *policy) isUsed(c *call.Context, as api.PolicyUsageType) bool {
	return as != api.PolicyUsageTypePermissionsBoundary && rolesByPolicy.Count(c.Tx, p.ARN) > 0 ||
		as != api.PolicyUsageTypePermissionsPolicy && rolesByBoundary.Count(c.Tx, p.ARN) > 0
}

func (*Service) CreatePolicy(c *call.Context, in *api.CreatePolicyInput) (*api.CreatePolicyOutput, error) {
	p := &policy{
		ARN:         c.GlobalARN("iam", "policy"+opt.Or(in.Path, "/")+in.PolicyName),
		Description: opt.Value(in.Description), CreatedAt: createDate(c), Tags: tagging.Add(c, nil, in.Tags),
	}
	p.ID = newUniqueID(c, "ANPA", in.PolicyName, p.ARN)
	p.DefaultVersion = p.addVersion(c, in.PolicyDocument).ID
	if _, taken := policies.Get(c.Tx, nameKey(c, in.PolicyName)); taken {
		return nil, c.Refuse(duplicatePolicy, in.PolicyName)
	}
	policies.Save(c, p)
	return &api.CreatePolicyOutput{Policy: p.describe(c)}, nil
}

func (*Service) GetPolicy(c *call.Context, in *api.GetPolicyInput) (*api.GetPolicyOutput, error) {
	p, err := findPolicy(c, in.PolicyArn)
	if err != nil {
		return nil, err
	}
	return &api.GetPolicyOutput{Policy: p.describe(c)}, nil
}

func (*Service) ListPolicies(c *call.Context, in *api.ListPoliciesInput) (*api.ListPoliciesOutput, error) {
	var found []*policy
	if in.Scope != api.PolicyScopeTypeAws {
		found = slices.Collect(policies.All(c.Tx))
	}
	if in.Scope != api.PolicyScopeTypeLocal {
		found = append(found, listedAWSPolicies(c)...)
	}
	onlyUsed := opt.Value(in.OnlyAttached) || in.PolicyUsageFilter == api.PolicyUsageTypePermissionsBoundary
	found = slices.DeleteFunc(found, func(p *policy) bool {
		return !isUnder(pathOfPolicy(p.ARN), in.PathPrefix) || onlyUsed && !p.isUsed(c, in.PolicyUsageFilter)
	})
	found, next := resource.Cut(resource.PageAt(c, in.Marker, in.MaxItems), found, func(p *policy) string { return p.ID })
	return &api.ListPoliciesOutput{
		Policies: list.Map(found, func(p *policy) api.Policy { return p.summary(c) }), Marker: next, IsTruncated: new(next != nil),
	}, nil
}

func (*Service) DeletePolicy(c *call.Context, in *api.DeletePolicyInput) (*api.DeletePolicyOutput, error) {
	return &api.DeletePolicyOutput{}, policies.Delete(c, in.PolicyArn, func(p *policy) {
		if p.isUsed(c, "") {
			c.Refuse(policyInUse)
		}
		if len(p.Versions) > 1 {
			c.Refuse(policyHasVersions)
		}
	})
}
