package view

import (
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/base/list"
)

// Group is a target group, or the instances of a Classic Load Balancer, whose ARN and name it then has.
type Group struct {
	ARN, Name string
	// Protocol is spoken to the targets. Version is HTTP1, HTTP2, GRPC or empty.
	Protocol Protocol
	Version  string
	// Port and TargetType are empty for a Classic Load Balancer.
	Port       int32
	TargetType string
	Targets    []Target
	Check      Check
	// Function is zero unless the target is a Lambda function.
	Function Function
	// Unheeded are the keys of the attributes that would change traffic on AWS, and do not here.
	Unheeded []string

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

// Function is how a group invokes its Lambda function.
type Function struct {
	GroupARN string
	// MultiValue gives headers and query parameters as lists.
	MultiValue bool
	// Denied says that the function is gone, or that its policy no longer admits the group.
	Denied bool
}

// Applies reports whether the group's targets are functions.
func (f Function) Applies() bool {
	return f.GroupARN != ""
}

// OfBalancers reports whether the targets are Application Load Balancers.
func (g *Group) OfBalancers() bool {
	return g.TargetType == "alb"
}

// Candidates returns the targets among which new traffic is spread: the healthy ones, or all if too few are.
func (g *Group) Candidates() []Target {
	isCandidate := func(t Target) bool { return t.State == Healthy || t.State == Unavailable }
	healthy := list.Count(g.Targets, isCandidate)
	if healthy < g.MinHealthy || healthy*100 < g.MinHealthyPercent*list.Count(g.Targets, Target.InRotation) {
		isCandidate = Target.InRotation
	}
	return slices.DeleteFunc(slices.Clone(g.Targets), func(t Target) bool { return !isCandidate(t) })
}

// Algorithm is how a group spreads traffic over its targets. Unless it is one of the constants, they take turns.
type Algorithm string

// The algorithms, named as in the attribute load_balancing.algorithm.type.
const (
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

// Target is a target that is registered, or still draining.
type Target struct {
	ID    string
	Port  int32
	State State
	// Label, Code and Reason are the state, its reason code and its description in the words of the target's own API.
	Label, Code, Reason string
}

// Name returns the target in a few words: a function or a load balancer by its name, and with the port if there is one.
func (t Target) Name() string {
	name := t.ID
	if _, function, ok := strings.Cut(name, ":function:"); ok {
		return function
	}
	if strings.HasPrefix(name, "arn:") {
		name = NameIn(name)
	}
	if t.Port == 0 {
		return name
	}
	return net.JoinHostPort(name, strconv.Itoa(int(t.Port)))
}

// InRotation reports whether the target may get new traffic at all.
func (t Target) InRotation() bool {
	return t.State != Draining && t.State != Unused
}

// State is a target's state, named as in ELBv2.
type State string

// The states, but for "initial", which counts as Unhealthy does.
const (
	Healthy   State = "healthy"
	Unhealthy State = "unhealthy"
	Draining  State = "draining"
	Unused    State = "unused"
	// Unavailable is the state of a target that has no health check.
	Unavailable State = "unavailable"
)

// Check is how a group's targets are checked.
type Check struct {
	Enabled bool
	// Summary is what the user asked to be checked, such as "/health", "TCP" or "HTTP:80/ping".
	Summary string
	// Kind is that of the load balancer which checks. Version, ProxyProtocol and Function are as in Group.
	Kind          Kind
	Protocol      Protocol
	Version       string
	ProxyProtocol byte
	Function      Function
	// Port is 0 for each target's own.
	Port int32
	Path string
	// Codes are the statuses that count as success, such as "200,300-399".
	Codes                                string
	Interval, Timeout                    time.Duration
	HealthyThreshold, UnhealthyThreshold int
}
