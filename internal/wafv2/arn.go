package wafv2

import (
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// globalRegion is the only region that answers for the CLOUDFRONT scope.
const globalRegion = "us-east-1"

// How ARNs and keys name the two scopes.
const (
	globalRealm   = "global"
	regionalRealm = "regional"
)

var (
	scopeInWrongRegion = Rules.Add(invalid("wafv2.scope.region", rule.Observed, wrongScope, "SCOPE_VALUE", "CLOUDFRONT"))
	unusableARN        = Rules.AddFixed(invalid("wafv2.resource.arn", rule.Observed, badARN, "RESOURCE_ARN", "%s"))
)

func checkScope(c *call.Context, scope api.Scope) {
	if scope == api.ScopeCloudfront && c.Region != globalRegion {
		c.Refuse(scopeInWrongRegion)
	}
}

func realmOf(scope api.Scope) string {
	if scope == api.ScopeCloudfront {
		return globalRealm
	}
	return regionalRealm
}

// arnParts are the parts of any service's ARN. They are all empty for a string that is not one.
type arnParts struct {
	partition, service, region, account, resource string
}

func splitARN(arn string) arnParts {
	parts := strings.SplitN(arn, ":", 6)
	if len(parts) < 6 || parts[0] != "arn" || parts[1] == "" {
		return arnParts{}
	}
	return arnParts{parts[1], parts[2], parts[3], parts[4], parts[5]}
}

// locator is what the ARN of a web ACL, rule group, IP set or regex pattern set says of it.
type locator struct {
	realm, kind, name string
}

// locate returns the zero locator for any other ARN.
func locate(arn string) locator {
	parts := splitARN(arn)
	path := strings.SplitN(parts.resource, "/", 4)
	if parts.service != "wafv2" || len(path) < 4 || path[0] != globalRealm && path[0] != regionalRealm {
		return locator{}
	}
	return locator{realm: path[0], kind: path[1], name: path[2]}
}

// key returns the key of the record. Keys make names unique within a scope, and put a scope's records in WAF's order.
func (l locator) key() string {
	return l.realm + "/" + l.name
}
