package dataplane_test

import (
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"math/big"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/fakelb/fakelb/internal/api/s3api"
	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const (
	secureSite  = "https://web.localhost"
	noHandshake = "the handshake fails"
)

func (s *stage) putFile(key, text string) {
	s.t.Helper()
	s.call("s3", "CreateBucket", &s3api.CreateBucketInput{Bucket: "pki"})
	s.call("s3", "PutObject", &s3api.PutObjectInput{Bucket: "pki", Key: key, Body: []byte(text)})
}

// newTrustStore takes its bundle on trust if that is empty.
func (s *stage) newTrustStore(bundle string) *string {
	s.t.Helper()
	in := &elbv2.CreateTrustStoreInput{
		Name: new("clients"), CaCertificatesBundleS3Bucket: new("elsewhere"), CaCertificatesBundleS3Key: new("ca.pem"),
	}
	if bundle != "" {
		s.putFile("ca.pem", bundle)
		in.CaCertificatesBundleS3Bucket = new("pki")
	}
	return testkit.OK(s.elbv2.CreateTrustStore(s.ctx, in))(s.t).TrustStores[0].TrustStoreArn
}

func (s *stage) addRevocations(store *string, bucket string) {
	s.t.Helper()
	testkit.OK(s.elbv2.AddTrustStoreRevocations(s.ctx, &elbv2.AddTrustStoreRevocationsInput{
		TrustStoreArn: store, RevocationContents: []types.RevocationContent{{S3Bucket: &bucket, S3Key: new("crl.pem")}},
	}))(s.t)
}

func (s *stage) setMutual(listener string, m types.MutualAuthenticationAttributes) {
	s.t.Helper()
	testkit.OK(s.elbv2.ModifyListener(s.ctx, &elbv2.ModifyListenerInput{ListenerArn: &listener, MutualAuthentication: &m}))(s.t)
}

func verifying(store *string) types.MutualAuthenticationAttributes {
	return types.MutualAuthenticationAttributes{Mode: new("verify"), TrustStoreArn: store}
}

// as returns a transport that presents a client's certificates, or none if client is nil.
func (s *stage) as(client *identity) *http.Transport {
	transport := s.proxied()
	transport.TLSClientConfig.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		return client.forTLS(), nil
	}
	return transport
}

// try returns noHandshake, or the status of a request with what was not evaluated.
func (s *stage) try(transport *http.Transport, url string) string {
	response, err := transport.RoundTrip(testkit.OK(http.NewRequestWithContext(s.ctx, http.MethodGet, url, nil))(s.t))
	if err != nil {
		return noHandshake
	}
	defer response.Body.Close()
	return strings.TrimSpace(response.Status[:3] + " " + reply{Response: response}.doubts())
}

func TestAVerifyingListenerAdmitsOnlyTrustedClients(t *testing.T) {
	s := onLoopback(t)
	root := newRoot(t, "root")
	team, expired := root.issue("team", asAuthority), root.issue("old", func(c *x509.Certificate) {
		c.NotBefore, c.NotAfter = time.Now().AddDate(-2, 0, 0), time.Now().AddDate(-1, 0, 0)
	})
	listener, store := s.newListener(s.newALB(), 443, respond("200", "in")), s.newTrustStore(root.pem())
	s.setMutual(listener, verifying(store))
	s.putFile("ca.pem", newRoot(t, "later").pem()) // which the trust store does not follow

	withoutIssuer := team.issue("alone")
	withoutIssuer.chain = withoutIssuer.chain[:1]
	forServers := func(c *x509.Certificate) { c.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth} }
	for client, want := range map[*identity]string{
		root.issue("ada"): "200", team.issue("bob"): "200",
		nil: noHandshake, newRoot(t, "root").issue("ada"): noHandshake, expired: noHandshake, withoutIssuer: noHandshake,
		root.issue("server", forServers): noHandshake,
	} {
		assert.Equal(t, s.try(s.as(client), secureSite), want)
		if client != nil {
			e := s.explain(dataplane.Question{URL: secureSite, ClientCertificate: client.pem()})
			assert.Equal(t, e.Action == dataplane.ActionRefuse, want == noHandshake)
		}
	}
	assert.Equal(t, s.explain(dataplane.Question{URL: secureSite}).NotEvaluated[0].What, "mutual-tls")

	lenient := verifying(store)
	lenient.IgnoreClientCertificateExpiry = new(true)
	s.setMutual(listener, lenient)
	assert.Equal(t, s.try(s.as(expired), secureSite), "200")
	s.advance(2 * time.Hour) // past the end of the root
	assert.Equal(t, s.try(s.as(expired), secureSite), noHandshake)
}

