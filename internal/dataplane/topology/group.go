package topology

import (
	"time"

	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/service/health"
)

// Group is a target group, or the instances behind one listener of a Classic Load Balancer.
type Group struct {
	ARN, Name string
	// Protocol is spoken to the targets. Version is HTTP1, HTTP2, GRPC or empty.
	Protocol, Version string
	// OfBalancers says that the targets are Application Load Balancers.
	OfBalancers bool
	Targets     []Target

	Algorithm  Algorithm
	Stickiness Stickiness
	// With fewer healthy targets than MinHealthy, or than MinHealthyPercent of all, the others get traffic too.
	MinHealthy, MinHealthyPercent int
	// ProxyProtocol is the version of the PROXY header that starts each connection, or 0 for none.
	ProxyProtocol byte

	// CutsDeregistered ends the connections of a deregistered target, after DrainTime.
	CutsDeregistered bool
	DrainTime        time.Duration
	// CutsUnhealthy ends the connections of a target that is no longer a candidate.
	CutsUnhealthy bool
}

// Algorithm is how a group spreads traffic over its targets.
type Algorithm string

// The algorithms, named as in the attribute load_balancing.algorithm.type.
const (
	RoundRobin       Algorithm = "round_robin"
	LeastOutstanding Algorithm = "least_outstanding_requests"
	Random           Algorithm = "weighted_random"
)

// Stickiness is how a group keeps a client with one target.
type Stickiness struct {
	// Type is empty for none.
	Type StickinessType
	// Duration is 0 for a cookie that lasts for the browser's session.
	Duration time.Duration
	// Cookie is the name of the application's cookie.
	Cookie string
}

// StickinessType is named as in the attribute stickiness.type.
type StickinessType string

// The types of stickiness.
const (
	BalancerCookie    StickinessType = "lb_cookie"
	ApplicationCookie StickinessType = "app_cookie"
	SourceIP          StickinessType = "source_ip"
)

// Target is a registered target.
type Target struct {
	ID    string
	Port  int32
	State elbv2api.TargetHealthStateEnum
}

// InRotation reports whether the target may get new traffic at all.
func (t Target) InRotation() bool {
	return t.State != elbv2api.TargetHealthStateEnumDraining && t.State != elbv2api.TargetHealthStateEnumUnused
}

func (t Target) isHealthy() bool {
	return t.State == elbv2api.TargetHealthStateEnumHealthy || t.State == elbv2api.TargetHealthStateEnumUnavailable
}

// IsTLS reports whether the targets are reached over TLS.
func (g *Group) IsTLS() bool {
	return isTLS(g.Protocol)
}

// Candidates returns the targets among which new traffic is spread: the healthy ones, or all if too few are.
func (g *Group) Candidates() []Target {
	var all, healthy []Target
	for _, t := range g.Targets {
		if t.InRotation() {
			all = append(all, t)
		}
		if t.isHealthy() {
			healthy = append(healthy, t)
		}
	}
	if len(healthy) < g.MinHealthy || len(healthy)*100 < g.MinHealthyPercent*len(all) {
		return all
	}
	return healthy
}

// Check is the health check of one target.
type Check struct {
	Target  health.Target
	Account string
	Kind    Kind
	// Protocol is HTTP, HTTPS, TCP or SSL, and Version as in Group.
	Protocol, Version string
	Port              int32
	Path              string
	// Codes are the statuses that count as success, such as "200,300-399".
	Codes                                string
	Interval, Timeout                    time.Duration
	HealthyThreshold, UnhealthyThreshold int
	ProxyProtocol                        byte
}
