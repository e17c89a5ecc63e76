package testkit

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"testing"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
)

// Certificate returns a self-signed certificate that is valid for a day, and its private key, as PEM text.
func Certificate(t testing.TB, domain string) (body, key string) {
	t.Helper()
	private := OK(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: domain}, DNSNames: []string{domain}, NotBefore: time.Now(), NotAfter: time.Now().Add(24 * time.Hour),
	}
	encode := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	return encode("CERTIFICATE", OK(x509.CreateCertificate(rand.Reader, template, template, private.Public(), private))(t)),
		encode("PRIVATE KEY", OK(x509.MarshalPKCS8PrivateKey(private))(t))
}

// UseCertificate puts a certificate on a new load balancer, and returns the function that deletes that.
func (s *Server) UseCertificate(arn string) (release func()) {
	s.t.Helper()
	client, name := elb.NewFromConfig(s.Config()), new("certificate-user")
	OK(client.CreateLoadBalancer(s.t.Context(), &elb.CreateLoadBalancerInput{
		LoadBalancerName: name, AvailabilityZones: []string{Region + "a"},
		Listeners: []types.Listener{{Protocol: new("HTTPS"), LoadBalancerPort: 443, InstancePort: new(int32(80)), SSLCertificateId: &arn}},
	}))(s.t)
	return func() {
		OK(client.DeleteLoadBalancer(s.t.Context(), &elb.DeleteLoadBalancerInput{LoadBalancerName: name}))(s.t)
	}
}
