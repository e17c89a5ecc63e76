package server_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/server/console"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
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
	assert.Lacks(t, source.admin(http.MethodGet, "state?account="+testkit.Account, ""), "theirs")

	u := newUser(t, testkit.OnDisk)
	theirs := u.in(otherAccount, testkit.Region)
	u.must(u.createClassic("old"))
	u.admin(http.MethodPut, "state?account="+otherAccount, export)
	u.wantClassics("old")
	theirs.wantClassics("theirs")

	u.admin(http.MethodPut, "state", export)
	u.Restart()
	assert.Equal(t, u.admin(http.MethodGet, "state", ""), export)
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
	assert.Equal(t, got, admin.Replaced{Status: "imported", Account: testkit.Account, Removed: 1})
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
			assert.Equal(t, decode[admin.Replaced](t, u.admin(http.MethodDelete, "state"+tc.query, "")).Removed, tc.want)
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
		strings.Replace(export, `"version": 2`, `"version": 3`, 1):     "newer fakelb",
		strings.Replace(export, `"dns_name"`, `"dns"`, 1):              `unknown field "dns"`,
		strings.Replace(export, "elb/load-balancers", "elb/loaded", 1): "unknown table",
	} {
		u.adminRefuses(http.MethodPut, "state", body, http.StatusBadRequest, want)
	}
	assert.Equal(t, u.admin(http.MethodGet, "state", ""), export)
}

const fixedResponseFixture = `
account: "%s"
calls:
  - {call: elbv2.CreateLoadBalancer, input: {Name: %s, Subnets: [subnet-1, subnet-2]}, save: {arn: LoadBalancers.0.LoadBalancerArn}}
  - call: elbv2.CreateListener
    input:
      LoadBalancerArn: ${arn}
      Protocol: HTTP
      Port: 80
      DefaultActions: [{Type: fixed-response, FixedResponseConfig: {StatusCode: "200", ContentType: text/plain, MessageBody: hello}}]
`

// withHello gives an account a load balancer that answers "hello".
func withHello(account, name string) testkit.Option {
	return withFixture(fmt.Sprintf(fixedResponseFixture, account, name))
}

// withTraffic gives a server a traffic port, and returns a function that checks the "hello" of a load balancer on it.
func withTraffic(t *testing.T) (option testkit.Option, wantHello func(name string)) {
	listener := testkit.OK(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t)
	return func(_ testing.TB, c *app.Config) { c.Traffic.Listener = listener }, func(name string) {
		t.Helper()
		request := testkit.OK(http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+listener.Addr().String(), nil))(t)
		request.Host, request.Close = name+".localhost", true
		response, err := new(http.Transport).RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		assert.Equal(t, string(testkit.OK(io.ReadAll(response.Body))(t)), "hello")
	}
}

func TestOneDamagedAccountStopsNoOther(t *testing.T) {
	const advice = "`fakelb state reset --account " + testkit.Account + "`"
	path := filepath.Join(t.TempDir(), "fakelb.db")
	t.Run("before", func(t *testing.T) {
		newUser(t, inFile(path), withHello(testkit.Account, "mine"), withHello(otherAccount, "theirs"))
	})
	spoilt := bytes.ReplaceAll(testkit.OK(os.ReadFile(path))(t), []byte(`"name":"mine"`), []byte(`"name":"mind"`))
	if err := os.WriteFile(path, spoilt, 0o600); err != nil {
		t.Fatal(err)
	}
	traffic, wantHello := withTraffic(t)
	u := newUser(t, inFile(path), traffic, func(_ testing.TB, c *app.Config) { c.Logger = nil }) // the damage is logged as an error

	health := decode[admin.Health](t, u.admin(http.MethodGet, "health", ""))
	assert.Equal(t, health.Status, "degraded")
	assert.Equal(t, health.DamagedAccounts, []string{testkit.Account})
	r := u.send(http.MethodPost, "/", "Action=DescribeLoadBalancers&Version=2015-12-01", signedAs("elasticloadbalancing")...)
	assert.Equal(t, r.status, http.StatusBadRequest)
	assert.Contains(t, r.body, advice)
	u.adminRefuses(http.MethodGet, "state?account="+testkit.Account, "", http.StatusConflict, advice)

	wantHello("theirs")
	u.in(otherAccount, testkit.Region).createGroup("web")
	assert.Contains(t, u.admin(http.MethodPost, "explain", `{"url": "http://theirs.localhost"}`), "hello")
	picture := decode[console.Picture](t, u.admin(http.MethodGet, "console/picture", ""))
	assert.Equal(t, picture.Balancers[0].Name, "theirs")
	assert.Equal(t, picture.Accounts.Items, []string{testkit.Account, otherAccount})
	u.adminRefuses(http.MethodGet, "console/picture?account="+testkit.Account, "", http.StatusConflict, advice)
	assert.Equal(t, u.send(http.MethodGet, "/metrics", "").status, http.StatusOK)
	export := u.admin(http.MethodGet, "state", "")
	assert.Contains(t, export, "theirs", "damaged_accounts")
	assert.Equal(t, decode[admin.Replaced](t, u.admin(http.MethodPut, "state", export)).Skipped, []string{testkit.Account})

	u.admin(http.MethodDelete, "state?account="+testkit.Account, "")
	u.createALB("mine")
	assert.Equal(t, decode[admin.Health](t, u.admin(http.MethodGet, "health", "")).Status, "ok")
}

