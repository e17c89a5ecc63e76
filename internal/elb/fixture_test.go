package elb_test

import (
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func fixtureOf(text string) testkit.Option {
	return func(_ testing.TB, c *app.Config) {
		c.Fixtures = []app.File{{Name: "fixture.yaml", Data: []byte("account: '" + testkit.Account + "'\n" + text)}}
	}
}

func TestALoadBalancerThatPredatesTheRulesCanBeChanged(t *testing.T) {
	t.Parallel()
	client := sdk.NewFromConfig(testkit.New(t, fixtureOf(`
existing: true
calls:
- call: elb.CreateLoadBalancer
  id: old_web
  assigned: {DNSName: old-1.us-east-1.elb.amazonaws.com, CanonicalHostedZoneNameID: Z3DZXE0Q79N41H, VPCId: vpc-a}
  input:
    LoadBalancerName: old_web
    Subnets: [subnet-a]
    Listeners:
      - {Protocol: TCP, LoadBalancerPort: 80, InstancePort: 80}
      - {Protocol: TCP, LoadBalancerPort: 81, InstancePort: 80, InstanceProtocol: SSL}
`)).Config())
	name := new("old_web")
	lb := testkit.OK(client.DescribeLoadBalancers(t.Context(), &sdk.DescribeLoadBalancersInput{LoadBalancerNames: []string{*name}}))(t).
		LoadBalancerDescriptions[0]
	assert.Equal(t, []string{*lb.DNSName, *lb.CanonicalHostedZoneNameID, *lb.VPCId},
		[]string{"old-1.us-east-1.elb.amazonaws.com", "Z3DZXE0Q79N41H", "vpc-a"})

	add := func(port int32, instanceProtocol string) error {
		l := types.Listener{Protocol: new("TCP"), LoadBalancerPort: port, InstanceProtocol: &instanceProtocol, InstancePort: new(int32(90))}
		return testkit.Err(client.CreateLoadBalancerListeners(t.Context(),
			&sdk.CreateLoadBalancerListenersInput{LoadBalancerName: name, Listeners: []types.Listener{l}}))
	}
	assert.NoError(t, add(90, "TCP"))
	testkit.Refused(t, add(91, "SSL"), "elb.listener.instance-port-security", "InstancePort 90")
	testkit.OK(client.DeleteLoadBalancer(t.Context(), &sdk.DeleteLoadBalancerInput{LoadBalancerName: name}))(t)
}

func TestAFixtureIsToldWhyItCannotHaveAValue(t *testing.T) {
	t.Parallel()
	const create = "\n- {call: elb.CreateLoadBalancer, input: {LoadBalancerName: web, Subnets: [subnet-a], Listeners: []}"
	for calls, want := range map[string]string{
		create + ", id: other}":                                       "must be web or arn:aws:elasticloadbalancing:",
		create + ", assigned: {Policies: all}}":                       "can only be none",
		create + "}" + create + ", assigned: {DNSName: web.example}}": "already exists",
	} {
		var config app.Config
		fixtureOf("calls:"+calls)(t, &config)
		if _, err := app.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", calls, err, want)
		}
	}
}
