package wafv2

import (
	"cmp"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	notFound = Rules.AddFixed(rule.Rule{
		ID: "wafv2.resource.not-found", Code: api.ErrWAFNonexistentItemException, Evidence: rule.Observed,
		Message: "AWS WAF couldn’t perform the operation because your resource doesn’t exist.",
		Source:  "https://github.com/cloud-custodian/cloud-custodian/tree/df800e9/tests/data/placebo/test_wafv2_set_logging_invalid_destination",
	})
	unavailable = Rules.Add(rule.Rule{
		ID: "wafv2.resource.unavailable", Code: api.ErrWAFUnavailableEntityException, Evidence: rule.Observed,
		Message: "AWS WAF couldn’t retrieve the resource that you requested. Retry your request.",
		Source:  "https://github.com/aws/aws-pdk/issues/508",
	})
	duplicateName = Rules.AddFixed(rule.Rule{
		ID: "wafv2.resource.duplicate", Code: api.ErrWAFDuplicateItemException, Evidence: rule.Observed,
		Message: "AWS WAF couldn’t perform the operation because some resource in your request is a duplicate of an existing one.",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/pull/12284",
	})
	inUse = Rules.Add(rule.Rule{
		ID: "wafv2.resource.in-use", Code: api.ErrWAFAssociatedItemException, Evidence: rule.Observed,
		Message: "AWS WAF couldn’t perform the operation because your resource is being used by another resource " +
			"or it’s associated with another resource.",
		Source: "https://github.com/hashicorp/terraform-provider-aws/issues/28331",
	})
	staleLockToken = Rules.Add(rule.Rule{
		ID: "wafv2.resource.lock-token", Code: api.ErrWAFOptimisticLockException, Evidence: rule.Observed,
		Message: "AWS WAF couldn’t save your changes because someone changed the resource after you started to edit it. " +
			"Reapply your changes.",
		Source: "https://github.com/hashicorp/terraform-provider-aws/issues/45787",
	})
	notIdentified = Rules.AddFixed(invalid(notOne, "RESOURCE_ARN", "ARN", rule.Rule{
		ID: "wafv2.resource.identifier", Evidence: rule.Documented,
		Source: "https://docs.aws.amazon.com/waf/latest/APIReference/API_GetWebACL.html",
	}))
)

// entity is what web ACLs, rule groups, IP sets and regex pattern sets have in common.
type entity struct {
	ARN         string        `json:"arn"`
	ID          string        `json:"id"`
	Name        string        `json:"name"`
	Description string        `json:"description,omitzero"`
	LockToken   string        `json:"lock_token"`
	Tags        resource.Tags `json:"tags,omitzero"`
	// Existing says that a fixture has loaded the resource as one that exists on AWS.
	Existing bool `json:"existing,omitzero"`
	// Unknown names the members that AWS described it with, and that fakelb's model lacks. An update replaces those too.
	Unknown string `json:"unknown_members,omitzero"`
}

func (e *entity) common() *entity { return e }

// revised returns the entity as an update leaves it.
func (e *entity) revised(description *string) entity {
	next := *e
	next.Description, next.LockToken, next.Unknown = opt.Value(description), id.UUID(), ""
	return next
}

func (e *entity) checkLock(c *call.Context, lockToken string) {
	if lockToken != e.LockToken {
		c.Refuse(staleLockToken)
	}
}

// checkDeletable refuses to delete an entity that has changed, or that a rule refers to.
func (e *entity) checkDeletable(c *call.Context, lockToken string) {
	if e.checkLock(c, lockToken); isReferenced(c, e.ARN) {
		c.Refuse(inUse)
	}
}

// summary is any of the model's four names for one structure.
type summary interface {
	api.WebACLSummary | api.RuleGroupSummary | api.IPSetSummary | api.RegexPatternSetSummary
}

func summarize[S summary](e *entity) S {
	return S(api.WebACLSummary{ARN: &e.ARN, Id: &e.ID, Name: &e.Name, Description: &e.Description, LockToken: &e.LockToken})
}

// entities holds the four tables by their names in ARNs, for the operations that take any entity.
var entities = map[string]*resource.Part[entity]{
	webACLs.name:    resource.PartOf(&webACLs.Kind, webACLs.entity),
	ruleGroups.name: resource.PartOf(&ruleGroups.Kind, ruleGroups.entity),
	ipSets.name:     resource.PartOf(&ipSets.Kind, ipSets.entity),
	regexSets.name:  resource.PartOf(&regexSets.Kind, regexSets.entity),
}

// anyEntity returns the table that an ARN is of, or else one that refuses it.
func anyEntity(arn string) *resource.Part[entity] {
	return cmp.Or(entities[locate(arn).kind], entities[webACLs.name])
}
