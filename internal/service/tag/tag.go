// Package tag holds the tags of any service's resources. Each service words its own refusals.
package tag

import (
	"maps"
	"slices"
	"strings"
)

// Limit is how many tags a resource may have.
const Limit = 50

// Set holds a resource's tags, by key. Its methods never change it, so records can share one.
type Set map[string]string

// Request is the tags of one request, with what may be wrong with them.
type Request struct {
	Tags Set
	// Duplicate is a key that was given twice, and Reserved one that starts with "aws:". Each is empty if none is.
	Duplicate, Reserved string
}

// Parse reads the tags of a request, in a service's own type.
func Parse[T any](tags []T, split func(T) (key, value string)) Request {
	if len(tags) == 0 {
		return Request{}
	}
	r := Request{Tags: make(Set, len(tags))}
	for _, t := range tags {
		key, value := split(t)
		if _, seen := r.Tags[key]; seen && r.Duplicate == "" {
			r.Duplicate = key
		}
		if strings.HasPrefix(strings.ToLower(key), "aws:") && r.Reserved == "" {
			r.Reserved = key
		}
		r.Tags[key] = value
	}
	return r
}

// List returns the tags in a service's own type, ordered by key. It is never nil.
func List[T any](s Set, join func(key, value string) T) []T {
	list := make([]T, 0, len(s))
	for _, key := range slices.Sorted(maps.Keys(s)) {
		list = append(list, join(key, s[key]))
	}
	return list
}

// With returns s with added put over it.
func (s Set) With(added Set) Set {
	if len(added) == 0 {
		return s
	}
	merged := make(Set, len(s)+len(added))
	maps.Copy(merged, s)
	maps.Copy(merged, added)
	return merged
}

// Without returns s less the given keys.
func (s Set) Without(keys ...string) Set {
	kept := maps.Clone(s)
	for _, key := range keys {
		delete(kept, key)
	}
	return kept
}
