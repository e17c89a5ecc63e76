package waf

import (
	"net/http"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/wafv2/managed"
)

const (
	botControl      = "AWSManagedRulesBotControlRuleSet"
	accountTakeover = "AWSManagedRulesATPRuleSet"
)

func (ev *evaluation) runManagedGroup(own *ruleSet, via *api.Rule, s *api.ManagedRuleGroupStatement) {
	outer := ev.inspect(own, via.Name)
	reached := outer.scopeDown(s.ScopeDownStatement)
	ev.labels.merge(outer.found, known(true))
	if reached.no() {
		return
	}
	g, ok := managed.Find(s.VendorName, s.Name)
	if !ok {
		ev.skipGroup(via, "awswaf:managed:", unknown("the rules of "+s.VendorName+"'s "+s.Name+" are not known"))
		return
	}
	if g.Config != "" {
		// The bot, fraud and DDoS groups add many labels beside those of their rules.
		why := notEvaluated(RuleRef{Rule: via.Name})
		for _, namespace := range []string{g.LabelNamespace, "awswaf:managed:token:", "awswaf:managed:captcha:"} {
			ev.labels.suspect(why, namespace)
		}
	}
	if g.Name == accountTakeover {
		reached = reached.and(ev.isLogin(s.ManagedRuleGroupConfigs))
	}

	set := &ruleSet{
		reached: reached, via: via, name: g.Vendor + "#" + g.Name, overrides: s.RuleActionOverrides, excluded: s.ExcludedRules,
	}
	targeted := slices.ContainsFunc(s.ManagedRuleGroupConfigs, func(c api.ManagedRuleGroupConfig) bool {
		return opt.Value(c.AWSManagedRulesBotControlRuleSet).InspectionLevel == api.InspectionLevelTargeted
	})
	for _, r := range g.Rules {
		if strings.HasPrefix(r.Name, "TGT_") && !targeted {
			continue
		}
		in := ev.inspect(set, r.Name)
		action := effect{action: Action(strings.ToUpper(string(r.Action)))}
		if in.conclude(in.managedRule(g.Name, r.Name), action, strings.Fields(r.Label), nil) {
			return
		}
	}
}

// isLogin answers whether the request is one that the account takeover group inspects.
func (ev *evaluation) isLogin(configs []api.ManagedRuleGroupConfig) answer {
	return known(ev.req.Method == http.MethodPost).and(some(configs, func(c api.ManagedRuleGroupConfig) answer {
		config := opt.Or(c.AWSManagedRulesATPRuleSet, api.AWSManagedRulesATPRuleSet{LoginPath: opt.Value(c.LoginPath)})
		if opt.Value(config.EnableRegexInPath) {
			return ev.regex(config.LoginPath)(ev.req.Path)
		}
		return known(config.LoginPath != "" && strings.HasPrefix(lowercase(ev.req.Path), lowercase(config.LoginPath)))
	}))
}
