package elbv2

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"time"

	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/view"
	"github.com/fakelb/fakelb/internal/store"
)

// ScopesWithTargets returns the regions, of all accounts, in which a target is registered.
func ScopesWithTargets(s *store.Store) []store.Scope {
	return targets.Scopes(s)
}

// GroupNames yields the target groups of all accounts.
func GroupNames(s *store.Store) iter.Seq[view.Named] {
	return view.Names(s, targetGroups.Table, view.NameIn)
}

// Group returns the target group that has an ARN, or nil.
func (v View) Group(arn string) *view.Group {
	if g, ok := targetGroups.Get(v.c.Tx, arn); ok {
		return v.group(g)
	}
	return nil
}

// CheckedGroups returns the groups whose targets get health checks.
func (v View) CheckedGroups() (groups []*view.Group) {
	for g := range targetGroups.All(v.c.Tx) {
		if _, used := g.loadBalancer(v.c); used && g.HealthCheck.Enabled {
			groups = append(groups, v.group(g))
		}
	}
	return groups
}

// UnusedGroups returns, in order, the ARNs of the groups that no load balancer forwards to.
func (v View) UnusedGroups() (arns []string) {
	for g := range targetGroups.All(v.c.Tx) {
		if _, used := g.loadBalancer(v.c); !used {
			arns = append(arns, g.ARN)
		}
	}
	return arns
}

func (v View) group(g *targetGroup) *view.Group {
	a := g.Attributes
	shown := &view.Group{
		ARN: g.ARN, Name: g.Name, Protocol: view.Protocol(g.Protocol), Version: g.versionInEffect(),
		Port: g.Port, TargetType: string(g.TargetType), Targets: v.targets(g),
		Algorithm:  view.Algorithm(a[algorithm]),
		MinHealthy: cmp.Or(a.number(routingCount), 1), MinHealthyPercent: a.number(routingPercentage),
		CutsDeregistered: g.isHTTP() || a.enabled(closeDeregistered),
		DrainTime:        a.duration(deregistrationDelay, 300),
		CutsUnhealthy:    g.isNetwork() && !g.isUDP() && a[unhealthyTermination] != "false",
	}
	if g.isNetwork() && a.enabled("proxy_protocol_v2.enabled") {
		shown.ProxyProtocol = 2
	}
	if g.isLambda() {
		shown.Function = view.Function{GroupARN: g.ARN, MultiValue: a.enabled(multiValueHeaders), Denied: v.isDenied(shown)}
	}
	shown.Check, shown.Unheeded = g.viewCheck(shown), g.unheeded()
	if kind := a[stickinessType]; a.enabled(stickinessEnabled) {
		shown.Stickiness = view.Stickiness{
			Type: view.StickinessType(kind), Duration: a.duration("stickiness."+kind+".duration_seconds", 86400), Cookie: a[appCookieName],
		}
	}
	return shown
}

func (v View) isDenied(g *view.Group) bool {
	return slices.ContainsFunc(g.Targets, func(t view.Target) bool {
		allowed, presence := v.s.Functions.AllowsTargetGroup(v.c, t.ID, g.ARN)
		return t.InRotation() && !allowed && presence != neighbour.Trusted && v.c.Settings.Policy.Enforces(functionForbidden)
	})
}

// unheededAttributes are those that the data plane does not act on, each with the value that it behaves as.
var unheededAttributes = [...]struct{ key, actsAs string }{
	{slowStart, "0"},
	{anomalyMitigation, "off"},
	{unhealthyDraining, "0"},
	{"routing.http2.rst_stream_error_forwarding.enabled", "false"},
	{"waf.http2.traffic_inspection_behavior", "inspect_after_sufficient_data"},
}

func (g *targetGroup) unheeded() (keys []string) {
	for _, a := range unheededAttributes {
		if value := g.Attributes[a.key]; value != "" && value != a.actsAs {
			keys = append(keys, a.key)
		}
	}
	if g.Attributes[crossZone] == "false" {
		keys = append(keys, crossZone)
	}
	return keys
}

func (v View) targets(g *targetGroup) (shown []view.Target) {
	lb, _ := g.loadBalancer(v.c)
	for _, t := range targetsByGroup.Find(v.c.Tx, g.ARN) {
		if h, listed := v.s.healthOf(v.c, g, lb, t); listed {
			shown = append(shown, view.Target{
				ID: t.ID, Port: t.Port, State: view.State(h.State), Label: string(h.State), Code: string(h.Reason), Reason: opt.Value(h.Description),
			})
		}
	}
	return shown
}

func (g *targetGroup) viewCheck(shown *view.Group) view.Check {
	h := &g.HealthCheck
	check := view.Check{
		Enabled: h.Enabled, Summary: cmp.Or(h.Path, string(h.Protocol)),
		Kind: view.Network, Version: shown.Version, ProxyProtocol: shown.ProxyProtocol, Function: shown.Function,
		Protocol: view.Protocol(h.Protocol), Path: h.Path, Codes: cmp.Or(h.Matcher, layer4Matcher),
		Interval: time.Duration(h.Interval) * time.Second, Timeout: time.Duration(h.Timeout) * time.Second,
		HealthyThreshold: int(h.HealthyThreshold), UnhealthyThreshold: int(h.UnhealthyThreshold),
	}
	if g.isHTTP() || g.isLambda() {
		check.Kind = view.Application
	}
	if g.isLambda() {
		check.Protocol = "HTTP"
	}
	if port, err := strconv.ParseUint(h.Port, 10, 16); err == nil {
		check.Port = int32(port)
	}
	return check
}

// versionInEffect leaves out a protocol version that g holds only because a rule was off.
func (g *targetGroup) versionInEffect() string {
	if !g.isHTTP() {
		return ""
	}
	return g.ProtocolVersion
}
