package rule

import (
	"strings"
	"testing"
)

var (
	catalog Catalog

	always     = catalog.Add(Rule{ID: "pet.name"})
	onlyStrict = catalog.Add(Rule{ID: "pet.leash", Only: []Set{Strict}})
	_          = catalog.AddFixed(Rule{ID: "pet.not-found"})
	_          = catalog.AddQuota("pets", 3)
)

func TestWhatAPolicyEnforces(t *testing.T) {
	for _, tc := range []struct {
		policy      Policy
		name, leash bool
	}{
		{Policy{Set: Strict}, true, true},
		{Policy{Set: Standard}, true, false},
		{Policy{Set: Current}, true, false},
		{Policy{Set: Strict, Disabled: []string{"pet.name"}, Quotas: map[string]int{"pets": 0}}, false, true},
	} {
		p := &tc.policy
		if p.Check(&catalog) != nil || p.Enforces(always) != tc.name || p.Enforces(onlyStrict) != tc.leash {
			t.Errorf("want %+v", tc)
		}
	}
}

func TestAPolicyThatMakesNoSense(t *testing.T) {
	for want, policy := range map[string]Policy{
		`unknown rule set "cur"; the nearest is "current"`:  {Set: "cur"},
		`unknown rule "pet.nam"; the nearest is "pet.name"`: {Set: Strict, Disabled: []string{"pet.nam"}},
		`rule "pet.not-found" cannot be disabled`:           {Set: Strict, Disabled: []string{"pet.not-found"}},
		`unknown quota "pet"; the nearest is "pets"`:        {Set: Strict, Quotas: map[string]int{"pet": 1}},
		`quota "pets" cannot be negative`:                   {Set: Strict, Quotas: map[string]int{"pets": -1}},
	} {
		if err := policy.Check(&catalog); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
