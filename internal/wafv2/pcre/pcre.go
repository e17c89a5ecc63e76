// Package pcre reads regular expressions as WAF does: PCRE, less the constructs that its guide rules out.
//
// That is more than Go's parser takes, so whether a pattern is valid and whether it can be run are two questions.
package pcre

import "regexp/syntax"

// Check reports why WAF would not take pattern.
func Check(pattern string) error {
	return read(pattern).check()
}

// LooksAround reports whether pattern has a look-ahead or a look-behind. WAF refuses those too, though its guide does
// not list them, so Check leaves the choice to its caller.
func LooksAround(pattern string) bool {
	return read(pattern).looksAround
}

func (t *translator) check() error {
	if t.err != nil {
		return t.err
	}
	_, err := syntax.Parse(t.outline.String(), syntax.Perl)
	return err
}
