package wafv2_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestRandomRulesSurviveARestartUnchanged(t *testing.T) {
	c := newClient(t, testkit.OnDisk, testkit.Quota("wafv2-capacity-of-web-acl", 1e6))
	g := &generator{
		Rand: rand.New(rand.NewPCG(1, 2)), used: map[string]bool{},
		ipSet: c.ipSet("set").ARN, regexSet: c.regexSet("set").ARN, group: c.ruleGroup("group", 10, rulesOf(geo())...).ARN,
	}
	inACLs, inGroups := map[summary][]types.Rule{}, map[summary][]types.Rule{}
	for _, name := range numbered("random%d", 90) {
		rules := g.rules(true)
		inACLs[c.webACL(name, g.shuffled(rules)...)] = rules
		rules = g.rules(false)
		inGroups[c.ruleGroup(name, 5000, g.shuffled(rules)...)] = rules
	}
	c.server.Restart()

	for acl, rules := range inACLs {
		got := c.getWebACL(acl).WebACL
		assert.Equal(t, got.Rules, rules)
		assert.Equal(t, got.Capacity, testkit.OK(c.CheckCapacity(t.Context(), &sdk.CheckCapacityInput{Scope: c.scope, Rules: rules}))(t).Capacity)
	}
	for group, rules := range inGroups {
		assert.Equal(t, testkit.OK(c.GetRuleGroup(t.Context(), &sdk.GetRuleGroupInput{ARN: group.ARN}))(t).RuleGroup.Rules, rules)
	}
	for _, union := range []reflect.Type{reflect.TypeFor[statement](), reflect.TypeFor[field](), reflect.TypeFor[customKey]()} {
		for member := range union.Fields() {
			if name := union.Name() + "." + member.Name; member.IsExported() && !g.used[name] {
				t.Errorf("no rule had a %s", name)
			}
		}
	}
}

// generator makes valid rules, in the form that WAF keeps them in.
type generator struct {
	*rand.Rand
	ipSet, regexSet, group *string
	// used holds the members of unions that it has set, as "Type.Member".
	used map[string]bool
}

func pick[T any](g *generator, choices ...T) T {
	return choices[g.IntN(len(choices))]
}

// note records which member of a union is set.
func note[Union any](g *generator, u Union) Union {
	for member, value := range reflect.ValueOf(u).Fields() {
		if !value.IsZero() {
			g.used[reflect.TypeFor[Union]().Name()+"."+member.Name] = true
		}
	}
	return u
}

func (g *generator) shuffled(rules []types.Rule) []types.Rule {
	rules = slices.Clone(rules)
	g.Shuffle(len(rules), func(i, j int) { rules[i], rules[j] = rules[j], rules[i] })
	return rules
}

func (g *generator) rules(withGroups bool) []types.Rule {
	rules := rulesOf(times(1+g.IntN(4), func(int) statement { return note(g, g.topLevel(withGroups)) })...)
	for i := range rules {
		r := &rules[i]
		r.VisibilityConfig.SampledRequestsEnabled, r.VisibilityConfig.CloudWatchMetricsEnabled = pick(g, true, false), pick(g, true, false)
		r.CaptchaConfig = pick(g, nil, &types.CaptchaConfig{}, &types.CaptchaConfig{ImmunityTimeProperty: immunity(60)})
		r.ChallengeConfig = pick(g, nil, &types.ChallengeConfig{ImmunityTimeProperty: immunity(259200)})
		if r.Action == nil {
			r.OverrideAction = pick(g, r.OverrideAction, &types.OverrideAction{Count: &types.CountAction{}})
		} else {
			r.Action, r.RuleLabels = g.action(), pick(g, nil, []types.Label{}, []types.Label{{Name: new("z:Y")}, {Name: new("a")}})
		}
	}
	return rules
}

func (g *generator) action() *types.RuleAction {
	return new(pick(g, inserting("Z", "a"), responding("Retry-After"),
		types.RuleAction{Block: &types.BlockAction{}}, types.RuleAction{Count: &types.CountAction{}},
		types.RuleAction{Captcha: &types.CaptchaAction{}}, types.RuleAction{Challenge: &types.ChallengeAction{}}))
}

func (g *generator) topLevel(withGroups bool) statement {
	overrides := pick(g, nil, []types.RuleActionOverride{}, []types.RuleActionOverride{{Name: new("r0"), ActionToUse: g.action()}})
	switch n := g.IntN(5); {
	case n == 0 && withGroups:
		return ownGroup(g.group, overrides...)
	case n == 1 && withGroups:
		s := pick(g, managed(commonRules), versioned(commonRules, new("Version_1.5")), bots("COMMON"), takeover(nil),
			antiDDoS("ENABLED", "z", "a"))
		m := s.ManagedRuleGroupStatement
		m.RuleActionOverrides, m.ScopeDownStatement = overrides, pick(g, nil, new(g.nestable(2)))
		m.ExcludedRules = pick(g, nil, []types.ExcludedRule{{Name: new("SizeRestrictions_BODY")}})
		return s
	case n == 2:
		return g.rateBased()
	default:
		return g.nestable(4)
	}
}