func TestARevocationAppliesToTheNextRequest(t *testing.T) {
	s := onLoopback(t)
	root := newRoot(t, "root")
	team := root.issue("team", asAuthority)
	ada, bob, carol := root.issue("ada"), root.issue("bob"), team.issue("carol")
	store := s.newTrustStore(root.pem() + team.pem())
	s.setMutual(s.newListener(s.newALB(), 443, respond("200", "in")), verifying(store))
	carol.chain = carol.chain[:1]
	keptAlive := s.as(ada)
	assert.Equal(t, s.try(keptAlive, secureSite)+s.try(s.as(carol), secureSite), "200200")

	for _, revoked := range []*identity{ada, team} {
		s.putFile("crl.pem", root.revoke(revoked))
		s.addRevocations(store, "pki")
	}
	assert.Equal(t, s.try(keptAlive, secureSite), "421")
	assert.Equal(t, s.try(s.as(ada), secureSite), noHandshake)
	assert.Equal(t, s.try(s.as(carol), secureSite), noHandshake)
	assert.Equal(t, s.try(s.as(bob), secureSite), "200")

	s.addRevocations(store, "elsewhere")
	assert.Equal(t, s.try(s.as(bob), secureSite), "200 mutual-tls")
}

func TestABundleTakenOnTrustAdmitsAnyCertificateButNotNone(t *testing.T) {
	s := onLoopback(t)
	s.setMutual(s.newListener(s.newALB(), 443, respond("200", "in")), verifying(s.newTrustStore("")))
	assert.Equal(t, s.try(s.as(newRoot(t, "anyone")), secureSite), "200 mutual-tls")
	assert.Equal(t, s.try(s.as(nil), secureSite), noHandshake)
}

func TestTheHandshakeOfOneListenerDoesNotOpenAnother(t *testing.T) {
	s := onLoopback(t)
	lb := s.newALB()
	s.newListener(lb, 443, respond("200", "open"))
	m := verifying(s.newTrustStore(newRoot(t, "root").pem()))
	testkit.OK(s.elbv2.CreateListener(s.ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: lb.LoadBalancerArn, Port: new(int32(8443)), Protocol: "HTTPS", MutualAuthentication: &m,
		Certificates: []types.Certificate{{CertificateArn: s.certificateARN()}}, DefaultActions: []types.Action{respond("200", "guarded")},
	}))(t)
	assert.Equal(t, s.try(s.direct(), secureSite), "200")
	assert.Equal(t, s.try(s.direct(), secureSite+":8443"), "421")
	assert.Equal(t, s.try(s.proxied(), "http://web.localhost:8443"), "400")
}

