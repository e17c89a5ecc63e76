package cognito

import (
	"cmp"
	"crypto/rand"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/cognitoapi"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const (
	defaultRefreshDays    = 30
	defaultSessionMinutes = 3
)

var clients = &resource.Kind[client]{
	Table:    store.Regional[client](&Tables, "cognito/clients").Called("user pool client"),
	ID:       func(cl *client) string { return clientKey(cl.PoolID, cl.ID) },
	NotFound: clientNotFound,
}

var (
	clientNotFound = Rules.AddFixed(rule.Rule{
		ID: "cognito.client.not-found", Code: api.ErrResourceNotFoundException, Evidence: rule.Documented,
		Source: reference + "DescribeUserPoolClient.html", Message: "User pool client does not exist.",
	})
	twoSecrets = Rules.Add(rule.Rule{
		ID: "cognito.client.two-secrets", Code: api.ErrInvalidParameterException, Evidence: rule.Documented,
		Source:  reference + "CreateUserPoolClient.html",
		Message: "You cannot specify both GenerateSecret as true and provide a ClientSecret value.",
	})
)

type client struct {
	ID         string    `json:"id"`
	PoolID     string    `json:"pool_id"`
	Name       string    `json:"name"`
	Secret     string    `json:"client_secret,omitzero"` // a name that package secret knows
	CreatedAt  time.Time `json:"created_at"`
	ModifiedAt time.Time `json:"modified_at"`
	clientSettings
}

// clientSettings are what of a client each UpdateUserPoolClient replaces.
type clientSettings struct {
	OAuthEnabled      bool                `json:"oauth_enabled,omitzero"`
	OAuthFlows        []api.OAuthFlowType `json:"oauth_flows,omitzero"`
	OAuthScopes       []string            `json:"oauth_scopes,omitzero"`
	CallbackURLs      []string            `json:"callback_urls,omitzero"`
	LogoutURLs        []string            `json:"logout_urls,omitzero"`
	DefaultRedirect   *string             `json:"default_redirect,omitzero"`
	IdentityProviders []string            `json:"identity_providers,omitzero"`

	AccessValidity  *int32                        `json:"access_token_validity,omitzero"`
	IDValidity      *int32                        `json:"id_token_validity,omitzero"`
	RefreshValidity int32                         `json:"refresh_token_validity"`
	ValidityUnits   api.TokenValidityUnitsType    `json:"validity_units,omitzero"`
	Rotation        *api.RefreshTokenRotationType `json:"refresh_token_rotation,omitzero"`
	Revocation      bool                          `json:"token_revocation,omitzero"`

	AuthFlows        []api.ExplicitAuthFlowsType        `json:"auth_flows,omitzero"`
	SessionMinutes   int32                              `json:"session_minutes"`
	ExistenceErrors  api.PreventUserExistenceErrorTypes `json:"prevent_user_existence_errors,omitzero"`
	PropagateContext bool                               `json:"propagate_context,omitzero"`
	ReadAttributes   []string                           `json:"read_attributes,omitzero"`
	WriteAttributes  []string                           `json:"write_attributes,omitzero"`
	Analytics        *api.AnalyticsConfigurationType    `json:"analytics,omitzero"`
}

func clientKey(poolID, clientID string) string {
	return poolID + "/" + clientID
}

func findClient(c *call.Context, poolID, clientID string) (*client, error) {
	if _, err := pools.Find(c, poolID); err != nil {
		return nil, err
	}
	return clients.Find(c, clientKey(poolID, clientID))
}

