package wafv2_test

import (
	"slices"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestAddressesComeBackAsASet(t *testing.T) {
	c := newClient(t)
	for _, tt := range []struct {
		name       string
		version    types.IPAddressVersion
		sent, want []string
	}{
		{"empty", "IPV4", nil, []string{}},
		{"halves", "IPV4", []string{"128.0.0.0/1", "0.0.0.0/1"}, []string{"0.0.0.0/1", "128.0.0.0/1"}},
		{"repeated", "IPV4", []string{"192.0.2.1/32", "192.0.2.1/32"}, []string{"192.0.2.1/32"}},
		{"expanded", "IPV6", []string{"2001:DB8::/32", "2001:db8:0::/32"}, []string{"2001:0db8:0000:0000:0000:0000:0000:0000/32"}},
	} {
		set := testkit.OK(c.tryIPSet(tt.name, tt.version, tt.sent...))(t).Summary
		got := testkit.OK(c.GetIPSet(t.Context(), &sdk.GetIPSetInput{Scope: c.scope, Name: set.Name, Id: set.Id}))(t).IPSet
		slices.Sort(got.Addresses)
		assert.Equal(t, got, &types.IPSet{
			ARN: set.ARN, Id: set.Id, Name: set.Name, Description: new(""), IPAddressVersion: tt.version, Addresses: tt.want,
		})
	}
}

func TestAddressOrderIsStableButNotAsSent(t *testing.T) {
	c := newClient(t, testkit.OnDisk)
	set, sent := c.ipSet("set"), numbered("10.%d.0.0/16", 20)
	assert.NoError(t, c.updateIPSet(set, sent...))
	get := func() []string {
		return testkit.OK(c.GetIPSet(t.Context(), &sdk.GetIPSetInput{Scope: c.scope, Name: set.Name, Id: set.Id}))(t).IPSet.Addresses
	}
	first := get()
	if len(first) != len(sent) || slices.Equal(first, sent) {
		t.Errorf("got %v, want the same addresses in another order", first)
	}
	c.server.Restart()
	assert.Equal(t, get(), first)
}

func TestBadAddresses(t *testing.T) {
	c := newClient(t)
	set := c.ipSet("set")
	for address, id := range map[string]string{
		"192.0.2.44":     "wafv2.ip-set.address",
		"0.0.0.0/0":      "wafv2.ip-set.address",
		"192.0.2.1/24":   "wafv2.ip-set.address",
		"192.0.2.0/33":   "wafv2.ip-set.address",
		"192.0.2.0 /24":  "wafv2.ip-set.address",
		"example.com/32": "wafv2.ip-set.address",
		"2001:db8::/32":  "wafv2.ip-set.address-version",
	} {
		want := badFormat + "IP_ADDRESS, parameter: " + address
		testkit.Refused(t, testkit.Err(c.tryIPSet("new", "IPV4", "10.0.0.0/8", address)), id, want)
		testkit.Refused(t, c.updateIPSet(set, address), id, want)
	}
}

func TestPatternsKeepTheirOrder(t *testing.T) {
	c := newClient(t)
	set, patterns := c.regexSet("set"), []string{"zzz.*", `^[(?!]\(?=(a|b)\d+`, "mmm"}
	assert.NoError(t, c.updateRegexSet(set, patterns...))
	got := testkit.OK(c.GetRegexPatternSet(t.Context(), &sdk.GetRegexPatternSetInput{Scope: c.scope, Name: set.Name, Id: set.Id}))(t)
	assert.Equal(t, got.RegexPatternSet.RegularExpressionList, regexes(patterns...))
}

func TestABadPatternWinsOverATakenName(t *testing.T) {
	c := newClient(t)
	set := c.regexSet("taken")
	for pattern, id := range map[string]string{
		"(unterminated[": "wafv2.regex.syntax",
		"a++":            "wafv2.regex.syntax",
		"a(?!b)":         "wafv2.regex.look-around",
		"(?<=a)b":        "wafv2.regex.look-around",
		".*":             "wafv2.regex.bare-wildcard",
	} {
		want := badFormat + "REGEX_PATTERN_SET, parameter: " + pattern
		testkit.Refused(t, testkit.Err(c.tryRegexSet("taken", pattern)), id, want)
		testkit.Refused(t, c.updateRegexSet(set, "fine", pattern), id, want)
	}
}
