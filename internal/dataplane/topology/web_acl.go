package topology

import (
	"context"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
)

// WebACL is a web ACL that can look up what its rules refer to. It implements waf.Resources.
type WebACL struct {
	*api.WebACL
	reader   *Reader
	protects Balancer
}

func (r *Reader) webACL(c *call.Context, b Balancer) (*WebACL, error) {
	out, err := r.WAFv2.GetWebACLForResource(c, &api.GetWebACLForResourceInput{ResourceArn: b.ARN})
	if err != nil || out.WebACL == nil {
		return nil, err
	}
	return &WebACL{out.WebACL, r, b}, nil
}

// RuleGroup returns a rule group, or nil.
func (w *WebACL) RuleGroup(arn string) *api.RuleGroup {
	return get(w, w.reader.WAFv2.GetRuleGroup, &api.GetRuleGroupInput{ARN: &arn}).RuleGroup
}

// IPSet returns an IP set, or nil.
func (w *WebACL) IPSet(arn string) *api.IPSet {
	name, id := nameAndID(arn)
	return get(w, w.reader.WAFv2.GetIPSet, &api.GetIPSetInput{Name: name, Id: id, Scope: api.ScopeRegional}).IPSet
}

// RegexPatternSet returns a regex pattern set, or nil.
func (w *WebACL) RegexPatternSet(arn string) *api.RegexPatternSet {
	name, id := nameAndID(arn)
	in := &api.GetRegexPatternSetInput{Name: name, Id: id, Scope: api.ScopeRegional}
	return get(w, w.reader.WAFv2.GetRegexPatternSet, in).RegexPatternSet
}

// get returns an operation's output, which is empty if the resource is not found.
func get[In, Out any](w *WebACL, operation func(*call.Context, *In) (*Out, error), in *In) Out {
	out, _ := view(context.Background(), w.reader, w.protects, func(c *call.Context) (*Out, error) { return operation(c, in) })
	return opt.Value(out)
}

// nameAndID reads an ARN that ends in regional/TYPE/NAME/ID.
func nameAndID(arn string) (name, id string) {
	if parts := strings.Split(arn, "/"); len(parts) == 4 {
		return parts[2], parts[3]
	}
	return "", ""
}
