package wafv2

import (
	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/service/call"
)

// Managed rule sets belong to the vendors of managed rule groups, so an ordinary account owns none.

func (s *Service) ListManagedRuleSets(c *call.Context, in *api.ListManagedRuleSetsInput) (*api.ListManagedRuleSetsOutput, error) {
	checkScope(c, in.Scope)
	return &api.ListManagedRuleSetsOutput{ManagedRuleSets: []api.ManagedRuleSetSummary{}}, nil
}

func (s *Service) GetManagedRuleSet(c *call.Context, in *api.GetManagedRuleSetInput) (*api.GetManagedRuleSetOutput, error) {
	checkScope(c, in.Scope)
	return nil, c.Refuse(notFound)
}

func (s *Service) PutManagedRuleSetVersions(
	c *call.Context, in *api.PutManagedRuleSetVersionsInput,
) (*api.PutManagedRuleSetVersionsOutput, error) {
	checkScope(c, in.Scope)
	return nil, c.Refuse(notFound)
}

func (s *Service) UpdateManagedRuleSetVersionExpiryDate(
	c *call.Context, in *api.UpdateManagedRuleSetVersionExpiryDateInput,
) (*api.UpdateManagedRuleSetVersionExpiryDateOutput, error) {
	checkScope(c, in.Scope)
	return nil, c.Refuse(notFound)
}
