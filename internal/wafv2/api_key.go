package wafv2

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"slices"
	"strings"
	"time"
	"unicode"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/aws/secret"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// apiKeyPrefix starts every key, so that one which fakelb issued can be told from one that it never did.
const apiKeyPrefix = "ZmFrZWxi"

var (
	apiKeys         = &resource.Kind[apiKey]{Table: store.Regional[apiKey](&Tables, "wafv2/api-keys").Called("API key")}
	domainsInAPIKey = Rules.AddQuota("wafv2-token-domains-in-api-key", 5)

	foreignAPIKey = Rules.AddFixed(invalid(badFormat, noField, "%s", rule.Rule{
		ID: "wafv2.api-key.format", Evidence: rule.Unverified,
	}))
)

type apiKey struct {
	Key          string    `json:"api_key"`
	TokenDomains []string  `json:"token_domains"`
	CreatedAt    time.Time `json:"created_at"`
	// Only a fixture gives these. Without them, the version is 1 and the URL one of fakelb's.
	Version        *int32 `json:"version,omitzero"`
	IntegrationURL string `json:"integration_url,omitzero"`
}

func (k *apiKey) ShortName() string {
	return "for " + strings.Join(k.TokenDomains, ", ")
}

func (s *Service) CreateAPIKey(c *call.Context, in *api.CreateAPIKeyInput) (*api.CreateAPIKeyOutput, error) {
	checkScope(c, in.Scope)
	checkTokenDomains(c, in.TokenDomains)
	checkQuota(c, domainsInAPIKey, len(in.TokenDomains))
	k := &apiKey{
		Key: newAPIKey(c, in.Scope), TokenDomains: asHashSet(in.TokenDomains),
		CreatedAt: resource.AssignedTime(c, "CreationTimestamp"), IntegrationURL: c.TakeAssigned("ApplicationIntegrationURL"),
	}
	if version, ok := resource.AssignedCount(c, "Version"); ok {
		k.Version = &version
	}
	apiKeys.Put(c.Tx, apiKeyID(in.Scope, k.Key), k)
	return &api.CreateAPIKeyOutput{APIKey: &k.Key}, nil
}

// newAPIKey returns the key that a fixture wants, or else a random one.
func newAPIKey(c *call.Context, scope api.Scope) string {
	const longest = 2048
	wanted := c.TakeID()
	switch _, taken := apiKeys.Get(c.Tx, apiKeyID(scope, wanted)); {
	case wanted == "":
		return apiKeyPrefix + base64.StdEncoding.EncodeToString([]byte(rand.Text()+rand.Text()))
	case len(wanted) > longest || strings.ContainsFunc(wanted, unicode.IsSpace):
		c.RejectID(secret.Placeholder, "must be an API key: up to 2048 characters, with no space")
	case taken:
		c.RejectID(secret.Placeholder, "is taken")
	}
	return wanted
}

func (s *Service) GetDecryptedAPIKey(c *call.Context, in *api.GetDecryptedAPIKeyInput) (*api.GetDecryptedAPIKeyOutput, error) {
	k, err := findAPIKey(c, in.Scope, in.APIKey)
	if err != nil {
		return nil, err
	}
	return &api.GetDecryptedAPIKeyOutput{TokenDomains: k.TokenDomains, CreationTimestamp: &k.CreatedAt}, nil
}

func (s *Service) ListAPIKeys(c *call.Context, in *api.ListAPIKeysInput) (*api.ListAPIKeysOutput, error) {
	checkScope(c, in.Scope)
	keys, next := apiKeys.ListUnder(c, paging.At(c, in.NextMarker, in.Limit), scopeName(in.Scope)+"/", nil)
	out := &api.ListAPIKeysOutput{NextMarker: next, ApplicationIntegrationURL: new(integrationURL(c, in.Scope, "captcha-sdk"))}
	out.APIKeySummaries = list.Map(keys, func(k *apiKey) api.APIKeySummary {
		return api.APIKeySummary{
			APIKey: &k.Key, TokenDomains: k.TokenDomains, CreationTimestamp: &k.CreatedAt, Version: cmp.Or(k.Version, new(int32(1))),
		}
	})
	if i := slices.IndexFunc(keys, func(k *apiKey) bool { return k.IntegrationURL != "" }); i >= 0 {
		out.ApplicationIntegrationURL = &keys[i].IntegrationURL
	}
	return out, nil
}

func (s *Service) DeleteAPIKey(c *call.Context, in *api.DeleteAPIKeyInput) (*api.DeleteAPIKeyOutput, error) {
	if _, err := findAPIKey(c, in.Scope, in.APIKey); err != nil {
		return nil, err
	}
	apiKeys.Table.Delete(c.Tx, apiKeyID(in.Scope, in.APIKey))
	return &api.DeleteAPIKeyOutput{}, nil
}

// apiKeyID returns the key of the record. It shows in the journal and in markers, so it holds only a hash.
func apiKeyID(scope api.Scope, key string) string {
	return scopeName(scope) + "/" + id.StableHex(32, key)
}

// findAPIKey repeats a key in its error, as AWS does, only if that cannot be a key of any account.
func findAPIKey(c *call.Context, scope api.Scope, key string) (*apiKey, error) {
	checkScope(c, scope)
	switch k, ok := apiKeys.Get(c.Tx, apiKeyID(scope, key)); {
	case ok:
		return k, nil
	case strings.Contains(key, apiKeyPrefix):
		return nil, c.Refuse(notFound)
	default:
		return nil, c.Refuse(foreignAPIKey, key)
	}
}
