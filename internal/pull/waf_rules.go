package pull

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

// webACLs returns the calls for the chosen web ACLs and those of the copied load balancers, each with its associations and logging.
func (w *wafCopier) webACLs() (calls []fixture.Call) {
	var listed api.ListWebACLsOutput
	w.read(&api.ListWebACLsInput{Scope: w.scope, Limit: new(wafPage)}, &listed)
	for _, s := range w.summaries(listed.WebACLs) {
		chosen := w.Choice.picksName(s.Name) && w.Choice.picksTags(w.tagsByKey(s))
		if !chosen && len(w.balancersOf(s.ARN)) == 0 {
			continue
		}
		var got api.GetWebACLOutput
		if call, ok := w.get("web ACL", s, &api.GetWebACLInput{Scope: w.scope, Name: &s.Name, Id: &s.ID}, &got); ok {
			w.progress("Reading web ACL %s.", s.Name)
			w.named.webACLs.add(s.ARN)
			w.describeWebACL(&call, s, opt.Value(got.WebACL))
			assign(&call, "ApplicationIntegrationURL", opt.Value(got.ApplicationIntegrationURL))
			calls = append(calls, call)
			calls = append(calls, w.associations(s)...)
			calls = append(calls, w.logging(s)...)
		}
	}
	return calls
}

func (w *wafCopier) describeWebACL(call *fixture.Call, s wafSummary, acl api.WebACL) {
	input := new(api.CreateWebACLInput)
	w.alike(acl, input)
	input.Name, input.Scope, input.Description, input.Tags = s.Name, w.scope, nonEmpty(acl.Description), w.tags(s)
	if input.Rules = w.rules(acl.Rules); len(input.CustomResponseBodies) == 0 {
		input.CustomResponseBodies = nil
	}
	if opt.Value(input.OnSourceDDoSProtectionConfig).ALBLowReputationMode == api.LowReputationModeActiveUnderDdos {
		input.OnSourceDDoSProtectionConfig = nil
	}
	call.Input = input

	if acl.Capacity != nil { // AWS knows the cost of every group
		assign(call, "Capacity", strconv.FormatInt(*acl.Capacity, 10))
	}
	if opt.Value(acl.ManagedByFirewallManager) {
		assign(call, "ManagedByFirewallManager", "true")
	}
	if opt.Value(acl.RetrofittedByFirewallManager) {
		assign(call, "RetrofittedByFirewallManager", "true")
	}
	assign(call, "PreProcessFirewallManagerRuleGroups", w.firewallManagerGroups(acl.PreProcessFirewallManagerRuleGroups))
	assign(call, "PostProcessFirewallManagerRuleGroups", w.firewallManagerGroups(acl.PostProcessFirewallManagerRuleGroups))
}

// firewallManagerGroups returns the groups as JSON, since no input has a place for them.
func (w *wafCopier) firewallManagerGroups(groups []api.FirewallManagerRuleGroup) string {
	if len(groups) == 0 {
		return ""
	}
	slices.SortStableFunc(groups, func(a, b api.FirewallManagerRuleGroup) int { return cmp.Compare(a.Priority, b.Priority) })
	w.referenced.add(statement.References(statement.OfFirewallManager(groups))...)
	text, err := json.Marshal(groups)
	w.fail(err)
	return string(text)
}

func (w *wafCopier) ruleGroups() (calls []fixture.Call) {
	var listed api.ListRuleGroupsOutput
	w.read(&api.ListRuleGroupsInput{Scope: w.scope, Limit: new(wafPage)}, &listed)
	for _, s := range w.needed(listed.RuleGroups) {
		var got api.GetRuleGroupOutput
		call, ok := w.get("rule group", s, &api.GetRuleGroupInput{Scope: w.scope, Name: &s.Name, Id: &s.ID}, &got)
		if !ok {
			continue
		}
		input := new(api.CreateRuleGroupInput)
		w.alike(got.RuleGroup, input)
		input.Name, input.Scope, input.Description, input.Tags = s.Name, w.scope, nonEmpty(input.Description), w.tags(s)
		if input.Rules = w.rules(input.Rules); len(input.CustomResponseBodies) == 0 {
			input.CustomResponseBodies = nil
		}
		call.Input = input
		calls = append(calls, call)

		var shared api.GetPermissionPolicyOutput
		if !w.read(&api.GetPermissionPolicyInput{ResourceArn: s.ARN}, &shared) {
			w.leaveOutUnread("The permission policy of " + s.ARN)
		} else if opt.Value(shared.Policy) != "" {
			calls = append(calls, fixture.Call{Input: &api.PutPermissionPolicyInput{ResourceArn: s.ARN, Policy: *shared.Policy}})
		}
	}
	return calls
}

// rules notes what rules name, and returns them in order, or nil for none.
func (w *wafCopier) rules(rules []api.Rule) []api.Rule {
	w.referenced.add(statement.References(rules)...)
	return slices.SortedStableFunc(slices.Values(rules), func(a, b api.Rule) int { return cmp.Compare(a.Priority, b.Priority) })
}
