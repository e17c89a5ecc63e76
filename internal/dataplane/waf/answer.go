package waf

import api "github.com/fakelb/fakelb/internal/api/wafv2api"

// odds order the answers from no to yes, so that And is the least of its parts and Or the greatest.
type odds int8

const (
	surelyNot odds = iota
	probablyNot
	evens
	probably
	surely
)

// answer is whether a statement matches. The zero value is no.
type answer struct {
	odds odds
	// doubt says why only AWS could tell. It is empty just if the answer is sure.
	doubt string
}

func known(matches bool) answer {
	if matches {
		return answer{odds: surely}
	}
	return answer{}
}

func unknown(reason string) answer { return answer{evens, reason} }

func fallback(b api.FallbackBehavior) answer { return known(b == api.FallbackBehaviorMatch) }

func (a answer) yes() bool { return a.odds == surely }

func (a answer) no() bool { return a.odds == surelyNot }

// taken reports whether evaluation goes on as if the statement matched.
func (a answer) taken() bool { return a.odds >= probably }

// guessed makes a guess of a sure answer, unless there is no reason to.
func (a answer) guessed(reason string) answer {
	if reason == "" || a.doubt != "" {
		return a
	}
	return answer{min(max(a.odds, probablyNot), probably), reason}
}

func (a answer) not() answer { return answer{surely - a.odds, a.doubt} }

func (a answer) or(b answer) answer {
	if b.odds > a.odds {
		return b
	}
	return a
}

func (a answer) and(b answer) answer {
	if b.odds < a.odds {
		return b
	}
	return a
}

// some answers whether any of the items passes a test.
func some[T any](items []T, test func(T) answer) (result answer) {
	for _, item := range items {
		if result = result.or(test(item)); result.yes() {
			break
		}
	}
	return result
}
