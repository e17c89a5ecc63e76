package elb_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const lag = 10 * time.Minute

func lagging(_ testing.TB, c *app.Config) {
	script := "faults: [{match: {service: elb, operation: [Create*, Attach*, DeleteLoadBalancerPolicy]}, stale: " + lag.String() + "}]"
	c.Faults = []app.File{{Name: "lag", Data: []byte(script)}}
}

// newLaggingAccount returns an account whose networks are older than the lag.
func newLaggingAccount(t *testing.T) *account {
	a := newAccount(t, lagging)
	a.server.Advance(2 * lag)
	return a
}

func TestWhatWasJustChangedIsRefusedUntilTheLagIsOver(t *testing.T) {
	a := newLaggingAccount(t).withPolicies()
	a.must(a.setListenerPolicies(80, "app"))
	a.must(testkit.Err(a.attach(a.subnetB)))
	a.server.Advance(2 * lag)

	certificate := *testkit.OK(acm.NewFromConfig(a.server.Config()).RequestCertificate(t.Context(),
		&acm.RequestCertificateInput{DomainName: new("example.com")}))(t).CertificateArn
	a.must(a.deleteListeners(25))
	a.must(testkit.Err(a.detach(a.subnetA)))
	a.must(a.setListenerPolicies(80))
	attempts := func() []refusal {
		return []refusal{
			{a.addListeners(secure("SSL", 465, "", 25, certificate)), "listener.certificate-not-found", "for the key: arn"},
			{a.addListeners(listen("TCP", 25, "", 2525)), "listener.duplicate", "LoadBalancerPort 25"},
			{testkit.Err(a.attach(a.subnetA2)), "subnet.same-zone", "cannot be attached to multiple subnets in the same AZ"},
			{a.deletePolicy("app"), "policy.in-use", "[app]"},
		}
	}
	a.refuses(attempts()...)

	a.server.Advance(2 * lag)
	for _, attempt := range attempts() {
		a.must(attempt.err)
	}
}

func TestADeletedNamesakeLeavesNothingBehind(t *testing.T) {
	a := newLaggingAccount(t).withWeb()
	a.server.Advance(2 * lag)
	a.must(a.delete(web))
	a.must(a.create(inSubnets(a.subnetB), func(in *createInput) { in.Listeners[0].InstancePort = new(int32(9090)) }))
	a.must(testkit.Err(a.attach(a.subnetA2)))
	assert.Equal(t, a.describe().Subnets, []string{a.subnetB, a.subnetA2})
}
