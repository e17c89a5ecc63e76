package routing_test

import (
	"net/http"
	"testing"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func act(r *routing.Request, actions ...api.Action) routing.Decision {
	return route(r, elbv2.RuleView{Actions: actions})
}

func redirect(config api.RedirectActionConfig) api.Action {
	return api.Action{Type: api.ActionTypeEnumRedirect, RedirectConfig: &config}
}

func TestRedirectLocation(t *testing.T) {
	for _, c := range []struct {
		uri    string
		config api.RedirectActionConfig
		want   string
	}{
		{"/a/b?c=d", api.RedirectActionConfig{Protocol: new("HTTPS"), Port: new("443")}, "https://example.com:443/a/b?c=d"},
		{"/", api.RedirectActionConfig{Host: new("www.#{host}")}, "http://www.example.com:80/"},
		{"/a?b", api.RedirectActionConfig{Path: new("/#{host}/#{port}/#{path}")}, "http://example.com:80/example.com/80/a?b"},
		{"/a?b", api.RedirectActionConfig{Query: new("#{query}&was=#{protocol}")}, "http://example.com:80/a?b&was=http"},
		{"/a?b", api.RedirectActionConfig{Query: new("")}, "http://example.com:80/a"},
		{"/#{host}", api.RedirectActionConfig{Port: new("81")}, "http://example.com:81/#{host}"},
	} {
		assert.Equal(t, act(get(c.uri, "Host: example.com:8080"), redirect(c.config)).Reply.Header.Get("Location"), c.want)
	}
}

func TestRedirectStatus(t *testing.T) {
	permanent := act(get("/"), redirect(api.RedirectActionConfig{StatusCode: "HTTP_301"})).Reply
	assert.Equal(t, []any{permanent.Status, permanent.Phrase}, []any{301, "Moved Permanently"})
	temporary := act(get("/"), redirect(api.RedirectActionConfig{StatusCode: "HTTP_302"})).Reply
	assert.Equal(t, []any{temporary.Status, temporary.Phrase, len(temporary.Body)}, []any{302, "Moved Temporarily", 110})
}

func TestFixedResponse(t *testing.T) {
	respond := func(status string) *routing.Reply {
		return act(get("/"), api.Action{Type: api.ActionTypeEnumFixedResponse, FixedResponseConfig: &api.FixedResponseActionConfig{
			StatusCode: status, ContentType: new("text/plain"), MessageBody: new("gone fishing"),
		}}).Reply
	}
	assert.Equal(t, respond("503"), &routing.Reply{
		Status: 503, Phrase: "Service Temporarily Unavailable", Body: "gone fishing",
		Header: http.Header{"Content-Type": {"text/plain; charset=utf-8"}},
	})
	assert.Equal(t, respond("99").Status, 500)
}

// guarded runs an action before a forward, although it comes second in the list.
func guarded(r *routing.Request, guard api.Action) routing.Decision {
	forward := forwardTo("web")
	guard.Order, forward.Order = new(int32(1)), new(int32(2))
	return act(r, forward, guard)
}

func TestAuthenticateWithoutASession(t *testing.T) {
	oidc := func(behaviour api.AuthenticateOidcActionConditionalBehaviorEnum) routing.Decision {
		return guarded(get("/"), api.Action{Type: api.ActionTypeEnumAuthenticateOidc, AuthenticateOidcConfig: &api.AuthenticateOidcActionConfig{
			AuthorizationEndpoint: "https://id.example.com/auth?tenant=1", ClientId: "app", OnUnauthenticatedRequest: behaviour,
			AuthenticationRequestExtraParams: map[string]string{"prompt": "login"},
		}})
	}
	const callback = "redirect_uri=https%3A%2F%2Fexample.com%2Foauth2%2Fidpresponse&response_type=code&scope=openid"
	assert.Equal(t, oidc("authenticate").Reply.Header.Get("Location"),
		"https://id.example.com/auth?tenant=1&client_id=app&prompt=login&"+callback)
	assert.Equal(t, oidc("deny").Reply.Status, 401)
	allowed := oidc("allow")
	assert.Equal(t, allowed.Action, api.ActionTypeEnumForward)
	assert.Equal(t, allowed.Notes, []string{"authenticate-oidc lets the request pass without a session"})

	cognito := guarded(get("/"), api.Action{
		Type: api.ActionTypeEnumAuthenticateCognito,
		AuthenticateCognitoConfig: &api.AuthenticateCognitoActionConfig{
			UserPoolArn: "arn:aws:cognito-idp:eu-west-1:111122223333:userpool/p", UserPoolDomain: "shop", UserPoolClientId: "app",
		},
	})
	assert.Equal(t, cognito.Reply.Header.Get("Location"),
		"https://shop.auth.eu-west-1.amazoncognito.com/oauth2/authorize?client_id=app&"+callback)
}

func TestASessionCannotBeJudged(t *testing.T) {
	oidc := api.Action{Type: api.ActionTypeEnumAuthenticateOidc}
	assert.Equal(t, len(guarded(get("/"), oidc).Doubts), 0)
	for _, r := range []*routing.Request{get("/", "Cookie: a=b; AWSELBAuthSessionCookie-0=c"), get("/oauth2/idpresponse?code=1")} {
		assert.Equal(t, guarded(r, oidc).Doubts[0].What, "authenticate-oidc")
	}
}
