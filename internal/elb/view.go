package elb

import (
	"cmp"
	"crypto/tls"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/view"
	"github.com/fakelb/fakelb/internal/store"
)

// ByHost finds load balancers in all accounts by their view.Hosts. Its keys are names.
var ByHost = store.NewCrossIndex(loadBalancers.Table, func(lb *loadBalancer) []string { return view.Hosts(lb.Name, lb.DNSName) })

// Scopes returns the regions, of all accounts, that have a load balancer.
func Scopes(s *store.Store) []store.Scope {
	return loadBalancers.Scopes(s)
}

// Names yields the load balancers of all accounts.
func Names(s *store.Store) iter.Seq[view.Named] {
	return view.Names(s, loadBalancers.Table, func(name string) string { return name })
}

// View shows one snapshot of a region to the data plane and the console.
type View struct {
	s *Service
	c *call.Context
}

// View returns the view of c's snapshot.
func (s *Service) View(c *call.Context) View {
	return View{s, c}
}

// Balancers returns every load balancer, in the order of their names.
func (v View) Balancers() []view.Balancer {
	return list.Map(slices.Collect(loadBalancers.All(v.c.Tx)), v.balancer)
}

// Balancer returns the load balancer that has a name.
func (v View) Balancer(name string) (view.Balancer, bool) {
	if lb, ok := loadBalancers.Get(v.c.Tx, name); ok {
		return v.balancer(lb), true
	}
	return view.Balancer{}, false
}

func (v View) balancer(lb *loadBalancer) view.Balancer {
	return view.Balancer{
		Ref:    view.Ref{Name: lb.Name, Kind: view.Classic, ARN: lb.arn(v.c), DNSName: lb.DNSName, Account: v.c.Account, Region: v.c.Region},
		Scheme: lb.Scheme, Zones: lb.zones(),
	}
}

// Endpoints returns those of the listeners of one of the Balancers.
func (v View) Endpoints(b view.Ref) []view.Endpoint {
	lb, _ := loadBalancers.Get(v.c.Tx, b.Name)
	return list.Map(lb.Listeners, func(l listener) view.Endpoint {
		return view.Endpoint{Protocol: view.Protocol(l.Protocol), Port: l.Port}
	})
}

// Listener returns the listener at one of a load balancer's Endpoints.
func (v View) Listener(b view.Ref, at view.Endpoint) *view.Listener {
	lb, l := v.listener(b.Name, at.Port)
	return &view.Listener{
		Endpoint: at, Balancer: b, Backend: view.Endpoint{Protocol: view.Protocol(l.InstanceProtocol), Port: l.InstancePort},
		IdleTimeout: seconds(lb.Attributes.IdleTimeout), Headers: view.Headers{PreserveHost: true},
		DesyncMode: lb.Attributes.DesyncMode, SecurityGroups: lb.SecurityGroups,
	}
}

// TLSPolicy returns what a listener's SSL policy allows, or the default policy if it has none.
func (v View) TLSPolicy(shown *view.Listener) (allowed view.TLSPolicy) {
	options := predefinedOptions(defaultSSLPolicy)
	lb, l := v.listener(shown.Balancer.Name, shown.Port)
	for _, p := range lb.Policies {
		if p.Type == sslNegotiationType && slices.Contains(l.PolicyNames, p.Name) {
			options = p.Attributes
		}
	}
	for _, option := range options {
		if minor := slices.Index([]string{"Protocol-TLSv1", "Protocol-TLSv1.1", "Protocol-TLSv1.2"}, option.Name); minor >= 0 {
			version := tls.VersionTLS10 + uint16(minor)
			allowed.Oldest, allowed.Newest = min(cmp.Or(allowed.Oldest, version), version), max(allowed.Newest, version)
		} else {
			allowed.Ciphers = append(allowed.Ciphers, option.Name)
		}
	}
	return allowed
}

func (v View) listener(name string, port int32) (*loadBalancer, *listener) {
	if lb, ok := loadBalancers.Get(v.c.Tx, name); ok {
		if i := slices.IndexFunc(lb.Listeners, func(l listener) bool { return l.Port == port }); i >= 0 {
			return lb, &lb.Listeners[i]
		}
	}
	return nil, nil
}

