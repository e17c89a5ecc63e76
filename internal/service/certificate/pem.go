package certificate

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
)

// Parse returns the first certificate in PEM text.
func Parse(text []byte) (*x509.Certificate, bool) {
	block, _ := pem.Decode(text)
	if block == nil {
		return nil, false
	}
	parsed, err := x509.ParseCertificate(block.Bytes)
	return parsed, err == nil
}

// KeyFits reports whether key is the private key of a certificate. Both are PEM text.
// That is all that fakelb does with a private key: it stores none.
func KeyFits(certificate, key []byte) bool {
	_, err := tls.X509KeyPair(certificate, key)
	return err == nil
}
