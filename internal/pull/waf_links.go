package pull

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

// unofferedInRegion are WAF's codes for a value of an enum that the region or partition does not have.
var unofferedInRegion = []string{"ValidationException", "WAFInvalidParameterException", "WAFInvalidOperationException"}

func (w *wafCopier) associations(acl wafSummary) (calls []fixture.Call) {
	for _, name := range api.ResourceTypeAmplify.Values() {
		kind := api.ResourceType(name)
		if (kind == api.ResourceTypeAmplify) != (w.scope == api.ScopeCloudfront) {
			continue
		}
		for _, arn := range w.protectedBy(acl, kind) {
			switch {
			case kind == api.ResourceTypeApplicationLoadBalancer && !w.named.balancers[arn]:
				w.leaveOut("The association of the web ACL %s with %s, which is not copied.", acl.Name, arn)
				continue
			case kind == api.ResourceTypeApiGateway:
				w.named.stages.add(arn)
			case kind == api.ResourceTypeCognitoUserPool:
				w.named.userPools.add(arn)
			}
			calls = append(calls, fixture.Call{Input: &api.AssociateWebACLInput{WebACLArn: acl.ARN, ResourceArn: arn}})
		}
	}
	return calls
}

func (w *wafCopier) protectedBy(acl wafSummary, kind api.ResourceType) []string {
	var listed api.ListResourcesForWebACLOutput
	input := &api.ListResourcesForWebACLInput{WebACLArn: acl.ARN, ResourceType: kind}
	switch {
	case kind != api.ResourceTypeApplicationLoadBalancer:
		w.readUnless(input, &listed, unofferedInRegion...)
	case !w.read(input, &listed):
		return w.balancersOf(acl.ARN)
	}
	slices.Sort(listed.ResourceArns)
	return listed.ResourceArns
}

// balancersOf returns the copied load balancers that a web ACL protects. It asks about each of them, once.
func (w *wafCopier) balancersOf(webACLARN string) []string {
	if w.protected != nil || w.scope != api.ScopeRegional {
		return w.protected[webACLARN]
	}
	w.protected = map[string][]string{}
	for _, arn := range w.named.balancers.sorted() {
		var got api.GetWebACLForResourceOutput
		switch {
		case !strings.Contains(arn, ":loadbalancer/app/"):
		case !w.read(&api.GetWebACLForResourceInput{ResourceArn: arn}, &got):
			w.leaveOutUnread("The web ACL of " + arn)
		case got.WebACL != nil:
			w.protected[got.WebACL.ARN] = append(w.protected[got.WebACL.ARN], arn)
		}
	}
	return w.protected[webACLARN]
}

func (w *wafCopier) logging(acl wafSummary) (calls []fixture.Call) {
	if w.logs == nil {
		w.listLogging()
	}
	for _, config := range w.logs[acl.ARN] {
		w.named.logDestinations.add(config.LogDestinationConfigs...)
		if config.LogScope == api.LogScopeCustomer {
			config.LogScope = ""
		}
		if config.LogType == api.LogTypeWafLogs {
			config.LogType = ""
		}
		config.ManagedByFirewallManager = nonEmpty(config.ManagedByFirewallManager)
		calls = append(calls, fixture.Call{Input: &api.PutLoggingConfigurationInput{LoggingConfiguration: config}})
	}
	return calls
}

func (w *wafCopier) listLogging() {
	w.logs = map[string][]api.LoggingConfiguration{}
	for _, name := range api.LogScopeCustomer.Values() {
		var listed api.ListLoggingConfigurationsOutput
		input := &api.ListLoggingConfigurationsInput{Scope: w.scope, LogScope: api.LogScope(name), Limit: new(wafPage)}
		if input.LogScope != api.LogScopeCustomer {
			w.readUnless(input, &listed, unofferedInRegion...)
		} else if unknown, ok := w.readKnowing(input, &listed); !ok {
			w.leaveOutUnread("The logging configurations of web ACLs")
		} else {
			w.leaveOutUnknown(unknown, "WAF's logging configurations")
		}
		for _, config := range listed.LoggingConfigurations {
			if cmp.Or(config.LogScope, api.LogScopeCustomer) == input.LogScope {
				w.logs[config.ResourceArn] = append(w.logs[config.ResourceArn], config)
			}
		}
	}
}
