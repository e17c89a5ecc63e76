package routing

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

// InOrder returns a rule's actions in the order in which they run.
func InOrder(actions []api.Action) []api.Action {
	if len(actions) < 2 {
		return actions
	}
	return slices.SortedStableFunc(slices.Values(actions), func(a, b api.Action) int {
		return cmp.Compare(opt.Value(a.Order), opt.Value(b.Order))
	})
}

// act runs the actions of d's rule until one answers or forwards the request.
func (e *evaluation) act(d *Decision) {
	r := e.Request
	for _, action := range InOrder(d.Rule.Actions) {
		d.Action = action.Type
		switch action.Type {
		case api.ActionTypeEnumForward:
			e.forward(d, &action)
		case api.ActionTypeEnumRedirect:
			d.Reply = redirect(opt.Value(action.RedirectConfig), r)
		case api.ActionTypeEnumFixedResponse:
			d.Reply = fixedResponse(opt.Value(action.FixedResponseConfig))
		case api.ActionTypeEnumAuthenticateOidc:
			oidcProvider(opt.Value(action.AuthenticateOidcConfig)).authenticate(d, r)
		case api.ActionTypeEnumAuthenticateCognito:
			cognitoProvider(opt.Value(action.AuthenticateCognitoConfig)).authenticate(d, r)
		case api.ActionTypeEnumJwtValidation:
			validateToken(d, r, opt.Value(action.JwtValidationConfig))
		}
		if d.Reply != nil || d.Forward != nil {
			return
		}
	}
}

func (e *evaluation) forward(d *Decision, action *api.Action) {
	f := &Forward{Request: *e.Request}
	if err := e.transform(d, &f.Request); err != nil {
		d.Reply = Error(http.StatusInternalServerError, err.Error())
		return
	}
	config := opt.Value(action.ForwardConfig)
	for _, group := range config.TargetGroups {
		f.Groups = append(f.Groups, Share{opt.Value(group.TargetGroupArn), int(opt.Or(group.Weight, 1))})
	}
	if len(f.Groups) == 0 && action.TargetGroupArn != nil {
		f.Groups = []Share{{*action.TargetGroupArn, 1}}
	}
	if sticky := opt.Value(config.TargetGroupStickinessConfig); opt.Value(sticky.Enabled) {
		f.Sticky = time.Duration(opt.Value(sticky.DurationSeconds)) * time.Second
	}
	d.Forward = f
}

func redirect(config api.RedirectActionConfig, r *Request) *Reply {
	expand := strings.NewReplacer(
		"#{protocol}", r.scheme(), "#{host}", r.hostName(), "#{port}", r.port(),
		"#{path}", strings.TrimPrefix(r.Path, "/"), "#{query}", r.Query,
	).Replace
	part := func(configured *string, kept string) string { return expand(cmp.Or(opt.Value(configured), kept)) }

	location := strings.ToLower(part(config.Protocol, "#{protocol}")) + "://" +
		part(config.Host, "#{host}") + ":" + part(config.Port, "#{port}") + part(config.Path, "/#{path}")
	if query := expand(opt.Or(config.Query, "#{query}")); query != "" {
		location += "?" + query
	}
	if config.StatusCode == api.RedirectActionStatusCodeEnumHttp301 {
		return redirectTo(http.StatusMovedPermanently, location)
	}
	return redirectTo(http.StatusFound, location)
}

func redirectTo(status int, location string) *Reply {
	reply := page(status)
	reply.Header.Set("Location", location)
	return reply
}

func fixedResponse(config api.FixedResponseActionConfig) *Reply {
	status, err := strconv.Atoi(config.StatusCode)
	if err != nil || status < 200 || status > 599 {
		return Error(http.StatusInternalServerError, "the fixed response has no valid status")
	}
	contentType := cmp.Or(opt.Value(config.ContentType), "application/octet-stream")
	if strings.HasPrefix(contentType, "text/") || contentType == "application/json" {
		contentType += "; charset=utf-8"
	}
	header := http.Header{"Content-Type": {contentType}}
	return &Reply{Status: status, Phrase: phrase(status), Header: header, Body: opt.Value(config.MessageBody)}
}
