package elbv2

import (
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	noActions = Rules.Add(rule.Rule{
		ID: "elbv2.action.required", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "An action must be specified",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/40022",
	})
	forwardOnly = Rules.Add(rule.Rule{
		ID: "elbv2.action.forward-only", Code: api.ErrInvalidLoadBalancerAction, Evidence: rule.Quoted,
		Message: "The action type '%s' is not valid with %s load balancer",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-listener-nlb-action-forward-only/meta.yaml",
	})
	httpsOnly = Rules.Add(rule.Rule{
		ID: "elbv2.action.https-only", Code: api.ErrInvalidLoadBalancerAction, Evidence: rule.Documented,
		Message: "Actions of type '%s' are supported only on HTTPS listeners",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#Action",
	})
	configMissing = Rules.Add(rule.Rule{
		ID: "elbv2.action.config-required", Code: api.ErrInvalidLoadBalancerAction, Evidence: rule.Observed,
		Message: "For actions of type '%s', you must specify the following fields: '%s'",
		Source:  "https://github.com/aws/aws-sdk-js/issues/2204",
	})
	orderMissing = Rules.Add(rule.Rule{
		ID: "elbv2.action.order-required", Code: api.ErrInvalidLoadBalancerAction, Evidence: rule.Quoted,
		Message: "When you specify multiple actions, you must specify an order for each action",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/721ffb51/rules/elbv2/pf-elbv2-listener-action-order-required/meta.yaml",
	})
	actionsClash = Rules.Add(rule.Rule{
		ID: "elbv2.action.types-together", Code: api.ErrInvalidLoadBalancerAction, Evidence: rule.Quoted,
		Message: "Action types '%s' cannot be specified together",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/elbv2/pf-elbv2-rule-actions-exactly-one-routing/meta.yaml",
	})
	noRoutingAction = Rules.Add(rule.Rule{
		ID: "elbv2.action.routing-required", Code: api.ErrInvalidLoadBalancerAction, Evidence: rule.Documented,
		Message: "You must specify one action of type 'forward', 'redirect' or 'fixed-response'",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#Action",
	})
	routingNotLast = Rules.Add(rule.Rule{
		ID: "elbv2.action.routing-last", Code: api.ErrInvalidLoadBalancerAction, Evidence: rule.Quoted,
		Message: "An action of type '%s' must have a higher order than all other actions",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-listener-default-action-routing-last/meta.yaml",
	})
	contentType = Rules.Add(rule.Rule{
		ID: "elbv2.action.content-type", Code: api.ErrInvalidLoadBalancerAction, Evidence: rule.Quoted,
		Message: "The ContentType must be one of:'text/html', 'application/json', 'application/javascript', 'text/css', 'text/plain'.",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/elbv2/pf-elbv2-action-fixed-response-content-type/meta.yaml",
	})
)

var (
	// routingTypes are those of the actions that end a request, in the order in which AWS's message names them.
	routingTypes = []api.ActionTypeEnum{api.ActionTypeEnumForward, api.ActionTypeEnumRedirect, api.ActionTypeEnumFixedResponse}
	contentTypes = []string{"text/html", "application/json", "application/javascript", "text/css", "text/plain"}
)

func isRouting(a api.Action) bool {
	return slices.Contains(routingTypes, a.Type)
}

// checkedActions checks actions and returns them as AWS stores them: with defaults, and without the configs of other types.
// previous are those that they replace.
func (s *Service) checkedActions(c *call.Context, at ruleParents, sent, previous []api.Action) []api.Action {
	actions := s.newActions(c, at, sent, previous)
	s.checkUserPools(c, actions)
	return actions
}

// newActions is checkedActions without the look-ups in Cognito, which AWS repeats for actions that it holds already.
func (s *Service) newActions(c *call.Context, at ruleParents, sent, previous []api.Action) []api.Action {
	checkUserPoolARNs(c, sent)
	at.checkActionTypes(c, sent)
	actions := list.Map(sent, func(a api.Action) api.Action { return at.newAction(c, &a, previous) })
	checkSequence(c, actions)
	at.checkActionsFit(c, actions)
	s.checkTargetGroups(c, at, actions)
	return actions
}

