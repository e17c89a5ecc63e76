package route53

import (
	"cmp"
	"fmt"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/route53api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// zonePrefix precedes a zone's ID in replies, and may do so in requests.
const zonePrefix = "/hostedzone/"

var (
	zones = &resource.Kind[zone]{
		Table: store.Global[zone](&Tables, "route53/zones").Called("hosted zone"), ID: func(z *zone) string { return z.ID },
		Key: func(_ *call.Context, id string) string { return strings.TrimPrefix(id, zonePrefix) },
		NotFound: Rules.AddFixed(rule.Rule{
			ID: "route53.zone.not-found", Code: api.ErrNoSuchHostedZone, Evidence: rule.Observed, Source: snapshots + "test_route53.snapshot.json",
			Message: "No hosted zone found with ID: %s",
		}),
		OnRemove: func(c *call.Context, z *zone) { recordSets.Remove(c, recordSetsByZone.Find(c.Tx, z.ID)...) },
	}

	zonesByName      = store.NewIndex(zones.Table, func(z *zone) []string { return []string{z.Name} })
	zonesByReference = store.NewIndex(zones.Table, func(z *zone) []string { return []string{z.CallerReference} })
)

var (
	invalidZoneName = Rules.Add(rule.Rule{
		ID: "route53.zone.name", Code: api.ErrInvalidDomainName, Evidence: rule.Documented, Source: reference + "CreateHostedZone.html",
		Message: "%s encountered with '%s'",
	})
	referenceUsed = Rules.Add(rule.Rule{
		ID: "route53.zone.caller-reference", Code: api.ErrHostedZoneAlreadyExists, Evidence: rule.Documented,
		Source: reference + "CreateHostedZone.html", Message: "A hosted zone has already been created with the specified caller reference.",
	})
	zoneNotEmpty = Rules.Add(rule.Rule{
		ID: "route53.zone.not-empty", Code: api.ErrHostedZoneNotEmpty, Evidence: rule.Documented,
		Source:  "https://github.com/cloud-custodian/cloud-custodian/blob/df800e9/tests/data/placebo/test_route53_hostedzone_delete/route53.DeleteHostedZone_1.json",
		Message: "The specified hosted zone contains non-required resource record sets and so cannot be deleted.",
	})
)

type zone struct {
	ID              string `json:"id"`
	Name            string `json:"name"`
	CallerReference string `json:"caller_reference"`
	Comment         string `json:"comment,omitzero"`
	// VPCs has at least one if the zone is private, and none otherwise.
	VPCs []vpc         `json:"vpcs,omitzero"`
	Tags resource.Tags `json:"tags,omitzero"`
	// NameServers are those that a fixture has assigned, if any.
	NameServers []string `json:"name_servers,omitzero"`
}

func (z *zone) isPrivate() bool {
	return len(z.VPCs) > 0
}

// nameServers are numbered as AWS's are, and lack their final dots. All private zones have the same.
func (z *zone) nameServers() []string {
	if len(z.NameServers) > 0 {
		return z.NameServers
	}
	const perDomain, perHost = 512, 8
	var servers []string
	for i, domain := range []string{"com", "net", "org", "co.uk"} {
		n := int(id.StableNumber(z.ID, domain) % perDomain)
		if z.isPrivate() {
			n = 0
		}
		servers = append(servers, fmt.Sprintf("ns-%d.awsdns-%02d.%s", i*perDomain+n, n/perHost, domain))
	}
	return servers
}

// addRequiredRecords gives a new zone the two record sets that it cannot be without.
func (z *zone) addRequiredRecords(c *call.Context) {
	const nsTTL, soaTTL = 172800, 900
	servers := list.Map(z.nameServers(), func(name string) api.ResourceRecord { return api.ResourceRecord{Value: name + "."} })
	authority := []api.ResourceRecord{{Value: servers[0].Value + " awsdns-hostmaster.amazon.com. 1 7200 900 1209600 86400"}}
	add := func(t api.RRType, ttl int64, records []api.ResourceRecord) {
		recordSets.Save(c, z.recordSet(api.ResourceRecordSet{Name: z.Name, Type: t, TTL: &ttl, ResourceRecords: records}))
	}
	add(api.RRTypeNs, nsTTL, servers)
	add(api.RRTypeSoa, soaTTL, authority)
}

func (z *zone) describe(c *call.Context) api.HostedZone {
	return api.HostedZone{
		Id: zonePrefix + z.ID, Name: z.Name, CallerReference: z.CallerReference,
		Config: &api.HostedZoneConfig{
			Comment: opt.NonZero(z.Comment), PrivateZone: new(z.isPrivate()), HostedZoneTier: api.HostedZoneTierStandard,
		},
		Features:               &api.HostedZoneFeatures{AcceleratedRecoveryStatus: api.AcceleratedRecoveryStatusDisabled},
		ResourceRecordSetCount: new(int64(recordSetsByZone.Count(c.Tx, z.ID))),
	}
}

func (z *zone) delegation() *api.DelegationSet {
	if z.isPrivate() {
		return nil
	}
	return &api.DelegationSet{NameServers: z.nameServers()}
}

// newZoneID takes a fixture's with or without the prefix.
func newZoneID(c *call.Context) string {
	wanted := zones.ClaimID(c, resource.IDForm{Pattern: "(" + zonePrefix + ")?[0-9A-Za-z-]{1,32}"})
	return cmp.Or(strings.TrimPrefix(wanted, zonePrefix), "Z"+strings.ToUpper(id.Hex(13)))
}

func (s *Service) CreateHostedZone(c *call.Context, in *api.CreateHostedZoneInput) (*api.CreateHostedZoneOutput, error) {
	var held *zone
	if neighbour.IsCopiedAgain(c, func(id string) bool {
		held, _ = zones.Lookup(c, id)
		return held != nil && held.Name == canonical(in.Name) && held.CallerReference == in.CallerReference
	}) {
		return held.created(c, in), nil
	}
	config := opt.Value(in.HostedZoneConfig)
	z := &zone{
		ID: newZoneID(c), Name: canonical(in.Name), CallerReference: in.CallerReference, Comment: opt.Value(config.Comment),
		NameServers: strings.Fields(c.TakeAssigned("NameServers")),
	}
	if flaw := flawOf(z.Name); flaw != "" {
		c.Refuse(invalidZoneName, flaw, in.Name)
	}
	if zonesByReference.Count(c.Tx, in.CallerReference) > 0 {
		c.Refuse(referenceUsed)
	}
	if in.DelegationSetId != nil {
		c.Refuse(resource.NotEmulated, "reusable delegation sets")
	}
	if config.HostedZoneTier == api.HostedZoneTierAdvanced || len(in.ChangeGuardrails) > 0 || opt.Value(in.EnablePublicDNSFallback) {
		c.Refuse(resource.NotEmulated, "the advanced tier, change guardrails and public DNS fallback")
	}
	if in.VPC != nil || opt.Value(config.PrivateZone) {
		s.associate(c, z, opt.Value(in.VPC))
	}
	zones.Save(c, z)
	z.addRequiredRecords(c)
	return z.created(c, in), nil
}

func (z *zone) created(c *call.Context, in *api.CreateHostedZoneInput) *api.CreateHostedZoneOutput {
	return &api.CreateHostedZoneOutput{
		HostedZone: z.describe(c), DelegationSet: z.delegation(), VPC: in.VPC, ChangeInfo: newChange(c, nil),
		Location: "https://route53.amazonaws.com/2013-04-01" + zonePrefix + z.ID,
	}
}

func (*Service) GetHostedZone(c *call.Context, in *api.GetHostedZoneInput) (*api.GetHostedZoneOutput, error) {
	z, err := zones.Find(c, in.Id)
	if err != nil {
		return nil, err
	}
	out := &api.GetHostedZoneOutput{HostedZone: z.describe(c), DelegationSet: z.delegation()}
	for _, v := range z.VPCs {
		out.VPCs = append(out.VPCs, api.VPC{VPCId: &v.ID, VPCRegion: &v.Region})
	}
	return out, nil
}

func (*Service) UpdateHostedZoneComment(c *call.Context, in *api.UpdateHostedZoneCommentInput) (*api.UpdateHostedZoneCommentOutput, error) {
	out := new(api.UpdateHostedZoneCommentOutput)
	return out, zones.Update(c, in.Id, func(z *zone) {
		z.Comment = opt.Value(in.Comment)
		out.HostedZone = z.describe(c)
	})
}

// GetDNSSEC is what Terraform asks before it empties a zone.
func (*Service) GetDNSSEC(c *call.Context, in *api.GetDNSSECInput) (*api.GetDNSSECOutput, error) {
	_, err := zones.Find(c, in.HostedZoneId)
	return &api.GetDNSSECOutput{Status: api.DNSSECStatus{ServeSignature: new("NOT_SIGNING")}, KeySigningKeys: []api.KeySigningKey{}}, err
}

func (*Service) DeleteHostedZone(c *call.Context, in *api.DeleteHostedZoneInput) (*api.DeleteHostedZoneOutput, error) {
	const required = 2
	return &api.DeleteHostedZoneOutput{ChangeInfo: newChange(c, nil)}, zones.Delete(c, in.Id, func(z *zone) {
		if recordSetsByZone.Count(c.Tx, z.ID) > required {
			c.Refuse(zoneNotEmpty)
		}
	})
}
