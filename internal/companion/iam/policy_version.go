package iam

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/iamapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const (
	maxVersions   = 5
	maxPolicySize = 6144
)

var (
	versionNotFound = Rules.AddFixed(rule.Rule{
		ID: "iam.policy-version.not-found", Code: api.ErrNoSuchEntity, Evidence: rule.Documented, Source: reference + "GetPolicyVersion.html",
		Message: "Policy %s version %s does not exist or is not attachable.",
	})
	versionIsDefault = Rules.AddFixed(rule.Rule{
		ID: "iam.policy-version.default", Code: api.ErrDeleteConflict, Evidence: rule.Documented,
		Source: reference + "DeletePolicyVersion.html", Message: "Cannot delete the default version of a policy.",
	})
	tooManyVersions = Rules.Add(rule.Rule{
		ID: "iam.policy-version.quota", Code: api.ErrLimitExceeded, Evidence: rule.Documented, Source: reference + "CreatePolicyVersion.html",
		Message: "A managed policy can have up to %d versions. Before you create a new version, you must delete an existing version.",
	})
	policyTooLarge = Rules.Add(rule.Rule{
		ID: "iam.policy-version.size", Code: api.ErrLimitExceeded, Evidence: rule.Observed,
		Source:  "https://github.com/ministryofjustice/cloud-platform-environments/pull/14473",
		Message: "Cannot exceed quota for PolicySize: %d",
	})
)

type version struct {
	ID        string    `json:"id"`
	Document  string    `json:"document"`
	CreatedAt time.Time `json:"created_at"`
}

func (p *policy) addVersion(c *call.Context, document string) version {
	checkPermissions(c, document)
	if sizeOf(document) > maxPolicySize {
		c.Refuse(policyTooLarge, maxPolicySize)
	}
	if len(p.Versions) >= maxVersions {
		c.Refuse(tooManyVersions, maxVersions)
	}
	number := func(id string) int {
		n, _ := strconv.Atoi(strings.TrimPrefix(id, "v"))
		return n
	}
	wanted := resource.IDForm{Before: "v", Pattern: "[1-9][0-9]{0,5}"}.Claim(c, func(id string) bool { return number(id) <= p.LastVersion })
	p.LastVersion = max(p.LastVersion+1, number(wanted))
	v := version{ID: "v" + strconv.Itoa(p.LastVersion), Document: document, CreatedAt: createDate(c)}
	p.Versions = append(p.Versions, v)
	return v
}

// version returns one by its ID, or else refuses the call.
func (p *policy) version(c *call.Context, id string) version {
	if i := slices.IndexFunc(p.Versions, func(v version) bool { return v.ID == id }); i >= 0 {
		return p.Versions[i]
	}
	c.Refuse(versionNotFound, p.ARN, id)
	return version{}
}

// describeVersion leaves the document out, as every reply but GetPolicyVersion's does.
func (p *policy) describeVersion(v version) api.PolicyVersion {
	return api.PolicyVersion{VersionId: &v.ID, CreateDate: &v.CreatedAt, IsDefaultVersion: new(v.ID == p.DefaultVersion)}
}

func (*Service) CreatePolicyVersion(c *call.Context, in *api.CreatePolicyVersionInput) (*api.CreatePolicyVersionOutput, error) {
	out := new(api.CreatePolicyVersionOutput)
	return out, policies.Update(c, in.PolicyArn, func(p *policy) {
		v := p.addVersion(c, in.PolicyDocument)
		if opt.Value(in.SetAsDefault) {
			p.DefaultVersion = v.ID
		}
		out.PolicyVersion = new(p.describeVersion(v))
	})
}

func (*Service) GetPolicyVersion(c *call.Context, in *api.GetPolicyVersionInput) (*api.GetPolicyVersionOutput, error) {
	p, err := findPolicy(c, in.PolicyArn)
	if err != nil {
		return nil, err
	}
	v := p.version(c, in.VersionId)
	d := p.describeVersion(v)
	d.Document = new(encoded(v.Document))
	return &api.GetPolicyVersionOutput{PolicyVersion: &d}, nil
}

func (*Service) ListPolicyVersions(c *call.Context, in *api.ListPolicyVersionsInput) (*api.ListPolicyVersionsOutput, error) {
	p, err := findPolicy(c, in.PolicyArn)
	if err != nil {
		return nil, err
	}
	newestFirst := func(v version) string {
		number, _ := strconv.Atoi(v.ID[1:])
		return strconv.Itoa(math.MaxInt32 - number)
	}
	versions, next := resource.Cut(resource.PageAt(c, in.Marker, in.MaxItems), p.Versions, newestFirst)
	return &api.ListPolicyVersionsOutput{Versions: list.Map(versions, p.describeVersion), Marker: next, IsTruncated: new(next != nil)}, nil
}

func (*Service) SetDefaultPolicyVersion(c *call.Context, in *api.SetDefaultPolicyVersionInput) (*api.SetDefaultPolicyVersionOutput, error) {
	err := policies.Update(c, in.PolicyArn, func(p *policy) { p.DefaultVersion = p.version(c, in.VersionId).ID })
	return &api.SetDefaultPolicyVersionOutput{}, err
}

func (*Service) DeletePolicyVersion(c *call.Context, in *api.DeletePolicyVersionInput) (*api.DeletePolicyVersionOutput, error) {
	return &api.DeletePolicyVersionOutput{}, policies.Update(c, in.PolicyArn, func(p *policy) {
		if p.version(c, in.VersionId).ID == p.DefaultVersion {
			c.Refuse(versionIsDefault)
		}
		p.Versions = slices.DeleteFunc(p.Versions, func(v version) bool { return v.ID == in.VersionId })
	})
}
