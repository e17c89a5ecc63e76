package dataplane_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/server/console"
	"github.com/fakelb/fakelb/internal/testkit"
)

// It counts the allocations of the whole process, so it is not parallel.
func TestARequestCostsNothingForOtherAccountsAndLaterRules(t *testing.T) {
	s := newStage(t, &network{})
	listener := s.newListener(s.newALB(), 80, respond("404", ""))
	s.newRule(listener, 1, path("/*"), forward(s.newGroup("web", "HTTP", ipA)))
	cost := func() float64 {
		return testing.AllocsPerRun(20, func() { equal(t, s.explain(dataplane.Question{URL: site}).Action, "forward") })
	}
	alone := cost()
	for i := range int32(50) {
		s.newRule(listener, i+2, path("/later"), respond("200", ""))
	}
	for i := range 50 {
		s.signIn(fmt.Sprintf("9%011d", i))
		s.newNLB("other")
	}
	if crowded := cost(); crowded > alone+25 {
		t.Errorf("%v allocations, where there were %v", crowded, alone)
	}
}

func TestADamagedAccountStopsNoOther(t *testing.T) {
	const damaged = "000000000001" // the first of all
	database := filepath.Join(t.TempDir(), "fakelb.db")
	onDisk := func(_ testing.TB, c *app.Config) { c.Data = database }
	s := onLoopback(t, onDisk)
	_, _, group := s.newSite(ipA)
	s.signIn(damaged)
	s.newALB()
	s.newGroup("spoilt", "HTTP", ipA)
	equal(t, s.close(), nil)
	spoilt := bytes.ReplaceAll(testkit.OK(os.ReadFile(database))(t), []byte(`"name":"spoilt"`), []byte(`"nome":"spoilt"`))
	equal(t, os.WriteFile(database, spoilt, 0o600), nil)

	s = newStage(t, &network{}, onDisk)
	s.namedBackEnds(ipA)
	s.awaitHealth(group, "healthy")
	equal(t, s.get(site).summary(), "200 "+ipA)
	equal(t, s.explain(dataplane.Question{URL: site}).LoadBalancer.Account, testkit.Account)

	var picture console.Picture
	equal(t, json.Unmarshal(s.admin(http.MethodGet, "console/picture", nil).Body.Bytes(), &picture), nil)
	equal(t, []any{picture.Account, picture.Found}, []any{testkit.Account, 1})
	if refusal := s.admin(http.MethodGet, "console/picture?account="+damaged, nil); !strings.Contains(refusal.Body.String(), "damaged") {
		t.Errorf("got %d %s", refusal.Code, refusal.Body)
	}
}
