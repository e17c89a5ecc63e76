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
	values []string // its own, to be changed in place
	// settled is the answer if there are no values: a fallback's, say.
	settled answer
	// doubt says why the values may not be those that AWS inspects.
	doubt string
}

// field reads a part of the request, as one task.
func (in *inspection) field(f *api.FieldToMatch, preParse []api.PreParseTextTransformation) field {
	in.work.startTask()
	switch r := in.req; {
	case f.Method != nil:
		return text(r.Method)
	case f.UriPath != nil:
		return text(r.Path)
	case f.QueryString != nil:
		return text(r.Query)
	case f.SingleQueryArgument != nil, f.AllQueryArguments != nil:
		return in.argumentsField(f.SingleQueryArgument, preParse)
	case f.SingleHeader != nil:
		return in.named(r.Headers, f.SingleHeader.Name, strings.EqualFold)
	case f.Headers != nil:
		return in.headersField(f.Headers)
	case f.HeaderOrder != nil:
		return in.headerOrderField(f.HeaderOrder)
	case f.Cookies != nil:
		return in.cookiesField(f.Cookies)
	case f.Body != nil:
		return text(in.inspectedBody()).unlessOversize(len(r.Body) > MaxBody, f.Body.OversizeHandling)
	case f.JsonBody != nil:
		return in.jsonField(f.JsonBody).unlessOversize(len(r.Body) > MaxBody, f.JsonBody.OversizeHandling)
	case f.JA3Fingerprint != nil:
		return r.fingerprint("JA3", r.JA3, f.JA3Fingerprint.FallbackBehavior)
	case f.JA4Fingerprint != nil:
		return r.fingerprint("JA4", r.JA4, f.JA4Fingerprint.FallbackBehavior)
	case f.UriFragment != nil && r.Fragment == "":
		return field{settled: fallback(f.UriFragment.FallbackBehavior)}
	case f.UriFragment != nil:
		return text(r.Fragment)
	default:
		return field{settled: unknown("fakelb does not know the statement's field")}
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

// argumentsField has the values of one query argument, or of all if single is nil.
func (in *inspection) argumentsField(single *api.SingleQueryArgument, preParse []api.PreParseTextTransformation) field {
	switch arguments, failure := in.arguments(preParse); {
	case !failure.no():
		return field{settled: failure}
	case single != nil:
		return in.named(arguments, single.Name, strings.EqualFold)
	case !in.work.spend(itemSteps * len(arguments)):
		return field{settled: outOfSteps}
	default:
		return inScope(arguments, api.MapMatchScopeValue)
	}
}

// named has the value of each pair of this name.
func (ev *evaluation) named(pairs []Header, name string, same func(a, b string) bool) field {
	if !ev.work.spend((itemSteps + len(name)) * len(pairs)) {
		return field{settled: outOfSteps}
	}
	return field{values: valuesOf(pairs, name, same)}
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
func (ev *evaluation) headersField(f *api.Headers) field {
	selected, ok := ev.selectPairs(ev.req.Headers, f.MatchPattern.IncludedHeaders, f.MatchPattern.ExcludedHeaders, strings.EqualFold)
	if !ok {
		return field{settled: outOfSteps}
	}
	headers, oversize := withinLimits(selected)
	return inScope(headers, f.MatchScope).unlessOversize(oversize, f.OversizeHandling)
}

func (ev *evaluation) cookiesField(f *api.Cookies) field {
	cookies, oversize := withinLimits(ev.cookies())
	selected, ok := ev.selectPairs(cookies, f.MatchPattern.IncludedCookies, f.MatchPattern.ExcludedCookies, sameCase)
	if !ok {
		return field{settled: outOfSteps}
	}
	return inScope(selected, f.MatchScope).unlessOversize(oversize, f.OversizeHandling)
}

func (ev *evaluation) headerOrderField(f *api.HeaderOrder) field {
	headers, oversize := withinLimits(ev.req.Headers)
	if !ev.work.spend(3 * itemSteps * len(headers)) {
		return field{settled: outOfSteps}
	}
	if ev.req.Unordered {
		return field{settled: unknown("fakelb does not know the order of an HTTP/2 client's headers")}
	}
	names := inScope(headers, api.MapMatchScopeKey).values
	return text(strings.Join(names, ":")).unlessOversize(oversize, f.OversizeHandling)
}

// selectPairs returns the pairs that a match pattern selects, unless that takes too many steps.
func (ev *evaluation) selectPairs(pairs []Header, included, excluded []string, same func(a, b string) bool) (selected []Header, ok bool) {
	steps := 3 * itemSteps
	for _, name := range slices.Concat(included, excluded) {
		steps += itemSteps + len(name)
	}
	switch {
	case !ev.work.spend(steps * len(pairs)):
		return nil, false
	case len(included)+len(excluded) == 0:
		return pairs, true
	}
	return slices.DeleteFunc(slices.Clone(pairs), func(p Header) bool {
		isIt := func(name string) bool { return same(name, p.Name) }
		return slices.ContainsFunc(excluded, isIt) || len(included) > 0 && !slices.ContainsFunc(included, isIt)
	}), true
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
	f.values = make([]string, 0, 2*len(pairs))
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
