package elb_test

import (
	"os"
	"slices"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/elb"
	"github.com/fakelb/fakelb/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m, &elb.Rules)) }

const (
	// web is the load balancer that the methods of account act on.
	web    = "web"
	webARN = "arn:aws:elasticloadbalancing:us-east-1:" + testkit.Account + ":loadbalancer/web"

	trustedCertificate = "arn:aws:iam::" + testkit.Account + ":server-certificate/www"
)

type createInput = sdk.CreateLoadBalancerInput

// account is a user with a server of their own, a client, and two VPCs.
type account struct {
	*sdk.Client
	networks
	t      *testing.T
	server *testkit.Server
}

func newAccount(t *testing.T, options ...testkit.Option) *account {
	t.Helper()
	server := testkit.New(t, options...)
	return &account{Client: sdk.NewFromConfig(server.Config()), networks: newNetworks(server.EC2()), t: t, server: server}
}

func (a *account) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

// refusal is a call's error, with the rule that should have made it, less "elb.", and a part of its code and message.
type refusal struct {
	err        error
	rule, want string
}

func (a *account) refuses(refusals ...refusal) {
	a.t.Helper()
	for _, r := range refusals {
		a.t.Run(r.rule, func(t *testing.T) { testkit.Refused(t, r.err, "elb."+r.rule, r.want) })
	}
}

func listen(protocol string, port int32, instanceProtocol string, instancePort int32) types.Listener {
	return types.Listener{
		Protocol: &protocol, LoadBalancerPort: port, InstanceProtocol: opt.NonZero(instanceProtocol), InstancePort: &instancePort,
	}
}

func secure(protocol string, port int32, instanceProtocol string, instancePort int32, certificate string) types.Listener {
	l := listen(protocol, port, instanceProtocol, instancePort)
	l.SSLCertificateId = &certificate
	return l
}

func healthCheck(target string, interval, timeout int32) *types.HealthCheck {
	return &types.HealthCheck{
		Target: &target, Interval: &interval, Timeout: &timeout, HealthyThreshold: new(int32(10)), UnhealthyThreshold: new(int32(2)),
	}
}

func tags(keysAndValues ...string) (tags []types.Tag) {
	for pair := range slices.Chunk(keysAndValues, 2) {
		tags = append(tags, types.Tag{Key: &pair[0], Value: &pair[1]})
	}
	return tags
}

func instances(ids ...string) []types.Instance {
	instances := make([]types.Instance, len(ids))
	for i := range ids {
		instances[i].InstanceId = &ids[i]
	}
	return instances
}

func named(name string) func(*createInput) {
	return func(in *createInput) { in.LoadBalancerName = &name }
}

// create creates web, in one subnet and with one HTTP listener, unless changes say otherwise.
func (a *account) create(changes ...func(*createInput)) error {
	in := &createInput{
		LoadBalancerName: new(web), Subnets: []string{a.subnetA}, Listeners: []types.Listener{listen("HTTP", 80, "HTTP", 8080)},
	}
	for _, change := range changes {
		change(in)
	}
	return testkit.Err(a.CreateLoadBalancer(a.t.Context(), in))
}

func (a *account) withWeb() *account {
	a.t.Helper()
	a.must(a.create())
	return a
}

func (a *account) delete(name string) error {
	return testkit.Err(a.DeleteLoadBalancer(a.t.Context(), &sdk.DeleteLoadBalancerInput{LoadBalancerName: &name}))
}

func (a *account) describe() types.LoadBalancerDescription {
	in := &sdk.DescribeLoadBalancersInput{LoadBalancerNames: []string{web}}
	return testkit.OK(a.DescribeLoadBalancers(a.t.Context(), in))(a.t).LoadBalancerDescriptions[0]
}

func (a *account) addListeners(listeners ...types.Listener) error {
	in := &sdk.CreateLoadBalancerListenersInput{LoadBalancerName: new(web), Listeners: listeners}
	return testkit.Err(a.CreateLoadBalancerListeners(a.t.Context(), in))
}

func (a *account) deleteListeners(ports ...int32) error {
	in := &sdk.DeleteLoadBalancerListenersInput{LoadBalancerName: new(web), LoadBalancerPorts: ports}
	return testkit.Err(a.DeleteLoadBalancerListeners(a.t.Context(), in))
}

func (a *account) modify(changes types.LoadBalancerAttributes) error {
	in := &sdk.ModifyLoadBalancerAttributesInput{LoadBalancerName: new(web), LoadBalancerAttributes: &changes}
	return testkit.Err(a.ModifyLoadBalancerAttributes(a.t.Context(), in))
}

func (a *account) attributes() *types.LoadBalancerAttributes {
	in := &sdk.DescribeLoadBalancerAttributesInput{LoadBalancerName: new(web)}
	return testkit.OK(a.DescribeLoadBalancerAttributes(a.t.Context(), in))(a.t).LoadBalancerAttributes
}

func (a *account) addTags(tags []types.Tag) error {
	return testkit.Err(a.AddTags(a.t.Context(), &sdk.AddTagsInput{LoadBalancerNames: []string{web}, Tags: tags}))
}

func (a *account) tags() []types.Tag {
	in := &sdk.DescribeTagsInput{LoadBalancerNames: []string{web}}
	return testkit.OK(a.DescribeTags(a.t.Context(), in))(a.t).TagDescriptions[0].Tags
}

func (a *account) register(ids ...string) error {
	in := &sdk.RegisterInstancesWithLoadBalancerInput{LoadBalancerName: new(web), Instances: instances(ids...)}
	return testkit.Err(a.RegisterInstancesWithLoadBalancer(a.t.Context(), in))
}

func (a *account) deregister(ids ...string) error {
	in := &sdk.DeregisterInstancesFromLoadBalancerInput{LoadBalancerName: new(web), Instances: instances(ids...)}
	return testkit.Err(a.DeregisterInstancesFromLoadBalancer(a.t.Context(), in))
}

// health returns a line for each instance: its ID, state, reason and description.
func (a *account) health(ids ...string) (lines []string) {
	in := &sdk.DescribeInstanceHealthInput{LoadBalancerName: new(web), Instances: instances(ids...)}
	for _, s := range testkit.OK(a.DescribeInstanceHealth(a.t.Context(), in))(a.t).InstanceStates {
		lines = append(lines, *s.InstanceId+" "+*s.State+" "+*s.ReasonCode+" "+*s.Description)
	}
	return lines
}

func (a *account) createPolicy(name, policyType string, namesAndValues ...string) error {
	in := &sdk.CreateLoadBalancerPolicyInput{LoadBalancerName: new(web), PolicyName: &name, PolicyTypeName: &policyType}
	for pair := range slices.Chunk(namesAndValues, 2) {
		in.PolicyAttributes = append(in.PolicyAttributes, types.PolicyAttribute{AttributeName: &pair[0], AttributeValue: &pair[1]})
	}
	return testkit.Err(a.CreateLoadBalancerPolicy(a.t.Context(), in))
}

func (a *account) deletePolicy(name string) error {
	in := &sdk.DeleteLoadBalancerPolicyInput{LoadBalancerName: new(web), PolicyName: &name}
	return testkit.Err(a.DeleteLoadBalancerPolicy(a.t.Context(), in))
}

func (a *account) policies(names ...string) []types.PolicyDescription {
	in := &sdk.DescribeLoadBalancerPoliciesInput{LoadBalancerName: new(web), PolicyNames: names}
	return testkit.OK(a.DescribeLoadBalancerPolicies(a.t.Context(), in))(a.t).PolicyDescriptions
}

func (a *account) setListenerPolicies(port int32, names ...string) error {
	in := &sdk.SetLoadBalancerPoliciesOfListenerInput{LoadBalancerName: new(web), LoadBalancerPort: port, PolicyNames: opt.List(names)}
	return testkit.Err(a.SetLoadBalancerPoliciesOfListener(a.t.Context(), in))
}

func (a *account) setBackendPolicies(port int32, names ...string) error {
	in := &sdk.SetLoadBalancerPoliciesForBackendServerInput{LoadBalancerName: new(web), InstancePort: &port, PolicyNames: opt.List(names)}
	return testkit.Err(a.SetLoadBalancerPoliciesForBackendServer(a.t.Context(), in))
}
