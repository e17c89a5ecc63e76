package cognito

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/cognitoapi"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/wafv2"
)

var pools = &resource.Kind[pool]{
	Table: store.Regional[pool](&Tables, "cognito/pools").Called("user pool"),
	ID:    func(p *pool) string { return p.ID }, NotFound: poolNotFound,
	OnRemove: func(c *call.Context, p *pool) {
		all := clients.AllUnder(c, clientKey(p.ID, ""), nil)
		clients.Remove(c, all...)
		domains.Table.Delete(c.Tx, p.PrefixDomain)
		domains.Table.Delete(c.Tx, p.CustomDomain)
		neighbour.Retire(c, arnOf(c, p.ID))
		wafv2.EndAssociation(c, arnOf(c, p.ID))
	},
}

var (
	poolNotFound = Rules.AddFixed(rule.Rule{
		ID: "cognito.pool.not-found", Code: api.ErrResourceNotFoundException, Evidence: rule.Documented,
		Source: reference + "DescribeUserPool.html", Message: "User pool %s does not exist.",
	})
	poolProtected = Rules.Add(rule.Rule{
		ID: "cognito.pool.protected", Code: api.ErrInvalidParameterException, Evidence: rule.Documented,
		Source:  reference + "UpdateUserPool.html",
		Message: "The user pool cannot be deleted because deletion protection is activated. Deletion protection must be inactivated first.",
	})
	poolHasDomain = Rules.Add(rule.Rule{
		ID: "cognito.pool.has-domain", Code: api.ErrInvalidParameterException, Evidence: rule.Observed,
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/16479",
		Message: "User pool cannot be deleted. It has a domain configured that should be deleted first.",
	})
)

type pool struct {
	ID         string        `json:"id"`
	Name       string        `json:"name"`
	CreatedAt  time.Time     `json:"created_at"`
	ModifiedAt time.Time     `json:"modified_at"`
	Tags       resource.Tags `json:"tags,omitzero"`

	AliasAttributes    []api.AliasAttributeType       `json:"alias_attributes,omitzero"`
	UsernameAttributes []api.UsernameAttributeType    `json:"username_attributes,omitzero"`
	Username           *api.UsernameConfigurationType `json:"username_configuration,omitzero"`
	// Attributes are the custom ones, and the standard ones that were given.
	Attributes []api.SchemaAttributeType `json:"attributes,omitzero"`

	PrefixDomain string `json:"prefix_domain,omitzero"`
	CustomDomain string `json:"custom_domain,omitzero"`

	Tier     api.UserPoolTierType `json:"tier"`
	Settings settings             `json:"settings"`
	Factors  factors              `json:"factors,omitzero"`
}

func arnOf(c *call.Context, poolID string) string {
	return c.ARN("cognito-idp", "userpool/"+poolID)
}

// idIn returns the ID in the ARN of a pool in the call's account and region. Any other ARN stays as it is, and is no pool's ID.
func idIn(c *call.Context, arn string) string {
	return strings.TrimPrefix(arn, arnOf(c, ""))
}

func newPoolID(c *call.Context) string {
	form := resource.IDForm{Before: arnOf(c, ""), Pattern: regexp.QuoteMeta(c.Region) + "_[0-9A-Za-z]{1,40}"}
	wanted := form.Claim(c, func(arn string) bool { return pools.Has(c, idIn(c, arn)) })
	return cmp.Or(idIn(c, wanted), c.Region+"_"+id.Hex(9))
}

func (*Service) CreateUserPool(c *call.Context, in *api.CreateUserPoolInput) (*api.CreateUserPoolOutput, error) {
	p := &pool{
		ID: newPoolID(c), Name: in.PoolName, Tags: tagging.Merge(c, nil, in.UserPoolTags),
		CreatedAt: resource.AssignedTime(c, "CreationDate"), ModifiedAt: resource.AssignedTime(c, "LastModifiedDate"),
		AliasAttributes: in.AliasAttributes, UsernameAttributes: in.UsernameAttributes, Username: in.UsernameConfiguration,
		Tier: cmp.Or(in.UserPoolTier, api.UserPoolTierTypeEssentials), Settings: newSettings(c, settingsIn(in)),
	}
	p.addAttributes(c, in.Schema, standardAttributes())
	pools.Save(c, p)
	return &api.CreateUserPoolOutput{UserPool: p.describe(c)}, nil
}

