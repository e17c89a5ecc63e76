// Package iam emulates IAM's server certificates.
package iam

import (
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/iamapi"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/page"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/service/tag"
	"github.com/fakelb/fakelb/internal/store"
)

// Rules and Tables hold what the package's files declare.
var (
	Rules  rule.Catalog
	Tables store.Schema
)

// certificates is keyed by name in lower case, since IAM's names differ only if more than their case does.
var certificates = store.Global[record](&Tables, "iam/server-certificates")

var (
	notFound = Rules.AddFixed(rule.Rule{
		ID: "iam.server-certificate.not-found", Code: api.ErrNoSuchEntity, Evidence: rule.Documented,
		Message: "The Server Certificate with name %s cannot be found.",
	})
	duplicate = Rules.AddFixed(rule.Rule{
		ID: "iam.server-certificate.duplicate", Code: api.ErrEntityAlreadyExists, Evidence: rule.Documented,
		Message: "The Server Certificate with name %s already exists.",
	})
	inUse = Rules.AddFixed(rule.Rule{
		ID: "iam.server-certificate.in-use", Code: api.ErrDeleteConflict, Evidence: rule.Observed,
		Message: "Certificate: %s is currently in use by %s. Please remove it first before deleting it from IAM.",
	})
	malformed = Rules.Add(rule.Rule{
		ID: "iam.server-certificate.malformed", Code: api.ErrMalformedCertificate, Evidence: rule.Documented,
		Message: "Unable to parse certificate. Please ensure the certificate is in PEM format.",
	})
	wrongKey = Rules.Add(rule.Rule{
		ID: "iam.server-certificate.key-mismatch", Code: api.ErrKeyPairMismatch, Evidence: rule.Documented,
		Message: "The private key did not match the public key provided. Please verify the key material and try again.",
	})
)

// Service implements api.Handler.
type Service struct{}

// Define returns the service.
func Define() service.Definition {
	return service.Definition{API: api.Bind(&Service{}), Rules: &Rules, Tables: &Tables, Companion: true}
}

type record struct {
	ID   string `json:"id"`
	ARN  string `json:"arn"`
	Name string `json:"name"`
	Path string `json:"path"`
	// Body and Chain are PEM text, trimmed: Terraform would replace a certificate that came back with its last newline.
	Body       string    `json:"body"`
	Chain      string    `json:"chain,omitzero"`
	UploadedAt time.Time `json:"uploaded_at"`
	ExpiresAt  time.Time `json:"expires_at,omitzero"`
	Tags       tag.Set   `json:"tags,omitzero"`
}

func (r *record) key() string {
	return strings.ToLower(r.Name)
}

func find(c *call.Context, name string) (*record, error) {
	if r, ok := certificates.Get(c.Tx, strings.ToLower(name)); ok {
		return r, nil
	}
	return nil, notFound.Err(name)
}

// add stores r under its name and path, from which it gets its ARN.
func (r *record) add(c *call.Context) error {
	if _, taken := certificates.Get(c.Tx, r.key()); taken {
		return duplicate.Err(r.Name)
	}
	r.ARN = "arn:" + regions.Partition(c.Region) + ":iam::" + c.Account + ":server-certificate" + r.Path + r.Name
	certificates.Put(c.Tx, r.key(), r)
	certificate.Register(c, r.ARN)
	return nil
}

func (r *record) remove(c *call.Context) {
	certificates.Delete(c.Tx, r.key())
	certificate.Retire(c, r.ARN)
}

func (r *record) metadata() api.ServerCertificateMetadata {
	return api.ServerCertificateMetadata{
		ServerCertificateId: r.ID, ServerCertificateName: r.Name, Path: r.Path, Arn: r.ARN,
		UploadDate: &r.UploadedAt, Expiration: opt.NonZero(r.ExpiresAt),
	}
}

func (*Service) UploadServerCertificate(c *call.Context, in *api.UploadServerCertificateInput) (*api.UploadServerCertificateOutput, error) {
	r := &record{
		ID: "ASCA" + strings.ToUpper(id.Hex(17)), Name: in.ServerCertificateName, Path: opt.Or(in.Path, "/"),
		Body: strings.TrimSpace(in.CertificateBody), Chain: strings.TrimSpace(opt.Value(in.CertificateChain)), UploadedAt: c.Now,
	}
	if leaf, ok := certificate.Parse([]byte(r.Body)); !ok {
		c.Refuse(malformed)
	} else if r.ExpiresAt = leaf.NotAfter; !certificate.KeyFits([]byte(r.Body), []byte(in.PrivateKey)) {
		c.Refuse(wrongKey)
	}
	r.addTags(c, in.Tags)
	if err := r.add(c); err != nil {
		return nil, err
	}
	return &api.UploadServerCertificateOutput{ServerCertificateMetadata: new(r.metadata()), Tags: r.tags()}, nil
}

func (*Service) GetServerCertificate(c *call.Context, in *api.GetServerCertificateInput) (*api.GetServerCertificateOutput, error) {
	r, err := find(c, in.ServerCertificateName)
	if err != nil {
		return nil, err
	}
	return &api.GetServerCertificateOutput{ServerCertificate: api.ServerCertificate{
		ServerCertificateMetadata: r.metadata(), CertificateBody: r.Body, CertificateChain: opt.NonZero(r.Chain), Tags: r.tags(),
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
	listed, next := page.List(c, matches, name, in.Marker, in.MaxItems)
	return &api.ListServerCertificatesOutput{ServerCertificateMetadataList: listed, Marker: next, IsTruncated: new(next != nil)}, nil
}

func (*Service) UpdateServerCertificate(c *call.Context, in *api.UpdateServerCertificateInput) (*api.UpdateServerCertificateOutput, error) {
	r, err := find(c, in.ServerCertificateName)
	if err != nil {
		return nil, err
	}
	r.remove(c)
	r = store.Clone(r)
	r.Name, r.Path = opt.Or(in.NewServerCertificateName, r.Name), opt.Or(in.NewPath, r.Path)
	return &api.UpdateServerCertificateOutput{}, r.add(c)
}

func (*Service) DeleteServerCertificate(c *call.Context, in *api.DeleteServerCertificateInput) (*api.DeleteServerCertificateOutput, error) {
	r, err := find(c, in.ServerCertificateName)
	if err != nil {
		return nil, err
	}
	if users := certificate.UsedBy(c, r.ARN); len(users) > 0 {
		return nil, inUse.Err(r.ID, users[0])
	}
	r.remove(c)
	return &api.DeleteServerCertificateOutput{}, nil
}
