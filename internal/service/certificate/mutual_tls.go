package certificate

import (
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/x509"
	"slices"
)

// MutualTLSFlaw says which of AWS's requirements a client's or a bundle's certificate misses. To be a CA is not known to be one.
func MutualTLSFlaw(certificate *x509.Certificate) string {
	supportedKey := false
	switch key := certificate.PublicKey.(type) {
	case *rsa.PublicKey:
		supportedKey = key.Size() >= 2048/8 && key.Size() <= 8192/8
	case *ecdsa.PublicKey:
		supportedKey = key.Params().BitSize >= 256
	}
	switch {
	case certificate.Version != 3:
		return "is not X.509v3"
	case !supportedKey:
		return "has a key other than RSA of 2048 to 8192 bits, P-256, P-384 or P-521"
	case !slices.Contains([]x509.SignatureAlgorithm{
		x509.SHA256WithRSA, x509.SHA384WithRSA, x509.SHA512WithRSA, x509.SHA256WithRSAPSS, x509.SHA384WithRSAPSS, x509.SHA512WithRSAPSS,
		x509.ECDSAWithSHA256, x509.ECDSAWithSHA384, x509.ECDSAWithSHA512,
	}, certificate.SignatureAlgorithm):
		return "is signed with a hash other than SHA-256, SHA-384 or SHA-512"
	default:
		return ""
	}
}
