package proxy

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"sync"
	"time"

	"github.com/fakelb/fakelb/internal/service/view"
)

// maxCertificates bounds the cache, which is emptied when full.
const maxCertificates = 1000

// certificates makes a self-signed certificate for each load balancer on first use.
// A listener's own cannot serve, since private keys are never stored.
type certificates struct {
	ecdsaKey, rsaKey func() (crypto.Signer, error)

	mu   sync.Mutex
	made map[certificateID]*tls.Certificate
}

type certificateID struct {
	dnsName string
	key     crypto.Signer
}

func newCertificates() *certificates {
	return &certificates{
		ecdsaKey: sync.OnceValues(func() (crypto.Signer, error) { return ecdsa.GenerateKey(elliptic.P256(), rand.Reader) }),
		rsaKey:   sync.OnceValues(func() (crypto.Signer, error) { return rsa.GenerateKey(rand.Reader, 2048) }),
		made:     map[certificateID]*tls.Certificate{},
	}
}

// get makes an RSA key, which is slow, only for a client or a security policy that takes no other.
func (cs *certificates) get(b view.Ref, hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	certificate, err := cs.withKey(b, cs.ecdsaKey)
	if err != nil {
		return nil, err
	}
	anyName := *hello
	if anyName.ServerName = ""; anyName.SupportsCertificate(certificate) != nil {
		return cs.withKey(b, cs.rsaKey)
	}
	return certificate, nil
}

func (cs *certificates) withKey(b view.Ref, getKey func() (crypto.Signer, error)) (*tls.Certificate, error) {
	key, err := getKey()
	if err != nil {
		return nil, err
	}
	cs.mu.Lock()
	defer cs.mu.Unlock()
	id := certificateID{b.DNSName, key}
	if known := cs.made[id]; known != nil {
		return known, nil
	}
	certificate, err := selfSign(b, key)
	if err != nil {
		return nil, err
	}
	if len(cs.made) >= maxCertificates {
		clear(cs.made)
	}
	cs.made[id] = certificate
	return certificate, nil
}

func selfSign(b view.Ref, key crypto.Signer) (*tls.Certificate, error) {
	template := &x509.Certificate{
		Subject:     pkix.Name{Organization: []string{"fakelb"}, CommonName: b.Name},
		DNSNames:    []string{b.DNSName, b.Name + ".localhost"},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().AddDate(1, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature | x509.KeyUsageKeyEncipherment,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}
