package pcre_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

// shared matches patterns made only of tokens that mean the same to PCRE and to Go, on ASCII without a line break.
var shared = regexp.MustCompile(`^(?:(?:[a-z0-9A-Z /.]|\\[dDwW.+/]|\[\^?(?:[a-z0-9.]|[a-z]-[a-z]|\\[dw])+\]|\))` +
	`(?:(?:[*+?]|\{[1-9]?\d(?:,[1-9]?\d?)?\})\??)?|\((?:\?i?:)?|\(\?i\)|[|^$]|\\[bB])*$`)

// Go's regexp is an oracle for those patterns, since it reads them without the translator.
func FuzzMatchAgreesWithGoOnTheSyntaxThatTheyShare(f *testing.F) {
	f.Add(`^/admin(/.*)?$`, "/admin/users")
	f.Add(`(?i)\bselect [^a-f\d]{2,3}?|x+\.y`, "SELECT xy")
	f.Add(`(a|b`, "a")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		got, err := match(pattern, text) // whatever the pattern, it must not panic
		if !shared.MatchString(pattern) || strings.ContainsFunc(text, func(r rune) bool { return r == '\n' || r >= utf8.RuneSelf }) {
			return
		}
		switch want, wantErr := regexp.Compile(pattern); {
		case (err == nil) != (wantErr == nil):
			t.Errorf("Match(%q) gives %v, and Go's regexp %v", pattern, err, wantErr)
		case err == nil && got != want.MatchString(text):
			t.Errorf("%q matches %q: %t, but Go's regexp says otherwise", pattern, text, got)
		}
	})
}

func FuzzAQuotedTextMatchesJustItself(f *testing.F) {
	f.Add(`a.b[c]\d+ #(é`)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, `\E`) || strings.HasSuffix(text, `\`) || !utf8.ValidString(text) {
			return
		}
		pattern := `(?x)\A\Q` + text + `\E\z`
		itself, err := match(pattern, text)
		if longer, _ := match(pattern, text+"x"); err != nil || !itself || longer {
			t.Errorf("%q matches itself: %t, and more: %t (%v)", text, itself, longer, err)
		}
	})
}
