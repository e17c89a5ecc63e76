package elbv2

import (
	"cmp"
	"time"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// readingBundle is about how long AWS takes to make a trust store active.
const readingBundle = 10 * time.Second

var (
	trustStoresNotFound = Rules.AddFixed(rule.Rule{
		ID: "elbv2.trust-store.not-found", Code: api.ErrTrustStoreNotFound, Evidence: rule.Documented,
		Message: "One or more trust stores not found",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#TrustStoreNotFoundException",
	})
	duplicateTrustStore = Rules.Add(rule.Rule{
		ID: "elbv2.trust-store.duplicate", Code: api.ErrDuplicateTrustStoreName, Evidence: rule.Documented,
		Message: "A trust store with the name '%s' already exists",
		Inputs:  []string{"Name"},
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#DuplicateTrustStoreNameException",
	})
	trustStoreInUse = Rules.Add(rule.Rule{
		ID: "elbv2.trust-store.in-use", Code: api.ErrTrustStoreInUse, Evidence: rule.Documented,
		Message: "Trust store '%s' is currently in use by a listener",
		Inputs:  []string{"TrustStoreArn"},
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#TrustStoreInUseException",
	})
	tooManyTrustStores = Rules.Add(rule.Rule{
		ID: "elbv2.trust-store.quota", Code: api.ErrTooManyTrustStores, Evidence: rule.Documented,
		Message: "The maximum number of trust stores has been reached",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#TooManyTrustStoresException",
	})
	bundleNotFound = Rules.Add(rule.Rule{
		ID: "elbv2.trust-store.bundle", Code: api.ErrCaCertificatesBundleNotFound, Evidence: rule.Documented,
		Message: "The CA certificates bundle '%s' does not exist",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#CaCertificatesBundleNotFoundException",
	})
)

var (
	trustStoreForm = arnForm{noun: "trust store", prefix: "truststore", ids: 1}
	trustStores    = &resource.Kind[trustStore]{
		Table: store.Regional[trustStore](&Tables, "elbv2/trust-stores").Called("trust store"), ID: (*trustStore).arn,
		NotFound: trustStoresNotFound, Malformed: trustStoreForm.check,
	}

	trustStoresByName = store.NewIndex(trustStores.Table, func(ts *trustStore) []string { return []string{ts.Name} })
)

type trustStore struct {
	identity
	Name     string    `json:"name"`
	Bundle   s3Object  `json:"bundle"`
	ActiveAt time.Time `json:"active_at,omitzero"`
	// Certificates is absent if the bundle was taken on trust, and no fixture gave its size. It then counts as one.
	Certificates int32 `json:"certificates,omitzero"`
	// Authorities is the bundle as it was read, since a later change in S3 does not reach a trust store.
	Authorities string `json:"authorities,omitzero"`

	Revocations      []revocation `json:"revocations,omitzero"`
	LastRevocationID int64        `json:"last_revocation_id,omitzero"`
}

func (s *Service) CreateTrustStore(c *call.Context, in *api.CreateTrustStoreInput) (*api.CreateTrustStoreOutput, error) {
	arn := cmp.Or(trustStoreForm.claim(c, in.Name, trustStores.Has), trustStoreForm.newARN(c, in.Name))
	ts := &trustStore{
		identity: identity{ARN: arn, Tags: tagging.Add(c, nil, in.Tags)},
		Name:     in.Name,
		Bundle:   s3Object{in.CaCertificatesBundleS3Bucket, in.CaCertificatesBundleS3Key, opt.Value(in.CaCertificatesBundleS3ObjectVersion)},
		ActiveAt: c.Deadline(readingBundle),
	}
	s.readBundle(c, ts)
	ts.countCertificates(c)
	if trustStoresByName.Count(c.Tx, ts.Name) > 0 {
		c.Refuse(duplicateTrustStore, ts.Name)
	}
	if trustStores.Len(c.Tx) >= c.Limit(trustStoreQuota) {
		c.Refuse(tooManyTrustStores)
	}
	trustStores.Save(c, ts)
	return &api.CreateTrustStoreOutput{TrustStores: []api.TrustStore{ts.describe(c)}}, nil
}

func (s *Service) ModifyTrustStore(c *call.Context, in *api.ModifyTrustStoreInput) (*api.ModifyTrustStoreOutput, error) {
	var out api.ModifyTrustStoreOutput
	return &out, trustStores.Update(c, in.TrustStoreArn, func(ts *trustStore) {
		ts.Bundle = s3Object{in.CaCertificatesBundleS3Bucket, in.CaCertificatesBundleS3Key, opt.Value(in.CaCertificatesBundleS3ObjectVersion)}
		s.readBundle(c, ts)
		out.TrustStores = []api.TrustStore{ts.describe(c)}
	})
}

func (s *Service) DeleteTrustStore(c *call.Context, in *api.DeleteTrustStoreInput) (*api.DeleteTrustStoreOutput, error) {
	return &api.DeleteTrustStoreOutput{}, trustStores.Delete(c, in.TrustStoreArn, func(ts *trustStore) {
		if listenersByTrustStore.Lingers(c.Tx, ts.ARN) {
			c.Refuse(trustStoreInUse, ts.ARN)
		}
	})
}

func (s *Service) DescribeTrustStores(c *call.Context, in *api.DescribeTrustStoresInput) (*api.DescribeTrustStoresOutput, error) {
	var out api.DescribeTrustStoresOutput
	found, err := namedTrustStores(c, in)
	if err != nil {
		return nil, err
	}
	if page := resource.PageAt(c, in.Marker, in.PageSize); found == nil {
		found, out.NextMarker = trustStores.List(c, page, nil)
	} else {
		found, out.NextMarker = resource.Cut(page, found, trustStores.ID)
	}
	out.TrustStores = list.Map(found, func(ts *trustStore) api.TrustStore { return ts.describe(c) })
	return &out, nil
}

// namedTrustStores returns nil if the request names none.
func namedTrustStores(c *call.Context, in *api.DescribeTrustStoresInput) ([]*trustStore, error) {
	switch {
	case len(in.TrustStoreArns) > 0:
		if len(in.Names) > 0 {
			c.Refuse(mixedSelectors, "Trust store names and trust store ARNs")
		}
		return trustStores.FindAll(c, in.TrustStoreArns)
	case len(in.Names) > 0:
		return findNamed(c, trustStores, trustStoresByName, in.Names)
	default:
		return nil, nil
	}
}

func (s *Service) GetTrustStoreCaCertificatesBundle(
	c *call.Context, in *api.GetTrustStoreCaCertificatesBundleInput,
) (*api.GetTrustStoreCaCertificatesBundleOutput, error) {
	ts, err := trustStores.Find(c, in.TrustStoreArn)
	if err != nil {
		return nil, err
	}
	return &api.GetTrustStoreCaCertificatesBundleOutput{Location: new(ts.Bundle.location())}, nil
}

func (ts *trustStore) status(c *call.Context) api.TrustStoreStatus {
	if c.Now.Before(ts.ActiveAt) {
		return api.TrustStoreStatusCreating
	}
	return api.TrustStoreStatusActive
}

func (ts *trustStore) describe(c *call.Context) api.TrustStore {
	var revoked int64
	for _, r := range ts.Revocations {
		revoked += r.entries()
	}
	return api.TrustStore{
		TrustStoreArn:          &ts.ARN,
		Name:                   &ts.Name,
		Status:                 ts.status(c),
		NumberOfCaCertificates: new(max(ts.Certificates, 1)),
		TotalRevokedEntries:    &revoked,
	}
}
