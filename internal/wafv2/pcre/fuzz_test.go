package pcre_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/wafv2/pcre"
)

// shared matches patterns made only of tokens that mean the same to PCRE and to Go, on text without a line break.
var shared = regexp.MustCompile(`^(?:(?:[a-z0-9A-Z /.]|\\[dDwW.+/]|\[\^?(?:[a-z0-9.]|[a-z]-[a-z]|\\[dw])+\]|\))` +
	`(?:(?:[*+?]|\{[1-9]?\d(?:,[1-9]?\d?)?\})\??)?|\((?:\?i?:)?|\(\?i\)|[|^$]|\\[bB])*$`)

// Go's regexp is an oracle for those patterns, since it reads them without the translator.
func FuzzCompileAgreesWithGoOnTheSyntaxThatTheyShare(f *testing.F) {
	f.Add(`^/admin(/.*)?$`, "/admin/users")
	f.Add(`(?i)\bselect [^a-f\d]{2,3}?|x+\.y`, "SELECT xy")
	f.Add(`(a|b`, "a")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		got, err := pcre.Compile(pattern) // whatever the pattern, it must not panic
		if !shared.MatchString(pattern) || strings.Contains(text, "\n") {
			return
		}
		switch want, wantErr := regexp.Compile(pattern); {
		case (err == nil) != (wantErr == nil):
			t.Errorf("Compile(%q) gives %v, and Go's regexp %v", pattern, err, wantErr)
		case err == nil && got.MatchString(text) != want.MatchString(text):
			t.Errorf("%q, as %q, matches %q: %t, but Go's regexp says otherwise", pattern, got, text, got.MatchString(text))
		}
	})
}

func FuzzAQuotedTextMatchesJustItself(f *testing.F) {
	f.Add(`a.b[c]\d+ #(é`)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, `\E`) || strings.HasSuffix(text, `\`) {
			return
		}
		re, err := pcre.Compile(`(?x)\A\Q` + text + `\E\z`)
		if err != nil || !re.MatchString(text) || re.MatchString(text+"x") {
			t.Errorf("%q became %q (%v)", text, re, err)
		}
	})
}
