package elbv2

import (
	"slices"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// Stores are shared through AWS Resource Access Manager, which fakelb lacks. So none has a resource policy,
// and every association is within one account.
var (
	associationNotFound = Rules.AddFixed(rule.Rule{
		ID: "elbv2.trust-store.association-not-found", Code: api.ErrAssociationNotFound, Evidence: rule.Documented,
		Message: "Trust store '%s' is not associated with '%s'",
	})
	associationNotShared = Rules.AddFixed(rule.Rule{
		ID: "elbv2.trust-store.association-same-account", Code: api.ErrDeleteAssociationSameAccount, Evidence: rule.Documented,
		Message: "The specified association cannot be within the same account",
	})
	policyNotFound = Rules.AddFixed(rule.Rule{
		ID: "elbv2.trust-store.policy-not-found", Code: api.ErrResourceNotFound, Evidence: rule.Documented,
		Message: "No resource policy was found for '%s'",
	})
)

func (s *Service) DescribeTrustStoreAssociations(
	c *call.Context, in *api.DescribeTrustStoreAssociationsInput,
) (*api.DescribeTrustStoreAssociationsOutput, error) {
	ts, err := trustStores.Find(c, in.TrustStoreArn)
	if err != nil {
		return nil, err
	}
	users, next := resource.Cut(resource.PageAt(c, in.Marker, in.PageSize), listenersByTrustStore.Find(c.Tx, ts.ARN), listeners.ID)
	associations := list.Map(users, func(l *listener) api.TrustStoreAssociation { return api.TrustStoreAssociation{ResourceArn: &l.ARN} })
	return &api.DescribeTrustStoreAssociationsOutput{TrustStoreAssociations: associations, NextMarker: next}, nil
}

func (s *Service) DeleteSharedTrustStoreAssociation(
	c *call.Context, in *api.DeleteSharedTrustStoreAssociationInput,
) (*api.DeleteSharedTrustStoreAssociationOutput, error) {
	ts, err := trustStores.Find(c, in.TrustStoreArn)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(listenersByTrustStore.Find(c.Tx, ts.ARN), func(l *listener) bool { return l.ARN == in.ResourceArn }) {
		return nil, c.Refuse(associationNotShared)
	}
	return nil, c.Refuse(associationNotFound, ts.ARN, in.ResourceArn)
}

func (s *Service) GetResourcePolicy(c *call.Context, in *api.GetResourcePolicyInput) (*api.GetResourcePolicyOutput, error) {
	if _, err := kindOf(c, in.ResourceArn); err != nil {
		return nil, err
	}
	return nil, c.Refuse(policyNotFound, in.ResourceArn)
}
