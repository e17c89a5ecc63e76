package dataplane_test

import (
	"crypto/tls"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// handshakes reports whether a client with only one version of TLS, and perhaps one suite, can reach a listener.
func (s *stage) handshakes(authority string, version uint16, suite ...uint16) bool {
	config := &tls.Config{InsecureSkipVerify: true, MinVersion: version, MaxVersion: version, CipherSuites: suite}
	return tls.Client(s.connect(authority).Conn, config).HandshakeContext(s.ctx) == nil
}

func (s *stage) setPolicy(listener, policy string) {
	s.t.Helper()
	in := &elbv2.ModifyListenerInput{ListenerArn: &listener, SslPolicy: new("ELBSecurityPolicy-" + policy)}
	testkit.OK(s.elbv2.ModifyListener(s.ctx, in))(s.t)
}

func TestTheSecurityPolicyLimitsTheHandshake(t *testing.T) {
	s := onLoopback(t)
	listener := s.newListener(s.newALB(), 443, respond("200", "in"))
	const site = "web.localhost:443"
	for policy, want := range map[string][4]bool{
		"2016-08":               {true, true, true, false},
		"TLS13-1-2-Res-2021-06": {false, false, true, true},
		"TLS13-1-3-2021-06":     {false, false, false, true},
	} {
		s.setPolicy(listener, policy)
		assert.Equal(t, [4]bool{
			s.handshakes(site, tls.VersionTLS10),
			s.handshakes(site, tls.VersionTLS12, tls.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA),
			s.handshakes(site, tls.VersionTLS12, tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256),
			s.handshakes(site, tls.VersionTLS13),
		}, want)
	}

	s.newClassic("old")
	assert.Equal(t, s.handshakes("old.localhost:443", tls.VersionTLS11), true)
	assert.Equal(t, s.handshakes("old.localhost:443", tls.VersionTLS13), false)
}

func TestThePostQuantumKeyExchangeNeedsItsPolicy(t *testing.T) {
	s := onLoopback(t)
	s.backEnd(ipA, mirror)
	lb := s.newALB()
	listener := s.forwardAll(lb, 443, s.newGroup("web", "HTTP", ipA))
	s.set(*lb.LoadBalancerArn, "routing.http.x_amzn_tls_kx.enabled", "true")
	for policy, want := range map[string]string{"TLS13-1-2-2021-06": "x25519", "TLS13-1-2-PQ-2025-09": "X25519MLKEM768"} {
		s.setPolicy(listener, policy)
		assert.Equal(t, s.mirrored(s.get(secureSite)).Header.Get("X-Amzn-Tls-Kx"), want)
	}
}
