package suggest

import (
	"strings"
	"testing"
)

func TestUnknown(t *testing.T) {
	for want, err := range map[string]error{
		`unknown key "DELAY"; the nearest is "delay"`:    Unknown("key", "DELAY", []string{"DECAY", "delay"}),
		`unknown key "waf"; the nearest is "wafv2"`:      Unknown("key", "waf", []string{"iam", "wafv2"}),
		`unknown key "c"; the nearest is "a"`:            Unknown("key", "c", []string{"b", "a"}),
		`unknown key "a\n"`:                              Unknown("key", "a\n", nil),
		`unknown key "` + strings.Repeat("k", 100) + `"`: Unknown("key", strings.Repeat("k", 1<<20), nil),
	} {
		if err.Error() != want {
			t.Errorf("got %.200s, want %s", err, want)
		}
	}
}
