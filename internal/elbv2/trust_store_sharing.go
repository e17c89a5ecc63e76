package elbv2

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// Stores are shared through AWS Resource Access Manager, which fakelb lacks. So none has a resource policy,
// and every association that a store knows of is within one account.
var (
	associationNotFound = Rules.AddFixed(rule.Rule{
		ID: "elbv2.trust-store.association-not-found", Code: api.ErrAssociationNotFound, Evidence: rule.Documented,
		Message: "Trust store '%s' is not associated with '%s'",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#TrustStoreAssociationNotFoundException",
	})
	associationNotShared = Rules.AddFixed(rule.Rule{
		ID: "elbv2.trust-store.association-same-account", Code: api.ErrDeleteAssociationSameAccount, Evidence: rule.Documented,
		Message: "The specified association cannot be within the same account",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#DeleteAssociationSameAccountException",
	})
	policyNotFound = Rules.AddFixed(rule.Rule{
		ID: "elbv2.trust-store.policy-not-found", Code: api.ErrResourceNotFound, Evidence: rule.Documented,
		Message: "No resource policy was found for '%s'",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#ResourceNotFoundException",
	})
)

// mayBeShared reports whether an ARN is that of another account's store in the call's region, and can be taken on trust.
func mayBeShared(c *call.Context, storeARN string) bool {
	parts, err := arn.Parse(storeARN)
	return err == nil && parts.AccountID != "" && parts.AccountID != c.Account && !c.Settings.KnownReferences &&
		trustStoreForm.fits(c, strings.Replace(storeARN, ":"+parts.AccountID+":", ":"+c.Account+":", 1))
}

func (s *Service) DescribeTrustStoreAssociations(
	c *call.Context, in *api.DescribeTrustStoreAssociationsInput,
) (*api.DescribeTrustStoreAssociationsOutput, error) {
	ts, err := trustStores.Find(c, in.TrustStoreArn)
	if err != nil {
		return nil, err
	}
	page := resource.PageAt(c, in.Marker, in.PageSize)
	users, next := resource.Take(page, listenersByTrustStore.FindFrom(c.Tx, ts.ARN, page.From))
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
