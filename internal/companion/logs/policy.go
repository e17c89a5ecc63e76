package logs

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	api "github.com/fakelb/fakelb/internal/api/logsapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const (
	maxAccountPolicies    = 10
	maxAccountPolicyChars = 5120
	maxGroupPolicyChars   = 51200
)

// accountPolicies have names. The policy of one log group has none, and is part of that group's record.
var accountPolicies = &resource.Kind[policy]{
	Table: store.Regional[policy](&Tables, "logs/policies").Called("resource policy"),
	ID:    func(p *policy) string { return p.Name }, NotFound: policyNotFound,
}

var (
	policyNotFound = Rules.AddFixed(rule.Rule{
		ID: "logs.policy.not-found", Code: api.ErrResourceNotFoundException, Evidence: rule.Observed,
		Message: "Policy with name [%s] does not exist.",
		Source:  "https://github.com/localstack/localstack/blob/8b9a79f05/tests/aws/services/logs/test_logs_resource_policies.snapshot.json",
	})
	policyUnnamed = Rules.AddFixed(rule.Rule{
		ID: "logs.policy.name", Code: api.ErrInvalidParameterException, Evidence: rule.Unverified,
		Message: "Either a policy name or a resource ARN must be specified.",
	})
	policyMalformed = Rules.Add(rule.Rule{
		ID: "logs.policy.document", Code: api.ErrInvalidParameterException, Evidence: rule.Documented,
		Message: "Error occurred while parsing accessPolicy. Please check if the accessPolicy has been constructed correctly using IAM " +
			"grammar.",
		Source: "https://docs.aws.amazon.com/AmazonCloudWatchLogs/latest/APIReference/API_PutResourcePolicy.html",
	})
	policyTooLong = Rules.Add(rule.Rule{
		ID: "logs.policy.too-long", Code: api.ErrInvalidParameterException, Evidence: rule.Documented,
		Message: "The policy document of an account can have at most %d characters.",
		Source:  "https://docs.aws.amazon.com/AmazonCloudWatchLogs/latest/APIReference/API_PutResourcePolicy.html",
	})
	tooManyPolicies = Rules.Add(rule.Rule{
		ID: "logs.policy.too-many", Code: api.ErrLimitExceededException, Evidence: rule.Observed,
		Message: "Resource limit exceeded.",
		Source:  "https://github.com/localstack/localstack/blob/8b9a79f05/tests/aws/services/logs/test_logs_resource_policies.snapshot.json",
	})
	staleRevision = Rules.Add(rule.Rule{
		ID: "logs.policy.revision", Code: api.ErrOperationAbortedException, Evidence: rule.Documented,
		Message: "The expected revision ID '%.100s' is not that of the log group's policy.",
		Source:  "https://docs.aws.amazon.com/AmazonCloudWatchLogs/latest/APIReference/API_PutResourcePolicy.html",
	})
)

type policy struct {
	Name      string    `json:"name,omitzero"`
	Document  string    `json:"document"`
	UpdatedAt time.Time `json:"updated_at"`
	Revision  int       `json:"revision,omitzero"`
}

func (*Service) PutResourcePolicy(c *call.Context, in *api.PutResourcePolicyInput) (*api.PutResourcePolicyOutput, error) {
	document := opt.Value(in.PolicyDocument)
	if !isJSONObject(document) {
		c.Refuse(policyMalformed)
	}
	if in.ResourceArn == nil {
		return putAccountPolicy(c, &policy{Name: policyName(c, in.PolicyName), Document: document, UpdatedAt: c.Now}), nil
	}
	g, err := groups.Edit(c, withoutStreams(*in.ResourceArn))
	if err != nil {
		return nil, err
	}
	g.checkRevision(c, opt.Value(in.ExpectedRevisionId))
	g.setPolicy(c, document)
	groups.Save(c, g)
	described := g.describePolicy(c)
	return &api.PutResourcePolicyOutput{ResourcePolicy: &described, RevisionId: described.RevisionId}, nil
}

