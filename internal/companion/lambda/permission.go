package lambda

import (
	"slices"

	api "github.com/fakelb/fakelb/internal/api/lambdaapi"
	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const maxPolicyBytes = 20480

var (
	permissionOnLatest = Rules.Add(rule.Rule{
		ID: "lambda.permission.latest", Code: api.ErrInvalidParameterValueException, Evidence: rule.Observed,
		Source: snapshots + "test_lambda_api.snapshot.json", Message: "We currently do not support adding policies for $LATEST.",
	})
	duplicateStatement = Rules.AddFixed(rule.Rule{
		ID: "lambda.permission.duplicate", Code: api.ErrResourceConflictException, Evidence: rule.Observed,
		Source:  snapshots + "test_lambda_api.snapshot.json",
		Message: "The statement id (%s) provided already exists. Please provide a new statement id, or remove the existing statement.",
	})
	statementNotFound = Rules.AddFixed(rule.Rule{
		ID: "lambda.permission.not-found", Code: api.ErrResourceNotFoundException, Evidence: rule.Observed,
		Source: snapshots + "test_lambda_api.snapshot.json", Message: "Statement %s is not found in resource policy.",
	})
	noPolicy = Rules.AddFixed(rule.Rule{
		ID: "lambda.policy.not-found", Code: api.ErrResourceNotFoundException, Evidence: rule.Observed,
		Source: snapshots + "test_lambda_api.snapshot.json", Message: "The resource you requested does not exist.",
	})
	policyTooLarge = Rules.Add(rule.Rule{
		ID: "lambda.policy.size", Code: api.ErrPolicyLengthExceededException, Evidence: rule.Documented,
		Source: reference + "AddPermission.html", Message: "The final policy size (%d) is bigger than the limit (%d).",
	})
)

type permission struct {
	ID     string `json:"id"`
	Action string `json:"action"`
	// Principal is "*", an ARN or a service.
	Principal string `json:"principal"`

	SourceARN        string                  `json:"source_arn,omitzero"`
	SourceAccount    string                  `json:"source_account,omitzero"`
	OrganizationID   string                  `json:"organization_id,omitzero"`
	EventSourceToken string                  `json:"event_source_token,omitzero"`
	URLAuthType      api.FunctionUrlAuthType `json:"url_auth_type,omitzero"`
	ViaURL           *bool                   `json:"via_url,omitzero"`
}

// targets is the table that has what a stands for.
func (a address) targets() *resource.Part[target] {
	if a.isAlias() {
		return resource.PartOf(aliases, func(a *alias) *target { return &a.target })
	}
	return resource.PartOf(versions, func(v *version) *target { return &v.target })
}

// lacksPolicy is true of $LATEST, whose record holds the permissions of the function itself.
func (a address) lacksPolicy(c *call.Context) bool {
	return a.qualifier == latest && c.Settings.Policy.Enforces(permissionOnLatest)
}

// changePermissions changes those of a function, version or alias.
func (a address) changePermissions(c *call.Context, expectedRevision *string, change func(*target)) error {
	if !functions.Has(c, a.functionARN) {
		return c.Refuse(notFound, a.arn())
	}
	return a.targets().Update(c, a.qualifiedARN(), func(t *target) {
		t.revise(c, expectedRevision)
		change(t)
	})
}

func (t *target) indexOf(statementID string) int {
	return slices.IndexFunc(t.Permissions, func(p permission) bool { return p.ID == statementID })
}

func (*Service) AddPermission(c *call.Context, in *api.AddPermissionInput) (*api.AddPermissionOutput, error) {
	a := addressOf(c, in.FunctionName, in.Qualifier)
	if a.qualifier == latest {
		c.Refuse(permissionOnLatest)
	}
	resource.AgreeID(c, in.StatementId)
	p := permission{
		ID: in.StatementId, Action: in.Action, Principal: in.Principal,
		SourceARN: opt.Value(in.SourceArn), SourceAccount: opt.Value(in.SourceAccount), OrganizationID: opt.Value(in.PrincipalOrgID),
		EventSourceToken: opt.Value(in.EventSourceToken), URLAuthType: in.FunctionUrlAuthType, ViaURL: in.InvokedViaFunctionUrl,
	}
	if accounts.IsID(p.Principal) {
		p.Principal = "arn:" + regions.Partition(c.Region) + ":iam::" + p.Principal + ":root"
	}
	return &api.AddPermissionOutput{Statement: new(p.statement(a.arn()).text())}, a.changePermissions(c, in.RevisionId, func(t *target) {
		if t.indexOf(p.ID) >= 0 {
			c.Refuse(duplicateStatement, p.ID)
		}
		t.Permissions = append(t.Permissions, p)
		if size := len(t.policy(a.arn())); size > maxPolicyBytes {
			c.Refuse(policyTooLarge, size, maxPolicyBytes)
		}
	})
}

func (*Service) GetPolicy(c *call.Context, in *api.GetPolicyInput) (*api.GetPolicyOutput, error) {
	a := addressOf(c, in.FunctionName, in.Qualifier)
	if !a.targets().Has(c, a.qualifiedARN()) {
		return nil, c.Refuse(noPolicy)
	}
	t, err := a.targets().Find(c, a.qualifiedARN())
	if err != nil || len(t.Permissions) == 0 || a.lacksPolicy(c) {
		return nil, c.Refuse(noPolicy)
	}
	return &api.GetPolicyOutput{Policy: new(t.policy(a.arn())), RevisionId: &t.RevisionID}, nil
}

func (*Service) RemovePermission(c *call.Context, in *api.RemovePermissionInput) (*api.RemovePermissionOutput, error) {
	a := addressOf(c, in.FunctionName, in.Qualifier)
	return &api.RemovePermissionOutput{}, a.changePermissions(c, in.RevisionId, func(t *target) {
		if i := t.indexOf(in.StatementId); i >= 0 && !a.lacksPolicy(c) {
			t.Permissions = slices.Delete(t.Permissions, i, i+1)
		} else {
			c.Refuse(statementNotFound, in.StatementId)
		}
	})
}
