package waf

import (
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
)

func (in *inspection) jsonField(f *api.JsonBody) field {
	body := in.inspectedBody()
	if body == "" {
		return field{}
	}
	document := in.parsed.json[in.otherReading]
	if document == nil {
		document = remember(&in.parsed.json, in.otherReading, parseJSON(body, in.otherReading))
	}
	if document.forgiven {
		in.dispute = "the body is not valid JSON, and AWS does not say whether its parser forgives that"
	}
	if !document.valid {
		switch f.InvalidFallbackBehavior {
		case api.BodyParsingFallbackBehaviorMatch:
			return field{settled: known(true)}
		case api.BodyParsingFallbackBehaviorNoMatch:
			return field{}
		case api.BodyParsingFallbackBehaviorEvaluateAsString:
			return text(body)
		}
	}
	var values []string
	pointers := f.MatchPattern.IncludedPaths
	if len(pointers) == 0 {
		pointers, values = []string{""}, make([]string, 0, 2*document.nodes)
	}
	for _, pointer := range pointers {
		// A pointer passes no node twice, so this pays for finding its node and for collecting what is in it.
		if !in.work.spend(itemSteps * (len(pointer) + document.nodes)) {
			return field{settled: outOfSteps}
		}
		if n := document.root.find(pointer); n != nil {
			values = n.collect(values, f.MatchScope)
		}
	}
	return field{values: values}
}

// jsonNode is a value in a JSON body.
type jsonNode struct {
	name     string // its key or index
	opener   byte   // '{', '[', or 0 for a scalar
	scalar   string
	children []*jsonNode
}

// find follows a JSON pointer. It returns nil if that leads nowhere.
func (n *jsonNode) find(pointer string) *jsonNode {
	for _, step := range strings.Split(pointer, "/")[1:] {
		name := strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
		i := slices.IndexFunc(n.children, func(c *jsonNode) bool { return c.name == name })
		if i < 0 {
			return nil
		}
		n = n.children[i]
	}
	return n
}

// collect appends the keys and values within n, which do not include its own key.
func (n *jsonNode) collect(found []string, scope api.JsonMatchScope) []string {
	if n.opener == 0 && scope != api.JsonMatchScopeKey {
		return append(found, n.scalar)
	}
	for _, c := range n.children {
		if n.opener == '{' && scope != api.JsonMatchScopeValue {
			found = append(found, c.name)
		}
		found = c.collect(found, scope)
	}
	return found
}
