package elbv2

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
)

// A fixture may choose what AWS otherwise would.

var ruleID = regexp.MustCompile(`^[0-9a-f]{1,32}$`)

// claim returns the ARN that a fixture wants for a new resource, or "". That must go on from path, and be free.
func (f arnForm) claim(c *call.Context, path string, taken func(*call.Context, string) bool) string {
	form := resource.IDForm{Before: f.arnUpToID(c, path), Pattern: `[0-9a-f]{16,32}`}
	return form.Claim(c, func(arn string) bool { return taken(c, arn) })
}

// claimBelow is claim for a listener or a rule, whose ARN repeats that of its parent.
func (f arnForm) claimBelow(c *call.Context, parent *identity, taken func(*call.Context, string) bool) string {
	if wanted := wantedID(c); strings.HasPrefix(wanted, c.ARN(arnService, f.prefix+"/")) && !isBelow(wanted, parent.ARN) {
		c.RejectID(wanted, fmt.Sprintf("does not agree with %s: the ARN of a %s repeats %s. Give both an id, with that part the same",
			parent.ARN, f.noun, parent.path()))
	}
	return f.claim(c, parent.path(), taken)
}

func wantedID(c *call.Context) string {
	if c.Fixture == nil {
		return ""
	}
	return c.Fixture.ID
}

func (lb *loadBalancer) chooseARN(c *call.Context) string {
	abbreviation := typeAbbreviations[lb.Type]
	if c.Existing() && strings.Contains(wantedID(c), ":loadbalancer/app/") { // as other emulators name every type
		abbreviation = "app"
	}
	path := abbreviation + "/" + lb.Name
	return cmp.Or(loadBalancerForm.claim(c, path, loadBalancers.Has), loadBalancerForm.newARN(c, path))
}

// takeAssigned gives a new load balancer the other values that a fixture wants.
func (lb *loadBalancer) takeAssigned(c *call.Context) {
	lb.DNSName = cmp.Or(resource.AssignedHost(c, "DNSName"), lb.DNSName)
	lb.VPCID = c.TakeAssigned("VpcId") // which subnets that are taken on trust cannot tell
	if zone := c.TakeAssigned("CanonicalHostedZoneId"); zone != lb.hostedZone(c.Region) {
		lb.HostedZone = zone
	}
	switch state := c.TakeAssigned("State"); api.LoadBalancerStateEnum(state) {
	case "", api.LoadBalancerStateEnumActive:
	case api.LoadBalancerStateEnumFailed:
		lb.Fails = true
	default:
		c.RejectAssigned("State", state, "must be active or failed")
	}
}

// chooseDefaultRuleARN serves a new listener, below which no ARN can be taken yet.
func (l *listener) chooseDefaultRuleARN(c *call.Context) string {
	const name = "DefaultRuleArn"
	before, wanted := ruleForm.arnUpToID(c, l.path()), c.TakeAssigned(name)
	part := cmp.Or(strings.TrimPrefix(wanted, before), id.Hex(16))
	if wanted == before || !ruleID.MatchString(part) {
		c.RejectAssigned(name, wanted, "must be "+before+"*, where * is hexadecimal")
	}
	return before + part
}

// countCertificates gives a bundle that was taken on trust the size that a fixture says it has.
func (ts *trustStore) countCertificates(c *call.Context) {
	const name = "NumberOfCaCertificates"
	switch count, assigned := resource.AssignedCount(c, name); {
	case !assigned:
	case ts.Authorities == "":
		ts.Certificates = count
	case count != ts.Certificates:
		c.RejectAssigned(name, strconv.Itoa(int(count)), fmt.Sprint("is not that of the bundle, which has ", ts.Certificates))
	}
}

// countEntries is countCertificates for a revocation list.
func (r *revocation) countEntries(c *call.Context) {
	const name = "NumberOfRevokedEntries"
	switch count, assigned := resource.AssignedCount(c, name); {
	case !assigned:
	case r.Entries == nil:
		r.Entries = new(int64(count))
	case int64(count) != *r.Entries:
		c.RejectAssigned(name, strconv.Itoa(int(count)), fmt.Sprint("is not that of the list, which has ", *r.Entries))
	}
}

// nextRevocationID returns the ID that a fixture wants for a call's first revocation, or else one that was never used.
func (ts *trustStore) nextRevocationID(c *call.Context) int64 {
	next := ts.LastRevocationID + 1
	if wanted := c.TakeID(); wanted != "" {
		number, err := strconv.ParseUint(wanted, 10, 62)
		if next = int64(number); err != nil || next == 0 {
			c.RejectID(wanted, "must be a number from 1 up")
		}
	}
	if slices.ContainsFunc(ts.Revocations, func(r revocation) bool { return r.ID == next }) {
		c.RejectID(strconv.FormatInt(next, 10), "is taken")
	}
	ts.LastRevocationID = max(ts.LastRevocationID, next)
	return next
}
