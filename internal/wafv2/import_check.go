package wafv2

import (
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	switch r := stored.(type) {
	case *webACL:
		r.checkImported(c, webACLs.name)
		checkImportedRules(c, r.Rules)
	case *ruleGroup:
		r.checkImported(c, ruleGroups.name)
		checkImportedRules(c, r.Rules)
	case *ipSet:
		r.checkImported(c, ipSets.name)
	case *regexSet:
		r.checkImported(c, regexSets.name)
	case *association: // which outlasts its load balancer
		c.Key(r.ResourceARN)
		c.BelongsTo(webACLs, r.WebACLARN)
	case *loggingConfig:
		c.Key(loggingConfigs.ID(r))
		c.BelongsTo(webACLs, r.WebACLARN)
	}
}

func (e *entity) checkImported(c *store.Check, kind string) {
	at := locate(e.ARN)
	c.KnownAs(e.ARN)
	c.OwnARN(e.ARN)
	c.Require(strings.HasSuffix(e.ARN, "/"+kind+"/"+e.Name+"/"+e.ID), "the name and ID that its ARN has")
	c.Key(at.key())
}

func checkImportedRules(c *store.Check, rules []api.Rule) {
	for s := range statement.All(rules) {
		switch {
		case s.IPSetReferenceStatement != nil:
			c.Uses(ipSets, s.IPSetReferenceStatement.ARN)
		case s.RegexPatternSetReferenceStatement != nil:
			c.Uses(regexSets, s.RegexPatternSetReferenceStatement.ARN)
		case s.RuleGroupReferenceStatement != nil && c.IsOwn(s.RuleGroupReferenceStatement.ARN): // another account's is taken on trust
			c.Uses(ruleGroups, s.RuleGroupReferenceStatement.ARN)
		}
	}
}
