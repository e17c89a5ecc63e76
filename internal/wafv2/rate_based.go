package wafv2

import (
	"slices"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	badWindow     = Rules.Add(invalid("wafv2.rate.window", rule.Documented, badRequest, "RATE_BASED_STATEMENT", "%d"))
	noScopeDown   = Rules.Add(invalid("wafv2.rate.scope-down", rule.Documented, missingField, "SCOPE_DOWN", "ScopeDownStatement"))
	noForwardedIP = Rules.Add(invalid("wafv2.rate.forwarded-ip-config", rule.Documented, missingField, "FORWARDED_IP_CONFIG",
		"ForwardedIPConfig"))
	tooFewKeys    = Rules.Add(invalid("wafv2.rate.custom-keys", rule.Documented, missingCondition, "CUSTOM_KEYS", "CustomKeys"))
	unusedKeys    = Rules.Add(invalid("wafv2.rate.unused-keys", rule.Unverified, badRequest, "CUSTOM_KEYS", "%s"))
	sharedKey     = Rules.Add(invalid("wafv2.rate.duplicate-key", rule.Unverified, duplicated, "CUSTOM_KEYS", "%s"))
	oneKeyKind    = Rules.Add(invalid("wafv2.rate.one-key-kind", rule.Documented, notOneToken, "CUSTOM_KEYS", "RateBasedStatementCustomKey"))
	rateAllows    = Rules.Add(invalid("wafv2.rate.allow", rule.Documented, unsupported, "RULE_ACTION", "AllowAction"))
	rateMonetizes = Rules.Add(invalid("wafv2.rate.monetize", rule.Documented, unsupported, "RULE_ACTION",
		"MonetizeAction(priceMultiplier=%s)"))
)

func checkRateBased(c *call.Context, r *api.RateBasedStatement) {
	if window := opt.Value(r.EvaluationWindowSec); !slices.Contains([]int64{60, 120, 300, 600}, window) {
		c.Refuse(badWindow, window)
	}
	checkCustomKeys(c, r)
	forwarded := r.AggregateKeyType == api.RateBasedStatementAggregateKeyTypeForwardedIp ||
		slices.ContainsFunc(r.CustomKeys, func(key api.RateBasedStatementCustomKey) bool { return key.ForwardedIP != nil })
	if r.AggregateKeyType == api.RateBasedStatementAggregateKeyTypeConstant && r.ScopeDownStatement == nil {
		c.Refuse(noScopeDown)
	}
	if forwarded && r.ForwardedIPConfig == nil {
		c.Refuse(noForwardedIP)
	}
}

func checkCustomKeys(c *call.Context, r *api.RateBasedStatement) {
	var unnamed []string // the kinds of key that have no name to tell two of them apart
	onlyAddresses := true
	for _, key := range r.CustomKeys {
		checkCustomKey(c, &key)
		onlyAddresses = onlyAddresses && (key.IP != nil || key.ForwardedIP != nil)
		if key.Cookie == nil && key.Header == nil && key.QueryArgument == nil && key.LabelNamespace == nil {
			unnamed = append(unnamed, memberOf(&key))
		}
	}
	switch custom := r.AggregateKeyType == api.RateBasedStatementAggregateKeyTypeCustomKeys; {
	case custom && onlyAddresses:
		c.Refuse(tooFewKeys)
	case !custom && len(r.CustomKeys) > 0:
		c.Refuse(unusedKeys, r.AggregateKeyType)
	}
	checkDistinct(c, sharedKey, unnamed, itself)
}

func checkCustomKey(c *call.Context, key *api.RateBasedStatementCustomKey) {
	checkOne(c, oneKeyKind, key)
	checkTransformations(c, slices.Concat(
		opt.Value(key.Cookie).TextTransformations, opt.Value(key.Header).TextTransformations,
		opt.Value(key.QueryArgument).TextTransformations, opt.Value(key.QueryString).TextTransformations,
		opt.Value(key.UriPath).TextTransformations,
	))
}

func checkRateAction(c *call.Context, action api.RuleAction) {
	if action.Allow != nil {
		c.Refuse(rateAllows)
	}
	if action.Monetize != nil {
		c.Refuse(rateMonetizes, opt.Or(action.Monetize.PriceMultiplier, "null"))
	}
}
