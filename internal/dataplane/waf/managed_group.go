package waf

import (
	"net/http"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/wafv2/managed"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

const (
	botControl      = "AWSManagedRulesBotControlRuleSet"
	accountTakeover = "AWSManagedRulesATPRuleSet"
)

func (ev *evaluation) runManagedGroup(own *ruleSet, via *statement.Prepared, s *api.ManagedRuleGroupStatement) {
	outer := ev.inspect(own, via, via.Name)
	reached := outer.whole(s.ScopeDownStatement)
	ev.labels.merge(outer.found)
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
		reached = reached.and(outer.isLogin(s.ManagedRuleGroupConfigs))
	}
	if versions := g.Versions(); s.Version != nil && !reached.no() && slices.Index(versions, *s.Version) != len(versions)-1 {
		reached = reached.guessed("only the rules of the default version are known, not those of " + *s.Version)
	}

	set := &ruleSet{
		reached: reached, via: via, name: g.Vendor + "#" + g.Name, overrides: s.RuleActionOverrides, excluded: s.ExcludedRules,
	}
	targeted := slices.ContainsFunc(s.ManagedRuleGroupConfigs, func(c api.ManagedRuleGroupConfig) bool {
		return opt.Value(c.AWSManagedRulesBotControlRuleSet).InspectionLevel == api.InspectionLevelTargeted
	})
	rules := managedRules()[g]
	ev.doubtUnknownRules(set, g)
	ev.verdict.NotEvaluated = slices.Grow(ev.verdict.NotEvaluated, len(rules)) // as most of them will be
	for i := range rules {
		r := &rules[i]
		if strings.HasPrefix(r.name, "TGT_") && !targeted {
			continue
		}
		in := ev.inspect(set, via, r.name)
		if in.conclude(in.managedRule(g.Name, r), effect{action: r.action}, r.labels, nil) {
			return
		}
	}
}

// doubtUnknownRules reports the overrides of rules that fakelb does not know of, since AWS keeps adding rules.
func (ev *evaluation) doubtUnknownRules(set *ruleSet, g *managed.Group) {
	for i := range set.overrides {
		o := &set.overrides[i]
		if !set.reached.no() && !slices.ContainsFunc(g.Rules, func(r managed.Rule) bool { return r.Name == o.Name }) {
			ref := RuleRef{Rule: set.via.Name, GroupRule: o.Name}
			ev.leaveUnjudged(ref, effectOf(&o.ActionToUse).action, "fakelb knows no such rule in "+g.Name)
		}
	}
}

// isLogin answers whether the request is one that the account takeover group inspects.
func (in *inspection) isLogin(configs []api.ManagedRuleGroupConfig) answer {
	if len(configs) == 0 {
		return flawed("no login path")
	}
	return known(in.req.Method == http.MethodPost).and(some(configs, func(c api.ManagedRuleGroupConfig) answer {
		config := opt.Or(c.AWSManagedRulesATPRuleSet, api.AWSManagedRulesATPRuleSet{LoginPath: opt.Value(c.LoginPath)})
		if opt.Value(config.EnableRegexInPath) {
			return in.regex(in.rule.Patterns[statement.LoginPattern(config.LoginPath)], []string{in.req.Path})
		}
		n, path := len(config.LoginPath), in.req.Path
		return known(n > 0 && lowercase(path[:min(n, len(path))]) == lowercase(config.LoginPath))
	}))
}
