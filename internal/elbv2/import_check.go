package elbv2

import (
	"strings"

	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/store"
)

func init() { Tables.Check = checkImported }

func checkImported(c *store.Check, stored any) {
	switch r := stored.(type) {
	case *loadBalancer:
		c.KeyedByARN(r.ARN)
	case *targetGroup:
		c.KeyedByARN(r.ARN)
	case *trustStore:
		c.KeyedByARN(r.ARN)
	case *listener:
		c.KeyedByARN(r.ARN)
		c.BelongsTo(loadBalancers, r.LoadBalancerARN)
		c.BelongsTo(listenerRules, r.DefaultRuleARN)
		c.Require(isBelow(r.ARN, r.LoadBalancerARN), "the load balancer that its ARN names")
		c.Require(isBelow(r.DefaultRuleARN, r.ARN), "a default rule of its own")
		if arn := opt.Value(opt.Value(r.MutualAuthentication).TrustStoreArn); r.verifiesClients() && c.IsOwn(arn) {
			c.Uses(trustStores, arn) // another account's is taken on trust
		}
	case *listenerRule:
		c.KeyedByARN(r.ARN)
		c.BelongsTo(listeners, r.ListenerARN)
		c.BelongsTo(loadBalancers, r.LoadBalancerARN)
		c.Require(isBelow(r.ARN, r.ListenerARN), "the listener that its ARN names")
		c.Require(isBelow(r.ARN, r.LoadBalancerARN), "the load balancer that its ARN names")
		for _, arn := range targetGroupARNs(r.Actions) {
			c.Uses(targetGroups, arn)
		}
	case *target:
		c.Key(r.key())
		c.BelongsTo(targetGroups, r.GroupARN)
	}
}

// isBelow reports whether the path of one ARN continues that of another.
func isBelow(child, parent string) bool {
	_, childPath, _ := strings.Cut(child, "/")
	_, parentPath, _ := strings.Cut(parent, "/")
	rest, ok := strings.CutPrefix(childPath, parentPath)
	return ok && strings.HasPrefix(rest, "/")
}
