package elbv2

import (
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"time"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// How long AWS takes to register a target, before its first health check. These are typical, not promised.
const (
	httpRegistration   = 10 * time.Second
	layer4Registration = 90 * time.Second
)

var (
	noTargets = Rules.Add(rule.Rule{
		ID: "elbv2.target.required", Code: awserr.ValidationError, Evidence: rule.Unverified,
		Message: "Targets must be specified",
	})
	serverIDScope = Rules.Add(rule.Rule{
		ID: "elbv2.target.quic-server-id-protocol", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "A QUIC server ID cannot be specified for target groups with the %s protocol",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_TargetDescription.html",
	})
	serverIDFormat = Rules.Add(rule.Rule{
		ID: "elbv2.target.quic-server-id", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "The QUIC server ID '%s' must be '0x' followed by 16 lowercase hexadecimal characters",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_TargetDescription.html",
	})
	serverIDChange = Rules.Add(rule.Rule{
		ID: "elbv2.target.quic-server-id-change", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "The QUIC server ID of registered target '%s' cannot be modified",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_TargetDescription.html",
	})
	serverIDTaken = Rules.Add(rule.Rule{
		ID: "elbv2.target.quic-server-id-unique", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "The QUIC server ID '%s' is used by another target",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_TargetDescription.html",
	})
)

var (
	targets = &resource.Kind[target]{Table: store.Regional[target](&Tables, "elbv2/targets").Called("target"), ID: (*target).key}

	targetsByGroup = store.NewIndex(targets.Table, func(t *target) []string { return []string{t.GroupARN} })
	targetsByID    = store.NewIndex(targets.Table, func(t *target) []string { return []string{t.ID} })
	// drainingTargets has those of a group in the order in which they finish.
	drainingTargets = store.NewIndex(targets.Table, func(t *target) []string {
		if t.isRegistered() {
			return nil
		}
		return []string{t.GroupARN + " " + t.DrainedAt.UTC().Format("20060102150405.000000000")}
	})
	hostsByServerID = store.NewTally(targets.Table, func(t *target) []store.Share {
		if !t.isRegistered() || t.QUICServerID == "" {
			return nil
		}
		return []store.Share{{Owner: t.serverIDInGroup(), Item: t.ID, Amount: 1}}
	})

	validServerID = regexp.MustCompile(`^0x[0-9a-f]{16}$`)
)

// target is one registration. Its record outlives draining, until the next write to its group's targets.
type target struct {
	GroupARN string `json:"target_group_arn"`
	ID       string `json:"id"`
	Port     int32  `json:"port,omitzero"`
	// Zone is "all", or empty if it is unknown.
	Zone string `json:"zone,omitzero"`
	// StrayZone is one that was sent although a rule, now off, forbids it. It only reads back.
	StrayZone    string `json:"stray_zone,omitzero"`
	QUICServerID string `json:"quic_server_id,omitzero"`

	// RegisteredAt and CheckedAt end the two parts of the state "initial". DrainedAt is set by deregistering.
	RegisteredAt time.Time `json:"registered_at,omitzero"`
	CheckedAt    time.Time `json:"checked_at,omitzero"`
	DrainedAt    time.Time `json:"drained_at,omitzero"`
}

func (t *target) key() string {
	return t.GroupARN + " " + t.ID + " " + strconv.Itoa(int(t.Port))
}

func (t *target) serverIDInGroup() string {
	return t.GroupARN + " " + t.QUICServerID
}

func (t *target) isRegistered() bool {
	return t.DrainedAt.IsZero()
}

func (t *target) isDrained(c *call.Context) bool {
	return !t.isRegistered() && !c.Now.Before(t.DrainedAt)
}

// identify returns the target that a request means, with no more than its key filled in.
func (g *targetGroup) identify(sent api.TargetDescription) *target {
	t := &target{GroupARN: g.ARN, ID: sent.Id}
	if !g.isLambda() {
		t.Port = opt.Or(sent.Port, g.Port)
	}
	if address, err := netip.ParseAddr(t.ID); err == nil {
		t.ID = address.String() // an IPv6 address has many spellings
	}
	return t
}

// registeredTargets returns the targets of a group, less those that drain.
func registeredTargets(c *call.Context, groupARN string) []*target {
	return slices.DeleteFunc(targetsByGroup.Find(c.Tx, groupARN), func(t *target) bool { return !t.isRegistered() })
}

func (s *Service) RegisterTargets(c *call.Context, in *api.RegisterTargetsInput) (*api.RegisterTargetsOutput, error) {
	g, err := groupForTargetChange(c, in.TargetGroupArn, in.Targets)
	if err != nil {
		return nil, err
	}
	admit, arriving, grows := s.admissionTo(c, g), list.Map(in.Targets, g.identify), false
	for i, sent := range in.Targets {
		t := arriving[i]
		admit(t, opt.Value(sent.AvailabilityZone))
		g.setServerID(c, t, sent.QuicServerId)
		if err := c.Err(); err != nil {
			return nil, err
		}
		switch current, ok := targets.Get(c.Tx, t.key()); {
		case !ok || !current.isRegistered():
			g.startChecks(c, *t)
			grows = true
		case current.QUICServerID != t.QUICServerID || t.StrayZone != "":
			if isQUIC(g.Protocol) && current.QUICServerID != t.QUICServerID {
				c.Refuse(serverIDChange, t.ID)
			}
			targets.Change(c, current, func(kept *target) { kept.QUICServerID, kept.StrayZone = t.QUICServerID, t.StrayZone })
		}
	}
	if isQUIC(g.Protocol) {
		checkServerIDs(c, arriving)
	}
	if grows {
		g.checkTargetQuotas(c, arriving)
	}
	return &api.RegisterTargetsOutput{}, nil
}

func (s *Service) DeregisterTargets(c *call.Context, in *api.DeregisterTargetsInput) (*api.DeregisterTargetsOutput, error) {
	g, err := groupForTargetChange(c, in.TargetGroupArn, in.Targets)
	if err != nil {
		return nil, err
	}
	for _, sent := range call.UntilRefused(c, in.Targets) {
		if g.TargetType == api.TargetTypeEnumIp && !targets.Has(c, g.identify(sent).key()) {
			g.parseAddress(c, sent.Id)
		}
	}
	g.deregister(c, in.Targets)
	return &api.DeregisterTargetsOutput{}, nil
}

func (g *targetGroup) deregister(c *call.Context, named []api.TargetDescription) {
	var drainedAt time.Time
	if _, inUse := g.loadBalancer(c); inUse {
		drainedAt = c.Deadline(time.Duration(g.Attributes.number(deregistrationDelay)) * time.Second)
	}
	for _, sent := range named {
		switch t, ok := targets.Get(c.Tx, g.identify(sent).key()); {
		case !ok || !t.isRegistered():
		case drainedAt.IsZero():
			targets.Remove(c, t)
		default:
			targets.Change(c, t, func(t *target) { t.DrainedAt = drainedAt })
		}
	}
}

// groupForTargetChange returns the group whose targets a call changes, having forgotten those that finished draining.
func groupForTargetChange(c *call.Context, groupARN string, sent []api.TargetDescription) (*targetGroup, error) {
	g, err := groupsQuotingARN.Find(c, groupARN)
	if err != nil {
		return nil, err
	}
	if len(sent) == 0 {
		c.Refuse(noTargets)
	}
	for t := range drainingTargets.WithPrefix(c.Tx, g.ARN+" ") {
		if !t.isDrained(c) {
			break
		}
		targets.Remove(c, t)
	}
	return g, nil
}

// startChecks saves t as a target whose first health check is still to come.
func (g *targetGroup) startChecks(c *call.Context, t target) {
	registration := layer4Registration
	if g.isHTTP() || g.isLambda() {
		registration = httpRegistration
	}
	t.RegisteredAt = c.Deadline(registration)
	t.CheckedAt = c.Deadline(registration + time.Duration(g.HealthCheck.Interval)*time.Second)
	targets.Save(c, &t)
}

func (g *targetGroup) setServerID(c *call.Context, t *target, sent *string) {
	switch t.QUICServerID = opt.Value(sent); {
	case isQUIC(g.Protocol) && !validServerID.MatchString(t.QUICServerID):
		c.Refuse(serverIDFormat, t.QUICServerID)
	case !isQUIC(g.Protocol) && t.QUICServerID != "":
		c.Refuse(serverIDScope, g.Protocol)
	}
}

// checkTargetQuotas counts the targets that a call has just saved, with the others of the group and of its load balancer.
func (g *targetGroup) checkTargetQuotas(c *call.Context, arriving []*target) {
	g.checkTargetQuota(c)
	if lb, inUse := g.loadBalancer(c); inUse {
		lb.checkTargetQuotas(c, arriving)
	}
}

// checkServerIDs refuses one ID on two hosts. Whether one host may repeat its ID on another port is unknown.
func checkServerIDs(c *call.Context, arriving []*target) {
	for _, t := range arriving {
		if hostsByServerID.Len(c.Tx, t.serverIDInGroup()) > 1 {
			c.Refuse(serverIDTaken, t.QUICServerID)
		}
	}
}
