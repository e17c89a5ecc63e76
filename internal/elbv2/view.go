package elbv2

import (
	"cmp"
	"iter"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/view"
	"github.com/fakelb/fakelb/internal/store"
)

// ByHost finds load balancers in all accounts by their view.Hosts. Its keys are ARNs.
var ByHost = store.NewCrossIndex(loadBalancers.Table, func(lb *loadBalancer) []string { return view.Hosts(lb.Name, lb.DNSName) })

// BalancerNames yields the load balancers of all accounts.
func BalancerNames(s *store.Store) iter.Seq[view.Named] {
	return view.Names(s, loadBalancers.Table, view.NameIn)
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

// Balancers returns every load balancer, in the order of their ARNs.
func (v View) Balancers() []view.Balancer {
	return list.Map(slices.Collect(loadBalancers.All(v.c.Tx)), v.balancer)
}

// Balancer returns the load balancer that has an ARN.
func (v View) Balancer(arn string) (view.Balancer, bool) {
	if lb, ok := loadBalancers.Get(v.c.Tx, arn); ok {
		return v.balancer(lb), true
	}
	return view.Balancer{}, false
}

func (v View) balancer(lb *loadBalancer) view.Balancer {
	state := lb.state(v.c).Code
	return view.Balancer{
		Ref: view.Ref{
			Name: lb.Name, Kind: view.Kind(lb.Type), ARN: lb.ARN, DNSName: lb.DNSName, Account: v.c.Account, Region: v.c.Region,
		},
		Scheme: string(lb.Scheme), State: string(state), Down: state != api.LoadBalancerStateEnumActive,
		Zones: list.Map(lb.Zones, func(z zone) string { return z.Name }),
	}
}

// Endpoints returns those of a load balancer's listeners.
func (v View) Endpoints(b view.Ref) []view.Endpoint {
	return list.Map(listenersByLoadBalancer.Find(v.c.Tx, b.ARN), func(l *listener) view.Endpoint {
		return view.Endpoint{ARN: l.ARN, Protocol: view.Protocol(l.Protocol), Port: l.Port}
	})
}

var alpnProtocols = map[string][]string{
	"HTTP1Only":      {"http/1.1", "http/1.0"},
	"HTTP2Only":      {"h2"},
	"HTTP2Optional":  {"http/1.1", "http/1.0", "h2"},
	"HTTP2Preferred": {"h2", "http/1.1", "http/1.0"},
}

// Listener returns the listener at one of a load balancer's Endpoints.
func (v View) Listener(b view.Ref, at view.Endpoint) *view.Listener {
	lb, _ := loadBalancers.Get(v.c.Tx, b.ARN)
	l, _ := listeners.Get(v.c.Tx, at.ARN)
	shown := &view.Listener{Endpoint: at, Balancer: b, SSLPolicy: l.SSLPolicy, ClientAuth: v.clientAuth(l), SecurityGroups: lb.SecurityGroups}
	if !lb.isApplication() {
		shown.IdleTimeout = l.Attributes.duration("tcp.idle_timeout.seconds", 350)
		shown.ALPN, shown.Headers.PreserveHost = alpnProtocols[l.ALPNPolicy], true
		return shown
	}
	shown.IdleTimeout, shown.KeepAlive = lb.Attributes.duration(idleTimeout, 60), lb.Attributes.duration(keepAlive, 0)
	if shown.ALPN = []string{"h2", "http/1.1"}; !lb.Attributes.enabled("routing.http2.enabled") {
		shown.ALPN = shown.ALPN[1:]
	}
	shown.Headers, shown.DesyncMode = viewHeaders(lb.Attributes, l.Attributes), lb.Attributes["routing.http.desync_mitigation_mode"]
	return shown
}

func viewHeaders(lb, l attributes) view.Headers {
	h := view.Headers{
		ForwardedFor: view.ForwardedFor(lb["routing.http.xff_header_processing.mode"]),
		ClientPort:   lb.enabled("routing.http.xff_client_port.enabled"),
		PreserveHost: lb.enabled("routing.http.preserve_host_header.enabled"),
		DropInvalid:  lb.enabled("routing.http.drop_invalid_header_fields.enabled"),
		Server:       l["routing.http.response.server.enabled"] != "false",

		TLSKeyExchange: lb.enabled("routing.http.x_amzn_tls_kx.enabled"),
	}
	if lb.enabled("routing.http.x_amzn_tls_version_and_cipher_suite.enabled") {
		h.TLSVersion, h.TLSCipherSuite = l.headerName("X-Amzn-Tls-Version"), l.headerName("X-Amzn-Tls-Cipher-Suite")
	}
	for key, value := range l {
		if name, ok := strings.CutSuffix(key, ".header_value"); ok && value != "" {
			if h.Reply == nil {
				h.Reply = http.Header{}
			}
			h.Reply.Set(strings.ReplaceAll(strings.TrimPrefix(name, "routing.http.response."), "_", "-"), value)
		}
	}
	return h
}

// headerName returns the name that a listener gives to one of the load balancer's own request headers.
func (a attributes) headerName(usual string) string {
	return cmp.Or(a["routing.http.request."+strings.ReplaceAll(strings.ToLower(usual), "-", "_")+".header_name"], usual)
}

// duration reads a number of seconds. The fallback is for a resource that lacks the attribute, or holds a senseless one.
func (a attributes) duration(key string, fallback int) time.Duration {
	if !within(a[key], 1, math.MaxInt32) {
		return time.Duration(fallback) * time.Second
	}
	return time.Duration(a.number(key)) * time.Second
}

// RuleView is a listener's rule as it is stored: each condition and action has its long form, and secrets are in place.
type RuleView struct {
	ARN string
	// Priority is 0 for the default rule.
	Priority   int32
	Conditions []api.RuleCondition
	Transforms []api.RuleTransform
	Actions    []api.Action
}

// GroupARNs returns the groups that the rule forwards to.
func (r RuleView) GroupARNs() []string {
	return targetGroupARNs(r.Actions)
}

// Rules yields a listener's rules in the order in which they are tried, which ends with the default one.
func (v View) Rules(listenerARN string) iter.Seq[RuleView] {
	return func(yield func(RuleView) bool) {
		for r := range rulesInOrder.WithPrefix(v.c.Tx, listenerARN+" ") {
			if !yield(RuleView{r.ARN, r.Priority, r.Conditions, r.Transforms, r.Actions}) {
				return
			}
		}
	}
}
