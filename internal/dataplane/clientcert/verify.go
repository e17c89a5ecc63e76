// Package clientcert is a listener's mutual TLS: it judges a client's certificates, and tells targets of them.
package clientcert

import (
	"bytes"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/dataplane/doubt"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/view"
)

// Name is what doubts about client certificates go by.
const Name = "mutual-tls"

// maxDepth is AWS's quota on the depth of a chain. It does not say whether the root counts.
const maxDepth = 4

// Verify returns the reason for which a listener refuses a client that presents a chain, leaf first, or else its doubts.
func Verify(auth *view.ClientAuth, chain []*x509.Certificate, now time.Time) (doubts doubt.List, _ error) {
	if auth == nil || !auth.Verifies {
		return nil, nil
	}
	if len(chain) == 0 {
		return nil, errors.New("the client has no certificate, and the listener verifies clients")
	}
	leaf := chain[0]
	if len(auth.Filters) > 0 && !slices.ContainsFunc(auth.Filters, func(f view.IdentityFilter) bool { return matches(f, leaf) }) {
		return nil, errors.New("the client's certificate matches none of the listener's identity filters")
	}
	if auth.Authorities == "" {
		doubts.Add(Name, "the trust store's bundle was taken on trust, so any certificate passes")
	} else if path, err := pathToBundle(auth, chain, now); err != nil {
		return nil, fmt.Errorf("the client's certificate is not trusted: %w", err)
	} else {
		if chain = path; len(path) > maxDepth {
			doubts.Add(Name, "the chain has %d certificates, and AWS allows a depth of %d", len(path), maxDepth)
		}
		if anchor := path[len(path)-1]; !bytes.Equal(anchor.RawIssuer, anchor.RawSubject) {
			doubts.Add(Name, "the bundle lacks the root above %.100q, which AWS may want", anchor.Subject)
		}
	}
	for _, revoked := range auth.Revocations {
		if revoked.Issuer == nil {
			doubts.Add(Name, "a revocation list was taken on trust, so it revokes nothing")
		}
		for _, c := range chain {
			if bytes.Equal(c.RawIssuer, revoked.Issuer) && slices.Contains(revoked.Serials, c.SerialNumber.Text(16)) {
				return nil, fmt.Errorf("the certificate of %.100q has been revoked", c.Subject)
			}
		}
	}
	return doubts, nil
}

func pathToBundle(auth *view.ClientAuth, chain []*x509.Certificate, now time.Time) ([]*x509.Certificate, error) {
	leaf := *chain[0]
	if flaw := certificate.MutualTLSFlaw(&leaf); flaw != "" {
		return nil, errors.New("it " + flaw)
	}
	if auth.IgnoresExpiry && now.After(leaf.NotAfter) {
		leaf.NotAfter = now // its signature covers the raw bytes, which stay as they are
	}
	bundle := certificate.ParseAll([]byte(auth.Authorities))
	paths, err := leaf.Verify(x509.VerifyOptions{
		Roots: poolOf(bundle), Intermediates: poolOf(chain[1:]), CurrentTime: now, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
	if err != nil {
		return nil, err
	}
	return withIssuers(slices.MaxFunc(paths, func(a, b []*x509.Certificate) int { return len(a) - len(b) }), bundle), nil
}

// withIssuers continues a path that ends at an intermediate of the bundle, as far as the bundle goes.
func withIssuers(path, authorities []*x509.Certificate) []*x509.Certificate {
	for {
		i := slices.IndexFunc(authorities, func(a *x509.Certificate) bool {
			last := path[len(path)-1]
			return bytes.Equal(last.RawIssuer, a.RawSubject) && !slices.ContainsFunc(path, a.Equal) && last.CheckSignatureFrom(a) == nil
		})
		if i < 0 {
			return path
		}
		path = append(path, authorities[i])
	}
}

// Authorities returns the certificates of a listener's trust store.
func Authorities(auth *view.ClientAuth) *x509.CertPool {
	return poolOf(certificate.ParseAll([]byte(auth.Authorities)))
}

func poolOf(certificates []*x509.Certificate) *x509.CertPool {
	pool := x509.NewCertPool()
	for _, c := range certificates {
		pool.AddCert(c)
	}
	return pool
}

func matches(f view.IdentityFilter, leaf *x509.Certificate) bool {
	var values []string
	fold := strings.ToLower
	switch f.Field {
	case "subject-cn":
		values = []string{leaf.Subject.CommonName}
	case "subject-ou":
		values = leaf.Subject.OrganizationalUnit
	case "san-dns":
		values = leaf.DNSNames
	case "san-uri":
		values, fold = list.Map(leaf.URIs, (*url.URL).String), foldOrigin
	}
	return slices.ContainsFunc(values, func(value string) bool {
		rest, ok := strings.CutPrefix(fold(value), fold(f.Value))
		return ok && (rest == "" || f.Prefix)
	})
}

// foldOrigin puts the scheme and host of a URI, or of the start of one, in lower case.
func foldOrigin(uri string) string {
	scheme, rest, _ := strings.Cut(uri, ":")
	end := len(scheme)
	if authority, ok := strings.CutPrefix(rest, "//"); ok {
		end += len("://") + strings.IndexAny(authority+"/", "/?#")
	}
	return strings.ToLower(uri[:end]) + uri[end:]
}
