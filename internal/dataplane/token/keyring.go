package token

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/json"

	"github.com/fakelb/fakelb/internal/dataplane/targets"
)

// AWS's limits on a key set.
const (
	maxKeys     = 10
	maxKeyBytes = 150 << 10
)

const (
	fetchTimeout = 10 * time.Second
	// keysLast is for how long, on the account's clock, a key that its issuer has withdrawn can still be accepted.
	keysLast = time.Minute
	// maxKeySets bounds the cache, which is emptied when full.
	maxKeySets = 1000
)

// ErrKeys says that an issuer's keys could not be had.
var ErrKeys = errors.New("the issuer's keys cannot be read")

// unmappedError is the host of a key set, for which the user has given no address.
type unmappedError string

func (host unmappedError) Error() string {
	return fmt.Sprintf("say where its issuer's keys are served with --target %s=HOST:PORT", string(host))
}

// Keyring fetches key sets from the addresses that their hosts are mapped to. It is safe for concurrent use.
type Keyring struct {
	Targets *targets.Table

	mu   sync.Mutex
	sets map[source]keySet
}

type source struct{ account, endpoint, address string }

type keySet struct {
	keys    []jose.JSONWebKey
	fetched time.Time
}

// Reset forgets the keys of one account, or of all if account is empty.
func (k *Keyring) Reset(account string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	maps.DeleteFunc(k.sets, func(s source, _ keySet) bool { return account == "" || s.account == account })
}

// has reports whether an endpoint has a key that fits. Before it says no, it fetches the keys anew.
func (k *Keyring) has(v Validator, endpoint string, fits func(jose.JSONWebKey) bool) (bool, error) {
	u, err := url.Parse(endpoint)
	if err != nil || u.Hostname() == "" {
		return false, fmt.Errorf("%w: %q is not a URL", ErrKeys, endpoint)
	}
	host := targets.Selector{Account: v.Account, ID: u.Hostname(), Port: 443}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); err == nil {
		host.Port = int32(port)
	}
	address, mapped := k.Targets.Address(host)
	if !mapped {
		return false, unmappedError(host.ID)
	}
	from := source{v.Account, endpoint, address}
	k.mu.Lock()
	known := k.sets[from]
	k.mu.Unlock()
	if v.Now.Sub(known.fetched) < keysLast && slices.ContainsFunc(known.keys, fits) {
		return true, nil
	}

	keys, err := k.fetch(v.Ctx, *u, targets.Link{Target: host, TLS: true, IdleTimeout: fetchTimeout})
	if _, plain := errors.AsType[tls.RecordHeaderError](err); plain { // a local issuer seldom has a certificate
		keys, err = k.fetch(v.Ctx, *u, targets.Link{Target: host, IdleTimeout: fetchTimeout})
	}
	if err != nil {
		return false, fmt.Errorf("%w: %s: %w", ErrKeys, endpoint, err)
	}
	k.mu.Lock()
	if k.sets == nil || len(k.sets) >= maxKeySets {
		k.sets = map[source]keySet{}
	}
	k.sets[from] = keySet{keys, v.Now}
	k.mu.Unlock()
	return slices.ContainsFunc(keys, fits), nil
}

// fetch follows no redirect.
func (k *Keyring) fetch(ctx context.Context, u url.URL, link targets.Link) ([]jose.JSONWebKey, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	conn, err := k.Targets.DialHTTP(ctx, link)
	if err != nil {
		return nil, err
	}
	u.Scheme = link.Scheme()
	reply, err := conn.RoundTrip((&http.Request{Method: http.MethodGet, URL: &u, Header: http.Header{}}).WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(io.LimitReader(reply.Body, maxKeyBytes+1))
	var set struct {
		Keys []json.RawMessage `json:"keys"`
	}
	switch {
	case err != nil:
		return nil, err
	case reply.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the status is %d", reply.StatusCode)
	case len(body) > maxKeyBytes:
		return nil, errors.New("the key set is larger than 150 KB")
	case json.Unmarshal(body, &set) != nil || len(set.Keys) == 0:
		return nil, errors.New("the reply is not a key set")
	case len(set.Keys) > maxKeys:
		return nil, fmt.Errorf("the set has more than %d keys", maxKeys)
	}
	var keys []jose.JSONWebKey
	for _, text := range set.Keys { // RFC 7517 has those of an unknown type ignored
		if key := (jose.JSONWebKey{}); key.UnmarshalJSON(text) == nil && key.Use != "enc" {
			keys = append(keys, key)
		}
	}
	return keys, nil
}
