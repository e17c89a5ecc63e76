package wafv2

import (
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

const (
	maxLabelNamespaces = 5
	maxLabelComponent  = 128
)

var (
	labelTooLong    = Rules.Add(invalid("wafv2.label.size", rule.Documented, outOfBounds, noField, "Label"))
	emptyInLabel    = Rules.Add(invalid("wafv2.label.empty-component", rule.Unverified, outOfBounds, noField, "Label"))
	sharedLabel     = Rules.Add(invalid("wafv2.label.duplicate", rule.Unverified, duplicated, "RULE", "%s"))
	reservedInLabel = Rules.Add(invalid("wafv2.label.reserved-word", rule.Documented, unsupported, "RULE", "%s"))
	labelOnGroup    = Rules.Add(invalid("wafv2.label.on-group-rule", rule.Documented, unsupported, "RULE", "RuleLabels"))
	labelMatchKey   = Rules.Add(invalid("wafv2.label.match-key", rule.Unverified, unsupported, "LABEL_MATCH_STATEMENT", "%s"))
)

func checkLabels(c *call.Context, r *api.Rule) {
	if len(r.RuleLabels) > 0 && refersToGroup(&r.Statement) {
		c.Refuse(labelOnGroup)
	}
	checkDistinct(c, sharedLabel, r.RuleLabels, func(l api.Label) string { return l.Name })
	for _, label := range r.RuleLabels {
		if strings.Count(label.Name, ":") > maxLabelNamespaces {
			c.Refuse(labelTooLong)
		}
		for component := range strings.SplitSeq(label.Name, ":") {
			if len(component) > maxLabelComponent {
				c.Refuse(labelTooLong)
			}
			switch component {
			case "":
				c.Refuse(emptyInLabel)
			case "awswaf", "aws", "waf", "managed", "rulegroup", "webacl", "regexpatternset", "ipset":
				c.Refuse(reservedInLabel, label.Name)
			}
		}
	}
}

func checkLabelMatch(c *call.Context, m *api.LabelMatchStatement) {
	if strings.HasSuffix(m.Key, ":") != (m.Scope == api.LabelMatchScopeNamespace) {
		c.Refuse(labelMatchKey, m.Key)
	}
}

func labelNamespace(c *call.Context, kindName, name string) string {
	return "awswaf:" + c.Account + ":" + kindName + ":" + name + ":"
}

func availableLabels(namespace string, rules []api.Rule) []api.LabelSummary {
	var names []string
	for i := range rules {
		for _, label := range rules[i].RuleLabels {
			names = append(names, namespace+label.Name)
		}
	}
	return summarizeLabels(names)
}

func consumedLabels(rules []api.Rule) []api.LabelSummary {
	var names []string
	for s := range statement.All(rules) {
		if s.LabelMatchStatement != nil {
			names = append(names, s.LabelMatchStatement.Key)
		}
	}
	return summarizeLabels(names)
}

// summarizeLabels sorts names and lists each once. It returns nil for none.
func summarizeLabels(names []string) []api.LabelSummary {
	slices.Sort(names)
	var summaries []api.LabelSummary
	for _, name := range slices.Compact(names) {
		summaries = append(summaries, api.LabelSummary{Name: &name})
	}
	return summaries
}
