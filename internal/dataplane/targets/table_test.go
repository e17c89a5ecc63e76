package targets_test

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const (
	account = "111122223333"
	other   = "444455556666"
)

func mappings(t *testing.T, texts ...string) (e targets.Entries) {
	t.Helper()
	for _, text := range texts {
		m, err := targets.ParseMapping(text)
		if err != nil {
			t.Fatal(err)
		}
		e.Mappings = append(e.Mappings, m)
	}
	return e
}

func override(o targets.Override) targets.Entries {
	return targets.Entries{Health: []targets.Override{o}}
}

func TestParseMapping(t *testing.T) {
	for text, want := range map[string]targets.Selector{
		"i-1=app:80":              {ID: "i-1"},
		"10.0.1.5:8080=app:80":    {ID: "10.0.1.5", Port: 8080},
		"2001:db8::1=app:80":      {ID: "2001:db8::1"},
		"[2001:db8::1]:81=app:80": {ID: "2001:db8::1", Port: 81},
	} {
		assert.Equal(t, mappings(t, text).Mappings[0], targets.Mapping{Selector: want, Address: "app:80"})
	}
	for _, text := range []string{"", "i-1", "i-1=", "i-1:http=app:80", "i-1:0=app:80", "i-1:65536=app:80"} {
		if _, err := targets.ParseMapping(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestTheMappingThatSaysMostWins(t *testing.T) {
	var table targets.Table
	assert.Equal(t, table.Merge("", mappings(t, "i-1=any:1", "i-1:80=port:1", "2001:DB8:0::1=v6:1")), nil)
	assert.Equal(t, table.Merge(account, mappings(t, "i-1=account:1", "i-1:81=both:1")), nil)
	for target, want := range map[targets.Selector]string{
		{Account: other, ID: "i-1", Port: 81}:         "any:1",
		{Account: other, ID: "i-1", Port: 80}:         "port:1",
		{Account: account, ID: "i-1", Port: 80}:       "account:1",
		{Account: account, ID: "i-1", Port: 81}:       "both:1",
		{Account: other, ID: "2001:db8::1", Port: 80}: "v6:1",
		{Account: account, ID: "i-2", Port: 80}:       "",
	} {
		address, _ := table.Address(target)
		assert.Equal(t, address, want)
	}
}

func TestReplaceAndMergeLeaveTheRestAlone(t *testing.T) {
	var table targets.Table
	list := func() (all []string) {
		e := table.Entries("")
		for _, m := range e.Mappings {
			all = append(all, m.Account+"/"+m.ID)
		}
		for _, o := range e.Health {
			all = append(all, o.ID+" "+string(o.State))
		}
		return all
	}
	assert.Equal(t, table.Merge(other, mappings(t, "i-1=app:1")), nil)
	assert.Equal(t, table.Merge(account, mappings(t, "i-1=app:1", "i-2=app:1")), nil)
	assert.Equal(t, table.Merge(account, override(targets.Override{
		Selector: targets.Selector{ID: "i-9"}, Verdict: health.Verdict{State: health.Initial},
	})), nil)

	assert.Equal(t, table.Replace(account, mappings(t, "i-3=app:1", "i-4=app:1")), nil)
	assert.Equal(t, list(), []string{account + "/i-3", account + "/i-4", other + "/i-1", "i-9 initial"})

	assert.Equal(t, table.Merge(account, targets.Entries{Mappings: []targets.Mapping{{Selector: targets.Selector{ID: "i-3"}}}}), nil)
	table.ClearHealth(other)
	assert.Equal(t, list(), []string{account + "/i-4", other + "/i-1", "i-9 initial"})

	table.ClearHealth(account)
	assert.Equal(t, table.Replace("", targets.Entries{Mappings: []targets.Mapping{}}), nil)
	assert.Equal(t, list(), nil)
}

func TestARefusedEntryChangesNothing(t *testing.T) {
	table := targets.Table{Own: &net.TCPAddr{IP: net.IPv4zero, Port: 8080}}
	assert.Equal(t, table.Merge("", mappings(t, "i-1=app:1")), nil)
	before := table.Entries("")
	selecting := func(s targets.Selector) targets.Entries { return override(targets.Override{Selector: s}) }
	judging := func(v health.Verdict) targets.Entries {
		return override(targets.Override{Selector: targets.Selector{ID: "i-1"}, Verdict: v})
	}
	for want, entries := range map[string]targets.Entries{
		`"app" is not HOST:PORT`:                 mappings(t, "i-2=app:1", "i-1=app"),
		`"http://app:1" is not HOST:PORT`:        mappings(t, "i-1=http://app:1"),
		"localhost:8080: that is fakelb's own":   mappings(t, "i-1=localhost:8080"),
		"has no id":                              selecting(targets.Selector{}),
		"port -1 is not between":                 selecting(targets.Selector{ID: "i-1", Port: -1}),
		`account "me" is not 12 digits`:          selecting(targets.Selector{ID: "i-1", Account: "me"}),
		"but the request acts on":                selecting(targets.Selector{ID: "i-1", Account: other}),
		`state "draining" is not healthy`:        judging(health.Verdict{State: "draining"}),
		"a healthy target has no reason":         judging(health.Verdict{State: health.Healthy, Reason: "Target.Timeout"}),
		`reason "Tired" is not one of Elb.Regis`: judging(health.Verdict{State: health.Unhealthy, Reason: "Tired"}),
	} {
		if err := table.Replace(account, entries); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		assert.Equal(t, table.Entries(""), before)
	}
}

func TestHealthByHandCanBeLimitedToAGroup(t *testing.T) {
	const prefix = "arn:aws:elasticloadbalancing:us-east-1:" + account + ":"
	var table targets.Table
	for group, state := range map[string]health.State{
		"": health.Initial, "web": health.Unhealthy, prefix + "targetgroup/web/2": health.Healthy,
	} {
		assert.Equal(t, table.Merge("", override(targets.Override{
			Selector: targets.Selector{ID: "i-1"}, Group: group, Verdict: health.Verdict{State: state},
		})), nil)
	}
	for group, want := range map[string]health.State{
		"targetgroup/api/1": health.Initial, "targetgroup/web/1": health.Unhealthy,
		"loadbalancer/web": health.Unhealthy, "targetgroup/web/2": health.Healthy,
	} {
		verdict, _ := table.Verdict(health.Target{Group: prefix + group, ID: "i-1", Port: 80})
		assert.Equal(t, verdict.State, want)
	}
	_, judged := table.Verdict(health.Target{Group: prefix + "targetgroup/web/1", ID: "i-2"})
	assert.Equal(t, judged, false)
}

func TestOnlyAMappedAddressIsDialled(t *testing.T) {
	var dialled []string
	table := targets.Table{Dialer: func(_ context.Context, _, address string) (net.Conn, error) {
		dialled = append(dialled, address)
		return nil, errors.New("refused")
	}}
	assert.Equal(t, table.Merge("", mappings(t, "10.0.1.5:80=app:3000")), nil)
	dial := func(port int32) string {
		_, err := table.Dial(t.Context(), targets.Link{Target: targets.Selector{ID: "10.0.1.5", Port: port}, IdleTimeout: time.Minute})
		return err.Error()
	}
	assert.Equal(t, dial(80), "target 10.0.1.5:80 at app:3000: refused")
	assert.Equal(t, dial(81), "target 10.0.1.5:81 is not mapped: say where it listens with --target 10.0.1.5:81=HOST:PORT")
	assert.Equal(t, dialled, []string{"app:3000"})
}
