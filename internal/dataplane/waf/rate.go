package waf

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"net/netip"
	"strconv"
	"strings"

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
	// It is zero for the requests whose key is not known.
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
	tally   // itself
	second  int64
	address netip.Addr // if the rule aggregates by that alone
}

func (in *inspection) rateBased(s *api.RateBasedStatement) answer {
	inScope := in.set.reached.and(in.whole(s.ScopeDownStatement))
	if inScope.no() {
		return inScope
	}
	key := in.aggregationKey(s)
	if len(key.values) == 0 && key.settled.no() {
		return key.settled
	}
	inScope = inScope.guessed(key.doubt)
	h := hit{
		rateLimit: rateLimit{limit: s.Limit, window: cmp.Or(opt.Value(s.EvaluationWindowSec), defaultWindow), statement: in.rule.RateDigest},
		tally:     oneRequest(inScope), second: in.req.Time.Unix(),
	}
	counter := counterKey{webACL: in.acl.ARN, rule: in.ref}
	if len(key.values) == 0 {
		in.rates.count(counter, h)
		return inScope.and(key.settled)
	}
	if s.AggregateKeyType == api.RateBasedStatementAggregateKeyTypeIp ||
		s.AggregateKeyType == api.RateBasedStatementAggregateKeyTypeForwardedIp {
		h.address, _ = netip.ParseAddr(key.values[0]) // the zero Addr for a fallback
	}

	const unsureCount = "the rate depends on earlier requests that were not evaluated, or that there was no room to remember"
	counter.instance = digest(key.values)
	switch n := in.rates.count(counter, h); {
	case n.atMost <= s.Limit:
		return known(false)
	case n.atLeast > s.Limit:
		return inScope
	case n.likely > s.Limit:
		return inScope.guessed(unsureCount)
	default:
		return inScope.and(unknown(unsureCount))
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
	if len(s.CustomKeys) == 0 {
		return field{settled: notInTheAPI(string(s.AggregateKeyType))}
	}
	var key field
	for i := range s.CustomKeys {
		switch part := in.customKey(&s.CustomKeys[i], s.ForwardedIPConfig); {
		case len(part.values) > 0:
			key.values = append(append(key.values, strconv.Itoa(len(part.values))), part.values...)
			key.doubt = cmp.Or(key.doubt, part.doubt)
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
	in.work.startTask()
	switch r := in.req; {
	case k.IP != nil:
		return in.origin(nil)
	case k.ForwardedIP != nil:
		return in.forwardedKey(forwarded)
	case k.HTTPMethod != nil:
		return text(r.Method)
	case k.UriPath != nil:
		return in.firstOf(text(r.Path), k.UriPath.TextTransformations)
	case k.QueryString != nil:
		return in.firstOf(text(r.Query), k.QueryString.TextTransformations)
	case k.QueryArgument != nil:
		return in.firstOf(in.argumentsField(&api.SingleQueryArgument{Name: k.QueryArgument.Name}, nil), k.QueryArgument.TextTransformations)
	case k.Header != nil:
		return in.firstOf(in.named(r.Headers, k.Header.Name, strings.EqualFold), k.Header.TextTransformations)
	case k.Cookie != nil:
		return in.firstOf(in.named(in.cookies(), k.Cookie.Name, sameCase), k.Cookie.TextTransformations)
	case k.JA3Fingerprint != nil:
		return countedAsOne(r.fingerprint("JA3", r.JA3, k.JA3Fingerprint.FallbackBehavior))
	case k.JA4Fingerprint != nil:
		return countedAsOne(r.fingerprint("JA4", r.JA4, k.JA4Fingerprint.FallbackBehavior))
	case k.LabelNamespace != nil:
		return in.labelKey(k.LabelNamespace.Namespace)
	case k.ASN != nil && r.ASN != nil:
		return text(strconv.FormatInt(*r.ASN, 10))
	case k.ASN != nil:
		return field{settled: unknownASN}
	default:
		return field{settled: unknown("fakelb does not know the rule's custom key")}
	}
}

func (in *inspection) forwardedKey(config *api.ForwardedIPConfig) field {
	return countedAsOne(in.origin(config))
}

// countedAsOne gives all requests that fall back to a match the same key, so that they are limited together.
func countedAsOne(f field) field {
	if f.settled.taken() {
		return field{values: []string{"fallback"}, doubt: f.settled.doubt}
	}
	return f
}

func (in *inspection) labelKey(namespace string) (key field) {
	labels, ok := in.selectLabels(api.LabelMatchScopeNamespace, namespace)
	if !ok {
		return field{settled: outOfSteps}
	}
	for _, l := range labels {
		if !l.present.taken() {
			return field{settled: unknown(l.present.doubt)}
		}
		key.values, key.doubt = append(key.values, l.name), cmp.Or(key.doubt, l.present.doubt)
	}
	return key
}

// firstOf makes a key of a field's first value.
func (in *inspection) firstOf(f field, steps []api.TextTransformation) field {
	if len(f.values) > 1 {
		f.values, f.doubt = f.values[:1], "AWS does not say which of several values makes the key"
	}
	f = in.transformed(f, steps)
	if len(f.values) > 0 && !in.work.spend(len(f.values[0])) { // for its digest
		return field{settled: outOfSteps}
	}
	return f
}

func digest(parts []string) [sha256.Size]byte {
	encoded := make([]byte, 0, 128)
	for _, part := range parts {
		encoded = append(binary.AppendUvarint(encoded, uint64(len(part))), part...)
	}
	return sha256.Sum256(encoded)
}
