package elbv2

import (
	"crypto/tls"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/view"
)

// TLSPolicy returns what a listener's security policy allows. One that AWS does not have counts as the default one.
func (v View) TLSPolicy(l *view.Listener) view.TLSPolicy {
	p := findSSLPolicy(l.SSLPolicy)
	if p == nil {
		p = findSSLPolicy(defaultSSLPolicy)
	}
	return view.TLSPolicy{
		Oldest: tls.VersionTLS10 + uint16(p.oldest), Newest: tls.VersionTLS10 + uint16(p.newest),
		Ciphers: p.cipherNames(), PostQuantum: strings.Contains(l.SSLPolicy, "-PQ-"),
	}
}

func (v View) clientAuth(l *listener) *view.ClientAuth {
	m := opt.Value(l.MutualAuthentication)
	if mode := opt.Value(m.Mode); mode != modeVerify && mode != modePassthrough || !isSecure(l.Protocol) {
		return nil
	}
	name := func(suffix string) string { return l.Attributes.headerName("X-Amzn-Mtls-Clientcert" + suffix) }
	ts, held := trustStores.Get(v.c.Tx, opt.Value(m.TrustStoreArn))
	auth := &view.ClientAuth{
		Verifies: l.verifiesClients(), Revision: [2]any{l, ts}, // records never change
		IgnoresExpiry:   opt.Value(m.IgnoreClientCertificateExpiry),
		AdvertisesNames: m.AdvertiseTrustStoreCaNames == api.AdvertiseTrustStoreCaNamesEnumOn,
		Headers: view.ClientCertificateHeaders{
			Chain: name(""), Serial: name("-Serial-Number"), Issuer: name("-Issuer"),
			Subject: name("-Subject"), Validity: name("-Validity"), Leaf: name("-Leaf"),
		},
	}
	for _, f := range m.ClientCertificateIdentityFilters {
		isPrefix := f.MatchType == api.ClientCertificateIdentityFilterMatchTypePrefix
		auth.Filters = append(auth.Filters, view.IdentityFilter{Field: string(f.Field), Value: f.Value, Prefix: isPrefix})
	}
	if held {
		auth.Authorities = ts.Authorities
		for _, r := range ts.Revocations {
			auth.Revocations = append(auth.Revocations, view.Revocations{Issuer: r.Issuer, Serials: r.Serials})
		}
	}
	return auth
}
