package pcre_test

import (
	"errors"
	"testing"

	"github.com/fakelb/fakelb/internal/wafv2/pcre"
)

func TestPatternsMatchAsInPCRE(t *testing.T) {
	for _, tt := range []struct{ pattern, match, miss string }{
		{`^/admin(/.*)?$`, "/admin/users", "/administrator"},
		{`^a$`, "a\n", "a\nb"},
		{`a\Z`, "a\n", "a\n\n"},
		{`(?m)^a$`, "b\na\nc", "ab"},
		{`(?i)select\h+\H`, "SELECT \t*", "select\n*"},
		{`[\h,]x[\V]\v`, ",xy\r", ",x\n\r"},
		{`[^\H]`, " ", "a"},
		{`\Ga\Nb`, "a-b", "a\nb"},
		{`\e\cA\x9\x{41}\101\o{101}\0`, "\x1b\x01\tAAA\x00", "eA"},
		{`[\b\1]`, "\x01", "b1"},
		{`\Qa.b\E+[\Q]^\E]\E`, "a.bb^", "axb^"},
		{`(?<n>a)(?'n2'b)(?P<n3>c)(?|d|e)(?#note)`, "abce", "abc"},
		{"(?x: a b # note\n) c", "ab c", "abc"},
		{`(?x)a (?-x)b c`, "ab c", "abc"},
		{`[]a[]+[[:digit:]]`, "][1", "b1"},
		{`[\w-.]+\/\_\y\é`, "a-./_yé", "a"},
		{`^a{2,3}?b{,2}`, "aab{,2}", "aab"},
		{`(*UTF8)^\p{Lu}\X$`, "Ée\u0301", "ée"},
	} {
		re, err := pcre.Compile(tt.pattern)
		if err != nil {
			t.Errorf("%s: %v", tt.pattern, err)
		} else if !re.MatchString(tt.match) || re.MatchString(tt.miss) {
			t.Errorf("%s, as %s: want it to match %q and not %q", tt.pattern, re, tt.match, tt.miss)
		}
	}
}

func TestValidPatternsThatGoCannotRun(t *testing.T) {
	for _, pattern := range []string{`^(?!/public)`, `a(?=b)`, `(?<=a)b`, `(?<!a)b>`, `.{2000,}`, `(a{100}){100}`, `a{2}{3}`, `\p{Xan}`} {
		if err := pcre.Check(pattern); err != nil {
			t.Errorf("Check(%s) = %v", pattern, err)
		}
		if _, err := pcre.Compile(pattern); !errors.Is(err, pcre.ErrNotEvaluable) {
			t.Errorf("Compile(%s) = %v, want ErrNotEvaluable", pattern, err)
		}
	}
}

func TestInvalidPatterns(t *testing.T) {
	for _, pattern := range []string{
		`(`, `a)`, `[a`, `[z-a]`, `*a`, `a**`, `a\`, `a{3,2}`, `a{70000}`, `(?=a`, `(?!a)[`, `\x{110000}`, `\u0041`, `\p`,
		`(a)\1`, `(?<n>a)\k<n>`, `(a)\g1`, `(?P<n>a)(?P=n)`, `a(?R)?`, `(a)(?1)`, `(a)?(?(1)b|c)`, `a(*SKIP)b`,
		`\C`, `\R`, `a\Kb`, `(?C1)a`, `(?>a)`, `a++`, `a{1,2}+`,
	} {
		if pcre.Check(pattern) == nil {
			t.Errorf("Check accepts %s", pattern)
		}
		if _, err := pcre.Compile(pattern); err == nil || errors.Is(err, pcre.ErrNotEvaluable) {
			t.Errorf("Compile(%s) = %v, want it refused as invalid", pattern, err)
		}
	}
}
