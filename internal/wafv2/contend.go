package wafv2

import (
	"cmp"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/aws/member"
	"github.com/fakelb/fakelb/internal/service/call"
)

// contend acts as another writer of the resource that input is about: its lock token changes.
// Without such a resource there is nothing to contend for, and the call itself will say so.
func contend(c *call.Context, input any) {
	first := func(paths ...string) string {
		for _, path := range paths {
			if values := member.Values(input, path); len(values) > 0 {
				return values[0]
			}
		}
		return ""
	}
	given := first("ARN", "WebACLArn", "WebAclArn", "ResourceARN", "ResourceArn", "LoggingConfiguration.ResourceArn")
	for name, kind := range entities {
		arn := cmp.Or(given, entityARN(c, api.Scope(first("Scope")), name, first("Name", "WebACLName"), first("Id", "WebACLId")))
		if kind.Has(c, arn) {
			_ = kind.Update(c, arn, func(e *entity) { e.LockToken = id.UUID() })
		}
	}
}
