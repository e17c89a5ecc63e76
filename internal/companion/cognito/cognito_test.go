package cognito_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/cognitoidentityprovider"
	"github.com/aws/aws-sdk-go-v2/service/cognitoidentityprovider/types"

	api "github.com/fakelb/fakelb/internal/api/cognitoapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/companion/cognito"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
	"github.com/fakelb/fakelb/internal/testkit/drift"
)

func TestMain(m *testing.M) {
	os.Exit(testkit.Main(m, &cognito.Rules, "TagResource.ResourceArn"))
}

// user has one pool.
type user struct {
	*sdk.Client
	*testkit.Server
	t    *testing.T
	pool *types.UserPoolType
}

func start(t *testing.T, in sdk.CreateUserPoolInput, options ...testkit.Option) user {
	t.Parallel()
	server := testkit.New(t, options...)
	client := sdk.NewFromConfig(server.Config())
	in.PoolName = new("staff")
	return user{client, server, t, testkit.OK(client.CreateUserPool(t.Context(), &in))(t).UserPool}
}

func (u user) describe() *types.UserPoolType {
	return testkit.OK(u.DescribeUserPool(u.t.Context(), &sdk.DescribeUserPoolInput{UserPoolId: u.pool.Id}))(u.t).UserPool
}

func (u user) deletePool() error {
	return testkit.Err(u.DeleteUserPool(u.t.Context(), &sdk.DeleteUserPoolInput{UserPoolId: u.pool.Id}))
}

func TestAPoolHasAWSsDefaults(t *testing.T) {
	u := start(t, sdk.CreateUserPoolInput{})
	p := u.describe()
	assert.Equal(t, p, u.pool)
	assert.Equal(t, *p.Arn, "arn:aws:cognito-idp:us-east-1:111122223333:userpool/"+*p.Id)
	assert.Equal(t, p.Policies.PasswordPolicy, &types.PasswordPolicyType{
		MinimumLength: new(int32(8)), RequireLowercase: true, RequireUppercase: true, RequireNumbers: true, RequireSymbols: true,
		TemporaryPasswordValidityDays: 7,
	})
	assert.Equal(t,
		fmt.Sprintln(p.MfaConfiguration, p.DeletionProtection, p.UserPoolTier, p.EmailConfiguration.EmailSendingAccount,
			p.VerificationMessageTemplate.DefaultEmailOption, len(p.SchemaAttributes), len(p.AccountRecoverySetting.RecoveryMechanisms)),
		"OFF INACTIVE ESSENTIALS COGNITO_DEFAULT CONFIRM_WITH_CODE 20 2\n")

	listed := testkit.OK(u.ListUserPools(t.Context(), &sdk.ListUserPoolsInput{MaxResults: new(int32(1))}))(t)
	assert.Equal(t, listed.UserPools[0].Id, p.Id)
}

func TestAnUpdateResetsWhatItLeavesOut(t *testing.T) {
	trigger := new("arn:aws:lambda:us-east-1:111122223333:function:f")
	u := start(t, sdk.CreateUserPoolInput{
		DeletionProtection: "ACTIVE", EmailVerificationSubject: new("Hello"), UserPoolTags: map[string]string{"a": "1"},
		LambdaConfig: &types.LambdaConfigType{PreTokenGeneration: trigger},
	}, testkit.OnDisk)
	u.Restart()
	assert.Equal(t, u.describe(), u.pool)
	assert.Equal(t, u.pool.VerificationMessageTemplate.EmailSubject, new("Hello"))
	assert.Equal(t, u.pool.LambdaConfig.PreTokenGenerationConfig.LambdaArn, trigger)
	testkit.Refused(t, u.deletePool(), "cognito.pool.protected", "deletion protection")

	testkit.OK(u.UpdateUserPool(t.Context(), &sdk.UpdateUserPoolInput{UserPoolId: u.pool.Id, PoolName: new("crew")}))(t)
	p := u.describe()
	assert.Equal(t, *p.Name, "crew")
	assert.Equal(t, p.EmailVerificationSubject, nil)
	assert.Equal(t, p.UserPoolTags, u.pool.UserPoolTags)
	assert.NoError(t, u.deletePool())
	testkit.Refused(t, u.deletePool(), "cognito.pool.not-found", "ResourceNotFoundException: User pool "+*p.Id+" does not exist.")
}

func TestAttributes(t *testing.T) {
	u := start(t, sdk.CreateUserPoolInput{Schema: []types.SchemaAttributeType{
		{Name: new("email"), Required: new(true)}, {Name: new("level"), AttributeDataType: "Number", DeveloperOnlyAttribute: new(true)},
	}})
	add := func(names ...string) error {
		attributes := list.Map(names, func(name string) types.SchemaAttributeType { return types.SchemaAttributeType{Name: &name} })
		return testkit.Err(u.AddCustomAttributes(t.Context(), &sdk.AddCustomAttributesInput{UserPoolId: u.pool.Id, CustomAttributes: attributes}))
	}
	assert.NoError(t, add("email"))
	var special []string
	for _, a := range u.describe().SchemaAttributes {
		if *a.Required || strings.Contains(*a.Name, ":") {
			special = append(special, *a.Name+" "+string(a.AttributeDataType))
		}
	}
	assert.Equal(t, special, []string{"sub String", "email String", "dev:custom:level Number", "custom:email String"})

	testkit.Refused(t, add("email"), "cognito.attribute.duplicate", "already has name custom:email")
	assert.NoError(t, add(strings.Split("abcdefghijklmnopqrstuvwx", "")...))
	assert.NoError(t, add(strings.Split("ABCDEFGHIJKLMNOPQRSTUVWX", "")...))
	testkit.Refused(t, add("floor"), "cognito.attribute.too-many", "50")
}

