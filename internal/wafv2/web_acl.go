package wafv2

import (
	"cmp"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	webACLs           = newTable("webacl", "wafv2/web-acls", (*webACL).common, Rules.AddQuota("wafv2-web-acls", 100))
	capacityOfWebACL  = Rules.AddQuota("wafv2-capacity-of-web-acl", 5000)
	rateRulesInWebACL = Rules.AddQuota("wafv2-rate-based-rules-in-web-acl", 10)
	domainsInWebACL   = Rules.AddQuota("wafv2-token-domains-in-web-acl", 10)

	webACLOverCapacity = Rules.Add(invalid(overCapacity, "WEB_ACL", "%d", rule.Rule{
		ID: "wafv2.web-acl.capacity", Evidence: rule.Quoted,
		Source: "https://github.com/trussworks/terraform-aws-wafv2/issues/87",
	}))
	oneDefaultAction = Rules.Add(invalid(notOne, "DEFAULT_ACTION", "DefaultAction", rule.Rule{
		ID: "wafv2.web-acl.one-default-action", Evidence: rule.Quoted,
		Source: "https://github.com/badmintoncryer/cdk-preflight/blob/560c822f/rules/wafv2/pf-wafv2-rule-action/meta.yaml",
	}))
)

type webACL struct {
	entity
	ruleSet
	DefaultAction  api.DefaultAction                 `json:"default_action"`
	TokenDomains   []string                          `json:"token_domains,omitzero"`
	Analytics      *api.AnalyticsConfig              `json:"analytics_config,omitzero"`
	Application    *api.ApplicationConfig            `json:"application_config,omitzero"`
	Association    *api.AssociationConfig            `json:"association_config,omitzero"`
	Captcha        *api.CaptchaConfig                `json:"captcha_config,omitzero"`
	Challenge      *api.ChallengeConfig              `json:"challenge_config,omitzero"`
	DataProtection *api.DataProtectionConfig         `json:"data_protection_config,omitzero"`
	DDoSProtection *api.OnSourceDDoSProtectionConfig `json:"ddos_protection_config,omitzero"`

	// Capacity and IntegrationURL follow from the rules. They are kept so that a read need not visit those.
	Capacity       int64  `json:"capacity"`
	IntegrationURL string `json:"integration_url,omitzero"`

	shown derived[*WebACLView]
}

func (s *Service) CreateWebACL(c *call.Context, in *api.CreateWebACLInput) (*api.CreateWebACLOutput, error) {
	a := &webACL{
		ruleSet:       newRuleSet(c, in.Rules, in.VisibilityConfig, in.CustomResponseBodies, in.MonetizationConfig),
		DefaultAction: in.DefaultAction, TokenDomains: in.TokenDomains, Analytics: in.AnalyticsConfig,
		Application: in.ApplicationConfig, Association: in.AssociationConfig, Captcha: in.CaptchaConfig,
		Challenge: in.ChallengeConfig, DataProtection: in.DataProtectionConfig, DDoSProtection: in.OnSourceDDoSProtectionConfig,
	}
	a.check(c, in.Scope)
	a.entity = webACLs.claim(c, in.Scope, in.Name, in.Description, in.Tags)
	a.save(c, in.Scope)
	return &api.CreateWebACLOutput{Summary: new(summarize[api.WebACLSummary](&a.entity))}, nil
}

func (s *Service) UpdateWebACL(c *call.Context, in *api.UpdateWebACLInput) (*api.UpdateWebACLOutput, error) {
	a := &webACL{
		ruleSet:       newRuleSet(c, in.Rules, in.VisibilityConfig, in.CustomResponseBodies, in.MonetizationConfig),
		DefaultAction: in.DefaultAction, TokenDomains: in.TokenDomains, Analytics: in.AnalyticsConfig,
		Association: in.AssociationConfig, Captcha: in.CaptchaConfig,
		Challenge: in.ChallengeConfig, DataProtection: in.DataProtectionConfig, DDoSProtection: in.OnSourceDDoSProtectionConfig,
	}
	a.check(c, in.Scope)
	old, err := webACLs.findNamed(c, in.Scope, in.Name, in.Id)
	if err != nil {
		return nil, err
	}
	old.checkLock(c, in.LockToken)
	a.entity, a.Application = old.revised(in.Description), keepApplication(c, old.Application, in.ApplicationConfig)
	a.checkUserPools(c)
	a.save(c, in.Scope)
	return &api.UpdateWebACLOutput{NextLockToken: &a.LockToken}, nil
}

