package topology

import (
	"slices"
	"strconv"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/health"
)

// describeClassic returns the Classic Load Balancer of a name, or all if name is empty.
func (r *Reader) describeClassic(c *call.Context, name string) ([]api.LoadBalancerDescription, error) {
	return everyPage(func(marker *string) ([]api.LoadBalancerDescription, *string, error) {
		out, err := r.ELB.DescribeLoadBalancers(c, &api.DescribeLoadBalancersInput{LoadBalancerNames: oneOrAll(name), Marker: marker})
		return opt.Value(out).LoadBalancerDescriptions, opt.Value(out).NextMarker, err
	})
}

func classicARN(c *call.Context, name string) string {
	return c.ARN("elasticloadbalancing", "loadbalancer/"+name)
}

func (r *Reader) classicBalancers(c *call.Context, name string) ([]Balancer, error) {
	described, err := r.describeClassic(c, name)
	balancers := make([]Balancer, len(described))
	for i, lb := range described {
		name := opt.Value(lb.LoadBalancerName)
		balancers[i] = Balancer{
			Name: name, Kind: Classic, ARN: classicARN(c, name), DNSName: opt.Value(lb.DNSName), Account: c.Account, Region: c.Region,
		}
	}
	return balancers, err
}

// classicSetup is what concerns one listener of a Classic Load Balancer.
type classicSetup struct {
	balancer   api.LoadBalancerDescription
	attributes api.LoadBalancerAttributes
	listener   api.Listener
	policies   []string
}

func (r *Reader) classicSetup(c *call.Context, b Balancer, choice PortChoice) (*classicSetup, error) {
	attributes, err := r.ELB.DescribeLoadBalancerAttributes(c, &api.DescribeLoadBalancerAttributesInput{LoadBalancerName: b.Name})
	if err != nil {
		return nil, err
	}
	described, err := r.describeClassic(c, b.Name)
	if err != nil {
		return nil, err
	}
	listeners := described[0].ListenerDescriptions
	i, err := choose(b, listeners, func(l api.ListenerDescription) endpoint {
		return endpoint{l.Listener.LoadBalancerPort, strings.ToUpper(l.Listener.Protocol)}
	}, choice)
	if err != nil {
		return nil, err
	}
	return &classicSetup{described[0], opt.Value(attributes.LoadBalancerAttributes), *listeners[i].Listener, listeners[i].PolicyNames}, nil
}

func (r *Reader) classicListener(c *call.Context, b Balancer, choice PortChoice) (*Listener, error) {
	s, err := r.classicSetup(c, b, choice)
	if err != nil {
		return nil, err
	}
	return &Listener{
		Balancer: b, Port: s.listener.LoadBalancerPort, Protocol: strings.ToUpper(s.listener.Protocol),
		IdleTimeout: seconds(opt.Or(s.attributes.ConnectionSettings, api.ConnectionSettings{IdleTimeout: 60}).IdleTimeout),
		Rules:       []elbv2api.Rule{{Actions: []elbv2api.Action{{Type: elbv2api.ActionTypeEnumForward, TargetGroupArn: &b.ARN}}}},
	}, nil
}

func (r *Reader) classicGroup(c *call.Context, b Balancer, port int32) (*Group, error) {
	s, err := r.classicSetup(c, b, PortChoice{Port: port})
	if err != nil {
		return nil, err
	}
	g := &Group{
		ARN: b.ARN, Name: b.Name, Protocol: strings.ToUpper(opt.Or(s.listener.InstanceProtocol, s.listener.Protocol)),
		Algorithm: LeastOutstanding, Stickiness: s.stickiness(), CutsDeregistered: true,
	}
	if draining := opt.Value(s.attributes.ConnectionDraining); draining.Enabled {
		g.DrainTime = seconds(opt.Or(draining.Timeout, 300))
	}
	if g.Protocol == "TCP" || g.Protocol == "SSL" {
		g.Algorithm = RoundRobin
		if g.ProxyProtocol, err = r.classicProxyProtocol(c, s); err != nil {
			return nil, err
		}
	}
	states, err := r.ELB.DescribeInstanceHealth(c, &api.DescribeInstanceHealthInput{LoadBalancerName: b.Name})
	if err != nil {
		return nil, err
	}
	for _, state := range states.InstanceStates {
		g.Targets = append(g.Targets, Target{ID: opt.Value(state.InstanceId), Port: s.listener.InstancePort, State: targetState(state)})
	}
	return g, nil
}

