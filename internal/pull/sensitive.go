package pull

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

// sensitiveValues names the values in calls that may be secrets, such as a header by which an origin knows its CDN.
// AWS shows them to any reader, and they stay in the file: with a stand-in, a plan would change the rule, and a request
// would take another way than in production.
func sensitiveValues(calls []fixture.Call) []string {
	var found findings
	for _, call := range calls {
		switch input := call.Input.(type) {
		case *elbv2api.CreateRuleInput:
			found.inListenerRule(input)
		case *wafv2api.CreateWebACLInput:
			found.inRules("web ACL "+input.Name, input.Rules)
			found.inAction("the default action of web ACL "+input.Name, wafv2api.RuleAction{Allow: input.DefaultAction.Allow})
		case *wafv2api.CreateRuleGroupInput:
			found.inRules("rule group "+input.Name, input.Rules)
		case *wafv2api.CreateAPIKeyInput:
			found.add("The file holds WAF's CAPTCHA API keys, as the pages that use them do.")
		}
	}
	return found.sorted()
}

type findings struct{ set }

// note judges a header or a query argument by its name.
func (f *findings) note(holder, name string) {
	hints := []string{"auth", "bypass", "cookie", "key", "origin-", "passw", "secret", "signature", "token", "verif"}
	if slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(strings.ToLower(name), hint) }) {
		f.add(fmt.Sprintf("The value of %s in %s may be a secret.", name, holder))
	}
}

func (f *findings) inListenerRule(rule *elbv2api.CreateRuleInput) {
	holder := "a rule of " + rule.ListenerArn
	for _, condition := range rule.Conditions {
		f.note(holder, opt.Value(opt.Value(condition.HttpHeaderConfig).HttpHeaderName))
		for _, pair := range opt.Value(condition.QueryStringConfig).Values {
			f.note(holder, opt.Value(pair.Key))
		}
	}
}

func (f *findings) inRules(owner string, rules []wafv2api.Rule) {
	for i := range rules {
		holder := "rule " + rules[i].Name + " of " + owner
		f.inAction(holder, opt.Value(rules[i].Action))
		for s := range statement.Of(&rules[i]) {
			if in, ok := statement.InspectionOf(s); ok && (s.ByteMatchStatement != nil || s.RegexMatchStatement != nil) {
				f.note(holder, opt.Value(in.Field.SingleHeader).Name)
				f.note(holder, opt.Value(in.Field.SingleQueryArgument).Name)
				f.note(holder, strings.Join(opt.Value(in.Field.Headers).MatchPattern.IncludedHeaders, ", "))
				f.note(holder, strings.Join(opt.Value(in.Field.Cookies).MatchPattern.IncludedCookies, ", "))
			}
		}
	}
}

func (f *findings) inAction(holder string, action wafv2api.RuleAction) {
	for _, header := range statement.InsertedHeaders(action) {
		f.note(holder, header.Name)
	}
}
