// Package token is the jwt-validation action: it checks a request's bearer token against its issuer's keys.
package token

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/json"
	"github.com/go-jose/go-jose/v4/jwt"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/dataplane/doubt"
)

// name is what doubts about tokens go by.
const name = string(api.ActionTypeEnumJwtValidation)

// maxClaimValues is as many as AWS's guide gives to a claim.
const maxClaimValues = 10

// Validator checks the tokens of one request.
type Validator struct {
	Ctx     context.Context
	Keyring *Keyring
	// Account is the load balancer's, and Now is on its clock.
	Account string
	Now     time.Time
}

// Validate returns the reason to refuse a request that has an Authorization header, or nil. The reason never quotes the token.
// It wraps ErrKeys if the fault is the issuer's.
func (v Validator) Validate(config *api.JwtValidationActionConfig, authorization string, doubts *doubt.List) error {
	scheme, text, _ := strings.Cut(authorization, " ")
	if text = strings.TrimSpace(text); !strings.EqualFold(scheme, "Bearer") || text == "" {
		return errors.New("the request has no bearer token")
	}
	var (
		registered jwt.Claims
		claims     map[string]json.RawMessage
	)
	token, err := jwt.ParseSigned(text, []jose.SignatureAlgorithm{jose.RS256})
	if err != nil || token.UnsafeClaimsWithoutVerification(&registered, &claims) != nil {
		return errors.New("the bearer token is not a JWT that is signed with RS256")
	}
	var own doubt.List // which matter only if the token passes
	if err := v.checkRegistered(&registered, config.Issuer); err != nil {
		return err
	}
	for _, wanted := range config.AdditionalClaims {
		if err := checkClaim(wanted, claims[wanted.Name], &own); err != nil {
			return fmt.Errorf("the token's claim %q %w", wanted.Name, err)
		}
	}
	if err := v.checkSignature(token, config.JwksEndpoint, &own); err != nil {
		return err
	}
	*doubts = append(*doubts, own...)
	return nil
}

func (v Validator) checkRegistered(claims *jwt.Claims, issuer string) error {
	if claims.Expiry == nil || claims.Issuer == "" {
		return errors.New("the token lacks the claim exp or iss")
	}
	switch err := claims.ValidateWithLeeway(jwt.Expected{Issuer: issuer, Time: v.Now}, 0); {
	case errors.Is(err, jwt.ErrInvalidIssuer):
		return fmt.Errorf("the token's issuer is %.100q, not %q", claims.Issuer, issuer)
	case errors.Is(err, jwt.ErrExpired):
		return errors.New("the token has expired")
	case err != nil:
		return errors.New("the token's nbf or iat is in the future")
	}
	return nil
}

func checkClaim(wanted api.JwtValidationActionAdditionalClaim, raw json.RawMessage, doubts *doubt.List) error {
	if raw == nil {
		return errors.New("is missing")
	}
	values, err := claimValues(wanted.Format, raw)
	if err != nil {
		return fmt.Errorf("is not of the format %s", wanted.Format)
	}
	lacking := slices.DeleteFunc(slices.Clone(wanted.Values), func(value string) bool { return slices.Contains(values, value) })
	switch {
	case len(lacking) == len(wanted.Values):
		return fmt.Errorf("has none of the values %q", wanted.Values)
	case len(lacking) > 0 && wanted.Format != api.JwtValidationActionAdditionalClaimFormatEnumSingleString:
		doubts.Add(name, "the claim %q lacks %q, and AWS does not document whether one of the values is enough", wanted.Name, lacking)
	case len(values) > maxClaimValues:
		doubts.Add(name, "the claim %q has more than %d values, which AWS may refuse", wanted.Name, maxClaimValues)
	}
	return nil
}

func claimValues(format api.JwtValidationActionAdditionalClaimFormatEnum, raw json.RawMessage) (values []string, _ error) {
	if format == api.JwtValidationActionAdditionalClaimFormatEnumStringArray {
		err := json.Unmarshal(raw, &values)
		return values, err
	}
	var text string
	err := json.Unmarshal(raw, &text)
	if format == api.JwtValidationActionAdditionalClaimFormatEnumSpaceSeparatedValues {
		return strings.Fields(text), err
	}
	return []string{text}, err
}

func (v Validator) checkSignature(token *jwt.JSONWebToken, endpoint string, doubts *doubt.List) error {
	keyID := token.Headers[0].KeyID
	if keyID == "" {
		doubts.Add(name, "the token names no key, which AWS may refuse")
	}
	signed, err := v.Keyring.has(v, endpoint, func(key jose.JSONWebKey) bool {
		return (keyID == "" || key.KeyID == keyID) && token.Claims(key.Public()) == nil
	})
	if unmapped, ok := errors.AsType[unmappedError](err); ok {
		doubts.Add(name, "the token's signature was not checked: %s", unmapped)
		return nil
	}
	if err == nil && !signed {
		return errors.New("the token is not signed with a key of " + endpoint)
	}
	return err
}
