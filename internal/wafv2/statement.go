package wafv2

import (
	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	countriesInStatement = Rules.AddQuota("wafv2-country-codes-in-statement", 50)

	oneStatement = Rules.Add(invalid("wafv2.statement.one-kind", rule.Documented, notOneToken, "STATEMENT", "Statement"))
	shortAnd     = Rules.Add(invalid("wafv2.statement.and-operands", rule.Observed, belowMinimum, "AND_STATEMENT", "AndStatement"))
	shortOr      = Rules.Add(invalid("wafv2.statement.or-operands", rule.Documented, belowMinimum, "OR_STATEMENT", "OrStatement"))
	noCountry    = Rules.Add(invalid("wafv2.statement.no-country", rule.Documented, belowMinimum, "GEO_MATCH_STATEMENT", "GeoMatchStatement"))

	nestedRateBased = Rules.AddFixed(invalid("wafv2.statement.nested-rate-based", rule.Documented, badReference,
		"RATE_BASED_STATEMENT", "RateBasedStatement"))
	nestedManagedGroup = Rules.AddFixed(invalid("wafv2.statement.nested-managed-group", rule.Documented, badReference,
		"MANAGED_RULE_SET_STATEMENT", "ManagedRuleGroupStatement"))
	nestedRuleGroup = Rules.AddFixed(invalid("wafv2.statement.nested-rule-group", rule.Documented, badReference,
		"RULE_GROUP_REFERENCE_STATEMENT", "RuleGroupReferenceStatement"))
)

// checkStatement checks one statement, without those within it.
func checkStatement(c *call.Context, scope api.Scope, s *api.Statement) {
	checkOne(c, oneStatement, s)
	switch {
	case s.AndStatement != nil && len(s.AndStatement.Statements) < 2:
		c.Refuse(shortAnd)
	case s.OrStatement != nil && len(s.OrStatement.Statements) < 2:
		c.Refuse(shortOr)
	case s.GeoMatchStatement != nil:
		checkGeoMatch(c, s.GeoMatchStatement)
	case s.LabelMatchStatement != nil:
		checkLabelMatch(c, s.LabelMatchStatement)
	case s.RateBasedStatement != nil:
		checkRateBased(c, s.RateBasedStatement)
	case s.ManagedRuleGroupStatement != nil:
		checkManagedConfigs(c, scope, s.ManagedRuleGroupStatement)
	default:
		checkInspection(c, s)
	}
}

// checkNestable refuses the statements that can stand only at the top of a rule.
func checkNestable(c *call.Context, s *api.Statement) {
	switch {
	case s.RateBasedStatement != nil:
		c.Refuse(nestedRateBased)
	case s.ManagedRuleGroupStatement != nil:
		c.Refuse(nestedManagedGroup)
	case s.RuleGroupReferenceStatement != nil:
		c.Refuse(nestedRuleGroup)
	}
}

func checkGeoMatch(c *call.Context, m *api.GeoMatchStatement) {
	if len(m.CountryCodes) == 0 {
		c.Refuse(noCountry)
	}
	checkQuota(c, countriesInStatement, len(m.CountryCodes))
}