func (*Service) CreateUserPoolClient(c *call.Context, in *api.CreateUserPoolClientInput) (*api.CreateUserPoolClientOutput, error) {
	if _, err := pools.Find(c, in.UserPoolId); err != nil {
		return nil, err
	}
	wanted := resource.IDForm{Pattern: `[\w+]{1,128}`}.Claim(c, func(id string) bool { return clients.Has(c, clientKey(in.UserPoolId, id)) })
	cl := &client{
		ID: cmp.Or(wanted, id.Hex(26)), PoolID: in.UserPoolId, Name: in.ClientName, Secret: opt.Value(in.ClientSecret),
		CreatedAt: resource.AssignedTime(c, "CreationDate"), ModifiedAt: resource.AssignedTime(c, "LastModifiedDate"),
		clientSettings: newClientSettings(c, clientSettingsIn(in)),
	}
	if opt.Value(in.GenerateSecret) {
		if cl.Secret != "" {
			c.Refuse(twoSecrets)
		}
		cl.Secret = cmp.Or(cl.Secret, strings.ToLower(rand.Text()+rand.Text())) // the one that was sent wins
	}
	clients.Save(c, cl)
	return &api.CreateUserPoolClientOutput{UserPoolClient: cl.describe()}, nil
}

// UpdateUserPoolClient gives each setting that is left out its default, as AWS does.
func (*Service) UpdateUserPoolClient(c *call.Context, in *api.UpdateUserPoolClientInput) (*api.UpdateUserPoolClientOutput, error) {
	old, err := findClient(c, in.UserPoolId, in.ClientId)
	if err != nil {
		return nil, err
	}
	cl := *old
	cl.Name, cl.clientSettings, cl.ModifiedAt = opt.Or(in.ClientName, cl.Name), newClientSettings(c, in), c.Now
	clients.Save(c, &cl)
	return &api.UpdateUserPoolClientOutput{UserPoolClient: cl.describe()}, nil
}

func (*Service) DescribeUserPoolClient(c *call.Context, in *api.DescribeUserPoolClientInput) (*api.DescribeUserPoolClientOutput, error) {
	cl, err := findClient(c, in.UserPoolId, in.ClientId)
	if err != nil {
		return nil, err
	}
	return &api.DescribeUserPoolClientOutput{UserPoolClient: cl.describe()}, nil
}

func (*Service) ListUserPoolClients(c *call.Context, in *api.ListUserPoolClientsInput) (*api.ListUserPoolClientsOutput, error) {
	if _, err := pools.Find(c, in.UserPoolId); err != nil {
		return nil, err
	}
	if in.ClientType == api.ClientTypeTypeDcr {
		return nil, c.Refuse(resource.NotEmulated, "clients that register themselves")
	}
	listed, next := clients.ListUnder(c, resource.PageAt(c, in.NextToken, in.MaxResults), clientKey(in.UserPoolId, ""), nil)
	return &api.ListUserPoolClientsOutput{NextToken: next, UserPoolClients: list.Map(listed, func(cl *client) api.UserPoolClientDescription {
		return api.UserPoolClientDescription{ClientId: &cl.ID, ClientName: &cl.Name, UserPoolId: &cl.PoolID}
	})}, nil
}

func (*Service) DeleteUserPoolClient(c *call.Context, in *api.DeleteUserPoolClientInput) (*api.DeleteUserPoolClientOutput, error) {
	cl, err := findClient(c, in.UserPoolId, in.ClientId)
	if err != nil {
		return nil, err
	}
	clients.Remove(c, cl)
	return &api.DeleteUserPoolClientOutput{}, nil
}

