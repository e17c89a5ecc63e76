package journal

import (
	"cmp"
	"slices"
	"strings"
)

// putMainFirst orders a call's changes by how much each is what the call was about. Handlers write in the order that
// their checks need, so a load balancer would otherwise come after its security group.
func putMainFirst(e *Entry) {
	operation := strings.ToLower(e.Operation)
	// Of two kinds that an operation names, as CreateLaunchTemplateVersion does, it is about the longer.
	named := func(c Change) int {
		kind := strings.ToLower(strings.ReplaceAll(c.Kind, " ", ""))
		return len(kind) * oneIf(strings.Contains(operation, kind))
	}
	ownService := func(c Change) int { return oneIf(strings.HasPrefix(c.Type, e.Service+"/")) }
	// A call may also clear away what has expired.
	kept := func(c Change) int { return oneIf(c.Action != "deleted") }

	slices.SortStableFunc(e.Changes, func(a, b Change) int {
		return cmp.Or(ownService(b)-ownService(a), named(b)-named(a), kept(b)-kept(a))
	})
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
