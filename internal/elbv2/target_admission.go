package elbv2

import (
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const allZones = "all"

var (
	instanceIDMissing = Rules.Add(rule.Rule{
		ID: "elbv2.target.instance-id-required", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "An instance ID must be specified",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/647",
	})
	instanceIDInvalid = Rules.Add(rule.Rule{
		ID: "elbv2.target.instance-id", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Instance ID '%s' is not valid",
		Source:  "https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/3668",
	})
	instanceUnknown = Rules.Add(rule.Rule{
		ID: "elbv2.target.instance-not-found", Code: awserr.ValidationError, Evidence: rule.Unverified,
		Message: "The following targets are not valid instances: '%s'",
	})
	instanceNotRunning = Rules.Add(rule.Rule{
		ID: "elbv2.target.instance-not-running", Code: api.ErrInvalidTarget, Evidence: rule.Observed,
		Message: "The following targets are not in a running state and cannot be registered: '%s'",
		Inputs:  []string{"Targets.Id"},
		Source:  "https://github.com/hashicorp/terraform/issues/20345",
	})
	targetInOtherVPC = Rules.Add(rule.Rule{
		ID: "elbv2.target.other-vpc", Code: api.ErrInvalidTarget, Evidence: rule.Documented,
		Message: "The following targets are not in the target group VPC '%s': '%s'",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_RegisterTargets.html",
	})
	zoneNotSupported = Rules.Add(rule.Rule{
		ID: "elbv2.target.zone-unsupported", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "Availability Zone '%s' is not supported for targets of type '%s'",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_TargetDescription.html",
	})
	notAnALB = Rules.Add(rule.Rule{
		ID: "elbv2.target.load-balancer", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "The following targets are not valid Application Load Balancers: '%s'",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_TargetDescription.html",
	})
	albWithoutListener = Rules.Add(rule.Rule{
		ID: "elbv2.target.load-balancer-listener", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "If the target type is ALB, the target must have at least one listener " +
			"that matches the target group port or any specified port overrides",
		Source: "https://github.com/hashicorp/terraform-provider-aws/issues/38987",
	})
)

// admission checks that a target can join a group, and sets its zone.
type admission func(t *target, sentZone string)

// admissionTo looks up what all of a request's targets are checked against.
func (s *Service) admissionTo(c *call.Context, g *targetGroup) admission {
	if g.isLambda() {
		return func(t *target, sentZone string) {
			t.Zone = allZones
			g.refuseZone(c, t, sentZone)
			s.admitFunction(c, t)
		}
	}
	vpc := s.vpcOf(c, g)
	var subnets []network.Subnet
	if g.TargetType == api.TargetTypeEnumIp && !vpc.Trusted {
		subnets = s.Network.SubnetsOf(c, vpc.ID)
	}
	return func(t *target, sentZone string) {
		if g.isGateway() && t.Port != genevePort {
			c.Refuse(geneveOtherPort)
		}
		switch g.TargetType {
		case api.TargetTypeEnumIp:
			g.admitAddress(c, vpc, subnets, t, sentZone)
			return
		case api.TargetTypeEnumAlb:
			admitLoadBalancer(c, vpc, t)
		default:
			s.admitInstance(c, vpc, t)
		}
		g.refuseZone(c, t, sentZone)
	}
}

// refuseZone is for the targets whose zone is not for the caller to choose. One that reads back as "all" may be sent so.
func (g *targetGroup) refuseZone(c *call.Context, t *target, sentZone string) {
	if sentZone != "" && (sentZone != allZones || t.Zone != allZones) {
		c.Refuse(zoneNotSupported, sentZone, g.TargetType)
		t.StrayZone = sentZone
	}
}

func (s *Service) admitInstance(c *call.Context, vpc network.VPC, t *target) {
	switch {
	case t.ID == "":
		c.Refuse(instanceIDMissing)
		return
	case !strings.HasPrefix(t.ID, "i-"):
		c.Refuse(instanceIDInvalid, t.ID)
		return
	}
	instance, ok := s.Network.Instance(c, t.ID)
	switch {
	case !ok:
		c.Refuse(instanceUnknown, t.ID)
		c.Trust(t.ID)
	case instance.State != "running" && !c.Existing(): // it may have stopped since
		c.Refuse(instanceNotRunning, t.ID)
	case !instance.Trusted && !vpc.Trusted && instance.VPCID != vpc.ID:
		c.Refuse(targetInOtherVPC, vpc.ID, t.ID)
	}
	t.Zone = instance.Zone
}

func admitLoadBalancer(c *call.Context, vpc network.VPC, t *target) {
	t.Zone = allZones
	lb, ok := loadBalancers.Resolve(c.Tx, t.ID)
	if !ok || !lb.isApplication() {
		c.Refuse(notAnALB, t.ID)
		return
	}
	if !vpc.Trusted && lb.isOutside(vpc.ID) {
		c.Refuse(targetInOtherVPC, vpc.ID, t.ID)
	}
	if _, ok := lb.listenerOn(c, t.Port); !ok {
		c.Refuse(albWithoutListener)
	}
}

func (t *target) hasZone() bool {
	return t.Zone != "" && t.Zone != allZones
}
