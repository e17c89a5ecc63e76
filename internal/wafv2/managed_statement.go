package wafv2

import (
	"iter"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/wafv2/managed"
)

// The managed groups that take a configuration. Only Bot Control can do without.
const (
	botControlGroup = "AWSManagedRulesBotControlRuleSet"
	takeoverGroup   = "AWSManagedRulesATPRuleSet"
	fraudGroup      = "AWSManagedRulesACFPRuleSet"
	antiDDoSGroup   = "AWSManagedRulesAntiDDoSRuleSet"
)

var unknownManagedGroup = Rules.Add(rule.Rule{
	ID: "wafv2.managed-group.unknown", Code: managedGroupNotFound.Code, Evidence: rule.Observed, Message: managedGroupNotFound.Message,
	Source: "https://github.com/trussworks/terraform-aws-wafv2/issues/23",
})

func managedStatements(rules []api.Rule) iter.Seq[*api.ManagedRuleGroupStatement] {
	return func(yield func(*api.ManagedRuleGroupStatement) bool) {
		for i := range rules {
			if m := rules[i].Statement.ManagedRuleGroupStatement; m != nil && !yield(m) {
				return
			}
		}
	}
}

// checkManagedGroup takes the word of a resource that exists on AWS, which knows more groups and versions than fakelb.
func checkManagedGroup(c *call.Context, m *api.ManagedRuleGroupStatement, known knownNames) {
	if g, ok := managed.Find(m.VendorName, m.Name); ok {
		if !c.Existing() && !known[managedVersion(m)] {
			checkVersion(c, g, m.Version)
		}
		return
	}
	// Another vendor's group may be one that the account subscribes to in the Marketplace.
	if !c.Existing() && !known[managedName(m)] && (strings.EqualFold(m.VendorName, "AWS") || c.Settings.KnownReferences) {
		c.Refuse(unknownManagedGroup, m.Name, m.VendorName)
	}
	c.Trust(managedName(m))
}

// usesClientSDK reports whether rules have a group that works with the tokens of WAF's JavaScript and mobile SDKs.
func usesClientSDK(rules []api.Rule) bool {
	targeted := func(config api.ManagedRuleGroupConfig) bool {
		return opt.Value(config.AWSManagedRulesBotControlRuleSet).InspectionLevel == api.InspectionLevelTargeted
	}
	for m := range managedStatements(rules) {
		if m.Name == takeoverGroup || m.Name == fraudGroup || slices.ContainsFunc(m.ManagedRuleGroupConfigs, targeted) {
			return true
		}
	}
	return false
}
