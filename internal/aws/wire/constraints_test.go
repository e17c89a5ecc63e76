package wire

import (
	"regexp"
	"testing"
)

func TestAPatternsSurrogatePairsStandForTheCharactersPastFFFF(t *testing.T) {
	pattern := regexp.MustCompile(GoPattern(`[\u0020-\uD7FF\uD800\uDC00-\uDBFF\uDFFF]*`))
	for text, want := range map[string]bool{"café 😀": true, "\uFFFE": false, "a\x00": false} {
		if got := pattern.MatchString(text); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