func TestMFAIsPartOfThePool(t *testing.T) {
	u := start(t, sdk.CreateUserPoolInput{})
	sms := &types.SmsMfaConfigType{SmsConfiguration: &types.SmsConfigurationType{SnsCallerArn: new("arn:aws:iam::111122223333:role/sms")}}
	token := &types.SoftwareTokenMfaConfigType{Enabled: true}
	testkit.OK(u.SetUserPoolMfaConfig(t.Context(), &sdk.SetUserPoolMfaConfigInput{
		UserPoolId: u.pool.Id, MfaConfiguration: "ON", SmsMfaConfiguration: sms, SoftwareTokenMfaConfiguration: token,
	}))(t)
	got := testkit.OK(u.GetUserPoolMfaConfig(t.Context(), &sdk.GetUserPoolMfaConfigInput{UserPoolId: u.pool.Id}))(t)
	assert.Equal(t, got.SmsMfaConfiguration, sms)
	assert.Equal(t, got.SoftwareTokenMfaConfiguration, token)
	assert.Equal(t, u.describe().MfaConfiguration, "ON")
	assert.Equal(t, u.describe().SmsConfiguration, sms.SmsConfiguration)
}

func TestAPoolHasOneDomainOfEachKind(t *testing.T) {
	u, ctx := start(t, sdk.CreateUserPoolInput{}), t.Context()
	other := testkit.OK(u.CreateUserPool(ctx, &sdk.CreateUserPoolInput{PoolName: new("other")}))(t).UserPool
	certificate := &types.CustomDomainConfigType{CertificateArn: new("arn:aws:acm:us-east-1:111122223333:certificate/a")}
	create := func(pool *string, name string, custom *types.CustomDomainConfigType) error {
		in := &sdk.CreateUserPoolDomainInput{UserPoolId: pool, Domain: &name, CustomDomainConfig: custom}
		return testkit.Err(u.CreateUserPoolDomain(ctx, in))
	}
	describe := func(name string) *types.DomainDescriptionType {
		return testkit.OK(u.DescribeUserPoolDomain(ctx, &sdk.DescribeUserPoolDomainInput{Domain: &name}))(t).DomainDescription
	}
	remove := func(pool *string, name string) error {
		return testkit.Err(u.DeleteUserPoolDomain(ctx, &sdk.DeleteUserPoolDomainInput{UserPoolId: pool, Domain: &name}))
	}
	testkit.Refused(t, create(u.pool.Id, "auth.example.com", nil), "cognito.domain.prefix", "invalid character")
	assert.NoError(t, create(u.pool.Id, "auth.example.com", certificate))
	assert.NoError(t, create(u.pool.Id, "staff", nil))
	testkit.Refused(t, create(u.pool.Id, "crew", nil), "cognito.domain.second", "already has a domain")
	testkit.Refused(t, create(other.Id, "staff", nil), "cognito.domain.duplicate", "another user pool")
	assert.Equal(t, *u.describe().Domain+" "+*u.describe().CustomDomain, "staff auth.example.com")
	assert.Equal(t, describe("auth.example.com").CustomDomainConfig, certificate)

	update := &sdk.UpdateUserPoolDomainInput{UserPoolId: u.pool.Id, Domain: new("staff"), ManagedLoginVersion: new(int32(2))}
	testkit.OK(u.UpdateUserPoolDomain(ctx, update))(t)
	assert.Equal(t, fmt.Sprint(describe("staff").Status, *describe("staff").ManagedLoginVersion), "ACTIVE2")

	testkit.Refused(t, remove(other.Id, "staff"), "cognito.domain.not-found", "No such domain")
	assert.NoError(t, remove(u.pool.Id, "staff"))
	assert.Equal(t, describe("staff"), &types.DomainDescriptionType{})
	testkit.Refused(t, u.deletePool(), "cognito.pool.has-domain", "should be deleted first")
	assert.NoError(t, remove(u.pool.Id, "auth.example.com"))
	assert.NoError(t, u.deletePool())
}