func (g *generator) rateBased() statement {
	r := &types.RateBasedStatement{
		Limit: new(10 + g.Int64N(1e9)), EvaluationWindowSec: pick[int64](g, 60, 120, 300, 600),
		AggregateKeyType: pick(g, types.RateBasedStatementAggregateKeyTypeIp.Values()...),
	}
	if r.AggregateKeyType == "CONSTANT" || pick(g, true, false) {
		r.ScopeDownStatement = new(g.nestable(2))
	}
	if r.AggregateKeyType == "CUSTOM_KEYS" {
		keys := []customKey{
			ipKey, methodKey, {ASN: &types.RateLimitAsn{}}, {ForwardedIP: &types.RateLimitForwardedIP{}},
			{Cookie: &types.RateLimitCookie{Name: new("Session"), TextTransformations: g.transforms()}},
			{Header: &types.RateLimitHeader{Name: new("X-Tenant"), TextTransformations: g.transforms()}},
			{QueryArgument: &types.RateLimitQueryArgument{Name: new("Lang"), TextTransformations: g.transforms()}},
			{QueryString: &types.RateLimitQueryString{TextTransformations: g.transforms()}},
			{UriPath: &types.RateLimitUriPath{TextTransformations: g.transforms()}},
			{JA3Fingerprint: &types.RateLimitJA3Fingerprint{FallbackBehavior: "MATCH"}},
			{JA4Fingerprint: &types.RateLimitJA4Fingerprint{FallbackBehavior: "NO_MATCH"}},
			{LabelNamespace: &types.RateLimitLabelNamespace{Namespace: new("a:")}},
		}
		for _, i := range g.Perm(len(keys))[:2+g.IntN(4)] {
			r.CustomKeys = append(r.CustomKeys, note(g, keys[i]))
		}
	}
	if r.AggregateKeyType == "FORWARDED_IP" || r.AggregateKeyType == "CUSTOM_KEYS" {
		r.ForwardedIPConfig = g.forwarded()
	}
	return statement{RateBasedStatement: r}
}

func (g *generator) nestable(depth int) statement {
	if depth == 0 || g.IntN(3) == 0 {
		return note(g, g.leaf())
	}
	operands := func() []statement { return times(2+g.IntN(2), func(int) statement { return g.nestable(depth - 1) }) }
	switch g.IntN(3) {
	case 0:
		return note(g, and(operands()...))
	case 1:
		return note(g, or(operands()...))
	default:
		return note(g, not(g.nestable(depth-1)))
	}
}

func (g *generator) leaf() statement {
	switch g.IntN(10) {
	case 0:
		return changed(geo(), func(s statement) { s.GeoMatchStatement.ForwardedIPConfig = pick(g, nil, g.forwarded()) })
	case 1:
		return statement{AsnMatchStatement: &types.AsnMatchStatement{AsnList: []int64{g.Int64N(1 << 32), 0}}}
	case 2:
		return pick(g, hasLabel("LABEL", "a:B"), hasLabel("NAMESPACE", "a:"))
	case 3:
		return changed(inIPSet(g.ipSet), func(s statement) {
			s.IPSetReferenceStatement.IPSetForwardedIPConfig = pick(g, nil,
				&types.IPSetForwardedIPConfig{HeaderName: new("X-Client"), FallbackBehavior: "MATCH", Position: "LAST"})
		})
	case 4:
		anyBytes := times(1+g.IntN(200), func(int) byte { return byte(g.Uint32()) })
		return changed(byteMatch(g.field(ja3, ja4), "EXACTLY", string(anyBytes)), func(s statement) {
			s.ByteMatchStatement.TextTransformations = g.transforms()
		})
	case 5:
		return pick(g, regexMatch(g.field(), `^<é>"\d+&$`), preParsed(allArguments, "URL_DECODE"))
	case 6:
		return inRegexSet(g.field(ja3), g.regexSet)
	case 7:
		return changed(larger(g.field(ja4)), func(s statement) { s.SizeConstraintStatement.Size = pick[int64](g, 0, 21474836480) })
	case 8:
		return sqli(g.field(), pick[types.SensitivityLevel](g, "", "LOW", "HIGH"))
	default:
		return changed(xss(g.field()), func(s statement) { s.XssMatchStatement.TextTransformations = g.transforms() })
	}
}

// field returns one of those that every statement can inspect, or one of others.
func (g *generator) field(others ...field) field {
	oversize, names := pick(g, types.OversizeHandlingMatch.Values()...), []string{"Z", "a"}
	return note(g, pick(g, append(others,
		uriPath, queryString, allArguments, jsonBody, header("host"), argument("q"), field{Method: &types.Method{}},
		field{Body: &types.Body{OversizeHandling: pick(g, "", oversize)}},
		field{HeaderOrder: &types.HeaderOrder{OversizeHandling: oversize}},
		field{UriFragment: &types.UriFragment{FallbackBehavior: pick[types.FallbackBehavior](g, "", "MATCH")}},
		field{JsonBody: &types.JsonBody{MatchPattern: &types.JsonMatchPattern{IncludedPaths: []string{"/z", "/a/0"}}, MatchScope: "KEY"}},
		field{Headers: &types.Headers{
			MatchPattern: &types.HeaderMatchPattern{ExcludedHeaders: names}, MatchScope: "ALL", OversizeHandling: oversize,
		}},
		field{Cookies: &types.Cookies{
			MatchPattern: &types.CookieMatchPattern{IncludedCookies: names}, MatchScope: "KEY", OversizeHandling: oversize,
		}},
	)...))
}

// transforms returns some in no order of priority, which WAF leaves as it is.
func (g *generator) transforms() []types.TextTransformation {
	priorities := g.Perm(10)
	return times(1+g.IntN(3), func(i int) types.TextTransformation {
		return types.TextTransformation{Priority: int32(priorities[i]), Type: pick(g, types.TextTransformationTypeNone.Values()...)}
	})
}

func (g *generator) forwarded() *types.ForwardedIPConfig {
	return &types.ForwardedIPConfig{HeaderName: new("X-Forwarded-For"), FallbackBehavior: pick(g, types.FallbackBehaviorMatch.Values()...)}
}
