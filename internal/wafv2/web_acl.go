package wafv2

import (
	"cmp"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	webACLs           = newTable("webacl", "wafv2/web-acls", "web ACL", (*webACL).common, Rules.AddQuota("wafv2-web-acls", 100))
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
	DefaultAction   api.DefaultAction                 `json:"default_action"`
	TokenDomains    []string                          `json:"token_domains,omitzero"`
	Analytics       *api.AnalyticsConfig              `json:"analytics_config,omitzero"`
	Application     *api.ApplicationConfig            `json:"application_config,omitzero"`
	Association     *api.AssociationConfig            `json:"association_config,omitzero"`
	Captcha         *api.CaptchaConfig                `json:"captcha_config,omitzero"`
	Challenge       *api.ChallengeConfig              `json:"challenge_config,omitzero"`
	DataProtection  *api.DataProtectionConfig         `json:"data_protection_config,omitzero"`
	DDoSProtection  *api.OnSourceDDoSProtectionConfig `json:"ddos_protection_config,omitzero"`
	FirewallManager firewallManager                   `json:"firewall_manager,omitzero"`

	// Capacity and IntegrationURL follow from the rules. They are kept so that a read need not visit those.
	Capacity       int64  `json:"capacity"`
	IntegrationURL string `json:"integration_url,omitzero"`

	shown derived[*WebACLView]
}

func (s *Service) CreateWebACL(c *call.Context, in *api.CreateWebACLInput) (*api.CreateWebACLOutput, error) {
	a := &webACL{
		ruleSet:       ruleSet{readRules(c, in.Rules, nil), in.VisibilityConfig, in.CustomResponseBodies, in.MonetizationConfig},
		DefaultAction: in.DefaultAction, TokenDomains: in.TokenDomains, Analytics: in.AnalyticsConfig,
		Application: in.ApplicationConfig, Association: in.AssociationConfig, Captcha: in.CaptchaConfig,
		Challenge: in.ChallengeConfig, DataProtection: in.DataProtectionConfig, DDoSProtection: in.OnSourceDDoSProtectionConfig,
		FirewallManager: assignedFirewallManager(c), IntegrationURL: c.TakeAssigned("ApplicationIntegrationURL"),
	}
	a.check(c, in.Scope, a.Rules)
	a.entity = webACLs.claim(c, in.Scope, in.Name, in.Description, in.Tags)
	a.Capacity = priceOf(c, a.Rules)
	if counted, ok := resource.AssignedCount(c, "Capacity"); ok {
		a.Capacity = int64(counted)
	}
	a.save(c, in.Scope, new(webACL))
	return &api.CreateWebACLOutput{Summary: new(summarize[api.WebACLSummary](&a.entity))}, nil
}

func (s *Service) UpdateWebACL(c *call.Context, in *api.UpdateWebACLInput) (*api.UpdateWebACLOutput, error) {
	existing := webACLs.existing(c, in.Scope, in.Name, in.Id)
	if existing.Existing {
		c.Tolerate(func(c *call.Context) { existing.check(c, in.Scope, nil) })
	}
	a := &webACL{
		ruleSet:       ruleSet{readRules(c, in.Rules, existing.Rules), in.VisibilityConfig, in.CustomResponseBodies, in.MonetizationConfig},
		DefaultAction: in.DefaultAction, TokenDomains: in.TokenDomains, Analytics: in.AnalyticsConfig,
		Association: in.AssociationConfig, Captcha: in.CaptchaConfig,
		Challenge: in.ChallengeConfig, DataProtection: in.DataProtectionConfig, DDoSProtection: in.OnSourceDDoSProtectionConfig,
	}
	a.check(c, in.Scope, changedRules(a.Rules, existing.Rules))
	old, err := webACLs.findNamed(c, in.Scope, in.Name, in.Id)
	if err != nil {
		return nil, err
	}
	old.checkLock(c, in.LockToken)
	a.entity, a.Application = old.revised(in.Description), keepApplication(c, old.Application, in.ApplicationConfig)
	a.FirewallManager, a.Capacity = old.FirewallManager, existing.carriedCapacity(c, a.Rules)
	if usesClientSDK(a.Rules) || !usesClientSDK(old.Rules) {
		a.IntegrationURL = old.IntegrationURL
	}
	if !existing.hasTakeoverGroup() {
		a.checkUserPools(c)
	}
	a.save(c, in.Scope, existing)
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
		if a.FirewallManager.Managed {
			c.Refuse(heldByFirewallManager)
		}
		deleteAssociationsOf(c, a.ARN)
		deleteLoggingOf(c, a.ARN)
	})
}

func (a *webACL) check(c *call.Context, scope api.Scope, changed []api.Rule) {
	checkScope(c, scope)
	checkOne(c, oneDefaultAction, &a.DefaultAction)
	a.ruleSet.check(c, scope, "WebACL", a.actions(), changed)
	for m := range managedStatements(changed) {
		checkConfigured(c, m)
	}
	checkChallengeImmunity(c, a.Challenge)
	checkTokenDomains(c, a.TokenDomains)
	checkDataProtection(c, a.DataProtection)
	checkBodyLimits(c, scope, a.Association)
	a.checkSDKInjection(c, scope)
}

// save refuses nothing that the web ACL keeps from existing, which may be empty.
func (a *webACL) save(c *call.Context, scope api.Scope, existing *webACL) {
	checkReferences(c, scope, a.Rules, existing.Rules)
	if a.Capacity > max(int64(c.Limit(capacityOfWebACL)), existing.Capacity) {
		c.Refuse(webACLOverCapacity, a.Capacity)
	}
	a.usage().check(c, existing.usage())
	if a.IntegrationURL == "" && usesClientSDK(a.Rules) {
		a.IntegrationURL = integrationURL(c, scope, "sdk") + id.StableHex(12, a.ARN) + "/"
	}
	webACLs.Save(c, a)
}

func (a *webACL) usage() usage {
	return append(a.ruleSet.usage(rateRulesInWebACL, a.actions()), usage{{domainsInWebACL, len(a.TokenDomains)}}...)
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

		LabelNamespace:                       new(labelNamespace(c, webACLs.name, a.Name)),
		ManagedByFirewallManager:             &a.FirewallManager.Managed,
		RetrofittedByFirewallManager:         &a.FirewallManager.Retrofitted,
		PreProcessFirewallManagerRuleGroups:  a.FirewallManager.Before,
		PostProcessFirewallManagerRuleGroups: a.FirewallManager.After,
		OnSourceDDoSProtectionConfig: cmp.Or(a.DDoSProtection, &api.OnSourceDDoSProtectionConfig{
			ALBLowReputationMode: api.LowReputationModeActiveUnderDdos,
		}),
	}
}
