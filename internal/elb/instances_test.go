package elb_test

import (
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"

	"github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/elb"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const (
	inService    = " InService N/A N/A"
	registering  = " OutOfService ELB Instance registration is still in progress."
	deregistered = " OutOfService ELB Instance is not currently registered with the LoadBalancer."
)

func TestRegistrationRepliesListEveryInstance(t *testing.T) {
	a := newAccount(t).withWeb()
	a.must(a.register("i-1"))
	registered := testkit.OK(a.RegisterInstancesWithLoadBalancer(t.Context(),
		&sdk.RegisterInstancesWithLoadBalancerInput{LoadBalancerName: new(web), Instances: instances("i-2", "i-1", "i-2")}))(t)
	assert.Equal(t, registered.Instances, instances("i-1", "i-2"))

	left := testkit.OK(a.DeregisterInstancesFromLoadBalancer(t.Context(),
		&sdk.DeregisterInstancesFromLoadBalancerInput{LoadBalancerName: new(web), Instances: instances("i-1")}))(t)
	assert.Equal(t, left.Instances, instances("i-2"))
	a.must(a.deregister("i-1"))
	assert.Equal(t, a.describe().Instances, instances("i-2"))
	assert.Equal(t, a.health(), []string{"i-2" + inService})
	assert.Equal(t, a.health("i-1"), []string{"i-1" + deregistered})
}

func TestInstanceRules(t *testing.T) {
	a := newAccount(t).withWeb()
	foreign, terminated := a.ec2.Instance(a.otherSubnet), a.ec2.Instance(a.subnetA)
	a.ec2.Terminate(terminated)
	neverRegistered := testkit.Err(a.DescribeInstanceHealth(t.Context(),
		&sdk.DescribeInstanceHealthInput{LoadBalancerName: new(web), Instances: instances("i-1")}))
	a.refuses(
		refusal{a.register("web-1"), "instance.not-found", `InvalidInstance: Invalid id: "web-1"`},
		refusal{a.deregister("web-1"), "instance.not-found", "InvalidInstance"},
		refusal{a.deregister("i-1"), "instance.deregister-unregistered", "InvalidInstance: Could not find EC2 instance i-1."},
		refusal{a.register(terminated), "instance.terminated", "InvalidInstance"},
		refusal{a.register(foreign), "instance.other-vpc", "EC2 instance " + foreign + " is not in the same VPC as ELB."},
		refusal{neverRegistered, "instance.not-registered", "InvalidInstance: Could not find EC2 instance i-1."},
	)
}

func TestHealthFollowsZoneAndInstanceState(t *testing.T) {
	a := newAccount(t).withWeb()
	id := a.ec2.Instance(a.subnetB)
	a.must(a.register(id))
	assert.Equal(t, a.health(), []string{
		id + " OutOfService ELB Instance is in the EC2 Availability Zone for which LoadBalancer is not configured to route traffic to.",
	})
	a.must(testkit.Err(a.attach(a.subnetB)))
	assert.Equal(t, a.health(), []string{id + inService})
	a.ec2.Stop(id)
	assert.Equal(t, a.health(), []string{id + " OutOfService Instance Instance is in stopped state."})

	a.ec2.Terminate(id)
	assert.Equal(t, a.health(id), nil)
	assert.Equal(t, a.describe().Instances, instances())
	// Terraform replaces an instance before it updates the load balancer, and registers before it deregisters.
	a.must(a.register("i-1"))
	a.must(a.deregister(id))
}

func TestRegistrationAndDrainingTakeTimeOnAWS(t *testing.T) {
	a := newAccount(t, testkit.AWSTiming).withWeb()
	a.must(a.register("i-1", "i-2"))
	assert.Equal(t, a.health("i-1"), []string{"i-1" + registering})
	a.server.Advance(30 * time.Second)
	a.must(a.register("i-1"))
	assert.Equal(t, a.health("i-1"), []string{"i-1" + inService})

	a.must(a.deregister("i-2"))
	assert.Equal(t, a.health("i-2"), []string{"i-2" + deregistered})

	a.must(a.modify(draining(true, new(int32(600)))))
	a.must(a.deregister("i-1"))
	a.server.Advance(5 * time.Minute)
	assert.Equal(t, a.health(), []string{"i-1 InService N/A Instance deregistration currently in progress."})
	assert.Equal(t, a.describe().Instances, instances())
	a.server.Advance(5 * time.Minute)
	assert.Equal(t, a.health(), nil)

	a.must(a.register("i-1"))
	assert.Equal(t, a.health(), []string{"i-1" + registering})
}

type verdicts map[health.Target]health.State

func (v verdicts) Verdict(t health.Target) (health.Verdict, bool) {
	state, ok := v[t]
	return health.Verdict{State: state}, ok
}

func TestVerdictsOutrankTheClock(t *testing.T) {
	a := newAccount(t, testkit.AWSTiming).withWeb()
	a.must(a.register("i-1", "i-2", "i-3"))
	classic := elb.Service{Directories: service.Directories{Network: ec2.Directory{}, Health: verdicts{
		{Group: webARN, ID: "i-1"}: health.Healthy,
		{Group: webARN, ID: "i-2"}: health.Unhealthy,
		{Group: webARN, ID: "i-3"}: health.Initial,
	}}}
	var got []string
	by := engine.Caller{Account: testkit.Account, Region: testkit.Region}
	a.must(a.server.Running().Engine.View(t.Context(), by, func(c *call.Context) error {
		described := testkit.OK(classic.DescribeInstanceHealth(c, &elbapi.DescribeInstanceHealthInput{LoadBalancerName: web}))(t)
		for _, s := range described.InstanceStates {
			got = append(got, *s.InstanceId+" "+*s.State+" "+*s.ReasonCode+" "+*s.Description)
		}
		return nil
	}))
	assert.Equal(t, got, []string{
		"i-1" + inService,
		"i-2 OutOfService Instance Instance has failed at least the UnhealthyThreshold number of health checks consecutively.",
		"i-3" + registering,
	})
}