// clientSettingsIn returns the settings of a new client in the form that an update has them.
func clientSettingsIn(in *api.CreateUserPoolClientInput) *api.UpdateUserPoolClientInput {
	return &api.UpdateUserPoolClientInput{
		AllowedOAuthFlowsUserPoolClient: in.AllowedOAuthFlowsUserPoolClient, AllowedOAuthFlows: in.AllowedOAuthFlows,
		AllowedOAuthScopes: in.AllowedOAuthScopes, CallbackURLs: in.CallbackURLs, LogoutURLs: in.LogoutURLs,
		DefaultRedirectURI: in.DefaultRedirectURI, SupportedIdentityProviders: in.SupportedIdentityProviders,
		AccessTokenValidity: in.AccessTokenValidity, IdTokenValidity: in.IdTokenValidity, RefreshTokenValidity: in.RefreshTokenValidity,
		TokenValidityUnits: in.TokenValidityUnits, RefreshTokenRotation: in.RefreshTokenRotation, EnableTokenRevocation: in.EnableTokenRevocation,
		ExplicitAuthFlows: in.ExplicitAuthFlows, AuthSessionValidity: in.AuthSessionValidity,
		PreventUserExistenceErrors: in.PreventUserExistenceErrors, AnalyticsConfiguration: in.AnalyticsConfiguration,
		ReadAttributes: in.ReadAttributes, WriteAttributes: in.WriteAttributes,
		EnablePropagateAdditionalUserContextData: in.EnablePropagateAdditionalUserContextData,
		PublishSecretsInAWSSecretsManager:        in.PublishSecretsInAWSSecretsManager,
	}
}

func newClientSettings(c *call.Context, in *api.UpdateUserPoolClientInput) clientSettings {
	if opt.Value(in.PublishSecretsInAWSSecretsManager) {
		c.Refuse(resource.NotEmulated, "Secrets Manager")
	}
	return clientSettings{
		OAuthEnabled: opt.Value(in.AllowedOAuthFlowsUserPoolClient), OAuthFlows: in.AllowedOAuthFlows, OAuthScopes: in.AllowedOAuthScopes,
		CallbackURLs: in.CallbackURLs, LogoutURLs: in.LogoutURLs, DefaultRedirect: in.DefaultRedirectURI,
		IdentityProviders: in.SupportedIdentityProviders, AccessValidity: in.AccessTokenValidity, IDValidity: in.IdTokenValidity,
		RefreshValidity: cmp.Or(opt.Value(in.RefreshTokenValidity), defaultRefreshDays), ValidityUnits: opt.Value(in.TokenValidityUnits),
		Rotation: in.RefreshTokenRotation, Revocation: opt.Or(in.EnableTokenRevocation, true),
		AuthFlows: in.ExplicitAuthFlows, SessionMinutes: opt.Or(in.AuthSessionValidity, defaultSessionMinutes),
		ExistenceErrors: in.PreventUserExistenceErrors, PropagateContext: opt.Value(in.EnablePropagateAdditionalUserContextData),
		ReadAttributes: in.ReadAttributes, WriteAttributes: in.WriteAttributes, Analytics: in.AnalyticsConfiguration,
	}
}

func (cl *client) describe() *api.UserPoolClientType {
	return &api.UserPoolClientType{
		ClientId: &cl.ID, UserPoolId: &cl.PoolID, ClientName: &cl.Name, ClientSecret: opt.NonZero(cl.Secret),
		CreationDate: &cl.CreatedAt, LastModifiedDate: &cl.ModifiedAt,
		AllowedOAuthFlowsUserPoolClient: &cl.OAuthEnabled, AllowedOAuthFlows: cl.OAuthFlows, AllowedOAuthScopes: cl.OAuthScopes,
		CallbackURLs: cl.CallbackURLs, LogoutURLs: cl.LogoutURLs, DefaultRedirectURI: cl.DefaultRedirect,
		SupportedIdentityProviders: cl.IdentityProviders, AccessTokenValidity: cl.AccessValidity, IdTokenValidity: cl.IDValidity,
		RefreshTokenValidity: &cl.RefreshValidity, TokenValidityUnits: &cl.ValidityUnits, RefreshTokenRotation: cl.Rotation,
		EnableTokenRevocation: &cl.Revocation, ExplicitAuthFlows: cl.AuthFlows, AuthSessionValidity: &cl.SessionMinutes,
		PreventUserExistenceErrors: cl.ExistenceErrors, EnablePropagateAdditionalUserContextData: &cl.PropagateContext,
		ReadAttributes: cl.ReadAttributes, WriteAttributes: cl.WriteAttributes, AnalyticsConfiguration: cl.Analytics,
	}
}