func targetState(s api.InstanceState) elbv2api.TargetHealthStateEnum {
	switch {
	case strings.Contains(opt.Value(s.Description), "deregistration"): // such an instance is still reported as in service
		return elbv2api.TargetHealthStateEnumDraining
	case opt.Value(s.State) == "InService":
		return elbv2api.TargetHealthStateEnumHealthy
	default:
		return elbv2api.TargetHealthStateEnumUnhealthy
	}
}

func (s *classicSetup) stickiness() Stickiness {
	policies := opt.Value(s.balancer.Policies)
	for _, p := range policies.LBCookieStickinessPolicies {
		if slices.Contains(s.policies, opt.Value(p.PolicyName)) {
			return Stickiness{Type: BalancerCookie, Duration: seconds(opt.Value(p.CookieExpirationPeriod))}
		}
	}
	for _, p := range policies.AppCookieStickinessPolicies {
		if slices.Contains(s.policies, opt.Value(p.PolicyName)) {
			return Stickiness{Type: ApplicationCookie, Cookie: opt.Value(p.CookieName)}
		}
	}
	return Stickiness{}
}

func (r *Reader) classicProxyProtocol(c *call.Context, s *classicSetup) (version byte, _ error) {
	for _, backEnd := range s.balancer.BackendServerDescriptions {
		if opt.Value(backEnd.InstancePort) != s.listener.InstancePort || len(backEnd.PolicyNames) == 0 {
			continue
		}
		out, err := r.ELB.DescribeLoadBalancerPolicies(c, &api.DescribeLoadBalancerPoliciesInput{
			LoadBalancerName: s.balancer.LoadBalancerName, PolicyNames: backEnd.PolicyNames,
		})
		if err != nil {
			return 0, err
		}
		for _, policy := range out.PolicyDescriptions {
			if slices.ContainsFunc(policy.PolicyAttributeDescriptions, func(a api.PolicyAttributeDescription) bool {
				return opt.Value(a.AttributeName) == "ProxyProtocol" && strings.EqualFold(opt.Value(a.AttributeValue), "true")
			}) {
				return 1, nil
			}
		}
	}
	return 0, nil
}

func (r *Reader) classicChecks(c *call.Context) ([]Check, error) {
	described, err := r.describeClassic(c, "")
	var checks []Check
	for _, lb := range described {
		check := classicCheck(opt.Value(lb.HealthCheck))
		check.Account, check.Target = c.Account, health.Target{Group: classicARN(c, opt.Value(lb.LoadBalancerName))}
		for _, instance := range lb.Instances {
			check.Target.ID = opt.Value(instance.InstanceId)
			checks = append(checks, check)
		}
	}
	return checks, err
}

// classicCheck reads a health check, whose target is as in "HTTP:80/ping" or "TCP:80".
func classicCheck(h api.HealthCheck) Check {
	protocol, rest, _ := strings.Cut(h.Target, ":")
	digits, path, _ := strings.Cut(rest, "/")
	port, _ := strconv.ParseUint(digits, 10, 16)
	return Check{
		Kind: Classic, Protocol: strings.ToUpper(protocol), Port: int32(port), Path: "/" + path, Codes: "200",
		Interval: seconds(h.Interval), Timeout: seconds(h.Timeout),
		HealthyThreshold: int(h.HealthyThreshold), UnhealthyThreshold: int(h.UnhealthyThreshold),
	}
}
