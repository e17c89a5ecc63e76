package server_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/script/yamlfile"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func (u *user) faults(query string) []fault.Status {
	u.t.Helper()
	return decode[admin.FaultList](u.t, u.admin(http.MethodGet, "faults?"+query, "")).Faults
}

func (u *user) wantFaults(query string, want ...string) {
	u.t.Helper()
	var names []string
	for _, f := range u.faults(query) {
		names = append(names, f.Name)
	}
	assert.Equal(u.t, names, want)
}

func TestFaultsAreReplacedAppendedAndCleared(t *testing.T) {
	u := newUser(t)
	u.arm("{name: old, delay: 1ms}")
	u.arm("{name: first, delay: 1ms}")
	u.admin(http.MethodPost, "faults", `{"faults": [{"delay": "1ms"}]}`)
	u.wantFaults("", "first", "fault-2")
	assert.Equal(t, strings.Join(strings.Fields(u.admin(http.MethodDelete, "faults", "")), ""), `{"faults":[]}`)
}

func TestAMatchSelectsByEachOfItsKeys(t *testing.T) {
	u := newUser(t)
	for match, want := range map[string]string{
		"{}":                               "Hit",
		"{service: elb}":                   "Hit",
		"{service: elbv2}":                 "ok",
		"{service: [wafv2, 'el?']}":        "Hit",
		"{operation: CreateLoadBalancer*}": "Hit",
		"{operation: CreateLoadBalancerListeners}":       "ok",
		"{operation: Create*, except: '*Balancer'}":      "ok",
		"{account: 111122223333}":                        "Hit",
		"{account: 000000000000}":                        "ok",
		"{region: us-*}":                                 "Hit",
		"{region: eu-*}":                                 "ok",
		"{input: {LoadBalancerName: web-*}}":             "Hit",
		"{input: {LoadBalancerName: web}}":               "ok",
		"{input: {Listeners.InstancePort: 8080}}":        "Hit",
		"{input: {Listeners.0.InstancePort: 8080}}":      "Hit",
		"{input: {Listeners.1.InstancePort: 8080}}":      "ok",
		"{input: {Scheme: '*'}}":                         "ok",
		"{input: {Subnets: '*', LoadBalancerName: api}}": "ok",
	} {
		u.arm("{match: " + match + ", error: {code: Hit}}")
		if got := outcome(u.createClassic("web-1")); got != want {
			t.Errorf("%s: got %s, want %s", match, got, want)
		}
	}
}

func TestFaultsOfOneAccountLeaveOthersAlone(t *testing.T) {
	mine := newUser(t)
	theirs := mine.in(otherAccount, testkit.Region)
	mine.arm("{name: shared, pass: true}")
	mine.admin(http.MethodPut, "faults?account="+testkit.Account, script("{name: mine, error: {code: Mine}}"))
	assert.Equal(t, []string{outcome(mine.describeClassics()), outcome(theirs.describeClassics())}, []string{"Mine", "ok"})

	theirs.admin(http.MethodPut, "faults?account="+otherAccount, script("{name: theirs, error: {code: Theirs}}"))
	mine.admin(http.MethodPost, "faults?account="+testkit.Account, script("{name: mine-too, delay: 1ms}"))
	mine.wantFaults("account="+testkit.Account, "mine", "mine-too")
	mine.adminRefuses(http.MethodPut, "faults?account="+testkit.Account, script("{match: {account: "+otherAccount+"}, pass: true}"),
		http.StatusBadRequest, "is for another account")

	mine.admin(http.MethodDelete, "faults?account="+testkit.Account, "")
	mine.wantFaults("", "theirs", "shared")
	assert.Equal(t, []string{outcome(mine.describeClassics()), outcome(theirs.describeClassics())}, []string{"ok", "Theirs"})
}

func TestAResetOfAnAccountStartsTheFaultsForAllOverInIt(t *testing.T) {
	mine := newUser(t)
	theirs := mine.in(otherAccount, testkit.Region)
	mine.arm("{times: 1, error: {code: Shared}}")
	mine.admin(http.MethodPost, "faults?account="+testkit.Account, script("{times: 1, error: {code: Mine}}"))
	want := func(u *user, codes ...string) {
		t.Helper()
		assert.Equal(t, outcomes(len(codes), func() error { return u.describeClassics() }), codes)
	}
	want(mine, "Mine", "Shared", "ok")
	want(theirs, "Shared", "ok")
	mine.admin(http.MethodDelete, "state?account="+testkit.Account, "")
	want(mine, "Shared", "ok")
	want(theirs, "ok")
}

func TestVerifyNamesWhatHasNotHappened(t *testing.T) {
	u := newUser(t)
	u.arm(
		"{name: twice, match: {operation: DescribeLoadBalancers}, after: 1, times: 2, delay: 1ms}",
		"{name: some-time, match: {operation: CreateLoadBalancer}, delay: 1ms}",
		"{name: weather, match: {service: wafv2}, probability: 0.1, disconnect: true}",
	)
	outcomes(2, func() error { return u.describeClassics() })
	twice := u.faults("")[0]
	assert.Equal(t, []int{twice.Matched, twice.Hits, twice.Pending}, []int{2, 1, 1})
	assert.Equal(t, fault.Verify(u.faults("")).Error(), `the script was not used up: "twice" fired 1 of 2 times; "some-time" never fired`)

	u.must(u.describeClassics())
	u.must(u.createClassic("web"))
	u.must(fault.Verify(u.faults("")))
}

func TestAFaultForSomeTimeEndsByTheServersClock(t *testing.T) {
	u := newUser(t)
	u.arm("{for: 1h, error: {code: ServiceUnavailable}}")
	u.Advance(2 * time.Hour) // it counts from the first hit
	for _, want := range []string{"ServiceUnavailable", "ServiceUnavailable", "ok"} {
		assert.Equal(t, outcome(u.describeClassics()), want)
		u.admin(http.MethodPost, "clock", `{"advance": "30m"}`)
	}
	assert.Equal(t, u.faults("")[0].UsedUp, true)
}

func TestARefusedScriptLeavesTheOldOneArmed(t *testing.T) {
	u := newUser(t)
	u.arm("{name: old, error: {code: Old}}")
	for _, method := range []string{http.MethodPut, http.MethodPost} {
		u.adminRefuses(method, "faults", "faults:\n  - delay: 1s\n  - match:\n      operation: CreateRul\n    delay: 1s\n",
			http.StatusBadRequest, `line 4: unknown operation "CreateRul"; the nearest is "CreateRule"`)
		u.adminRefuses(method, "faults", "", http.StatusBadRequest, "empty")
	}
	u.wantFaults("", "old")
	assert.Equal(t, outcome(u.describeClassics()), "Old")
}

func TestTheRouteTakesAScriptAsLargeAsAFile(t *testing.T) {
	u := newUser(t)
	valid := script("{pass: true}") + "\n#"
	u.admin(http.MethodPut, "faults", valid+strings.Repeat("x", yamlfile.MaxBytes-len(valid)))
}

func TestABadScriptStopsTheStart(t *testing.T) {
	_, err := app.New(app.Config{Faults: []app.File{{Name: "mine.yaml", Data: []byte(script("{dealy: 1s}"))}}})
	assert.Equal(t, err.Error(), `mine.yaml: line 1: unknown key "dealy"; the nearest is "delay"`)
}
