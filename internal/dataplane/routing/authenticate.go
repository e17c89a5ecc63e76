package routing

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/dataplane/token"
)

const (
	sessionCookie = "AWSELBAuthSessionCookie"
	callbackPath  = "/oauth2/idpresponse"
)

// provider is where an authenticate action has users sign in. None is ever contacted, so no request has a session.
type provider struct {
	endpoint, clientID, scope string
	extraParameters           map[string]string
	withoutSession, cookie    string
}

func oidcProvider(c api.AuthenticateOidcActionConfig) provider {
	return provider{
		endpoint: c.AuthorizationEndpoint, clientID: c.ClientId, scope: opt.Or(c.Scope, "openid"),
		extraParameters: c.AuthenticationRequestExtraParams, withoutSession: string(c.OnUnauthenticatedRequest),
		cookie: opt.Or(c.SessionCookieName, sessionCookie),
	}
}

func cognitoProvider(c api.AuthenticateCognitoActionConfig) provider {
	domain := c.UserPoolDomain
	if arn := strings.Split(c.UserPoolArn, ":"); !strings.Contains(domain, ".") && len(arn) > 3 {
		domain += ".auth." + arn[3] + ".amazoncognito.com"
	}
	return provider{
		endpoint: "https://" + domain + "/oauth2/authorize", clientID: c.UserPoolClientId, scope: opt.Or(c.Scope, "openid"),
		extraParameters: c.AuthenticationRequestExtraParams, withoutSession: string(c.OnUnauthenticatedRequest),
		cookie: opt.Or(c.SessionCookieName, sessionCookie),
	}
}

func (p provider) authenticate(d *Decision, r *Request) {
	if r.Path == callbackPath || strings.Contains(strings.Join(r.Header["Cookie"], ";"), p.cookie) {
		d.Doubts.Add(string(d.Action), "fakelb signs nobody in, so it takes the request for one without a session")
	}
	switch p.withoutSession {
	case "allow":
		d.Notes = append(d.Notes, string(d.Action)+" lets the request pass without a session")
	case "deny":
		d.Reply = Error(http.StatusUnauthorized, "the request has no session")
	default:
		d.Reply = redirectTo(http.StatusFound, p.signInURL(r))
	}
}

func (p provider) signInURL(r *Request) string {
	query := url.Values{}
	for name, value := range p.extraParameters {
		query.Set(name, value)
	}
	query.Set("client_id", p.clientID)
	query.Set("redirect_uri", "https://"+r.Host+callbackPath)
	query.Set("response_type", "code")
	query.Set("scope", p.scope)
	if strings.Contains(p.endpoint, "?") {
		return p.endpoint + "&" + query.Encode()
	}
	return p.endpoint + "?" + query.Encode()
}

func validateToken(d *Decision, r *Request, config api.JwtValidationActionConfig) {
	earlier := len(d.Doubts)
	switch err := r.Tokens.Validate(&config, r.Header.Get("Authorization"), &d.Doubts); {
	case errors.Is(err, token.ErrKeys):
		d.Reply = Error(http.StatusInternalServerError, err.Error())
	case err != nil:
		d.Reply = Error(http.StatusUnauthorized, err.Error())
	case len(d.Doubts) > earlier:
		d.Notes = append(d.Notes, string(d.Action)+" lets the token pass without judging all of it")
	}
}
