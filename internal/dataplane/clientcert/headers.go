package clientcert

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/view"
)

// SetHeaders tells a target of a client's certificates. No client can send these headers itself.
func SetHeaders(out http.Header, auth *view.ClientAuth, chain []*x509.Certificate) {
	if auth == nil {
		return
	}
	names := auth.Headers
	for _, name := range [...]string{names.Chain, names.Serial, names.Issuer, names.Subject, names.Validity, names.Leaf} {
		out.Del(name)
	}
	switch {
	case len(chain) == 0:
	case !auth.Verifies:
		out.Set(names.Chain, escapedPEM(chain))
	default:
		leaf := chain[0]
		out.Set(names.Serial, fmt.Sprintf("%02X", leaf.SerialNumber.Bytes()))
		out.Set(names.Issuer, distinguishedName(leaf.RawIssuer))
		out.Set(names.Subject, distinguishedName(leaf.RawSubject))
		out.Set(names.Validity, "NotBefore="+leaf.NotBefore.UTC().Format(time.RFC3339)+";NotAfter="+leaf.NotAfter.UTC().Format(time.RFC3339))
		out.Set(names.Leaf, escapedPEM(chain[:1]))
	}
}

// escapedPEM is URL-encoded but for +, = and /, which leaves only the white space to escape.
func escapedPEM(chain []*x509.Certificate) string {
	return strings.NewReplacer(" ", "%20", "\n", "%0A").Replace(certificate.Encode(chain))
}

// distinguishedName follows RFC 2253. It starts from the raw name, since a pkix.Name puts the parts in an order of its own.
func distinguishedName(raw []byte) string {
	var name pkix.RDNSequence
	_, _ = asn1.Unmarshal(raw, &name) // it has been parsed before
	var parts []string
	for _, set := range slices.Backward(name) {
		parts = append(parts, strings.Join(list.Map(set, attributeText), "+"))
	}
	var escaped strings.Builder
	for _, b := range []byte(strings.Join(parts, ",")) {
		if b < ' ' || b > '~' {
			fmt.Fprintf(&escaped, `\%02X`, b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

// attributeNames are OpenSSL's for the usual attributes that crypto/x509 has no name for, or another.
var attributeNames = map[string]string{
	"1.2.840.113549.1.9.1": "emailAddress", "0.9.2342.19200300.100.1.25": "DC", "0.9.2342.19200300.100.1.1": "UID",
	"2.5.4.4": "SN", "2.5.4.5": "serialNumber", "2.5.4.9": "street", "2.5.4.12": "title", "2.5.4.17": "postalCode", "2.5.4.42": "GN",
}

func attributeText(a pkix.AttributeTypeAndValue) string {
	name, renamed := attributeNames[a.Type.String()]
	if !renamed {
		return pkix.RDNSequence{{a}}.String()
	}
	a.Type = asn1.ObjectIdentifier{2, 5, 4, 3} // as which the value is escaped
	return name + strings.TrimPrefix(pkix.RDNSequence{{a}}.String(), "CN")
}