// Group returns a load balancer's instances as the listener on a port reaches them, or nil if there is no such listener.
func (v View) Group(name string, port int32) *view.Group {
	lb, l := v.listener(name, port)
	if l == nil {
		return nil
	}
	g := v.instances(lb)
	g.Protocol, g.CutsDeregistered, g.DrainTime = view.Protocol(l.InstanceProtocol), true, lb.drainingTime()
	for i := range g.Targets {
		g.Targets[i].Port = l.InstancePort
	}
	for i := range lb.Policies {
		if p := &lb.Policies[i]; slices.Contains(l.PolicyNames, p.Name) {
			p.applyStickiness(g)
		}
	}
	if l.InstanceProtocol.isHTTP() {
		g.Algorithm = view.LeastOutstanding
	} else if lb.sendsProxyHeader(l.InstancePort) {
		g.ProxyProtocol = 1
	}
	return g
}

func (p *policy) applyStickiness(g *view.Group) {
	switch p.Type {
	case lbCookieType:
		period, _ := strconv.ParseInt(opt.Value(p.value(cookieExpiration)), 10, 64) // without one, a cookie lasts for the session
		g.Stickiness = view.Stickiness{Type: view.BalancerCookie, Duration: time.Duration(period) * time.Second}
	case appCookieType:
		g.Stickiness = view.Stickiness{Type: view.ApplicationCookie, Cookie: opt.Value(p.value(cookieName))}
	}
}

func (lb *loadBalancer) sendsProxyHeader(instancePort int32) bool {
	i := slices.IndexFunc(lb.Backends, func(b backend) bool { return b.Port == instancePort })
	return i >= 0 && slices.ContainsFunc(lb.Policies, func(p policy) bool {
		return slices.Contains(lb.Backends[i].PolicyNames, p.Name) && strings.EqualFold(opt.Value(p.value("ProxyProtocol")), "true")
	})
}

// Instances returns those of one of the Balancers apart from any listener, so with their health but no port.
func (v View) Instances(b view.Ref) *view.Group {
	lb, _ := loadBalancers.Get(v.c.Tx, b.Name)
	return v.instances(lb)
}

// CheckedGroups returns the Instances of every load balancer.
func (v View) CheckedGroups() []*view.Group {
	return list.Map(slices.Collect(loadBalancers.All(v.c.Tx)), v.instances)
}

func (v View) instances(lb *loadBalancer) *view.Group {
	g := &view.Group{ARN: lb.arn(v.c), Name: lb.Name, Check: lb.HealthCheck.view()}
	for i, r := range lb.Instances {
		if instance, alive := v.s.registeredInstance(v.c, r); alive {
			g.Targets = append(g.Targets, v.s.conditionOf(v.c, lb, &lb.Instances[i], instance).view(r.ID))
		}
	}
	for _, d := range lb.Departed {
		if !d.isDraining(v.c) {
			continue
		}
		if _, alive := v.s.livingInstance(v.c, d.ID); alive {
			g.Targets = append(g.Targets, draining.view(d.ID))
		}
	}
	return g
}

func (k *condition) view(instanceID string) view.Target {
	t := view.Target{ID: instanceID, State: view.Unhealthy, Label: k.state, Reason: k.description}
	if k.reason != healthy.reason {
		t.Code = k.reason
	}
	switch *k {
	case healthy:
		t.State, t.Reason = view.Healthy, ""
	case draining:
		t.State = view.Draining
	}
	return t
}

// view reads the check's target, which is as in "HTTP:80/ping" or "TCP:80".
func (h *healthCheck) view() view.Check {
	scheme, rest, _ := strings.Cut(h.Target, ":")
	digits, path, _ := strings.Cut(rest, "/")
	port, _ := strconv.ParseUint(digits, 10, 16) // malformed only if the user disabled its rule
	return view.Check{
		Enabled: true, Summary: h.Target, Kind: view.Classic,
		Protocol: view.Protocol(parseProtocol(scheme)), Port: int32(port), Path: "/" + path, Codes: "200",
		Interval: seconds(h.Interval), Timeout: seconds(h.Timeout),
		HealthyThreshold: int(h.HealthyThreshold), UnhealthyThreshold: int(h.UnhealthyThreshold),
	}
}
