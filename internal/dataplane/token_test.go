package dataplane_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const issuer = "https://id.example.com"

var signingKeys = sync.OnceValue(func() (keys [2]jose.JSONWebKey) {
	for i := range keys {
		key, _ := rsa.GenerateKey(rand.Reader, 2048)
		keys[i] = jose.JSONWebKey{Key: key, KeyID: "current"}
	}
	return keys
})

type claims map[string]any

// bearer returns an Authorization header, with a token that is valid but for changes. A nil value removes a claim.
func bearer(t *testing.T, algorithm jose.SignatureAlgorithm, key any, changes claims) string {
	all := map[string]any{
		"iss": issuer, "exp": time.Now().Add(time.Hour).Unix(), "client": "shop", "scope": "read write", "groups": []string{"staff"},
	}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	signer := testkit.OK(jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, nil))(t)
	return "Authorization: Bearer " + testkit.OK(jwt.Signed(signer).Claims(all).Serialize())(t)
}

// newTokenSite sets up secureSite, which validates tokens.
func (s *stage) newTokenSite() {
	s.t.Helper()
	validate := types.Action{Type: "jwt-validation", Order: new(int32(1)), JwtValidationConfig: &types.JwtValidationActionConfig{
		Issuer: new(issuer), JwksEndpoint: new(issuer + "/keys.json"), AdditionalClaims: []types.JwtValidationActionAdditionalClaim{
			{Name: new("client"), Format: "single-string", Values: []string{"shop"}},
			{Name: new("scope"), Format: "space-separated-values", Values: []string{"read", "write"}},
			{Name: new("groups"), Format: "string-array", Values: []string{"staff"}},
		},
	}}
	answer := respond("200", "in")
	listener := s.newListener(s.newALB(), 443, answer)
	answer.Order = new(int32(2))
	testkit.OK(s.elbv2.ModifyListener(s.ctx, &elbv2.ModifyListenerInput{
		ListenerArn: &listener, DefaultActions: []types.Action{validate, answer},
	}))(s.t)
}

func serveKeys(keys ...jose.JSONWebKey) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Host+r.URL.Path != "id.example.com/keys.json" {
			http.NotFound(w, r)
			return
		}
		var set jose.JSONWebKeySet
		for _, key := range keys {
			set.Keys = append(set.Keys, key.Public())
		}
		_ = json.NewEncoder(w).Encode(set)
	}
}

func TestATokenIsCheckedAgainstItsIssuersKeys(t *testing.T) {
	s := onLoopback(t)
	key, forgers := signingKeys()[0], signingKeys()[1]
	s.secureBackEnd("id.example.com", serveKeys(key))
	s.newTokenSite()
	with := func(changes claims) string { return bearer(t, jose.RS256, key, changes) }
	soon := time.Now().Add(time.Minute).Unix()
	for _, c := range []struct{ header, want string }{
		{with(nil), "200 in"},
		{with(claims{"scope": "admin write read", "groups": []string{"a", "staff"}}), "200 in"},
		{with(claims{"scope": "read"}), "200 in jwt-validation"},
		{"Accept: */*", "401 the request has no bearer token"},
		{"Authorization: Bearer abc", "401 the bearer token is not a JWT that is signed with RS256"},
		{bearer(t, jose.HS256, make([]byte, 32), nil), "401 the bearer token is not a JWT that is signed with RS256"},
		{bearer(t, jose.RS512, key, nil), "401 the bearer token is not a JWT that is signed with RS256"},
		{bearer(t, jose.RS256, forgers, nil), "401 the token is not signed with a key of " + issuer + "/keys.json"},
		{with(claims{"exp": 1}), "401 the token has expired"},
		{with(claims{"exp": nil}), "401 the token lacks the claim exp or iss"},
		{with(claims{"nbf": soon}), "401 the token's nbf or iat is in the future"},
		{with(claims{"iat": soon}), "401 the token's nbf or iat is in the future"},
		{with(claims{"iss": "other"}), `401 the token's issuer is "other", not "` + issuer + `"`},
		{with(claims{"client": nil}), `401 the token's claim "client" is missing`},
		{with(claims{"client": "Shop"}), `401 the token's claim "client" has none of the values ["shop"]`},
		{with(claims{"groups": "staff"}), `401 the token's claim "groups" is not of the format string-array`},
	} {
		got := s.get(secureSite, c.header)
		assert.Equal(t, strings.TrimSpace(got.summary()+" "+got.doubts()), c.want)
		assert.Equal(t, s.explain(dataplane.Question{URL: secureSite, Headers: []string{c.header}}).Response.Status, got.StatusCode)
	}
	s.advance(2 * time.Hour)
	assert.Equal(t, s.get(secureSite, with(nil)).summary(), "401 the token has expired")
}

func TestKeysAreNeverFetchedFromAnAddressThatIsNotMapped(t *testing.T) {
	s := onLoopback(t)
	s.newTokenSite()
	valid := bearer(t, jose.RS256, signingKeys()[0], nil)
	got := s.get(secureSite, valid)
	assert.Equal(t, got.summary()+", "+got.doubts(), "200 in, jwt-validation")
	assert.Contains(t, s.explain(dataplane.Question{URL: secureSite, Headers: []string{valid}}).NotEvaluated[0].Reason,
		"--target id.example.com=HOST:PORT")
	assert.Equal(t, s.get(secureSite, bearer(t, jose.RS256, signingKeys()[0], claims{"exp": 1})).StatusCode, 401)
	assert.Equal(t, s.dials(), nil)

	s.backEnd("id.example.com", http.RedirectHandler("http://elsewhere.invalid/", http.StatusFound).ServeHTTP)
	assert.Equal(t, s.get(secureSite, valid).summary(), "500 the issuer's keys cannot be read: "+issuer+"/keys.json: the status is 302")
	assert.Equal(t, len(slices.Compact(s.dials())), 1)
}

func TestKeysAreKeptUntilTheyAreRotated(t *testing.T) {
	s := onLoopback(t)
	var current, fetches atomic.Int32
	s.backEnd("id.example.com", func(w http.ResponseWriter, r *http.Request) {
		fetches.Add(1)
		serveKeys(signingKeys()[current.Load()])(w, r)
	})
	s.newTokenSite()
	try := func(key int) string {
		return fmt.Sprint(s.get(secureSite, bearer(t, jose.RS256, signingKeys()[key], nil)).StatusCode, " after ", fetches.Load())
	}
	assert.Equal(t, []string{try(0), try(0)}, []string{"200 after 1", "200 after 1"})
	current.Store(1)
	assert.Equal(t, []string{try(1), try(0)}, []string{"200 after 2", "401 after 3"})
	current.Store(0)
	s.advance(time.Minute)
	assert.Equal(t, try(1), "401 after 4")
}

func TestAKeySetBeyondAWSsLimitsPassesNothing(t *testing.T) {
	s := onLoopback(t)
	s.newTokenSite()
	key := signingKeys()[0]
	s.backEnd("id.example.com", serveKeys(slices.Repeat([]jose.JSONWebKey{key}, 11)...))
	assert.Contains(t, s.get(secureSite, bearer(t, jose.RS256, key, nil)).summary(), "500", "more than 10 keys")
	s.backEnd("id.example.com", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, strings.Repeat(" ", 150<<10))
		serveKeys(key)(w, r)
	})
	assert.Contains(t, s.get(secureSite, bearer(t, jose.RS256, key, nil)).summary(), "500", "larger than 150 KB")
}
