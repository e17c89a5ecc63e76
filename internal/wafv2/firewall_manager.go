package wafv2

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

var heldByFirewallManager = Rules.Add(rule.Rule{
	ID: "wafv2.web-acl.firewall-manager", Code: api.ErrWAFInvalidOperationException, Evidence: rule.Documented,
	Message: "The operation is not valid for a web ACL that Firewall Manager manages.",
	Source:  "https://docs.aws.amazon.com/waf/latest/APIReference/API_DeleteWebACL.html",
})

// firewallManager is what that service has done to a web ACL. fakelb lacks the service, so only a fixture can say.
type firewallManager struct {
	Managed     bool                           `json:"managed,omitzero"`
	Retrofitted bool                           `json:"retrofitted,omitzero"`
	Before      []api.FirewallManagerRuleGroup `json:"pre_process_groups,omitzero"`
	After       []api.FirewallManagerRuleGroup `json:"post_process_groups,omitzero"`
}

func assignedFirewallManager(c *call.Context) firewallManager {
	return firewallManager{
		Managed: assignedFlag(c, "ManagedByFirewallManager"), Retrofitted: assignedFlag(c, "RetrofittedByFirewallManager"),
		Before: assignedGroups(c, "PreProcessFirewallManagerRuleGroups"), After: assignedGroups(c, "PostProcessFirewallManagerRuleGroups"),
	}
}

func assignedFlag(c *call.Context, name string) bool {
	text := c.TakeAssigned(name)
	flag, err := strconv.ParseBool(text)
	if text != "" && err != nil {
		c.RejectAssigned(name, text, "must be true or false")
	}
	return flag
}

func assignedGroups(c *call.Context, name string) (groups []api.FirewallManagerRuleGroup) {
	text := c.TakeAssigned(name)
	if text == "" {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&groups); err != nil {
		c.RejectAssigned(name, text, "must be the JSON of that member of a web ACL: "+err.Error())
	}
	return groups
}

func (f *firewallManager) references() []string {
	return statement.References(statement.OfFirewallManager(slices.Concat(f.Before, f.After)))
}

func (s *Service) DeleteFirewallManagerRuleGroups(
	c *call.Context, in *api.DeleteFirewallManagerRuleGroupsInput,
) (*api.DeleteFirewallManagerRuleGroupsOutput, error) {
	next := id.UUID()
	err := webACLs.Update(c, in.WebACLArn, func(a *webACL) {
		if a.checkLock(c, in.WebACLLockToken); a.FirewallManager.Managed || a.FirewallManager.Retrofitted {
			c.Refuse(heldByFirewallManager)
		}
		a.LockToken, a.FirewallManager.Before, a.FirewallManager.After = next, nil, nil
	})
	return &api.DeleteFirewallManagerRuleGroupsOutput{NextWebACLLockToken: &next}, err
}
