package dataplane_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/server/console"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// It counts the allocations of the whole process, so it is not parallel.
func TestARequestCostsNothingForOtherAccountsAndLaterRules(t *testing.T) {
	s := newStage(t, &network{})
	listener := s.newListener(s.newALB(), 80, respond("404", ""))
	s.newRule(listener, 1, path("/*"), forward(s.newGroup("web", "HTTP", ipA)))
	cost := func() float64 {
		return testing.AllocsPerRun(20, func() { assert.Equal(t, s.explain(dataplane.Question{URL: site}).Action, "forward") })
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
	assert.Equal(t, s.close(), nil)
	spoilt := bytes.ReplaceAll(testkit.OK(os.ReadFile(database))(t), []byte(`"name":"spoilt"`), []byte(`"nome":"spoilt"`))
	assert.Equal(t, os.WriteFile(database, spoilt, 0o600), nil)

	s = newStage(t, &network{}, onDisk)
	s.namedBackEnds(ipA)
	s.awaitHealth(group, "healthy")
	assert.Equal(t, s.get(site).summary(), "200 "+ipA)
	assert.Equal(t, s.explain(dataplane.Question{URL: site}).LoadBalancer.Account, testkit.Account)

	var picture console.Picture
	assert.Equal(t, json.Unmarshal(s.admin(http.MethodGet, "console/picture", nil).Body.Bytes(), &picture), nil)
	assert.Equal(t, []any{picture.Account, picture.Found}, []any{testkit.Account, 1})

	advice := "state reset --account " + damaged
	assert.Contains(t, s.admin(http.MethodGet, "console/picture?account="+damaged, nil).Body.String(), advice)
	assert.Contains(t, s.admin(http.MethodPost, "explain?account="+damaged, dataplane.Question{URL: site}).Body.String(), advice)
}
