package fakelbtest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/fakelb/fakelb/fakelbtest"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const shop = "../fixtures/shop.yaml"

func explain(t *testing.T, lb *fakelbtest.Server, url string, headers ...string) *fakelbtest.Explanation {
	t.Helper()
	return testkit.OK(lb.Explain(fakelbtest.Request{URL: url, Headers: headers}))(t)
}

func TestExplainFollowsTheWebACLAndTheRules(t *testing.T) {
	lb := fakelbtest.New(t, fakelbtest.WithFixtures(shop))

	x := explain(t, lb, "https://shop.localhost/")
	if got := x.WebACL.TerminatingRule; x.Action != "block" || x.Response.Status != 403 || got.GroupRule != "NoUserAgent_HEADER" {
		t.Errorf("without a User-Agent: got %s with %+v by %+v", x.Action, x.Response, got)
	}

	x = explain(t, lb, "https://shop.localhost/cart", "User-Agent: test", "X-Canary: always")
	got := fmt.Sprintf("%s %s, skipped %s, rule %s, %s to %s",
		x.WebACL.Name, x.WebACL.Action, x.SkippedRules[0].Priority, x.Rule.Priority, x.Forward.URI, x.Forward.TargetGroups[0].Name)
	if want := "shop-edge ALLOW, skipped 10, rule 20, /cart to api-green"; got != want || len(x.WebACL.NotEvaluated) == 0 {
		t.Errorf("got %q, want %q and some of the managed rules among %v", got, want, x.WebACL.NotEvaluated)
	}

	if _, err := lb.Explain(fakelbtest.Request{URL: "http://nowhere.localhost/"}); err == nil {
		t.Error("a load balancer that does not exist was explained")
	}
}

func TestTargetsAreMappedAndGivenTheirHealthByHand(t *testing.T) {
	lb := fakelbtest.New(t, fakelbtest.WithFixtures(shop))
	wantTargets := func(want ...fakelbtest.Target) {
		t.Helper()
		if got := explain(t, lb, "https://shop.localhost/", "User-Agent: test").Forward.TargetGroups[0].Targets; !slices.Equal(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	first := fakelbtest.Target{ID: "10.0.1.11", Port: 3000, State: "healthy", Candidate: true}
	second := fakelbtest.Target{ID: "10.0.2.11", Port: 3000, State: "healthy", Candidate: true}

	backEnd := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer backEnd.Close()
	address := backEnd.Listener.Addr().String()
	assert.NoError(t, lb.SetTargetHealth("10.0.1.11:3000", fakelbtest.TargetHealth{State: "unhealthy", Group: "storefront"}))
	assert.NoError(t, lb.MapTarget("10.0.1.11", address))
	wantTargets(fakelbtest.Target{ID: first.ID, Port: first.Port, State: "unhealthy", Address: address}, second)

	assert.NoError(t, lb.MapTarget("10.0.1.11", ""))
	assert.NoError(t, lb.SetTargetHealth("10.0.1.11:3000", fakelbtest.TargetHealth{Group: "storefront"}))
	wantTargets(first, second)

	if lb.SetTargetHealth("10.0.1.11", fakelbtest.TargetHealth{State: "poorly"}) == nil {
		t.Error("an unknown state was taken")
	}
}
