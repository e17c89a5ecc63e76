package dataplane_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/testkit"
)

// identity is a certificate with its key, and with the certificates above it but for the root.
type identity struct {
	t     *testing.T
	key   crypto.Signer
	chain []*x509.Certificate
}

func newRoot(t *testing.T, name string) *identity {
	return (&identity{t: t}).issue(name, asAuthority)
}

func asAuthority(c *x509.Certificate) {
	c.IsCA, c.BasicConstraintsValid, c.KeyUsage = true, true, x509.KeyUsageCertSign|x509.KeyUsageCRLSign
}

func (i *identity) issue(name string, changes ...func(*x509.Certificate)) *identity {
	t := i.t
	key := testkit.OK(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	for _, change := range changes {
		change(template)
	}
	parent, signer := template, crypto.Signer(key)
	if i.key != nil {
		parent, signer = i.chain[0], i.key
	}
	der := testkit.OK(x509.CreateCertificate(rand.Reader, template, parent, key.Public(), signer))(t)
	issued := &identity{t, key, []*x509.Certificate{testkit.OK(x509.ParseCertificate(der))(t)}}
	if i.key != nil && parent.CheckSignatureFrom(parent) != nil {
		issued.chain = append(issued.chain, i.chain...)
	}
	return issued
}

func (i *identity) pem() string {
	return certificate.Encode(i.chain)
}

func (i *identity) forTLS() *tls.Certificate {
	presented := new(tls.Certificate)
	if i != nil {
		presented.PrivateKey = i.key
		for _, c := range i.chain {
			presented.Certificate = append(presented.Certificate, c.Raw)
		}
	}
	return presented
}

func (i *identity) revoke(revoked *identity) string {
	list := &x509.RevocationList{
		Number: big.NewInt(1), ThisUpdate: time.Now(), NextUpdate: time.Now().Add(time.Hour),
		RevokedCertificateEntries: []x509.RevocationListEntry{{SerialNumber: revoked.chain[0].SerialNumber, RevocationTime: time.Now()}},
	}
	der := testkit.OK(x509.CreateRevocationList(rand.Reader, list, i.chain[0], i.key))(i.t)
	return string(pem.EncodeToMemory(&pem.Block{Type: "X509 CRL", Bytes: der}))
}