func TestADomainIsUniqueInItsRegion(t *testing.T) {
	u := start(t, sdk.CreateUserPoolInput{})
	claim := func(account, region string) error {
		client := sdk.NewFromConfig(u.ConfigFor(account, region))
		pool := testkit.OK(client.CreateUserPool(t.Context(), &sdk.CreateUserPoolInput{PoolName: new("staff")}))(t).UserPool
		return testkit.Err(client.CreateUserPoolDomain(t.Context(), &sdk.CreateUserPoolDomainInput{UserPoolId: pool.Id, Domain: new("staff")}))
	}
	assert.NoError(t, claim(testkit.Account, "us-east-1"))
	testkit.Refused(t, claim("444455556666", "us-east-1"), "cognito.domain.taken", "another user pool")
	assert.NoError(t, claim("444455556666", "eu-west-1"))
}

func TestLifeOfAClient(t *testing.T) {
	u, ctx := start(t, sdk.CreateUserPoolInput{}), t.Context()
	created := testkit.OK(u.CreateUserPoolClient(ctx, &sdk.CreateUserPoolClientInput{
		UserPoolId: u.pool.Id, ClientName: new("web"), GenerateSecret: true, LogoutURLs: []string{"https://example.com"},
	}))(t).UserPoolClient
	assert.Equal(t, fmt.Sprint(created.RefreshTokenValidity, *created.AuthSessionValidity, *created.EnableTokenRevocation), "30 3 true")
	get := &sdk.DescribeUserPoolClientInput{UserPoolId: u.pool.Id, ClientId: created.ClientId}
	assert.Equal(t, testkit.OK(u.DescribeUserPoolClient(ctx, get))(t).UserPoolClient, created)

	update := &sdk.UpdateUserPoolClientInput{UserPoolId: u.pool.Id, ClientId: created.ClientId, RefreshTokenValidity: 7}
	updated := testkit.OK(u.UpdateUserPoolClient(ctx, update))(t).UserPoolClient
	want := *created
	want.LogoutURLs, want.RefreshTokenValidity, want.LastModifiedDate = nil, 7, updated.LastModifiedDate
	assert.Equal(t, updated, &want)
	listed := testkit.OK(u.ListUserPoolClients(ctx, &sdk.ListUserPoolClientsInput{UserPoolId: u.pool.Id}))(t).UserPoolClients
	assert.Equal(t, listed, []types.UserPoolClientDescription{{UserPoolId: u.pool.Id, ClientId: created.ClientId, ClientName: new("web")}})

	testkit.OK(u.DeleteUserPoolClient(ctx, &sdk.DeleteUserPoolClientInput{UserPoolId: u.pool.Id, ClientId: created.ClientId}))(t)
	testkit.Refused(t, testkit.Err(u.DescribeUserPoolClient(ctx, get)), "cognito.client.not-found", "ResourceNotFoundException")
}

func TestSecretsStayOutOfTheJournalAndGoWithThePool(t *testing.T) {
	u, own := start(t, sdk.CreateUserPoolInput{}), strings.Repeat("hunter2", 4)
	create := func(generate bool, secret *string) (*sdk.CreateUserPoolClientOutput, error) {
		return u.CreateUserPoolClient(t.Context(), &sdk.CreateUserPoolClientInput{
			UserPoolId: u.pool.Id, ClientName: new("web"), GenerateSecret: generate, ClientSecret: secret,
		})
	}
	generated := *testkit.OK(create(true, nil))(t).UserPoolClient.ClientSecret
	assert.Equal(t, *testkit.OK(create(false, &own))(t).UserPoolClient.ClientSecret, own)
	testkit.Refused(t, testkit.Err(create(true, &own)), "cognito.client.two-secrets", "GenerateSecret")
	testkit.Refused(t, testkit.Err(create(false, new("hunter2"))), "request.constraint", "clientSecret")
	assert.NoError(t, u.deletePool())

	assert.Lacks(t, string(testkit.OK(json.Marshal(u.Running().Journal.List(journal.Filter{}).Calls))(t)), generated, "hunter2")
	assert.Lacks(t, string(testkit.OK(json.Marshal(u.State()))(t)), generated, own)
}

func TestTags(t *testing.T) {
	u, ctx := start(t, sdk.CreateUserPoolInput{UserPoolTags: map[string]string{"a": "1"}}), t.Context()
	fifty := map[string]string{}
	for i := range 50 {
		fifty[fmt.Sprint("k", i)] = "v"
	}
	tag := &sdk.TagResourceInput{ResourceArn: u.pool.Arn, Tags: fifty}
	testkit.Refused(t, testkit.Err(u.TagResource(ctx, tag)), "cognito.tag.too-many", "50")
	testkit.OK(u.UntagResource(ctx, &sdk.UntagResourceInput{ResourceArn: u.pool.Arn, TagKeys: []string{"a"}}))(t)
	testkit.OK(u.TagResource(ctx, tag))(t)
	assert.Equal(t, testkit.OK(u.ListTagsForResource(ctx, &sdk.ListTagsForResourceInput{ResourceArn: u.pool.Arn}))(t).Tags, fifty)
}

func TestTypesHaveTheSDKsMembers(t *testing.T) {
	leftOut := regexp.MustCompile(`\.([AD]crConfiguration|ClientSecretArn|UserPoolClient.*ClientType)\b`)
	assert.Equal(t, slices.DeleteFunc(drift.Members[*sdk.Client, api.Handler](), leftOut.MatchString), []string{})
}
