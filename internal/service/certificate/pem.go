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

// ParseAll returns the certificates in PEM text, and passes over whatever else it holds.
func ParseAll(text []byte) (all []*x509.Certificate) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if parsed, err := x509.ParseCertificate(block.Bytes); err == nil {
			all = append(all, parsed)
		}
	}
	return all
}

// Encode returns certificates as PEM text.
func Encode(all []*x509.Certificate) string {
	var text []byte
	for _, c := range all {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Raw})...)
	}
	return string(text)
}

// KeyFits reports whether key is the private key of a certificate. Both are PEM text.
// That is all that fakelb does with a private key: it stores none.
func KeyFits(certificate, key []byte) bool {
	_, err := tls.X509KeyPair(certificate, key)
	return err == nil
}
