package elbv2

import (
	"fmt"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	revocationNotFound = Rules.AddFixed(rule.Rule{
		ID: "elbv2.revocation.not-found", Code: api.ErrRevocationIdNotFound, Evidence: rule.Documented,
		Message: "Revocation ID '%d' not found",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#RevocationIdNotFoundException",
	})
	noRevocations = Rules.Add(rule.Rule{
		ID: "elbv2.revocation.required", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "Revocation contents must be specified",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-truststore-revocation-content-required/meta.yaml",
	})
	revocationContentNotFound = Rules.Add(rule.Rule{
		ID: "elbv2.revocation.content", Code: api.ErrRevocationContentNotFound, Evidence: rule.Documented,
		Message: "The revocation file '%s' does not exist",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#RevocationContentNotFoundException",
	})
	tooManyRevocations = Rules.Add(rule.Rule{
		ID: "elbv2.revocation.quota", Code: api.ErrTooManyTrustStoreRevocationEntries, Evidence: rule.Documented,
		Message: "The maximum number of revocation lists on trust store '%s' has been reached",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/application/load-balancer-limits.html",
	})
)

type revocation struct {
	ID   int64    `json:"id"`
	File s3Object `json:"file"`
	// Entries is absent if the file was taken on trust, and no fixture gave its size. It then counts as one.
	Entries *int64 `json:"entries,omitzero"`
	// Issuer and Serials are as in view.Revocations.
	Issuer  []byte   `json:"issuer,omitzero"`
	Serials []string `json:"serials,omitzero"`
}

func (r revocation) entries() int64 {
	return opt.Or(r.Entries, 1)
}

// findRevocations returns the revocations with these IDs, each once.
func (ts *trustStore) findRevocations(c *call.Context, ids []int64) ([]revocation, error) {
	var found []revocation
	for _, revocationID := range list.Distinct(ids) {
		i := slices.IndexFunc(ts.Revocations, func(r revocation) bool { return r.ID == revocationID })
		if i < 0 {
			return nil, c.Refuse(revocationNotFound, revocationID)
		}
		found = append(found, ts.Revocations[i])
	}
	return found, nil
}

func (s *Service) AddTrustStoreRevocations(
	c *call.Context, in *api.AddTrustStoreRevocationsInput,
) (*api.AddTrustStoreRevocationsOutput, error) {
	out := api.AddTrustStoreRevocationsOutput{TrustStoreRevocations: []api.TrustStoreRevocation{}}
	return &out, trustStores.Update(c, in.TrustStoreArn, func(ts *trustStore) {
		if len(in.RevocationContents) == 0 {
			c.Refuse(noRevocations)
		}
		for _, sent := range call.UntilRefused(c, in.RevocationContents) {
			file := s3Object{opt.Value(sent.S3Bucket), opt.Value(sent.S3Key), opt.Value(sent.S3ObjectVersion)}
			added := revocation{ID: ts.nextRevocationID(c), File: file}
			s.readRevocations(c, &added)
			added.countEntries(c)
			if ts.Revocations = append(ts.Revocations, added); len(ts.Revocations) > c.Limit(revocationsPerStore) {
				c.Refuse(tooManyRevocations, ts.ARN)
			}
			out.TrustStoreRevocations = append(out.TrustStoreRevocations, ts.describeRevocation(added))
		}
	})
}

func (s *Service) RemoveTrustStoreRevocations(
	c *call.Context, in *api.RemoveTrustStoreRevocationsInput,
) (*api.RemoveTrustStoreRevocationsOutput, error) {
	return &api.RemoveTrustStoreRevocationsOutput{}, trustStores.Update(c, in.TrustStoreArn, func(ts *trustStore) {
		if _, err := ts.findRevocations(c, in.RevocationIds); err == nil {
			ts.Revocations = slices.DeleteFunc(ts.Revocations, func(r revocation) bool { return slices.Contains(in.RevocationIds, r.ID) })
		}
	})
}

func (s *Service) DescribeTrustStoreRevocations(
	c *call.Context, in *api.DescribeTrustStoreRevocationsInput,
) (*api.DescribeTrustStoreRevocationsOutput, error) {
	ts, err := trustStores.Find(c, in.TrustStoreArn)
	if err != nil {
		return nil, err
	}
	selected := ts.Revocations
	if len(in.RevocationIds) > 0 {
		if selected, err = ts.findRevocations(c, in.RevocationIds); err != nil {
			return nil, err
		}
	}
	byID := func(r revocation) string { return fmt.Sprintf("%019d", r.ID) }
	found, next := resource.Cut(resource.PageAt(c, in.Marker, in.PageSize), selected, byID)
	described := list.Map(found, func(r revocation) api.DescribeTrustStoreRevocation {
		return api.DescribeTrustStoreRevocation(ts.describeRevocation(r))
	})
	return &api.DescribeTrustStoreRevocationsOutput{TrustStoreRevocations: described, NextMarker: next}, nil
}

func (s *Service) GetTrustStoreRevocationContent(
	c *call.Context, in *api.GetTrustStoreRevocationContentInput,
) (*api.GetTrustStoreRevocationContentOutput, error) {
	ts, err := trustStores.Find(c, in.TrustStoreArn)
	if err != nil {
		return nil, err
	}
	found, err := ts.findRevocations(c, []int64{in.RevocationId})
	if err != nil {
		return nil, err
	}
	return &api.GetTrustStoreRevocationContentOutput{Location: new(found[0].File.location())}, nil
}

func (ts *trustStore) describeRevocation(r revocation) api.TrustStoreRevocation {
	return api.TrustStoreRevocation{
		TrustStoreArn: &ts.ARN, RevocationId: &r.ID, RevocationType: api.RevocationTypeCrl,
		NumberOfRevokedEntries: new(r.entries()),
	}
}