func TestTargetsAreToldOfTheClientsCertificate(t *testing.T) {
	s := onLoopback(t)
	s.backEnd(ipA, mirror)
	root := newRoot(t, "root")
	client := root.issue("team", asAuthority).issue("", func(c *x509.Certificate) {
		c.SerialNumber, c.NotBefore, c.NotAfter = big.NewInt(0x03a5b1), time.Unix(1e9, 0), time.Unix(4e9, 0)
		part := func(kind int, value string) pkix.RelativeDistinguishedNameSET {
			return pkix.RelativeDistinguishedNameSET{{Type: asn1.ObjectIdentifier{2, 5, 4, kind}, Value: value}}
		}
		c.RawSubject = testkit.OK(asn1.Marshal(pkix.RDNSequence{part(3, "Zoë\n"), part(10, "Shop, Inc."), part(12, "Dr")}))(t)
	})
	listener := s.forwardAll(s.newALB(), 443, s.newGroup("web", "HTTP", ipA))
	seen := func(client *identity) map[string]string {
		forged := []string{"X-Amzn-Mtls-Clientcert: forged", "X-Amzn-Mtls-Clientcert-Subject: CN=admin", "Serial: 01"}
		all := map[string]string{}
		for name, values := range s.mirrored(s.send(s.as(client), "GET", secureSite, "", forged...)).Header {
			if short, ok := strings.CutPrefix(name, "X-Amzn-Mtls-"); ok || name == "Serial" {
				all[short] = testkit.OK(url.PathUnescape(strings.Join(values, "|")))(t)
			}
		}
		return all
	}
	s.set(listener, "routing.http.request.x_amzn_mtls_clientcert_serial_number.header_name", "Serial")

	s.setMutual(listener, types.MutualAuthenticationAttributes{Mode: new("passthrough")})
	assert.Equal(t, seen(client), map[string]string{"Clientcert": client.pem()})
	assert.Equal(t, seen(nil), map[string]string{})

	s.setMutual(listener, verifying(s.newTrustStore(root.pem())))
	assert.Equal(t, seen(client), map[string]string{
		"Serial": "03A5B1", "Clientcert-Issuer": "CN=team", "Clientcert-Subject": `title=Dr,O=Shop\, Inc.,CN=Zo\C3\AB\0A`,
		"Clientcert-Validity": "NotBefore=2001-09-09T01:46:40Z;NotAfter=2096-10-02T07:06:40Z",
		"Clientcert-Leaf":     (&identity{chain: client.chain[:1]}).pem(),
	})
}

func TestAuthoritiesAreAdvertisedOnRequest(t *testing.T) {
	s := onLoopback(t)
	root := newRoot(t, "root")
	listener, m := s.newListener(s.newALB(), 443, respond("200", "in")), verifying(s.newTrustStore(root.pem()))
	for setting, want := range map[types.AdvertiseTrustStoreCaNamesEnum]int{"off": 0, "on": 1} {
		m.AdvertiseTrustStoreCaNames = setting
		s.setMutual(listener, m)
		transport, names := s.proxied(), make(chan int, 1)
		transport.TLSClientConfig.GetClientCertificate = func(request *tls.CertificateRequestInfo) (*tls.Certificate, error) {
			names <- len(request.AcceptableCAs)
			return root.issue("ada").forTLS(), nil
		}
		assert.Equal(t, s.try(transport, secureSite), "200")
		assert.Equal(t, <-names, want)
	}
}

func TestANetworkLoadBalancerFiltersClients(t *testing.T) {
	s := onLoopback(t)
	s.streamBackEnd(ipA, echo(""))
	root := newRoot(t, "root")
	m := verifying(s.newTrustStore(root.pem()))
	m.ClientCertificateIdentityFilters = []types.ClientCertificateIdentityFilter{
		{Action: "accept", Field: "subject-cn", MatchType: "exact", Value: new("Ada")},
		{Action: "accept", Field: "san-uri", MatchType: "prefix", Value: new("spiffe://Shop.test/pay")},
	}
	s.setMutual(s.forwardAll(s.newNLB("edge"), 443, s.newGroup("edge", "TCP", ipA)), m)
	withURI := func(uri string) *identity {
		return root.issue("workload", func(c *x509.Certificate) { c.URIs = []*url.URL{testkit.OK(url.Parse(uri))(t)} })
	}
	for client, want := range map[*identity]string{
		root.issue("ada"): "hello", withURI("spiffe://shop.test/payments"): "hello",
		nil: "closed", root.issue("adam"): "closed", withURI("spiffe://shop.test/PAY"): "closed",
	} {
		config := s.as(client).TLSClientConfig
		assert.Equal(t, s.newWire(tls.Client(s.connect("edge.localhost:443").Conn, config)).say("hello"), want)
	}
}
