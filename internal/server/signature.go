package server

import (
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/aws/credential"
	"github.com/fakelb/fakelb/internal/aws/regions"
)

// signature is what a request's signature says of it. It is never checked.
type signature struct {
	account, region string
	// signingName is empty for an unsigned request.
	signingName string
	// session is nil unless the request has a session token of fakelb's.
	session *credential.Session
}

// signatureOf reads the scope "KEY/DATE/REGION/SERVICE/aws4_request" of a signed or presigned request.
func signatureOf(r *http.Request) signature {
	s := signature{
		account: accounts.Default, region: regions.Default, session: credential.ParseToken(r.Header.Get("X-Amz-Security-Token")),
	}
	_, scope, signed := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	if !signed && r.URL.RawQuery != "" {
		scope, s.session = queryValue(r, "X-Amz-Credential"), credential.ParseToken(queryValue(r, "X-Amz-Security-Token"))
	}
	scope, _, whole := strings.Cut(scope, "/aws4_request")
	if !whole {
		scope += "///" // a hand-written header may have the key alone
	}
	// From the right, since a made-up key may hold slashes.
	scope, s.signingName = path.Split(scope)
	scope, region := path.Split(strings.TrimSuffix(scope, "/"))
	key, _ := path.Split(strings.TrimSuffix(scope, "/"))

	// The copies let go of the header, which the journal would otherwise keep, signature and all.
	if key, _, _ = strings.Cut(key, "/"); accounts.IsID(key) {
		s.account = strings.Clone(key)
	}
	// Terraform signs for "aws-global" in place of us-east-1 when a bucket's name has dots.
	if regions.IsName(region) && (region != "aws-global" || s.signingName != "s3") {
		s.region = strings.Clone(region)
	}
	return s
}

// queryValue stands in for URL.Query, which finds nothing in a query of more than 10,000 parameters.
func queryValue(r *http.Request, name string) string {
	_, rest, _ := strings.Cut("&"+r.URL.RawQuery, "&"+name+"=")
	escaped, _, _ := strings.Cut(rest, "&")
	value, _ := url.QueryUnescape(escaped) // a bad escape is refused when the whole query is parsed
	return value
}