func (s *Service) GetWebACL(c *call.Context, in *api.GetWebACLInput) (*api.GetWebACLOutput, error) {
	a, err := webACLs.findEither(c, in.ARN, in.Scope, in.Name, in.Id)
	if err != nil {
		return nil, err
	}
	return &api.GetWebACLOutput{
		WebACL: a.describe(c), LockToken: &a.LockToken, ApplicationIntegrationURL: opt.NonZero(a.IntegrationURL),
	}, nil
}

func (s *Service) ListWebACLs(c *call.Context, in *api.ListWebACLsInput) (*api.ListWebACLsOutput, error) {
	summaries, next := listEntities[api.WebACLSummary](c, webACLs, in.Scope, in.NextMarker, in.Limit)
	return &api.ListWebACLsOutput{WebACLs: summaries, NextMarker: next}, nil
}

func (s *Service) DeleteWebACL(c *call.Context, in *api.DeleteWebACLInput) (*api.DeleteWebACLOutput, error) {
	checkScope(c, in.Scope)
	return &api.DeleteWebACLOutput{}, webACLs.Delete(c, entityARN(c, in.Scope, webACLs.name, in.Name, in.Id), func(a *webACL) {
		if a.checkDeletable(c, in.LockToken); isAssociated(c, a.ARN) {
			c.Refuse(inUse)
		}
		deleteAssociationsOf(c, a.ARN)
		deleteLoggingOf(c, a.ARN)
	})
}

// DeleteFirewallManagerRuleGroups finds nothing to delete, since only Firewall Manager can add such groups.
func (s *Service) DeleteFirewallManagerRuleGroups(
	c *call.Context, in *api.DeleteFirewallManagerRuleGroupsInput,
) (*api.DeleteFirewallManagerRuleGroupsOutput, error) {
	next := id.UUID()
	err := webACLs.Update(c, in.WebACLArn, func(a *webACL) {
		a.checkLock(c, in.WebACLLockToken)
		a.LockToken = next
	})
	return &api.DeleteFirewallManagerRuleGroupsOutput{NextWebACLLockToken: &next}, err
}

func (a *webACL) check(c *call.Context, scope api.Scope) {
	checkScope(c, scope)
	checkOne(c, oneDefaultAction, &a.DefaultAction)
	a.ruleSet.check(c, scope, "WebACL", a.actions())
	for m := range managedStatements(a.Rules) {
		checkConfigured(c, m)
	}
	checkChallengeImmunity(c, a.Challenge)
	checkTokenDomains(c, a.TokenDomains)
	checkDataProtection(c, a.DataProtection)
	checkBodyLimits(c, scope, a.Association)
	a.checkSDKInjection(c, scope)
}

func (a *webACL) save(c *call.Context, scope api.Scope) {
	if a.Capacity = resolveAndPrice(c, scope, a.Rules); a.Capacity > int64(c.Limit(capacityOfWebACL)) {
		c.Refuse(webACLOverCapacity, a.Capacity)
	}
	a.checkQuotas(c, rateRulesInWebACL, a.actions())
	checkQuota(c, domainsInWebACL, len(a.TokenDomains))
	if usesClientSDK(a.Rules) {
		a.IntegrationURL = integrationURL(c, scope, "sdk") + id.StableHex(12, a.ARN) + "/"
	}
	webACLs.Save(c, a)
}

func (a *webACL) actions() []api.RuleAction {
	return append(actionsOf(a.Rules), api.RuleAction{Allow: a.DefaultAction.Allow, Block: a.DefaultAction.Block})
}

func (a *webACL) describe(c *call.Context) *api.WebACL {
	return &api.WebACL{
		ARN: a.ARN, Id: a.ID, Name: a.Name, Description: &a.Description, Capacity: &a.Capacity,
		DefaultAction: a.DefaultAction, Rules: opt.List(a.Rules), VisibilityConfig: a.Visibility,
		CustomResponseBodies: a.Bodies, MonetizationConfig: a.Monetization, TokenDomains: a.TokenDomains,
		AnalyticsConfig: a.Analytics, ApplicationConfig: a.Application, AssociationConfig: a.Association,
		CaptchaConfig: a.Captcha, ChallengeConfig: a.Challenge, DataProtectionConfig: a.DataProtection,

		LabelNamespace:               new(labelNamespace(c, webACLs.name, a.Name)),
		ManagedByFirewallManager:     new(false),
		RetrofittedByFirewallManager: new(false),
		OnSourceDDoSProtectionConfig: cmp.Or(a.DDoSProtection, &api.OnSourceDDoSProtectionConfig{
			ALBLowReputationMode: api.LowReputationModeActiveUnderDdos,
		}),
	}
}
