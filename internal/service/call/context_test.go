package call_test

import (
	"errors"
	"testing"

	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

func TestRefuseReturnsTheFirstRefusalAndNeverNil(t *testing.T) {
	c := &call.Context{Settings: &call.Settings{Policy: rule.Policy{Disabled: []string{"off"}}}}
	if err := c.Refuse(&rule.Rule{ID: "off"}); err == nil || c.Err() != nil {
		t.Errorf("a disabled rule returned %v, and left the call with %v", err, c.Err())
	}
	first := c.Refuse(&rule.Rule{ID: "first"})
	if second := c.Refuse(&rule.Rule{ID: "second"}); !errors.Is(second, first) || !errors.Is(c.Err(), first) {
		t.Errorf("a later rule returned %v, and left the call with %v", second, c.Err())
	}
}

func TestUntilRefusedStopsAtTheRefusedItem(t *testing.T) {
	c, seen := &call.Context{Settings: new(call.Settings)}, ""
	for _, item := range call.UntilRefused(c, []string{"a", "b", "c"}) {
		if seen += item; item == "b" {
			c.Refuse(new(rule.Rule))
		}
	}
	if seen != "ab" {
		t.Errorf("saw %q", seen)
	}
}