// UpdateUserPool gives each setting that is left out its default, as AWS does.
func (*Service) UpdateUserPool(c *call.Context, in *api.UpdateUserPoolInput) (*api.UpdateUserPoolOutput, error) {
	return &api.UpdateUserPoolOutput{}, pools.Update(c, in.UserPoolId, func(p *pool) {
		p.Name, p.Tier, p.Settings, p.ModifiedAt = opt.Or(in.PoolName, p.Name), cmp.Or(in.UserPoolTier, p.Tier), newSettings(c, in), c.Now
		if in.UserPoolTags != nil {
			p.Tags = tagging.Merge(c, nil, in.UserPoolTags)
		}
	})
}

func (*Service) DescribeUserPool(c *call.Context, in *api.DescribeUserPoolInput) (*api.DescribeUserPoolOutput, error) {
	p, err := pools.Find(c, in.UserPoolId)
	if err != nil {
		return nil, err
	}
	return &api.DescribeUserPoolOutput{UserPool: p.describe(c)}, nil
}

func (*Service) ListUserPools(c *call.Context, in *api.ListUserPoolsInput) (*api.ListUserPoolsOutput, error) {
	listed, next := pools.List(c, resource.PageAt(c, in.NextToken, &in.MaxResults), nil)
	return &api.ListUserPoolsOutput{NextToken: next, UserPools: list.Map(listed, func(p *pool) api.UserPoolDescriptionType {
		return api.UserPoolDescriptionType{
			Id: &p.ID, Name: &p.Name, LambdaConfig: &p.Settings.Triggers, CreationDate: &p.CreatedAt, LastModifiedDate: &p.ModifiedAt,
		}
	})}, nil
}

func (*Service) DeleteUserPool(c *call.Context, in *api.DeleteUserPoolInput) (*api.DeleteUserPoolOutput, error) {
	return &api.DeleteUserPoolOutput{}, pools.Delete(c, in.UserPoolId, func(p *pool) {
		if p.Settings.Protection == api.DeletionProtectionTypeActive {
			c.Refuse(poolProtected)
		}
		if p.PrefixDomain != "" || p.CustomDomain != "" {
			c.Refuse(poolHasDomain)
		}
	})
}

func (p *pool) describe(c *call.Context) *api.UserPoolType {
	s := &p.Settings
	return &api.UserPoolType{
		Id: &p.ID, Arn: new(arnOf(c, p.ID)), Name: &p.Name, CreationDate: &p.CreatedAt, LastModifiedDate: &p.ModifiedAt,
		UserPoolTags: resource.Tags{}.With(p.Tags), UserPoolTier: p.Tier, EstimatedNumberOfUsers: new(int32(0)),
		AliasAttributes: p.AliasAttributes, UsernameAttributes: p.UsernameAttributes, UsernameConfiguration: p.Username,
		SchemaAttributes: p.schema(), Domain: opt.NonZero(p.PrefixDomain), CustomDomain: opt.NonZero(p.CustomDomain),

		AccountRecoverySetting: &s.Recovery, AdminCreateUserConfig: &s.AdminCreateUser, AutoVerifiedAttributes: s.AutoVerified,
		DeletionProtection: s.Protection, DeviceConfiguration: s.Devices, EmailConfiguration: &s.Email, IssuerConfiguration: s.Issuer,
		KeyConfiguration: s.Key, LambdaConfig: &s.Triggers, MfaConfiguration: s.MFA, Policies: &s.Policies,
		SmsAuthenticationMessage: s.SMSAuthenticationMessage, SmsConfiguration: s.SMS, UserPoolAddOns: s.AddOns,
		UserAttributeUpdateSettings: &api.UserAttributeUpdateSettingsType{
			AttributesRequireVerificationBeforeUpdate: opt.List(s.VerifiedBeforeUpdate),
		},
		VerificationMessageTemplate: &s.Verification, SmsVerificationMessage: s.Verification.SmsMessage,
		EmailVerificationMessage: s.Verification.EmailMessage, EmailVerificationSubject: s.Verification.EmailSubject,
	}
}