func (at ruleParents) newAction(c *call.Context, sent *api.Action, previous []api.Action) api.Action {
	a := api.Action{Type: sent.Type, Order: sent.Order}
	if at.lb.isGateway() {
		a.Order = nil
	}
	switch a.Type {
	case api.ActionTypeEnumForward:
		a.ForwardConfig = at.newForward(c, sent)
	case api.ActionTypeEnumRedirect:
		a.RedirectConfig = newRedirect(c, required(c, a.Type, "RedirectConfig", sent.RedirectConfig))
	case api.ActionTypeEnumFixedResponse:
		a.FixedResponseConfig = newFixedResponse(c, required(c, a.Type, "FixedResponseConfig", sent.FixedResponseConfig))
	case api.ActionTypeEnumAuthenticateOidc:
		a.AuthenticateOidcConfig = newOIDC(c, required(c, a.Type, "AuthenticateOidcConfig", sent.AuthenticateOidcConfig), previous)
	case api.ActionTypeEnumAuthenticateCognito:
		a.AuthenticateCognitoConfig = newCognito(c, required(c, a.Type, "AuthenticateCognitoConfig", sent.AuthenticateCognitoConfig))
	case api.ActionTypeEnumJwtValidation:
		a.JwtValidationConfig = newJWTValidation(c, required(c, a.Type, "JwtValidationConfig", sent.JwtValidationConfig))
	}
	return a
}

// required returns a copy of the config that an action's type calls for.
func required[T any](c *call.Context, of api.ActionTypeEnum, name string, config *T) T {
	if config == nil {
		c.Refuse(configMissing, of, name)
	}
	return opt.Value(config)
}

func newFixedResponse(c *call.Context, config api.FixedResponseActionConfig) *api.FixedResponseActionConfig {
	if config.ContentType != nil && !slices.Contains(contentTypes, *config.ContentType) {
		c.Refuse(contentType)
	}
	return &config
}

func (at ruleParents) checkActionTypes(c *call.Context, actions []api.Action) {
	if len(actions) == 0 {
		c.Refuse(noActions)
	}
	for _, a := range actions {
		switch {
		case !at.lb.isApplication() && a.Type != api.ActionTypeEnumForward:
			c.Refuse(forwardOnly, a.Type, at.lb.Type)
		case !isRouting(a) && at.listener.Protocol != api.ProtocolEnumHttps:
			c.Refuse(httpsOnly, a.Type)
		}
	}
}

// checkActionsFit refuses stored actions that the listener's protocol and port rule out.
func (at ruleParents) checkActionsFit(c *call.Context, actions []api.Action) {
	at.checkActionTypes(c, actions)
	for _, a := range actions {
		if a.RedirectConfig != nil {
			at.listener.checkRedirect(c, a.RedirectConfig)
		}
	}
}

// checkSequence refuses actions unless exactly one of them ends the request, after all the others.
func checkSequence(c *call.Context, actions []api.Action) {
	if len(actions) > 1 && slices.ContainsFunc(actions, func(a api.Action) bool { return a.Order == nil }) {
		c.Refuse(orderMissing)
	}
	types := list.Map(actions, func(a api.Action) api.ActionTypeEnum { return a.Type })
	var routing []string
	for _, t := range routingTypes {
		if slices.Contains(types, t) {
			routing = append(routing, string(t))
		}
	}
	switch repeated, hasRepeat := list.Repeated(types); {
	case len(routing) > 1:
		c.Refuse(actionsClash, strings.Join(routing, ","))
	case hasRepeat:
		c.Refuse(actionsClash, repeated+","+repeated)
	case len(routing) == 0:
		c.Refuse(noRoutingAction)
	default:
		last := actions[slices.IndexFunc(actions, isRouting)]
		if slices.ContainsFunc(actions, func(a api.Action) bool { return !isRouting(a) && opt.Value(a.Order) >= opt.Value(last.Order) }) {
			c.Refuse(routingNotLast, last.Type)
		}
	}
}

// describeActions adds the short form of a forward to one group, and leaves secrets out.
func describeActions(actions []api.Action) []api.Action {
	return list.Map(actions, func(a api.Action) api.Action {
		if a.ForwardConfig != nil && len(a.ForwardConfig.TargetGroups) == 1 {
			a.TargetGroupArn = a.ForwardConfig.TargetGroups[0].TargetGroupArn
		}
		if a.AuthenticateOidcConfig != nil {
			a.AuthenticateOidcConfig = new(*a.AuthenticateOidcConfig)
			a.AuthenticateOidcConfig.ClientSecret = nil
		}
		return a
	})
}
