package proxy

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"sync"
	"time"

	"github.com/fakelb/fakelb/internal/service/view"
)

// certificates makes a self-signed certificate for each load balancer on first use.
// A listener's own cannot serve, since private keys are never stored.
type certificates struct {
	byDNSName sync.Map
}

func (cs *certificates) get(b view.Ref) ([]tls.Certificate, error) {
	chain, _ := cs.byDNSName.LoadOrStore(b.DNSName, sync.OnceValues(func() ([]tls.Certificate, error) { return selfSign(b) }))
	return chain.(func() ([]tls.Certificate, error))()
}

func selfSign(b view.Ref) ([]tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{Organization: []string{"fakelb"}, CommonName: b.Name},
		DNSNames:    []string{b.DNSName, b.Name + ".localhost"},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().AddDate(1, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}, err
}
