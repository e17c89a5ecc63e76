package topology

import (
	"cmp"
	"context"
	"strconv"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/health"
)

// balancers returns the load balancer of a name, or all if name is empty.
func (r *Reader) balancers(c *call.Context, name string) ([]Balancer, error) {
	return r.describeBalancers(c, api.DescribeLoadBalancersInput{Names: oneOrAll(name)})
}

func oneOrAll(name string) []string {
	if name == "" {
		return nil
	}
	return []string{name}
}

func (r *Reader) describeBalancers(c *call.Context, in api.DescribeLoadBalancersInput) ([]Balancer, error) {
	return everyPage(func(marker *string) (page []Balancer, _ *string, _ error) {
		in.Marker = marker
		out, err := r.ELBv2.DescribeLoadBalancers(c, &in)
		if err != nil {
			return nil, nil, err
		}
		for _, lb := range out.LoadBalancers {
			if lb.Type == api.LoadBalancerTypeEnumGateway {
				continue
			}
			b := Balancer{
				Name: opt.Value(lb.LoadBalancerName), Kind: Kind(lb.Type), ARN: opt.Value(lb.LoadBalancerArn),
				DNSName: opt.Value(lb.DNSName), Account: c.Account, Region: c.Region,
			}
			if state := opt.Value(lb.State).Code; state == api.LoadBalancerStateEnumProvisioning || state == api.LoadBalancerStateEnumFailed {
				b.down = string(state)
			}
			page = append(page, b)
		}
		return page, out.NextMarker, nil
	})
}

// Behind reads the listener of an Application Load Balancer that is a target of front.
func (r *Reader) Behind(ctx context.Context, front Balancer, t Target) (*Listener, error) {
	if front.Kind != Network { // a disabled rule can allow that, and with it a loop
		return nil, NotFoundError("only a Network Load Balancer can have another as its target")
	}
	found, err := view(ctx, r, front, func(c *call.Context) ([]Balancer, error) {
		return r.describeBalancers(c, api.DescribeLoadBalancersInput{LoadBalancerArns: []string{t.ID}})
	})
	if err != nil {
		return nil, err
	}
	if len(found) == 0 || found[0].Kind != Application {
		return nil, NotFoundError(t.ID + " is not an Application Load Balancer")
	}
	return r.Listener(ctx, found[0], PortChoice{Port: t.Port})
}

func (r *Reader) listener(c *call.Context, b Balancer, choice PortChoice) (*Listener, error) {
	listeners, err := everyPage(func(marker *string) ([]api.Listener, *string, error) {
		out, err := r.ELBv2.DescribeListeners(c, &api.DescribeListenersInput{LoadBalancerArn: &b.ARN, Marker: marker})
		return opt.Value(out).Listeners, opt.Value(out).NextMarker, err
	})
	if err != nil {
		return nil, err
	}
	i, err := choose(b, listeners, func(l api.Listener) endpoint { return endpoint{opt.Value(l.Port), string(l.Protocol)} }, choice)
	if err != nil {
		return nil, err
	}
	chosen := listeners[i]
	l := &Listener{Balancer: b, ARN: opt.Value(chosen.ListenerArn), Port: opt.Value(chosen.Port), Protocol: string(chosen.Protocol)}
	if l.Attributes, err = r.listenerAttributes(c, l); err != nil {
		return nil, err
	}
	l.Rules, err = everyPage(func(marker *string) ([]api.Rule, *string, error) {
		out, err := r.ELBv2.DescribeRules(c, &api.DescribeRulesInput{ListenerArn: &l.ARN, Marker: marker})
		return opt.Value(out).Rules, opt.Value(out).NextMarker, err
	})
	if err != nil {
		return nil, err
	}
	if b.Kind == Network {
		l.IdleTimeout, l.ALPN = l.Attributes.Seconds("tcp.idle_timeout.seconds", 350), alpn(chosen.AlpnPolicy)
		return l, nil
	}
	l.IdleTimeout, l.ALPN = l.Attributes.Seconds("idle_timeout.timeout_seconds", 60), []string{"http/1.1"}
	if l.Attributes.On("routing.http2.enabled") {
		l.ALPN = []string{"h2", "http/1.1"}
	}
	l.WebACL, err = r.webACL(c, b)
	return l, err
}

func alpn(policy []string) []string {
	switch cmp.Or(policy...) {
	case "HTTP1Only":
		return []string{"http/1.1", "http/1.0"}
	case "HTTP2Only":
		return []string{"h2"}
	case "HTTP2Optional":
		return []string{"http/1.1", "http/1.0", "h2"}
	case "HTTP2Preferred":
		return []string{"h2", "http/1.1", "http/1.0"}
	default:
		return nil
	}
}

func (r *Reader) listenerAttributes(c *call.Context, l *Listener) (routing.Attributes, error) {
	balancer, err := r.ELBv2.DescribeLoadBalancerAttributes(c, &api.DescribeLoadBalancerAttributesInput{LoadBalancerArn: l.Balancer.ARN})
	if err != nil {
		return nil, err
	}
	listener, err := r.ELBv2.DescribeListenerAttributes(c, &api.DescribeListenerAttributesInput{ListenerArn: l.ARN})
	if err != nil {
		return nil, err
	}
	attributes := make(routing.Attributes, len(balancer.Attributes)+len(listener.Attributes))
	addAttributes(attributes, balancer.Attributes)
	addAttributes(attributes, listener.Attributes)
	return attributes, nil
}

