package server_test

import (
	"net/http"
	"os"
	"regexp"
	"testing"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// examplesIn returns the YAML blocks of a page of the manual.
func examplesIn(t *testing.T, page string) (examples []string) {
	text := string(testkit.OK(os.ReadFile("../../docs/" + page))(t))
	for _, block := range regexp.MustCompile("(?s)```yaml(.*?)```").FindAllStringSubmatch(text, -1) {
		examples = append(examples, block[1])
	}
	return examples
}

// recipes holds what the manual says of each script, by the name of its first fault.
var recipes = map[string]func(u *user){
	"certificate-not-yet-visible": func(u *user) {
		u.must(u.createClassic("api"))
		assert.Equal(u.t, outcomes(3, func() error { return u.createClassic("web-1") }),
			[]string{"CertificateNotFound", "CertificateNotFound", "ok"})
	},
	"throttled-then-unavailable": func(u *user) {
		u.retrying(0).createGroup("web")
		assert.Equal(u.t, len(u.calls("errors")), 3)
	},
	"reply-lost": func(u *user) {
		group := u.retrying(0).createGroup("web")
		assert.Equal(u.t, u.calls("")[0].Changes[0].Resource, *group)
	},
	"not-yet-visible": func(u *user) {
		in := &elbv2.DescribeTargetGroupsInput{TargetGroupArns: []string{*u.createGroup("web")}}
		u.wantLag("TargetGroupNotFound", func() error { return testkit.Err(u.elbv2.DescribeTargetGroups(u.t.Context(), in)) })
	},
	"short-pages": func(u *user) {
		u.createGroup("blue")
		u.createGroup("green")
		first := testkit.OK(u.elbv2.DescribeTargetGroups(u.t.Context(), nil))(u.t)
		assert.Equal(u.t, []any{len(first.TargetGroups), first.NextMarker != nil}, []any{1, true})
	},
	"another-writer": func(u *user) {
		set := testkit.OK(u.createIPSet("office"))(u.t).Summary
		assert.Equal(u.t, outcome(u.updateIPSet(set, "192.0.2.0/24")), "WAFOptimisticLockException")
	},
	"provisioning-fails": func(u *user) {
		u.createALB("web")
		assert.Equal(u.t, u.stateOf("web"), "provisioning")
		u.Advance(2 * time.Minute)
		assert.Equal(u.t, u.stateOf("web"), "failed")
	},
	"regional-outage": func(u *user) {
		u.must(u.describeClassics())
		u.wantLag("ServiceUnavailable", func() error { return u.in(testkit.Account, "eu-west-1").describeClassics() })
	},
}

func TestTheManualsScriptsDoWhatItSays(t *testing.T) {
	scripts := examplesIn(t, "faults.md")
	assert.Equal(t, len(scripts), len(recipes))
	for _, text := range scripts {
		u := newUser(t)
		u.admin(http.MethodPut, "faults", text)
		name := u.faults("")[0].Name
		if recipes[name] == nil {
			t.Fatalf("the recipe %s has no test", name)
		}
		recipes[name](u)
		u.must(fault.Verify(u.faults("")))
	}
}

func TestTheManualsFixtureLoads(t *testing.T) {
	u := newUser(t, testkit.KnownReferences, withFixture(examplesIn(t, "fixtures.md")[0]))
	assert.Contains(t, u.admin(http.MethodGet, "state", ""), `"elbv2/targets"`, "certificate/11111111-2222-3333-4444-555555555555")
}
