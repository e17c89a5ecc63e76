package routing

import (
	"net/http"
	"net/url"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

// provider is where an authenticate action has users sign in. None is ever contacted, so no request has a session.
type provider struct {
	endpoint, clientID, scope string
	extraParameters           map[string]string
	withoutSession            string
}

func oidcProvider(c api.AuthenticateOidcActionConfig) provider {
	return provider{
		endpoint: c.AuthorizationEndpoint, clientID: c.ClientId, scope: opt.Or(c.Scope, "openid"),
		extraParameters: c.AuthenticationRequestExtraParams, withoutSession: string(c.OnUnauthenticatedRequest),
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
	}
}

func (p provider) authenticate(d *Decision, r *Request) {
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
	query.Set("redirect_uri", "https://"+r.Host+"/oauth2/idpresponse")
	query.Set("response_type", "code")
	query.Set("scope", p.scope)
	if strings.Contains(p.endpoint, "?") {
		return p.endpoint + "&" + query.Encode()
	}
	return p.endpoint + "?" + query.Encode()
}

func requireToken(d *Decision, r *Request) {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); !strings.EqualFold(scheme, "Bearer") || token == "" {
		d.Reply = Error(http.StatusUnauthorized, "the request has no bearer token")
		return
	}
	d.Notes = append(d.Notes, "the bearer token was not validated, since the issuer's keys are never fetched")
}
