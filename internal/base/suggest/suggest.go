// Package suggest words the error for a misspelt name.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxName is longer than any valid name. It bounds the cost of comparing, and the length of the message.
const maxName = 100

// Unknown returns an error that says name is no known kind of thing, and offers the nearest of valid.
func Unknown(kind, name string, valid []string) error {
	return &unknown{kind, name[:min(len(name), maxName)], valid}
}

// unknown looks for the nearest name only once it is read, since some callers try many places and report one.
type unknown struct {
	kind, name string
	valid      []string
}

func (u *unknown) Error() string {
	if len(u.valid) == 0 {
		return fmt.Sprintf("unknown %s %q", u.kind, u.name)
	}
	distance := func(candidate string) int {
		name, candidate := strings.ToLower(u.name), strings.ToLower(candidate)
		edits := levenshtein.ComputeDistance(name, candidate)
		if strings.HasPrefix(candidate, name) { // "waf" means "wafv2", not "iam"
			return edits - maxName
		}
		return edits
	}
	nearest := slices.MinFunc(u.valid, func(a, b string) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a, b))
	})
	return fmt.Sprintf("unknown %s %q; the nearest is %q", u.kind, u.name, nearest)
}

// Slip returns the one of valid that name differs from only in case or by one letter, unless name is valid itself.
func Slip(name string, valid []string) (meant string, ok bool) {
	if slices.Contains(valid, name) {
		return "", false
	}
	lower := strings.ToLower(name)
	for _, candidate := range valid {
		switch other := strings.ToLower(candidate); {
		case other == lower:
			return candidate, true
		case !ok && max(len(lower)-len(other), len(other)-len(lower)) <= 1 && levenshtein.ComputeDistance(lower, other) == 1:
			meant, ok = candidate, true
		}
	}
	return meant, ok
}