func TestAnEditThatBreaksAReferenceIsRefused(t *testing.T) {
	u := newUser(t)
	export := string(testkit.OK(os.ReadFile(frozen + "format2/export.json"))(t))
	u.admin(http.MethodPut, "state", export)
	before := u.admin(http.MethodGet, "state", "")
	for _, table := range []string{
		"elbv2/load-balancers", "elbv2/listeners", "elbv2/rules", "elbv2/target-groups", "elbv2/trust-stores",
		"wafv2/web-acls", "wafv2/rule-groups", "wafv2/ip-sets", "wafv2/regex-pattern-sets",
		"ec2/vpc", "ec2/security-group", "ec2/launch-template", "ec2/launch-template-version",
		"apigateway/rest-apis", "apigateway/resources", "apigateway/deployments", "cognito/pools", "cognito/domains", "ecs/clusters",
		"ecs/services", "iam/roles", "iam/policies", "lambda/functions", "lambda/versions", "route53/zones", "s3/buckets", "s3/contents",
	} {
		edited := decode[store.Export](t, export)
		for _, tables := range edited.Accounts[testkit.Account] {
			delete(tables, table)
		}
		text := string(testkit.OK(json.Marshal(edited))(t))
		u.adminRefuses(http.MethodPut, "state", text, http.StatusBadRequest, "which is missing from "+table)
	}
	for _, moved := range []*strings.Replacer{
		strings.NewReplacer(`"`+testkit.Account+`": {`, `"999900001111": {`),
		strings.NewReplacer(`"`+testkit.Region+`": {`, `"eu-west-1": {`),
	} {
		u.adminRefuses(http.MethodPut, "state", moved.Replace(export), http.StatusBadRequest, "is not one of the account and region")
	}
	assert.Equal(t, u.admin(http.MethodGet, "state", ""), before)
}

func TestAClientThatSendsAllBeforeItReadsHearsWhyAnImportIsRefused(t *testing.T) {
	u := newUser(t)
	conn := testkit.OK(new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(u.URL, "http://")))(t)
	defer conn.Close()
	zeros := bytes.NewReader(make([]byte, 16<<20))
	request := testkit.OK(http.NewRequestWithContext(t.Context(), http.MethodPut, u.URL+"/_fakelb/state", zeros))(t)
	assert.NoError(t, request.Write(conn))
	reply, err := http.ReadResponse(bufio.NewReader(conn), request)
	assert.NoError(t, err)
	defer reply.Body.Close()
	assert.Contains(t, string(testkit.OK(io.ReadAll(reply.Body))(t)), "line 1: found")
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
			assert.Equal(t, u.send(http.MethodDelete, "/_fakelb/state?fixtures", "").status, http.StatusOK)
		}
	})
	defer resets.Wait()
	for !done.Load() && !t.Failed() {
		u.wantClassics("fixed")
		assert.Equal(t, len(u.State().Accounts), 2)
	}
}
