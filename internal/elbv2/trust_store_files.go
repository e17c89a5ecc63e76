package elbv2

import (
	"bytes"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// AWS's own words for these are not known. Each starts with the API model's description of its error.
var (
	bundleFormat = Rules.Add(rule.Rule{
		ID: "elbv2.trust-store.bundle-format", Code: api.ErrInvalidCaCertificatesBundle, Evidence: rule.Documented,
		Message: "The specified ca certificate bundle is in an invalid format, or corrupt: %v",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/application/mutual-authentication.html",
	})
	bundleCertificate = Rules.Add(rule.Rule{
		ID: "elbv2.trust-store.bundle-certificate", Code: api.ErrInvalidCaCertificatesBundle, Evidence: rule.Documented,
		Message: "The specified ca certificate bundle is in an invalid format, or corrupt: certificate %d %s",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/application/mutual-authentication.html",
	})
	bundleTooLarge = Rules.Add(rule.Rule{
		ID: "elbv2.trust-store.bundle-quota", Code: api.ErrInvalidCaCertificatesBundle, Evidence: rule.Documented,
		Message: "The specified ca certificate bundle is in an invalid format, or corrupt: it has more than %d certificates",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/application/load-balancer-limits.html",
	})
	revocationFormat = Rules.Add(rule.Rule{
		ID: "elbv2.revocation.format", Code: api.ErrInvalidRevocationContent, Evidence: rule.Documented,
		Message: "The provided revocation file is an invalid format, or uses an incorrect algorithm: '%s'",
		Source:  "https://pkg.go.dev/github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2@v1.65.2/types#InvalidRevocationContentException",
	})
)

// s3Object says where a file was when it was read, or taken on trust.
type s3Object struct {
	Bucket  string `json:"bucket"`
	Key     string `json:"key"`
	Version string `json:"version,omitzero"`
}

// location stands in for AWS's presigned URL. It has a scheme that leads no HTTP client to the real S3.
func (o s3Object) location() string {
	return "s3://" + o.Bucket + "/" + o.Key
}

// read returns a file if fakelb holds it, and refuses under notFound one that cannot be there.
func (s *Service) read(c *call.Context, o s3Object, notFound *rule.Rule) (_ []byte, held bool) {
	data, presence := s.Buckets.Object(c, o.Bucket, o.Key, o.Version)
	if presence == neighbour.Missing || o.Bucket == "" || o.Key == "" {
		c.Refuse(notFound, o.location())
	}
	return data, presence == neighbour.Held
}

// readBundle checks the bundle of ts, and keeps it if it can be read.
func (s *Service) readBundle(c *call.Context, ts *trustStore) {
	ts.Certificates, ts.Authorities = 0, ""
	data, held := s.read(c, ts.Bundle, bundleNotFound)
	if !held {
		return
	}
	certificates, err := parseBundle(data)
	if err != nil {
		c.Refuse(bundleFormat, err)
	}
	if limit := c.Limit(certificatesPerStore); len(certificates) > limit {
		c.Refuse(bundleTooLarge, limit)
	}
	for i, authority := range certificates {
		if flaw := certificate.MutualTLSFlaw(authority); flaw != "" {
			c.Refuse(bundleCertificate, i+1, flaw)
		}
	}
	ts.Certificates, ts.Authorities = int32(len(certificates)), certificate.Encode(certificates)
}

// parseBundle is stricter than PEM: it allows nothing but certificates and comments.
func parseBundle(data []byte) (certificates []*x509.Certificate, _ error) {
	const begin, end = "-----BEGIN CERTIFICATE-----", "-----END CERTIFICATE-----"
	var current []string // the lines of a certificate that has begun
	for i, line := range strings.Split(string(bytes.TrimRight(data, " \t\r\n")), "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "":
			return nil, fmt.Errorf("line %d is blank", i+1)
		case current != nil && line == end:
			parsed, err := parseCertificate(strings.Join(append(current, end), "\n"))
			if err != nil {
				return nil, fmt.Errorf("certificate %d cannot be read: %.200w", len(certificates)+1, err)
			}
			certificates, current = append(certificates, parsed), nil
		case current != nil || line == begin:
			current = append(current, line)
		case line[0] != '#' || strings.Contains(line, "-"):
			return nil, fmt.Errorf("line %d is neither in a PEM certificate, nor a comment that starts with '#' and has no '-'", i+1)
		}
	}
	if current != nil || certificates == nil {
		return nil, errors.New("it ends without a whole certificate")
	}
	return certificates, nil
}

func parseCertificate(text string) (*x509.Certificate, error) {
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		return nil, errors.New("it is not in base64")
	}
	return x509.ParseCertificate(block.Bytes)
}

// revocationList is RFC 5280's CertificateList. x509.ParseRevocationList lacks version 1, which OpenSSL still writes.
type revocationList struct {
	Signed struct {
		Version    int `asn1:"optional"`
		Algorithm  pkix.AlgorithmIdentifier
		Issuer     asn1.RawValue
		ThisUpdate time.Time
		NextUpdate time.Time                   `asn1:"optional"`
		Revoked    []struct{ Serial *big.Int } `asn1:"optional"`
	}
	Algorithm pkix.AlgorithmIdentifier
	Signature asn1.BitString
}

// readRevocations checks the file of r, and keeps what it revokes if it can be read.
func (s *Service) readRevocations(c *call.Context, r *revocation) {
	data, held := s.read(c, r.File, revocationContentNotFound)
	if !held {
		return
	}
	if block, _ := pem.Decode(data); block != nil {
		data = block.Bytes
	}
	var list revocationList
	if _, err := asn1.Unmarshal(data, &list); err != nil {
		c.Refuse(revocationFormat, r.File.location())
		return
	}
	r.Entries, r.Issuer = new(int64(len(list.Signed.Revoked))), bytes.Clone(list.Signed.Issuer.FullBytes)
	for _, entry := range list.Signed.Revoked {
		r.Serials = append(r.Serials, entry.Serial.Text(16))
	}
}
