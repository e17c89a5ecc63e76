package pull

import (
	"maps"
	"slices"

	"github.com/fakelb/fakelb/internal/base/opt"
)

// This file makes the members of inputs from those of descriptions: in a stable order, and absent where they say nothing.

// inOrder returns items ordered by key, or nil for none. It keeps one of those that share a key, as two pages of a
// changing list may.
func inOrder[T any](items []T, key func(T) string) (ordered []T) {
	places := make(map[string]int, len(items))
	for i, item := range items {
		places[key(item)] = i
	}
	for _, k := range slices.Sorted(maps.Keys(places)) {
		ordered = append(ordered, items[places[k]])
	}
	return ordered
}

func sortedTexts(texts []string) []string {
	return slices.Sorted(slices.Values(texts))
}

// nonEmpty returns a member, or none if it has the zero value, which AWS often describes and does not take.
func nonEmpty[T comparable](member *T) *T {
	return opt.NonZero(opt.Value(member))
}

// textUnless returns a member, or none if it has the value that is the default.
func textUnless(text *string, usual string) *string {
	if opt.Value(text) == usual {
		return nil
	}
	return nonEmpty(text)
}

// flagUnless is textUnless for a flag.
func flagUnless(flag *bool, usual bool) *bool {
	if opt.Or(flag, usual) == usual {
		return nil
	}
	return flag
}

// tagsIfAny keeps an empty map, which some inputs refuse, out of the file.
func tagsIfAny(tags map[string]string) map[string]string {
	if len(tags) == 0 {
		return nil
	}
	return tags
}
