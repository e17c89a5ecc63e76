package wafv2

import (
	"cmp"
	"reflect"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
)

// contend acts as another writer of the resource that input is about: its lock token changes.
func contend(c *call.Context, input any) {
	arn := cmp.Or(namedBy(c, input), arnIn(input))
	// Without such a resource there is nothing to contend for, and the call itself will say so.
	if kind := anyEntity(arn); kind.Has(c, arn) {
		_ = kind.Update(c, arn, func(e *entity) { e.LockToken = id.UUID() })
	}
}

// namedBy returns the ARN of the entity that an input names by its scope, name and ID, if it does.
func namedBy(c *call.Context, input any) string {
	switch in := input.(type) {
	case *api.GetWebACLInput:
		return opt.Or(in.ARN, webACLs.arn(c, in.Scope, opt.Value(in.Name), opt.Value(in.Id)))
	case *api.UpdateWebACLInput:
		return webACLs.arn(c, in.Scope, in.Name, in.Id)
	case *api.DeleteWebACLInput:
		return webACLs.arn(c, in.Scope, in.Name, in.Id)
	case *api.GetRateBasedStatementManagedKeysInput:
		return webACLs.arn(c, in.Scope, in.WebACLName, in.WebACLId)
	case *api.GetRuleGroupInput:
		return opt.Or(in.ARN, ruleGroups.arn(c, in.Scope, opt.Value(in.Name), opt.Value(in.Id)))
	case *api.UpdateRuleGroupInput:
		return ruleGroups.arn(c, in.Scope, in.Name, in.Id)
	case *api.DeleteRuleGroupInput:
		return ruleGroups.arn(c, in.Scope, in.Name, in.Id)
	case *api.GetIPSetInput:
		return ipSets.arn(c, in.Scope, in.Name, in.Id)
	case *api.UpdateIPSetInput:
		return ipSets.arn(c, in.Scope, in.Name, in.Id)
	case *api.DeleteIPSetInput:
		return ipSets.arn(c, in.Scope, in.Name, in.Id)
	case *api.GetRegexPatternSetInput:
		return regexSets.arn(c, in.Scope, in.Name, in.Id)
	case *api.UpdateRegexPatternSetInput:
		return regexSets.arn(c, in.Scope, in.Name, in.Id)
	case *api.DeleteRegexPatternSetInput:
		return regexSets.arn(c, in.Scope, in.Name, in.Id)
	default:
		return ""
	}
}

// arnIn returns the ARN of the entity that an input is about, if it holds one.
func arnIn(input any) string {
	if in, ok := input.(*api.PutLoggingConfigurationInput); ok {
		return in.LoggingConfiguration.ResourceArn
	}
	v := reflect.ValueOf(input).Elem()
	for _, member := range []string{"WebACLArn", "WebAclArn", "ResourceARN", "ResourceArn"} {
		if arn := v.FieldByName(member); arn.IsValid() {
			return arn.String()
		}
	}
	return ""
}