func putAccountPolicy(c *call.Context, p *policy) *api.PutResourcePolicyOutput {
	resource.AgreeID(c, p.Name)
	if utf8.RuneCountInString(p.Document) > maxAccountPolicyChars {
		c.Refuse(policyTooLong, maxAccountPolicyChars)
	}
	if accountPolicies.Save(c, p); accountPolicies.Len(c.Tx) > maxAccountPolicies {
		c.Refuse(tooManyPolicies)
	}
	return &api.PutResourcePolicyOutput{ResourcePolicy: new(p.describe())}
}

func (*Service) DeleteResourcePolicy(c *call.Context, in *api.DeleteResourcePolicyInput) (*api.DeleteResourcePolicyOutput, error) {
	if in.ResourceArn == nil {
		return &api.DeleteResourcePolicyOutput{}, accountPolicies.Delete(c, policyName(c, in.PolicyName), nil)
	}
	return &api.DeleteResourcePolicyOutput{}, groups.Update(c, withoutStreams(*in.ResourceArn), func(g *group) {
		if g.Policy == nil {
			c.Refuse(policyNotFound, *in.ResourceArn)
		}
		g.checkRevision(c, opt.Value(in.ExpectedRevisionId))
		g.Policy = nil
	})
}

func (*Service) DescribeResourcePolicies(
	c *call.Context, in *api.DescribeResourcePoliciesInput,
) (*api.DescribeResourcePoliciesOutput, error) {
	page := resource.PageAt(c, in.NextToken, new(opt.Or(in.Limit, defaultPageSize)))
	out := &api.DescribeResourcePoliciesOutput{ResourcePolicies: []api.ResourcePolicy{}}
	switch {
	case in.ResourceArn != nil:
		if g, ok := groups.Lookup(c, withoutStreams(*in.ResourceArn)); ok && g.Policy != nil {
			out.ResourcePolicies = append(out.ResourcePolicies, g.describePolicy(c))
		}
	case in.PolicyScope == api.PolicyScopeResource:
		listed, next := groups.List(c, page, func(g *group) bool { return g.Policy != nil })
		out.ResourcePolicies, out.NextToken = list.Map(listed, func(g *group) api.ResourcePolicy { return g.describePolicy(c) }), next
	default:
		listed, next := accountPolicies.List(c, page, nil)
		out.ResourcePolicies, out.NextToken = list.Map(listed, (*policy).describe), next
	}
	return out, nil
}

func policyName(c *call.Context, sent *string) string {
	if opt.Value(sent) == "" {
		c.Refuse(policyUnnamed)
	}
	return opt.Value(sent)
}

func isJSONObject(document string) bool {
	return strings.HasPrefix(strings.TrimSpace(document), "{") && json.Valid([]byte(document))
}

// checkRevision expects no revision while the group has no policy.
func (g *group) checkRevision(c *call.Context, expected string) {
	if g.Policy != nil && expected != strconv.Itoa(g.Policy.Revision) || g.Policy == nil && expected != "" {
		c.Refuse(staleRevision, expected)
	}
}

func (g *group) setPolicy(c *call.Context, document string) {
	g.Policy = &policy{Document: document, UpdatedAt: c.Now, Revision: opt.Value(g.Policy).Revision + 1}
}

func (p *policy) describe() api.ResourcePolicy {
	return api.ResourcePolicy{
		PolicyName: opt.NonZero(p.Name), PolicyDocument: &p.Document, LastUpdatedTime: new(p.UpdatedAt.UnixMilli()),
		PolicyScope: api.PolicyScopeAccount,
	}
}

func (g *group) describePolicy(c *call.Context) api.ResourcePolicy {
	described := g.Policy.describe()
	described.PolicyScope, described.ResourceArn = api.PolicyScopeResource, new(arnOf(c, g.Name))
	described.RevisionId = new(strconv.Itoa(g.Policy.Revision))
	return described
}
