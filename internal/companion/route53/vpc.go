package route53

import (
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/route53api"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const maxVPCs = 300

var (
	invalidVPC = Rules.Add(rule.Rule{
		ID: "route53.vpc.invalid", Code: api.ErrInvalidVPCId, Evidence: rule.Observed, Source: snapshots + "test_route53.snapshot.json",
		Message: "The VPC ID is invalid.",
	})
	vpcHasDomain = Rules.Add(rule.Rule{
		ID: "route53.vpc.conflicting-domain", Code: api.ErrConflictingDomainExists, Evidence: rule.Documented,
		Source:  reference + "AssociateVPCWithHostedZone.html",
		Message: "The VPC %s in region %s has already been associated with the hosted zone %s with the same domain name.",
	})
	tooManyVPCs = Rules.Add(rule.Rule{
		ID: "route53.vpc.quota", Code: api.ErrLimitsExceeded, Evidence: rule.Unverified,
		Message: "A private hosted zone can be associated with at most %d VPCs.",
	})
	publicZoneVPC = Rules.Add(rule.Rule{
		ID: "route53.vpc.public-zone", Code: api.ErrPublicZoneVPCAssociation, Evidence: rule.Documented,
		Source:  reference + "AssociateVPCWithHostedZone.html",
		Message: "Amazon Route 53 doesn't support associating a VPC with a public hosted zone.",
	})
	vpcNotAssociated = Rules.AddFixed(rule.Rule{
		ID: "route53.vpc.not-associated", Code: api.ErrVPCAssociationNotFound, Evidence: rule.Documented,
		Source: reference + "DisassociateVPCFromHostedZone.html", Message: "The specified VPC and hosted zone are not currently associated.",
	})
	lastVPC = Rules.Add(rule.Rule{
		ID: "route53.vpc.last", Code: api.ErrLastVPCAssociation, Evidence: rule.Documented,
		Source: reference + "DisassociateVPCFromHostedZone.html",
		Message: "The VPC that you're trying to disassociate from the private hosted zone is the last VPC " +
			"that is associated with the hosted zone.",
	})
)

type vpc struct {
	ID     string `json:"id"`
	Region string `json:"region"`
}

func vpcOf(sent api.VPC) vpc {
	return vpc{ID: opt.Value(sent.VPCId), Region: opt.Value(sent.VPCRegion)}
}

func (s *Service) associate(c *call.Context, z *zone, sent api.VPC) {
	v := vpcOf(sent)
	if c.Existing() && slices.Contains(z.VPCs, v) { // the copy of another region has done it
		return
	}
	if !s.exists(c, v) {
		c.Refuse(invalidVPC)
	}
	for _, other := range zonesByName.Find(c.Tx, z.Name) {
		if slices.Contains(other.VPCs, v) {
			c.Refuse(vpcHasDomain, v.ID, v.Region, other.ID)
		}
	}
	if !slices.Contains(z.VPCs, v) {
		z.VPCs = append(z.VPCs, v)
	}
	if len(z.VPCs) > maxVPCs {
		c.Refuse(tooManyVPCs, maxVPCs)
	}
}

// exists can look only into the region that the call was signed for. A VPC of any other is taken on trust.
func (s *Service) exists(c *call.Context, v vpc) bool {
	if v.Region == c.Region {
		_, ok := s.network.VPC(c, v.ID)
		return ok
	}
	c.Trust(v.ID)
	return strings.HasPrefix(v.ID, "vpc-") && regions.IsName(v.Region)
}

func (s *Service) AssociateVPCWithHostedZone(
	c *call.Context, in *api.AssociateVPCWithHostedZoneInput,
) (*api.AssociateVPCWithHostedZoneOutput, error) {
	return &api.AssociateVPCWithHostedZoneOutput{ChangeInfo: newChange(c, in.Comment)}, zones.Update(c, in.HostedZoneId, func(z *zone) {
		if !z.isPrivate() {
			c.Refuse(publicZoneVPC)
		}
		s.associate(c, z, in.VPC)
	})
}

func (*Service) DisassociateVPCFromHostedZone(
	c *call.Context, in *api.DisassociateVPCFromHostedZoneInput,
) (*api.DisassociateVPCFromHostedZoneOutput, error) {
	return &api.DisassociateVPCFromHostedZoneOutput{ChangeInfo: newChange(c, in.Comment)}, zones.Update(c, in.HostedZoneId, func(z *zone) {
		if i := slices.Index(z.VPCs, vpcOf(in.VPC)); i < 0 {
			c.Refuse(vpcNotAssociated)
		} else if z.VPCs = slices.Delete(z.VPCs, i, i+1); !z.isPrivate() {
			c.Refuse(lastVPC)
		}
	})
}
