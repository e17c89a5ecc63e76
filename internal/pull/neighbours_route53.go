package pull

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/api/route53api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

var zoneReads = []string{"route53.ListHostedZones", "route53.ListResourceRecordSets", "route53.GetHostedZone", "route53.ListTagsForResource"}

// copyZones copies the records that lead to a copied load balancer or that have a name in validations, with their zones.
func (c *copier) copyZones(validations set) {
	var hosts set
	for name := range c.named.dnsNames {
		hosts.add(hostName(name))
	}
	if len(hosts)+len(validations) == 0 {
		return
	}
	isWanted := func(r *route53api.ResourceRecordSet) bool {
		if r.AliasTarget != nil {
			return hosts[hostName(r.AliasTarget.DNSName)]
		}
		return r.Type == route53api.RRTypeCname && len(r.ResourceRecords) == 1 &&
			(validations[hostName(r.Name)] || hosts[hostName(r.ResourceRecords[0].Value)])
	}
	var listed route53api.ListHostedZonesOutput
	c.read(&route53api.ListHostedZonesInput{}, &listed)
	slices.SortFunc(listed.HostedZones, func(a, b route53api.HostedZone) int { return cmp.Compare(a.Name+" "+a.Id, b.Name+" "+b.Id) })
	for _, z := range listed.HostedZones {
		c.progress("Reading the hosted zone %s", z.Name)
		zoneID := path.Base(z.Id)
		changes, ok := c.readRecords(zoneID, isWanted)
		if !ok || len(changes) > 0 && !c.copyZone(zoneID, changes) {
			c.leaveOut("The hosted zone %s (%s), which %s.", z.Name, zoneID, isUnreadable)
		}
	}
}

// hostName is the same for all the spellings of a name, and for all the names of a load balancer.
func hostName(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(strings.TrimSuffix(name, ".")), "dualstack."), "ipv6.")
}

// readRecords turns the pages itself, since a position has three parts.
func (c *copier) readRecords(zoneID string, isWanted func(*route53api.ResourceRecordSet) bool) (changes []route53api.Change, ok bool) {
	in := &route53api.ListResourceRecordSetsInput{HostedZoneId: zoneID}
	for followed := (set{}); ; {
		var page route53api.ListResourceRecordSetsOutput
		if !c.read(in, &page) {
			return nil, false
		}
		for _, r := range page.ResourceRecordSets {
			if r.TrafficPolicyInstanceId = nil; isWanted(&r) {
				changes = append(changes, route53api.Change{Action: route53api.ChangeActionCreate, ResourceRecordSet: r})
			}
		}
		next := recordPosition(opt.Value(page.NextRecordName), page.NextRecordType, page.NextRecordIdentifier)
		if !page.IsTruncated || followed[next] {
			return changes, true
		}
		followed.add(next)
		in.StartRecordName, in.StartRecordType, in.StartRecordIdentifier = page.NextRecordName, page.NextRecordType, page.NextRecordIdentifier
	}
}

func recordPosition(name string, t route53api.RRType, identifier *string) string {
	return name + " " + string(t) + " " + opt.Value(identifier)
}

func (c *copier) copyZone(zoneID string, changes []route53api.Change) bool {
	const changesPerCall = 1000
	var got route53api.GetHostedZoneOutput
	if !c.read(&route53api.GetHostedZoneInput{Id: zoneID}, &got) {
		return false
	}
	z := got.HostedZone
	in := &route53api.CreateHostedZoneInput{Name: z.Name, CallerReference: cmp.Or(z.CallerReference, zoneID)}
	if comment := opt.Value(z.Config).Comment; opt.Value(comment) != "" {
		in.HostedZoneConfig = &route53api.HostedZoneConfig{Comment: comment}
	}
	creation := fixture.Call{Heading: "Hosted zone " + z.Name, Input: in, ID: zoneID}
	if servers := opt.Value(got.DelegationSet).NameServers; len(servers) > 0 {
		creation.Assigned = map[string]string{"NameServers": strings.Join(servers, " ")}
	}
	c.add(dependents, creation)
	slices.SortFunc(got.VPCs, func(a, b route53api.VPC) int { return cmp.Compare(opt.Value(a.VPCId), opt.Value(b.VPCId)) })
	for _, vpc := range got.VPCs {
		if in.VPC == nil {
			in.VPC = &vpc
		} else {
			c.add(dependents, fixture.Call{Input: &route53api.AssociateVPCWithHostedZoneInput{HostedZoneId: zoneID, VPC: vpc}})
		}
	}
	c.copyZoneTags(zoneID)

	slices.SortFunc(changes, func(a, b route53api.Change) int {
		x, y := &a.ResourceRecordSet, &b.ResourceRecordSet
		return cmp.Compare(recordPosition(x.Name, x.Type, x.SetIdentifier), recordPosition(y.Name, y.Type, y.SetIdentifier))
	})
	for batch := range slices.Chunk(changes, changesPerCall) {
		in := &route53api.ChangeResourceRecordSetsInput{HostedZoneId: zoneID, ChangeBatch: route53api.ChangeBatch{Changes: batch}}
		c.add(dependents, fixture.Call{Input: in})
	}
	c.leaveOut("The DNS records that neither lead to a copied load balancer nor validate a copied certificate, and the zones that have no others.")
	return true
}

func (c *copier) copyZoneTags(zoneID string) {
	const kind = route53api.TagResourceTypeHostedzone
	var listed route53api.ListTagsForResourceOutput
	c.readTags("the hosted zone "+zoneID, &route53api.ListTagsForResourceInput{ResourceType: kind, ResourceId: zoneID}, &listed)
	if tags := listed.ResourceTagSet.Tags; len(tags) > 0 {
		slices.SortFunc(tags, func(a, b route53api.Tag) int { return cmp.Compare(opt.Value(a.Key), opt.Value(b.Key)) })
		c.add(dependents, fixture.Call{Input: &route53api.ChangeTagsForResourceInput{ResourceType: kind, ResourceId: zoneID, AddTags: tags}})
	}
}