func addAttributes[A api.LoadBalancerAttribute | api.ListenerAttribute | api.TargetGroupAttribute](to routing.Attributes, all []A) {
	for _, each := range all {
		a := api.ListenerAttribute(each)
		to[opt.Value(a.Key)] = opt.Value(a.Value)
	}
}

func (r *Reader) group(c *call.Context, arn string) (*Group, error) {
	out, err := r.ELBv2.DescribeTargetGroups(c, &api.DescribeTargetGroupsInput{TargetGroupArns: []string{arn}})
	if err != nil {
		return nil, err
	}
	if len(out.TargetGroups) == 0 {
		return nil, NotFoundError("there is no target group " + arn)
	}
	return r.completeGroup(c, &out.TargetGroups[0])
}

func (r *Reader) completeGroup(c *call.Context, described *api.TargetGroup) (*Group, error) {
	arn := opt.Value(described.TargetGroupArn)
	attributes, err := r.ELBv2.DescribeTargetGroupAttributes(c, &api.DescribeTargetGroupAttributesInput{TargetGroupArn: arn})
	if err != nil {
		return nil, err
	}
	targets, err := r.ELBv2.DescribeTargetHealth(c, &api.DescribeTargetHealthInput{TargetGroupArn: arn})
	if err != nil {
		return nil, err
	}
	g := &Group{
		ARN: arn, Name: opt.Value(described.TargetGroupName),
		Protocol: string(described.Protocol), Version: opt.Value(described.ProtocolVersion),
		OfBalancers: described.TargetType == api.TargetTypeEnumAlb,
	}
	a := routing.Attributes{}
	addAttributes(a, attributes.Attributes)
	g.configure(a)
	for _, t := range targets.TargetHealthDescriptions {
		target := opt.Value(t.Target)
		g.Targets = append(g.Targets, Target{ID: target.Id, Port: opt.Value(target.Port), State: opt.Value(t.TargetHealth).State})
	}
	return g, nil
}

func (g *Group) configure(a routing.Attributes) {
	const minimum = "target_group_health.unhealthy_state_routing.minimum_healthy_targets."
	g.Algorithm = cmp.Or(Algorithm(a["load_balancing.algorithm.type"]), RoundRobin)
	g.MinHealthy, g.MinHealthyPercent = a.Int(minimum+"count", 1), a.Int(minimum+"percentage", 0)
	g.DrainTime = a.Seconds("deregistration_delay.timeout_seconds", 300)
	g.CutsDeregistered = isHTTP(g.Protocol) || a.On("deregistration_delay.connection_termination.enabled")
	g.CutsUnhealthy = a.On("target_health_state.unhealthy.connection_termination.enabled")
	if a.On("proxy_protocol_v2.enabled") {
		g.ProxyProtocol = 2
	}
	if kind := a["stickiness.type"]; a.On("stickiness.enabled") {
		g.Stickiness = Stickiness{
			Type:     StickinessType(kind),
			Duration: a.Seconds("stickiness."+kind+".duration_seconds", 86400),
			Cookie:   a["stickiness.app_cookie.cookie_name"],
		}
	}
}

func (r *Reader) groupChecks(c *call.Context) ([]Check, error) {
	groups, err := everyPage(func(marker *string) ([]api.TargetGroup, *string, error) {
		out, err := r.ELBv2.DescribeTargetGroups(c, &api.DescribeTargetGroupsInput{Marker: marker})
		return opt.Value(out).TargetGroups, opt.Value(out).NextMarker, err
	})
	if err != nil {
		return nil, err
	}
	var checks []Check
	for _, described := range groups {
		if len(described.LoadBalancerArns) == 0 || !opt.Value(described.HealthCheckEnabled) {
			continue
		}
		g, err := r.completeGroup(c, &described)
		if err != nil {
			return nil, err
		}
		for _, t := range g.Targets {
			if t.InRotation() {
				checks = append(checks, groupCheck(c.Account, &described, g, t))
			}
		}
	}
	return checks, nil
}

func groupCheck(account string, described *api.TargetGroup, g *Group, t Target) Check {
	matcher := opt.Value(described.Matcher)
	check := Check{
		Target: health.Target{Group: g.ARN, ID: t.ID, Port: t.Port}, Account: account, Kind: Network,
		Protocol: string(described.HealthCheckProtocol), Version: g.Version, Port: t.Port,
		Path:               opt.Value(described.HealthCheckPath),
		Codes:              cmp.Or(opt.Value(matcher.GrpcCode), opt.Value(matcher.HttpCode), "200-399"),
		Interval:           seconds(opt.Value(described.HealthCheckIntervalSeconds)),
		Timeout:            seconds(opt.Value(described.HealthCheckTimeoutSeconds)),
		HealthyThreshold:   int(opt.Value(described.HealthyThresholdCount)),
		UnhealthyThreshold: int(opt.Value(described.UnhealthyThresholdCount)),
		ProxyProtocol:      g.ProxyProtocol,
	}
	if isHTTP(g.Protocol) {
		check.Kind = Application
	}
	if port, err := strconv.ParseUint(opt.Value(described.HealthCheckPort), 10, 16); err == nil {
		check.Port = int32(port)
	}
	return check
}
