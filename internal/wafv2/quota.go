package wafv2

import (
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const limitMessage = "AWS WAF couldn’t perform the operation because you exceeded your resource limit"

var (
	quotaExceeded = Rules.Add(rule.Rule{
		ID: "wafv2.quota.exceeded", Code: api.ErrWAFLimitsExceededException, Evidence: rule.Quoted, Message: limitMessage + " %s",
		Source: "https://github.com/badmintoncryer/cdk-preflight/blob/78746ab6/rules/wafv2/pf-wafv2-capacity/meta.yaml",
	})
	unnamedQuotaExceeded = quotaExceeded.Worded(limitMessage)
)

func checkQuota[N int | int64](c *call.Context, q *rule.Quota, count N) {
	switch {
	case count <= N(c.Limit(q)):
	case q == headersInAction || q == transformationsInStatement:
		c.Refuse(unnamedQuotaExceeded)
	default:
		c.Refuse(quotaExceeded, limitName(q))
	}
}

// usage is how much of each quota a resource takes.
type usage []struct {
	quota *rule.Quota
	count int
}

// check refuses what is over its quota, unless it is no more than in before, which is the same resource's earlier usage.
func (u usage) check(c *call.Context, before usage) {
	for i, use := range u {
		if use.count > before[i].count {
			checkQuota(c, use.quota, use.count)
		}
	}
}

// limitName returns AWS's name for a quota. Where that is not known, it is made from fakelb's, after the same pattern.
func limitName(q *rule.Quota) string {
	switch q {
	case capacityOfRuleGroup:
		return "NUM_CAPACITY_UNITS_IN_RULE_GROUP"
	case rateRulesInWebACL:
		return "NUM_RATEBASED_STATEMENT_IN_WEBACL"
	case rateRulesInRuleGroup:
		return "NUM_RATEBASED_STATEMENT_IN_RULE_GROUP"
	case referencesInRuleSet:
		return "NUM_REFERENCED_STATEMENT_IN_CONTAINER"
	case domainsInWebACL:
		return "NUM_TOKEN_DOMAINS_IN_WEBACL"
	case requestHeaders:
		return "NUM_CUSTOM_REQUEST_HTTPHEADER_IN_CONTAINER"
	case responseBodies:
		return "NUM_CUSTOM_RESPONSE_BODY_IN_CONTAINER"
	case bytesInAllBodies:
		return "TOTAL_SIZE_CUSTOM_RESPONSE_BODY_IN_CONTAINER_IN_KB"
	default:
		return "NUM_" + strings.ToUpper(strings.ReplaceAll(strings.TrimPrefix(q.Name, "wafv2-"), "-", "_"))
	}
}
