package server_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	waftypes "github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// armBuiltIn arms a built-in script as edit leaves each of its faults.
func (u *user) armBuiltIn(name string, edit func(*fault.Fault)) {
	u.t.Helper()
	data, _ := fault.BuiltIn(name)
	s := testkit.OK(fault.Parse(data, app.APIs()))(u.t)
	for i := range s.Faults {
		edit(&s.Faults[i])
	}
	assert.Equal(u.t, s.Hints(app.APIs(), app.Rules()), nil)
	assert.Equal(u.t, u.Running().Faults.Replace("", s), nil)
}

// longLag stands in for the seconds of eventual-consistency, so that a slow machine cannot outwait them.
const longLag = 10 * time.Minute

func (u *user) armEventualConsistency() {
	u.Advance(longLag)
	u.armBuiltIn("eventual-consistency", func(f *fault.Fault) { f.Stale = longLag })
}

// wantLag fails the test unless a call is refused with this code at first, and accepted once the lag is over.
func (u *user) wantLag(code string, call func() error) {
	u.t.Helper()
	assert.Equal(u.t, outcome(call()), code)
	u.Advance(longLag)
	u.must(call())
}

func TestEventualConsistencyForClassic(t *testing.T) {
	u, ctx := newUser(t), t.Context()
	network := u.EC2()
	vpc := network.VPC("10.0.0.0/16")
	a, otherA, b := network.Subnet(vpc, "a", "10.0.1.0/24"), network.Subnet(vpc, "a", "10.0.2.0/24"), network.Subnet(vpc, "b", "10.0.3.0/24")
	u.armEventualConsistency()

	certificates := acm.NewFromConfig(u.config)
	arn := testkit.OK(certificates.RequestCertificate(ctx, &acm.RequestCertificateInput{DomainName: new("example.com")}))(t).CertificateArn
	web := classicInput("web")
	web.Subnets = []string{a, b}
	web.Listeners = []elbtypes.Listener{{Protocol: new("HTTPS"), LoadBalancerPort: 443, InstancePort: new(int32(80)), SSLCertificateId: arn}}
	u.wantLag("CertificateNotFound", func() error { return testkit.Err(u.elb.CreateLoadBalancer(ctx, web)) })
	u.Advance(longLag)

	u.must(testkit.Err(u.elb.DetachLoadBalancerFromSubnets(ctx,
		&elb.DetachLoadBalancerFromSubnetsInput{LoadBalancerName: new("web"), Subnets: []string{a}})))
	u.wantLag("InvalidConfigurationRequest", func() error {
		return testkit.Err(u.elb.AttachLoadBalancerToSubnets(ctx,
			&elb.AttachLoadBalancerToSubnetsInput{LoadBalancerName: new("web"), Subnets: []string{otherA}}))
	})

	u.must(u.deleteClassic("web"))
	deleted := u.send(http.MethodPost, "/", "Action=DeleteSubnet&Version=2016-11-15&SubnetId="+b, signedAs("ec2")...)
	assert.Contains(t, deleted.body, "DependencyViolation")
	// Before it tries again, Terraform looks for endpoints of GuardDuty's.
	assert.Equal(t, u.send(http.MethodPost, "/", "Action=DescribeVpcEndpoints&Version=2016-11-15", signedAs("ec2")...).status, http.StatusOK)
	u.wantLag("ResourceInUseException", func() error {
		return testkit.Err(certificates.DeleteCertificate(ctx, &acm.DeleteCertificateInput{CertificateArn: arn}))
	})
}

func TestEventualConsistencyForWAF(t *testing.T) {
	u, ctx := newUser(t), t.Context()
	u.armEventualConsistency()
	set := testkit.OK(u.createIPSet("office"))(t).Summary
	office := wafRule("office", 0)
	office.Statement = &waftypes.Statement{IPSetReferenceStatement: &waftypes.IPSetReferenceStatement{ARN: set.ARN}}

	var created *wafv2.CreateWebACLOutput
	u.wantLag("WAFUnavailableEntityException", func() (err error) {
		created, err = u.createWebACL(office)
		return err
	})
	u.Advance(longLag)
	u.updateWebACL(created.Summary)
	u.wantLag("WAFAssociatedItemException", func() error {
		return testkit.Err(u.waf.DeleteIPSet(ctx,
			&wafv2.DeleteIPSetInput{Name: set.Name, Id: set.Id, LockToken: set.LockToken, Scope: waftypes.ScopeRegional}))
	})
}

func TestAStaleReadFindsWhatFixturesMade(t *testing.T) {
	u := newUser(t, withFixture(classicFixture))
	u.arm("{stale: 10m}")
	u.wantClassics("fixed")
}

func TestAWSThrottlingThroughTheSDK(t *testing.T) {
	u := newUser(t)
	u.armBuiltIn("aws-throttling", func(f *fault.Fault) { f.Throttle.PerSecond /= 1000 })
	for i := range 10 {
		u.must(u.createClassic(fmt.Sprint("web-", i)))
	}
	assert.Equal(t, outcome(u.createClassic("eleventh")), "Throttling")
	u.must(u.describeClassics())
	u.must(u.retrying(2000 * time.Second).createClassic("eleventh"))
}

func TestTheSDKsRetryerGetsThroughAFlakyNetwork(t *testing.T) {
	u := newUser(t).retrying(0)
	u.armBuiltIn("flaky-network", func(f *fault.Fault) { f.Delay, f.Jitter = f.Delay/1000, f.Jitter/1000 })
	for range 60 {
		u.must(u.createClassic("web"))
		u.wantClassics("web")
		u.must(u.deleteClassic("web"))
	}
	for _, f := range u.faults("") {
		if f.Hits == 0 {
			t.Errorf("%s never fired", f.Name)
		}
	}
}
