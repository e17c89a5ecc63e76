package waf

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
)

// A result is remembered for the rest of the request if it takes more steps than this to make.
const rememberSteps = 200

// transformInput is one use of a transformation.
type transformInput struct {
	by           *transformation
	otherReading bool
	value        string
}

// transformed returns a field with each value transformed on its own.
func (in *inspection) transformed(f field, steps []api.TextTransformation) field {
	in.work.startTask()
	for _, step := range byPriority(steps, func(t api.TextTransformation) int32 { return t.Priority }) {
		if step.Type == api.TextTransformationTypeNone || len(f.values) == 0 {
			continue
		}
		t := transformations[step.Type]
		if t == nil {
			f.doubt = "AWS does not describe the transformation " + string(step.Type)
			if t = transformations[variants[step.Type]]; t == nil {
				return field{settled: notInTheAPI(string(step.Type))}
			}
		}
		for i, value := range f.values {
			var ok bool
			if f.values[i], ok = in.transform(t, value); !ok {
				return field{settled: outOfSteps}
			}
		}
	}
	return f
}

// arguments splits the query string, after its pre-parse transformations. It fails if that takes too many steps.
func (in *inspection) arguments(steps []api.PreParseTextTransformation) (arguments []Header, failure answer) {
	query := in.req.Query
	for _, step := range byPriority(steps, func(t api.PreParseTextTransformation) int32 { return t.Priority }) {
		if step.Type == api.PreParseTextTransformationTypeNone {
			continue
		}
		t := cmp.Or(queryTransformations[step.Type], transformations[api.TextTransformationType(step.Type)])
		if t == nil {
			return nil, notInTheAPI(string(step.Type))
		}
		var ok bool
		if query, ok = in.transform(t, query); !ok {
			return nil, outOfSteps
		}
	}
	arguments, ok := in.parsed.arguments[query]
	if !ok {
		if !in.work.spend(len(query) + 4*itemSteps*strings.Count(query, "&")) {
			return nil, outOfSteps
		}
		arguments = remember(&in.parsed.arguments, query, splitPairs(query, "&"))
	}
	return arguments, answer{}
}

// transform applies one transformation to one value, unless that takes too many steps.
func (in *inspection) transform(t *transformation, value string) (result string, ok bool) {
	if !in.work.spend(itemSteps + len(value)/8*(1+len(t.marks)+len(t.disputed))) {
		return "", false
	}
	if t.marks != "" && !hasAnyByte(value, t.marks) {
		return value, true
	}
	input, apply := transformInput{by: t, value: value}, t.apply
	if t.other != nil && (t.disputed == "" || hasAnyByte(value, t.disputed)) {
		if in.dispute = t.dispute; in.otherReading {
			input.otherReading, apply = true, t.other
		}
	}
	steps := t.byteSteps * (itemSteps + len(value))
	if steps > rememberSteps {
		if result, ok = in.parsed.transformed[input]; ok {
			return result, true
		}
	}
	switch {
	case !in.work.spend(steps):
		return "", false
	case steps > rememberSteps:
		return remember(&in.parsed.transformed, input, apply(value)), true
	default:
		return apply(value), true
	}
}

// hasAnyByte differs from strings.ContainsAny in taking set for bytes, not characters.
func hasAnyByte(s, set string) bool {
	for i := range len(set) {
		if strings.IndexByte(s, set[i]) >= 0 {
			return true
		}
	}
	return false
}

// byPriority returns items in ascending order. It never changes them, since they are shared.
func byPriority[T any](items []T, priority func(T) int32) []T {
	compare := func(a, b T) int { return cmp.Compare(priority(a), priority(b)) }
	if slices.IsSortedFunc(items, compare) {
		return items
	}
	sorted := slices.Clone(items)
	slices.SortStableFunc(sorted, compare)
	return sorted
}
