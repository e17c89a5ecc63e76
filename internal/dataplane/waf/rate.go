package waf

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"net/netip"
	"strconv"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

const defaultWindow = 300 // seconds

// Rates counts requests for rate-based rules: a *Recorder does, and its Peek pretends to.
type Rates interface {
	// count returns the requests in a counter's window, this one among them.
	count(key counterKey, h hit) tally
}

// counterKey names the counter of one aggregation key in one use of a rule.
type counterKey struct {
	webACL string
	rule   RuleRef
	// instance is a digest, so that a counter is small and holds no header or cookie.
	instance [sha256.Size]byte
}

// rateLimit is a rule's settings. A counter starts again when they change.
type rateLimit struct {
	limit     int64
	window    int64 // seconds
	statement [sha256.Size]byte
}

// hit is a request to be counted.
type hit struct {
	rateLimit
	at      time.Time
	address netip.Addr // if the rule aggregates by that alone
	certain bool       // it is not if the scope-down statement could not be evaluated
}

// tally is a number of requests, which may be known only within bounds.
type tally struct{ atLeast, atMost int64 }

func (in *inspection) rateBased(s *api.RateBasedStatement) answer {
	inScope := in.set.reached.and(in.scopeDown(s.ScopeDownStatement))
	if inScope.no() {
		return inScope
	}
	h := hit{
		rateLimit: rateLimit{limit: s.Limit, window: cmp.Or(opt.Value(s.EvaluationWindowSec), defaultWindow), statement: digest(s)},
		at:        in.req.Time, certain: inScope.yes,
	}
	key := in.aggregationKey(s)
	if len(key.values) == 0 {
		return inScope.and(key.settled)
	}
	if s.AggregateKeyType == api.RateBasedStatementAggregateKeyTypeIp ||
		s.AggregateKeyType == api.RateBasedStatementAggregateKeyTypeForwardedIp {
		h.address, _ = netip.ParseAddr(key.values[0]) // the zero Addr for a fallback
	}

	// Values need not be UTF-8, so they go into the digest as bytes.
	parts := make([][]byte, len(key.values))
	for i, v := range key.values {
		parts[i] = []byte(v)
	}
	switch n := in.rates.count(counterKey{in.acl.ARN, in.ref, digest(parts)}, h); {
	case n.atMost <= s.Limit:
		return known(false)
	case n.atLeast > s.Limit:
		return inScope
	default:
		return inScope.and(unknown("the rate depends on earlier requests whose scope-down statement was not evaluated"))
	}
}

// aggregationKey returns the parts of the key under which the request is counted, or none if it is not.
func (in *inspection) aggregationKey(s *api.RateBasedStatement) field {
	switch s.AggregateKeyType {
	case api.RateBasedStatementAggregateKeyTypeIp:
		return in.origin(nil)
	case api.RateBasedStatementAggregateKeyTypeForwardedIp:
		return in.forwardedKey(s.ForwardedIPConfig)
	case api.RateBasedStatementAggregateKeyTypeConstant:
		return text("all")
	}
	var key field
	for i := range s.CustomKeys {
		switch part := in.customKey(&s.CustomKeys[i], s.ForwardedIPConfig); {
		case len(part.values) > 0:
			key.values = append(append(key.values, strconv.Itoa(len(part.values))), part.values...)
		case part.settled.no():
			return field{}
		default:
			key.settled = part.settled
		}
	}
	if !key.settled.no() {
		key.values = nil
	}
	return key
}

func (in *inspection) customKey(k *api.RateBasedStatementCustomKey, forwarded *api.ForwardedIPConfig) field {
	switch r := in.req; {
	case k.IP != nil:
		return in.origin(nil)
	case k.ForwardedIP != nil:
		return in.forwardedKey(forwarded)
	case k.HTTPMethod != nil:
		return text(r.Method)
	case k.UriPath != nil:
		return firstOf(text(r.Path).values, k.UriPath.TextTransformations)
	case k.QueryString != nil:
		return firstOf(text(r.Query).values, k.QueryString.TextTransformations)
	case k.QueryArgument != nil:
		return firstOf(valuesOf(r.arguments(nil), k.QueryArgument.Name, strings.EqualFold), k.QueryArgument.TextTransformations)
	case k.Header != nil:
		return firstOf(r.header(k.Header.Name), k.Header.TextTransformations)
	case k.Cookie != nil:
		return firstOf(valuesOf(r.cookies(), k.Cookie.Name, sameCase), k.Cookie.TextTransformations)
	case k.JA3Fingerprint != nil:
		return countedAsOne(r.fingerprint("JA3", r.JA3, k.JA3Fingerprint.FallbackBehavior))
	case k.JA4Fingerprint != nil:
		return countedAsOne(r.fingerprint("JA4", r.JA4, k.JA4Fingerprint.FallbackBehavior))
	case k.LabelNamespace != nil:
		return in.labelKey(k.LabelNamespace.Namespace)
	case k.ASN != nil && r.ASN != nil:
		return text(strconv.FormatInt(*r.ASN, 10))
	default:
		return field{settled: unknownASN}
	}
}

func (in *inspection) forwardedKey(config *api.ForwardedIPConfig) field {
	return countedAsOne(in.origin(config))
}

// countedAsOne gives all requests that fall back to a match the same key, so that they are limited together.
func countedAsOne(f field) field {
	if f.settled.yes {
		return text("fallback")
	}
	return f
}

func (in *inspection) labelKey(namespace string) field {
	labels := in.labels.matching(api.LabelMatchScopeNamespace, namespace, in.set.labelPrefix)
	for _, l := range labels {
		if !l.present.yes {
			return field{settled: l.present}
		}
	}
	return field{values: labels.certain()}
}

func firstOf(values []string, steps []api.TextTransformation) field {
	if len(values) == 0 {
		return field{}
	}
	return field{values: []string{transform(values[0], steps)}}
}

func digest(v any) [sha256.Size]byte {
	encoded, _ := json.Marshal(v) // statements and lists of bytes always can be
	return sha256.Sum256(encoded)
}
