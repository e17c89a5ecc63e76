package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/testkit"
)

const classicFixture = `
account: "111122223333"
calls:
  - call: elb.CreateLoadBalancer
    input: {LoadBalancerName: fixed, Subnets: [subnet-1], Listeners: [{Protocol: TCP, LoadBalancerPort: 25, InstancePort: 25}]}
`

func withFixture(text string) testkit.Option {
	return func(_ testing.TB, c *app.Config) {
		c.Fixtures = append(c.Fixtures, app.File{Name: "fixture.yaml", Data: []byte(text)})
	}
}

func TestAnExportIsImportedWholeOrForOneAccount(t *testing.T) {
	source := newUser(t)
	source.must(source.createClassic("mine"))
	source.must(source.in(otherAccount, testkit.Region).createClassic("theirs"))
	export := source.admin(http.MethodGet, "state", "")
	lacks(t, source.admin(http.MethodGet, "state?account="+testkit.Account, ""), "theirs")

	u := newUser(t, testkit.OnDisk)
	theirs := u.in(otherAccount, testkit.Region)
	u.must(u.createClassic("old"))
	u.admin(http.MethodPut, "state?account="+otherAccount, export)
	u.wantClassics("old")
	theirs.wantClassics("theirs")

	u.admin(http.MethodPut, "state", export)
	u.Restart()
	equal(t, u.admin(http.MethodGet, "state", ""), export)
}

func TestAnExportOfOneAccountReplacesThatAccountAlone(t *testing.T) {
	u := newUser(t)
	theirs := u.in(otherAccount, testkit.Region)
	empty := u.admin(http.MethodGet, "state?account="+testkit.Account, "")
	u.must(u.createClassic("web"))
	export := u.admin(http.MethodGet, "state?account="+testkit.Account, "")
	u.createGroup("later")
	u.must(theirs.createClassic("theirs"))

	got := decode[admin.Replaced](t, u.admin(http.MethodPut, "state", export))
	equal(t, got, admin.Replaced{Status: "imported", Account: testkit.Account, Removed: 1})
	u.wantClassics("web")
	u.adminRefuses(http.MethodPut, "state?account="+otherAccount, empty, http.StatusBadRequest, "it is of account "+testkit.Account)
	u.admin(http.MethodPut, "state", empty)
	u.wantClassics()
	theirs.wantClassics("theirs")
}

func TestAResetCountsOnlyWhatTheUserMade(t *testing.T) {
	for _, u := range []*user{newUser(t), newUser(t, testkit.OnDisk)} {
		u.createGroup("blue")
		u.createGroup("green")
		u.in(otherAccount, testkit.Region).createGroup("theirs")
		for _, tc := range []struct {
			query string
			want  int
		}{{"?account=" + testkit.Account, 2}, {"", 1}, {"", 0}} {
			equal(t, decode[admin.Replaced](t, u.admin(http.MethodDelete, "state"+tc.query, "")).Removed, tc.want)
		}
	}
}

func TestABadImportChangesNothing(t *testing.T) {
	u := newUser(t)
	u.must(u.createClassic("web"))
	export := u.admin(http.MethodGet, "state", "")
	for body, want := range map[string]string{
		"":                     "not a valid fakelb export",
		"{}":                   "must have the format",
		export[:len(export)/2]: "unexpected EOF",
		strings.Replace(export, `"version": 1`, `"version": 2`, 1):     "newer fakelb",
		strings.Replace(export, `"dns_name"`, `"dns"`, 1):              `unknown field "dns"`,
		strings.Replace(export, "elb/load-balancers", "elb/loaded", 1): "unknown table",
	} {
		u.adminRefuses(http.MethodPut, "state", body, http.StatusBadRequest, want)
	}
	equal(t, u.admin(http.MethodGet, "state", ""), export)
}

func TestAnImportOfHollowRecordsIsAnswered(t *testing.T) {
	u := newUser(t)
	for table := range testkit.OK(u.Running().Engine.Store.Counts())(t) {
		for _, region := range []string{testkit.Region, "global"} {
			export := fmt.Sprintf(`{"format": "fakelb-state", "version": 1, "clock_offset": "0s", "accounts": {%q: {%q: {%q: {"key": {}}}}}}`,
				testkit.Account, region, table)
			if r := u.send(http.MethodPut, "/_fakelb/state", export); r.status >= http.StatusInternalServerError {
				t.Errorf("%s: got %d %s", table, r.status, r.body)
			}
		}
	}
}

func TestAResetClearsOneAccountOrAll(t *testing.T) {
	u := newUser(t)
	theirs := u.in(otherAccount, testkit.Region)
	u.must(u.createClassic("mine"))
	u.must(theirs.createClassic("theirs"))
	for query, want := range map[string]string{
		"account=":               "not 12 digits",
		"account=1":              "not 12 digits",
		"acount=" + otherAccount: `unknown parameter "acount"; the nearest is "account"`,
		"account=%zz":            "malformed",
		"fixtures=maybe":         "true or false",
	} {
		u.adminRefuses(http.MethodDelete, "state?"+query, "", http.StatusBadRequest, want)
	}

	u.admin(http.MethodDelete, "state?account="+otherAccount, "")
	u.wantClassics("mine")
	theirs.wantClassics()
	u.admin(http.MethodDelete, "state", "")
	u.wantClassics()
}

func TestAResetLoadsTheFixturesAgainIfAsked(t *testing.T) {
	u := newUser(t, withFixture(classicFixture))
	u.admin(http.MethodDelete, "state", "")
	u.admin(http.MethodDelete, "state?fixtures&account="+otherAccount, "")
	u.wantClassics()

	u.must(u.createClassic("web"))
	u.admin(http.MethodDelete, "state?fixtures", "")
	u.wantClassics("fixed")
}

func TestNoReaderSeesAResetToTheFixturesHalfDone(t *testing.T) {
	u := newUser(t, withFixture(classicFixture), withFixture(strings.Replace(classicFixture, testkit.Account, otherAccount, 1)))
	var resets sync.WaitGroup
	var done atomic.Bool
	resets.Go(func() {
		defer done.Store(true)
		for range 100 {
			equal(t, u.send(http.MethodDelete, "/_fakelb/state?fixtures", "").status, http.StatusOK)
		}
	})
	defer resets.Wait()
	for !done.Load() && !t.Failed() {
		u.wantClassics("fixed")
		equal(t, len(u.State().Accounts), 2)
	}
}
