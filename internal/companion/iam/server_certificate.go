package iam

import (
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/iamapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

var certificates = &resource.Kind[record]{
	Table:    store.Global[record](&Tables, "iam/server-certificates").Called("server certificate"),
	ID:       func(r *record) string { return r.Name },
	NotFound: notFound, Duplicate: duplicate, Key: nameKey,
	OnRemove: func(c *call.Context, r *record) { certificate.Retire(c, r.ARN) },
}

var (
	notFound = Rules.AddFixed(rule.Rule{
		ID: "iam.server-certificate.not-found", Code: api.ErrNoSuchEntity, Evidence: rule.Observed,
		Source: snapshots + "resource_providers/test_iam.snapshot.json", Message: "The Server Certificate with name %s cannot be found.",
	})
	duplicate = Rules.AddFixed(rule.Rule{
		ID: "iam.server-certificate.duplicate", Code: api.ErrEntityAlreadyExists, Evidence: rule.Documented,
		Source: reference + "UploadServerCertificate.html", Message: "The Server Certificate with name %s already exists.",
	})
	inUse = Rules.Add(rule.Rule{
		ID: "iam.server-certificate.in-use", Code: api.ErrDeleteConflict, Evidence: rule.Observed,
		Source:  "https://github.com/hashicorp/terraform/issues/3412",
		Message: "Certificate: %s is currently in use by %s. Please remove it first before deleting it from IAM.",
	})
	malformed = Rules.Add(rule.Rule{
		ID: "iam.server-certificate.malformed", Code: api.ErrMalformedCertificate, Evidence: rule.Documented,
		Source:  reference + "UploadServerCertificate.html",
		Message: "Unable to parse certificate. Please ensure the certificate is in PEM format.",
	})
	wrongKey = Rules.Add(rule.Rule{
		ID: "iam.server-certificate.key-mismatch", Code: api.ErrKeyPairMismatch, Evidence: rule.Documented,
		Source:  reference + "UploadServerCertificate.html",
		Message: "The private key did not match the public key provided. Please verify the key material and try again.",
	})
)

type record struct {
	ID   string `json:"id"`
	ARN  string `json:"arn"`
	Name string `json:"name"`
	Path string `json:"path"`
	// Body and Chain are PEM text, trimmed: Terraform would replace a certificate that came back with its last newline.
	Body       string        `json:"body"`
	Chain      string        `json:"chain,omitzero"`
	UploadedAt time.Time     `json:"uploaded_at"`
	ExpiresAt  time.Time     `json:"expires_at,omitzero"`
	Tags       resource.Tags `json:"tags,omitzero"`
}

func (r *record) arn(c *call.Context) string {
	return c.GlobalARN("iam", "server-certificate"+r.Path+r.Name)
}

// add stores r under its name and path, from which it gets its ARN.
func (r *record) add(c *call.Context) error {
	r.ARN = r.arn(c)
	certificate.Register(c, r.ARN)
	return certificates.Create(c, r)
}

func (r *record) metadata() api.ServerCertificateMetadata {
	return api.ServerCertificateMetadata{
		ServerCertificateId: r.ID, ServerCertificateName: r.Name, Path: r.Path, Arn: r.ARN,
		UploadDate: &r.UploadedAt, Expiration: opt.NonZero(r.ExpiresAt),
	}
}

func (*Service) UploadServerCertificate(c *call.Context, in *api.UploadServerCertificateInput) (*api.UploadServerCertificateOutput, error) {
	r := &record{
		Name: in.ServerCertificateName, Path: opt.Or(in.Path, "/"),
		Body: strings.TrimSpace(in.CertificateBody), Chain: strings.TrimSpace(opt.Value(in.CertificateChain)),
		UploadedAt: resource.AssignedTime(c, "UploadDate"),
	}
	if held, ok := certificates.Lookup(c, r.Name); neighbour.IsCopiedAgain(c, func(id string) bool { return ok && held.ID == id }) {
		return &api.UploadServerCertificateOutput{ServerCertificateMetadata: new(held.metadata()), Tags: tagging.List(held.Tags)}, nil
	}
	r.ID = newUniqueID(c, "ASCA", r.Name, r.arn(c))
	if leaf, ok := certificate.Parse([]byte(r.Body)); !ok {
		c.Refuse(malformed)
	} else if r.ExpiresAt = leaf.NotAfter; !c.Existing() && !certificate.KeyFits([]byte(r.Body), []byte(in.PrivateKey)) {
		c.Refuse(wrongKey)
	}
	r.Tags = tagging.Add(c, nil, in.Tags)
	err := r.add(c)
	return &api.UploadServerCertificateOutput{ServerCertificateMetadata: new(r.metadata()), Tags: tagging.List(r.Tags)}, err
}

func (*Service) GetServerCertificate(c *call.Context, in *api.GetServerCertificateInput) (*api.GetServerCertificateOutput, error) {
	r, err := certificates.Find(c, in.ServerCertificateName)
	if err != nil {
		return nil, err
	}
	return &api.GetServerCertificateOutput{ServerCertificate: api.ServerCertificate{
		ServerCertificateMetadata: r.metadata(), CertificateBody: r.Body, CertificateChain: opt.NonZero(r.Chain), Tags: tagging.List(r.Tags),
	}}, nil
}

func (*Service) ListServerCertificates(c *call.Context, in *api.ListServerCertificatesInput) (*api.ListServerCertificatesOutput, error) {
	var matches []api.ServerCertificateMetadata
	for r := range certificates.All(c.Tx) {
		if strings.HasPrefix(r.Path, opt.Value(in.PathPrefix)) {
			matches = append(matches, r.metadata())
		}
	}
	name := func(m api.ServerCertificateMetadata) string { return m.ServerCertificateName }
	listed, next := resource.Cut(resource.PageAt(c, in.Marker, in.MaxItems), matches, name)
	return &api.ListServerCertificatesOutput{ServerCertificateMetadataList: listed, Marker: next, IsTruncated: new(next != nil)}, nil
}

func (*Service) UpdateServerCertificate(c *call.Context, in *api.UpdateServerCertificateInput) (*api.UpdateServerCertificateOutput, error) {
	r, err := certificates.Edit(c, in.ServerCertificateName)
	if err != nil {
		return nil, err
	}
	certificates.Remove(c, r)
	r.Name, r.Path = opt.Or(in.NewServerCertificateName, r.Name), opt.Or(in.NewPath, r.Path)
	return &api.UpdateServerCertificateOutput{}, r.add(c)
}

func (*Service) DeleteServerCertificate(c *call.Context, in *api.DeleteServerCertificateInput) (*api.DeleteServerCertificateOutput, error) {
	return &api.DeleteServerCertificateOutput{}, certificates.Delete(c, in.ServerCertificateName, func(r *record) {
		if users := certificate.UsedBy(c, r.ARN); len(users) > 0 {
			c.Refuse(inUse, r.ID, users[0])
		}
	})
}
