package wafv2_test

import (
	"regexp"
	"slices"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestLifeOfAnAPIKey(t *testing.T) {
	c, ctx, domains := newClient(t, testkit.OnDisk), t.Context(), []string{"example.com", "example.org"}
	list := func(scope types.Scope) *sdk.ListAPIKeysOutput {
		return testkit.OK(c.ListAPIKeys(ctx, &sdk.ListAPIKeysInput{Scope: scope}))(t)
	}
	url := *list(c.scope).ApplicationIntegrationURL
	if !regexp.MustCompile(`^https://\w+\.us-east-1\.captcha-sdk\.awswaf\.com/\w+/$`).MatchString(url) {
		t.Errorf("got the URL %s", url)
	}

	key := testkit.OK(c.CreateAPIKey(ctx, &sdk.CreateAPIKeyInput{Scope: c.scope, TokenDomains: domains}))(t).APIKey
	c.server.Restart()
	get := &sdk.GetDecryptedAPIKeyInput{Scope: c.scope, APIKey: key}
	got := testkit.OK(c.GetDecryptedAPIKey(ctx, get))(t)
	assert.Equal(t, slices.Sorted(slices.Values(got.TokenDomains)), domains)
	assert.Equal(t, list(c.scope).APIKeySummaries, []types.APIKeySummary{
		{APIKey: key, TokenDomains: got.TokenDomains, CreationTimestamp: got.CreationTimestamp, Version: 1},
	})
	assert.Equal(t, list("CLOUDFRONT").APIKeySummaries, []types.APIKeySummary{})

	testkit.OK(c.DeleteAPIKey(ctx, &sdk.DeleteAPIKeyInput{Scope: c.scope, APIKey: key}))(t)
	missing(t, testkit.Err(c.GetDecryptedAPIKey(ctx, get)))
}

func TestBadAPIKeys(t *testing.T) {
	c, ctx := newClient(t), t.Context()
	err := testkit.Err(c.CreateAPIKey(ctx, &sdk.CreateAPIKeyInput{Scope: c.scope, TokenDomains: []string{"co.uk"}}))
	testkit.Refused(t, err, "wafv2.token-domain.format", badFormat+"TOKEN_DOMAIN, parameter: co.uk")
	err = testkit.Err(c.DeleteAPIKey(ctx, &sdk.DeleteAPIKeyInput{Scope: c.scope, APIKey: new("made-up")}))
	testkit.Refused(t, err, "wafv2.api-key.format", badFormat+"null, parameter: made-up")
}
