package waf

import (
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
)

// WAF inspects only this much of a request's headers, and as much of its cookies.
const (
	maxPairs     = 200
	maxPairBytes = 8192
)

// field is what a statement gets to inspect. The zero value is a field that the request lacks, which never matches.
type field struct {
	values []string
	// settled is the answer if there are no values: a fallback's, say.
	settled answer
}

// test answers whether any value passes, once it is transformed.
func (f field) test(transformations []api.TextTransformation, passes test) answer {
	if len(f.values) == 0 {
		return f.settled
	}
	found := some(f.values, func(v string) answer { return passes(transform(v, transformations)) })
	return found.or(doubtOf(transformations))
}

func (r *Request) field(f *api.FieldToMatch, preParse []api.PreParseTextTransformation) field {
	switch {
	case f.Method != nil:
		return text(r.Method)
	case f.UriPath != nil:
		return text(r.Path)
	case f.QueryString != nil:
		return text(r.Query)
	case f.SingleQueryArgument != nil:
		return field{values: valuesOf(r.arguments(preParse), f.SingleQueryArgument.Name, strings.EqualFold)}
	case f.AllQueryArguments != nil:
		return inScope(r.arguments(preParse), api.MapMatchScopeValue)
	case f.SingleHeader != nil:
		return field{values: r.header(f.SingleHeader.Name)}
	case f.Headers != nil:
		return r.headersField(f.Headers)
	case f.HeaderOrder != nil:
		return r.headerOrderField(f.HeaderOrder)
	case f.Cookies != nil:
		return r.cookiesField(f.Cookies)
	case f.Body != nil:
		return text(r.inspectedBody()).unlessOversize(len(r.Body) > MaxBody, f.Body.OversizeHandling)
	case f.JsonBody != nil:
		return jsonField(r.inspectedBody(), f.JsonBody).unlessOversize(len(r.Body) > MaxBody, f.JsonBody.OversizeHandling)
	case f.JA3Fingerprint != nil:
		return r.fingerprint("JA3", r.JA3, f.JA3Fingerprint.FallbackBehavior)
	case f.JA4Fingerprint != nil:
		return r.fingerprint("JA4", r.JA4, f.JA4Fingerprint.FallbackBehavior)
	case f.UriFragment != nil && r.Fragment == "":
		return field{settled: fallback(f.UriFragment.FallbackBehavior)}
	case f.UriFragment != nil:
		return text(r.Fragment)
	default:
		return field{settled: unknown("the statement names no field")}
	}
}

// text is a field with one value, which the request lacks if it is empty.
func text(value string) field {
	if value == "" {
		return field{}
	}
	return field{values: []string{value}}
}

func (f field) unlessOversize(oversize bool, handling api.OversizeHandling) field {
	if oversize && (handling == api.OversizeHandlingMatch || handling == api.OversizeHandlingNoMatch) {
		return field{settled: known(handling == api.OversizeHandlingMatch)}
	}
	return f
}

func (r *Request) inspectedBody() string { return string(r.Body[:min(len(r.Body), MaxBody)]) }

func (r *Request) arguments(preParse []api.PreParseTextTransformation) []Header {
	return splitPairs(transformQuery(r.Query, preParse), "&")
}

func (r *Request) fingerprint(kind, value string, otherwise api.FallbackBehavior) field {
	switch {
	case value != "":
		return text(value)
	case r.TLS:
		return field{settled: unknown("the client's " + kind + " fingerprint is not known")}
	default:
		return field{settled: fallback(otherwise)}
	}
}

// headersField measures only the headers that the pattern selects, whereas cookiesField measures all cookies.
// The API's descriptions of their OversizeHandling differ in just that way.
func (r *Request) headersField(f *api.Headers) field {
	selected := selectPairs(r.Headers, f.MatchPattern.IncludedHeaders, f.MatchPattern.ExcludedHeaders, strings.EqualFold)
	headers, oversize := withinLimits(selected)
	return inScope(headers, f.MatchScope).unlessOversize(oversize, f.OversizeHandling)
}

func (r *Request) cookiesField(f *api.Cookies) field {
	cookies, oversize := withinLimits(r.cookies())
	selected := selectPairs(cookies, f.MatchPattern.IncludedCookies, f.MatchPattern.ExcludedCookies, sameCase)
	return inScope(selected, f.MatchScope).unlessOversize(oversize, f.OversizeHandling)
}

func (r *Request) headerOrderField(f *api.HeaderOrder) field {
	headers, oversize := withinLimits(r.Headers)
	names := inScope(headers, api.MapMatchScopeKey).values
	return text(strings.Join(names, ":")).unlessOversize(oversize, f.OversizeHandling)
}

func selectPairs(pairs []Header, included, excluded []string, same func(a, b string) bool) []Header {
	return slices.DeleteFunc(slices.Clone(pairs), func(p Header) bool {
		isIt := func(name string) bool { return same(name, p.Name) }
		return slices.ContainsFunc(excluded, isIt) || len(included) > 0 && !slices.ContainsFunc(included, isIt)
	})
}

// withinLimits returns the part of the headers or cookies that WAF inspects, and whether there is more.
func withinLimits(pairs []Header) (inspected []Header, oversize bool) {
	room := maxPairBytes
	for i, p := range pairs {
		room -= len(p.Name)
		if i == maxPairs || room < 0 {
			return pairs[:i], true
		}
		if len(p.Value) > room {
			return append(pairs[:i:i], Header{p.Name, p.Value[:room]}), true
		}
		room -= len(p.Value)
	}
	return pairs, false
}

func inScope(pairs []Header, scope api.MapMatchScope) (f field) {
	for _, p := range pairs {
		if scope != api.MapMatchScopeValue {
			f.values = append(f.values, p.Name)
		}
		if scope != api.MapMatchScopeKey {
			f.values = append(f.values, p.Value)
		}
	}
	return f
}
