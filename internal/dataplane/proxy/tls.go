package proxy

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"slices"
	"sync"

	"github.com/fakelb/fakelb/internal/dataplane/clientcert"
	"github.com/fakelb/fakelb/internal/dataplane/doubt"
	"github.com/fakelb/fakelb/internal/dataplane/fingerprint"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
)

// session is what a TLS handshake has settled.
type session struct {
	tls.ConnectionState
	ja3, ja4 string

	// The latest admission is kept, since it takes the check of a signature. HTTP/2 has requests side by side.
	mu       sync.Mutex
	admitted terms
	doubts   doubt.List
}

// terms are those on which a listener admits a session.
type terms struct {
	port     int32
	revision any
}

// serveTLS ends TLS for a listener. If none is given, the client's server name says which load balancer it wants.
func (p *Port) serveTLS(c *conn, to *lookup.Destination) {
	s := new(session)
	secured := tls.Server(c, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (_ *tls.Config, err error) {
		if to == nil {
			choice := lookup.PortChoice{Port: 443, OrDefault: true, TLS: true}
			if to, err = p.Reader.Find(p.ctx, "", hello.ServerName, choice); err != nil {
				return nil, err
			}
			if c.balancer = &to.Balancer; !to.Protocol.IsTLS() {
				return nil, to.NotTLS()
			}
		}
		s.ja3, s.ja4 = fingerprint.JA3(hello), fingerprint.JA4(hello)
		return p.tlsConfig(to, s), nil
	}})
	handshake, cancel := context.WithTimeout(p.ctx, headTimeout)
	defer cancel()
	if err := secured.HandshakeContext(handshake); err != nil {
		p.Log.Info("traffic refused", "reason", err)
		secured.Close()
		return
	}
	s.ConnectionState, c.tls = secured.ConnectionState(), s
	switch {
	case !to.Protocol.IsHTTP():
		p.serveStream(newConn(secured, secured, c.connInfo), to)
	case s.NegotiatedProtocol == "h2":
		p.queue.push(secured) // the HTTP server speaks HTTP/2 only on a bare *tls.Conn
	default:
		p.handOver(newConn(secured, secured, c.connInfo))
	}
}

func (p *Port) tlsConfig(to *lookup.Destination, s *session) *tls.Config {
	policy, balancer := to.TLSPolicy(), to.Balancer
	config := &tls.Config{
		MinVersion: policy.Oldest, MaxVersion: max(policy.Newest, tls.VersionTLS10), CipherSuites: []uint16{},
		NextProtos: to.ALPN, SessionTicketsDisabled: true,
		GetCertificate:   func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) { return p.certificates.get(balancer, hello) },
		VerifyConnection: func(state tls.ConnectionState) error { return s.judge(to, state.PeerCertificates) },
	}
	for _, suite := range slices.Concat(tls.CipherSuites(), tls.InsecureCipherSuites()) {
		if slices.Contains(policy.Ciphers, routing.OpenSSLName(suite.ID)) {
			config.CipherSuites = append(config.CipherSuites, suite.ID)
		}
	}
	if !policy.PostQuantum {
		config.CurvePreferences = []tls.CurveID{tls.X25519, tls.CurveP256, tls.CurveP384, tls.CurveP521}
	}
	if auth := to.ClientAuth; auth != nil {
		if config.ClientAuth = tls.RequestClientCert; auth.Verifies {
			config.ClientAuth = tls.RequireAnyClientCert
		}
		if auth.AdvertisesNames {
			config.ClientCAs = clientcert.Authorities(auth)
		}
	}
	return config
}

// admit judges a session again for a request, which may name another listener than the handshake did, or come after a change.
func (s *session) admit(to *lookup.Destination) (doubt.List, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.admitted == termsOf(to) {
		return s.doubts, nil
	}
	if s.admitted.port != to.Port && to.Protocol.IsTLS() {
		policy := to.TLSPolicy()
		if to.ClientAuth != nil || !slices.Contains(policy.Ciphers, routing.OpenSSLName(s.CipherSuite)) || s.Version < policy.Oldest {
			return nil, fmt.Errorf("this handshake does not suit port %d: take the traffic port for a proxy, as with curl -x", to.Port)
		}
	}
	err := s.judge(to, s.PeerCertificates)
	return s.doubts, err
}

func (s *session) judge(to *lookup.Destination, chain []*x509.Certificate) error {
	doubts, err := clientcert.Verify(to.ClientAuth, chain, to.Snapshot.Now)
	if err == nil {
		s.admitted, s.doubts = termsOf(to), doubts
	}
	return err
}

func termsOf(to *lookup.Destination) terms {
	if to.ClientAuth == nil {
		return terms{port: to.Port}
	}
	return terms{to.Port, to.ClientAuth.Revision}
}
