package console

import (
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/service/view"
)

// Rule is a listener's rule in a few words. It holds only members that are picked here, so never a client secret.
type Rule struct {
	// Priority is 0 for a default rule.
	Priority int `json:"priority,omitzero"`
	// Conditions must all hold, each for any of its values.
	Conditions []Phrase `json:"conditions,omitzero"`
	// Steps are the transforms, and the actions other than forwarding.
	Steps   []Phrase `json:"steps,omitzero"`
	Forward []Share  `json:"forward,omitzero"`
}

// Phrase is fakelb's word for something, and the user's values for it.
type Phrase struct {
	Label  string   `json:"label"`
	Values []string `json:"values,omitzero"`
}

// Share is a target group's part of what a rule forwards.
type Share struct {
	Group   string  `json:"group"`
	Percent float64 `json:"percent"`
}

func drawRule(stored elbv2.RuleView) Rule {
	rule := Rule{Priority: int(stored.Priority)}
	for _, c := range stored.Conditions {
		rule.Conditions = append(rule.Conditions, conditionOf(c))
	}
	for _, t := range stored.Transforms {
		for _, rewrite := range opt.Value(t.HostHeaderRewriteConfig).Rewrites {
			rule.Steps = append(rule.Steps, phrase("rewrite host", rewrite.Regex+" → "+rewrite.Replace))
		}
		for _, rewrite := range opt.Value(t.UrlRewriteConfig).Rewrites {
			rule.Steps = append(rule.Steps, phrase("rewrite URL", rewrite.Regex+" → "+rewrite.Replace))
		}
	}
	for _, a := range routing.InOrder(stored.Actions) {
		if a.Type == api.ActionTypeEnumForward {
			rule.Forward = sharesOf(a)
		} else {
			rule.Steps = append(rule.Steps, actionOf(a))
		}
	}
	return rule
}

func conditionOf(c api.RuleCondition) Phrase {
	switch {
	case c.HostHeaderConfig != nil:
		return patterns("host", c.HostHeaderConfig.Values, c.HostHeaderConfig.RegexValues)
	case c.PathPatternConfig != nil:
		return patterns("path", c.PathPatternConfig.Values, c.PathPatternConfig.RegexValues)
	case c.HttpHeaderConfig != nil:
		return patterns("header "+opt.Value(c.HttpHeaderConfig.HttpHeaderName), c.HttpHeaderConfig.Values, c.HttpHeaderConfig.RegexValues)
	case c.HttpRequestMethodConfig != nil:
		return phrase("method", c.HttpRequestMethodConfig.Values...)
	case c.SourceIpConfig != nil:
		return phrase("source", append(slices.Clip(c.SourceIpConfig.Values), string(c.SourceIpConfig.IpAddressType))...)
	case c.QueryStringConfig != nil:
		p := phrase("query")
		for _, pair := range c.QueryStringConfig.Values {
			p.Values = append(p.Values, opt.Or(pair.Key, "*")+"="+opt.Value(pair.Value))
		}
		return p
	default: // only if the rule against unknown fields is disabled
		label, _, _ := strings.Cut(opt.Value(c.Field), "-")
		return phrase(label)
	}
}

func patterns(label string, globs, regexes []string) Phrase {
	if len(regexes) > 0 {
		label += " regex"
	}
	return phrase(label, slices.Concat(globs, regexes)...)
}

func actionOf(a api.Action) Phrase {
	switch {
	case a.FixedResponseConfig != nil:
		return phrase("respond "+a.FixedResponseConfig.StatusCode, opt.Value(a.FixedResponseConfig.MessageBody))
	case a.RedirectConfig != nil:
		return phrase("redirect "+strings.TrimPrefix(string(a.RedirectConfig.StatusCode), "HTTP_"), locationOf(a.RedirectConfig))
	case a.AuthenticateOidcConfig != nil:
		return phrase("sign in", a.AuthenticateOidcConfig.Issuer)
	case a.AuthenticateCognitoConfig != nil:
		return phrase("sign in", a.AuthenticateCognitoConfig.UserPoolDomain)
	case a.JwtValidationConfig != nil:
		return phrase("validate JWT", a.JwtValidationConfig.Issuer)
	default:
		return phrase(string(a.Type))
	}
}

func locationOf(c *api.RedirectActionConfig) string {
	location := strings.ToLower(opt.Or(c.Protocol, "#{protocol}")) + "://" + opt.Or(c.Host, "#{host}") + ":" +
		opt.Or(c.Port, "#{port}") + opt.Or(c.Path, "/#{path}")
	if query := opt.Or(c.Query, "#{query}"); query != "" {
		location += "?" + query
	}
	return location
}

func sharesOf(a api.Action) (shares []Share) {
	groups := opt.Value(a.ForwardConfig).TargetGroups
	var total int32
	for _, g := range groups {
		total += opt.Or(g.Weight, 1)
	}
	for _, g := range groups {
		shares = append(shares, Share{view.NameIn(opt.Value(g.TargetGroupArn)), 100 * float64(opt.Or(g.Weight, 1)) / float64(max(total, 1))})
	}
	return shares
}

// phrase leaves empty values out.
func phrase(label string, values ...string) Phrase {
	p := Phrase{Label: label}
	for _, v := range values {
		if v != "" {
			p.Values = append(p.Values, v)
		}
	}
	return p
}
