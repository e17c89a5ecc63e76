package network

import (
	"slices"

	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/service/call"
)

// minFreeAddresses is what a load balancer needs in each subnet in order to scale.
const minFreeAddresses = 8

// Placement is where a load balancer is to stand. It states facts; each ELB API words its own refusals of them.
type Placement struct {
	// VPC is that of the first known subnet or, failing that, of a known group. Otherwise it is made up and trusted.
	VPC VPC
	// Subnets are those asked for, each once and in order. Every one has a Zone.
	Subnets []Subnet
	// Groups are likewise the security groups asked for.
	Groups []SecurityGroup

	// What is missing stands above too, as trusted, for a user who disabled the rule that refuses it.
	MissingSubnets, MissingGroups []string
}

// Request asks for a Placement.
type Request struct {
	SubnetIDs, GroupIDs []string
	// VPCID and Zones, by subnet ID, are those of a load balancer that exists already. They stay as they are.
	VPCID string
	Zones map[string]string
}

// Place looks up the subnets and groups of a load balancer. Each trusted subnet gets a zone of its own.
func Place(c *call.Context, d Directory, r Request) Placement {
	var p Placement
	p.Subnets, p.MissingSubnets = lookUp(c, r.SubnetIDs, d.Subnet, func(id string) Subnet { return Subnet{ID: id, Trusted: true} })
	p.Groups, p.MissingGroups = lookUp(c, r.GroupIDs, d.SecurityGroup, func(id string) SecurityGroup {
		return SecurityGroup{ID: id, Trusted: true}
	})
	p.assignZones(c.Region, r.Zones)

	p.VPC = VPC{ID: MadeUpVPC(c), Trusted: true}
	if vpcID := p.vpcID(r.VPCID); vpcID != "" {
		vpc, found := d.VPC(c, vpcID)
		if p.VPC = vpc; !found {
			p.VPC = VPC{ID: vpcID, Trusted: true}
		}
	}
	// The VPC of trusted subnets is a guess, so nothing may be refused for what it lacks.
	if !slices.ContainsFunc(p.Subnets, func(s Subnet) bool { return !s.Trusted }) {
		p.VPC.HasInternetGateway = true
	}
	return p
}

// MadeUpVPC returns the ID of the VPC that trusted subnets are taken to be in.
func MadeUpVPC(c *call.Context) string {
	return "vpc-" + id.StableHex(17, c.Account, c.Region, "trusted")
}

func lookUp[T any](
	c *call.Context, ids []string, find func(*call.Context, string) (T, bool), trusted func(id string) T,
) (all []T, missing []string) {
	seen := make(map[string]bool, len(ids))
	for _, id := range call.UntilRefused(c, ids) {
		if seen[id] {
			continue
		}
		seen[id] = true
		facts, ok := find(c, id)
		if !ok {
			facts, missing = trusted(id), append(missing, id)
		}
		all = append(all, facts)
	}
	return all, missing
}

func (p *Placement) vpcID(current string) string {
	if current != "" {
		return current
	}
	for _, s := range p.Subnets {
		if !s.Trusted {
			return s.VPCID
		}
	}
	for _, g := range p.Groups {
		if !g.Trusted {
			return g.VPCID
		}
	}
	return ""
}

func (p *Placement) assignZones(region string, current map[string]string) {
	taken := map[string]bool{}
	for _, s := range p.Subnets {
		taken[s.Zone] = true
	}
	claim := func(s *Subnet, zone string) {
		if s.Zone == "" && zone != "" && !taken[zone] {
			s.Zone, taken[zone] = zone, true
		}
	}
	for i := range p.Subnets {
		claim(&p.Subnets[i], current[p.Subnets[i].ID])
	}
	for i := range p.Subnets {
		s := &p.Subnets[i]
		for _, zone := range regions.Zones(region) {
			claim(s, zone.Name)
		}
		for letter := 'a'; letter <= 'z' && s.Zone == ""; letter++ {
			claim(s, region+string(letter))
		}
		if s.Zone == "" { // more subnets than letters: two of them must share
			s.Zone = region + "z"
		}
	}
}

// SharesZone reports whether two of the subnets are in one zone.
func (p *Placement) SharesZone() bool {
	zones := map[string]bool{}
	for _, s := range p.Subnets {
		zones[s.Zone] = true
	}
	return len(zones) < len(p.Subnets)
}

// ForeignSubnet returns a subnet that is known to be in another VPC.
func (p *Placement) ForeignSubnet() (Subnet, bool) {
	return first(p.Subnets, func(s Subnet) bool { return !s.Trusted && !p.VPC.Trusted && s.VPCID != p.VPC.ID })
}

// ForeignGroup returns a security group that is known to be in another VPC.
func (p *Placement) ForeignGroup() (SecurityGroup, bool) {
	return first(p.Groups, func(g SecurityGroup) bool { return !g.Trusted && !p.VPC.Trusted && g.VPCID != p.VPC.ID })
}

// CrowdedSubnet returns a subnet with too few free addresses, other than those in current, which are held already.
func (p *Placement) CrowdedSubnet(current map[string]string) (Subnet, bool) {
	return first(p.Subnets, func(s Subnet) bool {
		return s.IPv4Block.IsValid() && s.FreeAddresses < minFreeAddresses && current[s.ID] == ""
	})
}

// LacksInternetGateway reports whether the VPC is known to have no way out.
func (p *Placement) LacksInternetGateway() bool {
	return !p.VPC.Trusted && !p.VPC.HasInternetGateway
}

func first[T any](items []T, match func(T) bool) (item T, ok bool) {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i], true
	}
	return item, false
}

// IsAtEdge reports whether the subnets are on an Outpost, or in Local or Wavelength Zones. There, one is enough.
func (p *Placement) IsAtEdge(region string) bool {
	inRegion := func(s Subnet) bool { return s.OutpostID == "" && len(s.Zone) <= len(region)+1 }
	return len(p.Subnets) > 0 && !slices.ContainsFunc(p.Subnets, inRegion)
}
