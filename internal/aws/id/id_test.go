package id

import (
	"regexp"
	"testing"
)

func TestEveryRandomDigitVaries(t *testing.T) {
	for pattern, generate := range map[string]func() string{
		`^([0-9a-f]{8})-([0-9a-f]{4})-4([0-9a-f]{3})-a([0-9a-f]{3})-([0-9a-f]{12})$`: UUID,
		`^([0-9a-f]{17})$`: func() string { return Hex(17) },
	} {
		shape, seen, digits := regexp.MustCompile(pattern), map[[2]int]bool{}, ""
		for range 1000 {
			text := generate()
			if !shape.MatchString(text) {
				t.Fatalf("%s does not match %s", text, pattern)
			}
			digits = shape.ReplaceAllString(text, "$1$2$3$4$5")
			for position, digit := range digits {
				seen[[2]int{position, int(digit)}] = true
			}
		}
		if len(seen) != 16*len(digits) {
			t.Errorf("%s: %d positions took %d values in all", pattern, len(digits), len(seen))
		}
	}
}
