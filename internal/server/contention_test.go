package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// Each client asks for settings of its own, so that no create is a repeat of another.
func TestOf32ClientsThatWantOneThingOneWins(t *testing.T) {
	const clients = 32
	u, ctx := newUser(t, testkit.OnDisk), t.Context()
	group := u.createGroup("web")
	listener := testkit.OK(u.createListener(u.createALB("web"), group))(t)

	for refusal, attempt := range map[string]func(client int32) error{
		"PriorityInUse": func(client int32) error { return u.createRule(listener, group, 7, fmt.Sprint("/", client)) },
		"DuplicateTargetGroupName": func(client int32) error {
			return testkit.Err(u.elbv2.CreateTargetGroup(ctx, &elbv2.CreateTargetGroupInput{
				Name: new("wanted"), Protocol: types.ProtocolEnumHttp, Port: new(1000 + client), VpcId: new("vpc-1"),
			}))
		},
		"DuplicateLoadBalancerName": func(client int32) error {
			in := classicInput("wanted")
			in.Listeners[0].InstancePort = new(1000 + client)
			return testkit.Err(u.elb.CreateLoadBalancer(ctx, in))
		},
		"WAFDuplicateItemException": func(int32) error { return testkit.Err(u.createIPSet("wanted")) },
	} {
		results, ready := make([]string, clients), make(chan struct{})
		var attempts sync.WaitGroup
		for client := range int32(clients) {
			attempts.Go(func() {
				<-ready
				results[client] = outcome(attempt(client))
			})
		}
		close(ready)
		attempts.Wait()

		counts := map[string]int{}
		for _, result := range results {
			counts[result]++
		}
		assert.Equal(t, counts, map[string]int{"ok": 1, refusal: clients - 1})
	}
	before := u.State()
	u.Restart()
	assert.Equal(t, u.State(), before)
}

// Were anything to wait for the look-up, that would time out first, and its call would fail.
func TestAnOpenUpstreamLookUpHoldsUpNothing(t *testing.T) {
	emulator, asked, answer := testkit.New(t), make(chan struct{}), make(chan struct{})
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Authorization"), testkit.Account) {
			select {
			case asked <- struct{}{}:
				<-answer
			case <-answer:
			}
		}
		emulator.Running().ServeHTTP(w, r)
	}))
	defer slow.Close()
	release := sync.OnceFunc(func() { close(answer) })
	defer release()
	traffic, wantHello := withTraffic(t)
	u := newUser(t, testkit.OnDisk, traffic, withHello(otherAccount, "theirs"),
		func(_ testing.TB, c *app.Config) { c.Upstream = testkit.OK(url.Parse(slow.URL))(t) })

	created := make(chan error, 1)
	go func() { created <- u.createClassic("slow") }()
	<-asked

	u.must(testkit.Err(u.createIPSet("meanwhile")))
	u.in(otherAccount, testkit.Region).createGroup("web")
	wantHello("theirs")
	u.admin(http.MethodDelete, "state?fixtures&account="+otherAccount, "")
	u.admin(http.MethodPost, "clock", `{"advance": "1m"}`)
	u.admin(http.MethodPut, "state", u.admin(http.MethodGet, "state", ""))
	wantHello("theirs")

	release()
	u.must(<-created)
	u.wantClassics("slow")
	assert.Equal(t, len(testkit.OK(u.listIPSets())(t).IPSets), 1)
}
