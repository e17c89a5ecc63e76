package waf

import api "github.com/fakelb/fakelb/internal/api/wafv2api"

// answer is whether a statement matches, in three-valued logic. The zero value is no.
type answer struct {
	yes bool
	// doubt says why only AWS could tell. If it is set, yes is not.
	doubt string
}

func known(matches bool) answer { return answer{yes: matches} }

func unknown(reason string) answer { return answer{doubt: reason} }

func fallback(b api.FallbackBehavior) answer { return known(b == api.FallbackBehaviorMatch) }

func (a answer) no() bool { return a == answer{} }

func (a answer) not() answer {
	if a.doubt != "" {
		return a
	}
	return known(!a.yes)
}

func (a answer) or(b answer) answer {
	if b.yes || a.no() {
		return b
	}
	return a
}

func (a answer) and(b answer) answer { return a.not().or(b.not()).not() }

// some answers whether any of the items passes a test.
func some[T any](items []T, test func(T) answer) (result answer) {
	for _, item := range items {
		if result = result.or(test(item)); result.yes {
			break
		}
	}
	return result
}
