package pcre_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/wafv2/pcre"
)

func match(pattern, text string) (bool, error) {
	return pcre.New(pattern).Match(text, new(math.MaxInt32))
}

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
		{`(*UTF8)^\p{Lu}.$`, "Éé", "ée"},
		{`a\sb[\s]\S[\S]`, "a\vb\vcd", "a\vb\v\vd"},
		{`a$\n`, "a\n", "a"},
		{`(?m)a$\s^b`, "a\nb", "a b"},
		{`(?m)\n^`, "a\nb", "a\n"},
		{`^a{02,003}$`, "aa", "a{02,003}"},
		{`(?x)^a{1, 2}`, "a{1,2}", "a"},
		{`\xff\xfe`, "a\xff\xfe", "\xfe\xff"},
		{`[\x80-\xbf]`, "\x80", "\xc0"},
		{`^[^\x00-\x7f]+$`, "é\xff", "ée"},
		{`(?i)café`, "CAFé", "cafe"},
	} {
		for text, want := range map[string]bool{tt.match: true, tt.miss: false} {
			if got, err := match(tt.pattern, text); got != want || err != nil {
				t.Errorf("%s in %q: got %t, %v", tt.pattern, text, got, err)
			}
		}
	}
}

func TestAnswersThatDependOnTheEncoding(t *testing.T) {
	for pattern, text := range map[string]string{
		`^.$`: "é", `\xc3\xa9`: "é", `caf\xe9`: "café", `(?i)É`: "é", `[é]`: "ã", `aé?`: "a",
		`(*UCP)\w`: "é", `(*UTF8).`: "\xff", `(?i)\xe0`: "\xc0",
	} {
		if _, err := match(pattern, text); !errors.Is(err, pcre.ErrEncoding) {
			t.Errorf("%s in %q: got %v, want ErrEncoding", pattern, text, err)
		}
	}
}

func TestASearchAgreesWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var expression func(depth int) string
	expression = func(depth int) (s string) {
		for range 1 + random.IntN(3) {
			atom := pick("a", "b", "ab", ".", "[ab]", "[^a]", " ", `(?i:A)`, `(?:\b)`, `(?:\B)`, "(?:^)", "(?:$)", "()")
			if depth > 0 && random.IntN(3) == 0 {
				atom = "(" + expression(depth-1) + pick("", "|"+expression(depth-1)) + ")"
			}
			s += atom + pick("", "", "", "*", "+", "?", "{2}", "{0}", "{1,3}", "{2,}", "{0,2}?")
		}
		return s
	}
	for range 1000 {
		source := pick("", "^") + expression(2) + pick("", "$")
		ours, theirs := pcre.New(source), regexp.MustCompile(source)
		for range 20 {
			var text strings.Builder
			for range random.IntN(9) {
				text.WriteString(pick("a", "a", "b", " ", "c"))
			}
			if got, err := ours.Match(text.String(), new(math.MaxInt32)); err != nil || got != theirs.MatchString(text.String()) {
				t.Fatalf("%s in %q: got %t, %v", source, &text, got, err)
			}
		}
	}
}

func TestStepsAreCounted(t *testing.T) {
	text := strings.Repeat("ab", 4096) + "c"
	for pattern, want := range map[string]error{
		`[ab]{1,1000}c`: nil, `^(a|b+)*c`: nil, `(.*a){3}.{1000}c`: nil, `(ab|ba){1000}d`: nil, `(ab|ba){1000}c`: pcre.ErrOutOfSteps,
	} {
		steps := 200 * len(text)
		if _, err := pcre.New(pattern).Match(text, &steps); !errors.Is(err, want) || steps < -10*len(text) {
			t.Errorf("%s: got %v with %d steps left, want %v", pattern, err, steps, want)
		}
	}
}

func TestValidPatternsThatGoCannotRun(t *testing.T) {
	for _, pattern := range []string{
		`^(?!/public)`, `a(?=b)`, `(?<=a)b`, `(?<!a)b>`, `.{2000,}`, `(a{100}){100}`, `a{2}{3}`, `\p{Xan}`,
		`\X`, `[[:<:]]a`, `(?i)\p{Lu}`, `(?i)[\x{100}-\x{fffff}]`,
	} {
		if err := pcre.Check(pattern); err != nil {
			t.Errorf("Check(%s) = %v", pattern, err)
		}
		if _, err := match(pattern, ""); !errors.Is(err, pcre.ErrNotEvaluable) {
			t.Errorf("Match(%s) = %v, want ErrNotEvaluable", pattern, err)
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
		if _, err := match(pattern, ""); err == nil || errors.Is(err, pcre.ErrNotEvaluable) {
			t.Errorf("Match(%s) = %v, want it refused as invalid", pattern, err)
		}
	}
}
